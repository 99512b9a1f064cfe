//! Local rules on a narrow board, by the frontier DP: placements, and routes that land on no cell twice.

use std::collections::HashMap;

use gridproof_models::frontier::{Decision, Machine};
use gridproof_models::grid::{Cell, Order};
use gridproof_models::layer::Marks;
use gridproof_models::outcome::{Ask, Certificate, Finding, Placement, Solution, Value};
use gridproof_models::play::{Adder, Counter, Game, Modulus};
use gridproof_models::rules::Verb;

use crate::context::{Context, Notes, Stop};
use crate::graph::frontier::{Cap, Excess, Sweep};
use crate::recognise::attempt::{Attempt, Miss, pass};
use crate::recognise::frontier;

/// An entry of the table takes so much less room than a listed state.
const ENTRIES_A_STATE: usize = 64;
/// A frontier with up to so many states costs too little to look for another way first.
const FEW_STATES: usize = 1 << 18;

/// The last table that was made, with an ask that it serves. The best and the count of the best share one.
#[derive(Default)]
pub(super) struct Frontier(Option<(Ask, Machine, Sweep)>);

impl Frontier {
    /// Answers `ask`. Before a count goes on with a large frontier, `otherwise` may answer it instead.
    pub fn attempt(
        &mut self,
        context: Context,
        ask: Ask,
        notes: &mut Notes,
        otherwise: &mut dyn FnMut(&mut Notes) -> Option<Finding>,
    ) -> Attempt<Finding> {
        let (game, limit) = (context.game, context.budget.state_limit());
        let serves = |known: Ask| {
            known == Ask { query: known.query, ..ask }
                && game.queries[known.query].stages == game.queries[ask.query].stages
        };
        if let Some((_, machine, sweep)) = self.0.as_ref().filter(|known| serves(known.0)) {
            return Ok(finding(context, ask, machine, sweep)?);
        }

        // A count has no other way but one solution at a time, so it is worth more trouble than an optimum.
        let counts = Counter::of(game, &game.queries[ask.query])?.is_some_and(|counter| counter != Counter::UpTo(1));
        let cap =
            Cap { states: if counts { limit } else { limit / 4 }, entries: limit.saturating_mul(ENTRIES_A_STATE) };
        let mut reason = None;
        for order in frontier::orders(context).into_iter().take(if counts { 2 } else { 1 }) {
            let machine = match notes.lower(|| frontier::of(context, ask, order, !counts)) {
                Err(Miss::Pass(why)) => {
                    reason.get_or_insert(why);
                    continue;
                }
                machine => machine?,
            };
            let is_hasty = counts && reason.is_none() && cap.states > FEW_STATES;
            let mut sweep = Sweep::of(
                &machine,
                order,
                if is_hasty { Cap { states: FEW_STATES, ..cap } } else { cap },
                context.budget,
            )?;
            if is_hasty
                && sweep.is_err()
                && let Some(finding) = otherwise(notes)
            {
                return Ok(finding);
            } else if is_hasty && matches!(sweep, Err(Excess::States)) {
                sweep = Sweep::of(&machine, order, cap, context.budget)?;
            }
            match sweep {
                Ok(sweep) => {
                    describe(&sweep, notes);
                    let (_, machine, sweep) = self.0.insert((ask, machine, sweep));
                    return Ok(finding(context, ask, machine, sweep)?);
                }
                Err(Excess::States) => {
                    reason.get_or_insert(format!("the frontier has over {} states, which is its cap", cap.states))
                }
                Err(Excess::Entries) => {
                    reason.get_or_insert(format!("the table would pass its cap of {} entries", cap.entries))
                }
            };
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
