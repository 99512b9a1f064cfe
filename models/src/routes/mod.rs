//! The graph of a walk's states: what its routes are, for a search to label and for the referee to check.
//!
//! It is [listed](StateGraph::listed) state by state where it must be. Where the states are dense it is a
//! [product](StateGraph::product) of cells and modes, and no arc is ever written out.

mod classes;
mod ends;
mod graph;
mod hindrance;
mod index;
mod listed;
mod open;
mod padding;
mod parts;
mod product;
mod tables;
mod tabulate;

mod waves;

pub use graph::{Moves, StateGraph};
pub use index::StateIndex;
pub use waves::{Act, Waves};
