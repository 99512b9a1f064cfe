//! A Python function of a board, as a solver.

use std::sync::Arc;

use gridproof::{Reply, Solver};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::classes::Board;
use crate::patience::Caller;
use crate::wire::Wire;

/// A function from a native board to a text, a solution or `None`. It runs on its caller's thread, and so need not be
/// safe on any other.
pub struct Function(Arc<Py<PyAny>>, Caller);

impl Function {
    pub fn new(function: Py<PyAny>, caller: &Caller) -> Self {
        Self(function.into(), caller.clone())
    }

    pub fn each(named: Vec<(String, Py<PyAny>)>, caller: &Caller) -> Vec<(String, Self)> {
        named.into_iter().map(|(name, function)| (name, Self::new(function, caller))).collect()
    }
}

#[derive(FromPyObject)]
enum Said {
    Answer(String),
    #[pyo3(from_item_all)]
    Output {
        output: String,
    },
    Solution(Wire),
}

impl Solver for Function {
    fn solve(&self, board: &gridproof::Board) -> Reply {
        let (function, given) = (self.0.clone(), Board(board.clone()));
        let call = move |py: Python| match function.call1(py, (given,)).and_then(|said| said.extract(py)) {
            Err(error) if error.is_instance_of::<PyKeyboardInterrupt>(py) => Err(error),
            said => Ok(said.map_err(|error| error.to_string())),
        };
        match self.1.ask(call).unwrap_or(Err("it was interrupted".into())) {
            Ok(Some(Said::Answer(answer))) => Reply::Answer(answer),
            Ok(Some(Said::Solution(solution))) => Reply::Solution(solution.on(board)),
            Ok(Some(Said::Output { output })) => Reply::Output(output),
            Ok(None) => Reply::NoSolution,
            Err(why) => Reply::Failed(why),
        }
    }
}
