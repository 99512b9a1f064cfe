//! Placements with no structure: the constraint model, by SAT and ILP.

use gridproof_models::expr::Viewpoint;
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{self, LinearModel};
use gridproof_models::grid::Cell;
use gridproof_models::outcome::{Ask, Certificate, Cover, Finding, Placement, Solution, Value};
use gridproof_models::play::Counter;
use gridproof_models::rules::query::Stage;
use gridproof_models::rules::{Place, Role};

use super::place_task::PlaceTask;
use crate::context::{Context, Notes, Stop};
use crate::encode;
use crate::ground::formula::Sum;
use crate::ground::grounder::Grounder;
use crate::ground::model::{Constraint, ConstraintModel};
use crate::options::Backend;
use crate::recognise::attempt::Attempt;
use crate::search::alarms;
use crate::search::race::{self, Solutions};

pub(super) fn attempt(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let layers = task.place.decided.iter().filter(|layer| layer.on.constant() != Some(0));
    let subjects = Vec::from_iter(layers.map(|layer| match layer.role {
        Role::Pieces => "each cell and piece",
        Role::Links => "each line between two cells",
        Role::Joins { .. } => "whether two neighbours share a region",
    }));
    let (context, ask, grounder) = (task.context, task.ask, task.grounder(notes)?);
    let subjects = if subjects.is_empty() { "nothing".into() } else { subjects.join(", and for ") };
    notes.say("model", format!("linear constraints, with a variable for {subjects}"));
    if !cfg!(feature = "ilp") {
        notes.say("build", "this gridproof was built without the `ilp` feature, so SAT works alone");
    }
    Ok(Viewpoint::asking(ask, |asker| by_stages(context, grounder, ask, &asker.member(asker.cell), notes))?)
}

fn by_stages(
    context: Context,
    grounder: &mut Grounder,
    ask: Ask,
    view: &Viewpoint,
    notes: &mut Notes,
) -> Result<Finding, Stop> {
    let query = &context.game.queries[ask.query];
    let counter = Counter::of(context.game, query)?;
    let value = if counter.is_some() { Value::Int(0) } else { Value::Nothing };
    let none = Finding { ask, value, solution: None, certificate: None };
    for (index, stage) in query.stages.iter().enumerate() {
        let Stage::Best(sense, objective) = stage else {
            notes.lower(|| alarms::require(grounder, stage.expr(), view))?;
            continue;
        };
        let sum = notes.lower(|| alarms::sum(grounder, objective, view))?;
        let decides = index + 1 == query.stages.len() && counter.is_none();
        let Some((best, solution)) = optimise(context, &grounder.model, *sense, &sum, decides.then_some(ask), notes)?
        else {
            return Ok(none);
        };
        if decides {
            return Ok(Finding { value: Value::Int(best), solution: Some(solution), ..none });
        }
        grounder.add(Constraint::Linear(as_good_as(&sum, *sense, best)));
    }
    count(context, &grounder.model, counter.unwrap_or(Counter::Exact), none, notes)
}

/// Adds every solution of `model` to `finding`.
fn count(
    context: Context,
    model: &ConstraintModel,
    counter: Counter,
    mut finding: Finding,
    notes: &mut Notes,
) -> Result<Finding, Stop> {
    let (linear, decisions, mut found) = (encoded(model, notes), &model.decisions, 0);
    let mut solutions = Solutions::of(&linear, decisions.variables(), context.budget)?;
    notes.ran(solutions.solver(), "placements are counted one by one, each ruled out in turn");
    while counter != Counter::UpTo(found) {
        // The clause that rules a placement out is as long as the board.
        let room = context.budget.hold(found as usize * (1 + decisions.variables() / 64));
        match solutions.next()?.and_then(|next| room.map(|()| next)) {
            Ok(None) => break,
            Ok(Some(values)) => _ = finding.solution.get_or_insert_with(|| decisions.solution(&values)),
            Err(spent) => return Err(Stop::short(spent, Some(found), None, finding.solution)),
        }
        found += 1;
        counter.add(&mut finding.value, &Value::Int(1));
        context.budget.report(Some(found), None);
    }
    Ok(finding)
}

fn encoded(model: &ConstraintModel, notes: &mut Notes) -> LinearModel {
    let linear = notes.lower(|| encode::linear::of(model));
    notes.measure(&linear);
    linear
}

fn as_good_as(sum: &Sum, sense: Sense, best: i64) -> generic::Constraint {
    sum.at_most(-sense.sign(), -sense.sign() * best).expect("an objective's range fits in 64 bits")
}

