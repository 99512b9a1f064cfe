//! Walks: a sweep where the moves allow one, and a search of the reachable states where they do not.

use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::expr::column::Lane;
use gridproof_models::generic::{Arc, Constraint, PathGraph};
use gridproof_models::grid::Cell;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::{Ask, CellLabels, Certificate, Finding, Solution, Value};
use gridproof_models::parallel;
use gridproof_models::play::Counter;
use gridproof_models::rules::Walk;
use gridproof_models::rules::query::Stage;

use super::Solver;
use super::survey::{SMALL, Survey};
use crate::context::{Context, Notes, Stop};
use crate::graph::paths::Tree;
use crate::graph::sweep::Sweep;
use crate::linear;
use crate::lower::programs;
use crate::lower::states::StateGraph;
use crate::options::Backend;

pub(crate) struct Walker<'a> {
    walk: &'a Walk,
    /// The findings of the sweeps that have not been asked for yet. They are all made at once, side by side.
    swept: Option<Vec<Finding>>,
    /// The last graph explored, and the place of its space.
    explored: Option<(usize, StateGraph)>,
}

impl<'a> Walker<'a> {
    pub fn new(walk: &'a Walk) -> Self {
        Self { walk, swept: None, explored: None }
    }
}

impl Solver for Walker<'_> {
    fn answers_every_cell(&self) -> bool {
        true
    }

    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        let (game, backend) = (context.game, context.budget.backend());
        if backend == Backend::Sat {
            return Err(Stop::unsupported("`sat` is for placements"));
        }
        let edges = self
            .walk
            .moves
            .stencil()
            .map_or(usize::MAX, |steps| (steps.len() + 1).saturating_mul(game.board.size().area()));
        let is_tuned = backend != Backend::Ilp && !context.budget.wants_petgraph(edges, SMALL);
        let swept = self.swept.get_or_insert_with(|| if is_tuned { sweep(context, notes) } else { Vec::new() });
        if let Some(finding) = swept.extract_if(.., |finding| finding.ask == ask).next() {
            notes.say("model", "a DAG of cells, left implicit: the moves are fixed steps, and no rule reads any state");
            notes.ran(
                "kernel::sweep",
                "all moves point forward, so one sweep of the rows for each longest or shortest path",
            );
            notes.size("nodes", game.board.size().area());
            return Ok(finding);
        }
        let index = game.queries[ask.query].plan.space;
        let space = &game.rules.spaces[index];
        let tracked = space.tracked.iter().map(|&var| format!(" × {}", self.walk.vars[var].name));
        notes.say("model", format!("a path graph of the reachable states, each a cell{}", tracked.collect::<String>()));
        let explored = match self.explored.take().filter(|explored| explored.0 == index) {
            Some(explored) => explored,
            None => (index, notes.lower(|| StateGraph::explore(context, self.walk, space))?),
        };
        let states = &self.explored.insert(explored).1;
        notes.size("nodes", states.moves.len());
        notes.size("edges", states.moves.items().len());
        let mut survey = Survey::new(context, self.walk, states, ask)?;
        if backend == Backend::Ilp {
            by_program(context, survey, ask, notes)
        } else {
            by_labels(context, &mut survey, states, ask, notes)
        }
    }
}

/// The findings of all queries that a sweep can answer.
fn sweep(context: Context, notes: &mut Notes) -> Vec<Finding> {
    let game = context.game;
    let sweepable = game.queries.iter().enumerate().filter_map(|(query, asked)| {
        let (sense, lattice) = game.lattice(asked)?;
        Some((query, sense, Sweep::of(game.board, lattice)?))
    });
    parallel::map(game.board.size().area(), notes.lower(|| sweepable.collect()), |(query, sense, sweep)| {
        let (labels, best) = sweep.run(sense);
        let (total, route) = best.unzip();
        Finding {
            ask: Ask::of(query),
            value: total.into(),
            solution: route.map(Solution::Route),
            certificate: Some(Certificate::CellLabels(labels)),
        }
    })
}

fn by_labels(
    context: Context,
    survey: &mut Survey,
    states: &StateGraph,
    ask: Ask,
    notes: &mut Notes,
) -> Result<Finding, Stop> {
    let query = &context.game.queries[ask.query];
    let counter = Counter::of(context.game, query)?;
    let (mut stages, mut order, mut route) = (Vec::new(), Vec::new(), None);
    for (index, stage) in query.stages.iter().enumerate() {
        survey.prune()?;
        let Stage::Best(sense, _) = stage else {
            survey.filter(stage.expr())?;
            continue;
        };
        let labelling;
        (labelling, route) = survey.optimise(
            *sense,
            &survey.gauge(stages.len())?,
            index + 1 == query.stages.len() && counter.is_none(),
        )?;
        notes.ran(labelling.algorithm.0, labelling.algorithm.1);
        stages.push(labelling.labels);
    }
    if let Some(counter) = counter {
        survey.prune()?;
        (order, route) = survey.count(counter)?;
        notes.ran("kernel::count", "routes are counted in topological order");
    }
    let mut replies = std::mem::take(&mut survey.replies);
    let value = if survey.is_for_every_cell() { Value::ForEveryCell(replies) } else { replies.remove(0) };
    // Which algorithm ran does not change the kind of proof.
    let game = context.game;
    let is_sweep = || game.lattice(query).is_some_and(|(_, lattice)| Sweep::of(game.board, lattice).is_some());
    let certificate = if context.budget.backend() == Backend::Auto && is_sweep() {
        let mut labels = vec![i64::NONE; game.board.size().area()];
        let lengths = states.states.cells.iter().zip(&stages[0]);
        lengths.for_each(|(cell, label)| labels[cell.index()] = label.length().unwrap_or(i64::NONE));
        Certificate::CellLabels(CellLabels::Wide(labels))
    } else {
        Certificate::Labels { states: states.states.clone(), stages, order }
    };
    Ok(Finding { ask, value, solution: route.map(Solution::Route), certificate: Some(certificate) })
}

