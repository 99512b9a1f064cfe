//! Breaking a solver, and finding a smallest board that does it.
//!
//! A [`hunt`] takes runs from a [`supply`], puts them before an [`examiner`], and has the first failure `shrink`.
//! gridproof's own supply is the [`schedule`]: `tiny` boards, designs, and mutants of those in its `stock`. Each board
//! comes from the [`sampler`] with our own answer.

mod coverage;
mod edit;
pub(crate) mod examiner;
mod first;
pub(crate) mod hunt;
mod part_edit;
mod report;
pub(crate) mod sampler;
pub(crate) mod schedule;
mod shrink;
mod stock;
pub(crate) mod supply;
mod tiny;

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use gridproof_engine::Options;
use gridproof_models::error::Result;

use self::examiner::{Examiner, Output};
use self::hunt::Hunt;
pub use self::report::{Failure, FailureKind, StressReport};
use self::sampler::Sampler;
use self::schedule::Schedule;
use crate::lab::ending::Ending;
use crate::lab::generate::Generator;
use crate::puzzle::Puzzle;
use crate::write::style::Form;

/// How long gridproof works on a board before it skips it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

impl Puzzle {
    /// Runs `solver` on up to `runs` boards, tiny, huge and hard on purpose, and shrinks the first on which it fails.
    ///
    /// The solver is given [`Board::to_text`](crate::Board::to_text), and returns what a program would print; any right
    /// answer will do. It is called from several threads, and cannot be stopped if it hangs. The report depends on the
    /// seed, and not on the number of cores.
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
        let call = |input: &str, _| {
            Ok(panic::catch_unwind(AssertUnwindSafe(|| solver(input))).map_or_else(crash, Ending::Printed))
        };
        self.hunt(seed, runs, &options, &Output::new(&call, Form::default(), &options))
    }

    /// A stress test of single boards, with no limit on its time but those of `options`.
    pub(crate) fn hunt(
        &self,
        seed: u64,
        runs: usize,
        options: &Options,
        examiner: &dyn Examiner,
    ) -> Result<StressReport> {
        let sampler = &Sampler::new(Generator::new(self)?, &[], options)?;
        let hunt = Hunt { sampler, examiner, times: [None; 2], options, watch: &|_| () };
        hunt.run(&mut Schedule::new(sampler, seed, runs, false))
    }
}

fn crash(panic: Box<dyn std::any::Any + Send>) -> Ending {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Ending::Crashed(message.unwrap_or("a panic").to_owned())
}
