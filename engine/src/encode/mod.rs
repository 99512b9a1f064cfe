//! Models in the forms that solvers take: linear constraints, clauses, rows, and flow networks.

mod adder;
pub(crate) mod clauses;
pub(crate) mod cnf;
pub(crate) mod eager;
pub(crate) mod journal;
mod ladders;
pub(crate) mod linear;
pub(crate) mod network;
pub(crate) mod programs;
#[cfg(feature = "ilp")]
pub(crate) mod rows;
mod totalizer;
