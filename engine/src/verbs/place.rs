//! Placements: structure first, and linear constraints for whatever has none.

use gridproof_models::expr::Spot;
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{Constraint, Literal};
use gridproof_models::outcome::{Ask, Certificate, Cover, Finding, Placement, Solution, Unfinished, Value};
use gridproof_models::play::Counter;
use gridproof_models::rules::Place;
use gridproof_models::rules::query::Stage;

use super::Solver;
use super::conflicts::{Conflicts, by_offsets};
use crate::context::{Context, Notes, Stop};
use crate::linear::{self, Solutions};
use crate::lower::placement::{Lowering, Sum};
use crate::options::{Backend, Spent};

pub(crate) struct Placer<'a>(pub &'a Place);

impl Solver for Placer<'_> {
    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        let (place, backend, mut lowering) = (self.0, context.budget.backend(), None);
        if matches!(backend, Backend::Auto | Backend::Kernel)
            && let Some(finding) = by_offsets(context, place, ask, notes)?
        {
            return Ok(finding);
        }
        if matches!(backend, Backend::Auto | Backend::Petgraph | Backend::Kernel)
            && let Some(conflicts) = Conflicts::of(context, place, ask, &mut lowering, notes)?
            && let Some(finding) = conflicts.solve(context, ask, notes)?
        {
            return Ok(finding);
        }
        if matches!(backend, Backend::Petgraph | Backend::Kernel) {
            return Err(Stop::unsupported("the puzzle is not the best gain on a bipartite conflict graph"));
        }
        let lowering = lowering.map_or_else(|| notes.lower(|| Lowering::of(context, place)), Ok)?;
        notes.say("model", "linear constraints, with a variable for each cell and piece");
        if !cfg!(feature = "ilp") {
            notes.say("build", "this gridproof was built without the `ilp` feature, so SAT works alone");
        }
        Spot::asking(ask, |asker| by_constraints(context, lowering, ask, asker, notes))
    }
}

fn by_constraints(
    context: Context,
    mut lowering: Lowering,
    ask: Ask,
    asker: &Spot,
    notes: &mut Notes,
) -> Result<Finding, Stop> {
    let query = &context.game.queries[ask.query];
    let counter = Counter::of(context.game, query)?;
    let none = Finding {
        ask,
        value: if counter.is_some() { Value::Int(0) } else { Value::Nothing },
        solution: None,
        certificate: None,
    };
    for (index, stage) in query.stages.iter().enumerate() {
        let Stage::Best(sense, objective) = stage else {
            notes.lower(|| lowering.require(stage.expr(), &asker.member(asker.cell)))?;
            continue;
        };
        let sum = notes.lower(|| lowering.sum(objective, &asker.member(asker.cell)))?;
        let decides = index + 1 == query.stages.len() && counter.is_none();
        let Some((best, placement)) = optimise(context, &mut lowering, *sense, &sum, decides, notes)? else {
            return Ok(none);
        };
        if decides {
            return Ok(Finding { value: Value::Int(best), solution: Some(Solution::Placement(placement)), ..none });
        }
        lowering.add(as_good_as(&sum, *sense, best));
    }
    let counter = counter.unwrap_or(Counter::Exact);
    measure(&lowering, notes);
    let mut solutions = Solutions::of(&lowering.model, lowering.primary(), context.budget)?;
    notes.ran(solutions.solver(), "placements are counted one by one, each ruled out in turn");
    let (mut finding, mut found) = (none, 0);
    while counter != Counter::UpTo(found) {
        // The clause that rules a placement out is as long as the board.
        let room = context.budget.hold(found as usize * (1 + lowering.primary() / 64));
        match solutions.next()?.and_then(|next| room.map(|()| next)) {
            Ok(None) => break,
            Ok(Some(values)) => {
                _ = finding.solution.get_or_insert_with(|| Solution::Placement(lowering.placement(&values)))
            }
            Err(Spent(reason)) => {
                return Err(Stop::Limit(Box::new(Unfinished {
                    reason,
                    best: Some(found),
                    solution: finding.solution,
                    ..Unfinished::default()
                })));
            }
        }
        found += 1;
        counter.add(&mut finding.value, &Value::Int(1));
        context.budget.report(Some(found), None);
    }
    Ok(finding)
}

