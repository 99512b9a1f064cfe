//! `gridproof solve`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use gridproof_engine::{Backend, Options, Progress, Uniqueness};
use gridproof_models::error::{Error, Result, printable};
use gridproof_models::play::Existence;
use indicatif::{ProgressBar, ProgressStyle};

use super::answers::{Question, Survey};
use super::common::{self, BoardArgs, Exit, LimitArgs, tell};
use crate::draw::Scene;
use crate::outcome::Outcome;
use crate::saved::Saved;
use crate::write::text;
use crate::{files, signals};

#[derive(Args)]
pub(super) struct Solve {
    /// How to solve
    #[arg(long, value_parser = common::backends(), default_value = "auto")]
    backend: Backend,
    /// Print the whole result, with its solution and certificate: one object a board
    #[arg(long)]
    json: bool,
    /// Draw the solution after the answer
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Draw the solution into a file; with -, print the picture, and the answer on standard error
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also find out whether the best solution is the only one; exit 1 if it is not
    #[arg(long)]
    unique: bool,
    /// Print every different answer of [place] rules, or the first N, with an empty line between them
    #[arg(long, value_name = "N", require_equals = true, value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(conflicts_with_all = ["unique", "svg"])]
    all: Option<Option<u64>>,
    /// Print the answer's grid, with ? wherever the solutions of [place] rules differ
    #[arg(long, conflicts_with_all = ["all", "unique", "svg", "show"])]
    forced: bool,
    /// Do not prove what a general search finds; the status is then `solved`
    #[arg(long)]
    no_proof: bool,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Solve {
    pub fn run(&self) -> Result<Exit> {
        let start = Instant::now();
        let input = self.boards.fetch()?;
        // Until here Ctrl-C ends the process, which may be waiting for the keyboard.
        let options =
            self.limits.options(None).backend(self.backend).proving(!self.no_proof).interrupt(signals::interrupt());
        let boards = self.boards.read.boards(&input, &options)?;
        drop(input);
        let read = start.elapsed() / boards.len().max(1) as u32;
        let pictures = self.pictures(boards.len())?;
        let (options, spinner) = watched(options);
        let all = self.all.map(|most| Question::All(most.unwrap_or(u64::MAX)));
        if let Some(question) = all.or(self.forced.then_some(Question::Forced)) {
            let survey = Survey {
                question,
                json: self.json,
                show: self.show,
                proves: !self.no_proof,
                options: &options,
                spinner: &spinner,
            };
            return survey.run(&boards);
        }
        // Nothing is printed until every board is answered, so that an error leaves standard output empty.
        let (mut text, mut exit) = (String::new(), Exit::Done);
        for (index, board) in boards.iter().enumerate() {
            let subject = if boards.len() > 1 { format!("board {}: ", index + 1) } else { String::new() };
            let outcome = board
                .solve(&options.clone().expecting_rival(self.unique))
                .map_err(|error| if boards.len() > 1 { error.about(&format!("board {}", index + 1)) } else { error })?;
            let uniqueness =
                (self.unique && outcome.answer().is_some()).then(|| outcome.uniqueness(&options)).transpose()?;
            let rival = uniqueness.as_ref().and_then(Uniqueness::rival);
            spinner.suspend(|| exit = exit.max(self.report(&outcome, uniqueness.as_ref(), &subject)));

            let prefix = text::prefix(&board.rules, index);
            if self.json {
                let mut saved = Saved::of(&outcome, read).prefixed(&prefix);
                uniqueness.iter().for_each(|uniqueness| saved.add_uniqueness(&outcome, uniqueness));
                text += &(serde_json::to_string(&saved).expect("a result has only text for keys") + "\n");
            } else if let Some(answer) = outcome.answer() {
                text += &printable(&format!("{prefix}{answer}\n"));
            }
            if self.show {
                text += &format!("\n{}", Scene::of(&outcome, rival).to_text());
            }
            if let Some(path) = pictures.get(index) {
                files::write(path, Scene::of(&outcome, rival).to_svg().as_bytes())?;
            }
            // Later answers would stand in the place of the one that is missing.
            if outcome.answer().is_none() && !self.json {
                break;
            }
        }
        spinner.finish_and_clear();
        self.print(&text).map(|()| exit)
    }

    /// Says on standard error what the answer does not.
    fn report(&self, outcome: &Outcome, uniqueness: Option<&Uniqueness>, subject: &str) -> Exit {
        if let Some(shortfall) = outcome.shortfall() {
            tell("bounded", format!("{subject}{shortfall}"));
            return Exit::Bounded;
        }
        if let Some((_, remark)) = outcome.report.notes.remarks.iter().find(|remark| remark.0 == "build") {
            tell("note", remark);
        }
        outcome.report.unproved.iter().for_each(|why| tell("note", format!("{subject}the answer has no proof: {why}")));
        match uniqueness {
            Some(Uniqueness::Rival(rival)) => {
                let picture = if self.show { String::new() } else { Scene::of(outcome, Some(rival)).to_text() };
                let query = outcome.board.rules.describe(&outcome.board.board, rival.ask);
                let remark =
                    format!("{subject}`{query}` has a second solution\n{}", anstream::adapter::strip_str(&picture));
                tell("not unique", remark.trim_end());
                return Exit::Found;
            }
            Some(Uniqueness::Only(proof)) => match outcome.existence() {
                Existence::Found => {
                    tell("unique", format!("{subject}the solution is the only one"));
                    let why = proof.as_ref().err().filter(|_| !self.no_proof);
                    why.into_iter().for_each(|why| tell("note", format!("{subject}that has no proof: {why}")));
                }
                Existence::Absent => tell("note", format!("{subject}there is no solution to be unique")),
                Existence::Unasked => {
                    tell("note", format!("{subject}uniqueness is not decided: these rules choose no single solution"))
                }
            },
            None => {}
        }
        Exit::Done
    }

    fn prints_picture(&self) -> bool {
        self.svg.as_deref().is_some_and(files::is_standard)
    }

    /// Where the picture of each of `count` boards goes.
    fn pictures(&self, count: usize) -> Result<Vec<PathBuf>> {
        let Some(path) = &self.svg else { return Ok(Vec::new()) };
        if self.prints_picture() && (count > 1 || self.json || self.show) {
            let cause = "with `--svg -`, standard output holds one picture: no second board, --json or --show";
            return Err(Error::input(cause).help("give --svg a file"));
        }
        let paths = (1..=count).map(|number| if count > 1 { numbered(path, number) } else { path.clone() });
        paths.map(|path| files::check_output(&path).map(|()| path)).collect()
    }

    fn print(&self, text: &str) -> Result<()> {
        if self.prints_picture() {
            text.lines().for_each(|line| tell("answer", line));
            return Ok(());
        }
        if self.show { common::print_picture(text) } else { files::print(|out| out.write_all(text.as_bytes())) }
    }
}

/// `picture-2.svg`, for `picture.svg` and the second of several boards.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let name = format!("{}-{number}", path.file_stem().unwrap_or_default().to_string_lossy());
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Shows a search that takes long on a terminal.
fn watched(options: Options) -> (Options, ProgressBar) {
    if !std::io::stderr().is_terminal() {
        return (options, ProgressBar::hidden());
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}").expect("the template is well formed");
    let spinner = ProgressBar::hidden()
        .with_style(style)
        .with_message("solving")
        .with_finish(indicatif::ProgressFinish::AndClear);
    let (late, told) = (spinner.downgrade(), spinner.downgrade());
    // Without this thread there is only no spinner. indicatif's own would panic if it could not start.
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(Duration::from_millis(500));
        let running = || late.upgrade().filter(|spinner| !spinner.is_finished());
        running().inspect(|spinner| spinner.set_draw_target(indicatif::ProgressDrawTarget::stderr()));
        while running().map(|spinner| spinner.tick()).is_some() {
            std::thread::sleep(Duration::from_millis(100));
        }
    });
    let report = move |Progress { best, bound, .. }| {
        let parts = [best.map(|best| format!("so far {best}")), bound.map(|bound| format!("bound {bound}"))];
        told.upgrade()
            .into_iter()
            .for_each(|spinner| spinner.set_message(parts.iter().flatten().cloned().collect::<Vec<_>>().join(", ")));
    };
    (options.progress(report), spinner)
}
