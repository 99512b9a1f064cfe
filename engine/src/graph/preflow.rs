//! A maximum preflow by push-relabel, first in first out, with labels made exact again and again.
//!
//! Excesses merge on their way, so that one push moves many. That wins where paths are long.

use std::collections::VecDeque;

use super::residual::{Heading, Residual, SOUGHT, UNSEEN, search};
use crate::options::{Budget, Spent};

/// Pushes until no excess can reach a lack. Against the flow, it is lacks that are positive and move. What is left may
/// be anywhere, so the sum of all that is positive must fit in an `i64`. O(V² E) at worst; does not recurse.
pub(super) fn drain(
    network: &mut impl Residual,
    excess: &mut [i64],
    heading: Heading,
    budget: &Budget,
) -> Result<(), Spent> {
    /// The labels are made exact once there has been a relabelling for every so many nodes that this takes.
    const NODES_TO_A_RELABELLING: usize = 8;
    let mut labels = vec![0; excess.len()];
    loop {
        // An excess that has no label was sought in vain, and is stranded for good.
        let is_active = |&node: &u32| excess[node as usize] > 0 && labels[node as usize] < SOUGHT;
        let mut active: VecDeque<u32> = (0..excess.len() as u32).filter(is_active).collect();
        if active.is_empty() {
            return Ok(());
        }
        let cost = relabel_all(network, excess, &mut labels, &active, heading, budget)?;
        let mut patience = cost.max(excess.len() / 4) / NODES_TO_A_RELABELLING;
        active.retain(|&node| labels[node as usize] != SOUGHT);
        while let Some(node) = active.pop_front().map(|node| node as usize) {
            budget.tick(network.cost(node))?;
            while let Some(lowest) = discharge(network, excess, &labels, (node, heading), &mut active)
                && lowest < SOUGHT
                && patience > 0
            {
                labels[node] = lowest + 1;
                patience = patience.saturating_sub(network.cost(node));
            }
        }
    }
}

/// Labels nodes with their distance from a lack, as far out as the last that is `active`. Returns the cost.
fn relabel_all(
    network: &impl Residual,
    excess: &[i64],
    labels: &mut [u32],
    active: &VecDeque<u32>,
    heading: Heading,
    budget: &Budget,
) -> Result<usize, Spent> {
    labels.iter_mut().zip(excess).for_each(|(label, &excess)| *label = if excess < 0 { 0 } else { UNSEEN });
    active.iter().for_each(|&node| labels[node as usize] = SOUGHT);
    let cost = search(network, labels, heading.opposite(), budget)?;
    // If the search stopped early, all the rest are at least as far.
    let radius = active.iter().fold(0, |radius, &node| labels[node as usize].max(radius));
    for (label, &excess) in labels.iter_mut().zip(excess) {
        *label = if excess == 0 { radius.min(*label) } else { *label };
    }
    Ok(cost)
}

/// Pushes the excess of `node` downhill. If some is left, returns the lowest label to which a way is still open.
#[inline(always)]
fn discharge(
    network: &mut impl Residual,
    excess: &mut [i64],
    labels: &[u32],
    (node, heading): (usize, Heading),
    active: &mut VecDeque<u32>,
) -> Option<u32> {
    let (mut cursor, mut lowest) = (0, UNSEEN);
    while let Some(way) = network.next(node, heading, &mut cursor) {
        if labels[way.head] >= labels[node] {
            lowest = lowest.min(labels[way.head]);
            continue;
        }
        let amount = excess[node].min(network.room(way.of_flow(heading)));
        network.push(way.of_flow(heading), amount);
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
