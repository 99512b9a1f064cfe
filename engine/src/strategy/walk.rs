//! Walks: a sweep where the moves allow one, and labels on the graph of the states where they do not.

use gridproof_models::expr::Lane;
use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::{Constraint, PathGraph};
use gridproof_models::id::{Node, QueryId};
use gridproof_models::labels::Labels;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::{Ask, CellLabels, Certificate, Finding, Solution, StateLabels, Value};
use gridproof_models::parallel;
use gridproof_models::play::{Counter, Game, Metric};
use gridproof_models::routes::StateGraph;
use gridproof_models::rules::Walk;
use gridproof_models::rules::query::Stage;

use super::routes::{Routes, SMALL};
use super::table::{self, Strategy};
use crate::context::{Context, Notes, Stop};
use crate::encode::programs;
use crate::graph::paths;
use crate::graph::sweep::Sweep;
use crate::ground::states;
use crate::options::Backend::{Auto, Ilp, Kernel, Petgraph};
use crate::recognise::attempt::{Attempt, pass};
use crate::search::race;
use crate::solver::Solver;

type Method = fn(&mut WalkSolver, Context, Ask, &mut Notes) -> Attempt<Finding>;

const STRATEGIES: &[Strategy<Method>] = &[
    Strategy { name: "sweep", backends: &[Auto, Kernel], attempt: by_sweep },
    Strategy { name: "product", backends: &[Auto, Kernel], attempt: by_product },
    Strategy { name: "listed states", backends: &[Auto, Petgraph, Kernel], attempt: by_listing },
    Strategy { name: "flow", backends: &[Ilp], attempt: by_program },
];

/// Keeps the last graph of each form for the next query, with the place of its space.
pub(super) struct WalkSolver<'a> {
    game: &'a Game<'a>,
    walk: &'a Walk,
    /// The findings of the sweeps that have not been asked for yet. They are all made at once, side by side.
    swept: Option<Vec<Finding>>,
    product: Option<(usize, Result<StateGraph<'a>, &'static str>)>,
    listed: Option<(usize, StateGraph<'a>)>,
}

impl Solver for WalkSolver<'_> {
    fn answers_every_cell(&self) -> bool {
        true
    }

    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        let (backend, because) = (context.budget.backend(), "`sat` is for placements");
        table::first(STRATEGIES, backend, because, notes, |attempt, notes| attempt(self, context, ask, notes))
    }
}

impl<'a> WalkSolver<'a> {
    pub fn new(game: &'a Game, walk: &'a Walk) -> Self {
        Self { game, walk, swept: None, product: None, listed: None }
    }

    /// Passes if the graph is small enough for petgraph.
    fn is_large(&self, context: Context) -> Attempt<()> {
        let arcs = (self.walk.moves.stencil().map_or(16, |steps| steps.len()) + 1)
            .saturating_mul(self.game.board.size().area());
        if context.budget.wants_petgraph(arcs, SMALL) {
            Err(pass("the graph is small enough to write out"))
        } else {
            Ok(())
        }
    }

    fn listed(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<&StateGraph<'a>, Stop> {
        let index = self.game.queries[ask.query].plan.space;
        notes.say("model", format!("a path graph of the reachable states, each a cell{}", self.modes(ask)));
        let list = || {
            states::listed(self.game, self.walk, &self.game.rules.spaces[index], context.budget)
                .map(|graph| (index, graph))
        };
        let graph = self.listed.take().filter(|listed| listed.0 == index).map_or_else(|| notes.lower(list), Ok)?;
        notes.size("nodes", graph.1.nodes());
        notes.size("edges", graph.1.arcs());
        Ok(&self.listed.insert(graph).1)
    }

    /// The tracked variables of a query, in words.
    fn modes(&self, ask: Ask) -> String {
        let space = &self.game.rules.spaces[self.game.queries[ask.query].plan.space];
        space.tracked.iter().map(|&var| format!(" × {}", self.walk.vars[var].name)).collect()
    }
}

