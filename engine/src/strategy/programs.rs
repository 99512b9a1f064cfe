//! The strategies for placements whose rules are sums and pairs. Each ends with prices.

use gridproof_models::generic::Channel;
use gridproof_models::obstacle::Obstacle;
use gridproof_models::outcome::{Certificate, Finding, Prices, Solution};
use gridproof_models::quadratic::Program;

use super::place_task::PlaceTask;
use crate::context::Notes;
use crate::graph::circulation::{self, Circulated};
use crate::graph::{flow, packing, petgraph};
use crate::recognise::attempt::Attempt;
use crate::recognise::lines::Lines;
use crate::recognise::matching;
use crate::recognise::pair_costs::{self, PairCosts};
use crate::recognise::quotas::Quotas;

/// petgraph's `dinics` takes time in proportion to the nodes times the arcs.
const SMALL: usize = 400_000;

pub(super) fn matching(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let (budget, program) = (task.context.budget, task.program(notes)?);
    let graph = notes.lower(|| matching::of(&program))?;
    let (lines, weights) = notes.lower(|| Lines::even(&graph))?;
    notes.say("model", "a matching: each piece takes at most two cells or lines, and those two-colour");
    notes.size("nodes", lines.graph.is_left.len());
    let packed = packing::lines(&graph, &lines, &weights, budget, notes)?;
    finding(task, &program, Some(packed.chosen), Prices { rows: packed.multipliers, products: Vec::new() })
}

pub(super) fn pair_costs(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let (budget, program) = (task.context.budget, task.program(notes)?);
    let PairCosts { network, is_flipped } = notes.lower(|| PairCosts::of(&program))?;
    let flipped = if is_flipped.contains(&true) { " once one colour class is flipped" } else { "" };
    notes.say("model", format!("pair costs, which are submodular{flipped}: a minimum cut"));
    notes.size("nodes", network.nodes);
    notes.size("edges", network.arcs.len());
    let flow = if budget.wants_petgraph(network.nodes.saturating_mul(network.arcs.len()), SMALL) {
        notes.ran("petgraph::dinics", "max-flow and min-cut");
        petgraph::flow(&network, budget)?
    } else {
        notes.ran("kernel::ibfs", "max-flow and min-cut");
        flow::maximum(&network, budget)?
    };
    let values = Vec::from_iter(is_flipped.iter().zip(&flow.near).map(|(is_flipped, is_near)| is_flipped != is_near));
    finding(task, &program, Some(values), pair_costs::prices(&program, &flow.along))
}

pub(super) fn quotas(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let (budget, program) = (task.context.budget, task.program(notes)?);
    let Quotas { circulation, variables } = notes.lower(|| Quotas::of(&program, budget))?;
    notes.say("model", "quotas in two families, as on rows and columns: a minimum-cost flow");
    notes.ran("kernel::primal_dual", "a flow of most gain within bounds");
    notes.size("nodes", circulation.nodes);
    notes.size("edges", circulation.channels.len());
    let (values, potentials, scale) = match circulation::best(&circulation, budget)? {
        Circulated::Best { along, potentials } => {
            let mut values = vec![false; program.gains.len()];
            variables
                .iter()
                .zip(&along[program.rows.len()..])
                .for_each(|(&variable, &units)| values[variable] = units > 0);
            (Some(values), potentials, 1)
        }
        // What is short by 1 at no gain is short by more than any gain at this scale.
        Circulated::Impossible { potentials } => (None, potentials, program.range()[1] - program.range()[0] + 1),
    };
    let price = |(row, channel): (&[(u32, i64)], &Channel)| {
        (scale * i128::from(row[0].1) * channel.reduced_gain(&potentials)).max(0) as i64
    };
    let rows = program.rows.iter().zip(&circulation.channels).map(price).collect();
    finding(task, &program, values, Prices { rows, products: Vec::new() })
}

/// The finding of some `values` that are best if they are a solution at all.
fn finding(task: &PlaceTask, program: &Program, values: Option<Vec<bool>>, prices: Prices) -> Attempt<Finding> {
    let goal = task.context.game.goal(task.ask).expect("a program is made for a goal");
    if prices.rows.iter().map(|&price| i128::from(price)).sum::<i128>() >= 1 << 64 {
        return Err(Obstacle::TOO_GREAT.into());
    }
    let values = values.filter(|values| program.admits(values));
    let score = values.as_ref().map(|values| goal.best.map_or(0, |(sense, _)| sense.sign() * program.gain(values)));
    let solution = values.map(|values| Solution::Placement(program.variables.placement(&values)));
    Ok(Finding { ask: task.ask, value: goal.reply(score), solution, certificate: Some(Certificate::Prices(prices)) })
}
