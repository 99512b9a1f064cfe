//! Placements: structure first, and linear constraints for whatever has none.

use std::cell::Cell;
use std::time::Duration;

use gridproof_models::outcome::{Ask, Finding, Unfinished};
use gridproof_models::rules::Place;

use super::frontier::Frontier;
use super::place_task::{PlaceTask, SEARCH_IS_SOONER};
use super::table::{self, Strategy};
use super::{constraints, packing, programs};
use crate::context::{Context, Notes, Stop};
use crate::options::Backend::{Auto, Ilp, Kernel, Petgraph, Sat};
use crate::prove::Trace;
use crate::recognise::attempt::{Attempt, Miss, pass};
use crate::solver::Solver;

type Method = fn(&mut PlaceTask, &mut Notes) -> Attempt<Finding>;

const STRATEGIES: &[Strategy<Method>] = &[
    Strategy { name: "leaper", backends: &[Auto, Kernel], attempt: packing::leaper },
    Strategy { name: "bipartite", backends: &[Auto, Petgraph, Kernel], attempt: packing::bipartite },
    Strategy { name: "lines", backends: &[Auto, Petgraph, Kernel], attempt: packing::lines },
    Strategy { name: "assignment", backends: &[Auto, Kernel], attempt: packing::assignment },
    Strategy { name: "matching", backends: &[Auto, Petgraph, Kernel], attempt: programs::matching },
    Strategy { name: "pair costs", backends: &[Auto, Petgraph, Kernel], attempt: programs::pair_costs },
    Strategy { name: "quotas", backends: &[Auto, Kernel], attempt: programs::quotas },
    Strategy { name: "frontier", backends: &[Auto, Kernel], attempt: by_frontier },
    Strategy { name: "constraints", backends: &[Auto, Ilp, Sat], attempt: constraints::attempt },
];

/// How long a search may take to count, and to optimise, before a large frontier is gone on with.
const BRIEF_COUNT: Duration = Duration::from_millis(200);
const BRIEF_OPTIMUM: Duration = Duration::from_secs(3);

pub(super) struct PlaceSolver<'a> {
    pub place: &'a Place,
    pub frontier: Frontier,
    pub trace: Trace,
}

impl Solver for PlaceSolver<'_> {
    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        let mut task = PlaceTask::new(context, self.place, ask);
        task.frontier = std::mem::take(&mut self.frontier);
        let because = "the puzzle has no structure that this back end has an algorithm for";
        let finding = table::first(STRATEGIES, context.budget.backend(), because, notes, |attempt, notes| {
            context.budget.check()?;
            attempt(&mut task, notes)
        });
        (self.frontier, self.trace) = (task.frontier, task.trace);
        finding.map_err(|stop| match (stop, task.head_start) {
            (Stop::Limit(last), Some(earlier)) if last.best.is_none() => {
                Stop::Limit(Box::new(Unfinished { reason: last.reason, ..*earlier }))
            }
            (stop, _) => stop,
        })
    }

    fn trace(&mut self) -> Trace {
        std::mem::take(&mut self.trace)
    }
}

fn by_frontier(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let (context, place, ask) = (task.context, task.place, task.ask);
    let (query, is_auto) = (&context.game.queries[ask.query], context.budget.backend() == Auto);
    if task.wants_any()? {
        return Err(pass(SEARCH_IS_SOONER));
    }
    // A puzzle with many clues can have a vast frontier and yet few solutions, and the ILP proves some optima at once.
    let (trace, head_start) = (Cell::new(Trace::default()), Cell::new(None));
    let briefly = |notes: &mut Notes| {
        let (time, room) = if query.tally.is_some() {
            (BRIEF_COUNT, 64 + context.game.board.size().area() / 2)
        } else {
            (BRIEF_OPTIMUM, usize::MAX)
        };
        let (budget, mut own) = (&context.budget.within(room).for_at_most(time), notes.clone());
        let mut task = PlaceTask::new(Context { budget, ..context }, place, ask);
        let finding = match constraints::attempt(&mut task, &mut own) {
            Err(Miss::Stop(Stop::Limit(unfinished))) if unfinished.best.is_some() => {
                head_start.set(Some(unfinished));
                return None;
            }
            finding => finding.ok()?,
        };
        *notes = own;
        trace.set(task.trace);
        Some(finding)
    };
    let finding = task.frontier.attempt(context, ask, notes, is_auto.then_some(&briefly));
    task.head_start = head_start.take();
    finding.inspect(|_| task.trace = trace.take())
}
