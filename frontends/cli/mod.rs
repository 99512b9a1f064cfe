//! The command line. Standard output holds the answer alone; notes and progress go to standard error.

mod answers;
mod catalogue;
mod check;
mod common;
mod experiment;
mod explain;
mod export;
mod generate;
mod judge;
mod solve;
mod stress;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use gridproof_models::error::{ErrorKind, Result};

use self::common::Exit;
use crate::{files, signals};

/// Solves grid puzzles from a few lines of rules, and proves the answer.
#[derive(Parser)]
#[command(name = "gridproof", version, after_help = EXITS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXITS: &str = "\
Exit status:
  0  answered, agreed, verified
  1  back ends disagree, a result or an output is wrong, a second solution or a failing board was found
  2  bad usage, rules or input, or input past a size limit
  3  a time or state limit was reached

Try: gridproof solve knights --example --show";

#[derive(Subcommand)]
enum Command {
    /// Print the answer
    Solve(solve::Solve),
    /// Run every back end that fits, side by side
    Check(check::Check),
    /// Put a saved --json result before the referee
    Verify(verify::Verify),
    /// Decide from the rules whether a program's output is a right answer
    Judge(judge::Judge),
    /// Show the board as it was read, and which model and algorithm solve it
    Explain(explain::Explain),
    /// Make random boards, with their answers if asked
    Generate(generate::Generate),
    /// Look for a board that breaks a program, and shrink it
    Stress(stress::Stress),
    /// List the puzzles of the catalogue, or search it
    List {
        /// Only those with each of these in their name, their group or what they are about
        words: Vec<String>,
    },
    /// Print a puzzle's rules file, to copy and edit
    Rules {
        /// A name from `gridproof list`, or the path of a rules file
        puzzle: String,
    },
    /// Run every solver of a plan on every board of it, and write a table and plots
    Experiment(experiment::Experiment),
    #[command(name = crate::lab::experiment::worker::COMMAND, hide = true)]
    Worker,
    /// Write the lowered model for another program to read
    Export(export::Export),
    /// Print a script that completes gridproof's commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let itself = std::env::current_exe().map_or("gridproof".into(), |path| path.to_string_lossy().into_owned());
    ExitCode::from(main_with(std::env::args_os().collect(), vec![itself]))
}

/// Runs a command line, and returns its exit status. The words `itself` start another process that does the same.
pub fn main_with(arguments: Vec<OsString>, itself: Vec<String>) -> u8 {
    signals::take_charge();
    let cli = Cli::parse_from(answers::with_count_joined(arguments.into_iter()));
    let exit = run(cli.command, itself).unwrap_or_else(|error| {
        common::tell("error", &error);
        match error.kind() {
            ErrorKind::Rejected => Exit::Found,
            ErrorKind::Limit => Exit::Bounded,
            _ => Exit::Refused,
        }
    });
    exit as u8
}

fn run(command: Command, itself: Vec<String>) -> Result<Exit> {
    match command {
        Command::Solve(solve) => solve.run(),
        Command::Check(check) => check.run(),
        Command::Verify(verify) => verify.run(),
        Command::Judge(judge) => judge.run(),
        Command::Explain(explain) => explain.run(),
        Command::Generate(generate) => generate.run(),
        Command::Stress(stress) => stress.run(),
        Command::List { words } => catalogue::list(&words),
        Command::Rules { puzzle } => catalogue::rules(&puzzle),
        Command::Experiment(experiment) => experiment.run(itself),
        Command::Worker => experiment::work(),
        Command::Export(export) => export.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gridproof", &mut script);
            files::print(|out| out.write_all(&script)).map(|()| Exit::Done)
        }
    }
}
