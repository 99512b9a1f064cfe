//! The public generic models on seeded random graphs, against brute force.

use gridproof::generic::petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use gridproof::generic::petgraph::stable_graph::StableUnGraph;
use gridproof::generic::petgraph::visit::EdgeRef;
use gridproof::generic::{ConflictGraph, LinearModel, PathGraph, Sense, best_packing, best_path, maximise};
use gridproof::{Backend, ErrorKind, Options};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const GRAPH_BACKENDS: [Backend; 2] = [Backend::Auto, Backend::Petgraph];
const LINEAR_BACKENDS: &[Backend] =
    if cfg!(feature = "ilp") { &[Backend::Auto, Backend::Sat, Backend::Ilp] } else { &[Backend::Auto, Backend::Sat] };

fn with(backend: Backend) -> Options {
    Options::default().backend(backend)
}

fn seeded(count: u64) -> impl Iterator<Item = (u64, ChaCha8Rng)> {
    (0..count).map(|seed| (seed, ChaCha8Rng::seed_from_u64(seed)))
}

/// A graph of 1 to 7 nodes with gains from `least` up. It may have loops and parallel edges.
fn graph<E>(rng: &mut ChaCha8Rng, least: i64, edge: impl Fn(&mut ChaCha8Rng) -> E) -> DiGraph<i64, E> {
    let (mut graph, nodes) = (DiGraph::new(), rng.random_range(1..=7u32));
    for _ in 0..nodes {
        graph.add_node(rng.random_range(least..10));
    }
    for _ in 0..rng.random_range(0..=2 * nodes) {
        graph.add_edge(rng.random_range(0..nodes).into(), rng.random_range(0..nodes).into(), edge(rng));
    }
    graph
}

fn some_nodes<E>(rng: &mut ChaCha8Rng, graph: &DiGraph<i64, E>) -> Vec<NodeIndex> {
    graph.node_indices().filter(|_| rng.random_bool(0.4)).collect()
}

#[test]
fn a_packing_is_the_best_set_with_no_conflict() {
    for (seed, mut rng) in seeded(150) {
        let graph: UnGraph<i64, ()> = graph(&mut rng, -3, |_| ()).into_edge_type();
        let gain = |set: u32| {
            let has = |node: NodeIndex| set >> node.index() & 1 == 1;
            let is_free = !graph.edge_references().any(|edge| has(edge.source()) && has(edge.target()));
            is_free.then(|| graph.node_indices().filter(|&node| has(node)).map(|node| graph[node]).sum::<i64>())
        };
        let best = (0..1 << graph.node_count()).filter_map(gain).max();
        for &backend in LINEAR_BACKENDS.iter().chain([&Backend::Petgraph]) {
            let found = best_packing(&ConflictGraph::from_graph(&graph, |node| graph[node]), &with(backend));
            let found = match found {
                // petgraph has max-flow, and nothing for an odd cycle.
                Err(error) if backend == Backend::Petgraph && error.kind() == ErrorKind::Unsupported => continue,
                found => found.unwrap_or_else(|error| panic!("seed {seed}, {backend}: {error}")),
            };
            assert_eq!(Some(found.gain), best, "seed {seed}, {backend}");
            assert_eq!(gain(found.nodes.iter().map(|node| 1 << node).sum()), best, "seed {seed}, {backend}");
        }
    }
}

#[test]
fn a_packing_holds_no_node_that_was_removed() {
    let mut graph = StableUnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3), (3, 4)]);
    graph.remove_node(1.into());
    let model = ConflictGraph::from_graph(&graph, |_| 1);
    for &backend in LINEAR_BACKENDS {
        assert_eq!(best_packing(&model, &with(backend)).unwrap().nodes, [0, 2, 4], "{backend}");
    }
}

/// The best length of a walk of at most `steps` edges.
fn best_walk(
    graph: &DiGraph<i64, i64>,
    sign: i64,
    starts: &[NodeIndex],
    ends: &[NodeIndex],
    steps: u32,
) -> Option<i64> {
    let mut best: Vec<Option<i64>> = graph.node_indices().map(|node| starts.contains(&node).then_some(0)).collect();
    for _ in 0..steps {
        let before = best.clone();
        for edge in graph.edge_references() {
            let head = &mut best[edge.target().index()];
            *head = (*head).max(before[edge.source().index()].map(|length| length + sign * edge.weight()));
        }
    }
    ends.iter().filter_map(|end| best[end.index()]).max().map(|length| sign * length)
}

