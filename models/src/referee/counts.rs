//! The number of paths to each node.
//!
//! In an order that every arc follows, the paths to a node are its start and the paths to the tails of its arcs, all
//! counted before it. If each node that is reached and left out of the order is entered from another such, then a
//! loop leads to them all, and their paths are endless. A count that stops at 1 only asks what is reached, which
//! true labels show too.

use fixedbitset::FixedBitSet;

use super::labels::Labelled;
use super::ruling::{Ruling, ensure};
use crate::clock::Clock;
use crate::expr::arithmetic::{Fold, Sense};
use crate::generic::WalkGraph;
use crate::id::Node;
use crate::labels::Labels;
use crate::outcome::Value;
use crate::play::{Adder, Counter, Modulus};
use crate::routes::{Act, Moves, Waves};

/// Paths to be counted.
pub(super) struct Counted<'a> {
    pub graph: &'a Moves<'a>,
    pub starts: &'a FixedBitSet,
    pub ends: &'a FixedBitSet,
    pub counter: Counter,
    pub hops: Option<&'a Labels>,
    pub clock: &'a Clock,
}

impl Counted<'_> {
    /// Checks `order`, and calls `visit` with the number of paths to each end. It may skip those that have none.
    pub fn count(&self, order: &[Node], mut visit: impl FnMut(Node, &Value)) -> Ruling {
        let reached = || self.graph.flood(self.starts.ones().map(Node::new), self.clock, |_, _| true);
        let (rest, value) = match (order, self.counter, self.graph.waves()) {
            (_, Counter::UpTo(1), _) if let (Some(labels), Some(graph)) = (self.hops, &self.graph.hops()) => {
                let starts = &Vec::from_iter(self.starts.ones().map(|start| (Node::new(start), 0)));
                let labelled =
                    Labelled { graph, starts, labels, sense: Sense::Min, fold: Fold::Sum, clock: self.clock };
                labelled.are_bounds().and_then(|()| labelled.are_attained())?;
                let ends = self.ends.ones().map(Node::new);
                ends.filter(|&end| labels.get(end).length().is_some()).for_each(|end| visit(end, &Value::Int(1)));
                ensure!(labels.as_small().is_some(), "no number of hops is endless");
                return Ok(());
            }
            (_, Counter::UpTo(1), _) => (reached()?, Value::Int(1)),
            ([], Counter::Modulo(modulus), Some(waves)) => return self.by_waves(Modulus(modulus), &waves, visit),
            ([], counter, Some(waves)) => return self.by_waves(counter, &waves, visit),
            _ => {
                let reached = reached()?;
                let endless = self.left_out(order, &reached)?;
                self.along(order.iter().copied().filter(|node| reached[node.index()]), &mut visit)?;
                (endless, Value::Endless)
            }
        };
        rest.intersection(self.ends).for_each(|end| visit(Node::new(end), &value));
        Ok(())
    }

    /// Checks that the arcs from the `reached` nodes follow `order`, and that a loop leads to those that it leaves out.
    fn left_out(&self, order: &[Node], reached: &FixedBitSet) -> Ruling<FixedBitSet> {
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
    fn along(&self, order: impl Iterator<Item = Node>, mut visit: impl FnMut(Node, &Value)) -> Ruling {
        let mut counts: Vec<Value> = (0..self.graph.nodes()).map(|node| self.counter.unit(self.starts[node])).collect();
        for node in order {
            self.clock.tick(4)?;
            let count = std::mem::replace(&mut counts[node], Value::Nothing);
            self.graph.moves(node, |arc, _| self.counter.add(&mut counts[arc.head], &count));
            if self.ends[node.index()] {
                visit(node, &count);
            }
        }
        Ok(())
    }

    /// Counts in the order of the waves, which every arc follows.
    fn by_waves<A: Adder>(&self, adder: A, waves: &Waves, mut visit: impl FnMut(Node, &Value)) -> Ruling {
        let mut counts = vec![adder.unit(false); waves.window()];
        Ok(waves.run([self.starts, self.ends], self.clock, |act| match act {
            Act::Clear(entries) => counts[entries].fill(adder.unit(false)),
            Act::Start(entry) => counts[entry] = adder.unit(true),
            Act::Arcs { tail, head, open } => adder.add_where(&mut counts, [tail, head], open),
            Act::End(end, entry) => visit(end, &adder.value(counts[entry].clone())),
        })?)
    }
}
