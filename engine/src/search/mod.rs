//! General search on linear models, by SAT and ILP.

pub(crate) mod alarms;
#[cfg(feature = "ilp")]
pub(crate) mod branch;
mod cuts;
mod event;
#[cfg_attr(not(feature = "ilp"), path = "no_ilp.rs")]
mod ilp;
mod listener;
mod lookout;
pub(crate) mod race;
pub(crate) mod sat;
#[cfg(feature = "ilp")]
pub(crate) mod simplex;
