//! Several walkers that keep apart, or that gain from a cell only once: the best routes are a minimum-cost flow.

use gridproof_models::generic::Channel;
use gridproof_models::grid::Cell;
use gridproof_models::limits;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::Ask;
use gridproof_models::play::Traffic;
use gridproof_models::rules::Walk;

use super::attempt::{Attempt, pass};
use crate::context::Context;

pub(crate) fn of(context: Context, walk: &Walk, ask: Ask) -> Attempt<Traffic> {
    Ok(Traffic::of(context.game, walk, ask, context.replies)?)
}

/// The routes that a best flow is made of, and what they gain. It passes if flow gains by going round in a circle.
pub(crate) fn routes(traffic: &Traffic, mut along: Vec<i64>, potentials: &[i64]) -> Attempt<(Vec<Vec<Cell>>, i128)> {
    let channels = &traffic.circulation.channels;
    if along.iter().sum::<i64>() > limits::EDGES as i64 {
        return Err(pass("the routes would be too long"));
    }
    let used = Vec::from_iter((0..channels.len()).filter(|&channel| along[channel] > 0));
    let gain = |along: &[i64]| used.iter().map(|&own| i128::from(channels[own].gain * along[own])).sum::<i128>();
    let leaving = Lists::grouped(traffic.circulation.nodes, used.iter().map(|&own| (channels[own].tail.index(), own)));
    let (whole, mut routes, mut spent) = (gain(&along), Vec::new(), vec![0; leaving.len()]);
    while along[0] > 0 {
        let (mut node, mut route) = (Traffic::HUB, Vec::new());
        while node != Traffic::HUB || route.is_empty() {
            let channel = leaving[node.index()][spent[node]];
            along[channel] -= 1;
            spent[node] += usize::from(along[channel] == 0);
            node = channels[channel].head;
            route.extend(Traffic::entered(node));
        }
        routes.push(route);
    }
    let is_endless = |channel: &Channel| channel.reduced_gain(potentials) > 0;
    if gain(&along) != 0 || traffic.unbounded().any(is_endless) {
        Err(pass("a circle of moves gains"))
    } else {
        Ok((routes, whole))
    }
}
