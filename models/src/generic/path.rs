//! Paths from starts to ends.

use fixedbitset::FixedBitSet;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

use super::bundle::Bundles;
use crate::clock::{Clock, Expired};
use crate::id::Node;
use crate::lists::Lists;

/// An arc, as seen from its tail. Packed, because a graph may hold tens of millions.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub struct Arc {
    /// Where it leads.
    pub head: Node,
    /// Its length.
    pub length: i64,
}

/// The graph of a walk, as searches and the referee see it: the moves from a node. It need not be written out.
pub trait WalkGraph {
    /// How many nodes there are. Some may stand for nothing: only those that paths reach can be asked for moves.
    fn nodes(&self) -> usize;

    /// Calls `visit` with each arc that leaves `tail`, and with a number that no other arc has.
    fn moves(&self, tail: Node, visit: impl FnMut(Arc, usize));

    /// The arcs in bundles, if they repeat like that.
    fn bundles(&self) -> Option<Bundles<'_>> {
        None
    }

    /// Bounds on the lengths of the arcs.
    fn lengths(&self) -> (i64, i64);

    /// Whether every arc is known to lead to a higher node.
    fn is_forward(&self) -> bool {
        false
    }

    /// The nodes that paths from `roots` reach along the arcs that `admits` passes, given their tails.
    ///
    /// Linear time; does not recurse.
    fn flood(
        &self,
        roots: impl IntoIterator<Item = Node>,
        clock: &Clock,
        admits: impl Fn(Node, Arc) -> bool,
    ) -> Result<FixedBitSet, Expired> {
        let mut reached = FixedBitSet::with_capacity(self.nodes());
        let mut pending: Vec<Node> = roots.into_iter().filter(|root| !reached.put(root.index())).collect();
        while let Some(tail) = pending.pop() {
            clock.tick(4)?;
            self.moves(
                tail,
                #[inline(always)]
                |arc, _| {
                    if !reached.contains(arc.head.index()) && admits(tail, arc) {
                        reached.insert(arc.head.index());
                        pending.push(arc.head);
                    }
                },
            );
        }
        Ok(reached)
    }

    /// The arcs that leave `tails`, written out; if `backwards`, each turned round.
    fn written(&self, tails: &FixedBitSet, backwards: bool) -> Lists<Arc> {
        let mut arcs = Vec::new();
        for tail in tails.ones().map(Node::new) {
            self.moves(tail, |arc, _| {
                arcs.push(if backwards { (arc.head, Arc { head: tail, ..arc }) } else { (tail, arc) })
            });
        }
        Lists::grouped(self.nodes(), arcs.iter().map(|&(tail, arc)| (tail.index(), arc)))
    }
}

impl WalkGraph for Lists<Arc> {
    fn nodes(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn moves(&self, tail: Node, mut visit: impl FnMut(Arc, usize)) {
        self.range(tail.index()).for_each(|place| visit(self.items()[place], place));
    }

    fn lengths(&self) -> (i64, i64) {
        self.items()
            .iter()
            .fold((i64::MAX, i64::MIN), |(least, most), arc| (least.min(arc.length), most.max(arc.length)))
    }
}

/// A directed graph with lengths, and the nodes where a path may start and end.
#[derive(Clone, Debug, Default)]
pub struct PathGraph {
    #[doc(hidden)]
    pub arcs: Lists<Arc>,
    /// Each with the length of starting there.
    #[doc(hidden)]
    pub starts: Vec<(Node, i64)>,
    /// Each with the length of stopping there.
    #[doc(hidden)]
    pub ends: Vec<(Node, i64)>,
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
            arcs.push((tail, Arc { head: Node::new(head), length }));
            if !graph.is_directed() && head != tail {
                arcs.push((head, Arc { head: Node::new(tail), length }));
            }
        }
        let terminals = |nodes: &[G::NodeId]| nodes.iter().map(|&node| (Node::new(graph.to_index(node)), 0)).collect();
        Self {
            arcs: Lists::grouped(graph.node_bound(), arcs.into_iter()),
            starts: terminals(starts),
            ends: terminals(ends),
        }
    }

    /// Every arc with its tail, in order.
    #[doc(hidden)]
    pub fn all_arcs(&self) -> impl Iterator<Item = (Node, Arc)> + Clone {
        Node::all(self.arcs.len())
            .zip(self.arcs.iter())
            .flat_map(|(tail, arcs)| arcs.iter().map(move |&arc| (tail, arc)))
    }
}
