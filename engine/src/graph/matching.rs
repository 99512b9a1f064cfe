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
}

impl Neighbours for Lists<u32> {
    #[inline]
    fn of(&self, node: u32) -> impl Iterator<Item = u32> {
        self[node as usize].iter().copied()
    }
}

/// A graph in which every node has its neighbours at the same distances, as on a padded board.
pub(crate) struct Regular<D>(pub D);

impl<D: AsRef<[i32]>> Neighbours for Regular<D> {
    #[inline(always)]
    fn of(&self, node: u32) -> impl Iterator<Item = u32> {
        self.0.as_ref().iter().map(move |&distance| node.wrapping_add_signed(distance))
    }
}

/// A maximum matching.
pub(crate) struct Matching {
    mates: Vec<u32>,
    /// For a right node, a lower bound on the matched edges between it and a free right node.
    labels: Vec<u32>,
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
        let mut matching = Self { mates: vec![NOBODY; bound], labels: vec![ABSENT; bound] };
        right.iter().for_each(|&node| matching.labels[node as usize] = 0);
        let (mut active, mut queue) = (left.to_vec(), vec![NOBODY; right.len() + 1]);
        let mut pushes = 0;
        while !active.is_empty() {
            pushes += active.len();
            matching.push(graph, &mut active, right.len() as u32);
            if pushes > right.len() / 2 {
                budget.check()?;
                matching.relabel(graph, right, &mut queue);
                pushes = 0;
            }
        }
        matching.relabel(graph, right, &mut queue);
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

    /// Makes every label exact, by a breadth-first search from the free right nodes.
    fn relabel(&mut self, graph: &impl Neighbours, right: &[u32], queue: &mut [u32]) {
        let (mut head, mut tail) = (0, 0);
        for &node in right {
            let free = self.mates[node as usize] == NOBODY;
            self.labels[node as usize] = if free { 0 } else { FAR };
            queue[tail] = node;
            tail += usize::from(free);
        }
        while head < tail {
            let node = queue[head];
            let next = self.labels[node as usize] + 1;
            head += 1;
            for other in graph.of(node) {
                let mate = self.mates[other as usize];
                let label = &mut self.labels[mate as usize];
                let new = *label == FAR;
                *label = if new { next } else { *label };
                queue[tail] = mate;
                tail += usize::from(new);
            }
        }
    }

    pub fn mate(&self, node: u32) -> Option<u32> {
        Some(self.mates[node as usize]).filter(|&mate| mate != NOBODY)
    }

    /// Whether a node is in the largest independent set: it has all free nodes, and one of each matched pair.
    #[inline]
    pub fn is_independent(&self, node: u32) -> bool {
        match self.labels[node as usize] {
            ABSENT => self.labels[self.mates[node as usize] as usize] >= FAR,
            label => label < FAR,
        }
    }
}
