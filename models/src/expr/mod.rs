//! Expressions, from text to values.
//!
//! [`syntax`] parses; the rules check the syntax into a typed [`Expr`] or [`Set`]; [`bind`] specialises those to one
//! board; [`Eval`] evaluates them at one cell, and [`column`](mod@column) at every cell at once.

pub mod arithmetic;
pub mod bind;
pub mod column;
mod eval;
mod exact;
mod lanes;
mod offsets;
mod shapes;
pub mod syntax;
mod tree;
pub mod window;

pub use eval::{Before, Cause, Env, Eval, Fault, Spot};
pub use shapes::Members;
pub use tree::{Aggregate, Expr, Frame, Groups, Op, Reads, Reply, Set, SetOp, Shape, Table};
