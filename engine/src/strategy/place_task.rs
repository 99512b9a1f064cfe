//! One query on a placement. Its models are built when a strategy first asks for them, and kept for the next.

use gridproof_models::outcome::Ask;
use gridproof_models::rules::Place;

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
}

impl<'a> PlaceTask<'a> {
    pub fn new(context: Context<'a>, place: &'a Place, ask: Ask) -> Self {
        Self { context, place, ask, grounder: None, conflicts: None }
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