fn by_sweep(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    solver.is_large(context)?;
    let swept = solver.swept.get_or_insert_with(|| sweep(context.game, solver.walk, notes));
    let finding = swept.extract_if(.., |finding| finding.ask == ask).next();
    let finding =
        finding.ok_or_else(|| pass("the query is not the best total over fixed forward steps with no state"))?;
    notes.say("model", "a DAG of cells, left implicit: the moves are fixed steps, and no rule reads any state");
    notes.ran("kernel::sweep", "all moves point forward, so one sweep of the rows for each longest or shortest path");
    notes.size("nodes", context.game.board.size().area());
    Ok(finding)
}

/// The findings of all queries that a sweep can answer.
fn sweep(game: &Game, walk: &Walk, notes: &mut Notes) -> Vec<Finding> {
    let best = |query| Some((query, game.best_total(&game.queries[query])?));
    let queries: Vec<(QueryId, _)> = QueryId::all(game.queries.len()).filter_map(best).collect();
    let is_forward =
        !queries.is_empty() && walk.moves.stencil().is_some_and(|steps| Sweep::corner(steps.offsets()).is_some());
    let step_graph = is_forward.then(|| notes.lower(|| game.step_graph())).flatten();
    let Some(sweep) = step_graph.as_ref().and_then(|step_graph| Sweep::of(game.board, step_graph)) else {
        return Vec::new();
    };
    parallel::map(game.board.size().area(), queries, |(query, sense)| {
        let (labels, best) = sweep.run(sense);
        let (total, route) = best.unzip();
        let certificate = Some(Certificate::CellLabels(labels));
        Finding { ask: Ask::of(query), value: total.into(), solution: route.map(Solution::Route), certificate }
    })
}

fn by_product(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    solver.is_large(context)?;
    let (game, modes) = (solver.game, solver.modes(ask));
    let (query, index) = (&game.queries[ask.query], game.queries[ask.query].plan.space);
    let build = || (index, states::product(game, solver.walk, &game.rules.spaces[index], context.budget));
    let product = solver.product.take().filter(|product| product.0 == index).unwrap_or_else(|| notes.lower(build));
    let graph = solver.product.insert(product).1.as_ref().map_err(|&why| pass(why))?;
    if !graph.has_one_path_a_route() && Counter::of(game, query)?.is_some_and(|counter| counter != Counter::UpTo(1)) {
        return Err(pass("two of the moves may lead to the same cell, and would be counted twice"));
    }
    notes.say("model", format!("a path graph, left implicit: a table holds the moves from each cell{modes}"));
    notes.size("nodes", graph.nodes());
    Ok(by_labels(context, graph, ask, notes)?)
}

fn by_listing(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    let (game, graph) = (context.game, solver.listed(context, ask, notes)?);
    let mut finding = by_labels(context, graph, ask, notes)?;
    // Which algorithm ran does not change the kind of proof.
    if let (Auto, Some(Certificate::Labels(proof))) = (context.budget.backend(), &finding.certificate)
        && game
            .best_total(&game.queries[ask.query])
            .and_then(|_| game.step_graph())
            .is_some_and(|step_graph| Sweep::of(game.board, &step_graph).is_some())
    {
        finding.certificate = Some(on_cells(game, graph, &proof.stages[0]));
    }
    Ok(finding)
}

/// The labels of states that are just cells.
fn on_cells(game: &Game, graph: &StateGraph, labels: &Labels) -> Certificate {
    let mut cells = vec![i64::NONE; game.board.size().area()];
    Node::all(graph.nodes())
        .for_each(|node| cells[graph.cell(node).index()] = labels.get(node).length().unwrap_or(i64::NONE));
    Certificate::CellLabels(CellLabels::Wide(cells))
}

