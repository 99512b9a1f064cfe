//! Why a walk has no product, and its graph must be listed.

pub(super) type Hindrance = &'static str;

pub(super) const NO_VALUE: Hindrance = "a rule has no value at some cell";
pub(super) const TANGLED: Hindrance = "a rule reads the state inside a set of cells";
pub(super) const SPARSE: Hindrance = "the states are too many to index densely";
