//! From rules and a board to the generic models.

pub(crate) mod blasts;
pub(crate) mod conflicts;
mod export;
mod formula;
mod hazards;
pub(crate) mod leaper;
pub(crate) mod placement;
pub(crate) mod programs;
pub(crate) mod states;
mod symbolic;

pub use export::{Drawing, Named, Program, drawing, network, program};
