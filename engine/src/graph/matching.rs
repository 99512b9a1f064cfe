//! A maximum matching of a bipartite graph, and the independent set that proves it so.
//!
//! Push-relabel with double pushes and periodic global relabelling; the first round of pushes is a greedy matching.
//! Written by hand because petgraph's flows allocate for every augmenting path, and its matching recurses.

use gridproof_models::lists::Lists;

use crate::options::{Budget, Spent};

/// A node that is in no graph. It stands for "no mate", so that looking up a mate's label needs no branch.
pub(crate) const NOBODY: u32 = 0;
/// The label of anything that is not a right node.
const ABSENT: u32 = u32::MAX;
/// The label of a right node from which no alternating path leads to a free one.
const FAR: u32 = u32::MAX - 1;

/// An undirected graph. A neighbour that is not one of the nodes given to [`Matching::of`] is ignored.
pub(crate) trait Neighbours {
    fn of(&self, node: u32) -> impl Iterator<Item = u32>;

    /// Unmarks the marked neighbours of `node`, and visits each.
    #[inline]
    fn take(&self, node: u32, marks: &mut [bool], visit: impl FnMut(u32)) {
        self.of(node).filter(|&other| std::mem::take(&mut marks[other as usize])).for_each(visit);
    }
}

impl Neighbours for Lists<u32> {
    #[inline]
    fn of(&self, node: u32) -> impl Iterator<Item = u32> {
        self[node as usize].iter().copied()
    }
}

/// A graph in which every node has its neighbours at the same distances, at most 64, as on a padded board.
pub(crate) struct Regular<D>(pub D);

impl<D: AsRef<[i32]>> Neighbours for Regular<D> {
    #[inline(always)]
    fn of(&self, node: u32) -> impl Iterator<Item = u32> {
        self.0.as_ref().iter().map(move |&distance| node.wrapping_add_signed(distance))
    }

    /// Which neighbours are marked is unpredictable, so they are first gathered in a mask without a branch.
    #[inline(always)]
    fn take(&self, node: u32, marks: &mut [bool], mut visit: impl FnMut(u32)) {
        let mut mask =
            self.of(node).zip(0..).fold(0, |mask, (other, bit)| mask | u64::from(marks[other as usize]) << bit);
        while mask != 0 {
            let other = node.wrapping_add_signed(self.0.as_ref()[mask.trailing_zeros() as usize]);
            marks[other as usize] = false;
            visit(other);
            mask &= mask - 1;
        }
    }
}

/// A maximum matching.
pub(crate) struct Matching {
    mates: Vec<u32>,
    /// For a right node, a lower bound on the matched edges between it and a free right node.
    labels: Vec<u32>,
    /// During a search, the mates that it has not reached. In the end, the independent set.
    marks: Vec<bool>,
}

impl Matching {
    /// Matches `left` with `right`, all below `bound`. O(V E) at worst and near-linear on boards; does not recurse.
    pub fn of(
        graph: &impl Neighbours,
        bound: usize,
        left: &[u32],
        right: &[u32],
        budget: &Budget,
    ) -> Result<Self, Spent> {
        let mut matching = Self { mates: vec![NOBODY; bound], labels: vec![ABSENT; bound], marks: vec![false; bound] };
        right.iter().for_each(|&node| matching.labels[node as usize] = 0);
        let (mut active, mut queue) = (left.to_vec(), vec![NOBODY; left.len().max(right.len()) + 1]);
        let mut pushes = 0;
        while !active.is_empty() {
            if pushes > right.len() / 2 {
                budget.check()?;
                matching.search(graph, right, &mut queue);
                pushes = 0;
            }
            pushes += active.len();
            matching.push(graph, &mut active, right.len() as u32);
        }
        // König: the left nodes that alternating paths reach from a free left node, and the right nodes that they do not.
        matching.search(graph, left, &mut queue);
        left.iter().for_each(|&node| matching.marks[node as usize] = matching.labels[node as usize] != FAR);
        right.iter().for_each(|&node| matching.marks[node as usize] |= matching.mates[node as usize] == NOBODY);
        Ok(matching)
    }

