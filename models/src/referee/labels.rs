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
        let is_sound = |bundle: &Bundle, places: Range<usize>, best: &[i32], labels: &[i32]| {
            let (first, costs) = (places.start, Costs(flip as i32));
            bundle.fold(places, true, |is_sound, place, head, passage| {
                is_sound
                    & (!passage.is_open | (costs.offer(best[place - first], passage.length) >= costs.of(labels[head])))
            })
        };
        if let Some(is_sound) = self.all_bundles(is_sound)? {
            ensure!(is_sound, "a move improves the label where it leads");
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

    /// Whether each bundle passes `test` along each stretch of places, given the [cost](Costs) of its best tail at
    /// each: only that one can improve a label. `None` unless there are bundles, and all lengths are small sums.
    fn all_bundles(&self, mut test: impl FnMut(&Bundle, Range<usize>, &[i32], &[i32]) -> bool) -> Ruling<Option<bool>> {
        const STRETCH: usize = 4096;
        let ((least, most), flip) = (self.graph.lengths(), self.sense.flip() as i32);
        let is_small = self.fold == Fold::Sum && [least, most].iter().all(|length| length.unsigned_abs() < 1 << 31);
        let (Some(graph), Some(labels), true) = (self.graph.bundles(), self.labels.as_narrow(), is_small) else {
            return Ok(None);
        };
        let mut best = Vec::new();
        for first in graph.places.clone().step_by(STRETCH) {
            let places = first..graph.places.end.min(first + STRETCH);
            for bundle in &graph.bundles {
                self.clock.tick(STRETCH)?;
                best.clear();
                best.resize(places.len(), i32::MAX);
                for &tail in &bundle.tails {
                    let tails = &labels[first.wrapping_add_signed(tail)..][..places.len()];
                    parallel::combine(&mut best, tails, move |best, label| best.min(Costs(flip).narrow(label)));
                }
                if !test(bundle, places.clone(), &best, labels) {
                    return Ok(Some(false));
                }
            }
        }
        Ok(Some(true))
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
            let (costs, mut is_entered) = (Costs(sense.flip() as i32), vec![false; graph.nodes()]);
            roots.iter().for_each(|&root| is_entered[root] = true);
            let enter = |bundle: &Bundle, places: Range<usize>, best: &[i32], labels: &[i32]| {
                let first = places.start;
                bundle.fold(places, (), |(), place, head, passage| {
                    is_entered[head] |=
                        passage.is_open & (costs.offer(best[place - first], passage.length) == costs.of(labels[head]))
                });
                true
            };
            if self.all_bundles(enter)?.is_some() {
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

/// Narrow labels as costs, of which less is better and none is worse than unreached. It holds the sense's flip.
#[derive(Clone, Copy)]
struct Costs(i32);

impl Costs {
    /// Worse than any label and any length together.
    const UNREACHED: i64 = 1 << 40;

    #[inline(always)]
    fn narrow(self, label: i32) -> i32 {
        if label == i32::MAX { label } else { (label ^ self.0) - self.0 }
    }

    #[inline(always)]
    fn of(self, label: i32) -> i64 {
        if label == i32::MAX { Self::UNREACHED } else { ((label ^ self.0) - self.0).into() }
    }

    /// The cost of going on by `length` from a tail whose narrow cost is `before`. From none, it is worse than all.
    #[inline(always)]
    fn offer(self, before: i32, length: i64) -> i64 {
        let flip = i64::from(self.0);
        ((length ^ flip) - flip) + if before == i32::MAX { 2 * Self::UNREACHED } else { before.into() }
    }
}
