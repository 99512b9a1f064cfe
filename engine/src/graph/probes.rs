//! Finds the arcs from many tails that may improve a cost, at a few instructions an arc.
//!
//! Most arcs that a search follows improve nothing. So each step has a *probe*: the node that it usually leads to, and
//! the least that it costs. A node that nothing enters holds a cost that no probe beats, so a wall takes no look-up.
//! The probes of a step from 64 tails make one word, with no branch and no store, and only its hits are played out.

use std::collections::BTreeSet;

use gridproof_models::generic::{Bundle, Bundles};
use gridproof_models::id::Node;
use gridproof_models::parallel;

use super::buckets::Buckets;

/// The cost of a node that no path has reached yet; of one that none can; and of a start that no arc enters.
pub(super) const UNREACHED: i32 = i32::MAX;
pub(super) const CLOSED: i32 = i32::MIN;
pub(super) const WAITING: i32 = CLOSED + 1;

/// What is known of all arcs of a bundle.
#[derive(Clone, Copy)]
struct Probe<'a> {
    bundle: &'a Bundle<'a>,
    /// The head to look at, as it would be at place 0; `None` if every arc must be played out.
    head: Option<isize>,
    least: i32,
    /// The plane of all heads, if they have one.
    plane: Option<usize>,
    /// Whether no other bundle enters that plane. The first arc to reach a node is then the best.
    is_alone: bool,
    /// Whether a hit is sure to be an arc, to the head looked at and of the least cost.
    is_exact: bool,
}

/// The probes of each plane of a graph, each with its tail as that would be at place 0.
pub(super) struct Probes<'a> {
    planes: Vec<Vec<(isize, Probe<'a>)>>,
    plane: usize,
    sign: i32,
}

impl<'a> Probes<'a> {
    /// The probes for costs that are lengths times `sign`. Each of the `costs` must be [`CLOSED`] or [`WAITING`], and
    /// those that an arc may lead to are opened.
    pub fn new(graph: &'a Bundles<'a>, sign: i32, costs: &mut [i32]) -> Self {
        let planes_of =
            |bundle: &Bundle| {
                BTreeSet::from_iter(bundle.open().map(|passage| {
                    graph.plane_of(bundle.head + if bundle.jumps { 0 } else { passage.distance as isize })
                }))
            };
        let (mut entering, mut strays) = (vec![Vec::new(); costs.len() / graph.plane], Vec::new());
        for bundle in &graph.bundles {
            let distance = usual_distance(bundle);
            strays.push((bundle.head + distance as isize, open_heads(bundle, distance, graph, costs)));
            planes_of(bundle).into_iter().for_each(|plane| entering[plane].push(bundle));
        }
        let (mut planes, mut decoys) = (vec![Vec::new(); entering.len()], Vec::new());
        for (bundle, (head, strays)) in graph.bundles.iter().zip(strays) {
            let Some(least) = bundle.open().map(|passage| sign * passage.length as i32).min() else { continue };
            // Where the bundle strays, its usual head must be a node that nothing enters: a decoy, which always hits.
            let own = strays.iter().map(|place| place.wrapping_add_signed(head));
            let head = (!bundle.jumps && own.clone().all(|decoy| costs[decoy] == CLOSED))
                .then(|| decoys.extend(own))
                .map(|()| head);
            let plane = bundle.straight().map(|head| graph.plane_of(head));
            let rivals = plane.map_or(&[][..], |plane| &entering[plane]);
            let is_even = bundle.open().all(|passage| sign * passage.length as i32 == least);
            let is_exact = is_even
                && plane.is_some()
                && rivals.iter().all(|rival| rival.straight().is_some() && rival.opens_like(bundle));
            let probe = Probe { bundle, head, least, plane, is_alone: rivals.len() == 1, is_exact };
            bundle.tails.iter().for_each(|&tail| planes[graph.plane_of(tail)].push((tail, probe)));
        }
        decoys.into_iter().for_each(|decoy| costs[decoy] = UNREACHED);
        Self { planes, plane: graph.plane, sign }
    }

