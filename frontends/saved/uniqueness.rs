//! What `--unique` adds to a saved result, and how that is checked.

use gridproof_engine::Uniqueness;
use gridproof_models::error::Result;
use gridproof_models::outcome::{Certificate, Replies, Status};
use gridproof_models::play::Existence;
use gridproof_models::referee::{self, Rest};
use gridproof_models::refutation::Refutation;

use super::load::{Loader, rejected};
use super::{Saved, Solution, store};
use crate::outcome::Outcome;

/// Whether a search's proof is among the certificates.
pub(super) fn is_searched(replies: &Replies) -> bool {
    replies.findings().iter().any(|finding| matches!(finding.certificate, Some(Certificate::Search(_))))
}

impl Saved {
    /// Adds what is known of a second solution to the saved form of `outcome`.
    pub fn add_uniqueness(&mut self, outcome: &Outcome, uniqueness: &Uniqueness) {
        let replies = &outcome.report.claim.replies;
        for (query, finding) in self.queries.iter_mut().zip(replies.findings()) {
            match uniqueness {
                Uniqueness::Rival(rival) if rival.ask == finding.ask => {
                    query.rival = Some(store::solution(&outcome.game(), &rival.solution))
                }
                Uniqueness::Only(Ok(proofs)) => {
                    query.no_rival = proofs.iter().find(|own| own.0 == finding.ask).map(|own| own.1.clone())
                }
                _ => {}
            }
        }
        let existence = outcome.existence();
        self.unique = Some(uniqueness.rival().is_none() && existence == Existence::Found);
        self.unique_status = Some(self.status).filter(|_| existence != Existence::Unasked);
        if let Uniqueness::Only(Err(why)) = uniqueness {
            self.unproved.get_or_insert_with(|| why.clone());
            self.unique_status = Some(Status::Solved);
            self.status = if is_searched(replies) { Status::Solved } else { self.status };
        }
    }
}

/// Checks `unique` against each finding's second solution, or its proof that there is none; and says how far that went.
pub(super) fn verify(
    loader: Loader,
    replies: &Replies,
    (unique, claimed): (bool, Option<Status>),
    evidence: Vec<(Option<Solution>, Option<Refutation>)>,
) -> Result<&'static str> {
    referee::judge_relevance(loader.0, replies)?;
    let existence = Existence::of(loader.0.rules, loader.0.board, replies);
    let (mut solved, mut proved, mut has_rival) = (0, 0, false);
    for (finding, (rival, no_rival)) in replies.findings().iter().zip(evidence) {
        solved += usize::from(finding.solution.is_some());
        if let Some(rival) = rival {
            referee::judge_rival(loader.0, replies, finding, &loader.solution(rival)?)?;
            has_rival = true;
        } else if let Some(proof) = no_rival {
            referee::judge_rest(loader.0, replies, finding, &[], Rest::Absent, &proof)?;
            proved += 1;
        }
    }
    let is_certain = replies.findings().iter().all(|finding| finding.certificate.is_some());
    let (shown, clause) = match () {
        () if has_rival => (Some(false), "a second solution stands"),
        () if existence == Existence::Absent && claimed.is_some() => (Some(false), "there is no solution to be unique"),
        () if existence == Existence::Found && solved == proved => {
            (Some(true), "the proof that it is the only one stands")
        }
        () => (None, "`unique` is not checked"),
    };
    match shown {
        Some(shown) if shown != unique => Err(rejected(format!("`unique` is {unique}, and yet {clause}"))),
        _ if claimed == Some(Status::Certified) && (shown.is_none() || !is_certain) => {
            Err(rejected("`unique` is said to be certified, and a proof is missing"))
        }
        _ => Ok(clause),
    }
}
