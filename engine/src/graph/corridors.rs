//! Corridors as single arcs. A path that repeats no node has no choice inside one.

use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::{Arc, PathGraph};
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;

/// The same paths without repeats, on a graph whose arcs join only junctions, starts and ends; and for each of its
/// arcs, the nodes that it passes. `None` if a length overflows. Linear time.
pub(crate) fn contract(graph: &PathGraph, fold: Fold) -> Option<(PathGraph, Lists<Node>)> {
    let pairs = graph.all_arcs().filter(|(tail, arc)| *tail != arc.head);
    let neighbours = Lists::grouped(
        graph.arcs.len(),
        pairs.flat_map(|(tail, arc)| [(tail.index(), arc.head), (arc.head.index(), tail)]),
    );
    let has_three = |others: &[Node]| {
        let second = others.iter().find(|&other| *other != others[0]);
        others.iter().any(|other| *other != others[0] && Some(other) != second)
    };
    let mut is_junction: Vec<bool> = neighbours.iter().map(has_three).collect();
    graph.starts.iter().chain(&graph.ends).for_each(|terminal| is_junction[terminal.0] = true);

    let (mut arcs, mut passed) = (Lists::default(), Lists::default());
    for junction in Node::all(graph.arcs.len()) {
        let mut own = Vec::new();
        for &first in graph.arcs[junction.index()].iter().filter(|_| is_junction[junction]) {
            let (mut arc, mut corridor) = (Some(first), Vec::new());
            while let Some(Arc { head, length }) = arc.filter(|arc| !is_junction[arc.head]) {
                let behind = corridor.last().copied().unwrap_or(junction);
                corridor.push(head);
                arc = match graph.arcs[head.index()].iter().find(|next| ![behind, head].contains(&{ next.head })) {
                    Some(next) => Some(Arc { head: next.head, length: fold.apply(length, next.length)? }),
                    None => None,
                };
            }
            own.extend(arc.inspect(|_| passed.push(corridor)));
        }
        arcs.push(own);
    }
    Some((PathGraph { arcs, starts: graph.starts.clone(), ends: graph.ends.clone() }, passed))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{FOLDS, path_graph, seeded, simple_paths};

    /// Every way to put corridors back between the nodes of a contracted `path`.
    fn expansions(graph: &PathGraph, passed: &Lists<Node>, path: &[Node]) -> Vec<Vec<Node>> {
        path.array_windows().fold(vec![vec![path[0]]], |paths, &[tail, head]| {
            let arcs = graph.arcs.range(tail.index()).filter(|&arc| { graph.arcs.items()[arc].head } == head);
            arcs.flat_map(|arc| paths.iter().map(move |path| [path, &passed[arc], &[head]].concat())).collect()
        })
    }

    #[test]
    fn the_paths_without_repeats_stay_the_same() {
        let mut shortened = 0;
        for ((seed, mut rng), fold) in seeded(3000).zip(FOLDS.into_iter().cycle()) {
            let graph = path_graph(&mut rng);
            let (contracted, passed) = contract(&graph, fold).unwrap();
            let [(plain, mut lengths), (mut short, mut short_lengths)]: [(Vec<_>, Vec<_>); 2] =
                [&graph, &contracted].map(|graph| simple_paths(graph, fold, |node| node.0).into_iter().unzip());
            lengths.sort_unstable();
            short_lengths.sort_unstable();
            assert_eq!(short_lengths, lengths, "seed {seed}");

            shortened += usize::from(short != plain);
            short.dedup();
            let mut expanded: Vec<_> = short.iter().flat_map(|path| expansions(&contracted, &passed, path)).collect();
            expanded.sort();
            assert_eq!(expanded, plain, "seed {seed}");
        }
        assert!(shortened > 100, "only {shortened} graphs have a corridor on a path");
    }
}
