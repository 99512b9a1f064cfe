//! What every check shares: the game, the replies, and the ways in which evidence can fail.

use crate::clock::Expired;
use crate::error::{Error, ErrorKind, Result};
use crate::expr::{Cause, Eval, Expr, Fault};
use crate::obstacle::Obstacle;
use crate::outcome::{Ask, Replies};
use crate::play::Game;
use crate::rules::query::{Query, Stage};

/// Why a finding does not stand.
pub(super) enum Objection {
    /// The evidence is wrong.
    Flaw(String),
    /// The evidence cannot be followed, for this reason. It may be right.
    Doubt(&'static str),
    /// The rules have no value where the evidence leads.
    Fault(Fault),
    /// The rules cannot be played on this board at all, or not in time.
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

impl From<Obstacle> for Objection {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Form(why) => Self::Flaw(format!("the certificate does not fit these rules: {why}")),
            Obstacle::Fault(fault) => fault.into(),
            Obstacle::Error(error) => error.into(),
        }
    }
}

pub(super) type Ruling<T = ()> = Result<T, Objection>;

macro_rules! ensure {
    ($condition:expr, $($flaw:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::referee::ruling::Objection::Flaw(format!($($flaw)+)));
        }
    }};
}
pub(super) use ensure;

pub(super) fn flaw<T>(flaw: impl Into<String>) -> Ruling<T> {
    Err(Objection::Flaw(flaw.into()))
}

#[derive(Clone, Copy)]
pub(super) struct Referee<'a> {
    pub game: &'a Game<'a>,
    pub replies: &'a Replies,
}

impl<'a> Referee<'a> {
    /// Runs a check about `ask`, or about the whole result, and words its objection.
    pub fn ruling<T>(self, ask: Option<Ask>, check: impl FnOnce() -> Ruling<T>) -> Result<T> {
        let reason = match check() {
            Ok(value) => return Ok(value),
            Err(Objection::Error(error)) => return Err(error),
            Err(Objection::Flaw(flaw)) => flaw,
            Err(Objection::Doubt(why)) => {
                return Err(Error::unsupported(format!("the referee cannot follow the proof: {why}")));
            }
            Err(Objection::Fault(fault)) => match fault.cause() {
                Cause::Unanswered(ask) => format!("there is no finding for `{}`", self.game.describe(ask)),
                Cause::Expired(expired) => return Err(expired.into()),
                _ => self.game.error(&fault).message().to_owned(),
            },
        };
        let ask = ask.filter(|ask| ask.query.index() < self.game.queries.len());
        let subject = ask.map_or("the result".to_owned(), |ask| format!("`{}`", self.game.describe(ask)));
        Err(Error::new(ErrorKind::Rejected, format!("the referee rejects {subject}: {reason}")))
    }

    pub fn eval(self) -> Eval<'a> {
        Eval::new(self.game.env()).replying(self.replies)
    }

    pub fn query(self, ask: Ask) -> Ruling<&'a Query> {
        self.game.queries.get(ask.query.index()).map_or_else(|| flaw("the rules have no such query"), Ok)
    }

    /// The scores of a solution at which the query's expressions have the values that `read` gives.
    pub fn scores(self, query: &Query, read: impl Fn(&Expr) -> Result<i64, Fault>) -> Ruling<Vec<i64>> {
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
