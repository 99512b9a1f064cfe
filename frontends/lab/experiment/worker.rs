//! One run of a back end. The command gives each a process of its own. So a solver that runs out of memory takes only
//! its own row with it, and one that is slow to stop does not slow the runs after it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gridproof_engine::Options;
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::outcome::Status;
use gridproof_models::rules::query::Print;
use gridproof_models::rules::{Rules, Source};
use serde::{Deserialize, Serialize};

use super::record::{End, Record};
use crate::outcome::Outcome;
use crate::puzzle::Puzzle;

/// The hidden subcommand that [`serve`]s.
pub(crate) const COMMAND: &str = "experiment-worker";

/// All that a worker needs, so that editing a file does not change an experiment under way.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// The text of the rules, and then of each file that they extend.
    pub rules: Vec<String>,
    pub overrides: Vec<String>,
    pub board: String,
    pub backend: String,
    pub time_limit: Duration,
}

/// From a [`Job`] to a [`Record`], both in JSON.
pub(crate) fn serve(job: &[u8]) -> Result<String> {
    let job: Job = serde_json::from_slice(job).map_err(|error| Error::input(format!("this is no job: {error}")))?;
    let files = Vec::from_iter(job.rules.iter().map(|text| Source { name: "rules".into(), text: text.clone() }));
    let puzzle = Puzzle { rules: Arc::new(Rules::of_files(&files, &job.overrides)?) };
    let options = Options::default().backend(job.backend.parse()?).time_limit(job.time_limit);
    Ok(serde_json::to_string(&solve(&puzzle, &job.board, &options)).expect("a record has only text for keys"))
}

/// The record of reading and solving a board.
pub(super) fn solve(puzzle: &Puzzle, board: &str, options: &Options) -> Record {
    timed(puzzle, board, options).unwrap_or_else(|error| match error.kind() {
        ErrorKind::Unsupported | ErrorKind::TooLarge => Record::failure(End::Skipped, error.message()),
        ErrorKind::Limit => Record::failure(End::Bounded, error.message()),
        ErrorKind::Rejected => Record::failure(End::Rejected, error.message()),
        kind => Record { verdict: Some(format!("{kind:?} error")), ..Record::failure(End::Error, error.message()) },
    })
}

fn timed(puzzle: &Puzzle, board: &str, options: &Options) -> Result<Record> {
    let start = Instant::now();
    let board = puzzle.board(board)?;
    let read = start.elapsed();
    let outcome = board.solve(options)?;
    let times = outcome.report.times;
    Ok(Record {
        time: Some(start.elapsed().as_secs_f64()),
        phases: Some([read, times.lower, times.solve, times.referee].map(|time| time.as_secs_f64())),
        status: match outcome.status() {
            Status::Certified => End::Certified,
            Status::Bounded => End::Bounded,
            _ => End::Solved,
        },
        answer: outcome.answer().map(str::to_owned),
        verdict: verdict(&outcome),
        note: outcome.shortfall().unwrap_or_default(),
        best: outcome.best().filter(|_| outcome.answer().is_none()),
        bound: outcome.bound().filter(|_| outcome.answer().is_none()),
        is_right: None,
        shape: None,
        sizes: outcome.report.notes.sizes.iter().map(|(&what, &count)| (what.into(), count)).collect(),
    })
}

fn verdict(outcome: &Outcome) -> Option<String> {
    let (answer, rules) = (outcome.answer()?, &outcome.board.rules);
    if !rules.answer.iter().any(Print::draws_a_solution) {
        return Some(answer.to_owned());
    }
    let findings = outcome.report.claim.replies.findings().iter();
    let mut values: Vec<String> = findings
        .filter(|finding| !rules.queries[finding.ask.query].is_local())
        .map(|finding| format!("{} = {}", rules.text(rules.queries[finding.ask.query].syntax.span), finding.value))
        .collect();
    values.sort();
    Some(values.join(", "))
}
