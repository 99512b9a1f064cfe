//! Several walkers, by a flow.

use gridproof_models::obstacle::Obstacle;
use gridproof_models::outcome::{Ask, Certificate, Finding, Solution};
use gridproof_models::rules::Walk;

use crate::context::{Context, Notes};
use crate::graph::circulation::{self, Circulated};
use crate::recognise::attempt::Attempt;
use crate::recognise::walkers;

pub(super) fn attempt(context: Context, walk: &Walk, ask: Ask, notes: &mut Notes) -> Attempt<Finding> {
    let traffic = notes.lower(|| walkers::of(context, walk, ask))?;
    let (found, potentials) = match circulation::best(&traffic.circulation, context.budget)? {
        Circulated::Best { along, potentials } => (Some(walkers::routes(&traffic, along, &potentials)?), potentials),
        Circulated::Impossible { potentials } => (None, potentials),
    };
    let (routes, gain) = found.unzip();
    let score = gain.map(|gain| traffic.score(gain).try_into()).transpose().map_err(|_| Obstacle::TOO_GREAT)?;
    let is_counting = traffic.circulation.channels[1..].iter().all(|channel| channel.gain == 0);
    let flow = if is_counting { "a maximum flow" } else { "a minimum-cost flow" };
    notes.say("model", format!("{flow}: each walker is a unit, and a cell has a channel that only one can take"));
    notes.ran("kernel::primal_dual", "a flow of most gain within bounds");
    notes.size("nodes", traffic.circulation.nodes);
    notes.size("edges", traffic.circulation.channels.len());
    let value = context.game.goal(ask).expect("traffic is made for a goal").reply(score);
    Ok(Finding {
        ask,
        value,
        solution: routes.map(Solution::Routes),
        certificate: Some(Certificate::Potentials(potentials)),
    })
}
