//! How gridproof solves: lowerings from rules to generic models, and the algorithms on those.
//!
//! `solve` asks the rules which query the answer needs next, and `strategy` answers it with the stages `ground`,
//! `recognise`, `encode`, `graph`, `search`, `prove` and `brute`. Each imports only those before it. This crate knows
//! no puzzle by name and no file format, and prints nothing. It serves the other gridproof crates and may change in any
//! release; the `gridproof` crate re-exports the part that is stable.

mod answers;
mod brute;
mod check;
mod context;
mod contradiction;
mod encode;
pub mod export;
pub mod generic;
mod graph;
mod ground;
mod options;
mod output;
pub mod probe;
mod prove;
mod recognise;
mod search;
mod solve;
mod solver;
mod strategy;
#[cfg(test)]
mod testing;
mod unique;

pub use answers::{Closing, Forced, Visit, each_answer, forced};
pub use check::{Trial, agree, cross_check};
pub use context::Notes;
pub use contradiction::contradiction;
pub use options::{Backend, Cancel, Options, Progress};
pub use output::judge_output;
pub use prove::Proof;
pub use solve::{Report, Times, answer_given, solve};
pub use unique::{Rival, Uniqueness, uniqueness};
