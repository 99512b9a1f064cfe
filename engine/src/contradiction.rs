//! Why a board has no placement: a few requirements that cannot all hold.

use gridproof_models::error::Result;
use gridproof_models::generic::Literal;
use gridproof_models::grid::Cell;
use gridproof_models::outcome::Replies;
use gridproof_models::play::Game;
use gridproof_models::rules::Verb;
use indexmap::IndexMap;

use crate::context::Context;
use crate::linear::sat::Sat;
use crate::lower::placement::{Lowering, Origin};
use crate::options::{Budget, Options};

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
    let lowering = Lowering::of(Context { game, budget: &budget, replies: &replies }, place)
        .map_err(|stop| stop.into_error(game))?;
    let Lowering { mut model, origins, cliques, .. } = lowering;

    // Each reason gets a switch, which lifts its constraints when it is off.
    let mut switches: IndexMap<Origin, Literal> = IndexMap::new();
    let mut variables = model.variables..;
    let lifts = model.constraints.iter_mut().map(|constraint| &mut constraint.unless);
    let lifts = lifts
        .zip(&origins.constraints)
        .chain(model.connections.iter_mut().map(|c| &mut c.unless).zip(&origins.connections));
    for (unless, &origin) in lifts.filter(|(_, origin)| **origin != Origin::Definition) {
        unless.push(!*switches.entry(origin).or_insert_with(|| Literal::of(variables.next().unwrap_or_default())));
    }
    model.variables += switches.len();

    let mut sat = Sat::new(&model, &budget)?;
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
    let reasons =
        switches.iter().filter(|(_, switch)| core.binary_search(switch).is_ok()).filter_map(
            |(origin, _)| match *origin {
                Origin::Requirement(requirement, cell) => Some(Reason::Requirement(requirement, cell)),
                Origin::Conflict(clique) => Some(Reason::Conflict(cliques[clique].to_vec())),
                Origin::Definition => None,
            },
        );
    Ok(Some(reasons.collect()))
}
