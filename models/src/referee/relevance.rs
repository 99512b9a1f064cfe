//! A finding that the answer does not need may be true, and still says nothing of the answer's solutions. So a claim
//! about those, such as that there is just one, must hold no such finding.

use rustc_hash::FxHashSet;

use super::ruling::{Referee, flaw};
use crate::error::Result;
use crate::expr::{Cause, Leaf, Op};
use crate::outcome::{Ask, Finding, Replies};
use crate::play::{Game, Printer};

/// Checks that the answer reads each finding, or a query that holds that of the finding.
pub fn judge_relevance(game: &Game, replies: &Replies) -> Result<()> {
    let (mut printer, mut read, mut holders) = (Printer::new(game), Replies::default(), FxHashSet::default());
    while let Err(fault) = printer.answer(&read) {
        let Cause::Unanswered(ask) = fault.cause() else { return Err(game.error(&fault)) };
        holders.insert(ask.query);
        let finding = replies.finding(ask).or_else(|| replies.finding(Ask { at: None, ..ask }));
        let Some(finding) = finding.filter(|finding| read.finding(finding.ask).is_none()) else { break };
        let (value, solution) = (finding.value.clone(), finding.solution.clone());
        read.push(Finding { ask: finding.ask, value, solution, certificate: None });
    }
    let (mut holders, mut held) = (Vec::from_iter(holders), FxHashSet::default());
    while let Some(query) = holders.pop() {
        for stage in &game.queries[query].stages {
            stage.expr().visit(&mut |part| {
                if let Op::Leaf(Leaf::Query(inner)) = *part.op {
                    holders.extend(held.insert(inner.query).then_some(inner.query));
                }
                true
            });
        }
    }
    let is_spare = |ask: &Ask| read.finding(*ask).is_none() && !held.contains(&ask.query);
    let spare = replies.findings().iter().map(|finding| finding.ask).find(is_spare);
    Referee { game, replies }.ruling(spare, || spare.map_or(Ok(()), |_| flaw("the answer does not need it")))
}
