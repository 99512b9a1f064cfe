//! A second route that is as good as the first.

use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::WalkGraph;
use gridproof_models::grid::Cell;
use gridproof_models::id::Node;
use gridproof_models::outcome::{Ask, Solution};
use gridproof_models::play::Metric;
use gridproof_models::rules::Walk;
use gridproof_models::rules::query::Stage;

use super::routes::Routes;
use crate::context::{Context, Stop};
use crate::graph::paths;
use crate::ground::states;
use crate::options::Backend;

/// A second route that the query ends with.
pub(crate) fn rival(context: Context, walk: &Walk, ask: Ask, first: &[Cell]) -> Result<Option<Solution>, Stop> {
    let (game, budget) = (context.game, context.budget.with(Backend::Auto));
    let (query, context) = (&game.queries[ask.query], Context { budget: &budget, ..context });
    if query.plan.through.is_some() {
        return Err(Stop::unsupported("uniqueness is not decided for the routes through each cell"));
    }
    let states = states::listed(game, walk, (game.space(ask), ask), &budget)?;
    let (mut routes, mut optimised) = (Routes::new(context, &states, ask)?, 0);
    for stage in &query.stages {
        if let Stage::Filter(test) = stage {
            routes.filter(test)?;
            continue;
        }
        let metric = Metric::new(game, query, optimised)?;
        if metric.fold == Fold::Extreme(metric.sense) {
            return Err(Stop::unsupported("uniqueness is not decided for the best step of a route"));
        }
        routes.optimise(&metric, false)?;
        optimised += 1;
    }
    // Another route leaves the first somewhere: at its start, by another move, or by stopping early or late.
    let graph = routes.written(None, false)?;
    let (mut is_end, everywhere) = (vec![false; states.nodes()], (0..states.nodes()).collect());
    graph.ends.iter().for_each(|end| is_end[end.0] = true);
    let homeward =
        graph.arcs.written(&everywhere, true).flood(graph.ends.iter().map(|end| end.0), &budget.clock, |_, _| true)?;
    let mut choices: Vec<Node> = graph.starts.iter().map(|start| start.0).collect();
    for taken in 0..=first.len() {
        let is_own = |node: &Node| first.get(taken) == Some(&states.cell(*node));
        if let Some(&other) = choices.iter().find(|node| !is_own(node) && homeward.contains(node.index())) {
            let onward = paths::any(&graph.arcs, [other], |_, _| true, |node| is_end[node]).unwrap_or_default();
            return Ok(Some(Solution::Route([&first[..taken], &states.route(&onward)].concat())));
        }
        let Some(node) = choices.iter().copied().find(is_own) else { break };
        if taken + 1 < first.len() && is_end[node] {
            return Ok(Some(Solution::Route(first[..=taken].to_vec())));
        }
        choices = graph.arcs[node.index()].iter().map(|arc| arc.head).collect();
    }
    Ok(None)
}
