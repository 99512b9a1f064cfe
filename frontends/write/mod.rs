//! From boards to files: the inverse of `read`.

mod parts;
pub(crate) mod style;
pub(crate) mod text;
#[cfg(feature = "cli")]
pub(crate) mod xlsx;