    /// Follows the arcs from `tails`, which lie in one `plane` and have one `cost`, and queues each head improved.
    pub fn relax(&self, plane: usize, tails: &[Node], cost: i32, costs: &mut [i32], buckets: &mut Buckets) {
        for &(first_tail, probe) in &self.planes[plane] {
            // Without a head to look at, the tail's own cost makes a probe that always hits.
            let least = if probe.is_alone { UNREACHED - 1 } else { cost + probe.least };
            let (distance, least) = probe.head.map_or((0, cost - 1), |head| (head - first_tail, least));
            for tails in tails.chunks(u64::BITS as usize) {
                let hits = Hits { tails, bits: hits(tails, distance, least, costs) };
                match probe.plane {
                    _ if hits.bits == 0 => {}
                    Some(plane) if probe.is_exact => {
                        enter(hits, distance, cost + probe.least, costs, buckets.list(cost + probe.least, plane))
                    }
                    _ => self.play(hits, (first_tail, probe), cost, costs, buckets),
                }
            }
        }
    }

    #[inline(never)]
    fn play(
        &self,
        hits: Hits,
        (first_tail, probe): (isize, Probe),
        cost: i32,
        costs: &mut [i32],
        buckets: &mut Buckets,
    ) {
        let (bundle, sign) = (probe.bundle, self.sign);
        for tail in hits {
            let (head, passage) = bundle.at(tail.wrapping_add_signed(-first_tail));
            let offer = cost + sign * passage.length as i32;
            if passage.is_open & (offer < costs[head]) {
                costs[head] = offer;
                buckets
                    .list(offer, probe.plane.unwrap_or_else(|| (head as u32 / self.plane as u32) as usize))
                    .push(Node::new(head));
            }
        }
    }
}

/// The distance that most of a bundle's open passages have.
fn usual_distance(bundle: &Bundle) -> i32 {
    let mut distances: Vec<i32> = bundle.open().map(|passage| passage.distance).collect();
    distances.sort_unstable();
    distances.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0])
}

/// Opens the heads of a bundle. Returns the places where it strays from its `usual` distance.
fn open_heads(bundle: &Bundle, usual: i32, graph: &Bundles, costs: &mut [i32]) -> Vec<usize> {
    const STRAYS: i32 = CLOSED + 2;
    let table = bundle.table(|passage| match (passage.is_open, passage.distance == usual && !bundle.jumps) {
        (false, _) => CLOSED,
        (true, true) => UNREACHED,
        (true, false) => STRAYS,
    });
    let (mut marks, mut strays) = (Vec::new(), Vec::new());
    for places in graph.stretches() {
        bundle.gather(&table, places.clone(), &mut marks);
        if !bundle.jumps {
            let heads = &mut costs[places.start.wrapping_add_signed(bundle.head + usual as isize)..];
            parallel::combine(heads, &marks, |cost, mark| if mark == UNREACHED { mark } else { cost });
        }
        if marks.contains(&STRAYS) {
            strays.extend(places.zip(&marks).filter(|pair| *pair.1 == STRAYS).map(|pair| pair.0));
        }
    }
    strays.iter().for_each(|&place| costs[bundle.at(place).0] = UNREACHED);
    strays
}

/// Those of some tails whose bits are set.
struct Hits<'a> {
    tails: &'a [Node],
    bits: u64,
}

impl Iterator for Hits<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let tail = self.tails.get(self.bits.trailing_zeros() as usize)?;
        self.bits &= self.bits - 1;
        Some(tail.index())
    }
}

/// A bit for each tail, if `offer` beats the cost at `distance` from it. This and the loops over the hits are kept
/// apart, so that each has the registers.
#[inline(never)]
fn hits(tails: &[Node], distance: isize, offer: i32, costs: &[i32]) -> u64 {
    let (eights, rest) = tails.as_chunks::<8>();
    let hit = |hits, tail: &Node| 2 * hits + u64::from(offer < costs[tail.index().wrapping_add_signed(distance)]);
    eights.iter().rfold(rest.iter().rfold(0, hit), |hits, eight| hits << 8 | eight.iter().rfold(0, hit))
}

#[inline(never)]
fn enter(hits: Hits, distance: isize, cost: i32, costs: &mut [i32], list: &mut Vec<Node>) {
    let (count, mut heads) = (hits.bits.count_ones(), hits.map(|tail| tail.wrapping_add_signed(distance)));
    list.extend((0..count).map(|_| {
        let head = heads.next().unwrap_or_default();
        costs[head] = cost;
        Node::new(head)
    }));
}
