//! `_native.Board` and `_native.Outcome`.

use gridproof::generic::Effect;
use gridproof::generic::petgraph::{EdgeType, Graph};
use gridproof::{Judgement, Model, Solver, Vertex};
use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;

use crate::classes::{Board, Outcome, Puzzle};
use crate::function::Function;
use crate::patience::{Limits, attentively, patiently, raised};
use crate::wire::{Pair, Wire, pair};

/// Whether all agree; each back end's answer or error; and what is wrong with each solver's, if anything.
type Comparison = (bool, Vec<(String, String)>, Vec<(String, Option<String>)>);

/// Each node's name, cell and gain; and each edge's ends and number.
type Listing = (Vec<(String, Option<Pair>, i64)>, Vec<(usize, usize, i64)>);

fn flaw(judgement: Judgement) -> Option<String> {
    if let Judgement::Wrong(why) = judgement { Some(why) } else { None }
}

fn listing<E, D: EdgeType>(graph: &Graph<Vertex, E, D>, number: impl Fn(&E) -> i64) -> Listing {
    let nodes = graph.node_weights().map(|node| (node.name.clone(), node.cell.map(pair), node.gain));
    (
        nodes.collect(),
        graph
            .raw_edges()
            .iter()
            .map(|edge| (edge.source().index(), edge.target().index(), number(&edge.weight)))
            .collect(),
    )
}

#[pymethods]
impl Board {
    fn shape(&self) -> Pair {
        (self.0.rows(), self.0.cols())
    }

    fn puzzle(&self) -> Puzzle {
        Puzzle(self.0.puzzle())
    }

    fn extent(&self) -> Pair {
        self.0.extent()
    }

    fn tokens(&self) -> Vec<Vec<String>> {
        self.0.tokens()
    }

    fn values(&self) -> Vec<Vec<Option<i64>>> {
        (0..self.0.rows()).map(|row| (0..self.0.cols()).map(|col| self.0.value((row, col).into())).collect()).collect()
    }

    fn cells_of(&self, kind: &str) -> PyResult<Vec<Pair>> {
        Ok(self.0.cells_of(kind).map_err(raised)?.into_iter().map(pair).collect())
    }

    fn walls(&self) -> Vec<(Pair, Pair)> {
        self.0.walls().into_iter().map(|[a, b]| (pair(a), pair(b))).collect()
    }

    fn params(&self) -> Vec<(&str, i64)> {
        self.0.params()
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes().to_vec()
    }

    fn to_text(&self) -> String {
        self.0.to_text()
    }

    fn to_url(&self) -> PyResult<String> {
        self.0.to_url().map_err(raised)
    }

    fn to_svg(&self, py: Python) -> String {
        py.detach(|| self.0.to_svg())
    }

    fn solve(&self, py: Python, limits: Limits) -> PyResult<Outcome> {
        let board = self.0.clone();
        patiently(py, move |options| board.solve(&limits.on(options)?).map(Outcome))
    }

    fn check(&self, py: Python, solvers: Vec<(String, Py<PyAny>)>, limits: Limits) -> PyResult<Comparison> {
        let board = self.0.clone();
        attentively(py, move |options, caller| {
            let solvers = Function::each(solvers, caller);
            let (solvers, options) = (
                Vec::from_iter(solvers.iter().map(|(name, own)| (name.as_str(), own as &dyn Solver))),
                limits.on(options)?,
            );
            let comparison = if solvers.is_empty() {
                board.cross_check(&options)
            } else {
                board.cross_check_with(&solvers, &options)?
            };
            let said = comparison.verdicts().map(|(backend, said)| {
                (backend.to_string(), said.map_or_else(|error| format!("error: {}", error.message()), String::from))
            });
            Ok((
                comparison.agree(),
                said.collect(),
                comparison.judgements().iter().cloned().map(|(name, own)| (name, flaw(own))).collect(),
            ))
        })
    }

    fn verify(&self, py: Python, json: String) -> PyResult<String> {
        let board = self.0.clone();
        patiently(py, move |_| board.verify(&json).map(|status| status.to_string()))
    }

    fn restore(&self, py: Python, json: String) -> PyResult<Outcome> {
        let board = self.0.clone();
        patiently(py, move |_| board.restore(&json).map(Outcome))
    }

    fn judge(&self, py: Python, output: String, limits: Limits) -> PyResult<Option<String>> {
        let board = self.0.clone();
        patiently(py, move |options| board.judge(&output, &limits.on(options)?).map(flaw))
    }

    fn score(&self, py: Python, solution: Wire) -> PyResult<Option<i64>> {
        py.detach(|| self.0.score(&solution.on(&self.0))).map_err(raised)
    }

    /// The sort of the model, its graph, and the nodes that blasts start from.
    fn model(&self, py: Python) -> PyResult<(&'static str, Listing, Vec<usize>)> {
        let board = self.0.clone();
        Ok(match patiently(py, move |options| board.model(&options))? {
            Model::Paths { graph, .. } => ("paths", listing(&graph, |&length| length), Vec::new()),
            Model::Conflicts(graph) => ("conflicts", listing(&graph, |()| 0), Vec::new()),
            Model::Blasts { graph, starts } => (
                "blasts",
                listing(&graph, |&effect| (effect == Effect::Wastes).into()),
                starts.iter().map(|node| node.index()).collect(),
            ),
            _ => return Err(PyNotImplementedError::new_err("this model has no graph in Python")),
        })
    }
}

#[pymethods]
impl Outcome {
    fn answer(&self) -> Option<&str> {
        self.0.answer()
    }

    fn status(&self) -> String {
        self.0.status().to_string()
    }

    fn shortfall(&self) -> Option<String> {
        self.0.shortfall()
    }

    fn algorithms(&self) -> Vec<&str> {
        self.0.algorithms()
    }

    fn best(&self) -> Option<i64> {
        self.0.best()
    }

    fn bound(&self) -> Option<i64> {
        self.0.bound()
    }

    fn solution(&self) -> Option<Wire> {
        self.0.solution().and_then(Wire::of)
    }

    fn findings(&self) -> Vec<(String, Option<i64>, Option<Wire>)> {
        self.0.findings().into_iter().map(|own| (own.query, own.value, own.solution.and_then(Wire::of))).collect()
    }

    fn to_json(&self, py: Python) -> String {
        py.detach(|| self.0.to_json())
    }

    fn to_svg(&self, py: Python) -> String {
        py.detach(|| self.0.to_svg())
    }
}
