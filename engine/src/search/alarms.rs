//! Grounding, followed by the search which shows that what was grounded has a value at every placement.

use gridproof_models::expr::{Eval, Expr, Fault, Viewpoint};
use gridproof_models::generic;
use gridproof_models::rules::Place;

use super::sat::Sat;
use crate::context::{Context, Stop};
use crate::encode;
use crate::ground::formula::Sum;
use crate::ground::grounder::Grounder;
use crate::ground::grounder::Hold;
use crate::ground::model::Origin;

/// The model of a placement's rules.
pub(crate) fn ground<'a>(context: Context<'a>, place: &Place) -> Result<Grounder<'a>, Stop> {
    ground_to(Hold::Always, context, place)
}

/// The same, for requirements that are to `hold` like this.
pub(crate) fn ground_to<'a>(hold: Hold, context: Context<'a>, place: &Place) -> Result<Grounder<'a>, Stop> {
    let (mut grounder, size) = (Grounder::of(context, place, hold)?, context.game.board.size());
    rule_out(&mut grounder, false, |eval| {
        let everywhere = |rule| size.cells().try_for_each(|cell| eval.holds(rule, &Viewpoint::at(cell)).map(drop));
        place.require.iter().try_for_each(everywhere)
    })?;
    Ok(grounder)
}

/// Makes a truth hold, which has this `origin`.
pub(crate) fn require(grounder: &mut Grounder, origin: Origin, truth: &Expr, view: &Viewpoint) -> Result<(), Stop> {
    grounder.demand(origin, truth, view)?;
    rule_out(grounder, false, |eval| eval.holds(truth, view).map(drop))
}

/// A number as a sum. A placement where it has no value is reported before a range that overflows.
pub(crate) fn sum(grounder: &mut Grounder, expr: &Expr, view: &Viewpoint) -> Result<Sum, Stop> {
    let sum = grounder.sum(expr, view);
    rule_out(grounder, true, |eval| eval.int(expr, view).map(drop)).and(sum)
}

/// Shows that no alarm can hold. If one can, the error is the one that `evaluate` meets at that placement.
fn rule_out(
    grounder: &mut Grounder,
    of_sum: bool,
    evaluate: impl FnOnce(&Eval) -> Result<(), Fault>,
) -> Result<(), Stop> {
    let alarms = std::mem::take(&mut grounder.alarms);
    if alarms.is_empty() {
        return Ok(());
    }
    let linear = encode::linear::of(&grounder.model);
    let mut sat = Sat::new(&linear, grounder.budget)?;
    sat.add(&generic::Constraint::clause(alarms.iter().copied()));
    if let Some(values) = sat.solve(&[])? {
        evaluate(&grounder.eval.placing(&grounder.model.decisions.placement(&values)))?;
        return Err(Stop::unsupported("a rule may have no value at some placement; guard it with `if` or `->`"));
    }
    alarms
        .into_iter()
        .for_each(|alarm| grounder.add_for(Origin::Excluded { of_sum }, generic::Constraint::clause([!alarm])));
    Ok(())
}