    /// Gives each active node its lowest neighbour, and leaves in `active` the nodes that they turned out.
    fn push(&mut self, graph: &impl Neighbours, active: &mut Vec<u32>, limit: u32) {
        let mut kept = 0;
        for index in 0..active.len() {
            let node = active[index];
            let (mut lowest, mut second) = (u64::MAX, u64::MAX);
            for other in graph.of(node) {
                let key = u64::from(self.labels[other as usize]) << 32 | u64::from(other);
                (lowest, second) = (lowest.min(key), second.min(lowest.max(key)));
            }
            if (lowest >> 32) as u32 >= limit {
                self.mates[node as usize] = NOBODY;
                continue;
            }
            let mate = lowest as u32;
            self.labels[mate as usize] = ((second >> 32) as u32).saturating_add(1).min(FAR);
            self.mates[node as usize] = mate;
            let ousted = std::mem::replace(&mut self.mates[mate as usize], node);
            self.mates[ousted as usize] = NOBODY;
            active[kept] = ousted;
            kept += usize::from(ousted != NOBODY);
        }
        active.truncate(kept);
    }

    /// Labels each node of one `side` with its distance from a free node of that side, along alternating paths.
    fn search(&mut self, graph: &impl Neighbours, side: &[u32], queue: &mut [u32]) {
        let (mates, labels, marks) = (&self.mates[..], &mut self.labels[..], &mut self.marks[..]);
        let (mut head, mut tail, mut distance) = (0, 0, 0);
        for &node in side {
            let mate = mates[node as usize];
            (labels[node as usize], marks[node as usize], marks[mate as usize]) = (FAR, false, true);
            queue[tail] = node;
            tail += usize::from(mate == NOBODY);
        }
        marks[NOBODY as usize] = false;
        // A level at a time, in separate loops, so that the cache misses of each overlap.
        while head < tail {
            let end = tail;
            queue[head..end].iter().for_each(|&node| labels[node as usize] = distance);
            for index in head..end {
                graph.take(queue[index], marks, |other| {
                    queue[tail] = other;
                    tail += 1;
                });
            }
            queue[end..tail].iter_mut().for_each(|node| *node = mates[*node as usize]);
            (head, distance) = (end, distance + 1);
        }
    }

    pub fn mate(&self, node: u32) -> Option<u32> {
        Some(self.mates[node as usize]).filter(|&mate| mate != NOBODY)
    }

    /// Whether a node is in the largest independent set: it has all free nodes, and one of each matched pair.
    #[inline]
    pub fn is_independent(&self, node: u32) -> bool {
        self.marks[node as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assignments, bipartite_edges, matched_weight, seeded, unlimited};

    #[test]
    fn the_matching_is_largest_and_the_independent_set_proves_it() {
        for (seed, mut rng) in seeded(300) {
            let edges = bipartite_edges(&mut rng);
            let graph = Lists::grouped(9, edges.iter().flat_map(|&[a, b]| [(a.index(), b.0), (b.index(), a.0)]));
            let matching = Matching::of(&graph, 9, &[1, 2, 3, 4], &[5, 6, 7, 8], &unlimited()).unwrap();
            let pairs: Vec<(u32, u32)> = (1..5).filter_map(|node| Some((node, matching.mate(node)?))).collect();
            assert!(pairs.iter().all(|&(a, b)| graph[a as usize].contains(&b) && matching.mate(b) == Some(a)));
            let most = assignments(edges.len()).filter_map(|taken| matched_weight(&edges, &[1; 10], &taken)).max();
            assert_eq!(Some(pairs.len() as i64), most, "seed {seed}");
            assert!(!edges.iter().any(|ends| ends.iter().all(|end| matching.is_independent(end.0))), "seed {seed}");
            assert_eq!((1..9).filter(|&node| matching.is_independent(node)).count(), 8 - pairs.len(), "seed {seed}");
        }
    }
}
