//! The generic models on their own, for a caller who has a graph and no grid.

use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{ConflictGraph, PathGraph, ReachGraph};
use gridproof_models::outcome::Label;

use super::labels::{Halt, label};
use super::packing::Structure;
use super::{firing, paths, stock};
use crate::linear;
use crate::lower::programs;
use crate::options::{Backend, Budget, Options};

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
    let structure = Structure::of(graph)?
        .ok()
        .filter(|_| matches!(options.backend, Backend::Auto | Backend::Petgraph | Backend::Kernel));
    let chosen = match structure {
        Some(structure) => structure.solve(graph, &budget).map_err(|stop| stop.without_game())?.chosen,
        None => linear::maximise(&programs::packing(graph), options)?.map(|best| best.values).unwrap_or_default(),
    };
    let nodes: Vec<usize> = (0..chosen.len()).filter(|&node| chosen[node]).collect();
    Ok(Packing { gain: nodes.iter().map(|&node| graph.gains[node]).sum(), nodes })
}

/// Whether the options choose petgraph's algorithms over the tuned ones.
fn is_stock(options: &Options) -> Result<bool> {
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
    let label = if is_stock(options)? { stock::label } else { label };
    let labels = label(graph, sense, Fold::Sum, &Budget::start(options)).map_err(|halt| match halt {
        Halt::Overflow(node) => {
            Error::new(ErrorKind::Evaluation, format!("a length at node {node} does not fit in 64 bits"))
        }
        Halt::Spent(spent) => spent.into(),
        Halt::Unsupported(why) => Error::unsupported(why),
    })?;
    let label = |&(end, _): &(u32, i64)| labels.labels[end as usize];
    if let Some((end, _)) = graph.ends.iter().find(|end| label(end) == Label::Endless) {
        let nodes = paths::loop_before(graph, &labels.loops, *end);
        return Err(Error::new(
            ErrorKind::Evaluation,
            format!("the loop through the nodes {nodes:?} makes the paths endless"),
        ));
    }
    let best = sense.best(graph.ends.iter().filter_map(|end| Some((label(end).length()?, end.0))));
    Ok(best.map(|(length, end)| {
        let nodes = paths::best(graph, &labels.labels, sense, Fold::Sum, end);
        Path { nodes: nodes.into_iter().map(|node| node as usize).collect(), length }
    }))
}

/// The order of firing that collects most gain.
///
/// # Errors
/// If a limit is reached, or the back end is none of `auto`, `petgraph` and `kernel`.
pub fn best_firing(graph: &ReachGraph, options: &Options) -> Result<Firing> {
    let search = if is_stock(options)? { stock::fire } else { firing::search };
    let plan = search(graph, firing::bound(graph), &Budget::start(options));
    let firing = Firing { nodes: plan.order.iter().map(|&node| node as usize).collect(), gain: plan.gain };
    plan.spent.map_or(Ok(firing), |spent| Err(spent.into()))
}
