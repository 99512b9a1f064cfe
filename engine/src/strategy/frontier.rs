//! Local rules on a narrow board, by the frontier DP: placements, and routes that land on no cell twice.

use std::collections::HashMap;

use gridproof_models::frontier::{Decision, Machine};
use gridproof_models::grid::{Cell, Order};
use gridproof_models::layer::Marks;
use gridproof_models::outcome::{Ask, Certificate, Finding, Placement, Solution, Value};
use gridproof_models::play::{Adder, Counter, Game, Modulus};
use gridproof_models::rules::Verb;

use crate::context::{Context, Notes, Stop};
use crate::graph::frontier::{Growth, Sweep};
use crate::recognise::attempt::{Attempt, Miss, pass};
use crate::recognise::frontier;

/// An entry of the table takes so much less room than a listed state.
const ENTRIES_A_STATE: usize = 64;
/// A frontier is *large* from so many states on, or with so many entries ahead.
const LARGE_STATES: usize = 250_000;
const LARGE_ENTRIES: usize = 64_000_000;
/// For a count it is large sooner, since it takes next to no time to see whether the solutions are few.
const LARGE_COUNT: usize = 2_000_000;

/// Another way to a finding, which may give up.
type Shortcut<'a> = &'a dyn Fn(&mut Notes) -> Option<Finding>;

/// The last table that was made, with an ask that it serves. The best and the count of the best share one.
#[derive(Default)]
pub(super) struct Frontier(Option<(Ask, Sweep, Machine)>);

impl Frontier {
    /// Answers `ask`. If the frontier turns out to be large, or time runs short, `otherwise` is given one chance to
    /// answer it instead. A table that is made so late would seldom leave the referee time to check it.
    pub fn attempt(
        &mut self,
        context: Context,
        ask: Ask,
        notes: &mut Notes,
        mut otherwise: Option<Shortcut>,
    ) -> Attempt<Finding> {
        let (game, limit) = (context.game, context.budget.state_limit());
        let subject = |ask: Ask| (ask.at, ask.outer, game.queries[ask.query].pool, &game.queries[ask.query].stages);
        if let Some((_, sweep, machine)) = self.0.as_ref().filter(|known| subject(known.0) == subject(ask)) {
            return Ok(finding(context, ask, machine, sweep)?);
        }

        // A count has no other way but one solution at a time, so it is worth more trouble than an optimum.
        let counts = Counter::of(game, &game.queries[ask.query])?.is_some_and(|counter| counter != Counter::UpTo(1));
        let (most_states, most_entries) =
            (if counts { limit } else { limit / 4 }, limit.saturating_mul(ENTRIES_A_STATE));
        let (mut reason, mut found) = (None, None);
        for order in frontier::orders(context).into_iter().take(if counts { 2 } else { 1 }) {
            let swept = notes.lower(|| frontier::of(context, ask, order, !counts)).and_then(|machine| {
                let sweep = Sweep::of(&machine, order, &mut |Growth { states, entries, ahead }| {
                    context.budget.tick(4 * states)?;
                    let is_large = states > LARGE_STATES || ahead > if counts { LARGE_COUNT } else { LARGE_ENTRIES };
                    found = otherwise
                        .take_if(|_| is_large || context.budget.is_late())
                        .and_then(|otherwise| otherwise(notes));
                    match () {
                        () if found.is_some() => Err(pass("it is large, and a brief search was enough")),
                        () if states > most_states => {
                            Err(pass(format!("the frontier has over {most_states} states, which is its cap")))
                        }
                        // The states may yet become fewer.
                        () if entries + ahead / 4 > most_entries => {
                            Err(pass(format!("the table would pass its cap of {most_entries} entries")))
                        }
                        () => Ok(()),
                    }
                });
                Ok((ask, sweep?, machine))
            });
            match swept {
                Ok(swept) => {
                    let (_, sweep, machine) = self.0.insert(swept);
                    describe(sweep, notes);
                    return Ok(finding(context, ask, machine, sweep)?);
                }
                Err(Miss::Pass(why)) if let Some(finding) = found.take() => {
                    notes.say("passed over", format!("frontier: {why}"));
                    return Ok(finding);
                }
                Err(Miss::Pass(why)) => _ = reason.get_or_insert(why),
                Err(stop) => return Err(stop),
            }
        }
        Err(pass(reason.unwrap_or_default()))
    }
}

fn describe(sweep: &Sweep, notes: &mut Notes) {
    let line = if sweep.table.order == Order::Rows { "row" } else { "column" };
    notes.say("model", format!("a narrow frontier, {line} by {line}: a state holds what is left of each open rule"));
    notes.ran("kernel::frontier", "partial solutions with the same state are one");
    notes.size("frontier states", sweep.widths.iter().copied().max().unwrap_or(0));
    notes.size("table entries", sweep.table.entries());
}

fn finding(context: Context, ask: Ask, machine: &Machine, sweep: &Sweep) -> Result<Finding, Stop> {
    fn work<A: Adder>(
        context: Context,
        machine: &Machine,
        sweep: &Sweep,
        adder: Option<A>,
    ) -> Result<(Value, Option<Vec<usize>>), Stop> {
        if let Some(adder) = adder.filter(|_| !machine.optimises()) {
            return Ok((sweep.count(adder, context.budget)?, sweep.any()));
        }
        let (best, count) = sweep.best(machine, adder, context.budget)?;
        let (gain, path) = best.unzip();
        Ok((count.unwrap_or_else(|| gain.and_then(|gain| machine.scores(gain).pop()).into()), path))
    }

    let (value, path) = match Counter::of(context.game, &context.game.queries[ask.query])? {
        Some(Counter::Modulo(modulus)) => work(context, machine, sweep, Some(Modulus(modulus))),
        counter => work(context, machine, sweep, counter),
    }?;
    let solution = path.map(|path| {
        let made = machine.steps.iter().zip(path).filter(|(_, choice)| *choice > 0);
        solution(context.game, made.filter_map(|(step, choice)| Some((step.decision?, step.choices[choice].number))))
    });
    Ok(Finding { ask, value, solution, certificate: Some(Certificate::Table(sweep.table.clone())) })
}

/// The solution in which just these decisions are not 0.
fn solution(game: &Game, decisions: impl Iterator<Item = (Decision, i64)>) -> Solution {
    let decided = if let Verb::Place(place) = &game.verb { &place.decided[..] } else { &[] };
    let mut layers = Vec::from_iter(decided.iter().map(|layer| Marks::none(game.board.size(), layer.role.domain())));
    let (mut route, mut beside) = (Vec::new(), HashMap::<Cell, Vec<Cell>>::new());
    for (decision, number) in decisions {
        match decision {
            Decision::Mark(layer, site) => layers[layer].mark(site, number),
            Decision::Move(a, b) => {
                [(a, b), (b, a)].into_iter().for_each(|(a, b)| beside.entry(a).or_default().push(b))
            }
            Decision::Start(cell) => route.push(cell),
            Decision::End(_) => {}
        }
    }
    while let Some(onward) = route.last().and_then(|last| beside.remove(last)) {
        route.extend(onward.into_iter().find(|next| beside.contains_key(next)));
    }
    if route.is_empty() { Solution::Placement(Placement { layers }) } else { Solution::Route(route) }
}
