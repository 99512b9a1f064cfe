//! Paths from starts to ends.

use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

use crate::lists::Lists;

/// An arc, as seen from its tail. Packed, because a graph may hold tens of millions.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub struct Arc {
    /// Where it leads.
    pub head: u32,
    /// Its length.
    pub length: i64,
}

/// A directed graph with lengths, and the nodes where a path may start and end.
#[derive(Clone, Debug, Default)]
pub struct PathGraph {
    #[doc(hidden)]
    pub arcs: Lists<Arc>,
    /// Each with the length of starting there.
    #[doc(hidden)]
    pub starts: Vec<(u32, i64)>,
    /// Each with the length of stopping there.
    #[doc(hidden)]
    pub ends: Vec<(u32, i64)>,
}

impl PathGraph {
    /// The paths of any petgraph graph. A node is known by its index there; an undirected edge leads both ways.
    pub fn from_graph<G>(graph: G, length: impl Fn(G::EdgeRef) -> i64, starts: &[G::NodeId], ends: &[G::NodeId]) -> Self
    where
        G: IntoEdgeReferences + NodeIndexable + GraphProp,
    {
        let mut arcs = Vec::new();
        for edge in graph.edge_references() {
            let (tail, head, length) = (graph.to_index(edge.source()), graph.to_index(edge.target()), length(edge));
            arcs.push((tail, Arc { head: head as u32, length }));
            if !graph.is_directed() && head != tail {
                arcs.push((head, Arc { head: tail as u32, length }));
            }
        }
        let terminals = |nodes: &[G::NodeId]| nodes.iter().map(|&node| (graph.to_index(node) as u32, 0)).collect();
        Self {
            arcs: Lists::grouped(graph.node_bound(), arcs.into_iter()),
            starts: terminals(starts),
            ends: terminals(ends),
        }
    }

    /// Every arc with its tail, in order.
    #[doc(hidden)]
    pub fn all_arcs(&self) -> impl Iterator<Item = (usize, Arc)> + Clone {
        self.arcs.iter().enumerate().flat_map(|(tail, arcs)| arcs.iter().map(move |&arc| (tail, arc)))
    }
}
