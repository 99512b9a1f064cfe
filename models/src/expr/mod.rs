//! Expressions, from text to values.
//!
//! [`syntax`] parses; the rules check the syntax into a typed [`Expr`] or [`Set`]; [`bind`] specialises those to one
//! board; [`Eval`] evaluates them at one cell, and [`column`](mod@column) at every cell at once.
//!
//! [`Eval`] is the plain evaluator, and gives every operation its meaning. The others have fast forms for some, and
//! leave the rest to it. No match here has a wildcard arm, so a new operation cannot be taken for an old one.

pub mod arithmetic;
pub mod bind;
pub mod column;
mod eval;
mod exact;
mod fault;
mod groups;
mod lanes;
mod leaf;
mod memo;
pub mod offsets;
mod outline;
mod pieces;
mod reads;
mod shapes;
mod signature;
pub mod syntax;
mod table;
mod tally;
mod tree;
mod viewpoint;
mod watch;
pub mod window;

pub use eval::{Env, Eval, Known};
pub use fault::{Cause, Fault, Span};
pub use leaf::{Leaf, Reply};
pub use pieces::{Pose, Poses};
pub use reads::{Frame, Reads};
pub use shapes::Members;
pub use signature::Signature;
pub use table::{Lane, Table};
pub use tree::{Aggregate, Expr, Groups, Op, Set, SetOp, Shape};
pub use viewpoint::{Before, Viewpoint};
pub use watch::Watch;
