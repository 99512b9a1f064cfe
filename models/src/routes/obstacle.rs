//! Why a walk has no product, and its graph must be listed.

pub(super) type Obstacle = &'static str;

pub(super) const NO_VALUE: Obstacle = "a rule has no value at some cell";
pub(super) const TANGLED: Obstacle = "a rule reads the state inside a set of cells";
pub(super) const SPARSE: Obstacle = "the states are too many to index densely";
