//! The best length of a path to every node, by whichever algorithm the graph admits.
//!
//! petgraph has most of these algorithms. They are written again because its versions keep their labels in hash maps,
//! do not check for overflow, and give up at a bad loop without labelling the nodes that it does not reach.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use gridproof_models::clock::{Clock, Expired};
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{Arc, WalkGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::{Label, Labels};

use super::dial;
use super::paths::{self, Tree};
use super::radix::RadixHeap;

/// Which paths are best.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Objective {
    pub sense: Sense,
    pub fold: Fold,
}

/// The labels of a graph.
#[derive(Debug)]
pub(crate) struct Labelling {
    pub labels: Labels,
    /// Best paths to all nodes, if they were asked for and the search knows them.
    pub tree: Option<Tree>,
    /// Loops that improve a path. Every endless label is downstream of one.
    pub loops: Vec<Vec<Node>>,
    /// The algorithm, and what allowed it.
    pub algorithm: (&'static str, &'static str),
}

impl Labelling {
    /// A path that attains the label of `end`, which must be a length.
    pub fn path(&self, graph: &impl WalkGraph, starts: &[(Node, i64)], fold: Fold, end: Node) -> Vec<Node> {
        match (&self.tree, graph.bundles().filter(|_| fold == Fold::Sum)) {
            (Some(tree), _) => tree.path_to(end),
            (None, Some(bundles)) => paths::retrace(&bundles, starts, &self.labels, end),
            (None, None) => paths::best(graph, starts, &self.labels, fold, end),
        }
    }
}

/// Why there are no labels.
#[derive(Debug)]
pub(crate) enum Halt {
    /// A length overflows at this node.
    Overflow(Node),
    Expired(Expired),
    Unsupported(&'static str),
}

impl From<Expired> for Halt {
    fn from(expired: Expired) -> Self {
        Self::Expired(expired)
    }
}

/// Labels every node, and if `traces` remembers the paths. Does not recurse.
///
/// Linear time on a DAG, or with short arcs of which none improves a path; O(E + 64 V) with long ones; O(V E) at worst.
/// Four bytes a node while the labels fit in those, and four more for the paths.
pub(crate) fn label(
    graph: &impl WalkGraph,
    starts: &[(Node, i64)],
    goal: Objective,
    traces: bool,
    clock: &Clock,
) -> Result<Labelling, Halt> {
    let (Objective { sense, fold }, (least, most), nodes) = (goal, graph.lengths(), graph.nodes());
    let (kindest, harshest) = if sense == Sense::Min { (least, most) } else { (most, least) };
    let improves = fold == Fold::Sum && sense.prefers(kindest, 0);
    let (is_forward, longest) = (graph.is_forward(), harshest.unsigned_abs());
    if fold == Fold::Sum
        && !improves
        && !is_forward
        && longest <= dial::LONGEST
        && let Some(labels) = dial::label(graph, starts, (sense, longest as usize), clock)?
    {
        let algorithm = match least == most {
            true => ("kernel::bfs", "every move costs the same, so breadth-first search"),
            false => {
                ("kernel::buckets", "moves cost little and none improves a route, so Dijkstra's algorithm on buckets")
            }
        };
        return Ok(Labelling { labels, tree: None, loops: Vec::new(), algorithm });
    }
    let tree = Tree::bare(if traces || improves { nodes } else { 0 });
    let mut search = Search {
        graph,
        fold,
        flip: sense.flip(),
        clock,
        labels: opening(nodes, starts, sense),
        tree,
        loops: Vec::new(),
    };
    let algorithm = if is_forward {
        Node::all(nodes).try_for_each(|node| search.relax(node, |_, _| {}))?;
        ("kernel::topological", "every move points forward, so one pass in topological order")
    } else if !improves {
        search.dijkstra(starts)?;
        ("kernel::dijkstra", "no loop improves a route without end, so Dijkstra's algorithm on a heap")
    } else if let (order, true) = paths::order(graph, starts.iter().map(|start| start.0), clock)? {
        order.into_iter().try_for_each(|node| search.relax(node, |_, _| {}))?;
        ("kernel::topological", "the moves make no loop, so one pass in topological order")
    } else {
        search.spfa(starts)?;
        ("kernel::spfa", "there are loops, and moves that improve a route")
    };
    // The best step of a route can lie on a loop, and then the last improvers lead round that.
    let tree = Some(search.tree).filter(|_| traces && fold != Fold::Extreme(sense));
    Ok(Labelling { labels: search.labels, tree, loops: search.loops, algorithm })
}

/// The labels of the nodes where paths start, and no others.
pub(super) fn opening(nodes: usize, starts: &[(Node, i64)], sense: Sense) -> Labels {
    let mut labels = Labels::new(nodes);
    for &(start, length) in starts {
        if labels.yields_to(start, length, sense.flip()) {
            labels.set(start, Label::Length(length));
        }
    }
    labels
}

/// A *key* is a length with the sense's `flip` applied, so that less is better.
struct Search<'a, G> {
    graph: &'a G,
    fold: Fold,
    flip: i64,
    clock: &'a Clock,
    labels: Labels,
    /// The last improver of each node.
    tree: Tree,
    loops: Vec<Vec<Node>>,
}

