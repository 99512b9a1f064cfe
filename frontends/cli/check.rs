//! `gridproof check`.

use std::time::Duration;

use clap::Args;
use gridproof_engine::{Options, Trial};
use gridproof_models::error::{ErrorKind, Result, printable, quoted};

use super::common::{self, BoardArgs, Exit, Input, LimitArgs, tell};
use crate::files;
use crate::outcome::{Comparison, Outcome};
use crate::puzzle::Board;
use crate::write::text;

/// How long each back end may take, unless the user says.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Args)]
pub(super) struct Check {
    /// Check the examples of the rules file, against each other and against their answers
    #[arg(long, conflicts_with_all = ["input", "example"])]
    examples: bool,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Check {
    pub fn run(&self) -> Result<Exit> {
        let (options, mut text) = (self.limits.options(Some(PATIENCE)), String::new());
        let mut exits = Vec::new();
        if self.examples {
            let puzzle = self.boards.puzzle.load()?;
            for (example, number) in common::examples(&puzzle)?.iter().zip(1..) {
                let input = Input::example(&puzzle, example, number);
                let (boards, name) = (self.boards.read.boards(&input, &options)?, input.name);
                text += &format!("{name}\n");
                let answer = compare_all(&boards, &options, &mut text, &mut exits)?;
                if !answer.split_whitespace().eq(example.answer.split_whitespace())
                    && exits.last() != Some(&Exit::Bounded)
                {
                    tell(
                        "wrong",
                        format!(
                            "{name} says {}, and the answer is {}",
                            quoted(example.answer.trim()),
                            quoted(answer.trim())
                        ),
                    );
                    exits.push(Exit::Found);
                }
            }
        } else {
            compare_all(&self.boards.load(&options)?, &options, &mut text, &mut exits)?;
        }
        files::print(|out| writeln!(out, "{}", printable(text.trim_end())))?;
        Ok(if exits.contains(&Exit::Found) { Exit::Found } else { exits.into_iter().max().unwrap_or(Exit::Done) })
    }
}

/// Adds a table to `text` and an exit to `exits` for each board, and returns what solving them would print.
fn compare_all(boards: &[Board], options: &Options, text: &mut String, exits: &mut Vec<Exit>) -> Result<String> {
    let mut answers = String::new();
    for (index, board) in boards.iter().enumerate() {
        let comparison = board.cross_check(options);
        if boards.len() > 1 {
            *text += &format!("board {}\n", index + 1);
        }
        *text += &format!("{}\n", table(board, &comparison));
        let first = comparison.verdicts().next().map(|verdict| verdict.1);
        exits.push(match first {
            _ if !comparison.agree() => Exit::Found,
            Some(Err(error)) => return Err(error.clone()),
            Some(Ok(_)) => Exit::Done,
            None => comparison.trials[0].result.as_ref().map(|_| Exit::Bounded).map_err(Clone::clone)?,
        });
        answers +=
            &format!("{}{}\n", text::prefix(&board.rules, index), first.and_then(Result::ok).unwrap_or_default());
    }
    Ok(answers)
}

/// A line for each back end, and the verdict.
pub(super) fn table(board: &Board, comparison: &Comparison) -> String {
    let row = |trial: &Trial| {
        let time = format!("{:.1} ms", trial.time.as_secs_f64() * 1e3);
        let [answer, status, time] = match &trial.result {
            Ok(report) => match &report.claim.answer {
                Ok(answer) => [brief(answer), report.status.to_string(), time],
                Err(_) => [
                    "-".into(),
                    "bounded".into(),
                    Outcome { board: board.clone(), report: report.clone() }.shortfall().unwrap_or_default(),
                ],
            },
            Err(error) if trial.abstains() => ["-".into(), "skipped".into(), error.message().into()],
            Err(error) => [
                "-".into(),
                if error.kind() == ErrorKind::Rejected { "rejected" } else { "error" }.into(),
                error.message().into(),
            ],
        };
        [trial.backend.to_string(), answer, status, time]
    };
    let rows: Vec<[String; 4]> = [["backend", "answer", "status", "time"].map(String::from)]
        .into_iter()
        .chain(comparison.trials.iter().map(row))
        .collect();
    let width = rows.iter().map(|row| row[1].chars().count()).max().unwrap_or(0);
    let lines = rows
        .iter()
        .map(|[backend, answer, status, time]| format!("{backend:8}  {answer:width$}  {status:9}  {time}\n"));
    let verdict = match comparison.verdicts().count() {
        _ if !comparison.agree() => "THE BACK ENDS DISAGREE".into(),
        0 => "no back end finished".into(),
        1 => "only one back end finished, so there is nothing to compare".into(),
        count => format!("{count} back ends agree"),
    };
    lines.collect::<String>() + &verdict + "\n"
}

/// An answer on one line.
fn brief(answer: &str) -> String {
    let line = answer.replace('\n', " / ");
    if line.chars().count() > 60 { line.chars().take(59).chain(['…']).collect() } else { line }
}
