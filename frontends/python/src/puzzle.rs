//! `_native.Puzzle`.

use gridproof::Error;
use pyo3::prelude::*;

use crate::classes::{Board, Puzzle};
use crate::function::Function;
use crate::patience::{attentively, patiently, raised};

/// The board, the kind of failure, what was expected, what was found, and why that is wrong.
type Failure = (Board, String, String, String, String);

fn made(puzzle: Result<gridproof::Puzzle, Error>) -> PyResult<Puzzle> {
    puzzle.map(Puzzle).map_err(raised)
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

#[pymethods]
impl Puzzle {
    #[staticmethod]
    fn catalogue() -> Vec<String> {
        gridproof::Puzzle::catalogue()
    }

    #[staticmethod]
    fn load(name: &str, overrides: Vec<String>) -> PyResult<Self> {
        made(gridproof::Puzzle::load(name, &borrowed(&overrides)))
    }

    #[staticmethod]
    fn from_parts(files: Vec<(String, String)>, overrides: Vec<String>) -> PyResult<Self> {
        made(gridproof::Puzzle::from_parts(files, &overrides))
    }

    #[staticmethod]
    fn from_toml(text: &str) -> PyResult<Self> {
        made(gridproof::Puzzle::from_toml(text))
    }

    fn to_parts(&self) -> (Vec<(String, String)>, Vec<String>) {
        self.0.to_parts()
    }

    fn amended(&self, overrides: Vec<String>) -> PyResult<Self> {
        made(self.0.with(&borrowed(&overrides)))
    }

    fn about(&self) -> &str {
        self.0.about()
    }

    fn boards(&self, py: Python, input: &[u8]) -> PyResult<Vec<Board>> {
        let (puzzle, input) = (self.0.clone(), input.to_vec());
        patiently(py, move |_| Ok(puzzle.boards(input)?.into_iter().map(Board).collect()))
    }

    fn board_from(&self, py: Python, rows: Vec<Vec<String>>) -> PyResult<Board> {
        let puzzle = self.0.clone();
        patiently(py, move |_| puzzle.board_from(rows, &[]).map(Board))
    }

    fn generate(&self, py: Python, seed: u64) -> PyResult<Board> {
        let puzzle = self.0.clone();
        patiently(py, move |_| puzzle.generate(seed).map(Board))
    }

    /// How many boards passed, and the failure.
    fn stress(&self, py: Python, solver: Py<PyAny>, seed: u64, runs: usize) -> PyResult<(usize, Option<Failure>)> {
        let puzzle = self.0.clone();
        let report = attentively(py, move |options, caller| {
            puzzle.stress_solver(seed, runs, &Function::new(solver, caller), &options)
        })?;
        Ok((
            report.passed,
            report.failure.map(|own| (Board(own.board), own.kind.to_string(), own.expected, own.found, own.why)),
        ))
    }
}
