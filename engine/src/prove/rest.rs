//! That the solutions which were found leave nothing to add: no second one, no other answer, no other open cell.

use std::sync::Arc;

use gridproof_models::error::Result;
use gridproof_models::layer::Placement;
use gridproof_models::outcome::{Finding, Solution};
use gridproof_models::play::Printer;
use gridproof_models::referee::{self, Rest};
use gridproof_models::refutation::Refutation;

use super::lead::{self, Lead};
use super::{Proof, claims, twice};
use crate::context::Context;
use crate::ground::glossary::Glossary;
use crate::ground::model::Origin;

/// How a search for a second solution ended.
pub(crate) struct Sought {
    pub second: Option<Solution>,
    pub lead: Lead,
    pub glossary: Arc<Glossary>,
}

impl std::fmt::Debug for Sought {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sought").field("second", &self.second).finish_non_exhaustive()
    }
}

/// Proves what is said of the `rest` of the solutions, besides that of `finding` and the `others`.
pub(crate) fn rest(
    context: Context,
    finding: &Finding,
    others: &[Placement],
    rest: Rest,
    sought: Option<&Sought>,
) -> Result<Proof<Refutation>> {
    let Context { game, replies, .. } = context;
    let Some(Solution::Placement(first)) = &finding.solution else {
        return Ok(Err("only placements have such a proof".into()));
    };
    if !context.budget.proves() {
        return Ok(Err("none was asked for".into()));
    }
    let listed = Vec::from_iter([first].into_iter().chain(others));
    let changes =
        referee::changes(&Printer::new(game), replies, finding, &listed, rest).map_err(|fault| game.error(&fault))?;
    let query = &game.queries[finding.ask.query];
    twice(|hold| {
        let proof =
            lead::refutation(sought.map(|sought| (&sought.lead, &*sought.glossary)), context, hold, |grounder| {
                claims::pass(grounder, finding.ask, query.demands(), Some(first), false)?;
                claims::avoid(grounder, listed.iter().copied(), !query.counts_in_full());
                for (premise, changes) in &changes {
                    let any = claims::any_change(grounder, changes)?;
                    grounder.add_for(Origin::Claim(*premise), any);
                }
                Ok(())
            })?;
        referee::judge_rest(game, replies, finding, others, rest, &proof).map(|()| proof)
    })
}
