//! Whether a solver fails on one board.

use gridproof_engine::Options;
use gridproof_engine::Uniqueness;
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::rules::query::Print;

use super::report::{Failure, FailureKind, Skip};
use crate::lab::ending::Ending;
use crate::outcome::Outcome;
use crate::puzzle::Board;
use crate::write::text;

pub(crate) enum Verdict {
    Passed,
    /// The board decides nothing, for this reason.
    Skipped(Skip),
    Failed(Box<Failure>),
}

/// Compares what `solver` makes of a board's text with an answer that the referee has passed.
pub(crate) fn against_solver(
    board: &Board,
    cases: bool,
    options: &Options,
    solver: impl FnOnce(&str) -> Result<Ending>,
) -> Result<Verdict> {
    let outcome = match board.solve(options) {
        Ok(outcome) => outcome,
        Err(error) => return skip(error),
    };
    let Some(answer) = outcome.answer() else { return Ok(Verdict::Skipped(Skip::Bounded)) };
    let expected = text::output(board, answer);
    let (kind, found) = match solver(&text::input(board, cases))? {
        Ending::Printed(found) if found.split_whitespace().eq(expected.split_whitespace()) => {
            return Ok(Verdict::Passed);
        }
        Ending::Printed(found) if !found.trim().is_empty() && is_ambiguous(&outcome, options) => {
            return Ok(Verdict::Skipped(Skip::Ambiguous));
        }
        Ending::Printed(found) => (FailureKind::WrongAnswer, found),
        Ending::Crashed(how) => (FailureKind::Crash, how),
        Ending::TimedOut => (FailureKind::TimeOut, String::new()),
        Ending::Flooded => (FailureKind::Flood, String::new()),
    };
    let (board, expected) = (board.clone(), expected.trim_end().to_owned());
    let found = found.trim_end().to_owned();
    Ok(Verdict::Failed(Box::new(Failure { kind, board, expected, found, outcome: Some(outcome) })))
}

fn skip(error: Error) -> Result<Verdict> {
    match error.kind() {
        ErrorKind::Evaluation => Ok(Verdict::Skipped(Skip::Undefined)),
        ErrorKind::Limit | ErrorKind::TooLarge => Ok(Verdict::Skipped(Skip::Bounded)),
        _ => Err(error),
    }
}

/// Whether the answer draws a solution that is not known to be the only one.
fn is_ambiguous(outcome: &Outcome, options: &Options) -> bool {
    outcome.board.rules.answer.iter().any(Print::draws_a_solution)
        && !matches!(outcome.uniqueness(&options.clone().proving(false)), Ok(Uniqueness::Only(_)))
}

/// Plays the back ends against each other. What they said is given without times, so that a report can be repeated.
pub(crate) fn among_backends(board: &Board, options: &Options) -> Verdict {
    let comparison = board.cross_check(options);
    if comparison.agree() {
        return match comparison.verdicts().map(|verdict| verdict.1.is_ok()).collect::<Vec<_>>()[..] {
            [] | [_] => Verdict::Skipped(Skip::Alone),
            [false, ..] => Verdict::Skipped(Skip::Undefined),
            _ => Verdict::Passed,
        };
    }
    let said = comparison.verdicts().map(|(backend, verdict)| match verdict {
        Ok(answer) => format!("{backend:8}  {}", answer.replace('\n', " / ")),
        Err(error) => format!("{backend:8}  error: {}", error.message()),
    });
    let (kind, found) = (FailureKind::Disagreement, said.collect::<Vec<_>>().join("\n"));
    Verdict::Failed(Box::new(Failure { kind, board: board.clone(), expected: String::new(), found, outcome: None }))
}
