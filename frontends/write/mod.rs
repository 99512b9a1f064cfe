//! From boards to files: the inverse of `read`.

pub(crate) mod text;
pub(crate) mod xlsx;
