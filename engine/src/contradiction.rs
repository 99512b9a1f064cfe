//! Why a board has no placement: a few requirements that cannot all hold.

use gridproof_models::error::Result;
use gridproof_models::generic::Literal;
use gridproof_models::grid::Cell;
use gridproof_models::outcome::Replies;
use gridproof_models::play::Game;
use gridproof_models::rules::Verb;
use indexmap::IndexMap;

use crate::context::Context;
use crate::encode;
use crate::ground::grounder::Hold;
use crate::ground::model::Origin;
use crate::options::{Budget, Options};
use crate::search::alarms;
use crate::search::sat::Sat;

/// One part of a contradiction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The requirement with this place in `require`, at a cell.
    Requirement(usize, Cell),
    /// No two of these cells hold the same piece.
    Conflict(Vec<Cell>),
}

/// Reasons that contradict each other, if the rules admit no placement. Given time, none of them can be spared.
pub fn contradiction(game: &Game, options: &Options) -> Result<Option<Vec<Reason>>> {
    let Verb::Place(place) = &game.verb else { return Ok(None) };
    let (budget, replies) = (Budget::on(game.clock.clone(), options), Replies::default());
    let grounder = alarms::ground_to(Hold::Unless, Context { game, budget: &budget, replies: &replies }, place);
    let model = grounder.map_err(|stop| stop.into_error(game))?.model;

    // Each reason gets a switch, which lifts its constraints when it is off.
    let mut switches: IndexMap<Origin, Literal> = IndexMap::new();
    let mut linear = encode::linear::lifted(&model, |origin| {
        let next = Literal::of(model.variables + switches.len());
        matches!(origin, Origin::Requirement(..) | Origin::Conflict(_))
            .then(|| !*switches.entry(origin).or_insert(next))
    });
    linear.variables += switches.len();

    let mut sat = Sat::new(&linear, &budget)?;
    let mut core: Vec<Literal> = switches.values().copied().collect();
    if sat.solve(&core)?.is_some() {
        return Ok(None);
    }
    sat.keep_blamed(&mut core);
    let mut needed = 0;
    while needed < core.len() {
        let mut rest = [&core[..needed], &core[needed + 1..]].concat();
        match sat.solve(&rest) {
            Ok(Some(_)) => needed += 1,
            Ok(None) => {
                sat.keep_blamed(&mut rest);
                core = rest;
            }
            Err(_) => break,
        }
    }
    switches.retain(|_, switch| core.binary_search(switch).is_ok());
    let reasons = switches.keys().filter_map(|origin| match *origin {
        Origin::Requirement(requirement, cell) => Some(Reason::Requirement(requirement, cell)),
        Origin::Conflict(clique) => Some(Reason::Conflict(model.cliques[clique].to_vec())),
        _ => None,
    });
    Ok(Some(reasons.collect()))
}
