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

use std::time::Duration;

use gridproof_engine::Options;
use gridproof_models::error::Result;

use self::examiner::Output;
use self::hunt::Hunt;
pub use self::report::{Failure, FailureKind, StressReport};
use self::sampler::Sampler;
use self::schedule::Schedule;
use self::supply::Run;
use crate::lab::generate::Generator;
use crate::puzzle::{Board, Puzzle};
use crate::solver::{Reply, Solver, consult};
use crate::write::style::Form;

/// How long gridproof works on a board before it skips it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

impl Puzzle {
    /// Runs `solver` on up to `runs` boards, tiny, huge and hard on purpose, and shrinks the first on which it fails.
    ///
    /// The solver is given [`Board::to_text`], and returns what a program would print; any right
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
        self.stress_solver(seed, runs, &|board: &Board| Reply::Output(solver(&board.to_text())), &Options::default())
    }

    /// The same, for a solver that takes a board and may give a solution. The `options` are those of gridproof's own
    /// answers, for which it has 10 s unless they say; if they are cancelled, the report has what was found so far.
    ///
    /// # Errors
    /// As for [`stress`](Self::stress).
    pub fn stress_solver(
        &self,
        seed: u64,
        runs: usize,
        solver: &dyn Solver,
        options: &Options,
    ) -> Result<StressReport> {
        let options = &options.clone().time_limit(options.clock().remaining().unwrap_or(PATIENCE));
        let call = |_: &str, run: &Run, _| consult(solver, &run.samples[0].board, options);
        let (sampler, examiner) =
            (&Sampler::new(Generator::new(self)?, &[], options)?, &Output::new(&call, Form::default(), options));
        Hunt { sampler, examiner, times: [None; 2], watch: &|_| () }.run(&mut Schedule::new(sampler, seed, runs, false))
    }
}
