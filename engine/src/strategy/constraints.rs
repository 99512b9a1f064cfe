//! Placements with no structure: the constraint model, by SAT and ILP.

use std::sync::Arc;

use gridproof_models::expr::Viewpoint;
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{Constraint, LinearModel};
use gridproof_models::outcome::{Ask, Finding, Placement, Solution, Value};
use gridproof_models::play::Counter;
use gridproof_models::refutation::Premise;
use gridproof_models::rules::Role;
use gridproof_models::rules::query::Stage;

use super::place_task::PlaceTask;
use crate::context::{Context, Notes, Stop};
use crate::encode;
use crate::ground::formula::Sum;
use crate::ground::grounder::Grounder;
use crate::ground::model::Origin;
use crate::prove::{Draft, Lead, Sought, Trace, claims};
use crate::recognise::attempt::Attempt;
use crate::search::alarms;
use crate::search::race::{self, Solutions};
use crate::search::sat::Sat;

pub(super) fn attempt(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let layers = task.place.decided.iter().filter(|layer| layer.on.constant() != Some(0));
    let subjects = Vec::from_iter(layers.map(|layer| match layer.role {
        Role::Pieces => "each cell and piece",
        Role::Links => "each line between two cells",
        Role::Joins { .. } => "whether two neighbours share a region",
    }));
    let (context, ask, grounder) = (task.context, task.ask, task.take_grounder(notes)?);
    let subjects = if subjects.is_empty() { "nothing".into() } else { subjects.join(", and for ") };
    notes.say("model", format!("linear constraints, with a variable for {subjects}"));
    if !cfg!(feature = "ilp") {
        notes.say("build", "this gridproof was built without the `ilp` feature, so SAT works alone");
    }
    let mut stages = Stages { context, ask, grounder, claims: Vec::new(), placements: Vec::new(), rival: None };
    let finding = Viewpoint::asking(ask, |asker| stages.run(&asker.member(asker.cell), notes))?;
    let Stages { grounder, claims, placements, rival, .. } = stages;
    let glossary = Arc::new(grounder.into_glossary());
    let sought = rival.map(|(second, lead)| Sought { second, lead, glossary: glossary.clone() });
    task.trace = Trace { draft: Some(Draft::Search { glossary, claims, placements }), sought };
    Ok(finding)
}

/// One query on its way through its stages.
struct Stages<'a> {
    context: Context<'a>,
    ask: Ask,
    grounder: Grounder<'a>,
    /// What its [proof](Draft::Search) is to be made of.
    claims: Vec<(usize, bool, Lead)>,
    placements: Vec<Placement>,
    /// What a warm solver found when it looked for a second solution.
    rival: Option<(Option<Solution>, Lead)>,
}

