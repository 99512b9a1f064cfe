//! `gridproof._native`: the library, in Python's plain types. What is pleasant to use is built on it in `gridproof/`.

mod board;
mod classes;
mod function;
mod generic;
mod patience;
mod puzzle;
mod wire;

use std::ffi::OsString;
use std::path::PathBuf;

use gridproof::Experiment;
use pyo3::prelude::*;

use crate::function::Function;
use crate::patience::attentively;

/// The summary, the table's path, the disputes and the warnings.
type Report = (String, PathBuf, Vec<(PathBuf, String)>, Vec<String>);

/// A plan, as a text or in a file.
#[derive(FromPyObject)]
enum Plan {
    Text(String),
    File(PathBuf),
}

#[pyfunction]
fn experiment(
    py: Python,
    plan: Plan,
    out: PathBuf,
    solvers: Vec<(String, Py<PyAny>)>,
    jobs: Option<u16>,
) -> PyResult<Report> {
    attentively(py, move |options, caller| {
        let solvers = Function::each(solvers, caller);
        let mut experiment = match plan {
            Plan::Text(text) => Experiment::from_toml(&text),
            Plan::File(path) => Experiment::load(path),
        }?;
        for (name, solver) in &solvers {
            experiment = experiment.solver(name, solver)?;
        }
        let report = jobs.into_iter().fold(experiment, Experiment::jobs).run(out, &options)?;
        Ok((report.summary, report.table, report.disputes, report.warnings))
    })
}

#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>, itself: Vec<String>) -> u8 {
    py.detach(|| gridproof::cli::main_with(arguments, itself))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        classes::{Board, Outcome, Puzzle},
        experiment,
        generic::{best_firing, best_packing, best_path},
        main,
    };
}
