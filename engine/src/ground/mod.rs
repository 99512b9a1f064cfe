//! Rules and a board, made concrete: a placement as a constraint model, and a walk or blasts as a graph.

pub(crate) mod blasts;
pub(crate) mod conflicts;
mod decisions;
pub(crate) mod formula;
pub(crate) mod grounder;
mod hazards;
pub(crate) mod model;
mod placement;
#[warn(clippy::wildcard_enum_match_arm)]
mod sets;
pub(crate) mod states;
#[warn(clippy::wildcard_enum_match_arm)]
mod symbolic;
