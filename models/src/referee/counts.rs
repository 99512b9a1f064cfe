//! The number of paths to each node.
//!
//! In an order that every arc follows, the paths to a node are its start and the paths to the tails of its arcs, all
//! counted before it. If each node that is reached and left out of the order is entered from another such, then a
//! loop leads to them all, and their paths are endless. A count that stops at 1 only asks what is reached.

use fixedbitset::FixedBitSet;

use super::ruling::{Ruling, ensure};
use crate::clock::Clock;
use crate::generic::{Bundles, WalkGraph};
use crate::id::Node;
use crate::outcome::Value;
use crate::play::{Adder, Counter, Modulus};

/// Paths to be counted.
pub(super) struct Counted<'a, G> {
    pub graph: &'a G,
    pub starts: &'a FixedBitSet,
    pub ends: &'a FixedBitSet,
    pub counter: Counter,
    pub clock: &'a Clock,
}

impl<G: WalkGraph> Counted<'_, G> {
    /// Checks `order`, and calls `visit` with the number of paths to each end. It may skip those that have none.
    pub fn count(&self, order: &[Node], mut visit: impl FnMut(Node, &Value)) -> Ruling {
        let reached = || self.graph.flood(self.starts.ones().map(Node::new), self.clock, |_, _| true);
        let (rest, value) = match (order, self.counter, self.graph.bundles().zip(self.graph.stride())) {
            ([], Counter::UpTo(1), _) => (reached()?, Value::Int(1)),
            ([], Counter::Modulo(modulus), Some(graph)) => return self.forwards(Modulus(modulus), graph, visit),
            ([], counter, Some(graph)) => return self.forwards(counter, graph, visit),
            _ => {
                let endless = self.left_out(order, reached()?)?;
                self.along(order, &mut visit)?;
                (endless, Value::Endless)
            }
        };
        rest.intersection(self.ends).for_each(|end| visit(Node::new(end), &value));
        Ok(())
    }

    /// Checks that the arcs from the `reached` nodes follow `order`, and that a loop leads to those that it leaves out.
    fn left_out(&self, order: &[Node], reached: FixedBitSet) -> Ruling<FixedBitSet> {
        let (mut rank, mut endless) = (vec![u32::MAX; reached.len()], reached.clone());
        for (&node, place) in order.iter().zip(0..) {
            ensure!(
                rank.get(node.index()) == Some(&u32::MAX),
                "the order repeats a state, or names one that is not listed"
            );
            rank[node] = place;
            endless.remove(node.index());
        }
        let mut entered = FixedBitSet::with_capacity(reached.len());
        for tail in reached.ones().map(Node::new) {
            let mut follows = true;
            self.graph.moves(tail, |arc, _| match (rank[tail], rank[arc.head]) {
                (u32::MAX, u32::MAX) => entered.insert(arc.head.index()),
                (before, after) => follows &= before < after,
            });
            ensure!(follows, "a move from state {} goes against the order", tail.0);
            self.clock.tick(4)?;
        }
        ensure!(endless.is_subset(&entered), "the order leaves out a state that no loop leads to");
        Ok(endless)
    }

    /// Counts in an order that every arc follows.
    fn along(&self, order: &[Node], mut visit: impl FnMut(Node, &Value)) -> Ruling {
        let mut counts: Vec<Value> = (0..self.graph.nodes()).map(|node| self.counter.unit(self.starts[node])).collect();
        for &node in order {
            self.clock.tick(4)?;
            let count = std::mem::replace(&mut counts[node], Value::Nothing);
            self.graph.moves(node, |arc, _| self.counter.add(&mut counts[arc.head], &count));
            if self.ends[node.index()] {
                visit(node, &count);
            }
        }
        Ok(())
    }

    /// Counts in the nodes' own order, where no arc leads more than `stride` on. A ring holds the counts still needed.
    fn forwards<A: Adder>(
        &self,
        adder: A,
        (bundles, stride): (Bundles, usize),
        mut visit: impl FnMut(Node, &Value),
    ) -> Ruling {
        let (nodes, pitch) = (self.graph.nodes(), bundles.pitch);
        let (run, mut starts, mut ends) =
            (4096usize.next_multiple_of(pitch), self.starts.ones().peekable(), self.ends.ones().peekable());
        let mask = (run + 2 * stride).next_power_of_two() - 1;
        let (mut ring, mut ready) = (vec![adder.unit(false); mask + 1], 0);
        for first in (0..nodes).step_by(run) {
            self.clock.tick(4 * run)?;
            let (last, ring) = (nodes.min(first + run), &mut ring[..=mask]);
            (std::mem::replace(&mut ready, last + stride)..ready)
                .for_each(|node| ring[node & mask] = adder.unit(false));
            while let Some(start) = starts.next_if(|&start| start < ready) {
                ring[start & mask] = adder.unit(true);
            }
            gather(&bundles, first..last, adder, ring);
            while let Some(end) = ends.next_if(|&end| end < last) {
                visit(Node::new(end), &adder.value(ring[end & mask].clone()));
            }
        }
        Ok(())
    }
}

/// Adds up the bundles at the places of `nodes`. The ring's length is a power of two.
#[inline(never)]
fn gather<A: Adder>(
    Bundles { places, pitch, bundles }: &Bundles,
    nodes: std::ops::Range<usize>,
    adder: A,
    ring: &mut [A::Count],
) {
    let Some(mask) = ring.len().checked_sub(1) else { return };
    for place in places.start.max(nodes.start / pitch)..places.end.min(nodes.end / pitch) {
        let at = |offset: isize| (place * pitch).wrapping_add_signed(offset) & mask;
        for bundle in bundles {
            let passage = bundle.passages[usize::from(bundle.classes[place])];
            if passage.is_open {
                let head = at(bundle.head + passage.distance as isize);
                let mut count = ring[head].clone();
                bundle.tails.iter().for_each(|&tail| adder.add_to(&mut count, &ring[at(tail)]));
                ring[head] = count;
            }
        }
    }
}
