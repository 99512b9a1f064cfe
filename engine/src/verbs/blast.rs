//! Blasts: a plan of side steps where that meets the bound, and a search where it does not.

use gridproof_models::cell_set::CellSet;
use gridproof_models::error::ErrorKind;
use gridproof_models::generic::ReachGraph;
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::outcome::{Ask, Certificate, Finding, Run, Solution, Unfinished, Value};
use gridproof_models::play::Replay;
use gridproof_models::rules::Blast;
use gridproof_models::stencil::{Figure, Stencil};

use super::Solver;
use crate::context::{Context, Notes, Stop};
use crate::graph::firing::{self, Plan};
use crate::graph::stock;
use crate::linear;
use crate::lower::{blasts, programs};
use crate::options::Backend;

pub(crate) struct Blaster<'a>(pub &'a Blast);

impl Solver for Blaster<'_> {
    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        let (blast, backend) = (self.0, context.budget.backend());
        let found = |gain, runs, certificate| Finding {
            ask,
            value: Value::Int(gain),
            solution: Some(Solution::Blasts(runs)),
            certificate,
        };
        let unfinished = |reason, gain, bound, runs| {
            Stop::Limit(Box::new(Unfinished {
                ask: None,
                reason,
                best: Some(gain),
                bound: Some(bound),
                solution: Some(Solution::Blasts(runs)),
            }))
        };
        notes.say("model", "a reachability graph with gain accounting: a blast opens the cells that it clears");
        if backend == Backend::Auto
            && let Some((plan, bound)) = by_lossless_blasts(context, blast, notes)?
        {
            notes.ran("petgraph::Bfs", "the least wasteful first blast, then every blast that wastes nothing");
            return Ok(found(plan.gain, runs(&plan), Some(Certificate::FirstLoss { rim_only: true, bound })));
        }
        let is_tuned = matches!(backend, Backend::Auto | Backend::Kernel);
        let stepping = if is_tuned { side_steps(context, blast, notes)? } else { None };
        if let Some((gain, bound, runs)) = stepping.clone().filter(|(gain, bound, _)| gain == bound) {
            notes.ran(
                "kernel::side_steps",
                "a side step from a blast wastes nothing new, so the least wasteful first blast, then side steps",
            );
            return Ok(found(gain, runs, Some(Certificate::FirstLoss { rim_only: false, bound })));
        }
        let graph = match (notes.lower(|| blasts::graph(context, blast)), stepping) {
            (Err(Stop::Error(error)), Some((gain, bound, runs))) if error.kind() == ErrorKind::TooLarge => {
                return Err(unfinished(format!("an exact search would have {}", error.message()), gain, bound, runs));
            }
            (graph, _) => graph?,
        };
        notes.size("nodes", graph.gains.len());
        notes.size("edges", graph.collects.items().len() + graph.wastes.items().len());
        let bound = firing::bound(&graph);
        let plan = match backend {
            Backend::Ilp => by_program(context, &graph, notes)?,
            Backend::Petgraph => {
                notes.ran("petgraph::Bfs", "lossless blasts at once, and a search over the lossy ones");
                stock::fire(&graph, bound, context.budget)
            }
            Backend::Auto | Backend::Kernel => {
                notes.ran(
                    "kernel::branch_and_bound",
                    "lossless blasts at once, and branch and bound over the lossy ones",
                );
                firing::search(&graph, bound, context.budget)
            }
            other => return Err(Stop::unsupported(format!("`{other}` is for placements"))),
        };
        let runs = runs(&plan);
        if let Some(spent) = plan.spent {
            return Err(unfinished(spent.0, plan.gain, bound, runs));
        }
        let certified = plan.gain == bound && backend != Backend::Ilp;
        if plan.gain < bound {
            notes.say(
                "bound",
                format!(
                    "the best plan falls short of the bound, {bound}, so it is the search's word that none is better"
                ),
            );
        }
        Ok(found(plan.gain, runs, certified.then_some(Certificate::FirstLoss { rim_only: true, bound })))
    }
}

fn runs(plan: &Plan) -> Vec<Run> {
    plan.order.iter().map(|&node| Run::single(Cell::new(node as usize))).collect()
}

/// On a small graph, the plan that wastes nothing after its first blast, and the bound, if it meets that.
fn by_lossless_blasts(context: Context, blast: &Blast, notes: &mut Notes) -> Result<Option<(Plan, i64)>, Stop> {
    const SMALL: usize = 50_000;
    let size = context.game.board.size();
    let edges = blast.stencils().map_or(size.area().saturating_pow(2), |(clears, _)| clears.pairs(size, size.area()));
    if !context.budget.wants_petgraph(edges.max(size.area() * 16), SMALL) {
        return Ok(None);
    }
    let graph = notes.lower(|| blasts::graph(context, blast))?;
    notes.size("nodes", graph.gains.len());
    notes.size("edges", graph.collects.items().len() + graph.wastes.items().len());
    let bound = firing::bound(&graph);
    Ok(Some((stock::fire_within(&graph, bound, 2, context.budget), bound)).filter(|(plan, _)| plan.gain == bound))
}

