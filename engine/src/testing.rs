//! What the property tests beside the algorithms share.

use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{Arc, Effect, PathGraph, ReachGraph};
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;
use petgraph::graph::DiGraph;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::options::{Budget, Options};

/// Each seed, with its generator.
pub(crate) fn seeded(count: u64) -> impl Iterator<Item = (u64, ChaCha8Rng)> {
    (0..count).map(|seed| (seed, ChaCha8Rng::seed_from_u64(seed)))
}

pub(crate) fn unlimited() -> Budget {
    Budget::start(&Options::default())
}

/// Every way to give values to `count` variables.
pub(crate) fn assignments(count: usize) -> impl Iterator<Item = Vec<bool>> {
    (0..1u32 << count).map(move |set| (0..count).map(|variable| set >> variable & 1 == 1).collect())
}

/// Up to 10 edges, from the nodes 1 to 4 to the nodes 5 to 8. Some may be the same.
pub(crate) fn bipartite_edges(rng: &mut ChaCha8Rng) -> Vec<[Node; 2]> {
    (0..rng.random_range(0..=10)).map(|_| [1..5, 5..9].map(|side| Node(rng.random_range(side)))).collect()
}

/// The weight of the edges that are `taken`, unless two of them meet.
pub(crate) fn matched_weight(edges: &[[Node; 2]], weights: &[i64], taken: &[bool]) -> Option<i64> {
    let (mut met, taken) = ([false; 9], || (0..edges.len()).filter(|&edge| taken[edge]));
    let is_matching = taken().flat_map(|edge| edges[edge]).all(|node| !std::mem::replace(&mut met[node.index()], true));
    is_matching.then(|| taken().map(|edge| weights[edge]).sum())
}

/// A graph of 1 to 7 nodes. It may have loops, and edges that both collect and waste.
pub(crate) fn reach_graph(rng: &mut ChaCha8Rng) -> ReachGraph {
    let (mut graph, nodes) = (DiGraph::new(), rng.random_range(1..=7u32));
    (0..nodes).for_each(|_| _ = graph.add_node(rng.random_range(0..10)));
    for _ in 0..rng.random_range(0..=2 * nodes) {
        let effect = if rng.random_bool(0.6) { Effect::Collects } else { Effect::Wastes };
        graph.add_edge(rng.random_range(0..nodes).into(), rng.random_range(0..nodes).into(), effect);
    }
    let starts: Vec<_> = graph.node_indices().filter(|_| rng.random_bool(0.4)).collect();
    ReachGraph::from_graph(&graph, |node| graph[node], |edge| *edge.weight(), &starts)
}

pub(crate) const FOLDS: [Fold; 3] = [Fold::Sum, Fold::Extreme(Sense::Min), Fold::Extreme(Sense::Max)];

/// A sparse graph of 1 to 9 nodes. It may have loops, one-way arcs and negative lengths, but no two arcs alike.
pub(crate) fn path_graph(rng: &mut ChaCha8Rng) -> PathGraph {
    let (nodes, mut pairs) = (rng.random_range(1..=9), std::collections::BTreeSet::new());
    for _ in 0..rng.random_range(0..=2 * nodes) {
        let [a, b] = [(); 2].map(|()| rng.random_range(0..nodes));
        pairs.extend([(a, b)].into_iter().chain(rng.random_bool(0.7).then_some((b, a))));
    }
    let arc = |(tail, head)| (tail, Arc { head: Node::new(head), length: rng.random_range(-3..6) });
    let arcs = Lists::grouped(nodes, Vec::from_iter(pairs.into_iter().map(arc)).into_iter());
    let [starts, ends] = [(); 2].map(|()| {
        let terminal = |node| rng.random_bool(0.3).then(|| (node, rng.random_range(-3..6)));
        Node::all(nodes).filter_map(terminal).collect()
    });
    PathGraph { arcs, starts, ends }
}

/// Every path from a start to an end that is on no `site` twice: its nodes, and its length.
pub(crate) fn simple_paths(graph: &PathGraph, fold: Fold, site: impl Fn(Node) -> u32) -> Vec<(Vec<Node>, i64)> {
    let mut pending: Vec<_> = graph.starts.iter().map(|&(start, length)| (vec![start], length)).collect();
    let mut paths = Vec::new();
    while let Some((path, length)) = pending.pop() {
        let (last, extended) = (path[path.len() - 1], |by| fold.apply(length, by).unwrap());
        paths.extend(graph.ends.iter().filter(|end| end.0 == last).map(|end| (path.clone(), extended(end.1))));
        for &Arc { head, length } in &graph.arcs[last.index()] {
            if path.iter().all(|&node| site(node) != site(head)) {
                pending.push(([&path[..], &[head]].concat(), extended(length)));
            }
        }
    }
    paths.sort();
    paths
}