fn measure(lowering: &Lowering, notes: &mut Notes) {
    notes.size("variables", lowering.model.variables);
    notes.size("constraints", lowering.model.constraints.len());
}

fn as_good_as(sum: &Sum, sense: Sense, best: i64) -> Constraint {
    sum.at_most(-sense.sign(), -sense.sign() * best).expect("the range of an objective fits in 64 bits")
}

/// The best value of `sum` and a placement that has it. What a limit cuts short is worth reporting if it `decides`.
fn optimise(
    context: Context,
    lowering: &mut Lowering,
    sense: Sense,
    sum: &Sum,
    decides: bool,
    notes: &mut Notes,
) -> Result<Option<(i64, Placement)>, Stop> {
    lowering.model.objective = sum.terms.iter().map(|&(weight, literal)| (sense.sign() * weight, literal)).collect();
    measure(lowering, notes);
    let value = |gain: i64| sum.constant + sense.sign() * gain;
    let report = |best: Option<i64>, bound| context.budget.report(best.map(value), Some(value(bound)));
    let search = linear::search(&lowering.model, lowering.primary(), context.budget, &report)?;
    let best = search.best.map(|best| (value(best.gain), lowering.placement(&best.values)));
    match search.spent {
        None => notes.ran(search.solver, "no structure applies, so a general solver"),
        Some(spent) if !decides => return Err(spent.into()),
        Some(Spent(reason)) => {
            let (best, solution) = best.map(|(best, placement)| (best, Solution::Placement(placement))).unzip();
            return Err(Stop::Limit(Box::new(Unfinished {
                ask: None,
                reason,
                best,
                bound: Some(value(search.bound)),
                solution,
            })));
        }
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
    let query = &context.game.queries[finding.ask.query];
    let mut lowering = Lowering::of(context, place)?;
    let gain = query.plain_gain().filter(|_| !query.breaks_ties);
    if let (Some(Certificate::Cover(cover)), Some((sense, gain))) = (&finding.certificate, gain) {
        let eval = context.eval();
        let gains = lowering
            .cells
            .iter()
            .map(|&cell| eval.int(gain, &Spot::at(cell)).map(|gain| i128::from(sense.sign()) * i128::from(gain)));
        let gains = gains.collect::<Result<_, _>>()?;
        meet(&mut lowering, cover, gains);
    } else {
        Spot::asking(finding.ask, |asker| {
            let (eval, spot) = (context.eval(), asker.member(asker.cell));
            query.demands().iter().try_for_each(|stage| match stage {
                Stage::Filter(test) => lowering.require(test, &spot),
                Stage::Best(sense, objective) => {
                    let sum = lowering.sum(objective, &spot)?;
                    lowering.add(as_good_as(&sum, *sense, eval.placing(first).int(objective, &spot)?));
                    Ok(())
                }
            })
        })?;
    }
    lowering.add(lowering.other_than(first));
    let budget = context.budget.with(Backend::Auto);
    let second = Solutions::of(&lowering.model, lowering.primary(), &budget)?.next()??;
    Ok(second.map(|values| Solution::Placement(lowering.placement(&values))))
}

/// Requires a placement to meet the bound of `cover`, without a sum, which SAT is poor at: it has a piece in every
/// clique and in every cell whose gain is not covered, and none in a cell that is covered more than enough.
fn meet(lowering: &mut Lowering, cover: &Cover, mut uncovered: Vec<i128>) {
    for (index, clique) in cover.cliques.iter().enumerate() {
        let slots: Vec<usize> = clique.iter().filter_map(|&cell| lowering.slot(cell)).collect();
        slots.iter().for_each(|&slot| uncovered[slot] -= i128::from(cover.multiplier(index)));
        lowering.add(Constraint::clause(slots.into_iter().map(Literal::of)));
    }
    cover.barred.iter().filter_map(|&(cell, _)| lowering.slot(cell)).for_each(|slot| uncovered[slot] = 0);
    for (slot, gain) in uncovered.into_iter().enumerate().filter(|&(_, gain)| gain != 0) {
        lowering.add(Constraint::clause([if gain > 0 { Literal::of(slot) } else { !Literal::of(slot) }]));
    }
}
