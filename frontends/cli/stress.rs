//! `gridproof stress`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use gridproof_engine::Options;
use gridproof_models::error::{Result, counted, printable};
use gridproof_models::limits;
use indicatif::{ProgressBar, ProgressStyle};

use super::common::{self, Exit, PuzzleArgs, quote, tell};
use super::generate;
use crate::draw::Scene;
use crate::files;
use crate::lab::program;
use crate::lab::stress::hunt::{Hunt, Step};
use crate::lab::stress::{Failure, FailureKind, PATIENCE, StressReport, judge};
use crate::puzzle::{Board, Puzzle};
use crate::read::Reading;
use crate::write::text;

/// How long a program may take on a board, unless the user says.
const PROGRAM_TIME: Duration = Duration::from_secs(2);
/// Likewise for each back end. Brute force uses all of it on most boards that are not tiny.
const BACKEND_TIME: Duration = Duration::from_millis(100);
/// The most of an output or a board that a report shows.
const SHOWN_LINES: usize = 60;
const SHOWN_WIDTH: usize = 400;

#[derive(Args)]
pub(super) struct Stress {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The same seed gives the same report
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many boards to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Start from a board that already fails, or from standard input for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "runs"])]
    from: Option<PathBuf>,
    /// Put a count before each board, for a program that reads one first
    #[arg(long)]
    cases: bool,
    /// How long a run may take [default: 2 for a program, 0.1 for a back end]
    #[arg(long, value_name = "SECONDS", value_parser = common::seconds)]
    time_limit: Option<Duration>,
    /// Save the failing board; with -, print it, and the report on standard error
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The program and its arguments. Without it, gridproof's back ends are played against each other
    #[arg(last = true)]
    command: Vec<String>,
}

impl Stress {
    pub fn run(&self) -> Result<Exit> {
        let puzzle = self.puzzle.load()?;
        let given = self.from.as_deref().map(|path| self.given(&puzzle, path)).transpose()?;
        program::protect(&self.command, Path::new("."));
        self.out.iter().try_for_each(|path| files::check_output(path))?;
        let report = self.hunt(&puzzle, given)?;
        for (skip, &count) in &report.reasons {
            tell("note", format!("skipped {}: {}", counted(count, "board"), skip.reason()));
        }
        let Some(failure) = &report.failure else {
            let verdict = match (report.passed, self.command.is_empty()) {
                (0, _) => {
                    tell("bounded", "no board was judged");
                    return Ok(Exit::Bounded);
                }
                (_, true) => "the back ends agree on",
                (_, false) => "passed",
            };
            self.report(&format!("{verdict} {}\n", counted(report.passed, "board")))?;
            return Ok(Exit::Done);
        };
        let input = text::input(&failure.board, self.cases);
        // The report comes first, so that a file that cannot be written does not lose the board.
        self.report(&self.describe(failure, report.passed, &input))?;
        self.out.iter().try_for_each(|path| files::write(path, input.as_bytes()))?;
        Ok(Exit::Found)
    }

    /// Prints the report, on standard error if standard output is for the board.
    fn report(&self, text: &str) -> Result<()> {
        if !self.out.as_deref().is_some_and(files::is_standard) {
            return common::print_picture(text);
        }
        tell("report", anstream::adapter::strip_str(text.trim_end()));
        Ok(())
    }

    fn limit(&self) -> Duration {
        self.time_limit.unwrap_or(if self.command.is_empty() { BACKEND_TIME } else { PROGRAM_TIME })
    }

