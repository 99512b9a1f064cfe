//! Dial's algorithm: best paths where each arc makes a path a little worse, or no worse. With arcs of one length it
//! is breadth-first search, and with 0 and 1 it is 0-1 search.

use std::cmp::Reverse;

use gridproof_models::clock::{Clock, Expired};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{Arc, WalkGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::Labels;
use gridproof_models::parallel;

use super::buckets::Buckets;
use super::probes::{CLOSED, Probes, UNREACHED, WAITING};

/// Up to this length of an arc, a ring of buckets is quicker than a heap, though it passes over the empty ones.
pub(super) const LONGEST: u64 = 1024;

/// No cost is further than this from 0, so that an arc can be added to it in 32 bits.
const ROOM: i32 = 1 << 30;

/// The most lists in all buckets.
const MOST_LISTS: usize = 1 << 20;

/// The labels; `None` if one needs more than 31 bits. No arc may be longer than `longest`.
///
/// O(E) and the span of the labels, in four bytes a node. Does not recurse.
pub(super) fn label(
    graph: &impl WalkGraph,
    starts: &[(Node, i64)],
    (sense, longest): (Sense, usize),
    clock: &Clock,
) -> Result<Option<Labels>, Expired> {
    // A cost is a length, with its sign turned if that makes less better.
    let (sign, nodes) = (-sense.sign() as i32, graph.nodes());
    let cost = |length: i64| i32::try_from(length).ok()?.checked_mul(sign).filter(|cost| (-ROOM..ROOM).contains(cost));
    let waiting: Option<Vec<_>> = starts.iter().map(|&(start, length)| Some((cost(length)?, start))).collect();
    let Some(mut waiting) = waiting else { return Ok(None) };
    waiting.sort_unstable_by_key(|&start| Reverse(start));

    let bundles = graph.bundles().filter(|bundles| nodes / bundles.plane * longest <= MOST_LISTS);
    let mut costs = vec![if bundles.is_some() { CLOSED } else { UNREACHED }; nodes];
    starts.iter().for_each(|&(start, _)| costs[start] = costs[start].max(WAITING));
    let probes = bundles.as_ref().map(|bundles| Probes::new(bundles, sign, &mut costs));
    let plane = bundles.as_ref().map_or(nodes.max(1), |bundles| bundles.plane);
    let (mut buckets, mut batch, mut cost) = (Buckets::new(nodes / plane, longest), Vec::new(), 0);
    while let Some(next) = if buckets.is_empty() { waiting.last().map(|start| start.0) } else { Some(cost + 1) } {
        cost = next;
        if cost == ROOM {
            return Ok(None);
        }
        while let Some((_, start)) = waiting.pop_if(|start| start.0 == cost) {
            if cost < costs[start] || costs[start] == WAITING {
                costs[start] = cost;
                buckets.list(cost, start.index() / plane).push(start);
            }
        }
        while let Some(plane) = buckets.take(cost, &mut batch) {
            clock.tick(4 * batch.len())?;
            batch.retain(|&node| costs[node] == cost);
            match &probes {
                Some(probes) => probes.relax(plane, &batch, cost, &mut costs, &mut buckets),
                None => batch.iter().for_each(|&tail| relax(graph, tail, sign, &mut costs, &mut buckets)),
            }
        }
    }
    let label = move |cost: &mut i32| {
        *cost = if (*cost == CLOSED) | (*cost == UNREACHED) { UNREACHED } else { cost.wrapping_mul(sign) }
    };
    parallel::vectorised(
        #[inline(always)]
        || costs.iter_mut().for_each(label),
    );
    Ok(Some(Labels::narrow(costs)))
}

/// Follows the arcs from `tail` one by one.
#[inline(always)]
fn relax(graph: &impl WalkGraph, tail: Node, sign: i32, costs: &mut [i32], buckets: &mut Buckets) {
    let cost = costs[tail];
    graph.moves(tail, |Arc { head, length }, _| {
        let offer = cost + sign * length as i32;
        if offer < costs[head] {
            costs[head] = offer;
            buckets.list(offer, 0).push(head);
        }
    });
}
