//! Orders, loops and paths of a [`WalkGraph`]. Everything here is linear, and nothing recurses.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;
use gridproof_models::clock::{Clock, Expired};
use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::{Arc, Bundle, Bundles, WalkGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::{Label, Labels};
use rustc_hash::{FxHashMap, FxHashSet};

/// The nodes that `roots` reach and no loop leads to, in an order that every arc follows; and whether those are all
/// that they reach.
pub(crate) fn order(
    graph: &impl WalkGraph,
    roots: impl IntoIterator<Item = Node>,
    clock: &Clock,
) -> Result<(Vec<Node>, bool), Expired> {
    let (reached, mut waiting) = (graph.flood(roots, clock, |_, _| true)?, vec![0u32; graph.nodes()]);
    reached.ones().for_each(|tail| graph.moves(Node::new(tail), |arc, _| waiting[arc.head] += 1));
    // Depth first, which keeps to one part of the board at a time.
    let (mut ready, mut order) =
        (Vec::from_iter(reached.ones().map(Node::new).filter(|&node| waiting[node] == 0)), Vec::new());
    while let Some(node) = ready.pop() {
        clock.tick(4)?;
        order.push(node);
        graph.moves(node, |Arc { head, .. }, _| {
            waiting[head] -= 1;
            ready.extend((waiting[head] == 0).then_some(head));
        });
    }
    let is_whole = order.len() == reached.count_ones(..);
    Ok((order, is_whole))
}

/// Loops that lead to all of `nodes`, each of which is entered from another of them.
pub(crate) fn loops_among(graph: &impl WalkGraph, nodes: &FixedBitSet) -> Vec<Vec<Node>> {
    let mut tree = Tree::bare(graph.nodes());
    nodes.ones().map(Node::new).for_each(|tail| graph.moves(tail, |arc, _| tree.adopt(arc.head, tail)));
    tree.loops()
}

/// The one of `loops` that leads to `end`.
pub(crate) fn loop_before(graph: &impl WalkGraph, loops: &[Vec<Node>], end: Node) -> Vec<Node> {
    let path = any(graph, loops.iter().map(|found| found[0]), |_, _| true, |node| node == end);
    loops.iter().find(|found| path.as_ref().is_some_and(|path| path[0] == found[0])).cloned().unwrap_or_default()
}

/// Some path from `roots`, along arcs that `admits` passes, to a node that `is_end`. Depth first, in a bit a node.
pub(crate) fn any(
    graph: &impl WalkGraph,
    roots: impl IntoIterator<Item = Node>,
    admits: impl Fn(Node, Arc) -> bool,
    is_end: impl Fn(Node) -> bool,
) -> Option<Vec<Node>> {
    let (mut seen, mut path) = (FixedBitSet::with_capacity(graph.nodes()), Vec::new());
    let mut pending: Vec<(Node, u32)> =
        roots.into_iter().filter(|root| !seen.put(root.index())).map(|root| (root, 0)).collect();
    while let Some((node, depth)) = pending.pop() {
        path.truncate(depth as usize);
        path.push(node);
        if is_end(node) {
            return Some(path);
        }
        graph.moves(node, |arc, _| {
            pending.extend((admits(node, arc) && !seen.put(arc.head.index())).then_some((arc.head, depth + 1)))
        });
    }
    None
}

/// A path that attains the label of `end`, which must be a length.
pub(crate) fn best(
    graph: &impl WalkGraph,
    starts: &[(Node, i64)],
    labels: &Labels,
    fold: Fold,
    end: Node,
) -> Vec<Node> {
    let attains = |node: Node, length| labels.get(node) == Label::Length(length);
    let tight = |tail, arc: Arc| labels.is_tight(fold, tail, arc.length, arc.head);
    let roots = starts.iter().filter(|&&(start, length)| attains(start, length)).map(|start| start.0);
    Tree::shortest(graph, roots, tight, end).unwrap_or_else(|| {
        // The best step can be met on a loop, so that no tight path leads up to it: any path will do.
        let mut peaks = Vec::new();
        for tail in Node::all(graph.nodes()).filter(|&node| labels.get(node) != Label::Unreached) {
            graph.moves(tail, |arc, _| peaks.extend(attains(arc.head, arc.length).then_some((tail, arc.head))));
        }
        let after = any(graph, peaks.iter().map(|peak| peak.1), tight, |node| node == end).unwrap_or_default();
        let foot = peaks.iter().find(|peak| after.first() == Some(&peak.1)).map(|peak| peak.0);
        let before = any(graph, starts.iter().map(|start| start.0), |_, _| true, |node| Some(node) == foot);
        [before.unwrap_or_default(), after].concat()
    })
}

/// A path that attains the label of `end`, where lengths are summed and no arc improves a path. It is found from its
/// end, so it takes time for the bundles at each of its nodes, and for the stretches of no length that it searches.
pub(crate) fn retrace(graph: &Bundles, starts: &[(Node, i64)], labels: &Labels, end: Node) -> Vec<Node> {
    let distinct = |bundle: &Bundle| BTreeSet::from_iter(bundle.open().map(|passage| passage.distance));
    let ways: Vec<(&Bundle, i32)> = graph
        .bundles
        .iter()
        .flat_map(|bundle| distinct(bundle).into_iter().map(move |distance| (bundle, distance)))
        .collect();
    let roots: FxHashSet<Node> =
        starts.iter().filter(|start| labels.get(start.0) == Label::Length(start.1)).map(|start| start.0).collect();
    let (mut queue, mut onward) = (VecDeque::from([end]), FxHashMap::from_iter([(end, None)]));
    while let Some(head) = queue.pop_front() {
        if roots.contains(&head) {
            return std::iter::successors(Some(head), |node| onward[node]).collect();
        }
        'ways: for &(bundle, distance) in &ways {
            let place = head.index().wrapping_add_signed(-bundle.head - distance as isize);
            let Some((_, passage)) = graph
                .places
                .contains(&place)
                .then(|| bundle.at(place))
                .filter(|at| at.0 == head.index() && at.1.is_open)
            else {
                continue;
            };
            for tail in bundle.tails.iter().map(|&tail| Node::new(place.wrapping_add_signed(tail))) {
                if labels.is_tight(Fold::Sum, tail, passage.length, head)
                    && let Entry::Vacant(new) = onward.entry(tail)
                {
                    new.insert(Some(head));
                    // No path to a better label passes a node met so far, so none of those need be kept waiting.
                    if passage.length != 0 {
                        queue = [tail].into();
                        break 'ways;
                    }
                    queue.push_back(tail);
                }
            }
        }
    }
    unreachable!("a path attains each label")
}

