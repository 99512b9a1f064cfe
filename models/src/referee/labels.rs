//! Labels on the nodes of a graph.
//!
//! If every start's label is as good as the start, and no arc from a labelled node improves on the label at its head,
//! then by induction no path beats the label of its last node. If also each label is reached from a start by *tight*
//! arcs, which lose nothing against the labels, then some path attains it, and it is the best there is.

use super::ruling::{Ruling, ensure, flaw};
use crate::clock::Clock;
use crate::expr::arithmetic::Fold;
use crate::generic::{Arc, Bundle, Bundles, WalkGraph};
use crate::id::Node;
use crate::labels::{Label, Labels};
use crate::parallel;
use crate::play::Metric;

/// Labels, and the paths that they are claimed for.
pub(super) struct Labelled<'a, G> {
    pub graph: &'a G,
    pub starts: &'a [(Node, i64)],
    pub labels: &'a Labels,
    pub metric: &'a Metric<'a>,
    pub clock: &'a Clock,
}

impl<G: WalkGraph> Labelled<'_, G> {
    /// Checks that no path beats a label.
    pub fn are_bounds(&self) -> Ruling {
        let (labels, fold, flip) = (self.labels, self.metric.fold, self.metric.sense.flip());
        ensure!(
            labels.nodes() == self.graph.nodes(),
            "there are {} labels for {} states",
            labels.nodes(),
            self.graph.nodes()
        );
        if let Some((start, _)) = self.starts.iter().find(|&&(start, length)| labels.yields_to(start, length, flip)) {
            return flaw(format!("a start improves the label of state {}", start.0));
        }
        if let (Some(Bundles { places, pitch: 1, bundles }), Some(labels)) = (self.graph.bundles(), labels.as_narrow())
            && fold == Fold::Sum
            && self.graph.lengths().0 > i32::MIN.into()
            && self.graph.lengths().1 < i32::MAX.into()
        {
            let mut best = Vec::new();
            for first in places.clone().step_by(STRETCH) {
                self.clock.tick(STRETCH * bundles.len())?;
                let stretch = first..places.end.min(first + STRETCH);
                let is_sound =
                    !bundles.iter().any(|bundle| improves(bundle, stretch.clone(), labels, flip as i32, &mut best));
                ensure!(is_sound, "a move improves a label near state {first}");
            }
            return Ok(());
        }
        for tail in Node::all(labels.nodes()) {
            let mut improves = false;
            match labels.get(tail) {
                Label::Unreached => continue,
                Label::Length(before) => self.graph.tries(tail, |Arc { head, length }, _, is_open| {
                    improves |=
                        is_open & fold.apply(before, length).is_none_or(|offer| labels.yields_to(head, offer, flip));
                }),
                Label::Endless => self.graph.moves(tail, |arc, _| improves |= labels.get(arc.head) != Label::Endless),
            }
            ensure!(!improves, "a move from state {} improves the label where it leads, or overflows", tail.0);
            self.clock.tick(4)?;
        }
        Ok(())
    }

    /// Checks that a path attains each label that is a length.
    pub fn are_attained(&self) -> Ruling {
        let Self { graph, labels, metric, clock, .. } = *self;
        let is_own = |node: Node, length| labels.get(node) == Label::Length(length);
        let mut roots: Vec<Node> =
            self.starts.iter().filter(|&&(start, length)| is_own(start, length)).map(|start| start.0).collect();
        // An arc that is itself the best step of a route attains its label, whichever way it was reached.
        if metric.fold == Fold::Extreme(metric.sense) {
            for tail in graph.flood(self.starts.iter().map(|start| start.0), clock, |_, _| true)?.ones() {
                graph.moves(Node::new(tail), |Arc { head, length }, _| {
                    roots.extend(is_own(head, length).then_some(head))
                });
            }
        }
        let attained =
            graph.flood(roots, clock, |tail, arc| labels.is_tight(metric.fold, tail, arc.length, arc.head))?;
        let hollow = attained.zeroes().find(|&node| labels.get(Node::new(node)).length().is_some());
        hollow.map_or(Ok(()), |node| flaw(format!("no path attains the label of state {node}")))
    }
}

/// So many places are checked at a time.
const STRETCH: usize = 2048;

/// Whether an arc of `bundle` at one of the `places` improves a label. Only the `best` tail at each place can.
fn improves(bundle: &Bundle, places: std::ops::Range<usize>, labels: &[i32], flip: i32, best: &mut Vec<i64>) -> bool {
    /// Worse than any sum of a label and a length, and by more than a length.
    const UNREACHED: i64 = 1 << 40;
    // With the sign turned so that less is better.
    let signed = move |value: i64| (value ^ i64::from(flip)) - i64::from(flip);
    let cost = move |label: i32| if label == i32::MAX { UNREACHED } else { signed(label.into()) };
    best.clear();
    best.resize(places.len(), 2 * UNREACHED);
    for &tail in &bundle.tails {
        let tails = &labels[places.start.wrapping_add_signed(tail)..][..places.len()];
        parallel::combine(
            best,
            tails,
            move |best, label| if label == i32::MAX { best } else { best.min(signed(label.into())) },
        );
    }
    let heads = (places.start.wrapping_add_signed(bundle.head)..).zip(&bundle.classes[places]);
    heads.zip(best.iter()).fold(false, |any, ((head, &class), &best)| {
        let passage = bundle.passages[usize::from(class)];
        let old = labels[head.wrapping_add_signed(passage.distance as isize)];
        any | passage.is_open & (best + signed(passage.length) < cost(old))
    })
}
