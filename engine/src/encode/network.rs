//! A bipartite graph as a flow network.

use gridproof_models::generic::Network;
use gridproof_models::id::Node;

use crate::recognise::bigraph::Bigraph;

/// The network whose minimum cut is a lightest vertex cover. Its first arcs are the edges, in order.
pub(crate) fn of(graph: &Bigraph, weights: &[i64]) -> Network {
    let (source, sink) = (Node::new(weights.len()), Node::new(weights.len() + 1));
    let inner = graph.edges.iter().map(|&[left, right]| (left, right, weights[left] + 1));
    let link = |own: Node| if graph.is_left[own] { (source, own, weights[own]) } else { (own, sink, weights[own]) };
    let outer = Node::all(weights.len()).filter(|&vertex| weights[vertex] > 0).map(link);
    Network { nodes: weights.len() + 2, arcs: inner.chain(outer).collect() }
}
