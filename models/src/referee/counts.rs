//! The number of paths to each node.
//!
//! In an order that every arc follows, the paths to a node are its start and the paths to the tails of its arcs, all
//! counted before it. If each node that is reached and left out of the order is entered from another such, then a
//! loop leads to them all, and their paths are endless. A count that stops at 1 only asks what is reached.

use fixedbitset::FixedBitSet;

use super::ruling::{Ruling, ensure};
use crate::clock::Clock;
use crate::generic::WalkGraph;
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
        let (rest, value) = match (order, self.counter, self.graph.stride()) {
            ([], Counter::UpTo(1), _) => (reached()?, Value::Int(1)),
            ([], Counter::Modulo(modulus), Some(stride)) => return self.forwards(Modulus(modulus), stride, visit),
            ([], counter, Some(stride)) => return self.forwards(counter, stride, visit),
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

    /// Counts in the nodes' own order, where no arc leads more than `stride` on. A ring holds the counts that are still
    /// needed, and in its last place a 1 to start with.
    fn forwards<A: Adder>(&self, adder: A, stride: usize, mut visit: impl FnMut(Node, &Value)) -> Ruling {
        let size = (stride + self.graph.runs().next().map_or(0, |run| run.len())).next_power_of_two();
        let mut ring: Vec<A::Count> = (0..=size).map(|place| adder.unit(place == size)).collect();
        let (place, mut starts, mut ends) =
            (|node: usize| node & (size - 1), self.starts.ones().peekable(), self.ends.ones().peekable());
        for run in self.graph.runs() {
            self.clock.tick(4 * run.len())?;
            while let Some(start) = starts.next_if(|&start| start < run.end) {
                adder.pass(&mut ring, size, place(start), true);
            }
            let counts = &mut ring[..size];
            self.graph.sweep(
                run.clone(),
                #[inline(always)]
                |tail, head, is_open| adder.pass(counts, place(tail.index()), place(head.index()), is_open),
            );
            while let Some(end) = ends.next_if(|&end| end < run.end) {
                visit(Node::new(end), &adder.value(ring[place(end)].clone()));
            }
            run.for_each(|node| ring[place(node)] = adder.unit(false));
        }
        Ok(())
    }
}
