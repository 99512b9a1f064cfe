//! Reachability with gain accounting.

use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use crate::id::Node;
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
    pub starts: Vec<Node>,
    #[doc(hidden)]
    pub collects: Lists<Node>,
    #[doc(hidden)]
    pub wastes: Lists<Node>,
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
            (graph.to_index(edge.source()), Node::new(graph.to_index(edge.target())), effect(edge) == Effect::Collects)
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
        let starts = starts.iter().map(|&node| Node::new(graph.to_index(node))).collect();
        Self { collects: lists(true), wastes: lists(false), starts, gains }
    }

    /// The nodes that firing `node` opens.
    #[doc(hidden)]
    pub fn opens(&self, node: Node) -> impl Iterator<Item = Node> {
        self.collects[node.index()].iter().chain(&self.wastes[node.index()]).copied()
    }

    /// The number of edges.
    #[doc(hidden)]
    pub fn edges(&self) -> usize {
        self.collects.items().len() + self.wastes.items().len()
    }

    /// The gain of those of `nodes` that are not `open`.
    #[doc(hidden)]
    pub fn gain_among(&self, nodes: &[Node], open: &[bool]) -> i64 {
        nodes.iter().filter(|&&node| !open[node]).map(|&node| self.gains[node]).sum()
    }

    /// Fires `node`, and returns what that collects.
    #[doc(hidden)]
    pub fn fire(&self, node: Node, open: &mut [bool]) -> i64 {
        let gain = self.gain_among(&self.collects[node.index()], open);
        self.opens(node).for_each(|other| open[other] = true);
        gain
    }
}
