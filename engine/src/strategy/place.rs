//! Placements: structure first, and linear constraints for whatever has none.

use gridproof_models::outcome::{Ask, Finding};
use gridproof_models::rules::Place;

use super::place_task::PlaceTask;
use super::table::{self, Strategy};
use super::{constraints, packing};
use crate::context::{Context, Notes, Stop};
use crate::options::Backend::{Auto, Ilp, Kernel, Petgraph, Sat};
use crate::recognise::attempt::Attempt;
use crate::solver::Solver;

type Method = fn(&mut PlaceTask, &mut Notes) -> Attempt<Finding>;

const STRATEGIES: &[Strategy<Method>] = &[
    Strategy { name: "leaper", backends: &[Auto, Kernel], attempt: packing::leaper },
    Strategy { name: "bipartite", backends: &[Auto, Petgraph, Kernel], attempt: packing::bipartite },
    Strategy { name: "lines", backends: &[Auto, Petgraph, Kernel], attempt: packing::lines },
    Strategy { name: "assignment", backends: &[Auto, Kernel], attempt: packing::assignment },
    Strategy { name: "constraints", backends: &[Auto, Ilp, Sat], attempt: constraints::attempt },
];

pub(super) struct PlaceSolver<'a>(pub &'a Place);

impl Solver for PlaceSolver<'_> {
    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        let mut task = PlaceTask::new(context, self.0, ask);
        let because = "the puzzle is not the best gain on a bipartite conflict graph";
        table::first(STRATEGIES, context.budget.backend(), because, notes, |attempt, notes| attempt(&mut task, notes))
    }
}
