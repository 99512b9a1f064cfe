//! Reachability with gain accounting.

use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use crate::lists::Lists;

/// What firing a node does to the gain of a node that it opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// The gain is scored.
    Collects,
    /// The gain is lost.
    Wastes,
}

/// Nodes that can be fired once they are open, or at any time if they are starts. Firing one opens those it points
/// to, and collects or wastes the gain of each that was not open before.
#[derive(Clone, Debug, Default)]
pub struct ReachGraph {
    /// Never negative.
    #[doc(hidden)]
    pub gains: Vec<i64>,
    #[doc(hidden)]
    pub starts: Vec<u32>,
    #[doc(hidden)]
    pub collects: Lists<u32>,
    #[doc(hidden)]
    pub wastes: Lists<u32>,
}

impl ReachGraph {
    /// The model of any directed petgraph graph. A node is known by its index there. If one node both collects and
    /// wastes another, it wastes it.
    pub fn from_graph<G>(
        graph: G,
        gain: impl Fn(G::NodeId) -> u32,
        effect: impl Fn(G::EdgeRef) -> Effect,
        starts: &[G::NodeId],
    ) -> Self
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable,
    {
        let mut gains = vec![0; graph.node_bound()];
        graph.node_identifiers().for_each(|node| gains[graph.to_index(node)] = gain(node).into());
        let edge = |edge: G::EdgeRef| {
            (graph.to_index(edge.source()), graph.to_index(edge.target()) as u32, effect(edge) == Effect::Collects)
        };
        let mut edges: Vec<_> = graph.edge_references().map(edge).collect();
        edges.sort_unstable();
        edges.dedup_by_key(|&mut (from, to, _)| (from, to));
        let lists = |collects| {
            Lists::grouped(
                gains.len(),
                edges.iter().filter(move |edge| edge.2 == collects).map(|edge| (edge.0, edge.1)),
            )
        };
        let starts = starts.iter().map(|&node| graph.to_index(node) as u32).collect();
        Self { collects: lists(true), wastes: lists(false), starts, gains }
    }

    /// The nodes that firing `node` opens.
    #[doc(hidden)]
    pub fn opens(&self, node: usize) -> impl Iterator<Item = usize> {
        self.collects[node].iter().chain(&self.wastes[node]).map(|&other| other as usize)
    }
}
