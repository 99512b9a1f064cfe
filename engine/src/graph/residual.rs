//! What the algorithms for maximum flow see of a network: the room that its flow leaves.
//!
//! There is no source or sink. A node has an excess instead, or if that is negative a lack.

use crate::options::{Budget, Spent};

/// One way along an edge. The ids of an edge's two ways differ in their lowest bit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Way {
    pub tail: usize,
    pub head: usize,
    pub id: u32,
}

/// Whether a search goes with the flow, from an excess, or against it, from a lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    With,
    Against,
}

impl Heading {
    #[inline(always)]
    pub fn opposite(self) -> Self {
        if self == Self::With { Self::Against } else { Self::With }
    }

    /// The sign of the excess where such a search begins.
    #[inline(always)]
    pub fn sign(self) -> i32 {
        if self == Self::With { 1 } else { -1 }
    }
}

impl Way {
    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self { tail: self.head, head: self.tail, id: self.id ^ 1 }
    }

    /// The way that flow takes, where a search takes this one.
    #[inline(always)]
    pub fn of_flow(self, heading: Heading) -> Self {
        if heading == Heading::With { self } else { self.reversed() }
    }
}

/// A network with a flow. A way is open while it has room.
pub(super) trait Residual {
    /// The next way from `node` whose [flow](Way::of_flow) has room. `cursor` begins at 0, and is moved past it.
    fn next(&self, node: usize, heading: Heading, cursor: &mut usize) -> Option<Way>;

    /// The room of an open way.
    fn room(&self, way: Way) -> i64;

    /// Sends a positive `amount` that fits along an open way, and says whether it is now full.
    fn push(&mut self, way: Way, amount: i64) -> bool;

    /// What it costs to look at the ways of `node`, where a few cost 1.
    fn cost(&self, node: usize) -> usize;

    #[inline(always)]
    fn ways(&self, node: usize, heading: Heading) -> impl Iterator<Item = Way> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next(node, heading, &mut cursor))
    }
}

/// The labels of nodes that a search has not met: one that it looks for, and any other.
pub(super) const SOUGHT: u32 = u32::MAX - 1;
pub(super) const UNSEEN: u32 = u32::MAX;

/// Labels nodes with their distance from those of label 0, until it has met the last that is `SOUGHT`, if any is.
/// Returns the cost of the nodes that it went on from. Linear.
pub(super) fn search(
    network: &impl Residual,
    labels: &mut [u32],
    heading: Heading,
    budget: &Budget,
) -> Result<usize, Spent> {
    let (sought, mut found, mut cost) = (labels.iter().filter(|&&label| label == SOUGHT).count().max(1), 0, 0);
    // Every node that is met is written past the end, and only a new one is kept: that needs no branch.
    let (mut queue, mut done, mut end) = (vec![0; labels.len() + 1], 0, 0);
    for (node, &label) in labels.iter().enumerate() {
        queue[end] = node as u32;
        end += usize::from(label == 0);
    }
    while done < end && found < sought {
        let node = queue[done] as usize;
        budget.tick(network.cost(node))?;
        let farther = labels[node] + 1;
        for Way { head, .. } in network.ways(node, heading) {
            queue[end] = head as u32;
            end += usize::from(labels[head] >= SOUGHT);
            found += usize::from(labels[head] == SOUGHT);
            labels[head] = labels[head].min(farther);
        }
        (done, cost) = (done + 1, cost + network.cost(node));
    }
    Ok(cost)
}
