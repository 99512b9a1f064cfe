//! Maximum flow and minimum cut on any [`Residual`] network.
//!
//! A greedy pass finds the paths of one step. [Incremental search](super::ibfs) is the quickest while paths are short.
//! Where it spends long on each, [push-relabel](super::preflow) takes over.

use super::residual::{Heading, Residual, UNSEEN, search};
use super::{ibfs, preflow};
use crate::options::{Budget, Spent};

/// Moves as much excess to lacks as can go, and returns the nodes that what is left can reach: the least side of a
/// minimum cut. No excess grows or changes its sign. O(V² E) at worst; does not recurse.
pub(super) fn saturate(network: &mut impl Residual, excess: &mut [i64], budget: &Budget) -> Result<Vec<bool>, Spent> {
    let nodes = excess.len();
    saturate_switching(network, excess, |work, paths| work > 2 * nodes + 48 * paths, budget)
}

/// The same, where `is_slow(work, paths)` says when push-relabel takes over.
pub(super) fn saturate_switching(
    network: &mut impl Residual,
    excess: &mut [i64],
    is_slow: impl Fn(usize, usize) -> bool,
    budget: &Budget,
) -> Result<Vec<bool>, Spent> {
    greedy(network, excess, Heading::With, budget)?;
    let can_merge = lighter(excess).1 <= i64::MAX.into();
    if !ibfs::augment(network, excess, |work, paths| can_merge && is_slow(work, paths), budget)? {
        push_relabel(network, excess, budget)?;
    }
    let mut labels: Vec<u32> = excess.iter().map(|&excess| if excess > 0 { 0 } else { UNSEEN }).collect();
    search(network, &mut labels, Heading::With, budget)?;
    Ok(labels.iter().map(|&label| label != UNSEEN).collect())
}

/// The heading from the excesses or from the lacks, whichever have the lesser sum; and that sum.
fn lighter(excess: &[i64]) -> (Heading, i128) {
    let [over, under] = [1, -1].map(|sign| excess.iter().map(|excess| i128::from((sign * excess).max(0))).sum());
    if over <= under { (Heading::With, over) } else { (Heading::Against, under) }
}

/// A maximum preflow, made a flow: what is stranded goes back to the nodes that hold less than they did.
/// It is the lighter side that moves, since less of that is stranded.
fn push_relabel(network: &mut impl Residual, excess: &mut [i64], budget: &Budget) -> Result<(), Spent> {
    let heading = lighter(excess).0;
    let sign = i64::from(heading.sign());
    let mut held: Vec<i64> = excess.iter().map(|excess| sign * excess).collect();
    preflow::drain(network, &mut held, heading, budget)?;
    // No open way leads from what is stranded across the cut, so that stays full.
    for (held, excess) in held.iter_mut().zip(&mut *excess) {
        let own = (sign * *excess).max(0);
        (*held, *excess) = ((*held).max(0) - own, sign * (own + (*held).min(0)));
    }
    greedy(network, &mut held, heading, budget)?;
    preflow::drain(network, &mut held, heading, budget)?;
    excess.iter_mut().zip(held).for_each(|(excess, held)| *excess += sign * held);
    Ok(())
}

/// Evens out each node in turn with its neighbours. Against the flow, it is lacks that are positive.
fn greedy(network: &mut impl Residual, excess: &mut [i64], heading: Heading, budget: &Budget) -> Result<(), Spent> {
    for node in 0..excess.len() {
        budget.tick(network.cost(node))?;
        let (outward, mut cursor) = (if excess[node] > 0 { heading } else { heading.opposite() }, 0);
        while excess[node] != 0
            && let Some(way) = network.next(node, outward, &mut cursor)
        {
            let sign = excess[node].signum();
            let amount = (sign * excess[node]).min(-sign * excess[way.head]);
            if amount > 0 {
                let amount = amount.min(network.room(way.of_flow(outward)));
                network.push(way.of_flow(outward), amount);
                excess[node] -= sign * amount;
                excess[way.head] += sign * amount;
            }
        }
    }
    Ok(())
}
