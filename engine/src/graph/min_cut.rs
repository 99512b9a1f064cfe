//! Maximum flow and minimum cut on any [`Residual`] network.
//!
//! A greedy pass finds the paths of one step. [Incremental search](super::ibfs) is the quickest while paths are short.
//! Where it spends long on each, [push-relabel](super::preflow) takes over.

use super::residual::{Heading, Residual, UNSEEN, distances};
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
    greedy(network, excess, budget)?;
    let can_merge = excess.iter().try_fold(0i64, |sum, &excess| sum.checked_add(excess.max(0))).is_some();
    if !ibfs::augment(network, excess, |work, paths| can_merge && is_slow(work, paths), budget)? {
        push_relabel(network, excess, budget)?;
    }
    Ok(distances(network, excess, Heading::With, budget)?.iter().map(|&distance| distance != UNSEEN).collect())
}

/// A maximum preflow, made a flow: what is stranded goes back to the nodes that hold less than they did.
fn push_relabel(network: &mut impl Residual, excess: &mut [i64], budget: &Budget) -> Result<(), Spent> {
    let own: Vec<i64> = excess.iter().map(|&excess| excess.max(0)).collect();
    let labels = preflow::drain(network, excess, budget)?;
    // No open way leaves these nodes, so the cut stays full.
    let stranded = || (0..own.len()).filter(|&node| labels[node] == UNSEEN);
    let mut surplus = vec![0; own.len()];
    stranded().for_each(|node| surplus[node] = excess[node] - own[node]);
    greedy(network, &mut surplus, budget)?;
    if surplus.iter().any(|&surplus| surplus > 0) {
        preflow::drain(network, &mut surplus, budget)?;
    }
    stranded().for_each(|node| excess[node] = own[node] + surplus[node]);
    Ok(())
}

/// Evens out each node in turn with its neighbours.
fn greedy(network: &mut impl Residual, excess: &mut [i64], budget: &Budget) -> Result<(), Spent> {
    for node in 0..excess.len() {
        budget.tick(network.cost(node))?;
        let (heading, mut cursor) = (if excess[node] > 0 { Heading::With } else { Heading::Against }, 0);
        while excess[node] != 0
            && let Some(way) = network.next(node, heading, &mut cursor).map(|way| way.of_flow(heading))
        {
            let amount = excess[way.tail].min(-excess[way.head]).min(network.room(way));
            if amount > 0 {
                network.push(way, amount);
                excess[way.tail] -= amount;
                excess[way.head] += amount;
            }
        }
    }
    Ok(())
}
