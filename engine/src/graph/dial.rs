//! Dial's algorithm: best paths where each arc makes a path a little worse, or no worse. With arcs of one length it
//! is breadth-first search, and with 0 and 1 it is 0-1 search.

use std::cmp::Reverse;

use gridproof_models::clock::{Clock, Expired};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{Arc, WalkGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::Labels;

use super::probes::{CLOSED, Probes, UNREACHED};

/// Up to this length of an arc, a ring of buckets is quicker than a heap, though it passes over the empty ones.
pub(super) const LONGEST: u64 = 1024;

/// No cost is further than this from 0, so that an arc can be added to it in 32 bits.
const ROOM: i32 = 1 << 30;

/// The most nodes that are relaxed together, and the most lists in all buckets.
const BATCH: usize = 256;
const MOST_LISTS: usize = 1 << 20;

/// The nodes to be relaxed, in a list for each cost and plane. The costs go round a ring.
struct Buckets {
    plane: u32,
    planes: usize,
    lists: Vec<Vec<Node>>,
    /// For each cost, the planes whose lists hold any.
    filled: Vec<Vec<usize>>,
    held: usize,
}

impl Buckets {
    fn new(nodes: usize, plane: usize, longest: usize) -> Self {
        let (ring, planes) = ((longest + 1).next_power_of_two(), nodes / plane);
        Self {
            plane: plane as u32,
            planes,
            lists: vec![Vec::new(); ring * planes],
            filled: vec![Vec::new(); ring],
            held: 0,
        }
    }

    #[inline(always)]
    fn push(&mut self, node: Node, cost: i32) {
        let (bucket, plane) = (
            cost as usize & (self.filled.len() - 1),
            if self.planes == 1 { 0 } else { (node.0 / self.plane) as usize },
        );
        let list = &mut self.lists[bucket * self.planes + plane];
        if list.is_empty() {
            self.filled[bucket].push(plane);
            self.held += 1;
        }
        list.push(node);
    }

    /// Moves some nodes of `cost` to `batch`, and returns their plane. The latest come first: they are in the cache.
    fn take(&mut self, cost: i32, batch: &mut Vec<Node>) -> Option<usize> {
        let bucket = cost as usize & (self.filled.len() - 1);
        let plane = *self.filled[bucket].last()?;
        let list = &mut self.lists[bucket * self.planes + plane];
        let rest = list.len().saturating_sub(BATCH);
        list[rest..].clone_into(batch);
        list.truncate(rest);
        if rest == 0 {
            self.filled[bucket].pop();
            self.held -= 1;
        }
        Some(plane)
    }
}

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
    starts.iter().for_each(|&(start, _)| costs[start] = UNREACHED);
    let probes = bundles.as_ref().map(|bundles| Probes::new(bundles, sign, &mut costs));
    let mut buckets = Buckets::new(nodes, bundles.as_ref().map_or(nodes.max(1), |bundles| bundles.plane), longest);
    let (mut batch, mut cost) = (Vec::new(), 0);
    while buckets.held > 0 || !waiting.is_empty() {
        cost = if buckets.held > 0 { cost + 1 } else { waiting[waiting.len() - 1].0 };
        if cost == ROOM {
            return Ok(None);
        }
        while let Some((_, start)) = waiting.pop_if(|start| start.0 == cost) {
            if cost < costs[start] {
                costs[start] = cost;
                buckets.push(start, cost);
            }
        }
        while let Some(plane) = buckets.take(cost, &mut batch) {
            clock.tick(4 * batch.len())?;
            batch.retain(|&node| costs[node] == cost);
            match &probes {
                Some(probes) => probes.relax(
                    (plane, &batch),
                    (cost, sign),
                    &mut costs,
                    #[inline(always)]
                    |head, cost| buckets.push(head, cost),
                ),
                None => {
                    for &tail in &batch {
                        graph.moves(tail, |Arc { head, length }, _| {
                            if cost + sign * (length as i32) < costs[head] {
                                costs[head] = cost + sign * length as i32;
                                buckets.push(head, costs[head]);
                            }
                        });
                    }
                }
            }
        }
    }
    costs.iter_mut().for_each(|cost| {
        *cost = if *cost == CLOSED || *cost == UNREACHED {
            UNREACHED
        } else if sign < 0 {
            -*cost
        } else {
            *cost
        }
    });
    Ok(Some(Labels::narrow(costs)))
}
