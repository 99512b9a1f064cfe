//! Rules and a board, made concrete: a placement as a constraint model, and a walk or blasts as a graph.

pub(crate) mod blasts;
mod census;
#[warn(clippy::wildcard_enum_match_arm)]
mod compare;
mod conflicts;
mod connected;
mod decisions;
mod flood;
mod forms;
pub(crate) mod formula;
pub(crate) mod glossary;
pub(crate) mod grounder;
mod hazards;
mod known;
pub(crate) mod ladder;
pub(crate) mod model;
mod numbers;
mod placement;
mod reach;
mod regions;
mod runs;
#[warn(clippy::wildcard_enum_match_arm)]
mod sets;
mod settle;
pub(crate) mod states;
#[warn(clippy::wildcard_enum_match_arm)]
mod steps;
#[warn(clippy::wildcard_enum_match_arm)]
mod symbolic;
