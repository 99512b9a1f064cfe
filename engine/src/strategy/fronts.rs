//! Walks with variables of which more, or less, is never worse: only the states that no other dominates.

use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::grid::Cell;
use gridproof_models::labels::Label;
use gridproof_models::outcome::{Ask, Certificate, Finding, Fronts, Solution, Value};
use gridproof_models::play::Dominance;
use gridproof_models::rules::Walk;

use crate::context::{Context, Notes, Stop};
use crate::graph::fronts::{Expansion, expand};
use crate::graph::sweep::Sweep;

pub(super) fn solve(
    context: Context,
    walk: &Walk,
    dominance: &Dominance,
    ask: Ask,
    notes: &mut Notes,
) -> Result<Finding, Stop> {
    let (stepper, order) = (dominance.stepper()?, &dominance.order);
    let Expansion { states, parents, ends } =
        expand(dominance, &stepper, priority(context, walk, dominance, ask), context.budget)?;
    let (eval, mut replies, mut best) = (context.eval(), dominance.no_replies(), None);
    for end in ends {
        let (cell, vars) = (states.cells[end], stepper.unpack(&states.values[end * order.len()..]));
        let Some(score) = dominance.score(&eval, cell, &vars)? else { continue };
        replies.offer(dominance.group(cell), Label::Length(score), dominance.sense());
        best = best.filter(|&(best, _)| !dominance.sense().prefers(score, best)).or(Some((score, end)));
    }
    let value = dominance.reply(replies);
    let solution = best.filter(|_| !matches!(value, Value::ForEveryCell(_))).map(|(_, end)| {
        let back = std::iter::successors(Some(end), |&state| parents[state].map(|parent| parent as usize));
        Solution::Route(back.map(|state| states.cells[state]).collect::<Vec<_>>().into_iter().rev().collect())
    });

    let variables = context.game.variables(&context.game.queries[ask.query].whole(context.game.space(ask)));
    let word = |sense| if sense == Sense::Min { "less" } else { "more" };
    let ways = order.iter().zip(variables).filter_map(|(sense, name)| Some(format!("{} `{name}`", word((*sense)?))));
    notes.say(
        "model",
        format!("a front of states for each cell: {} is never worse", ways.collect::<Vec<_>>().join(", and ")),
    );
    notes.ran("kernel::fronts", "a state that another dominates is dropped");
    notes.size("nodes", parents.len());
    Ok(Finding {
        ask,
        value,
        solution,
        certificate: Some(Certificate::Fronts(Fronts { states, order: order.clone() })),
    })
}

/// By cell if all moves point forward; then by what the query optimises; then so that the dominated come last.
fn priority(context: Context, walk: &Walk, dominance: &Dominance, ask: Ask) -> impl Fn(Cell, &[i64]) -> [i64; 3] {
    let (query, size) = (&context.game.queries[ask.query], context.game.board.size());
    let (tracked, order) = (query.whole(context.game.space(ask)).tracked, dominance.order.clone());
    let corner = walk.moves.stencil().and_then(|steps| Sweep::corner(steps.offsets()));
    let is_optimised = |place: usize| query.objectives().any(|(_, objective)| objective.reads.var(tracked[place]));
    let lead = (0..order.len()).filter(|&place| order[place].is_some()).min_by_key(|&place| !is_optimised(place));
    move |cell, values| {
        let (row, col) = size.position(cell);
        let turned = |is_turned, place: usize| if is_turned { -(place as i64) } else { place as i64 };
        let rank = corner.map_or(0, |(upwards, leftwards)| turned(upwards, row * size.cols) + turned(leftwards, col));
        let cost = |place: usize| order[place].map_or(0, |sense| values[place] ^ sense.flip());
        [rank, lead.map_or(0, cost), (0..order.len()).map(cost).fold(0, i64::saturating_add)]
    }
}
