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

pub(super) const UNSEEN: u32 = u32::MAX;

/// The fewest open ways from an excess to each node, or from each node to a lack; or `UNSEEN`. Linear.
pub(super) fn distances(
    network: &impl Residual,
    excess: &[i64],
    heading: Heading,
    budget: &Budget,
) -> Result<Vec<u32>, Spent> {
    let is_root = |node: usize| excess[node].signum() == heading.sign().into();
    let mut distance: Vec<u32> = (0..excess.len()).map(|node| if is_root(node) { 0 } else { UNSEEN }).collect();
    // Every node that is met is written past the end, and only a new one is kept: that needs no branch.
    let (mut queue, mut done, mut end) = (vec![0; excess.len() + 1], 0, 0);
    for node in 0..excess.len() {
        queue[end] = node as u32;
        end += usize::from(is_root(node));
    }
    while done < end {
        let node = queue[done] as usize;
        budget.tick(network.cost(node))?;
        let farther = distance[node] + 1;
        for Way { head, .. } in network.ways(node, heading) {
            queue[end] = head as u32;
            end += usize::from(distance[head] == UNSEEN);
            distance[head] = distance[head].min(farther);
        }
        done += 1;
    }
    Ok(distance)
}
