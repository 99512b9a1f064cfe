//! The referee: checks a claim against the rules and the board, and nothing else.
//!
//! It never sees a lowered model, and this crate cannot see a solver. For each finding it plays the solution by the
//! rules, and checks the certificate if there is one. Then it works out the answer's text from the findings.

mod blast;
mod cliques;
mod lattice;
mod place;
mod walk;

use crate::clock::Expired;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::expr::{Cause, Eval, Expr, Fault};
use crate::outcome::{Ask, Certificate, Claim, Finding, Replies, Solution, Status, Unfinished, Value};
use crate::play::Game;
use crate::rules::Verb;
use crate::rules::query::{Query, Stage};

/// Why a finding does not stand.
enum Objection {
    /// The evidence is wrong.
    Flaw(String),
    /// The rules have no value where the evidence leads.
    Fault(Fault),
    /// The rules cannot be played on this board at all.
    Error(Error),
}

impl From<Fault> for Objection {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Expired> for Objection {
    fn from(expired: Expired) -> Self {
        Self::Error(expired.into())
    }
}

impl From<Error> for Objection {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

type Ruling<T = ()> = Result<T, Objection>;

macro_rules! ensure {
    ($condition:expr, $($flaw:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::referee::Objection::Flaw(format!($($flaw)+)));
        }
    }};
}
use ensure;

fn flaw<T>(flaw: impl Into<String>) -> Ruling<T> {
    Err(Objection::Flaw(flaw.into()))
}

/// Checks a claim, and returns the status that it has earned.
///
/// Takes time near-linear in the board and the evidence, but checks a clique pair by pair if it is no line, group or
/// crowded sum. If the game's clock runs out, the error is of the kind [`ErrorKind::Limit`].
pub fn judge(game: &Game, claim: &Claim) -> Result<Status> {
    let referee = Referee { game, replies: &claim.replies };
    let (mut status, mut charts) = (Status::Certified, walk::Charts::default());
    for finding in claim.replies.findings() {
        referee.ruling(Some(finding.ask), || referee.finding(finding, &mut charts))?;
        status = status.min(if finding.certificate.is_some() { Status::Certified } else { Status::Solved });
    }
    match &claim.answer {
        Ok(claimed) => referee.ruling(None, || {
            // That a query with no finding does read an empty one inside it is the solver's word.
            let (answer, status) = match game.answer_in_full(&claim.replies) {
                Ok(answer) => (answer, status),
                Err(_) => (game.answer(&claim.replies)?, Status::Solved),
            };
            ensure!(answer == *claimed, "the findings give the answer {}, not {}", quoted(&answer), quoted(claimed));
            Ok(status)
        }),
        Err(unfinished) => referee.ruling(unfinished.ask, || referee.unfinished(unfinished)).map(|()| Status::Bounded),
    }
}

/// Checks that `solution` is legal and is one of those that `finding` ends with, like the finding's own.
pub fn judge_rival(game: &Game, replies: &Replies, finding: &Finding, solution: &Solution) -> Result<()> {
    let referee = Referee { game, replies };
    referee.ruling(Some(finding.ask), || {
        let own = finding.solution.as_ref().filter(|own| *own != solution);
        let Some(own) = own else { return flaw("the second solution is the first again") };
        let (first, second) = (referee.play(finding.ask, own)?, referee.play(finding.ask, solution)?);
        let optimises = |stage: &&Stage| matches!(stage, Stage::Best(..));
        let demanded = referee.query(finding.ask)?.demands().iter().filter(optimises).count();
        ensure!(first[..demanded] == second[..demanded], "the second solution scores {second:?}, not {first:?}");
        Ok(())
    })
}

#[derive(Clone, Copy)]
struct Referee<'a> {
    game: &'a Game<'a>,
    replies: &'a Replies,
}

impl<'a> Referee<'a> {
    fn ruling<T>(self, ask: Option<Ask>, check: impl FnOnce() -> Ruling<T>) -> Result<T> {
        let reason = match check() {
            Ok(value) => return Ok(value),
            Err(Objection::Error(error)) => return Err(error),
            Err(Objection::Flaw(flaw)) => flaw,
            Err(Objection::Fault(fault)) => match fault.cause() {
                Cause::Unanswered(ask) => format!("there is no finding for `{}`", self.game.describe(ask)),
                Cause::Expired(expired) => return Err(expired.into()),
                _ => self.game.error(&fault).message().to_owned(),
            },
        };
        let ask = ask.filter(|ask| ask.query < self.game.queries.len());
        let subject = ask.map_or("the result".to_owned(), |ask| format!("`{}`", self.game.describe(ask)));
        Err(Error::new(ErrorKind::Rejected, format!("the referee rejects {subject}: {reason}")))
    }

