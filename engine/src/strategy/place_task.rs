//! One query on a placement. Its models are built when a strategy first asks for them, and kept for the next.

use std::rc::Rc;

use gridproof_models::obstacle::Obstacle;
use gridproof_models::outcome::Ask;
use gridproof_models::quadratic::Program;
use gridproof_models::rules::Place;

use super::frontier::Frontier;
use crate::context::{Context, Notes, Stop};
use crate::ground::grounder::Grounder;
use crate::recognise::attempt::{Attempt, Miss, pass};
use crate::recognise::conflicts::Conflicts;
use crate::recognise::gains::Gains;
use crate::search::alarms;

pub(crate) struct PlaceTask<'a> {
    pub context: Context<'a>,
    pub place: &'a Place,
    pub ask: Ask,
    grounder: Option<Grounder<'a>>,
    conflicts: Option<Result<Conflicts, String>>,
    program: Option<Result<Rc<Program>, &'static str>>,
    pub(super) frontier: Frontier,
}

impl<'a> PlaceTask<'a> {
    pub fn new(context: Context<'a>, place: &'a Place, ask: Ask) -> Self {
        Self { context, place, ask, grounder: None, conflicts: None, program: None, frontier: Frontier::default() }
    }

    pub fn program(&mut self, notes: &mut Notes) -> Attempt<Rc<Program>> {
        let read = || match Program::of(self.context.game, self.place, self.ask, self.context.replies) {
            Err(Obstacle::Form(why)) => Ok(Err(why)),
            program => program.map(|program| Ok(Rc::new(program))),
        };
        let known = self.program.take().map_or_else(|| notes.lower(read), Ok)?;
        self.program.insert(known).clone().map_err(pass)
    }

    pub fn grounder(&mut self, notes: &mut Notes) -> Result<&mut Grounder<'a>, Stop> {
        let grounder =
            self.grounder.take().map_or_else(|| notes.lower(|| alarms::ground(self.context, self.place)), Ok)?;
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
        Ok(conflicts)
    }
}
