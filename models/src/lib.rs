//! What things are in gridproof: boards, rules, expressions, generic models, results and the referee.
//!
//! This crate holds no solver and does no I/O, so the referee cannot lean on either. Its modules serve the other
//! gridproof crates and may change in any release; the `gridproof` crate re-exports the part that is stable.

mod ask;
pub mod board;
pub mod cell_set;
pub mod clock;
pub mod entry;
pub mod error;
#[warn(clippy::wildcard_enum_match_arm)]
pub mod expr;
pub mod frontier;
pub mod generic;
pub mod grid;
pub mod id;
pub mod labels;
pub mod layer;
pub mod limits;
pub mod lists;
pub mod obstacle;
pub mod outcome;
pub mod parallel;
pub mod play;
pub mod quadratic;
pub mod referee;
pub mod refutation;
pub mod routes;
pub mod rules;
pub mod stencil;
pub mod text;
mod value;
