//! A graph for petgraph's algorithms that loses its edges when the clock runs out.
//!
//! They cannot be interrupted, but one that finds no more edges soon ends. `EdgeFiltered` would do, if it had the
//! `EdgeCount` that `dinics` asks for.

use std::iter::Take;

use gridproof_models::clock::Clock;
use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeIndex, EdgeReference, EdgeReferences, Edges, Neighbors, NodeIndex, NodeIndices};
use petgraph::visit::{
    Data, EdgeCount, EdgeIndexable, GraphBase, GraphRef, IntoEdgeReferences, IntoEdges, IntoEdgesDirected,
    IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, NodeCount, NodeIndexable, Visitable,
};

/// The caller must look at the clock afterwards, and discard the result if it has run out.
#[derive(Clone, Copy)]
pub(super) struct Watched<'a, W>(pub &'a DiGraph<(), W>, pub &'a Clock);

impl<W> Watched<'_, W> {
    fn while_in_time<I: Iterator>(self, items: I) -> Take<I> {
        items.take(if self.1.tick(16).is_ok() { usize::MAX } else { 0 })
    }
}

impl<W> GraphBase for Watched<'_, W> {
    type NodeId = NodeIndex;
    type EdgeId = EdgeIndex;
}

impl<W: Copy> GraphRef for Watched<'_, W> {}

impl<W> Data for Watched<'_, W> {
    type NodeWeight = ();
    type EdgeWeight = W;
}

impl<W> NodeCount for Watched<'_, W> {
    fn node_count(&self) -> usize {
        self.0.node_count()
    }
}

impl<W> EdgeCount for Watched<'_, W> {
    fn edge_count(&self) -> usize {
        self.0.edge_count()
    }
}

impl<W> NodeIndexable for Watched<'_, W> {
    fn node_bound(&self) -> usize {
        self.0.node_count()
    }

    fn to_index(&self, node: NodeIndex) -> usize {
        node.index()
    }

    fn from_index(&self, index: usize) -> NodeIndex {
        NodeIndex::new(index)
    }
}

impl<W> EdgeIndexable for Watched<'_, W> {
    fn edge_bound(&self) -> usize {
        self.0.edge_count()
    }

    fn to_index(&self, edge: EdgeIndex) -> usize {
        edge.index()
    }

    fn from_index(&self, index: usize) -> EdgeIndex {
        EdgeIndex::new(index)
    }
}

impl<W> Visitable for Watched<'_, W> {
    type Map = <DiGraph<(), W> as Visitable>::Map;

    fn visit_map(&self) -> Self::Map {
        self.0.visit_map()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        self.0.reset_map(map);
    }
}

impl<W: Copy> IntoNodeIdentifiers for Watched<'_, W> {
    type NodeIdentifiers = NodeIndices;

    fn node_identifiers(self) -> NodeIndices {
        self.0.node_indices()
    }
}

impl<'a, W: Copy> IntoNeighbors for Watched<'a, W> {
    type Neighbors = Neighbors<'a, W>;

    fn neighbors(self, node: NodeIndex) -> Self::Neighbors {
        self.0.neighbors(node)
    }
}

impl<'a, W: Copy> IntoNeighborsDirected for Watched<'a, W> {
    type NeighborsDirected = Neighbors<'a, W>;

    fn neighbors_directed(self, node: NodeIndex, direction: Direction) -> Self::NeighborsDirected {
        self.0.neighbors_directed(node, direction)
    }
}

impl<'a, W: Copy> IntoEdgeReferences for Watched<'a, W> {
    type EdgeRef = EdgeReference<'a, W>;
    type EdgeReferences = EdgeReferences<'a, W>;

    fn edge_references(self) -> Self::EdgeReferences {
        self.0.edge_references()
    }
}

impl<'a, W: Copy> IntoEdges for Watched<'a, W> {
    type Edges = Take<Edges<'a, W, petgraph::Directed>>;

    fn edges(self, node: NodeIndex) -> Self::Edges {
        self.edges_directed(node, Direction::Outgoing)
    }
}

impl<'a, W: Copy> IntoEdgesDirected for Watched<'a, W> {
    type EdgesDirected = Self::Edges;

    fn edges_directed(self, node: NodeIndex, direction: Direction) -> Self::Edges {
        self.while_in_time(self.0.edges_directed(node, direction))
    }
}