    /// A query reads only earlier queries, so findings cannot vouch for each other in a circle.
    fn eval(self) -> Eval<'a> {
        Eval::new(self.game.env()).replying(self.replies)
    }

    fn query(self, ask: Ask) -> Ruling<&'a Query> {
        self.game.queries.get(ask.query).map_or_else(|| flaw("the rules have no such query"), Ok)
    }

    fn finding(self, finding: &'a Finding, charts: &mut walk::Charts) -> Ruling {
        let Finding { ask, value, solution, certificate } = finding;
        let query = self.query(*ask)?;
        let for_every_cell = matches!(value, Value::ForEveryCell(_));
        let fits = if for_every_cell {
            query.plan.for_every_cell && ask.at.is_none()
        } else {
            query.is_local() == ask.at.is_some()
        };
        let outer = ask.outer.iter().zip(1..).all(|(cell, level)| cell.is_some() == (query.askers >> level & 1 != 0));
        ensure!(fits && outer, "the finding and the query differ on whether a cell asks");
        let scores = solution.as_ref().map(|solution| self.play(*ask, solution)).transpose()?;
        match (&query.tally, value, &scores) {
            (_, Value::ForEveryCell(_), _) => {
                ensure!(certificate.is_some(), "replies for every cell need a certificate")
            }
            (None, Value::Int(best), Some(scores)) => {
                ensure!(scores.last() == Some(best), "the solution scores {}, not {best}", scores.last().unwrap_or(&0));
            }
            (None, Value::Nothing, None) | (Some(_), Value::Int(0), None) => {}
            (Some(_), Value::Int(1..) | Value::Big(_), Some(_)) => {}
            (Some(crate::rules::query::Tally::Modulo(_)), Value::Int(0), Some(_)) => {}
            (.., Some(_)) => return flaw(format!("the reply is {value}, and yet a solution is given")),
            (.., None) => return flaw(format!("the reply is {value}, and no solution is given")),
        }
        match (&self.game.verb, certificate) {
            (_, None) => Ok(()),
            (Verb::Walk(walk), Some(Certificate::Labels { states, stages, order })) => {
                self.labels(walk, finding, walk::Labels { states, stages, order }, scores.as_deref(), charts)
            }
            (Verb::Walk(_), Some(Certificate::CellLabels(labels))) => self.cell_labels(query, labels, value),
            (Verb::Place(place), Some(Certificate::Cover(cover))) => self.cover(place, query, cover, value),
            (Verb::Blast(blast), Some(Certificate::FirstLoss { rim_only, bound })) => {
                self.first_loss(blast, *rim_only, *bound, value)
            }
            _ => flaw("the certificate is of the wrong kind for these rules"),
        }
    }

    fn unfinished(self, unfinished: &Unfinished) -> Ruling {
        let (Some(ask), Some(solution)) = (unfinished.ask, &unfinished.solution) else {
            ensure!(unfinished.best.unwrap_or(0) == 0, "a best so far is given, and no solution that has it");
            return Ok(());
        };
        let scores = self.play(ask, solution)?;
        let is_a_score = self.query(ask)?.tally.is_none() && unfinished.best.is_some();
        ensure!(!is_a_score || scores.last() == unfinished.best.as_ref(), "the best solution so far scores {scores:?}");
        Ok(())
    }

    /// Plays a solution by the rules, puts it through the query's filters, and returns its score at each other stage.
    fn play(self, ask: Ask, solution: &Solution) -> Ruling<Vec<i64>> {
        let query = self.query(ask)?;
        match (&self.game.verb, solution) {
            (Verb::Walk(walk), Solution::Route(route)) => self.route(walk, query, ask, route),
            (Verb::Place(place), Solution::Placement(placement)) => self.placement(place, query, ask, placement),
            (Verb::Blast(blast), Solution::Blasts(runs)) => Ok(vec![self.blasts(blast, runs)?]),
            _ => flaw("the solution is of the wrong kind for these rules"),
        }
    }

    /// The scores of a solution at which the query's expressions have the values that `read` gives.
    fn scores(self, query: &Query, read: impl Fn(&Expr) -> Result<i64, Fault>) -> Ruling<Vec<i64>> {
        let mut scores = Vec::new();
        for stage in &query.stages {
            match (stage, read(stage.expr())?) {
                (Stage::Filter(test), holds) => {
                    ensure!(holds != 0, "the solution fails `{}`", self.game.rules.text(test.span))
                }
                (Stage::Best(..), score) => scores.push(score),
            }
        }
        Ok(scores)
    }
}
