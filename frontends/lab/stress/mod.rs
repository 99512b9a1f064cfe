//! Breaking a solver, and finding a smallest board that does it.
//!
//! A [`hunt`] puts `tiny` and then random boards before a [`judge`], and makes every `edit` that keeps one failing.

mod edit;
mod first;
pub(crate) mod hunt;
pub(crate) mod judge;
mod tiny;

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use gridproof_engine::Options;
use gridproof_models::error::Result;

use self::hunt::Hunt;
use self::judge::Skip;
use crate::lab::generate::Generator;
use crate::lab::program::Ending;
use crate::outcome::Outcome;
use crate::puzzle::{Board, Puzzle};

/// How long gridproof works on a board before it skips it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

/// What [`Puzzle::stress`] found.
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

impl Puzzle {
    /// Runs `solver` on up to `runs` boards, from small to large, and shrinks the first on which it fails.
    ///
    /// The solver is given [`Board::to_text`], and returns what a program would print. It is called from several
    /// threads, and cannot be stopped if it hangs. The report depends on the seed, and not on the number of cores.
    ///
    /// ```
    /// // Could it be that no knight ever has to go?
    /// let report = gridproof::Puzzle::builtin("knights")?.stress(0, 1000, |_input| "0".into())?;
    /// let failure = report.failure.expect("two knights can attack each other");
    /// assert_eq!((failure.board.rows(), failure.expected.as_str()), (3, "1"));
    /// # Ok::<(), gridproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no board can be generated, or the referee rejects gridproof's own answer.
    pub fn stress(&self, seed: u64, runs: usize, solver: impl Fn(&str) -> String + Sync) -> Result<StressReport> {
        let options = Options::default().time_limit(PATIENCE);
        let call = |input: &str| {
            Ok(panic::catch_unwind(AssertUnwindSafe(|| solver(input))).map_or_else(crash, Ending::Printed))
        };
        let judge = |board: &Board| judge::against_solver(board, false, &options, call);
        Hunt { generator: Generator::new(self)?, judge: &judge, watch: &|_| () }.search(seed, runs)
    }
}

fn crash(panic: Box<dyn std::any::Any + Send>) -> Ending {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Ending::Crashed(message.unwrap_or("a panic").to_owned())
}
