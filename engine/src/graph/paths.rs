//! Orders, loops and paths of a [`PathGraph`]. Everything here is linear, and nothing recurses.

use std::collections::VecDeque;

use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{Arc, PathGraph};
use gridproof_models::outcome::Label;

/// No node.
pub(crate) const NONE: u32 = u32::MAX;

/// The nodes that no loop leads to, in an order that every arc follows.
pub(crate) fn order(graph: &PathGraph) -> Vec<u32> {
    let mut waiting = vec![0u32; graph.arcs.len()];
    graph.arcs.items().iter().for_each(|arc| waiting[arc.head as usize] += 1);
    let mut order: Vec<u32> = (0..waiting.len() as u32).filter(|&node| waiting[node as usize] == 0).collect();
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        next += 1;
        for &Arc { head, .. } in &graph.arcs[node as usize] {
            waiting[head as usize] -= 1;
            order.extend((waiting[head as usize] == 0).then_some(head));
        }
    }
    order
}

/// The loops that following `parents` runs into, each in the direction from parent to child.
pub(crate) fn loops(parents: &[u32]) -> Vec<Vec<u32>> {
    let (mut visitor, mut loops) = (vec![NONE; parents.len()], Vec::new());
    for first in 0..parents.len() as u32 {
        let mut node = first;
        while node != NONE && visitor[node as usize] == NONE {
            visitor[node as usize] = first;
            node = parents[node as usize];
        }
        if node != NONE && visitor[node as usize] == first {
            let before = |&other: &u32| Some(parents[other as usize]).filter(|&parent| parent != node);
            let mut found: Vec<u32> = std::iter::successors(Some(node), before).collect();
            found.reverse();
            loops.push(found);
        }
    }
    loops
}

/// Loops that lead to all the nodes missing from `order`.
pub(crate) fn loops_outside(graph: &PathGraph, order: &[u32]) -> Vec<Vec<u32>> {
    let (mut ordered, mut parents) = (vec![false; graph.arcs.len()], vec![NONE; graph.arcs.len()]);
    order.iter().for_each(|&node| ordered[node as usize] = true);
    graph
        .all_arcs()
        .filter(|&(tail, _)| !ordered[tail])
        .for_each(|(tail, arc)| parents[arc.head as usize] = tail as u32);
    loops(&parents)
}

/// The one of `loops` that leads to `end`.
pub(crate) fn loop_before(graph: &PathGraph, loops: &[Vec<u32>], end: u32) -> Vec<u32> {
    let path = Tree::grow(graph, loops.iter().map(|found| found[0]), |_, _| true).path_to(end);
    loops.iter().find(|found| path.as_ref().is_some_and(|path| path[0] == found[0])).cloned().unwrap_or_default()
}

/// The paths with fewest arcs from some roots. A root is its own parent.
pub(crate) struct Tree(Vec<u32>);

impl Tree {
    /// Grows the tree along the arcs that `admits` passes, given their tail.
    pub fn grow(graph: &PathGraph, roots: impl Iterator<Item = u32>, admits: impl Fn(usize, Arc) -> bool) -> Self {
        let mut parents = vec![NONE; graph.arcs.len()];
        let mut queue: VecDeque<u32> = roots.inspect(|&root| parents[root as usize] = root).collect();
        while let Some(node) = queue.pop_front() {
            for &arc in &graph.arcs[node as usize] {
                if parents[arc.head as usize] == NONE && admits(node as usize, arc) {
                    parents[arc.head as usize] = node;
                    queue.push_back(arc.head);
                }
            }
        }
        Self(parents)
    }

    /// The tree of all paths from the graph's starts.
    pub fn of(graph: &PathGraph) -> Self {
        Self::grow(graph, graph.starts.iter().map(|start| start.0), |_, _| true)
    }

    pub fn reaches(&self, node: u32) -> bool {
        self.0[node as usize] != NONE
    }

    pub fn is_root(&self, node: u32) -> bool {
        self.0[node as usize] == node
    }

    pub fn path_to(&self, end: u32) -> Option<Vec<u32>> {
        let before = |&node: &u32| Some(self.0[node as usize]).filter(|&parent| parent != node);
        let mut path: Vec<u32> = std::iter::successors(Some(end).filter(|&end| self.reaches(end)), before).collect();
        path.reverse();
        Some(path).filter(|path| !path.is_empty())
    }
}

/// Whether an arc loses nothing against the labels.
#[inline]
pub(crate) fn is_tight(labels: &[Label], fold: Fold, tail: usize, arc: Arc) -> bool {
    let offer = labels[tail].length().and_then(|before| fold.apply(before, arc.length));
    offer.is_some() && offer == labels[arc.head as usize].length()
}

/// A path that attains the label of `end`, which must be a length.
pub(crate) fn best(graph: &PathGraph, labels: &[Label], sense: Sense, fold: Fold, end: u32) -> Vec<u32> {
    let attains = |node: u32, length| labels[node as usize] == Label::Length(length);
    let tight = |tail, arc| is_tight(labels, fold, tail, arc);
    let roots = graph.starts.iter().filter(|&&(start, length)| attains(start, length)).map(|start| start.0);
    Tree::grow(graph, roots, tight).path_to(end).unwrap_or_else(|| {
        // The best of an extreme can be met on a loop, so that no tight path leads up to it: any path will do.
        debug_assert_eq!(fold, Fold::Extreme(sense));
        let tree = Tree::of(graph);
        let peaks =
            || graph.all_arcs().filter(|&(tail, arc)| tree.reaches(tail as u32) && attains(arc.head, arc.length));
        let after = Tree::grow(graph, peaks().map(|(_, arc)| arc.head), tight).path_to(end).unwrap_or_default();
        let before = peaks()
            .find(|(_, arc)| after.first() == Some(&{ arc.head }))
            .and_then(|(tail, _)| tree.path_to(tail as u32));
        [before.unwrap_or_default(), after].concat()
    })
}
