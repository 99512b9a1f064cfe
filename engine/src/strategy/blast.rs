//! Blasts: a plan that is easy to find where that meets the bound, and a search where it does not.

use gridproof_models::error::ErrorKind;
use gridproof_models::generic::ReachGraph;
use gridproof_models::grid::Cell;
use gridproof_models::id::Node;
use gridproof_models::outcome::{Ask, Certificate, Finding, Run, Solution, Value};
use gridproof_models::play::{Field, Replay};
use gridproof_models::rules::Blast;

use super::table::{self, Strategy};
use crate::context::{Context, Notes, Stop};
use crate::encode::programs;
use crate::graph::firing::{self, FiringOrder};
use crate::graph::petgraph;
use crate::ground::blasts;
use crate::options::Backend::{Auto, Ilp, Kernel, Petgraph};
use crate::options::Spent;
use crate::prove::{Draft, Trace};
use crate::recognise::attempt::{Attempt, pass};
use crate::recognise::side_steps;
use crate::search::race;
use crate::solver::Solver;

type Method = fn(&mut BlastTask, &mut Notes) -> Attempt<Finding>;

const STRATEGIES: &[Strategy<Method>] = &[
    Strategy { name: "lossless blasts", backends: &[Auto], attempt: by_lossless_blasts },
    Strategy { name: "side steps", backends: &[Auto, Kernel], attempt: by_side_steps },
    Strategy { name: "branch and bound", backends: &[Auto, Kernel], attempt: by_branch_and_bound },
    Strategy { name: "every order", backends: &[Petgraph], attempt: by_every_order },
    Strategy { name: "integer program", backends: &[Ilp], attempt: by_program },
];

pub(super) struct BlastSolver<'a>(pub &'a Blast, pub Trace);

impl Solver for BlastSolver<'_> {
    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        notes.say("model", "a reachability graph with gain accounting: a blast opens the cells that it clears");
        let field = notes.lower(|| context.game.field(self.0))?;
        let mut task = BlastTask { context, blast: self.0, ask, field: &field, fallback: None, trace: &mut self.1 };
        let because = "`sat` is for placements";
        table::first(STRATEGIES, context.budget.backend(), because, notes, |attempt, notes| attempt(&mut task, notes))
    }

    fn trace(&mut self) -> Trace {
        std::mem::take(&mut self.1)
    }
}

struct BlastTask<'a> {
    context: Context<'a>,
    blast: &'a Blast,
    ask: Ask,
    field: &'a Field,
    /// The gain, bound and runs of a plan that fell short, to report if the graph is too large to search.
    fallback: Option<(i64, i64, Vec<Run>)>,
    trace: &'a mut Trace,
}

impl BlastTask<'_> {
    /// The graph, and a gain that no order beats.
    fn graph(&mut self, notes: &mut Notes) -> Result<(ReachGraph, i64), Stop> {
        let graph = match (notes.lower(|| blasts::graph(self.context, self.blast, self.field)), self.fallback.take()) {
            (Err(Stop::Error(error)), Some((gain, bound, runs))) if error.kind() == ErrorKind::TooLarge => {
                let spent = Spent(format!("an exact search would have {}", error.message()));
                return Err(Stop::short(spent, Some(gain), Some(bound), Some(Solution::Blasts(runs))));
            }
            (graph, _) => graph?,
        };
        notes.size("nodes", graph.gains.len());
        notes.size("edges", graph.edges());
        let bound = firing::bound(&graph);
        Ok((graph, bound))
    }

    /// The finding of a search that has ended.
    fn finding(&self, best: FiringOrder, bound: i64, notes: &mut Notes) -> Attempt<Finding> {
        let runs = best.order.iter().map(|node| Run::single(Cell::new(node.index()))).collect();
        let solution = Some(Solution::Blasts(runs));
        if let Some(spent) = best.spent {
            return Err(Stop::short(spent, Some(best.gain), Some(bound), solution).into());
        }
        if best.gain < bound {
            notes.say("bound", format!("the best plan falls short of the bound, {bound}"));
        }
        let certificate = (best.gain == bound).then_some(Certificate::FirstLoss { rim_only: true, bound });
        Ok(Finding { ask: self.ask, value: Value::Int(best.gain), solution, certificate })
    }
}

