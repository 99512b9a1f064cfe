//! A saved result before the referee.

use gridproof_models::error::Result;
use gridproof_models::outcome::{Claim, Status, Unfinished};
use gridproof_models::play::Game;
use gridproof_models::referee;

use super::load::{Loader, rejected};
use super::verdict::Verdict;
use super::{Saved, uniqueness};

impl Saved {
    /// Takes the prefix of its case off the answer.
    pub(super) fn unprefixed(self, prefix: &str) -> Self {
        Self { answer: self.answer.map(|answer| answer.strip_prefix(prefix).unwrap_or(&answer).to_owned()), ..self }
    }

    /// The claim, and what the referee makes of it. Its status must be at least the one that the result claims.
    pub(super) fn verify(mut self, game: &Game) -> Result<(Claim, Verdict)> {
        let (loader, rivals) =
            (Loader(game), Vec::from_iter(self.queries.iter_mut().map(|own| (own.rival.take(), own.no_rival.take()))));
        let replies = self.queries.into_iter().map(|query| loader.finding(query)).collect::<Result<_>>()?;
        let answer = match (self.answer, self.bounded) {
            (Some(answer), None) if self.status != Status::Bounded => Ok(answer),
            (None, Some(bounded)) => Err(Unfinished {
                ask: bounded.index.map(|query| loader.ask(query, bounded.at, bounded.outer)).transpose()?,
                solution: bounded.solution.map(|solution| loader.solution(solution)).transpose()?,
                reason: bounded.reason,
                best: bounded.best,
                bound: bounded.bound,
            }),
            _ => return Err(rejected("it must have an answer or be bounded, and not both")),
        };
        let claim = Claim { replies, answer };
        let mut verdict = Verdict::of(game, &claim, referee::judge(game, &claim)?);
        if let Some(unique) = self.unique {
            verdict.say(uniqueness::verify(loader, &claim.replies, (unique, self.unique_status), rivals)?);
        }
        // Where the answer rests on a search, the status speaks of `unique` as well.
        if self.unique_status == Some(Status::Solved) && uniqueness::is_searched(&claim.replies) {
            verdict.status = verdict.status.min(Status::Solved);
        }
        verdict.meets(self.status).map(|()| (claim, verdict))
    }
}