/// A route as one unit of flow, with each stage's best a constraint on the next.
fn by_program(context: Context, mut survey: Survey, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
    let query = &context.game.queries[ask.query];
    let filters = query.stages.iter().take_while(|stage| matches!(stage, Stage::Filter(_))).count();
    if query.tally.is_some()
        || query.is_local()
        || filters + query.plan.measures.len() < query.stages.len()
        || query.plan.measures.iter().any(|measure| measure.fold != Fold::Sum)
    {
        return Err(Stop::unsupported(
            "a flow can express the best sum along a route, but no count, worst step or result for each cell",
        ));
    }
    query.stages[..filters].iter().try_for_each(|stage| survey.filter(stage.expr()))?;
    let mut model = notes.lower(|| survey.graph(None).map(|graph| programs::flow(&graph)))?;
    notes.size("variables", model.variables);
    notes.size("constraints", model.constraints.len());
    let mut finding = Finding { ask, value: Value::Nothing, solution: None, certificate: None };
    for (stage, (sense, _)) in query.objectives().enumerate() {
        let graph = survey.graph(Some(&survey.gauge(stage)?))?;
        model.objective = programs::lengths(&graph, sense)?;
        let search = linear::search(&model, model.variables, context.budget, &|_, _| {})?;
        notes.ran(search.solver, "one unit of flow from a start to an end");
        let Some(best) = search.spent.map_or(Ok(search.best), Err)? else { break };
        finding.value = Value::Int(sense.sign() * best.gain);
        finding.solution = path_of(&graph, &best.values).map(|path| Solution::Route(survey.cells(&path)));
        model
            .constraints
            .extend(Constraint::at_most(model.objective.iter().map(|&(gain, link)| (-gain, link)), -best.gain));
    }
    Ok(finding)
}

/// The path within a flow.
fn path_of(graph: &PathGraph, values: &[bool]) -> Option<Vec<u32>> {
    let (starts, rest) = values.split_at(graph.starts.len());
    let (arcs, ends) = rest.split_at(graph.arcs.items().len());
    let used = graph.all_arcs().zip(arcs).filter(|(_, used)| **used).map(|(arc, _)| arc);
    let flow = PathGraph {
        arcs: Lists::grouped(graph.arcs.len(), used),
        starts: vec![graph.starts[starts.iter().position(|&used| used)?]],
        ends: Vec::new(),
    };
    Tree::of(&flow).path_to(graph.ends[ends.iter().position(|&used| used)?].0)
}

/// A second route that the query ends with.
pub(crate) fn rival(context: Context, walk: &Walk, ask: Ask, first: &[Cell]) -> Result<Option<Solution>, Stop> {
    let (query, budget) = (&context.game.queries[ask.query], context.budget.with(Backend::Auto));
    let context = Context { budget: &budget, ..context };
    let states = StateGraph::explore(context, walk, &context.game.rules.spaces[query.plan.space])?;
    let (mut survey, mut optimised) = (Survey::new(context, walk, &states, ask)?, 0);
    for stage in &query.stages {
        survey.prune()?;
        let Stage::Best(sense, _) = stage else {
            survey.filter(stage.expr())?;
            continue;
        };
        let gauge = survey.gauge(optimised)?;
        if gauge.fold == Fold::Extreme(*sense) {
            return Err(Stop::unsupported("uniqueness is not decided for the best step of a route"));
        }
        survey.optimise(*sense, &gauge, false)?;
        optimised += 1;
    }
    // Another route leaves the first somewhere: at its start, by another move, or by stopping early or late.
    let graph = survey.graph(None)?;
    let reversed = graph.all_arcs().map(|(tail, arc)| (arc.head as usize, Arc { head: tail as u32, ..arc }));
    let homeward = Tree::of(&PathGraph {
        arcs: Lists::grouped(graph.arcs.len(), reversed),
        starts: graph.ends.clone(),
        ends: Vec::new(),
    });
    let mut choices: Vec<u32> = graph.starts.iter().map(|start| start.0).collect();
    for taken in 0..=first.len() {
        let is_own = |node: &u32| first.get(taken) == Some(&states.cell(*node));
        if let Some(onward) = choices.iter().filter(|node| !is_own(node)).find_map(|&node| homeward.path_to(node)) {
            let onward = survey.cells(&onward).into_iter().rev();
            return Ok(Some(Solution::Route(first[..taken].iter().copied().chain(onward).collect())));
        }
        let Some(node) = choices.iter().copied().find(is_own) else { break };
        if taken + 1 < first.len() && homeward.is_root(node) {
            return Ok(Some(Solution::Route(first[..=taken].to_vec())));
        }
        choices = graph.arcs[node as usize].iter().map(|arc| arc.head).collect();
    }
    Ok(None)
}
