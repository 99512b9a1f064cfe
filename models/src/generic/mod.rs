//! The generic models that puzzles are lowered to. They know no grid: a node is an index.

mod bundle;
mod conflict;
mod flow;
mod linear;
mod path;
mod reach;

pub use bundle::{Bundle, Bundles, Passage};
pub use conflict::ConflictGraph;
pub use flow::Network;
pub use linear::{Connection, Constraint, LinearModel, Literal};
pub use path::{Arc, PathGraph, WalkGraph};
pub use reach::{Effect, ReachGraph};
