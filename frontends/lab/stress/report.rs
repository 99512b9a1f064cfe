//! What a stress test finds.

use std::collections::BTreeMap;
use std::fmt;

use gridproof_models::error::{Error, ErrorKind, Result};

use super::coverage::Coverage;
use super::supply::Run;
use crate::puzzle::Board;

/// What [`Puzzle::stress`](crate::Puzzle::stress) found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StressReport {
    /// The boards on which the solver was right, before any failure.
    pub passed: usize,
    /// The boards that decided nothing: gridproof has no answer, or cannot tell whether the solver's is right.
    pub skipped: usize,
    /// The first failure, shrunk.
    pub failure: Option<Failure>,
    pub(crate) reasons: BTreeMap<Skip, usize>,
    pub(crate) coverage: Coverage,
    /// Whether time ran out, for the search or else for shrinking.
    pub(crate) is_cut_short: bool,
}

/// A board on which a solver fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// How it fails.
    pub kind: FailureKind,
    /// The board.
    pub board: Board,
    /// The answer, which the referee has passed.
    pub expected: String,
    /// What the solver said, or how it crashed.
    pub found: String,
    /// What is wrong with a wrong answer.
    pub why: String,
    /// The text that the solver was given.
    pub(crate) input: String,
    /// The boards of that text, and the place of `board` among them.
    pub(crate) run: Run,
    pub(crate) place: usize,
}

impl Failure {
    pub(crate) fn of(kind: FailureKind, run: &Run, place: usize) -> Self {
        let [expected, found, why, input] = Default::default();
        Self { kind, board: run.samples[place].board.clone(), expected, found, why, input, run: run.clone(), place }
    }

    /// The most cells of a board of its input.
    pub(super) fn area(&self) -> usize {
        self.run.samples.iter().map(|sample| sample.area()).max().unwrap_or(0)
    }
}

/// A way to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The output is no right answer.
    WrongAnswer,
    /// A closure panicked, or a program ended with a signal or a status other than 0.
    Crash,
    /// A program ran past its time limit.
    #[doc(hidden)]
    TimeOut,
    /// A program printed without end.
    #[doc(hidden)]
    Flood,
    /// gridproof's own back ends differ.
    #[doc(hidden)]
    Disagreement,
    /// A program took more memory than it may.
    #[doc(hidden)]
    Memory,
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "wrong answer",
            Self::Crash => "crash",
            Self::TimeOut => "time-out",
            Self::Flood => "too much output",
            Self::Memory => "too much memory",
            Self::Disagreement => "the back ends disagree",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Skip {
    Bounded,
    Undefined,
    Ambiguous,
    Alone,
    Unpromised,
    Interrupted,
}

impl Skip {
    /// The reason to skip a board on which gridproof has this error, unless that is to end the test.
    pub fn of(error: &Error) -> Result<Self> {
        match error.kind() {
            ErrorKind::Evaluation => Ok(Self::Undefined),
            ErrorKind::Limit | ErrorKind::TooLarge => Ok(Self::Bounded),
            _ => Err(error.clone()),
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Bounded => "gridproof reached a limit",
            Self::Undefined => "the rules have no value there",
            Self::Ambiguous => "several answers are right, and the rules print them in a way that cannot be read back",
            Self::Unpromised => "none was found that is valid and keeps the promises",
            Self::Interrupted => "the test was interrupted",
            Self::Alone => "fewer than two back ends finished",
        }
    }
}
