//! Breaking a solver, and finding a smallest board that does it.
//!
//! A [`hunt`] puts `tiny` and then random boards before a [`judge`], and makes every `edit` that keeps one failing.

mod edit;
mod first;
pub(crate) mod hunt;
pub(crate) mod judge;
mod part_edit;
mod report;
mod tiny;

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use gridproof_engine::Options;
use gridproof_models::error::Result;

use self::hunt::Hunt;
pub use self::report::{Failure, FailureKind, StressReport};
use crate::lab::ending::Ending;
use crate::lab::generate::Generator;
use crate::puzzle::{Board, Puzzle};

/// How long gridproof works on a board before it skips it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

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
