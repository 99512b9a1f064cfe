//! The best length of a path to every node, by whichever algorithm the graph admits.
//!
//! petgraph has these algorithms, and `stock` uses them. They are written again here because its versions neither
//! check for overflow, nor go on past a bad loop to label the nodes that it does not reach.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{Arc, PathGraph};
use gridproof_models::outcome::Label;

use super::paths::{self, NONE};
use crate::options::{Budget, Spent};

/// The labels of a graph.
#[derive(Debug)]
pub(crate) struct Labelling {
    pub labels: Vec<Label>,
    /// Loops that improve a path. Every endless label is downstream of one.
    pub loops: Vec<Vec<u32>>,
    /// The algorithm, and what allowed it.
    pub algorithm: (&'static str, &'static str),
}

/// Why there are no labels.
#[derive(Debug)]
pub(crate) enum Halt {
    /// A length overflows at this node.
    Overflow(u32),
    Spent(Spent),
    Unsupported(&'static str),
}

impl From<Spent> for Halt {
    fn from(spent: Spent) -> Self {
        Self::Spent(spent)
    }
}

/// The labels of the nodes where paths start, and no others.
pub(super) fn opening(graph: &PathGraph, sense: Sense) -> Vec<Label> {
    let mut labels = vec![Label::Unreached; graph.arcs.len()];
    graph.starts.iter().for_each(|&(start, length)| _ = improve(&mut labels[start as usize], sense, length));
    labels
}

#[inline]
pub(super) fn improve(label: &mut Label, sense: Sense, offer: i64) -> bool {
    let improves = label.length().map_or(*label == Label::Unreached, |length| sense.prefers(offer, length));
    if improves {
        *label = Label::Length(offer);
    }
    improves
}

/// Labels every node. Does not recurse. Linear time on a DAG or with equal lengths, O(E log V) where no arc improves
/// a path, and O(V E) at worst.
pub(crate) fn label(graph: &PathGraph, sense: Sense, fold: Fold, budget: &Budget) -> Result<Labelling, Halt> {
    let mut search = Search { graph, sense, fold, budget, labels: opening(graph, sense), loops: Vec::new() };
    let (order, lengths) = (paths::order(graph), || graph.arcs.items().iter().map(|arc| arc.length));
    let algorithm = if order.len() == graph.arcs.len() {
        order.iter().try_for_each(|&node| search.relax(node, |_| {}))?;
        ("kernel::topological", "the moves make no loop, so one pass in topological order")
    } else if fold == Fold::Sum && lengths().any(|length| sense.prefers(length, 0)) {
        search.spfa()?;
        ("kernel::spfa", "there are loops, and moves that improve a route")
    } else if fold == Fold::Sum && all_equal(lengths()) && all_equal(graph.starts.iter().map(|start| start.1)) {
        search.bfs()?;
        ("kernel::bfs", "there are loops, but every move costs the same, so breadth-first search")
    } else {
        search.dijkstra()?;
        ("kernel::dijkstra", "there are loops, but none improves a route without end, so Dijkstra's algorithm")
    };
    Ok(Labelling { labels: search.labels, loops: search.loops, algorithm })
}

fn all_equal(mut values: impl Iterator<Item = i64>) -> bool {
    values.next().is_none_or(|first| values.all(|value| value == first))
}

struct Search<'a> {
    graph: &'a PathGraph,
    sense: Sense,
    fold: Fold,
    budget: &'a Budget,
    labels: Vec<Label>,
    loops: Vec<Vec<u32>>,
}

impl Search<'_> {
    /// Offers the paths through `node` to its successors, and tells of each that takes one.
    #[inline]
    fn relax(&mut self, node: u32, mut improved: impl FnMut((i64, u32))) -> Result<(), Halt> {
        self.budget.tick(1 + self.graph.arcs[node as usize].len())?;
        let Some(before) = self.labels[node as usize].length() else { return Ok(()) };
        for &Arc { head, length } in &self.graph.arcs[node as usize] {
            let offer = self.fold.apply(before, length).ok_or(Halt::Overflow(head))?;
            if improve(&mut self.labels[head as usize], self.sense, offer) {
                improved((offer, head));
            }
        }
        Ok(())
    }

    fn bfs(&mut self) -> Result<(), Halt> {
        let mut queue: VecDeque<u32> = self.graph.starts.iter().map(|start| start.0).collect();
        while let Some(node) = queue.pop_front() {
            self.relax(node, |(_, head)| queue.push_back(head))?;
        }
        Ok(())
    }

    fn dijkstra(&mut self) -> Result<(), Halt> {
        // `!` reverses the order of integers, and cannot overflow as `-` can.
        let flip = if self.sense == Sense::Max { !0 } else { 0 };
        let mut heap: BinaryHeap<_> =
            self.graph.starts.iter().map(|&(start, length)| Reverse((length ^ flip, start))).collect();
        while let Some(Reverse((key, node))) = heap.pop() {
            if self.labels[node as usize] == Label::Length(key ^ flip) {
                self.relax(node, |(offer, head)| heap.push(Reverse((offer ^ flip, head))))?;
            }
        }
        Ok(())
    }

    /// Bellman-Ford with a queue. A loop among the last improvers improves paths, so they are searched for one as
    /// often as that takes no more than the time between searches.
    fn spfa(&mut self) -> Result<(), Halt> {
        let nodes = self.labels.len();
        let (mut parents, mut queued, mut turn) = (vec![NONE; nodes], vec![false; nodes], 0usize);
        let mut queue: VecDeque<u32> = self.graph.starts.iter().map(|start| start.0).collect();
        while let Some(node) = queue.pop_front() {
            queued[node as usize] = false;
            self.relax(node, |(_, head)| {
                parents[head as usize] = node;
                if !std::mem::replace(&mut queued[head as usize], true) {
                    queue.push_back(head);
                }
            })?;
            turn += 1;
            if turn.is_multiple_of(nodes) {
                self.budget.check()?;
                paths::loops(&parents).into_iter().for_each(|found| self.drown(found, &mut parents));
            }
        }
        Ok(())
    }

    /// Marks everything downstream of an improving loop as endless.
    fn drown(&mut self, found: Vec<u32>, parents: &mut [u32]) {
        if self.labels[found[0] as usize] == Label::Endless {
            return;
        }
        let mut pending = vec![found[0]];
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut self.labels[node as usize], Label::Endless) != Label::Endless {
                parents[node as usize] = NONE;
                pending.extend(self.graph.arcs[node as usize].iter().map(|arc| arc.head));
            }
        }
        self.loops.push(found);
    }
}
