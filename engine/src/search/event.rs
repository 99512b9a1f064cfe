//! What the solvers tell the race between them.

use gridproof_models::error::Error;

/// News from a solver.
#[cfg_attr(not(feature = "ilp"), expect(dead_code, reason = "only the ILP gives bounds, or fails"))]
pub(crate) enum Event {
    Found(Vec<bool>),
    Bound(i64),
    /// Nothing better than what was found exists.
    Finished,
    Failed(Error),
}
