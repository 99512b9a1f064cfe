//! Finds the arcs from many tails that may improve a label, at a few instructions an arc.
//!
//! Most arcs that a search follows improve nothing. So each step has a *probe*: the node that it usually leads to, and
//! the least that it costs. A node that nothing enters holds a cost that no probe beats, so a wall takes no look-up.
//! The probes of a step from 64 tails make one word, with no branch and no store, and only its hits are played out.

use gridproof_models::generic::{Bundle, Bundles};
use gridproof_models::id::Node;

/// The cost of a node that no path has reached yet, and of one that none can.
pub(super) const UNREACHED: i32 = i32::MAX;
pub(super) const CLOSED: i32 = i32::MIN;

struct Probe<'a> {
    /// From the tail to the node to look at, and to the bundle's place.
    distance: isize,
    to_place: isize,
    least: i32,
    bundle: &'a Bundle<'a>,
}

/// The probes of each plane of a graph.
pub(super) struct Probes<'a>(Vec<Vec<Probe<'a>>>);

impl<'a> Probes<'a> {
    /// The probes for costs that are lengths times `sign`. Opens those of the `costs` that an arc may lead to; all must
    /// be [`CLOSED`], but for the starts.
    pub fn new(graph: &'a Bundles<'a>, sign: i32, costs: &mut [i32]) -> Self {
        for bundle in &graph.bundles {
            bundle.fold(graph.places.clone(), (), |(), _, head, passage| {
                costs[head] = costs[head].max(if passage.is_open { UNREACHED } else { CLOSED });
            });
        }
        let (mut planes, mut decoys) = (Vec::from_iter((0..costs.len() / graph.plane).map(|_| Vec::new())), Vec::new());
        for bundle in &graph.bundles {
            let open = || bundle.passages.iter().filter(|passage| passage.is_open);
            let Some(least) = open().map(|passage| sign * passage.length as i32).min() else { continue };
            let usual = Self::usual(bundle, graph, costs, &mut decoys);
            for &tail in &bundle.tails {
                // Without a usual head, the tail's own cost makes a probe that always hits.
                let (distance, least) = usual.map_or((0, -1), |head| (head - tail, least));
                planes[graph.plane_of(tail)].push(Probe { distance, to_place: -tail, least, bundle });
            }
        }
        decoys.into_iter().for_each(|decoy| costs[decoy] = UNREACHED);
        Self(planes)
    }

    /// The head, at place 0, that a probe can look at. Where the bundle leads elsewhere, that must be a node that
    /// nothing enters. Those become `decoys`, which always hit.
    fn usual(bundle: &Bundle, graph: &Bundles, costs: &[i32], decoys: &mut Vec<usize>) -> Option<isize> {
        let mut distances: Vec<i32> =
            bundle.passages.iter().filter(|passage| passage.is_open).map(|passage| passage.distance).collect();
        distances.sort_unstable();
        let usual = distances.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
        let (head, mut own) = (bundle.head + usual[0] as isize, Vec::new());
        if usual.len() < distances.len() {
            bundle.fold(graph.places.clone(), (), |(), place, _, passage| {
                if (passage.distance != usual[0]) & passage.is_open {
                    own.push(place.wrapping_add_signed(head));
                }
            });
        }
        let fits = |place: usize| place.wrapping_add_signed(head) < costs.len();
        let is_safe =
            fits(graph.places.start) && fits(graph.places.end - 1) && own.iter().all(|&decoy| costs[decoy] == CLOSED);
        is_safe.then(|| decoys.extend(own)).map(|()| head)
    }

    /// Follows the arcs from `tails`, which lie in one `plane` and have one `cost`, and tells of each head improved.
    #[inline(always)]
    pub fn relax(
        &self,
        (plane, tails): (usize, &[Node]),
        (cost, sign): (i32, i32),
        costs: &mut [i32],
        mut improved: impl FnMut(Node, i32),
    ) {
        for probe in &self.0[plane] {
            for tails in tails.chunks(u64::BITS as usize) {
                let mut hits = hits(tails, probe.distance, cost + probe.least, costs);
                while hits != 0 {
                    let tail = tails[hits.trailing_zeros() as usize];
                    hits &= hits - 1;
                    let (head, passage) = probe.bundle.at(tail.index().wrapping_add_signed(probe.to_place));
                    let offer = cost + sign * passage.length as i32;
                    if passage.is_open & (offer < costs[head]) {
                        costs[head] = offer;
                        improved(Node::new(head), offer);
                    }
                }
            }
        }
    }
}

/// A bit for each tail, if `offer` beats the cost at `distance` from it. Kept apart, so that it has the registers.
#[inline(never)]
fn hits(tails: &[Node], distance: isize, offer: i32, costs: &[i32]) -> u64 {
    tails
        .iter()
        .rev()
        .fold(0, |hits, tail| 2 * hits + u64::from(offer < costs[tail.index().wrapping_add_signed(distance)]))
}
