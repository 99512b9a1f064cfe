//! Choosing nodes that do not conflict.

use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use crate::lists::Lists;

/// Nodes with gains, and cliques of nodes of which at most one may be chosen. An edge is a clique of two.
#[derive(Clone, Debug, Default)]
pub struct ConflictGraph {
    #[doc(hidden)]
    pub gains: Vec<i64>,
    #[doc(hidden)]
    pub cliques: Lists<u32>,
}

impl ConflictGraph {
    /// The conflicts of any petgraph graph. A node is known by its index there, and one with a loop is never chosen.
    pub fn from_graph<G>(graph: G, gain: impl Fn(G::NodeId) -> i64) -> Self
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable,
    {
        let mut model = Self { gains: vec![0; graph.node_bound()], cliques: Lists::default() };
        graph.node_identifiers().for_each(|node| model.gains[graph.to_index(node)] = gain(node));
        for edge in graph.edge_references() {
            match [edge.source(), edge.target()].map(|node| graph.to_index(node) as u32) {
                [a, b] if a == b => model.gains[a as usize] = 0,
                pair => model.cliques.push(pair),
            }
        }
        model
    }
}
