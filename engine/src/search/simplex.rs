//! microlp, run in slices so that it can be stopped.

use std::time::Duration;

use microlp::{Solution, SolveOptions, SolveOutcome};

use crate::encode::rows::Rows;

/// Why a solve has no result.
#[derive(Debug)]
pub(crate) enum Halt {
    /// It is no longer wanted.
    Stopped,
    Failed(String),
}

/// Says whether the work is still wanted.
pub(crate) type Wanted<'a> = &'a dyn Fn() -> bool;

/// Starts microlp on the program or its relaxation. It pauses after a moment.
pub(crate) fn start(rows: &Rows, integral: bool) -> Result<SolveOutcome, microlp::Error> {
    let mut options = SolveOptions::default();
    options.time_limit = Some(Duration::from_millis(20));
    rows.load(integral, good_lp::microlp).0.as_inner().solve_with(options)
}

/// Resumes a paused solve until it is done; `None` if there is no solution. `glimpse` sees the best at each pause.
pub(crate) fn finish(
    mut outcome: Result<SolveOutcome, microlp::Error>,
    is_wanted: Wanted,
    glimpse: &mut dyn FnMut(&Solution),
) -> Result<Option<Solution>, Halt> {
    loop {
        match outcome {
            Ok(done) if done.is_optimal() => return Ok(done.into_solution().ok()),
            Ok(paused) => {
                paused.solution().into_iter().for_each(&mut *glimpse);
                outcome = if is_wanted() { paused.resume() } else { return Err(Halt::Stopped) };
            }
            // microlp says so only once it has checked a proof of it.
            Err(microlp::Error::Infeasible) => return Ok(None),
            Err(error) => return Err(Halt::Failed(error.to_string())),
        }
    }
}

/// The nearest truths.
pub(super) fn rounded(solution: &Solution) -> Vec<bool> {
    solution.iter().map(|(_, value)| value > 0.5).collect()
}
