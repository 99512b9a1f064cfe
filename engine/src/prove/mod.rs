//! Proofs of what a general search has found. They are made once the answer is safe, so that they never cost it.
//!
//! A search leaves a [`Lead`] for each claim. If that does not make a proof which the referee can follow, the claim is
//! grounded again [plainly](Hold::Plainly), and refuted by SAT.

#[cfg(feature = "ilp")]
mod bounds;
pub(crate) mod claims;
mod lead;
mod rest;
mod trim;

use std::sync::Arc;
use std::time::Duration;

use gridproof_models::error::{ErrorKind, Result};
use gridproof_models::layer::Placement;
use gridproof_models::outcome::{Certificate, Finding, Solution};
use gridproof_models::refutation::Search;
use gridproof_models::{limits, referee};

pub(crate) use self::lead::Lead;
pub(crate) use self::rest::{Sought, rest};
use crate::context::Context;
use crate::ground::glossary::Glossary;
use crate::ground::grounder::Hold;
use crate::options::Budget;

/// Evidence that the referee has passed, or why there is none.
pub type Proof<T> = std::result::Result<T, String>;

/// What a search leaves besides its finding.
#[derive(Default)]
pub(crate) struct Trace {
    pub draft: Option<Draft>,
    /// If it went on to look for a second solution, how that ended.
    pub sought: Option<Sought>,
}

/// A certificate that the referee has yet to see.
pub(crate) enum Draft {
    Ready(Certificate),
    /// It was dropped, since all together are past [the limit](limits::PROOF).
    TooLarge,
    Search {
        glossary: Arc<Glossary>,
        /// For each refutation: how many stages its claim has, whether it beats the last, and its lead.
        claims: Vec<(usize, bool, Lead)>,
        placements: Vec<Placement>,
    },
}

/// The limits for a proof of what took so long to find. If more is to be asked, half of the time is left for that.
pub(crate) fn allowance(budget: &Budget, search: Duration) -> Budget {
    const AT_LEAST: Duration = Duration::from_secs(5);
    let left = budget.clock.remaining().filter(|_| budget.expects_more()).map_or(Duration::MAX, |left| left / 2);
    budget.clone().for_at_most(left.min(AT_LEAST + 2 * search))
}

/// What `attempt` gives from the leads, or else plainly. A rejection stands unless the claim is proved after all.
fn twice<T>(attempt: impl Fn(Hold) -> Result<T>) -> Result<Proof<T>> {
    let proof = attempt(Hold::Always).or_else(|first| match first.kind() {
        ErrorKind::Limit | ErrorKind::TooLarge => Err(first),
        _ => attempt(Hold::Plainly).map_err(|second| if first.kind() == ErrorKind::Rejected { first } else { second }),
    });
    proof.map(Ok).or_else(|error| match error.kind() {
        ErrorKind::Rejected => Err(error),
        ErrorKind::Limit => Ok(Err("there was no time for it".into())),
        _ => Ok(Err(error.message().into())),
    })
}

impl Draft {
    /// About how many numbers it holds.
    pub fn weight(&self) -> usize {
        let Self::Search { glossary, claims, .. } = self else { return 0 };
        claims.iter().map(|claim| claim.2.weight()).sum::<usize>() + 8 * glossary.model.constraints.len()
    }

    /// The finding with a certificate that the referee has passed.
    pub fn certify(&self, context: Context, finding: &Finding) -> Result<Proof<Finding>> {
        let judged = |certificate| {
            let finding = Finding { certificate: Some(certificate), ..finding.clone() };
            referee::judge_finding(context.game, context.replies, &finding).map(|()| finding)
        };
        let (glossary, claims, placements) = match self {
            Self::TooLarge => return Ok(Err(format!("the search's log has over {} numbers", limits::PROOF))),
            Self::Ready(certificate) => return twice(|_| judged(certificate.clone())),
            Self::Search { glossary, claims, placements } => (glossary, claims, placements),
        };
        let (leader, counted) = match &finding.solution {
            Some(Solution::Placement(own)) => (Some(own), &placements[..]),
            _ => (placements.first(), &[][..]),
        };
        twice(|hold| {
            let refutation = |&(stages, beats, ref lead): &(usize, bool, Lead)| {
                lead::refutation(Some((lead, glossary)), context, hold, |grounder| {
                    claims::pass(
                        grounder,
                        finding.ask,
                        &context.game.queries[finding.ask.query].stages[..stages],
                        leader,
                        beats,
                    )?;
                    claims::avoid(grounder, counted.iter().filter(|_| !beats), false);
                    Ok(())
                })
            };
            let refutations = claims.iter().map(refutation).collect::<Result<_>>()?;
            judged(Certificate::Search(Arc::new(Search { placements: placements.clone(), refutations })))
        })
    }
}
