//! Dial's algorithm: best paths where each arc makes a path a little worse, or no worse. With arcs of one length it
//! is breadth-first search, and with 0 and 1 it is 0-1 search.
//!
//! A hand-written search loses most of its time to the branch on whether an arc improves a label. So nodes are taken
//! from their bucket in batches, and a batch is relaxed with no branch at all.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use gridproof_models::clock::{Clock, Expired};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{Arc, WalkGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::Labels;
use gridproof_models::lists::Sieve;

/// Up to this length of an arc, a ring of buckets is quicker than a heap, though it passes over the empty ones.
pub(super) const LONGEST: u64 = 1024;

const BATCH: usize = 256;

/// The nodes of one cost, sorted by their families.
#[derive(Clone, Default)]
struct Bucket {
    lists: Vec<Vec<Node>>,
    /// A bit for each list that holds any.
    filled: u64,
}

impl Bucket {
    #[inline(always)]
    fn push(&mut self, node: Node, family: usize) {
        let list = family % u64::BITS as usize;
        if self.lists.len() <= list {
            self.lists.resize(list + 1, Vec::new());
        }
        self.filled |= 1 << list;
        self.lists[list].push(node);
    }

    /// Takes some nodes out, which are most likely of one family.
    fn batch(&mut self) -> Option<std::vec::Drain<'_, Node>> {
        let last = self.filled.checked_ilog2()?;
        let list = &mut self.lists[last as usize];
        self.filled ^= u64::from(list.len() <= BATCH) << last;
        Some(list.drain(list.len().saturating_sub(BATCH)..))
    }
}

/// No cost is further than this from 0, so that an arc can be added to it in 32 bits.
const ROOM: i32 = 1 << 30;

/// The labels, and if it `traces` the nodes in the order in which they were settled. `None` if a label needs more than
/// 31 bits. No arc may be longer than `longest`.
///
/// O(E) and the span of the labels; four bytes a node, and four more if it `traces`. Does not recurse.
pub(super) fn label(
    graph: &impl WalkGraph,
    starts: &[(Node, i64)],
    (sense, longest): (Sense, usize),
    traces: bool,
    clock: &Clock,
) -> Result<Option<(Labels, Sieve<Node>)>, Expired> {
    // A cost is a length, with its sign turned if that makes less better.
    let sign = -sense.sign() as i32;
    let cost = |length: i64| i32::try_from(length).ok()?.checked_mul(sign).filter(|cost| (-ROOM..ROOM).contains(cost));
    let waiting: Option<Vec<_>> = starts.iter().map(|&(start, length)| Some((cost(length)?, start))).collect();
    let Some(mut waiting) = waiting else { return Ok(None) };
    waiting.sort_unstable_by_key(|&start| Reverse(start));

    let (mut costs, mut ring) =
        (vec![i32::MAX; graph.nodes()], vec![Bucket::default(); (longest + 1).next_power_of_two()]);
    let (mut settled, mut improved) = (Sieve::default(), Sieve::default());
    let (mask, mut held, mut cost) = (ring.len() - 1, 0, 0);
    while held > 0 || !waiting.is_empty() {
        cost = if held > 0 { cost + 1 } else { waiting[waiting.len() - 1].0 };
        if cost == ROOM {
            return Ok(None);
        }
        while let Some((_, start)) = waiting.pop_if(|start| start.0 == cost) {
            if cost < costs[start] {
                (costs[start], held) = (cost, held + 1);
                ring[cost as usize & mask].push(start, graph.family(start));
            }
        }
        loop {
            let Some(batch) = ring[cost as usize & mask].batch() else { break };
            let (first, mut current) = (settled.kept().len(), settled.open());
            held -= batch.len();
            clock.tick(4 * batch.len())?;
            batch.for_each(|node| current.offer(node, costs[node] == cost));
            drop(current);
            relax(graph, &settled.kept()[first..], (cost, sign), &mut costs, &mut improved);
            held += improved.kept().len();
            improved
                .pop(usize::MAX)
                .iter()
                .for_each(|&node| ring[costs[node] as usize & mask].push(node, graph.family(node)));
            settled.pop(if traces { 0 } else { usize::MAX });
        }
    }
    if sense == Sense::Max {
        costs.iter_mut().filter(|cost| **cost != i32::MAX).for_each(|cost| *cost = -*cost);
    }
    Ok(Some((Labels::narrow(costs), settled)))
}

/// Follows the arcs from `tails`, which all have one `cost`. Kept apart, so that its loop has the registers.
#[inline(never)]
fn relax(
    graph: &impl WalkGraph,
    tails: &[Node],
    (cost, sign): (i32, i32),
    costs: &mut [i32],
    improved: &mut Sieve<Node>,
) {
    let mut improved = improved.open();
    graph.fan(
        tails,
        #[inline(always)]
        |_, Arc { head, length }, is_open| {
            let (offer, old) = (cost + sign * length as i32, costs[head]);
            let is_better = is_open & (offer < old);
            costs[head] = select_unpredictable(is_better, offer, old);
            improved.offer(head, is_better);
        },
    );
}
