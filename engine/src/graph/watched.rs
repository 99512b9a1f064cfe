//! A graph for petgraph's algorithms that loses its edges when the clock runs out.
//!
//! They cannot be interrupted, but one that finds no more edges soon ends. `EdgeFiltered` would do, if it had the
//! `EdgeCount` that `dinics` asks for.

use std::iter::Take;

use gridproof_models::clock::Clock;
use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeIndex, Edges, NodeIndex};
use petgraph::visit::{
    Data, EdgeCount, EdgeIndexable, GraphBase, GraphRef, IntoEdgeReferences, IntoEdges, IntoEdgesDirected,
    IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, NodeCount, NodeIndexable, Visitable,
};

/// The caller must look at the clock afterwards, and discard the result if it has run out.
#[derive(Clone, Copy)]
pub(super) struct Watched<'a, W>(pub &'a DiGraph<(), W>, pub &'a Clock);

impl<W: Copy> GraphRef for Watched<'_, W> {}

/// Implements traits as the graph inside does: each with its associated types, and `[&]` where a method borrows `self`.
macro_rules! delegate {
    ($($name:ident $(<$($kind:ident),*>)? {
        $(fn $method:ident([$($by:tt)?] $(, $arg:ident: $type:ty)*) -> $out:ty;)*
    })*) => {$(
        impl<'a, W: Copy> $name for Watched<'a, W> {
            $($(type $kind = <&'a DiGraph<(), W> as $name>::$kind;)*)?
            $(fn $method($($by)? self $(, $arg: $type)*) -> $out {
                $name::$method($($by)? self.0 $(, $arg)*)
            })*
        }
    )*};
}

delegate! {
    GraphBase<NodeId, EdgeId> {}
    Data<NodeWeight, EdgeWeight> {}
    NodeCount { fn node_count([&]) -> usize; }
    EdgeCount { fn edge_count([&]) -> usize; }
    NodeIndexable {
        fn node_bound([&]) -> usize;
        fn to_index([&], node: NodeIndex) -> usize;
        fn from_index([&], index: usize) -> NodeIndex;
    }
    EdgeIndexable {
        fn edge_bound([&]) -> usize;
        fn to_index([&], edge: EdgeIndex) -> usize;
        fn from_index([&], index: usize) -> EdgeIndex;
    }
    Visitable<Map> {
        fn visit_map([&]) -> Self::Map;
        fn reset_map([&], map: &mut Self::Map) -> ();
    }
    IntoNodeIdentifiers<NodeIdentifiers> { fn node_identifiers([]) -> Self::NodeIdentifiers; }
    IntoNeighbors<Neighbors> { fn neighbors([], node: NodeIndex) -> Self::Neighbors; }
    IntoNeighborsDirected<NeighborsDirected> {
        fn neighbors_directed([], node: NodeIndex, direction: Direction) -> Self::NeighborsDirected;
    }
    IntoEdgeReferences<EdgeRef, EdgeReferences> { fn edge_references([]) -> Self::EdgeReferences; }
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
        self.0.edges_directed(node, direction).take(if self.1.tick(16).is_ok() { usize::MAX } else { 0 })
    }
}
