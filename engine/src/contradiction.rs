//! Why a board has no placement, or none that prints some output: a few requirements that cannot all hold.

use gridproof_models::error::Result;
use gridproof_models::generic::{Constraint, Literal};
use gridproof_models::outcome::Replies;
use gridproof_models::play::{Game, Sign};
use gridproof_models::rules::{Place, Verb};
use indexmap::IndexMap;

use crate::context::{Context, Stop};
use crate::encode;
use crate::ground::grounder::Hold;
use crate::ground::model::{ConstraintModel, Origin};
use crate::options::{Budget, Options};
use crate::prove::claims;
use crate::search::alarms;
use crate::search::sat::Sat;

/// Rules that contradict each other, a line each, if they admit no placement. Given time, none of them can be spared.
pub fn contradiction(game: &Game, options: &Options) -> Result<Option<Vec<String>>> {
    let Verb::Place(place) = &game.verb else { return Ok(None) };
    let (budget, replies) = (&Budget::on(game.clock.clone(), options), &Replies::default());
    let core = core(Context { game, budget, replies }, place, &[]).map_err(|stop| stop.into_error(game))?;
    Ok(core.map(|core| core.rules))
}

/// What cannot all hold.
pub(crate) struct Core<'s> {
    pub rules: Vec<String>,
    pub signs: Vec<&'s Sign>,
}

/// The fewest rules that it can find to contradict the `signs`, and then the fewest of those.
pub(crate) fn core<'s>(context: Context, place: &Place, signs: &'s [Sign]) -> Result<Option<Core<'s>>, Stop> {
    let mut grounder = alarms::ground_to(Hold::Unless, context, place)?;
    let (pins, model) = (claims::showing(&mut grounder, signs)?, grounder.model);
    // Each rule and each sign gets a switch, which lifts its constraints when it is off.
    let mut switches: IndexMap<Origin, Literal> = IndexMap::new();
    let mut linear = encode::linear::lifted(&model, |origin| {
        let next = Literal::of(model.variables + switches.len());
        matches!(origin, Origin::Requirement(..) | Origin::Conflict(_))
            .then(|| !*switches.entry(origin).or_insert(next))
    });
    linear.variables += switches.len();
    let pinned: Vec<Literal> = pins.iter().map(|_| linear.variable(0)).collect();
    linear
        .constraints
        .extend(pins.into_iter().zip(&pinned).map(|(pin, switch)| Constraint { unless: vec![!*switch], ..pin }));
    let (mut sat, rules) = (Sat::new(&linear, context.budget)?, Vec::from_iter(switches.values().copied()));
    if sat.solve(&[&rules[..], &pinned].concat())?.is_some() {
        return Ok(None);
    }
    let rules = needed(&mut sat, rules, &pinned);
    sat.solve(&[&rules[..], &pinned].concat())?;
    let blamed = needed(&mut sat, pinned.clone(), &rules);
    switches.retain(|_, switch| rules.binary_search(switch).is_ok());
    let signs = signs.iter().zip(&pinned).filter(|(_, switch)| blamed.binary_search(switch).is_ok());
    Ok(Some(Core {
        rules: worded(context, place, &model, switches.into_keys()),
        signs: signs.map(|sign| sign.0).collect(),
    }))
}

/// Those of `core` that cannot be spared, where `sat` has just refuted it together with `fixed`.
fn needed(sat: &mut Sat, mut core: Vec<Literal>, fixed: &[Literal]) -> Vec<Literal> {
    sat.keep_blamed(&mut core);
    let mut needed = 0;
    while needed < core.len() {
        let mut rest = [&core[..needed], &core[needed + 1..]].concat();
        match sat.solve(&[&rest, fixed].concat()) {
            Ok(Some(_)) => needed += 1,
            Ok(None) => {
                sat.keep_blamed(&mut rest);
                core = rest;
            }
            Err(_) => break,
        }
    }
    core
}

fn worded(
    context: Context,
    place: &Place,
    model: &ConstraintModel,
    origins: impl Iterator<Item = Origin>,
) -> Vec<String> {
    let (mut required, mut conflicts): (IndexMap<usize, Vec<_>>, _) = (IndexMap::new(), Vec::new());
    for origin in origins {
        match origin {
            Origin::Requirement(index, cell) => required.entry(index).or_default().push(cell),
            Origin::Conflict(clique) => conflicts
                .push(format!("`conflict` among {}", context.names(model.cliques[clique].iter().copied(), " "))),
            _ => {}
        }
    }
    let required = required.into_iter().map(|(index, cells)| {
        let (requirement, rules) = (&place.require[index], context.game.rules);
        let at =
            if requirement.reads.is_global() { String::new() } else { format!(" at {}", context.names(cells, " ")) };
        format!("`{}`{at}", rules.text(requirement.span))
    });
    required.chain(conflicts).collect()
}