/// On a small graph, the plan that wastes nothing after its first blast.
fn by_lossless_blasts(task: &mut BlastTask, notes: &mut Notes) -> Attempt<Finding> {
    const SMALL: usize = 50_000;
    let (size, stencils) = (task.context.game.board.size(), task.blast.stencils());
    let edges = stencils.map_or(size.area().saturating_pow(2), |(clears, _)| clears.pairs(size, size.area()));
    if edges.max(size.area() * 16) > SMALL {
        return Err(pass("the graph is too large for petgraph"));
    }
    let (graph, bound) = task.graph(notes)?;
    let best = petgraph::fire(&graph, bound, 2, task.context.budget);
    if best.gain != bound {
        return Err(pass("they fall short of the bound"));
    }
    notes.ran("petgraph::Bfs", "the least wasteful first blast, then every blast that wastes nothing");
    task.finding(FiringOrder { spent: None, ..best }, bound, notes)
}

/// A plan that loses only what the least wasteful first blast does, with no graph written out.
fn by_side_steps(task: &mut BlastTask, notes: &mut Notes) -> Attempt<Finding> {
    let (game, field, size) = (task.context.game, task.field, task.context.game.board.size());
    let (clears, opening) = (side_steps::of(task.blast, size)?, game.opening(task.blast, field)?);
    let bound = opening.map_or(0, |(loss, _)| field.total - loss);
    notes.size("nodes", size.area());
    let runs = match opening {
        None => Vec::new(),
        Some((_, first)) if field.breaks.len() == size.area() => side_steps::comb(size, first, clears),
        Some((_, first)) => {
            let (runs, mut replay) = (side_steps::flood(&field.breaks, first), Replay::new(game, task.blast, field));
            runs.iter().try_for_each(|&run| replay.run(run).map(drop))?;
            if replay.score() != bound {
                task.fallback = Some((replay.score(), bound, runs));
                return Err(pass("they do not reach all the gain"));
            }
            runs
        }
    };
    let why = "a side step from a blast wastes nothing new, so the least wasteful first blast, then side steps";
    notes.ran("kernel::side_steps", why);
    let certificate = Some(Certificate::FirstLoss { rim_only: false, bound });
    Ok(Finding { ask: task.ask, value: Value::Int(bound), solution: Some(Solution::Blasts(runs)), certificate })
}

fn by_branch_and_bound(task: &mut BlastTask, notes: &mut Notes) -> Attempt<Finding> {
    let (graph, bound) = task.graph(notes)?;
    notes.ran("kernel::branch_and_bound", "lossless blasts at once, and branch and bound over the lossy ones");
    let (best, tree) = firing::search(&graph, bound, task.context.budget);
    let tree = tree.into_iter().map(|(parent, node)| (parent, Cell::new(node.index()))).collect();
    task.trace.draft = (best.gain < bound).then_some(Draft::Ready(Certificate::Tree(tree)));
    task.finding(best, bound, notes)
}

fn by_every_order(task: &mut BlastTask, notes: &mut Notes) -> Attempt<Finding> {
    let (graph, bound) = task.graph(notes)?;
    notes.ran("petgraph::Bfs", "lossless blasts at once, and a search over the lossy ones");
    task.finding(petgraph::fire(&graph, bound, usize::MAX, task.context.budget), bound, notes)
}

/// The program assumes no theorem, so its finding cites none.
fn by_program(task: &mut BlastTask, notes: &mut Notes) -> Attempt<Finding> {
    let ((graph, bound), budget) = (task.graph(notes)?, task.context.budget);
    let (model, nodes) = (notes.lower(|| programs::firing(&graph))?, graph.gains.len());
    notes.measure(&model);
    let search = race::search(&model, model.variables, budget, &|best, bound| budget.report(best, Some(bound)))?;
    notes.ran(search.solver, "an integer program over the order of blasts");
    let fired = search.best.iter().flat_map(|best| (0..nodes * nodes).filter(|&variable| best.values[variable]));
    let (order, mut open) = (Vec::from_iter(fired.map(|variable| Node::new(variable % nodes))), vec![false; nodes]);
    // A program stopped early may not claim all that its order collects.
    let gain = order.iter().map(|&node| graph.fire(node, &mut open)).sum();
    Ok(Finding { certificate: None, ..task.finding(FiringOrder { order, gain, spent: search.spent }, bound, notes)? })
}
