//! Labels on the nodes of a graph.
//!
//! If every start's label is as good as the start, and no arc from a labelled node improves on the label at its head,
//! then by induction no path beats the label of its last node. If also each label is reached from a start by *tight*
//! arcs, which lose nothing against the labels, then some path attains it, and it is the best there is. Where every arc
//! makes a path worse, tight arcs form no loop, and it is enough that one enters each node that is no such start.

use std::ops::Range;

use super::ruling::{Ruling, ensure, flaw};
use crate::clock::Clock;
use crate::expr::arithmetic::{Fold, Sense};
use crate::generic::{Arc, Bundle, WalkGraph};
use crate::id::Node;
use crate::labels::{Label, Labels};
use crate::parallel;

/// Labels, and the paths that they are claimed for.
pub(super) struct Labelled<'a, G> {
    pub graph: &'a G,
    pub starts: &'a [(Node, i64)],
    pub labels: &'a Labels,
    pub sense: Sense,
    pub fold: Fold,
    pub clock: &'a Clock,
}

impl<G: WalkGraph> Labelled<'_, G> {
    /// Checks that no path beats a label.
    pub fn are_bounds(&self) -> Ruling {
        let (labels, fold, flip) = (self.labels, self.fold, self.sense.flip());
        ensure!(
            labels.nodes() == self.graph.nodes(),
            "there are {} labels for {} states",
            labels.nodes(),
            self.graph.nodes()
        );
        if let Some((start, _)) = self.starts.iter().find(|&&(start, length)| labels.yields_to(start, length, flip)) {
            return flaw(format!("a start improves the label of state {}", start.0));
        }
        let mut improves = false;
        let compare = |_: &Bundle, _: Range<usize>, offers: &[i32], heads: &[i32]| {
            let pairs = offers.iter().zip(heads);
            improves |= parallel::vectorised(
                #[inline(always)]
                || pairs.fold(false, |any, (offer, head)| any | (offer < head)),
            );
        };
        if self.offers(compare)? {
            ensure!(!improves, "a move improves the label where it leads");
            return Ok(());
        }
        for tail in Node::all(labels.nodes()) {
            let mut improves = false;
            match labels.get(tail) {
                Label::Unreached => continue,
                Label::Length(before) => self.graph.moves(tail, |Arc { head, length }, _| {
                    improves |= fold.apply(before, length).is_none_or(|offer| labels.yields_to(head, offer, flip));
                }),
                Label::Endless => self.graph.moves(tail, |arc, _| improves |= labels.get(arc.head) != Label::Endless),
            }
            ensure!(!improves, "a move from state {} improves the label where it leads, or overflows", tail.0);
            self.clock.tick(4)?;
        }
        Ok(())
    }

    /// Calls `visit` with each bundle and stretch of places, the best that it offers at each, and what its head there
    /// has. Those are *costs*: less is better, and `i32::MAX` is none. `false` unless there are bundles, and small sums.
    fn offers(&self, mut visit: impl FnMut(&Bundle, Range<usize>, &[i32], &[i32])) -> Ruling<bool> {
        const NONE: i32 = i32::MAX;
        let ((least, most), sign) = (self.graph.lengths(), -self.sense.sign() as i32);
        let is_small = self.fold == Fold::Sum && [least, most].iter().all(|length| length.unsigned_abs() < 1 << 30);
        let (Some(graph), Some(labels), true) = (self.graph.bundles(), self.labels.as_small(), is_small) else {
            return Ok(false);
        };
        let cost = move |label: i32| if label == NONE { NONE } else { label.wrapping_mul(sign) };
        let (mut offers, mut lengths, mut heads) = (Vec::new(), Vec::new(), Vec::new());
        for bundle in &graph.bundles {
            let (table, straight) = (
                bundle.table(|passage| if passage.is_open { sign * passage.length as i32 } else { NONE }),
                bundle.straight(),
            );
            for places in graph.stretches() {
                self.clock.tick(places.len())?;
                let along = |first: isize| &labels[places.start.wrapping_add_signed(first)..][..places.len()];
                offers.clear();
                offers.resize(places.len(), NONE);
                bundle.tails.iter().for_each(|&tail| {
                    parallel::combine(&mut offers, along(tail), move |best, label| best.min(cost(label)))
                });
                bundle.gather(&table, places.clone(), &mut lengths);
                parallel::combine(&mut offers, &lengths, |best, length| {
                    if best.max(length) == NONE { NONE } else { best.wrapping_add(length) }
                });
                heads.clear();
                match straight {
                    Some(head) => heads.extend_from_slice(along(head)),
                    None => heads.extend(places.clone().map(|place| labels[bundle.at(place).0])),
                }
                parallel::combine(&mut heads, &lengths, move |label, _| cost(label));
                visit(bundle, places, &offers, &heads);
            }
        }
        Ok(true)
    }

    /// Checks that a path attains each label that is a length.
    pub fn are_attained(&self) -> Ruling {
        let Self { graph, labels, sense, fold, clock, .. } = *self;
        let is_own = |node: Node, length| labels.get(node) == Label::Length(length);
        let mut roots: Vec<Node> =
            self.starts.iter().filter(|&&(start, length)| is_own(start, length)).map(|start| start.0).collect();
        // An arc that is itself the best step of a route attains its label, whichever way it was reached.
        if fold == Fold::Extreme(sense) {
            for tail in graph.flood(self.starts.iter().map(|start| start.0), clock, |_, _| true)?.ones() {
                graph.moves(Node::new(tail), |Arc { head, length }, _| {
                    roots.extend(is_own(head, length).then_some(head))
                });
            }
        }
        let (least, most) = graph.lengths();
        if sense.prefers(0, sense.better(least, most)) {
            let mut is_entered = vec![false; graph.nodes()];
            roots.iter().for_each(|&root| is_entered[root] = true);
            let enter = |bundle: &Bundle, places: Range<usize>, offers: &[i32], heads: &[i32]| {
                let tight = places
                    .zip(offers.iter().zip(heads))
                    .filter(|&(_, (&offer, &head))| offer == head && offer != i32::MAX);
                tight.for_each(|(place, _)| is_entered[bundle.at(place).0] = true);
            };
            if self.offers(enter)? {
                let is_whole =
                    Node::all(labels.nodes()).all(|node| is_entered[node] | (labels.get(node) == Label::Unreached));
                ensure!(is_whole, "no path attains one of the labels");
                return Ok(());
            }
        }
        let attained = graph.flood(roots, clock, |tail, arc| labels.is_tight(fold, tail, arc.length, arc.head))?;
        let hollow = attained.zeroes().find(|&node| labels.get(Node::new(node)).length().is_some());
        hollow.map_or(Ok(()), |node| flaw(format!("no path attains the label of state {node}")))
    }
}
