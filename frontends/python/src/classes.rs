//! The library's types, as Python holds them.

use pyo3::prelude::*;

#[pyclass(frozen, module = "gridproof._native")]
pub struct Puzzle(pub gridproof::Puzzle);

#[pyclass(frozen, module = "gridproof._native")]
pub struct Board(pub gridproof::Board);

#[pyclass(frozen, module = "gridproof._native")]
pub struct Outcome(pub gridproof::Outcome);