fn by_labels(context: Context, graph: &StateGraph, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
    let (query, mut routes) = (&context.game.queries[ask.query], Routes::new(context, graph, ask)?);
    let (counter, is_through) = (Counter::of(context.game, query)?, query.plan.through.is_some());
    let (mut proof, mut solution) = (StateLabels { states: graph.states().cloned(), ..StateLabels::default() }, None);
    for stage in query.searched() {
        if let Stage::Filter(test) = stage {
            routes.filter(test)?;
            continue;
        }
        let (metric, decides) =
            (Metric::new(context.game, query, proof.stages.len())?, query.is_decided_by(proof.stages.len()));
        let labellings = if decides && is_through {
            routes.best_through(&metric)?.into()
        } else {
            let labelling;
            (labelling, solution) = routes.optimise(&metric, decides)?;
            vec![labelling]
        };
        for labelling in labellings {
            notes.ran(labelling.algorithm.0, labelling.algorithm.1);
            proof.stages.push(labelling.labels);
        }
    }
    match counter {
        Some(counter) if is_through => [proof.order, proof.back_order] = routes.count_through(counter)?,
        Some(counter) => (proof.order, solution) = routes.count(counter)?,
        None => {}
    }
    match counter {
        Some(Counter::UpTo(1)) => notes.ran("kernel::flood", "the answer asks only whether there is any route"),
        Some(_) => notes.ran("kernel::count", "routes are counted in topological order"),
        None => {}
    }
    Ok(Finding { ask, value: routes.reply(), solution, certificate: Some(Certificate::Labels(proof)) })
}

/// A route as one unit of flow, with each stage's best a constraint on the next.
fn by_program(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    let (states, query) = (solver.listed(context, ask, notes)?, &context.game.queries[ask.query]);
    let filters = query.stages.iter().take_while(|stage| matches!(stage, Stage::Filter(_))).count();
    if query.tally.is_some()
        || query.is_local()
        || filters + query.plan.measures.len() < query.stages.len()
        || query.plan.measures.iter().any(|measure| measure.fold != Fold::Sum)
    {
        let why = "a flow can express the best sum along a route, but no count, worst step or result for each cell";
        return Err(Stop::unsupported(why).into());
    }
    let mut routes = Routes::new(context, states, ask)?;
    query.stages[..filters].iter().try_for_each(|stage| routes.filter(stage.expr()))?;
    let mut model = notes.lower(|| routes.written(None, false).map(|graph| programs::flow(&graph)))?;
    notes.measure(&model);
    let mut finding = Finding { ask, value: Value::Nothing, solution: None, certificate: None };
    for (stage, (sense, _)) in query.objectives().enumerate() {
        let graph = routes.written(Some(&Metric::new(context.game, query, stage)?), false)?;
        let is_dag = paths::order(&graph.arcs, Node::all(states.nodes()), &context.budget.clock)?.1;
        model.objective = programs::lengths(&graph, sense, !is_dag)?;
        let search = race::search(&model, model.variables, context.budget, &|_, _| {})?;
        notes.ran(search.solver, "one unit of flow from a start to an end");
        let Some(best) = search.spent.map_or(Ok(search.best), Err)? else { break };
        finding.value = Value::Int(sense.sign() * best.gain);
        finding.solution = path_of(&graph, &best.values).map(|path| states.solution(&path));
        model
            .constraints
            .extend(Constraint::at_most(model.objective.iter().map(|&(gain, link)| (-gain, link)), -best.gain));
    }
    Ok(finding)
}

/// The path within a flow.
fn path_of(graph: &PathGraph, values: &[bool]) -> Option<Vec<Node>> {
    let (starts, rest) = values.split_at(graph.starts.len());
    let (arcs, ends) = rest.split_at(graph.arcs.items().len());
    let used = graph.all_arcs().zip(arcs).filter(|(_, used)| **used).map(|((tail, arc), _)| (tail.index(), arc));
    let (start, end) = (starts.iter().position(|&used| used)?, ends.iter().position(|&used| used)?);
    paths::any(
        &Lists::grouped(graph.arcs.len(), used),
        [graph.starts[start].0],
        |_, _| true,
        |node| node == graph.ends[end].0,
    )
}
