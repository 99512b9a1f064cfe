//! What is kept of one run. This is a stored format: see [`super::manifest::FORMAT`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum End {
    /// A back end answered, with a proof.
    Certified,
    /// A back end answered.
    Solved,
    /// A program answered.
    Answered,
    /// Its answer is better than the optimum. This is never stored, but follows from the other runs.
    Impossible,
    /// A back end stopped at a limit.
    Bounded,
    /// The process was killed at the time limit.
    Timeout,
    Crashed,
    /// The back end cannot express the puzzle, or not at this size.
    Skipped,
    /// The referee rejected the solver's result.
    Rejected,
    /// There is no such board, or the rules have no value on it.
    #[default]
    Error,
}

impl End {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// One run. Times are in seconds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub status: End,
    pub answer: Option<String>,
    /// What exact back ends must have in common: the answer, unless it shows one of several best solutions.
    pub verdict: Option<String>,
    /// Whether a program's answer is right, where that takes more than to compare it with a back end's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_right: Option<bool>,
    /// Why there is no answer, or what is wrong with it.
    pub note: String,
    /// Where a back end stood at its limit: the best score so far, and one that no solution beats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<i64>,
    /// The board's rows and columns.
    pub shape: Option<(usize, usize)>,
    /// The size of the model.
    pub sizes: BTreeMap<String, usize>,
    pub time: Option<f64>,
    /// The time of reading, lowering, solving and refereeing.
    pub phases: Option<[f64; 4]>,
}

impl Record {
    pub fn failure(status: End, note: impl Into<String>) -> Self {
        Self { status, note: note.into(), ..Self::default() }
    }

    /// Whether its program could not be started, which is worth another try.
    pub fn never_started(&self) -> bool {
        self.status == End::Crashed && self.time.is_none()
    }

    pub fn cells(&self) -> Option<usize> {
        self.shape.map(|(rows, cols)| rows.saturating_mul(cols))
    }

    /// The time of a run that answered or reached its limit. How soon one failed says nothing about speed.
    pub fn effort(&self) -> Option<f64> {
        self.time.filter(|_| self.answer.is_some() || matches!(self.status, End::Bounded | End::Timeout))
    }
}
