//! Tools that make boards, and run solvers on them.

pub(crate) mod experiment;
pub(crate) mod generate;
pub(crate) mod program;
pub(crate) mod stress;