/// A parent for some nodes. An entry is one more than its parent, so that a fresh tree takes no memory yet.
#[derive(Debug)]
pub(crate) struct Tree(Vec<u32>);

impl Tree {
    /// No node has a parent. A tree of no nodes ignores all that it is told.
    pub fn bare(nodes: usize) -> Self {
        Self(vec![0; nodes])
    }

    #[inline(always)]
    pub fn adopt(&mut self, child: Node, parent: Node) {
        if let Some(entry) = self.0.get_mut(child.index()) {
            *entry = parent.0 + 1;
        }
    }

    pub fn orphan(&mut self, child: Node) {
        self.0[child] = 0;
    }

    fn parent(&self, child: Node) -> Option<Node> {
        self.0[child].checked_sub(1).map(Node)
    }

    /// The path to `end` from the node above it that has no parent.
    pub fn path_to(&self, end: Node) -> Vec<Node> {
        let mut path: Vec<Node> = std::iter::successors(Some(end), |&node| self.parent(node)).collect();
        path.reverse();
        path
    }

    /// The path with fewest arcs from `roots` to `end`, along those that `admits` passes.
    fn shortest(
        graph: &impl WalkGraph,
        roots: impl Iterator<Item = Node>,
        admits: impl Fn(Node, Arc) -> bool,
        end: Node,
    ) -> Option<Vec<Node>> {
        let (mut tree, mut seen) = (Self::bare(graph.nodes()), FixedBitSet::with_capacity(graph.nodes()));
        let mut queue: VecDeque<Node> = roots.filter(|root| !seen.put(root.index())).collect();
        while let Some(node) = queue.pop_front() {
            graph.moves(node, |arc, _| {
                if admits(node, arc) && !seen.put(arc.head.index()) {
                    tree.adopt(arc.head, node);
                    queue.push_back(arc.head);
                }
            });
        }
        seen.contains(end.index()).then(|| tree.path_to(end))
    }

    /// The loops that following the parents runs into, each in the direction from parent to child.
    pub fn loops(&self) -> Vec<Vec<Node>> {
        let (mut visitor, mut loops) = (vec![None; self.0.len()], Vec::new());
        for first in Node::all(self.0.len()) {
            let mut next = Some(first);
            while let Some(node) = next.filter(|&node| visitor[node].is_none()) {
                (visitor[node], next) = (Some(first), self.parent(node));
            }
            if let Some(node) = next.filter(|&node| visitor[node] == Some(first)) {
                let above =
                    std::iter::successors(Some(node), |&other| self.parent(other).filter(|&parent| parent != node));
                loops.push(above.collect::<Vec<_>>().into_iter().rev().collect());
            }
        }
        loops
    }
}