fn by_program(context: Context, graph: &ReachGraph, notes: &mut Notes) -> Result<Plan, Stop> {
    let (model, nodes) = (notes.lower(|| programs::firing(graph))?, graph.gains.len());
    notes.size("variables", model.variables);
    notes.size("constraints", model.constraints.len());
    let search = linear::search(&model, model.variables, context.budget, &|best, bound| {
        context.budget.report(best, Some(bound))
    })?;
    notes.ran(search.solver, "an integer program over the order of blasts");
    let values = search.best.map(|best| best.values).unwrap_or_default();
    let order: Vec<u32> = values
        .iter()
        .take(nodes * nodes)
        .enumerate()
        .filter(|(_, fires)| **fires)
        .map(|(index, _)| (index % nodes) as u32)
        .collect();
    // A program stopped early may not claim all that its order collects.
    let (mut gain, mut open) = (0, vec![false; nodes]);
    for &node in &order {
        gain += graph.collects[node as usize]
            .iter()
            .filter(|&&other| !open[other as usize])
            .map(|&other| graph.gains[other as usize])
            .sum::<i64>();
        graph.opens(node as usize).for_each(|other| open[other] = true);
    }
    Ok(Plan { order, gain, spent: search.spent })
}

/// If a blast clears its side neighbours and all that blasts there would waste: a plan that loses only what the
/// least wasteful first blast does, with its gain and the bound.
fn side_steps(context: Context, blast: &Blast, notes: &mut Notes) -> Result<Option<(i64, i64, Vec<Run>)>, Stop> {
    let (game, size) = (context.game, context.game.board.size());
    let Some((clears, wastes)) = blast.stencils() else { return Ok(None) };
    // Offsets that fit on no board of this size have been dropped from the stencils, and are not missed.
    let fitting = Stencil::figure(Figure::Square, i64::MAX, size);
    let is_lossless =
        |step: Offset| wastes.moved(step).or(&Stencil::of([step, Offset::HERE])).and(&fitting).minus(clears).is_empty();
    if !Offset::SIDES.into_iter().all(is_lossless) {
        return Ok(None);
    }
    let field = notes.lower(|| game.field(blast))?;
    let Some((loss, first)) = game.opening(blast)? else { return Ok(Some((0, 0, Vec::new()))) };
    let bound = field.total - loss;
    notes.size("nodes", size.area());
    if field.breaks.len() == size.area() {
        return Ok(Some((bound, bound, comb(size, first, clears))));
    }
    let (runs, mut replay) = (flood(&field.breaks, first), Replay::new(game, blast)?);
    runs.iter().try_for_each(|&run| replay.run(run).map(drop))?;
    Ok(Some((replay.score(), bound, runs)))
}

/// Runs that reach every cell: along the column of `first`, and from there along rows as far apart as a blast is tall.
fn comb(size: Size, first: Cell, clears: &Stencil) -> Vec<Run> {
    let (row, col) = size.position(first);
    let reach = |sign: i32| (1..).take_while(|&rows| clears.contains(Offset::new(sign * rows, 0))).count();
    let (above, below) = (reach(-1), reach(1));
    let run = |from: (usize, usize), to: (usize, usize)| Run {
        first: size.cell(from.0, from.1),
        last: size.cell(to.0, to.1),
    };
    let teeth = (0..size.rows).step_by(above + 1 + below).map(|top| (top + above).min(size.rows - 1));
    let teeth = teeth.flat_map(|row| [0, size.cols - 1].map(|end| run((row, col), (row, end))));
    let runs = [0, size.rows - 1].map(|end| run((row, col), (end, col))).into_iter().chain(teeth);
    [Run::single(first)].into_iter().chain(runs.filter(|run| run.first != run.last)).collect()
}

/// Runs through every cell of `open` that side steps lead to from `first`, each beginning beside an earlier blast.
fn flood(open: &CellSet, first: Cell) -> Vec<Run> {
    let (size, mut left) = (open.size(), open.clone());
    let (mut runs, mut pending) = (vec![Run::single(first)], Vec::from_iter(size.sides(first)));
    left.remove(first);
    while let Some(seed) = pending.pop() {
        if !left.contains(seed) {
            continue;
        }
        for step in [Offset::LEFT, Offset::RIGHT] {
            let cells: Vec<Cell> =
                std::iter::successors(Some(seed), |&cell| size.step(cell, step).filter(|&next| left.contains(next)))
                    .collect();
            runs.push(Run { first: seed, last: cells[cells.len() - 1] });
            for cell in cells {
                left.remove(cell);
                pending.extend(
                    [Offset::UP, Offset::DOWN]
                        .into_iter()
                        .filter_map(|step| size.step(cell, step))
                        .filter(|&next| left.contains(next)),
                );
            }
        }
    }
    runs
}