impl Stages<'_> {
    fn run(&mut self, view: &Viewpoint, notes: &mut Notes) -> Result<Finding, Stop> {
        let query = &self.context.game.queries[self.ask.query];
        let counter = Counter::of(self.context.game, query)?;
        let value = if counter.is_some() { Value::Int(0) } else { Value::Nothing };
        let none = Finding { ask: self.ask, value, solution: None, certificate: None };
        for (place, stage) in query.stages.iter().enumerate() {
            let Stage::Best(sense, objective) = stage else {
                notes.lower(|| alarms::require(&mut self.grounder, claims::stage(place), stage.expr(), view))?;
                continue;
            };
            let sum = notes.lower(|| alarms::sum(&mut self.grounder, objective, view))?;
            let decides = place + 1 == query.stages.len() && counter.is_none();
            let Some((best, leader)) = self.optimise(place, *sense, &sum, decides, notes)? else { return Ok(none) };
            if decides {
                self.placements.clear();
                return Ok(Finding { value: Value::Int(best), solution: Some(Solution::Placement(leader)), ..none });
            }
            self.placements = vec![leader];
            self.grounder.add_for(claims::stage(place), claims::as_good_as(&sum, *sense, best, false));
        }
        self.count(counter.unwrap_or(Counter::Exact), none, notes)
    }

    /// The model so far, and the origins of its constraints if its search is to keep a journal.
    fn encoded(&self, notes: &mut Notes) -> (LinearModel, Option<Vec<Origin>>) {
        let linear = notes.lower(|| encode::linear::of(&self.grounder.model));
        notes.measure(&linear);
        (linear, self.grounder.is_provable().then(|| encode::linear::origins(&self.grounder.model)))
    }

    /// Adds every solution to `finding`.
    fn count(&mut self, counter: Counter, mut finding: Finding, notes: &mut Notes) -> Result<Finding, Stop> {
        let ((linear, origins), decisions, budget) =
            (self.encoded(notes), &self.grounder.model.decisions, self.context.budget);
        let (mut solutions, mut found) =
            (Solutions::of(&linear, origins.as_deref(), decisions.variables(), budget)?, Vec::new());
        notes.ran(solutions.solver(), "placements are counted one by one, each ruled out in turn");
        while counter != Counter::UpTo(found.len() as i64) {
            // The clause that rules a placement out is as long as the board.
            let room = budget.hold(found.len() * (1 + decisions.variables() / 64));
            match solutions.next()?.and_then(|next| room.map(|()| next)) {
                Ok(Some(values)) => found.push(decisions.placement(&values)),
                Ok(None) => {
                    let stages = self.context.game.queries[self.ask.query].stages.len();
                    self.claims.push((stages, false, Lead::of(solutions.sat, None)));
                    break;
                }
                Err(spent) => {
                    let count = Some(found.len() as i64);
                    return Err(Stop::short(spent, count, None, found.into_iter().next().map(Solution::Placement)));
                }
            }
            counter.add(&mut finding.value, &Value::Int(1));
            budget.report(Some(found.len() as i64), None);
        }
        finding.solution = found.first().cloned().map(Solution::Placement);
        if !found.is_empty() {
            self.placements = found;
        }
        Ok(finding)
    }

    /// The best value of `sum`, which is the stage at `place`, and a placement that has it. What a limit cuts short is
    /// worth reporting if it `decides` the ask.
    fn optimise(
        &mut self,
        place: usize,
        sense: Sense,
        sum: &Sum,
        decides: bool,
        notes: &mut Notes,
    ) -> Result<Option<(i64, Placement)>, Stop> {
        let ((mut linear, origins), decisions, budget) =
            (self.encoded(notes), &self.grounder.model.decisions, self.context.budget);
        linear.objective = sum.terms.iter().map(|&(weight, literal)| (sense.sign() * weight, literal)).collect();
        let (value, goal) = (|gain: i64| sum.constant + sense.sign() * gain, claims::stage(place));
        let report = |best: Option<i64>, bound| budget.report(best.map(value), Some(value(bound)));
        let mut search = race::proving(&linear, (origins.as_deref(), goal), decisions.variables(), budget, &report)?;
        if let Some(spent) = search.spent {
            let (best, solution) = search.best.map(|best| (value(best.gain), decisions.solution(&best.values))).unzip();
            let bound = (!sum.terms.is_empty()).then(|| value(search.bound));
            return Err(if decides { Stop::short(spent, best, bound, solution) } else { spent.into() });
        }
        notes.ran(search.solver, "no structure applies, so a general solver");
        let Some(best) = search.best else {
            self.claims.push((place, false, Lead::of(search.sat, None)));
            return Ok(None);
        };
        let (leader, is_refuted) =
            (decisions.placement(&best.values), search.sat.as_ref().is_some_and(|sat| sat.is_refuted));
        // A solver that has ruled out the best and nothing else is quick to find a rival, with what it has learnt.
        let warm =
            search.sat.as_mut().filter(|sat| decides && budget.expects_rival() && sat.has_found_only(&best.values));
        let second = warm
            .and_then(|sat| self.second(sat, goal, claims::as_good_as(sum, sense, value(best.gain), false), &leader));
        let lead = Lead::of(search.sat, Some(Premise::Stage(place as u32)));
        self.rival = second.map(|second| (second, lead.meeting(Premise::Other(0))));
        let lead = if is_refuted { lead } else { Lead::bound(linear, origins, best.gain, goal) };
        self.claims.push((place + 1, true, lead));
        Ok(Some((value(best.gain), leader)))
    }

    /// A solution besides the `first` that is as good, if there is one; `None` if there is no time to tell.
    fn second(&self, sat: &mut Sat, goal: Origin, as_good: Constraint, first: &Placement) -> Option<Option<Solution>> {
        let decisions = &self.grounder.model.decisions;
        if !self.context.game.queries[self.ask.query].breaks_ties {
            sat.add_for(goal, &as_good);
        }
        sat.add_for(Origin::Claim(Premise::Other(0)), &decisions.other_than(first));
        sat.solve(&[]).ok().map(|second| second.map(|values| decisions.solution(&values)))
    }
}
