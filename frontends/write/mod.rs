//! From boards to files: the inverse of `read`.

pub(crate) mod text;
#[cfg(feature = "cli")]
pub(crate) mod xlsx;
