//! Paths from starts to ends.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

use crate::clock::{Clock, Expired};
use crate::id::Node;
use crate::lists::{Lists, Sieve};

/// An arc, as seen from its tail. Packed, because a graph may hold tens of millions.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub struct Arc {
    /// Where it leads.
    pub head: Node,
    /// Its length.
    pub length: i64,
}

/// Where a [`Bundle`] leads, for one class of places.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    /// How much further along the nodes.
    pub distance: i32,
    /// Whether it is a move at all. If not, the rest is 0.
    pub is_open: bool,
    /// Its length.
    pub length: i64,
}

/// Arcs that repeat along a graph. At each *place*, they lead from several tails to one head, with one length.
#[derive(Debug)]
pub struct Bundle<'a> {
    /// The tails, as they would be at place 0.
    pub tails: Vec<isize>,
    /// The head there, before the passage's own part.
    pub head: isize,
    /// The class of each place.
    pub classes: &'a [u8],
    /// The passage for each class.
    pub passages: &'a [Passage],
}

/// All arcs of a graph, in bundles. If they all lead forward, then in the order of places and bundles every arc into
/// a node comes before any out of it.
#[derive(Debug)]
pub struct Bundles<'a> {
    /// The places that have any.
    pub places: Range<usize>,
    /// How far along the nodes it is from one place to the next.
    pub pitch: usize,
    /// The bundles.
    pub bundles: Vec<Bundle<'a>>,
}

/// The graph of a walk, as searches and the referee see it: the moves from a node. It need not be written out.
pub trait WalkGraph {
    /// How many nodes there are. Some may stand for nothing: only those that paths reach can be asked for moves.
    fn nodes(&self) -> usize;

    /// Calls `visit` with each arc that leaves `tail`, a number that no other arc has, and `true`; and perhaps with
    /// closed arcs, which are no moves, and `false`. A hot loop does better to mask those than to branch on them.
    fn tries(&self, tail: Node, visit: impl FnMut(Arc, usize, bool));

    /// Calls `visit` with each arc that leaves `tail`, and with its number.
    #[inline(always)]
    fn moves(&self, tail: Node, mut visit: impl FnMut(Arc, usize)) {
        self.tries(tail, |arc, number, is_open| {
            if is_open {
                visit(arc, number)
            }
        });
    }

    /// Calls `visit` with all [tries](Self::tries) from `tails`, each with its tail, in whatever order is quickest.
    #[inline(always)]
    fn fan(&self, tails: &[Node], mut visit: impl FnMut(Node, Arc, bool)) {
        tails.iter().for_each(|&tail| self.tries(tail, |arc, _, is_open| visit(tail, arc, is_open)));
    }

    /// A number that nodes share if they have the same kinds of move. They [fan](Self::fan) out quickest together.
    fn family(&self, _: Node) -> usize {
        0
    }

    /// The arcs in bundles, if they repeat like that.
    fn bundles(&self) -> Option<Bundles<'_>> {
        None
    }

    /// Bounds on the lengths of the arcs.
    fn lengths(&self) -> (i64, i64);

    /// Bounds on how far along the nodes an arc leads.
    fn distances(&self) -> (i64, i64) {
        (-(self.nodes() as i64), self.nodes() as i64)
    }

    /// If every arc leads to a higher node, a bound on how much higher.
    fn stride(&self) -> Option<usize> {
        let (least, most) = self.distances();
        (least > 0).then_some(most as usize)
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
        const BITS: usize = usize::BITS as usize;
        let (mut reached, mut pending, mut batch) =
            (FixedBitSet::with_capacity(self.nodes()), Sieve::default(), Vec::new());
        roots.into_iter().for_each(|root| pending.open().offer(root, !reached.put(root.index())));
        while !pending.kept().is_empty() {
            pending.pop(256).clone_into(&mut batch);
            clock.tick(4 * batch.len())?;
            let (words, mut pending) = (reached.as_mut_slice(), pending.open());
            self.fan(
                &batch,
                #[inline(always)]
                |tail, arc, is_open| {
                    let (word, bit) = (&mut words[arc.head.index() / BITS], arc.head.index() % BITS);
                    let is_new = is_open & (*word >> bit & 1 == 0) & admits(tail, arc);
                    *word |= usize::from(is_new) << bit;
                    pending.offer(arc.head, is_new);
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
    fn tries(&self, tail: Node, mut visit: impl FnMut(Arc, usize, bool)) {
        self.range(tail.index()).for_each(|place| visit(self.items()[place], place, true));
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
