//! Routes that land on no cell twice: a search of the paths of the walk that may.

use gridproof_models::expr::Cause;
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::PathGraph;
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::{Ask, Finding, Value};
use gridproof_models::play::{Counter, Metric};
use gridproof_models::routes::StateGraph;
use gridproof_models::rules::Walk;
use gridproof_models::rules::query::{Space, Stage};

use super::routes::Routes;
use crate::context::{Context, Notes, Stop};
use crate::graph::corridors;
use crate::graph::labels::{Halt, Objective};
use crate::graph::self_avoiding::{Best, Quest};
use crate::ground::states;
use crate::recognise::attempt::{Attempt, Miss, pass};

/// A walk that may repeat cells can have endlessly many states where its routes without repeats are few.
const STATES_A_CELL: usize = 256;

/// Answers `ask`, given the `relaxed` walk.
pub(super) fn attempt(context: Context, relaxed: &Walk, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    let (game, query) = (context.game, &context.game.queries[ask.query]);
    if query.stages.iter().rev().skip(1).any(|stage| matches!(stage, Stage::Best(..))) {
        return Err(pass("the query goes on narrowing the best routes"));
    }
    let (counter, metric) =
        (Counter::of(game, query)?, query.objectives().next().map(|_| Metric::new(game, query, 0)).transpose()?);
    let (states, graph) = notes.lower(|| lower(context, relaxed, ask, metric.as_ref())).map_err(|stop| match stop {
        Stop::Fault(ref fault) if matches!(fault.cause(), Cause::Unanswered(_) | Cause::Endless(_)) => Miss::Stop(stop),
        _ => context
            .budget
            .check()
            .map_or_else(Miss::from, |()| pass("with repeats, the walk has too many states, or rules with no value")),
    })?;
    let goal = metric.as_ref().map_or(Objective { sense: Sense::Max, fold: Fold::Sum }, |metric| Objective {
        sense: metric.sense,
        fold: metric.fold,
    });
    let contracted = game.space(ask).tracked.is_empty().then(|| corridors::contract(&graph, goal.fold)).flatten();
    let (graph, passed) =
        contracted.unwrap_or_else(|| (graph.clone(), graph.all_arcs().map(|_| []).collect::<Lists<Node>>()));
    notes.say("model", "a path graph with its corridors contracted, and paths that are on no cell twice");
    notes.size("edges", graph.arcs.items().len());

    let sites: Vec<u32> = Node::all(states.nodes()).map(|node| states.cell(node).index() as u32).collect();
    let enough = counter.map_or(1, |counter| if let Counter::UpTo(most) = counter { most } else { i64::MAX });
    let mut best = Best::default();
    let halt = Quest { graph: &graph, sites: &sites, goal, enough }.search(&mut best, &context.budget.clock).err();
    let onward = best.path.1.iter().flat_map(|&arc| passed[arc].iter().copied().chain([graph.arcs.items()[arc].head]));
    let solution = best.length.map(|_| states.solution(&[best.path.0].into_iter().chain(onward).collect::<Vec<_>>()));
    let value = match (halt, counter) {
        (Some(Halt::Expired(expired)), _) => {
            let so_far = if counter.is_none() { best.length } else { Some(best.count).filter(|_| metric.is_none()) };
            return Err(Stop::short(expired.into(), so_far, None, solution).into());
        }
        (Some(_), _) => return Err(pass("a length overflows")),
        (None, None) => best.length.into(),
        (None, Some(Counter::Modulo(modulus))) => Value::Int(best.count % modulus),
        (None, Some(_)) => Value::Int(best.count),
    };
    notes.ran("kernel::backtracking", "no route may repeat a cell, so branch and bound");
    Ok(Finding { ask, value, solution, certificate: None })
}

/// The states of the relaxed walk, and the graph of its routes that pass the filters.
fn lower<'a>(
    context: Context<'a>,
    relaxed: &'a Walk,
    ask: Ask,
    metric: Option<&Metric>,
) -> Result<(StateGraph<'a>, PathGraph), Stop> {
    let (game, budget) = (context.game, context.budget.within(STATES_A_CELL * context.game.board.size().area()));
    let states = states::listed(game, relaxed, (&Space { visits: false, ..game.space(ask).clone() }, ask), &budget)?;
    let mut routes = Routes::new(context, &states, ask)?;
    for stage in &game.queries[ask.query].stages {
        if let Stage::Filter(test) = stage {
            routes.filter(test)?;
        }
    }
    let graph = routes.written(metric, false)?;
    Ok((states, graph))
}
