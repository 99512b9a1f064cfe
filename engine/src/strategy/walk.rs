//! Walks: a sweep where the moves allow one, and labels on the graph of the states where they do not.

use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::expr::{Cause, Fault, Lane};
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

use super::frontier::Frontier;
use super::routes::{Routes, SMALL};
use super::table::{self, Strategy};
use super::{fronts, self_avoiding, walkers};
use crate::context::{Context, Notes, Stop};
use crate::encode::programs;
use crate::graph::counts::Counting;
use crate::graph::paths;
use crate::graph::sweep::Sweep;
use crate::ground::states;
use crate::options::Backend::{self, Auto, Ilp, Kernel, Petgraph};
use crate::options::Budget;
use crate::recognise;
use crate::recognise::attempt::{Attempt, pass};
use crate::search::race;
use crate::solver::Solver;

type Method = fn(&mut WalkSolver, Context, Ask, &mut Notes) -> Attempt<Finding>;

const STRATEGIES: &[Strategy<Method>] = &[
    Strategy { name: "sweep", backends: &[Auto, Kernel], attempt: by_sweep },
    Strategy { name: "walkers", backends: &[Auto, Kernel], attempt: by_circulation },
    Strategy { name: "frontier", backends: &[Auto, Kernel], attempt: by_frontier },
    Strategy { name: "backtracking", backends: &[Auto, Kernel], attempt: by_backtracking },
    Strategy { name: "product", backends: &[Auto, Kernel], attempt: by_product },
    Strategy { name: "fronts", backends: &[Auto, Kernel], attempt: by_fronts },
    Strategy { name: "listed states", backends: &[Auto, Petgraph, Kernel], attempt: by_listing },
    Strategy { name: "flow", backends: &[Ilp], attempt: by_program },
];

/// So many states are listed in a few milliseconds.
const FEW_STATES: usize = 20_000;

/// Up to so many watched cells, there can be a state for each set of them.
const FEW_WATCHED: usize = 16;

/// Keeps the last graph of each form for the next query, with an ask that it serves.
pub(super) struct WalkSolver<'a> {
    game: &'a Game<'a>,
    walk: &'a Walk,
    /// The findings of the sweeps that have not been asked for yet. They are all made at once, side by side.
    swept: Option<Vec<Finding>>,
    product: Option<(Ask, Result<StateGraph<'a>, &'static str>)>,
    listed: Option<(Ask, StateGraph<'a>)>,
    frontier: Frontier,
    /// The back end.
    backend: Backend,
}

impl Solver for WalkSolver<'_> {
    fn answers_every_cell(&self, ask: Ask) -> bool {
        self.self_avoiding(ask).is_err()
    }

    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        let query = &context.game.queries[ask.query];
        // The routes through each cell are answered for all at once. One asks again only if its reply was endless.
        if query.plan.through.is_some() && ask.at.is_some() {
            return Err(context.game.error(&Fault::new(Cause::Endless(ask), query.syntax.span, ask.at)).into());
        }
        table::first(STRATEGIES, self.backend, "`sat` is for placements", notes, |attempt, notes| {
            attempt(self, context, ask, notes)
        })
    }
}

impl<'a> WalkSolver<'a> {
    pub fn new(game: &'a Game, walk: &'a Walk, backend: Backend) -> Self {
        Self { game, walk, backend, swept: None, product: None, listed: None, frontier: Frontier::default() }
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

    /// The walk that may repeat cells, if this one is to be searched for the routes that do not.
    fn self_avoiding(&self, ask: Ask) -> Attempt<Walk> {
        let relaxed =
            self.game.space(ask).visits.then(|| recognise::self_avoiding::relaxed(self.game, self.walk, ask)).flatten();
        let relaxed = relaxed.ok_or_else(|| pass("the rules do not read `visited` just to land on no cell twice"))?;
        let is_needed = self.backend == Kernel || self.backend == Auto && self.game.watch.cells() > FEW_WATCHED;
        if is_needed { Ok(relaxed) } else { Err(pass("the cells are few enough for a state for each set of them")) }
    }

    fn listed(&mut self, budget: &Budget, ask: Ask, notes: &mut Notes) -> Result<&StateGraph<'a>, Stop> {
        let (game, modes) = (self.game, self.modes(ask));
        let list = || states::listed(game, self.walk, (game.space(ask), ask), budget).map(|graph| (ask, graph));
        let known = self.listed.take().filter(|listed| game.graph_key(listed.0) == game.graph_key(ask));
        let graph = known.map_or_else(|| notes.lower(list), Ok)?;
        notes.say("model", format!("a path graph of the reachable states, each a cell{modes}"));
        notes.size("nodes", graph.1.nodes());
        notes.size("edges", graph.1.arcs());
        Ok(&self.listed.insert(graph).1)
    }

    /// The tracked variables of a query, in words.
    fn modes(&self, ask: Ask) -> String {
        let mut variables = self.game.variables(self.game.space(ask));
        variables.dedup();
        variables.iter().map(|name| format!(" × {name}")).collect()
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
    let (query, build) = (&game.queries[ask.query], || (ask, states::product(game, solver.walk, ask, context.budget)));
    let known = solver.product.take().filter(|product| game.graph_key(product.0) == game.graph_key(ask));
    let product = known.unwrap_or_else(|| notes.lower(build));
    let graph = solver.product.insert(product).1.as_ref().map_err(|&why| pass(why))?;
    if !graph.has_one_path_a_route() && Counter::of(game, query)?.is_some_and(|counter| counter != Counter::UpTo(1)) {
        return Err(pass("two of the moves may lead to the same cell, and would be counted twice"));
    }
    notes.say("model", format!("a path graph, left implicit: a table holds the moves from each cell{modes}"));
    notes.size("nodes", graph.nodes());
    Ok(by_labels(context, graph, ask, notes)?)
}

fn by_fronts(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    let dominance = recognise::dominance::of(solver.game, solver.walk, ask)?;
    if solver.backend == Auto && solver.listed(&context.budget.within(FEW_STATES), ask, notes).is_ok() {
        return Err(pass("the states are few enough to list"));
    }
    match fronts::solve(context, solver.walk, &dominance, ask, notes) {
        Err(Stop::Limit(_)) if context.budget.check().is_ok() => Err(pass("the fronts are past the state limit")),
        finding => Ok(finding?),
    }
}

fn by_circulation(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    walkers::attempt(context, solver.walk, ask, notes)
}

fn by_frontier(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    let query = &context.game.queries[ask.query];
    if !context.game.space(ask).visits || query.is_local() {
        return Err(pass("the rules do not read `visited`, or each cell asks"));
    } else if solver.backend == Auto && context.game.watch.cells() <= FEW_WATCHED {
        return Err(pass("the cells are few enough for a state for each set of them"));
    }
    solver.frontier.attempt(context, ask, notes, None)
}

fn by_backtracking(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    self_avoiding::attempt(context, &solver.self_avoiding(ask)?, ask, notes)
}

fn by_listing(solver: &mut WalkSolver, context: Context, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    let (game, graph) = (context.game, solver.listed(context.budget, ask, notes)?);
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
        Some(counter) => (Counting { order: proof.order, hops: proof.hops, .. }, solution) = routes.count(counter)?,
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
    let (states, query) = (solver.listed(context.budget, ask, notes)?, &context.game.queries[ask.query]);
    let filters = query.stages.iter().take_while(|stage| stage.is_filter()).count();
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