    fn hunt(&self, puzzle: &Puzzle, given: Option<Vec<Board>>) -> Result<StressReport> {
        let generator = generate::plain(puzzle)?;
        let judge = |board: &Board| {
            if self.command.is_empty() {
                return Ok(judge::among_backends(board, &Options::default().time_limit(self.limit())));
            }
            let run = |input: &str| program::run(&self.command, None, input, self.limit()).map(|ran| ran.ending);
            judge::against_solver(board, self.cases, &Options::default().time_limit(PATIENCE.max(self.limit())), run)
        };
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} boards {msg}");
        let bar = ProgressBar::new(given.as_ref().map_or(self.runs.into(), |boards| boards.len() as u64))
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let watch = |step: Step| match step {
            Step::Judged => bar.inc(1),
            Step::Shrinking(board) => bar.set_message(format!("· shrinking a failure of {}", board.board.squares())),
        };
        let hunt = Hunt { generator, judge: &judge, watch: &watch };
        let report = match &given {
            // A program sees only the text, and so it is the text that must be solved.
            Some(boards) if !self.command.is_empty() => hunt.among(boards.len(), |at| {
                let board = hunt.generator.admit((*boards[at].board).clone()).map_err(|error| error.about("--from"))?;
                puzzle.board(board.to_text())
            }),
            Some(boards) => hunt.among(boards.len(), |at| Ok(boards[at].clone())),
            None => hunt.search(self.seed, self.runs as usize),
        };
        bar.finish_and_clear();
        report
    }

    fn given(&self, puzzle: &Puzzle, path: &Path) -> Result<Vec<Board>> {
        let reading = Reading { cases: self.cases, ..Reading::default() };
        let (boards, notes) = puzzle.read(&files::name(path), &files::read(path, limits::INPUT_BYTES)?, &reading)?;
        notes.iter().for_each(|note| tell("note", note));
        Ok(boards)
    }

    fn describe(&self, failure: &Failure, passed: usize, input: &str) -> String {
        let (kind, size) = (failure.kind, failure.board.board.squares());
        let mut text = format!("{kind} on a board of {size}, after {} passed\n", counted(passed, "board"));
        text += &section("input", input);
        if failure.outcome.is_some() {
            text += &section("expected", &failure.expected);
        }
        text += &match kind {
            FailureKind::WrongAnswer => section("the program printed", &failure.found),
            FailureKind::Crash => section("the program crashed", &failure.found),
            FailureKind::TimeOut => format!("\nthe program was stopped after {} s\n", self.limit().as_secs_f64()),
            FailureKind::Flood => format!("\nthe program was stopped after {} MiB\n", program::MOST_OUTPUT >> 20),
            FailureKind::Disagreement => section("the back ends say", &failure.found),
        };
        if size.rows.max(size.cols) <= SHOWN_LINES {
            let scene = failure.outcome.as_ref().map_or_else(|| Scene::bare(&failure.board), |o| Scene::of(o, None));
            text += &format!("\n{}\n", scene.to_text().trim_end());
        }
        text + &format!("\nreplay:\n  {}\n", printable(&self.replay(input)))
    }

    /// A command for a POSIX shell that fails on the same board.
    fn replay(&self, input: &str) -> String {
        let mut words: Vec<String> = ["gridproof", "stress", &self.puzzle.puzzle].map(String::from).into();
        let mut option = |name: &str, value: String| words.extend([name.to_owned(), value]);
        self.puzzle.set.iter().for_each(|setting| option("--set", setting.clone()));
        self.time_limit.iter().for_each(|limit| option("--time-limit", limit.as_secs_f64().to_string()));
        let mut pipe = String::new();
        let saved = self.out.as_ref().filter(|out| !files::is_standard(out));
        match saved.or(self.from.as_ref().filter(|from| is_long(input) && from.is_file())) {
            Some(path) => option("--from", path.display().to_string()),
            None if is_long(input) && self.from.is_none() => {
                option("--seed", self.seed.to_string());
                option("--runs", self.runs.to_string());
            }
            None => {
                option("--from", "-".into());
                pipe = format!("printf '%s\\n' {} | ", quote(input.lines()));
            }
        }
        words.extend(self.cases.then(|| "--cases".into()));
        words.extend((!self.command.is_empty()).then(|| "--".into()));
        pipe + &quote(words.iter().chain(&self.command).map(String::as_str))
    }
}

fn is_long(text: &str) -> bool {
    text.lines().nth(SHOWN_LINES).is_some() || text.lines().any(|line| line.chars().nth(SHOWN_WIDTH).is_some())
}

/// A heading, and under it as much of `body` as is worth showing.
fn section(heading: &str, body: &str) -> String {
    let shown = |line: &str| format!("  {}\n", printable(&line.chars().take(SHOWN_WIDTH).collect::<String>()));
    let lines: String = body.lines().take(SHOWN_LINES).map(shown).collect();
    let remark = match body {
        "" => "  (nothing)\n",
        _ if is_long(body) => "  (cut short)\n",
        _ => "",
    };
    format!("\n{heading}:\n{lines}{remark}")
}
