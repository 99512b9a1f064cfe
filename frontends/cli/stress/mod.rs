//! `gridproof stress`: its flags here, the test in `trial`, and what it prints in `report`.

mod report;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::rules::Rules;

use self::trial::Trial;
use super::common::{self, Exit, PuzzleArgs, tell};
use crate::lab::program;
use crate::puzzle::Puzzle;
use crate::write::style::{Form, Style};
use crate::{files, signals};

/// How long a program may take on a board, unless the user says.
const PROGRAM_TIME: Duration = Duration::from_secs(2);
/// Likewise for each back end. Brute force uses all of it on most boards that are not tiny.
const BACKEND_TIME: Duration = Duration::from_millis(100);

#[derive(Args)]
pub(super) struct Stress {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The same seed gives the same boards
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many boards to try [default: 4000, or as many as 15 s allow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Go up to the judge's limits, which the rules state in [stress]
    #[arg(long)]
    limits: bool,
    /// Use only boards on which this holds, such as 'count(solutions) > 0'
    #[arg(long, value_name = "EXPR")]
    promise: Vec<String>,
    /// Take the inputs from this command, which gets a seed as its last argument
    #[arg(long, value_name = "CMD", conflicts_with = "from")]
    generator: Option<String>,
    /// Start from a board that already fails, or from standard input for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "runs"])]
    from: Option<PathBuf>,
    /// Put a count before the boards, for a program that reads one first
    #[arg(long)]
    cases: bool,
    /// How the program reads the grid
    #[arg(long, requires = "command")]
    layout: Option<Style>,
    /// The files that the program reads and writes, in place of standard input and output
    #[arg(long, num_args = 2, value_names = ["IN", "OUT"], value_parser = file_name, requires = "command")]
    files: Option<Vec<String>>,
    /// How long a run may take [default: 2 for a program, 0.1 for a back end]
    #[arg(long, value_name = "SECONDS", value_parser = common::seconds)]
    time_limit: Option<Duration>,
    /// How much memory a run may take, on Linux
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..), requires = "command")]
    memory_limit: Option<u32>,
    /// Save the failing input; with -, print it, and the report on standard error
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The program and its arguments. Without it, gridproof's back ends are played against each other
    #[arg(last = true)]
    command: Vec<String>,
}

fn file_name(name: &str) -> Result<String, &'static str> {
    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name);
    is_plain.then(|| name.into()).ok_or("expected a name with no folder, such as input.txt")
}

impl Stress {
    pub fn run(&self) -> Result<Exit> {
        if self.memory_limit.is_some() && !cfg!(target_os = "linux") {
            return Err(Error::unsupported("--memory-limit works only on Linux"));
        }
        let puzzle = self.load()?;
        let trial = Trial::of(self, &puzzle)?;
        program::protect(&self.command, Path::new("."));
        self.out.iter().try_for_each(|path| files::check_output(path))?;
        let (report, hints) = trial.run()?;
        for (skip, &count) in &report.reasons {
            tell("note", format!("skipped {}: {}", counted(count, "board"), skip.reason()));
        }
        let Some(failure) = &report.failure else {
            if report.passed > 0 {
                self.print(&report::passed(self, &puzzle, &report))?;
            } else if !signals::is_interrupted() {
                tell("bounded", "no board was judged");
                return Ok(Exit::Bounded);
            }
            return Ok(if signals::is_interrupted() { Exit::Interrupted } else { Exit::Done });
        };
        // The report comes first, so that a file that cannot be written does not lose the board.
        self.print(&report::failed(self, failure, report.passed, &hints))?;
        self.out.iter().try_for_each(|path| files::write(path, failure.input.as_bytes()))?;
        Ok(Exit::Found)
    }

    fn load(&self) -> Result<Puzzle> {
        let puzzle = self.puzzle.load()?;
        let rules = &puzzle.rules;
        match &rules.statement.limits[..] {
            _ if !self.limits => Ok(puzzle),
            [] => Err(Error::input(format!("{} states no limits", quoted(&self.puzzle.puzzle)))
                .help("give them with --set, as in --set 'rows=[1,100]', or in the rules as `stress.limits`")),
            // The user's own settings come last, and so stand.
            limits => Rules::of_files(&rules.sources[..rules.files], &[limits, &rules.overrides].concat())
                .map(|rules| Puzzle { rules: Arc::new(rules) }),
        }
    }

    /// Prints the report, on standard error if standard output is for the board.
    fn print(&self, text: &str) -> Result<()> {
        if !self.out.as_deref().is_some_and(files::is_standard) {
            return common::print_picture(text);
        }
        tell("report", anstream::adapter::strip_str(text.trim_end()));
        Ok(())
    }

    fn limit(&self) -> Duration {
        self.time_limit.unwrap_or(if self.command.is_empty() { BACKEND_TIME } else { PROGRAM_TIME })
    }

    fn form(&self) -> Form {
        Form { cases: self.cases, style: self.layout }
    }
}
