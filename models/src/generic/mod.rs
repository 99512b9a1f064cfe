//! The generic models that puzzles are lowered to. They know no grid: a node is an index.

mod bundle;
mod conflict;
mod flow;
mod lazy;
mod linear;
mod literal;
mod path;
mod reach;

pub use bundle::{Bundle, Bundles, Passage};
pub use conflict::ConflictGraph;
pub use flow::{Channel, Circulation, Network};
pub use lazy::{Arcs, Census, Condition, Connection, Lazy};
pub use linear::{Constraint, LinearModel};
pub use literal::Literal;
pub use path::{Arc, PathGraph, WalkGraph};
pub use reach::{Effect, ReachGraph};
