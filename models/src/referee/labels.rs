//! Labels on the nodes of a graph.
//!
//! If every start's label is as good as the start, and no arc from a labelled node improves on the label at its head,
//! then by induction no path beats the label of its last node. If also each label is reached from a start by *tight*
//! arcs, which lose nothing against the labels, then some path attains it, and it is the best there is.

use super::ruling::{Ruling, ensure, flaw};
use crate::clock::Clock;
use crate::expr::arithmetic::Fold;
use crate::generic::{Arc, WalkGraph};
use crate::id::Node;
use crate::labels::{Label, Labels};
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
        for run in self.graph.runs() {
            self.clock.tick(4 * run.len())?;
            let flawed = run.map(Node::new).find(|&tail| match fold {
                Fold::Sum => self.improves(tail, flip, i64::checked_add),
                Fold::Extreme(_) => self.improves(tail, flip, |before, length| fold.apply(before, length)),
            });
            if let Some(tail) = flawed {
                return flaw(format!("a move from state {} improves the label where it leads, or overflows", tail.0));
            }
        }
        Ok(())
    }

    /// Whether an arc from `tail` offers its head a better label, where `fold` adds the arc to a path.
    #[inline(always)]
    fn improves(&self, tail: Node, flip: i64, fold: impl Fn(i64, i64) -> Option<i64>) -> bool {
        let (labels, mut improves) = (self.labels, false);
        match labels.get(tail) {
            Label::Unreached => {}
            Label::Length(before) => self.graph.tries(
                tail,
                #[inline(always)]
                |Arc { head, length }, _, is_open| {
                    improves |= is_open & fold(before, length).is_none_or(|offer| labels.yields_to(head, offer, flip));
                },
            ),
            Label::Endless => self.graph.moves(tail, |arc, _| improves |= labels.get(arc.head) != Label::Endless),
        }
        improves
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
