//! The ends of a product.

use super::classes::{Classes, features};
use super::hindrance::{Hindrance, NO_VALUE, SPARSE, TANGLED};
use super::product::Product;
use crate::expr::column::truths;
use crate::id::Node;
use crate::play::{Game, Stepper};
use crate::rules::Walk;

/// The states where a route may stop, whether or not any reaches them.
pub(super) fn ends(game: &Game, walk: &Walk, stepper: &Stepper, product: &Product) -> Result<Vec<Node>, Hindrance> {
    let (modes, mut ends) = (0..product.modes.len(), Vec::new());
    if walk.end.reads.is_static() {
        return Ok(product.states(&truths(game.env(), &walk.end, &stepper.on).map_err(|_| NO_VALUE)?));
    }
    let classes = Classes::of(game.env(), &features([&walk.end]).ok_or(TANGLED)?, None, &stepper.on).ok_or(NO_VALUE)?;
    // For each class, the modes that may end there: if a move is left, and if none is.
    let mut ending = vec![Vec::new(); classes.samples.len()];
    for (ending, cell) in
        ending.iter_mut().zip(&classes.samples).filter_map(|(ending, sample)| Some((ending, (*sample)?)))
    {
        for mode in modes.clone() {
            game.clock.tick(16).map_err(|_| SPARSE)?;
            let vars = stepper.unpack(&product.modes[mode]);
            let [free, stuck] =
                [false, true].map(|stuck| stepper.may_end(cell, &vars, || Ok(stuck)).map_err(|_| NO_VALUE));
            ending.extend(Some((mode, free?, stuck?)).filter(|&(_, free, stuck)| free || stuck));
        }
    }
    let entries: Vec<_> = product.entries.iter().map(|entry| entry.measured(0)).collect();
    for cell in stepper.on.iter() {
        for &(mode, free, stuck) in &ending[classes.codes.get(cell.index())] {
            let (node, mut may_end) = (product.node(cell, mode), stuck);
            if free != stuck {
                product.moves(&entries, node, |_, _| may_end = free);
            }
            ends.extend(may_end.then_some(node));
        }
    }
    Ok(ends)
}
