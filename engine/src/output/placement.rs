//! The search for a best placement that is printed in a given way.

use gridproof_models::error::{Error, ErrorKind, quoted};
use gridproof_models::expr::Viewpoint;
use gridproof_models::generic::Constraint;
use gridproof_models::outcome::{Finding, Placement, Solution};
use gridproof_models::play::Sign;
use gridproof_models::referee;
use gridproof_models::rules::Place;
use gridproof_models::rules::query::Stage;

use crate::context::{Context, Stop};
use crate::contradiction::core;
use crate::encode;
use crate::prove::claims;
use crate::search::alarms;
use crate::search::sat::Sat;

/// The most signs that a complaint spells out.
const TOLD: usize = 6;

/// Why no placement with these `signs` is as good as that of `finding`, unless one is.
pub(super) fn flaw(context: Context, place: &Place, finding: &Finding, signs: &[Sign]) -> Result<Option<String>, Stop> {
    let own = context.replies.placement(finding.ask.query);
    // Most outputs tell the whole placement, and then the referee adds up its score, which SAT is poor at.
    let search = |stages: &[Stage]| -> Result<Option<(Placement, bool)>, Stop> {
        let mut grounder = alarms::ground(context, place)?;
        claims::pass(&mut grounder, finding.ask, stages, own, false)?;
        let (pins, mut linear) = (claims::showing(&mut grounder, signs)?, encode::linear::of(&grounder.model));
        linear.constraints.extend(pins);
        let (mut sat, decisions) = (Sat::new(&linear, context.budget)?, &grounder.model.decisions);
        let Some(placement) = sat.solve(&[])?.map(|values| decisions.placement(&values)) else { return Ok(None) };
        sat.add(&Constraint::clause(decisions.literals(&placement).map(|literal| !literal)));
        Ok(Some((placement, sat.solve(&[])?.is_none())))
    };
    let Some((placement, is_only)) = search(&[])? else { return illegal(context, place, signs).map(Some) };
    match judge(context, finding, signs, placement)? {
        Some(flaw) if !is_only => match search(context.game.queries[finding.ask.query].demands())? {
            Some((placement, _)) => judge(context, finding, signs, placement),
            None => Ok(Some(format!("no placement that is printed so is a best one; of one, {flaw}"))),
        },
        flaw => Ok(flaw),
    }
}

fn judge(context: Context, finding: &Finding, signs: &[Sign], placement: Placement) -> Result<Option<String>, Stop> {
    let eval = context.eval();
    let placing = eval.placing(&placement);
    for sign in signs {
        if !placing.holds(&sign.truth, &Viewpoint::default().member(sign.cell))? {
            return Err(Error::new(ErrorKind::Rejected, "a placement that was to print the output does not").into());
        }
    }
    drop(placing);
    Ok(referee::flaw_in(context.game, context.replies, finding, &Solution::Placement(placement))?)
}

/// Why no legal placement has these signs.
fn illegal(context: Context, place: &Place, signs: &[Sign]) -> Result<String, Stop> {
    let core = match core(context, place, signs) {
        Ok(Some(core)) => core,
        Ok(None) | Err(Stop::Limit(_)) => return Ok("no legal placement is printed so".into()),
        Err(stop) => return Err(stop),
    };
    let tell = |sign: &&Sign| match (&sign.text, context.game.board.name(sign.cell)) {
        (Some(text), cell) => format!("{} at {cell}", quoted(text)),
        (None, cell) => format!("{cell} not listed"),
    };
    let mut told: Vec<String> = core.signs.iter().take(TOLD).map(tell).collect();
    told.extend((core.signs.len() > TOLD).then(|| format!("and {} more", core.signs.len() - TOLD)));
    Ok(match &core.rules[..] {
        [] => format!("no placement has {}", told.join(", ")),
        [rule] => format!("{rule} fails, with {}", told.join(", ")),
        rules => format!("{} cannot all hold, with {}", rules.join("; "), told.join(", ")),
    })
}
