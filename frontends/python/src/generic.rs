//! The generic models, of nodes that are numbered from 0.

use gridproof::generic::petgraph::graph::{DiGraph, NodeIndex};
use gridproof::generic::{self, ConflictGraph, Effect, PathGraph, ReachGraph, Sense};
use pyo3::prelude::*;

use crate::patience::{Limits, patiently};

fn graph<N, E>(nodes: Vec<N>, edges: Vec<(u32, u32, E)>) -> DiGraph<N, E> {
    let mut graph = DiGraph::new();
    nodes.into_iter().for_each(|node| _ = graph.add_node(node));
    edges.into_iter().for_each(|(tail, head, edge)| _ = graph.add_edge(tail.into(), head.into(), edge));
    graph
}

fn indices(nodes: Vec<u32>) -> Vec<NodeIndex> {
    nodes.into_iter().map(NodeIndex::from).collect()
}

#[pyfunction]
pub fn best_packing(
    py: Python,
    gains: Vec<i64>,
    edges: Vec<(u32, u32, i64)>,
    limits: Limits,
) -> PyResult<(Vec<usize>, i64)> {
    let graph = graph(gains, edges);
    let model = ConflictGraph::from_graph(&graph, |node| graph[node]);
    patiently(py, move |options| {
        generic::best_packing(&model, &limits.on(options)?).map(|best| (best.nodes, best.gain))
    })
}

#[pyfunction]
pub fn best_path(
    py: Python,
    nodes: usize,
    edges: Vec<(u32, u32, i64)>,
    terminals: (Vec<u32>, Vec<u32>),
    longest: bool,
    limits: Limits,
) -> PyResult<Option<(Vec<usize>, i64)>> {
    let (graph, sense) = (graph(vec![(); nodes], edges), if longest { Sense::Max } else { Sense::Min });
    let model = PathGraph::from_graph(&graph, |edge| *edge.weight(), &indices(terminals.0), &indices(terminals.1));
    patiently(py, move |options| {
        Ok(generic::best_path(&model, sense, &limits.on(options)?)?.map(|best| (best.nodes, best.length)))
    })
}

/// An edge whose number is not 0 wastes.
#[pyfunction]
pub fn best_firing(
    py: Python,
    gains: Vec<u32>,
    edges: Vec<(u32, u32, i64)>,
    starts: Vec<u32>,
    limits: Limits,
) -> PyResult<(Vec<usize>, i64)> {
    let (graph, effect) =
        (graph(gains, edges), |wastes: i64| if wastes == 0 { Effect::Collects } else { Effect::Wastes });
    let model = ReachGraph::from_graph(&graph, |node| graph[node], |edge| effect(*edge.weight()), &indices(starts));
    patiently(py, move |options| generic::best_firing(&model, &limits.on(options)?).map(|best| (best.nodes, best.gain)))
}
