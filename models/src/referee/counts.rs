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
use crate::play::{Counter, Counts};

/// Paths to be counted.
pub(super) struct Counted<'a, G> {
    pub graph: &'a G,
    pub starts: FixedBitSet,
    pub counter: Counter,
    pub clock: &'a Clock,
}

impl<G: WalkGraph> Counted<'_, G> {
    /// Checks `order`, and calls `visit` with the number of paths to each node that has any.
    pub fn count(&self, order: &[Node], mut visit: impl FnMut(Node, &Value)) -> Ruling {
        let nodes = self.graph.nodes();
        let reached = || self.graph.flood(self.starts.ones().map(Node::new), self.clock, |_, _| true);
        match self.graph.stride() {
            _ if order.is_empty() && self.counter == Counter::UpTo(1) => {
                reached()?.ones().for_each(|node| visit(Node::new(node), &Value::Int(1)));
                Ok(())
            }
            Some(stride) if order.is_empty() => self.along(Node::all(nodes), stride + 1, visit),
            _ => {
                let endless = self.left_out(order, reached()?)?;
                self.along(order.iter().copied(), nodes, &mut visit)?;
                endless.ones().for_each(|node| visit(Node::new(node), &Value::Endless));
                Ok(())
            }
        }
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

    /// Counts in an order that every arc follows, and in which no arc leads `span` or more nodes on.
    fn along(&self, order: impl Iterator<Item = Node>, span: usize, mut visit: impl FnMut(Node, &Value)) -> Ruling {
        let mut counts = Counts::new(self.counter, span);
        for node in order {
            if self.starts.contains(node.index()) {
                counts.add(node, &Value::Int(1));
            }
            let count = counts.take(node);
            if !matches!(count, Value::Int(0)) {
                self.clock.tick(4)?;
                self.graph.moves(node, |arc, _| counts.add(arc.head, &count));
                visit(node, &count);
            }
        }
        Ok(())
    }
}
