//! A maximum preflow by push-relabel, first in first out, with labels made exact again and again.
//!
//! Excesses merge on their way, so that one push moves many. That wins where paths are long.

use std::collections::VecDeque;

use super::residual::{Heading, Residual, UNSEEN, distances};
use crate::options::{Budget, Spent};

/// Pushes until no excess can reach a lack, and returns how far each node is from one, or `UNSEEN`. An excess that is
/// left may be anywhere, so the sum of all must fit in an `i64`. O(V² E) at worst; does not recurse.
pub(super) fn drain(network: &mut impl Residual, excess: &mut [i64], budget: &Budget) -> Result<Vec<u32>, Spent> {
    /// The labels are made exact once there has been a relabelling for every so many nodes.
    const NODES_TO_A_RELABELLING: usize = 8;
    loop {
        let mut labels = distances(network, excess, Heading::Against, budget)?;
        let live = || (0..excess.len()).filter(|&node| labels[node] != UNSEEN);
        let mut active: VecDeque<u32> = live().filter(|&node| excess[node] > 0).map(|node| node as u32).collect();
        if active.is_empty() {
            return Ok(labels);
        }
        let mut patience = live().map(|node| network.cost(node)).sum::<usize>() / NODES_TO_A_RELABELLING;
        while let Some(node) = active.pop_front().map(|node| node as usize) {
            budget.tick(network.cost(node))?;
            while let Some(lowest) = discharge(network, excess, &labels, node, &mut active)
                && lowest != UNSEEN
                && patience > 0
            {
                labels[node] = lowest + 1;
                patience = patience.saturating_sub(network.cost(node));
            }
        }
    }
}

/// Pushes the excess of `node` downhill. If some is left, returns the lowest label to which a way is still open.
#[inline(always)]
fn discharge(
    network: &mut impl Residual,
    excess: &mut [i64],
    labels: &[u32],
    node: usize,
    active: &mut VecDeque<u32>,
) -> Option<u32> {
    let (mut cursor, mut lowest) = (0, UNSEEN);
    while let Some(way) = network.next(node, Heading::With, &mut cursor) {
        if labels[way.head] >= labels[node] {
            lowest = lowest.min(labels[way.head]);
            continue;
        }
        let amount = excess[node].min(network.room(way));
        network.push(way, amount);
        excess[node] -= amount;
        excess[way.head] += amount;
        if (1..=amount).contains(&excess[way.head]) {
            active.push_back(way.head as u32);
        }
        if excess[node] == 0 {
            return None;
        }
    }
    Some(lowest)
}
