//! What a stress test finds.

use std::collections::BTreeMap;
use std::fmt;

use crate::outcome::Outcome;
use crate::puzzle::Board;

/// What [`Puzzle::stress`](crate::Puzzle::stress) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StressReport {
    /// The boards on which the solver was right, before any failure.
    pub passed: usize,
    /// The boards that decided nothing: gridproof has no answer, or the answer draws one of several best solutions.
    pub skipped: usize,
    /// The first failure, shrunk.
    pub failure: Option<Failure>,
    pub(crate) reasons: BTreeMap<Skip, usize>,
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
    pub(crate) outcome: Option<Outcome>,
}

/// A way to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The output differs from the answer in some token.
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
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "wrong answer",
            Self::Crash => "crash",
            Self::TimeOut => "time-out",
            Self::Flood => "too much output",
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
}

impl Skip {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Bounded => "gridproof reached a limit",
            Self::Undefined => "the rules have no value there",
            Self::Ambiguous => "the output differs, but there are several best solutions, and it may be one of them",
            Self::Alone => "fewer than two back ends finished",
        }
    }
}