impl<G: WalkGraph> Search<'_, G> {
    /// Offers the paths through `tail` to its successors, and tells of each that takes one, with its new key.
    #[inline(always)]
    fn relax(&mut self, tail: Node, mut improved: impl FnMut(i64, Node)) -> Result<(), Halt> {
        let Some(before) = self.labels.get(tail).length() else { return Ok(()) };
        let (labels, tree, fold, flip, mut overflow) = (&mut self.labels, &mut self.tree, self.fold, self.flip, None);
        let visit = {
            #[inline(always)]
            |Arc { head, length }, _| match fold.apply(before, length) {
                Some(offer) if labels.yields_to(head, offer, flip) => {
                    labels.set(head, Label::Length(offer));
                    tree.adopt(head, tail);
                    improved(offer ^ flip, head);
                }
                Some(_) => {}
                None => overflow = Some(head),
            }
        };
        self.graph.moves(tail, visit);
        overflow.map_or(Ok(self.clock.tick(4)?), |node| Err(Halt::Overflow(node)))
    }

    fn is_current(&self, key: i64, node: Node) -> bool {
        self.labels.get(node) == Label::Length(key ^ self.flip)
    }

    fn dijkstra(&mut self, starts: &[(Node, i64)]) -> Result<(), Halt> {
        let mut heap = RadixHeap::new();
        starts.iter().for_each(|&(start, length)| heap.push(length ^ self.flip, start));
        while let Some((key, node)) = heap.pop() {
            if self.is_current(key, node) {
                self.relax(node, |key, head| heap.push(key, head))?;
            }
        }
        Ok(())
    }

    /// Bellman-Ford with a queue. A loop among the last improvers improves paths, so they are searched for one as
    /// often as that takes no more than the time between searches.
    fn spfa(&mut self, starts: &[(Node, i64)]) -> Result<(), Halt> {
        let (nodes, mut turn) = (self.graph.nodes(), 0usize);
        let (mut queued, mut queue) =
            (FixedBitSet::with_capacity(nodes), VecDeque::from_iter(starts.iter().map(|start| start.0)));
        while let Some(node) = queue.pop_front() {
            queued.remove(node.index());
            self.relax(node, |_, head| queue.extend((!queued.put(head.index())).then_some(head)))?;
            turn += 1;
            if turn.is_multiple_of(nodes) {
                self.clock.check()?;
                self.tree.loops().into_iter().for_each(|found| self.drown(found));
            }
        }
        Ok(())
    }

    /// Marks everything downstream of an improving loop as endless.
    fn drown(&mut self, found: Vec<Node>) {
        if self.labels.get(found[0]) == Label::Endless {
            return;
        }
        let mut pending = vec![found[0]];
        while let Some(node) = pending.pop() {
            if self.labels.get(node) != Label::Endless {
                self.labels.set(node, Label::Endless);
                self.tree.orphan(node);
                self.graph.moves(node, |arc, _| pending.push(arc.head));
            }
        }
        self.loops.push(found);
    }
}