/// The best value of `sum` and a placement that has it. What a limit cuts short is worth reporting if it `decides` an
/// ask.
fn optimise(
    context: Context,
    model: &ConstraintModel,
    sense: Sense,
    sum: &Sum,
    decides: Option<Ask>,
    notes: &mut Notes,
) -> Result<Option<(i64, Solution)>, Stop> {
    let objective = sum.terms.iter().map(|&(weight, literal)| (sense.sign() * weight, literal)).collect();
    let linear = LinearModel { objective, ..encoded(model, notes) };
    let value = |gain: i64| sum.constant + sense.sign() * gain;
    let report = |best: Option<i64>, bound| context.budget.report(best.map(value), Some(value(bound)));
    let search = race::search(&linear, model.decisions.variables(), context.budget, &report)?;
    let best = search.best.map(|best| (value(best.gain), model.decisions.solution(&best.values)));
    if let Some(spent) = search.spent {
        let (best, solution) = best.unzip();
        return Err(if decides.is_some() {
            Stop::short(spent, best, (!sum.terms.is_empty()).then(|| value(search.bound)), solution)
        } else {
            spent.into()
        });
    }
    notes.ran(search.solver, "no structure applies, so a general solver");
    if let (Some(mut sat), Some(ask), Some((best, Solution::Placement(first)))) = (search.sat, decides, &best)
        && context.budget.expects_rival()
    {
        if !context.game.queries[ask.query].breaks_ties {
            sat.add(&as_good_as(sum, sense, *best));
        }
        sat.add(&model.decisions.other_than(first));
        let second = sat.solve(&[]).ok().map(|second| second.map(|values| model.decisions.solution(&values)));
        notes.rivals.extend(second.map(|second| (ask, second)));
    }
    Ok(best)
}

/// A second placement that the query of `finding` ends with.
pub(crate) fn rival(
    context: Context,
    place: &Place,
    finding: &Finding,
    first: &Placement,
) -> Result<Option<Solution>, Stop> {
    let grounder = rivals(context, place, finding, first)?;
    let (decisions, budget) = (&grounder.model.decisions, context.budget.with(Backend::Auto));
    let second = Solutions::of(&encode::linear::of(&grounder.model), decisions.variables(), &budget)?.next()??;
    Ok(second.map(|values| decisions.solution(&values)))
}

/// The model of all such placements.
pub(crate) fn rivals<'a>(
    context: Context<'a>,
    place: &Place,
    finding: &Finding,
    first: &Placement,
) -> Result<Grounder<'a>, Stop> {
    let (query, eval) = (&context.game.queries[finding.ask.query], context.eval());
    let mut grounder = alarms::ground(context, place)?;
    let gain = query.plain_gain().filter(|_| !query.breaks_ties);
    if let (Some(Certificate::Cover(cover)), Some((sense, gain))) = (&finding.certificate, gain) {
        let mut gains = vec![0; context.game.board.size().area()];
        for cell in grounder.model.decisions.pieces().sites.iter().map(|site| site.cell) {
            gains[cell.index()] = i128::from(sense.sign()) * i128::from(eval.int(gain, &Viewpoint::at(cell))?);
        }
        meeting(&grounder.model, cover, gains).into_iter().for_each(|clause| grounder.add(clause));
    } else {
        Viewpoint::asking(finding.ask, |asker| {
            let view = asker.member(asker.cell);
            query.demands().iter().try_for_each(|stage| match stage {
                Stage::Filter(test) => alarms::require(&mut grounder, test, &view),
                Stage::Best(sense, objective) => {
                    let sum = alarms::sum(&mut grounder, objective, &view)?;
                    let best = context.eval().placing(first).int(objective, &view)?;
                    grounder.add(Constraint::Linear(as_good_as(&sum, *sense, best)));
                    Ok(())
                }
            })
        })?;
    }
    grounder.add(Constraint::Linear(grounder.model.decisions.other_than(first)));
    Ok(grounder)
}

/// Clauses that make a placement meet the bound of `cover`, without a sum, which SAT is poor at: it has a piece in
/// every clique and in every cell whose gain is not covered, and none in a cell that is covered more than enough.
fn meeting(model: &ConstraintModel, cover: &Cover, mut uncovered: Vec<i128>) -> Vec<Constraint> {
    let (placed, mut clauses) = (|&cell: &Cell| model.decisions.pieces().placed(cell), Vec::new());
    for (index, clique) in cover.cliques.iter().enumerate() {
        clique.iter().for_each(|cell| uncovered[cell.index()] -= i128::from(cover.multiplier(index)));
        clauses.push(Constraint::clause(clique.iter().filter_map(placed)));
    }
    cover.barred.iter().for_each(|(cell, _)| uncovered[cell.index()] = 0);
    for cell in model.decisions.pieces().sites.iter().map(|site| &site.cell).filter(|cell| uncovered[cell.index()] != 0)
    {
        let is_wanted = uncovered[cell.index()] > 0;
        clauses.push(Constraint::clause(placed(cell).map(|placed| if is_wanted { placed } else { !placed })));
    }
    clauses
}