#[test]
fn a_path_is_the_best_walk_or_the_walks_are_endless() {
    let mut kinds = [0; 3];
    for (seed, mut rng) in seeded(400) {
        let graph = graph(&mut rng, 0, |rng| rng.random_range(-4..9));
        let (starts, ends) = (some_nodes(&mut rng, &graph), some_nodes(&mut rng, &graph));
        let model = PathGraph::from_graph(&graph, |edge| *edge.weight(), &starts, &ends);
        for (sense, sign) in [(Sense::Max, 1), (Sense::Min, -1)] {
            let [best, far] = [7, 1000].map(|steps| best_walk(&graph, sign, &starts, &ends, steps));
            for backend in GRAPH_BACKENDS {
                let place = format!("seed {seed}, {sense:?}, {backend}");
                match best_path(&model, sense, &with(backend)) {
                    Err(error) if error.kind() == ErrorKind::Unsupported && backend == Backend::Petgraph => {}
                    Err(error) => {
                        assert!(best != far && error.kind() == ErrorKind::Evaluation, "{place}: {error}");
                        kinds[0] += 1;
                    }
                    Ok(None) => {
                        assert_eq!(far, None, "{place}");
                        kinds[1] += 1;
                    }
                    Ok(Some(path)) => {
                        let nodes: Vec<NodeIndex> = path.nodes.iter().map(|&node| NodeIndex::new(node)).collect();
                        let step = |pair: &[NodeIndex]| {
                            graph.edges_connecting(pair[0], pair[1]).map(|edge| sign * edge.weight()).max()
                        };
                        let walked = nodes.windows(2).map(step).sum::<Option<i64>>().map(|length| sign * length);
                        assert_eq!([Some(path.length), walked], [far; 2], "{place}");
                        assert!(starts.contains(&nodes[0]) && ends.contains(&nodes[nodes.len() - 1]), "{place}");
                        kinds[2] += 1;
                    }
                }
            }
        }
    }
    assert!(kinds.iter().all(|&count| count > 50), "endless, none, some: {kinds:?}");
}

#[test]
fn an_assignment_is_the_best_that_keeps_every_row() {
    for (seed, mut rng) in seeded(150) {
        let gains: Vec<i32> = (0..rng.random_range(1..=7)).map(|_| rng.random_range(-5..9)).collect();
        let mut model = LinearModel::new();
        let variables: Vec<_> = gains.iter().map(|&gain| model.variable(gain)).collect();
        let mut rows = Vec::new();
        for _ in 0..rng.random_range(0..4) {
            let mut term = || {
                let variable = variables[rng.random_range(0..variables.len())];
                (rng.random_range(-3..5), if rng.random_bool(0.3) { !variable } else { variable })
            };
            let (terms, low) = ([term(), term(), term(), term()], rng.random_range(-3..3));
            let range = low..=low + rng.random_range(0..5);
            model.require(&terms, range.clone());
            rows.push((terms, range));
        }
        let gain = |values: &[bool]| {
            let keeps = rows.iter().all(|(terms, range)| {
                range.contains(&terms.iter().filter(|term| term.1.holds(values)).map(|term| i64::from(term.0)).sum())
            });
            keeps.then(|| gains.iter().zip(values).map(|(&gain, &value)| i64::from(gain) * i64::from(value)).sum())
        };
        let values = |set: u32| (0..gains.len()).map(|variable| set >> variable & 1 == 1).collect::<Vec<_>>();
        let best: Option<i64> = (0..1 << gains.len()).filter_map(|set| gain(&values(set))).max();
        for &backend in LINEAR_BACKENDS {
            let found = maximise(&model, &with(backend)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(found.as_ref().map(|found| found.gain), best, "seed {seed}, {backend}");
            assert_eq!(found.and_then(|found| gain(&found.values)), best, "seed {seed}, {backend}");
        }
    }
}
