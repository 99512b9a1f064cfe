//! One query on a placement. Its models are built when a strategy first asks for them, and kept for the next.

use std::rc::Rc;

use gridproof_models::obstacle::Obstacle;
use gridproof_models::outcome::{Ask, Unfinished};
use gridproof_models::play::Counter;
use gridproof_models::quadratic::Program;
use gridproof_models::rules::Place;

use super::frontier::Frontier;
use crate::context::{Context, Notes, Stop};
use crate::ground::grounder::Grounder;
use crate::options::Backend;
use crate::prove::Trace;
use crate::recognise::attempt::{Attempt, Miss, pass};
use crate::recognise::conflicts::Conflicts;
use crate::recognise::gains::Gains;
use crate::search::alarms;

/// So many solutions are quickly found one by one.
const FEW_SOLUTIONS: i64 = 16;
pub(super) const SEARCH_IS_SOONER: &str = "a solution or a few will do, which a search finds sooner";

pub(crate) struct PlaceTask<'a> {
    pub context: Context<'a>,
    pub place: &'a Place,
    pub ask: Ask,
    grounder: Option<Grounder<'a>>,
    conflicts: Option<Result<Conflicts, String>>,
    program: Option<Result<Rc<Program>, &'static str>>,
    pub(super) frontier: Frontier,
    pub trace: Trace,
    /// How far a brief search got before it gave way.
    pub(super) head_start: Option<Box<Unfinished>>,
}

impl<'a> PlaceTask<'a> {
    pub fn new(context: Context<'a>, place: &'a Place, ask: Ask) -> Self {
        let (grounder, conflicts, program, frontier, trace, head_start) = Default::default();
        Self { context, place, ask, grounder, conflicts, program, frontier, trace, head_start }
    }

    /// Whether a solution or a few will do, and `auto` is free to find them by a search.
    pub fn wants_any(&self) -> Result<bool, Stop> {
        let query = &self.context.game.queries[self.ask.query];
        let are_few = matches!(Counter::of(self.context.game, query)?, None | Some(Counter::UpTo(..=FEW_SOLUTIONS)));
        let are_alike = query.demands().iter().all(|stage| stage.is_filter() || stage.is_flat());
        Ok(self.context.budget.backend() == Backend::Auto && are_few && are_alike)
    }

    pub fn program(&mut self, notes: &mut Notes) -> Attempt<Rc<Program>> {
        // Puzzles that fill cells with numbers seldom have such a structure, and take as long to read as to solve.
        let has_numbers = self.place.shapes.is_none() && self.context.game.range(self.place.pieces())?.nth(1).is_some();
        if has_numbers && self.wants_any()? {
            return Err(pass(SEARCH_IS_SOONER));
        }
        let read = || match Program::of(self.context.game, self.place, self.ask, self.context.replies) {
            Err(Obstacle::Form(why)) => Ok(Err(why)),
            program => program.map(|program| Ok(Rc::new(program))),
        };
        let known = self.program.take().map_or_else(|| notes.lower(read), Ok)?;
        self.program.insert(known).clone().map_err(pass)
    }

    pub fn take_grounder(&mut self, notes: &mut Notes) -> Result<Grounder<'a>, Stop> {
        self.grounder.take().map_or_else(|| notes.lower(|| alarms::ground(self.context, self.place)), Ok)
    }

    fn grounder(&mut self, notes: &mut Notes) -> Result<&mut Grounder<'a>, Stop> {
        let grounder = self.take_grounder(notes)?;
        Ok(self.grounder.insert(grounder))
    }

    pub fn conflicts(&mut self, notes: &mut Notes) -> Attempt<&Conflicts> {
        let known = match self.conflicts.take() {
            Some(known) => known,
            None => match self.recognise_conflicts(notes) {
                Ok(conflicts) => Ok(conflicts),
                Err(Miss::Pass(why)) => Err(why),
                Err(stop) => return Err(stop),
            },
        };
        self.conflicts.insert(known).as_ref().map_err(pass)
    }

    pub fn recognise_conflicts(&mut self, notes: &mut Notes) -> Attempt<Conflicts> {
        let (context, place) = (self.context, self.place);
        let gains = Gains::of(context, place, self.ask)?;
        let model = if place.require.is_empty() { None } else { Some(&self.grounder(notes)?.model) };
        let conflicts = notes.lower(|| Conflicts::of(context, place, gains, model))?;
        if model.is_some() {
            notes.say("requirements", "they amount to pairwise conflicts");
        }
        notes.size("nodes", conflicts.cells.len());
        notes.size("cliques", conflicts.graph.cliques.len());
        conflicts.graph.check_gains()?;
        context.budget.check()?;
        Ok(conflicts)
    }
}
