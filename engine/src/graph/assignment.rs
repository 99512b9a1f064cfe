//! A matching of most weight in a bipartite graph, with the prices that prove it so. petgraph has none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridproof_models::id::Node;
use gridproof_models::lists::Lists;

use crate::options::{Budget, Spent};

/// The Hungarian method on a sparse graph: O(V E log V), and it does not recurse.
///
/// `edges` are `[left, right]` with positive `weights`. Returns whether each edge is taken, and a price for each node,
/// never negative, such that the prices of an edge's ends cover its weight and all prices add up to the weight taken.
pub(super) fn heaviest(
    nodes: usize,
    edges: &[[Node; 2]],
    weights: &[i64],
    budget: &Budget,
) -> Result<(Vec<bool>, Vec<i64>), Spent> {
    let leaving = Lists::grouped(nodes, edges.iter().enumerate().map(|(edge, ends)| (ends[0].index(), edge)));
    let mut prices: Vec<i64> =
        leaving.iter().map(|own| own.iter().map(|&edge| weights[edge]).max().unwrap_or(0)).collect();
    let (mut taken, mut arrival, mut best) = (vec![None::<usize>; nodes], vec![0; nodes], vec![i64::MAX; nodes]);
    let ends = |edge: usize| edges[edge].map(Node::index);
    for root in (0..nodes).filter(|&node| !leaving[node].is_empty()) {
        budget.check()?;
        // An entry is a right node to reach, or a left node whose price falls to 0 so that it may go unmatched.
        let (mut heap, mut settled, mut touched) = (BinaryHeap::new(), Vec::new(), Vec::new());
        let (mut left, mut distance) = (root, 0);
        let last = loop {
            settled.push((left, distance));
            heap.push(Reverse((distance + prices[left], left)));
            for &edge in &leaving[left] {
                let right = ends(edge)[1];
                let offer = (distance + prices[left] - weights[edge]).saturating_add(prices[right]);
                if offer < best[right] {
                    (best[right], arrival[right]) = (offer, edge);
                    touched.push(right);
                    heap.push(Reverse((offer, right)));
                }
            }
            let is_current = |&(offer, node): &(i64, usize)| !leaving[node].is_empty() || offer == best[node];
            let node;
            (distance, node) =
                std::iter::from_fn(|| heap.pop()).map(|entry| entry.0).find(is_current).unwrap_or_default();
            match taken[node].filter(|_| leaving[node].is_empty()) {
                Some(edge) => {
                    settled.push((node, distance));
                    left = ends(edge)[0];
                }
                None => break node,
            }
        };
        for (node, reached) in settled {
            prices[node] += if leaving[node].is_empty() { distance - reached } else { reached - distance };
        }
        touched.into_iter().for_each(|right| best[right] = i64::MAX);
        let mut freed =
            if leaving[last].is_empty() { Some(last) } else { taken[last].take().map(|edge| ends(edge)[1]) };
        while let Some(right) = freed {
            taken[right] = Some(arrival[right]);
            freed = taken[ends(arrival[right])[0]].replace(arrival[right]).map(|edge| ends(edge)[1]);
        }
    }
    Ok(((0..edges.len()).map(|edge| taken[ends(edge)[0]] == Some(edge)).collect(), prices))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{assignments, bipartite_edges, matched_weight, seeded, unlimited};

    #[test]
    fn the_matching_is_heaviest_and_the_prices_prove_it() {
        for (seed, mut rng) in seeded(300) {
            let edges = bipartite_edges(&mut rng);
            let weights: Vec<i64> = edges.iter().map(|_| rng.random_range(1..10)).collect();
            let (taken, prices) = heaviest(9, &edges, &weights, &unlimited()).unwrap();
            let most = assignments(edges.len()).filter_map(|taken| matched_weight(&edges, &weights, &taken)).max();
            assert_eq!([matched_weight(&edges, &weights, &taken), Some(prices.iter().sum())], [most; 2], "seed {seed}");
            assert!(edges.iter().zip(&weights).all(|(&[a, b], &weight)| prices[a] + prices[b] >= weight));
            assert!(prices.iter().all(|&price| price >= 0), "seed {seed}");
        }
    }
}
