//! Write a grid puzzle's rules in a few lines of TOML. gridproof sees which classic graph problem they are, solves
//! it, and proves the answer.
//!
//! ```
//! use gridproof::{Options, Puzzle, Status};
//!
//! let board = Puzzle::builtin("knights")?.board("3\nK0K\nK00\n0KK\n")?;
//! let outcome = board.solve(&Options::default())?;
//! assert_eq!(outcome.answer(), Some("2"));
//! assert_eq!(outcome.status(), Status::Certified);
//! assert_eq!(board.verify(&outcome.to_json())?, Status::Certified);
//! # Ok::<(), gridproof::Error>(())
//! ```
//!
//! A [`Puzzle`] reads a [`Board`], and a board is solved to an [`Outcome`], which holds a [`Solution`]. A [`Solver`] of
//! one's own can be held against that. The [`generic`] models take any petgraph graph, and know no grid.

// The command uses more of the shared modules than the library does. What neither uses shows in the default build.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

mod catalogue;
mod cells;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "pictures")]
mod draw;
mod explanation;
#[cfg(feature = "cli")]
mod export;
mod files;
mod json;
mod judge;
mod lab;
mod model;
mod outcome;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod page;
mod puzzle;
mod read;
mod rooms;
mod saved;
#[cfg(feature = "experiments")]
mod signals;
mod solution;
mod solver;
mod url;
mod workbook;
mod write;

pub use cells::Cell;
pub use gridproof_engine::{Backend, Cancel, Options, Progress};
pub use gridproof_models::error::{Error, ErrorKind, Result};
pub use gridproof_models::outcome::Status;
#[cfg(feature = "experiments")]
pub use lab::experiment::{Experiment, ExperimentReport};
pub use lab::stress::{Failure, FailureKind, StressReport};
pub use model::{Model, Vertex};
pub use outcome::{Comparison, Judgement, Outcome};
pub use puzzle::{Board, Puzzle};
pub use solution::{Finding, Placement, Solution};
pub use solver::{Reply, Solver};

/// The generic models that puzzles are lowered to, on their own.
///
/// ```
/// use gridproof::Options;
/// use gridproof::generic::{ConflictGraph, best_packing, petgraph::graph::UnGraph};
///
/// let path = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3), (3, 4)]);
/// let best = best_packing(&ConflictGraph::from_graph(&path, |_| 1), &Options::default())?;
/// assert_eq!(best.nodes, [0, 2, 4]);
/// # Ok::<(), gridproof::Error>(())
/// ```
pub mod generic {
    pub use gridproof_engine::generic::{
        Assignment, Firing, Packing, Path, best_firing, best_packing, best_path, maximise,
    };
    pub use gridproof_models::expr::arithmetic::Sense;
    pub use gridproof_models::generic::{ConflictGraph, Effect, LinearModel, Literal, PathGraph, ReachGraph};
    pub use petgraph;
}
