//! What is claimed of a placement beyond the rules, as constraints.

use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::expr::{Expr, Viewpoint};
use gridproof_models::generic::Constraint;
use gridproof_models::grid::Cell;
use gridproof_models::layer::Placement;
use gridproof_models::outcome::Ask;
use gridproof_models::play::Sign;
use gridproof_models::refutation::Premise;
use gridproof_models::rules::query::Stage;

use crate::context::Stop;
use crate::ground::formula::Sum;
use crate::ground::grounder::Grounder;
use crate::ground::model::Origin;
use crate::search::alarms;

/// The origin of what the stage at `place` asks.
pub(crate) fn stage(place: usize) -> Origin {
    Origin::Claim(Premise::Stage(place as u32))
}

/// The constraint that a sum is as good as `best`; or, if it `beats` it, better.
pub(crate) fn as_good_as(sum: &Sum, sense: Sense, best: i64, beats: bool) -> Constraint {
    sum.at_most(-sense.sign(), (-sense.sign() * best).saturating_sub(beats.into())).unwrap_or(Constraint::clause([]))
}

/// Requires a placement to pass some `stages` as well as the `leader` does; and if it `beats` that, the last one
/// better.
pub(crate) fn pass(
    grounder: &mut Grounder,
    ask: Ask,
    stages: &[Stage],
    leader: Option<&Placement>,
    beats: bool,
) -> Result<(), Stop> {
    Viewpoint::asking(ask, |asker| {
        let view = &asker.member(asker.cell);
        stages.iter().enumerate().try_for_each(|(place, own)| match (own, leader) {
            (Stage::Best(sense, objective), Some(leader)) => {
                let (sum, best) =
                    (alarms::sum(grounder, objective, view)?, grounder.eval.placing(leader).int(objective, view)?);
                grounder.add_for(stage(place), as_good_as(&sum, *sense, best, beats && place + 1 == stages.len()));
                Ok(())
            }
            _ => alarms::require(grounder, stage(place), own.expr(), view),
        })
    })
}

/// Requires a placement to be none of `others`, in all its layers or in those that are `shown`.
pub(crate) fn avoid<'p>(grounder: &mut Grounder, others: impl IntoIterator<Item = &'p Placement>, shown: bool) {
    for (other, place) in others.into_iter().zip(0..) {
        let clause = Constraint::clause(grounder.model.decisions.literals_of(other, shown).map(|literal| !literal));
        grounder.add_for(Origin::Claim(Premise::Other(place)), clause);
    }
}

/// The constraint that one of some changes happens at its cell of the answer's grid. They must outlive the grounder,
/// which knows expressions by their addresses.
pub(crate) fn any_change(grounder: &mut Grounder, changes: &[(Cell, Expr)]) -> Result<Constraint, Stop> {
    let mut count = Sum::default();
    for (cell, change) in changes {
        let one = alarms::sum(grounder, change, &Viewpoint::default().member(*cell))?;
        count = count.plus(1, &one).expect("a count of cells fits in 64 bits");
    }
    Ok(count.at_most(-1, -1).expect("a count of cells fits in 64 bits"))
}

/// For each sign, the constraint that it holds. They too must outlive the grounder.
pub(crate) fn showing(grounder: &mut Grounder, signs: &[Sign]) -> Result<Vec<Constraint>, Stop> {
    let holds = |sign: &Sign| {
        let truth = alarms::sum(grounder, &sign.truth, &Viewpoint::default().member(sign.cell))?;
        Ok(as_good_as(&truth, Sense::Max, 1, false))
    };
    signs.iter().map(holds).collect()
}
