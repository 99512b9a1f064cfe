//! A table of strategies, and how one is chosen from it.

use gridproof_models::outcome::Finding;

use crate::context::{Notes, Stop};
use crate::options::Backend;
use crate::recognise::attempt::{Attempt, Miss};

/// One way to answer a query. `F` is the verb's type of function, which returns a finding or why it passes.
pub(super) struct Strategy<F> {
    pub name: &'static str,
    pub backends: &'static [Backend],
    pub attempt: F,
}

/// The finding of the first of `backend`'s strategies that does not pass. If all do, it is unsupported `because`.
pub(super) fn first<F>(
    table: &[Strategy<F>],
    backend: Backend,
    because: &str,
    notes: &mut Notes,
    mut run: impl FnMut(&F, &mut Notes) -> Attempt<Finding>,
) -> Result<Finding, Stop> {
    for strategy in table.iter().filter(|strategy| strategy.backends.contains(&backend)) {
        match run(&strategy.attempt, notes) {
            Ok(finding) => return Ok(finding),
            Err(Miss::Pass(why)) => notes.say("passed over", format!("{}: {why}", strategy.name)),
            Err(Miss::Stop(stop)) => return Err(stop),
        }
    }
    Err(Stop::unsupported(because))
}
