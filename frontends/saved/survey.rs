//! The result of `--all` or `--forced`: the first solution's result, the other solutions, and the proof that no more
//! matter.

use std::collections::HashSet;
use std::fmt;
use std::time::Duration;

use gridproof_engine::{Backend, Closing, Report};
use gridproof_models::error::Result;
use gridproof_models::outcome::{self, Ask, Claim, Placement, Replies, Status};
use gridproof_models::play::{Existence, Game, Printer};
use gridproof_models::referee::{self, Rest};
use gridproof_models::refutation::Refutation;
use serde::{Deserialize, Serialize};

use super::load::{Loader, rejected};
use super::verdict::Verdict;
use super::{FORMAT, Saved, Solution, store};
use crate::outcome::Outcome;
use crate::puzzle::Board;

/// What was found, as it is printed.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Told {
    All { answers: Vec<String>, complete: bool },
    Forced { answer: Option<String>, open: Option<usize> },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Survey {
    format: u64,
    status: Status,
    #[serde(flatten)]
    told: Told,
    /// The result for the first solution.
    first: Option<Saved>,
    /// The other solutions.
    solutions: Vec<Solution>,
    /// What is said of those that are not listed, and its proof.
    rest: Option<(Rest, Refutation)>,
}

/// The solutions of a survey, as they come.
pub(crate) struct Evidence {
    first: Outcome,
    /// The query whose placement the answer shows.
    ask: Option<Ask>,
    others: Vec<Placement>,
    /// Whether the first one's findings are all that the others' answers need.
    is_whole: bool,
}

/// The game that a survey with this back end plays.
fn game<'a>(board: &'a Board, backend: &str) -> Game<'a> {
    if backend == Backend::Brute.name() { board.game() } else { board.game().indifferent() }
}

/// The query whose placement an answer shows, and that placement.
fn shown<'r>(printer: &Printer, replies: &'r Replies) -> Option<(Ask, &'r Placement)> {
    let &[query] = &printer.outline(replies).ok()?.queries[..] else { return None };
    let ask = Ask::of(query);
    if let Some(outcome::Solution::Placement(own)) = &replies.finding(ask)?.solution { Some((ask, own)) } else { None }
}

impl Evidence {
    pub fn of(first: Outcome) -> Self {
        let ask = shown(&Printer::new(&first.game()), &first.report.claim.replies).map(|shown| shown.0);
        Self { first, ask, others: Vec::new(), is_whole: true }
    }

    pub fn add(&mut self, Report { claim: Claim { replies, .. }, .. }: &Report) {
        self.is_whole &= replies.findings().len() == self.first.report.claim.replies.findings().len();
        if let Some(outcome::Solution::Placement(own)) =
            self.ask.and_then(|ask| replies.finding(ask)?.solution.as_ref())
        {
            self.others.push(own.clone());
        }
    }
}

impl Survey {
    /// It has no evidence if a limit was reached.
    pub fn of(told: Told, evidence: Option<Evidence>, closing: Option<&Closing>) -> Self {
        let status = if evidence.is_some() { Status::Solved } else { Status::Bounded };
        let mut survey = Self { format: FORMAT, status, told, first: None, solutions: Vec::new(), rest: None };
        if let Some(Evidence { first, others, is_whole: true, .. }) = evidence {
            survey.solutions = store::placements(&first.game(), closing.map_or(&others, |closing| &closing.others));
            survey.rest = closing.and_then(|closing| Some((closing.rest, closing.proof.clone().ok()?)));
            survey.status = if closing.is_some() == survey.rest.is_some() { first.status() } else { Status::Solved };
            survey.first = Some(Saved::of(&first, Duration::ZERO));
        }
        survey
    }

    /// What the referee makes of it, where each answer begins with `prefix`.
    pub(super) fn verify(self, board: &Board, prefix: &str) -> Result<Verdict> {
        let Some(first) = self.first else {
            if self.status == Status::Solved {
                return Err(rejected("it holds no solution to check"));
            }
            return Verdict::bounded().meets(self.status).map(|()| Verdict::bounded());
        };
        let game = &game(board, &first.backend);
        let ((claim, mut verdict), printer) = (first.verify(game)?, Printer::new(game));
        let (replies, others) = (&claim.replies, Loader(game).placements(self.solutions)?);
        referee::judge_relevance(game, replies)?;
        let (shown, mut texts) = (shown(&printer, replies), Vec::from_iter(claim.answer.clone()));
        let (mut open, mut is_closed) =
            (None, !printer.outline(replies).is_ok_and(|outline| !outline.queries.is_empty()));
        if let Some((ask, own)) = shown {
            let finding = replies.finding(ask).expect("the answer shows a finding");
            for other in &others {
                referee::judge_rival(game, replies, finding, &outcome::Solution::Placement(other.clone()))?;
                texts.push(
                    Printer::new(game).answer(&replies.showing(ask, other)).map_err(|fault| game.error(&fault))?.text,
                );
            }
            if let Some((rest, proof)) = &self.rest {
                referee::judge_rest(game, replies, finding, &others, *rest, proof)?;
                is_closed = *rest != Rest::Agrees || matches!(self.told, Told::Forced { .. });
            }
            if let Told::Forced { .. } = self.told {
                let (text, count) = in_common(game, replies, [own].into_iter().chain(&others))?;
                (texts, open) = (vec![text], Some(count));
            }
        }
        let (mut seen, has_answers) =
            (HashSet::new(), Existence::of(game.rules, game.board, replies) != Existence::Absent);
        let mut texts =
            texts.into_iter().map(|text| format!("{prefix}{text}")).filter(|text| seen.insert(text.clone()));
        let (told, is_final) = match self.told {
            Told::All { complete, .. } => {
                (Told::All { answers: texts.filter(|_| has_answers).collect(), complete }, complete)
            }
            Told::Forced { .. } => (Told::Forced { answer: texts.next(), open }, true),
        };
        if told != self.told {
            return Err(rejected("its solutions do not print what it says"));
        }
        verdict.say(match (is_final, is_closed) {
            (false, _) => "each answer stands, and there may be more",
            (true, true) => "each listed solution stands, and no other adds to them",
            (true, false) => "each listed solution stands; that no other adds to them is not proved",
        });
        verdict.status = if is_final && !is_closed { verdict.status.min(Status::Solved) } else { verdict.status };
        verdict.meets(self.status).map(|()| verdict)
    }
}

/// The answer with `?` wherever some placements print differently, and the number of those cells.
fn in_common<'p>(
    game: &Game,
    replies: &Replies,
    placements: impl Iterator<Item = &'p Placement>,
) -> Result<(String, usize)> {
    let (printer, error) = (Printer::new(game), |fault| game.error(&fault));
    let outline = printer.outline(replies).map_err(error)?;
    let spots = outline.spots().ok_or_else(|| rejected("the answer has no grid"))?;
    let texts = placements.map(|own| printer.texts(&spots, replies, own).map_err(error)).collect::<Result<Vec<_>>>()?;
    let is_open = Vec::from_iter((0..spots.len()).map(|at| texts.iter().any(|own| own[at] != texts[0][at])));
    Ok((outline.hiding(&texts[0], &is_open), is_open.iter().filter(|&&is_open| is_open).count()))
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).expect("a result has only text for keys"))
    }
}
