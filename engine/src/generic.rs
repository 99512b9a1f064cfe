//! The generic models on their own, for a caller who has a graph and no grid.

use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{ConflictGraph, LinearModel, PathGraph, ReachGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::Label;

use crate::context::Notes;
use crate::encode::programs;
use crate::graph::labels::{Halt, Labelling, Objective, label};
use crate::graph::{firing, packing, paths, petgraph};
use crate::options::{Backend, Budget, Options};
use crate::recognise::bipartite::Bipartite;
use crate::search::race;
pub use crate::search::race::Assignment;

/// Nodes of which no two conflict.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Packing {
    /// The nodes, in order.
    pub nodes: Vec<usize>,
    /// The sum of their gains.
    pub gain: i64,
}

/// A path from a start to an end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Path {
    /// Its nodes, in order.
    pub nodes: Vec<usize>,
    /// The sum of the lengths of its edges.
    pub length: i64,
}

/// An order in which to fire nodes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Firing {
    /// The nodes, in order.
    pub nodes: Vec<usize>,
    /// The gain collected.
    pub gain: i64,
}

/// The nodes of most gain of which no two conflict: by max-flow if the graph is bipartite, else by ILP and SAT.
///
/// # Errors
/// If the gains add up to more than 64 bits hold, or a limit is reached.
pub fn best_packing(graph: &ConflictGraph, options: &Options) -> Result<Packing> {
    let budget = Budget::start(options);
    graph.check_gains()?;
    let chosen = match wants_petgraph(options).ok().and_then(|_| Bipartite::of(graph).ok()) {
        Some(sides) => packing::bipartite(graph, &sides, &budget, &mut Notes::default())?.chosen,
        None => maximise(&programs::packing(graph), options)?.map(|best| best.values).unwrap_or_default(),
    };
    let nodes: Vec<usize> = (0..chosen.len()).filter(|&node| chosen[node]).collect();
    Ok(Packing { gain: nodes.iter().map(|&node| graph.gains[node]).sum(), nodes })
}

/// Whether the options choose petgraph's algorithms over the tuned ones.
fn wants_petgraph(options: &Options) -> Result<bool> {
    match options.backend {
        Backend::Auto | Backend::Petgraph | Backend::Kernel => Ok(options.backend == Backend::Petgraph),
        other => Err(Error::unsupported(format!("this model takes `auto`, `petgraph` or `kernel`, and not `{other}`"))),
    }
}

/// The shortest or the longest path from a start to an end, if there is any. It may repeat nodes.
///
/// # Errors
/// If a loop makes paths as good as one likes, a length overflows, a limit is reached, or the back end is
/// none of `auto`, `petgraph` and `kernel`.
pub fn best_path(graph: &PathGraph, sense: Sense, options: &Options) -> Result<Option<Path>> {
    let (PathGraph { arcs, starts, ends }, goal, clock) =
        (graph, Objective { sense, fold: Fold::Sum }, options.clock());
    let labelling = match wants_petgraph(options)? {
        true => petgraph::label(arcs, starts, goal, &clock),
        false => label(arcs, starts, goal, false, &clock),
    };
    let fault = |message| Error::new(ErrorKind::Evaluation, message);
    let Labelling { labels, loops, .. } = labelling.map_err(|halt| match halt {
        Halt::Overflow(node) => fault(format!("a length at node {} does not fit in 64 bits", node.0)),
        Halt::Expired(expired) => expired.into(),
        Halt::Unsupported(why) => Error::unsupported(why),
    })?;
    let indices = |nodes: Vec<Node>| nodes.into_iter().map(Node::index).collect::<Vec<_>>();
    if let Some(&(end, _)) = ends.iter().find(|end| labels.get(end.0) == Label::Endless) {
        let nodes = indices(paths::loop_before(arcs, &loops, end));
        return Err(fault(format!("the loop through the nodes {nodes:?} makes the paths endless")));
    }
    let best = sense.best(ends.iter().filter_map(|end| Some((labels.get(end.0).length()?, end.0))));
    Ok(best.map(|(length, end)| Path { nodes: indices(paths::best(arcs, starts, &labels, Fold::Sum, end)), length }))
}

/// The order of firing that collects most gain.
///
/// # Errors
/// If a limit is reached, or the back end is none of `auto`, `petgraph` and `kernel`.
pub fn best_firing(graph: &ReachGraph, options: &Options) -> Result<Firing> {
    let (bound, budget) = (firing::bound(graph), Budget::start(options));
    let best = match wants_petgraph(options)? {
        true => petgraph::fire(graph, bound, usize::MAX, &budget),
        false => firing::search(graph, bound, &budget).0,
    };
    let firing = Firing { nodes: best.order.iter().map(|node| node.index()).collect(), gain: best.gain };
    best.spent.map_or(Ok(firing), |spent| Err(spent.into()))
}

/// The best assignment of a linear model, if it has any.
///
/// # Errors
/// If the back end is not `auto`, `ilp` or `sat`, or a limit is reached.
pub fn maximise(model: &LinearModel, options: &Options) -> Result<Option<Assignment>> {
    let budget = Budget::start(options);
    let search = race::search(model, model.variables, &budget, &|_, _| {})?;
    search.spent.map_or(Ok(search.best), |spent| Err(spent.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{reach_graph, seeded};

    #[test]
    fn petgraph_and_the_kernel_fire_legal_orders_of_equal_gain() {
        for (seed, mut rng) in seeded(400) {
            let graph = reach_graph(&mut rng);
            let [plain, tuned] = [Backend::Petgraph, Backend::Kernel].map(|backend| {
                let found = best_firing(&graph, &Options::default().backend(backend)).unwrap();
                let mut open = vec![false; graph.gains.len()];
                let gains = found.nodes.into_iter().map(Node::new).map(|node| {
                    assert!(open[node] || graph.starts.contains(&node), "seed {seed}, {backend}");
                    graph.fire(node, &mut open)
                });
                assert_eq!(gains.sum::<i64>(), found.gain, "seed {seed}, {backend}");
                found.gain
            });
            assert_eq!(plain, tuned, "seed {seed}");
        }
    }
}
