//! What all the solutions of a placement print: each different answer, or what they have in common.
//!
//! The solutions are those of [`uniqueness`](crate::uniqueness): as good as the first at all that the rules ask for.

mod all;
mod first;
mod forced;

pub use all::{Visit, each_answer};
pub use first::Closing;
pub(crate) use first::solve_for_any;
pub use forced::{Forced, forced};
