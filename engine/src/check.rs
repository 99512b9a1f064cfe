//! Every back end on one board, side by side.

use std::time::Duration;

use gridproof_models::board::Board;
use gridproof_models::clock::Instant;
use gridproof_models::error::{ErrorKind, Result};
use gridproof_models::outcome::Value;
use gridproof_models::rules::Rules;
use gridproof_models::rules::query::Print;

use crate::options::{Backend, Options};
use crate::solve::{Report, solve};

/// What one back end made of a board.
#[derive(Debug)]
pub struct Trial {
    /// The back end.
    pub backend: Backend,
    /// Its report, or why it has none.
    pub result: Result<Report>,
    /// How long that took.
    pub time: Duration,
}

impl Trial {
    /// Whether the back end gave no verdict: it cannot express the puzzle, or it reached a limit.
    pub fn abstains(&self) -> bool {
        match &self.result {
            Ok(report) => report.claim.answer.is_err(),
            Err(error) => matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::TooLarge),
        }
    }
}

/// Runs each of `backends`, each within the limits of `options`.
pub fn cross_check(rules: &Rules, board: &Board, backends: &[Backend], options: &Options) -> Vec<Trial> {
    let trial = |&backend: &Backend| {
        let start = Instant::now();
        Trial { backend, result: solve(rules, board, &options.clone().backend(backend)), time: start.elapsed() }
    };
    backends.iter().map(trial).collect()
}

/// Whether the referee rejected nothing, and the back ends that gave a verdict gave the same.
pub fn agree(rules: &Rules, trials: &[Trial]) -> bool {
    let verdicts: Vec<&Result<Report>> =
        trials.iter().filter(|trial| !trial.abstains()).map(|trial| &trial.result).collect();
    let same = |other: &&Result<Report>| match (verdicts[0], other) {
        (Ok(first), Ok(other)) => first.agrees_with(other, rules),
        (Err(first), Err(other)) => first.kind() == other.kind() && first.kind() != ErrorKind::Rejected,
        _ => false,
    };
    verdicts.iter().all(same)
}

impl Report {
    /// Whether two finished reports have the same answer. Where a grid shows one of several best solutions, the
    /// texts may differ, and it is the values of the queries that must not.
    pub fn agrees_with(&self, other: &Self, rules: &Rules) -> bool {
        let same = |ask, value: &Value| other.claim.replies.value(ask).is_none_or(|other| *other == *value);
        self.claim.replies.findings().iter().all(|finding| same(finding.ask, &finding.value))
            && (self.claim.answer.as_ref().ok() == other.claim.answer.as_ref().ok()
                || rules.answer.iter().any(Print::draws_a_solution))
    }
}
