//! Tools that make boards, and run solvers on them.

pub(crate) mod ending;
#[cfg(feature = "experiments")]
pub(crate) mod experiment;
pub(crate) mod generate;
#[cfg(feature = "experiments")]
pub(crate) mod program;
pub(crate) mod setter;
pub(crate) mod stress;
