//! How gridproof solves: lowerings from rules to generic models, and the algorithms on those.
//!
//! `solve` asks the rules which query the answer needs next and hands it to one of the `verbs`. That picks a model
//! from [`lower`] and an algorithm from [`graph`] or [`linear`]. This crate knows no puzzle by name and no file format,
//! and prints nothing. It serves the other gridproof crates and may change in any release; the `gridproof` crate
//! re-exports the part that is stable.

mod brute;
mod check;
mod context;
mod contradiction;
pub mod graph;
pub mod linear;
pub mod lower;
mod options;
mod solve;
mod unique;
mod verbs;

pub use check::{Trial, agree, cross_check};
pub use context::Notes;
pub use contradiction::{Reason, contradiction};
pub use options::{Backend, Options, Progress};
pub use solve::{Report, Times, solve};
pub use unique::{Rival, rival};
