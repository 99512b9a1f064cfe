//! A search among placements: what it found is played, and that it missed nothing is [refuted](super::refutation).
//!
//! A stage's best is right if a placement that passes the stages before has it, and none that does has better. A count
//! is right if it has so many different solutions and no other; or so many as the query tells apart.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::refutation::Claim;
use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::error::Result;
use crate::expr::{Expr, Fault};
use crate::grid::Cell;
use crate::layer::Placement;
use crate::outcome::{Finding, Replies, Solution, Value};
use crate::play::{Counter, Game, Printer};
use crate::refutation::{Premise, Refutation, Search};
use crate::rules::query::{Query, Stage};
use crate::rules::{Place, Verb};

/// What is said of the solutions besides some that are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rest {
    /// Each is a listed one, in all the layers that the answer shows.
    Absent,
    /// Each prints the answer of a listed one.
    Repeats,
    /// Each prints the same as the listed ones, in every cell where they all do.
    Agrees,
}

/// Checks what is said of the solutions that the query of `finding` ends with, besides its own and the `others`. Those
/// must have passed [`judge_rival`](super::judge_rival).
pub fn judge_rest(
    game: &Game,
    replies: &Replies,
    finding: &Finding,
    others: &[Placement],
    rest: Rest,
    proof: &Refutation,
) -> Result<()> {
    let referee = Referee { game, replies };
    referee.ruling(Some(finding.ask), || referee.rest(finding, others, rest, proof))
}

/// Truths, each to be read at its cell.
type Changes = Vec<(Cell, Expr)>;

/// What a solution that is not as the `rest` are said to be must change in the answer's grid: for some premises, truths
/// at its cells, of which one holds.
pub fn changes(
    printer: &Printer,
    replies: &Replies,
    finding: &Finding,
    listed: &[&Placement],
    rest: Rest,
) -> Result<Vec<(Premise, Changes)>, Fault> {
    let outline = (rest != Rest::Absent).then(|| printer.outline(replies)).transpose()?;
    let spots = outline.filter(|outline| outline.queries == [finding.ask.query]).and_then(|outline| outline.spots());
    let Some(spots) = spots else { return Ok(Vec::new()) };
    let texts =
        listed.iter().map(|placement| printer.texts(&spots, replies, placement)).collect::<Result<Vec<_>, _>>()?;
    let changes = |own: &[String]| {
        let is_told = |&at: &usize| rest == Rest::Repeats || texts.iter().all(|other| other[at] == own[at]);
        (0..spots.len()).filter(is_told).map(|at| (spots[at].cell, spots[at].differs_from(&own[at]))).collect()
    };
    Ok(match rest {
        Rest::Agrees => vec![(Premise::Changes, changes(&texts[0]))],
        _ => (0..).map(Premise::Answer).zip(texts.iter().map(|own| changes(own))).collect(),
    })
}

/// The places of the stages that optimise.
fn optimising(query: &Query) -> Vec<usize> {
    (0..query.stages.len()).filter(|&place| matches!(query.stages[place], Stage::Best(..))).collect()
}

impl Referee<'_> {
    /// `scores` are those of the finding's solution.
    pub(super) fn search(self, place: &Place, finding: &Finding, search: &Search, scores: Option<Vec<i64>>) -> Ruling {
        let (ask, query) = (finding.ask, self.query(finding.ask)?);
        let (mut bests, mut stages, mut listed) = (optimising(query), &query.stages[..], Vec::new());
        let mut is_closed = true;
        let scores = if let Some(scores) = scores {
            listed.extend(&search.placements);
            is_closed = self.count(place, finding, &listed, &scores)?;
            scores
        } else {
            // There is none, from some stage on. What was best before that is shown by a placement of its own.
            let passed = search.refutations.len().saturating_sub(1).min(bests.len());
            stages = &stages[..bests.get(passed).copied().unwrap_or(stages.len())];
            bests.truncate(passed);
            match (bests.last(), &search.placements[..]) {
                (None, []) => Vec::new(),
                (Some(&last), [leader]) => {
                    self.placement(place, &Query { stages: stages[..=last].to_vec(), ..query.clone() }, ask, leader)?
                }
                _ => return flaw("the last best before there is no solution needs one placement"),
            }
        };
        let claim =
            Claim { ask, stages, scores: &scores, beats: false, others: &listed, only_shown: false, changes: &[] };
        let better = bests.iter().map(|&best| Claim { stages: &stages[..=best], beats: true, others: &[], ..claim });
        let claims = Vec::from_iter(better.chain(is_closed.then_some(claim)));
        ensure!(search.refutations.len() == claims.len(), "the proof should have {} refutations", claims.len());
        claims.into_iter().zip(&search.refutations).try_for_each(|(claim, proof)| self.refutation(place, claim, proof))
    }

    /// Checks the solutions that a finding lists, and says whether it needs them to be all.
    fn count(self, place: &Place, finding: &Finding, listed: &[&Placement], scores: &[i64]) -> Ruling<bool> {
        let query = self.query(finding.ask)?;
        let Some(counter) = Counter::of(self.game, query)? else {
            ensure!(listed.is_empty(), "solutions are listed, and the query does not count");
            return Ok(false);
        };
        let (mut seen, mut count) = (FxHashSet::default(), Value::Int(0));
        for &placement in listed {
            ensure!(
                self.placement(place, query, finding.ask, placement)? == scores,
                "a listed solution has other scores"
            );
            let marks =
                placement.layers.iter().map(|marks| Vec::from_iter(marks.sites().map(|site| (site, marks.at(site)))));
            ensure!(seen.insert(Vec::from_iter(marks)), "a solution is listed twice");
            counter.add(&mut count, &Value::Int(1));
        }
        ensure!(count == finding.value, "the listed solutions make {count}, not {}", finding.value);
        Ok(!matches!(counter, Counter::UpTo(most) if count == Value::Int(most)))
    }

    fn rest(self, finding: &Finding, others: &[Placement], rest: Rest, proof: &Refutation) -> Ruling {
        let (ask, query) = (finding.ask, self.query(finding.ask)?);
        let (Verb::Place(place), Some(Solution::Placement(first))) = (&self.game.verb, &finding.solution) else {
            return flaw("only a placement has such a proof");
        };
        let (scores, listed) =
            (self.placement(place, query, ask, first)?, Vec::from_iter([first].into_iter().chain(others)));
        let changes = changes(&Printer::new(self.game), self.replies, finding, &listed, rest)?;
        let claim = Claim {
            ask,
            stages: query.demands(),
            scores: &scores,
            beats: false,
            others: &listed,
            only_shown: !query.counts_in_full(),
            changes: &changes,
        };
        self.refutation(place, claim, proof)
    }
}
