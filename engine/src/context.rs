//! What every solver is handed, and the ways it can stop short.

use std::time::Duration;

use gridproof_models::clock::{Expired, Instant};
use gridproof_models::error::{Error, ErrorKind};
use gridproof_models::expr::{Cause, Eval, Fault};
use gridproof_models::generic::LinearModel;
use gridproof_models::grid::Cell;
use gridproof_models::outcome::{Replies, Solution, Unfinished};
use gridproof_models::play::Game;
use indexmap::{IndexMap, IndexSet};

use crate::options::{Budget, Spent};

/// What the engine found out and chose, in words and figures.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Topics, such as `model` and `algorithm`, each with a sentence.
    pub remarks: IndexSet<(&'static str, String)>,
    /// How large the models were; of several, the largest.
    pub sizes: IndexMap<&'static str, usize>,
    /// The names of the algorithms that ran, such as `petgraph::dinics`.
    pub algorithms: IndexSet<&'static str>,
    pub(crate) lowering: Duration,
}

impl Notes {
    pub(crate) fn say(&mut self, topic: &'static str, remark: impl Into<String>) {
        self.remarks.insert((topic, remark.into()));
    }

    /// Records that the algorithm called `name` ran, and why.
    pub(crate) fn ran(&mut self, name: &'static str, why: &str) {
        self.algorithms.insert(name);
        self.say("algorithm", format!("{name}: {why}"));
    }

    pub(crate) fn size(&mut self, what: &'static str, count: usize) {
        let size = self.sizes.entry(what).or_default();
        *size = count.max(*size);
    }

    pub(crate) fn measure(&mut self, model: &LinearModel) {
        self.size("variables", model.variables);
        self.size("constraints", model.constraints.len());
        if !model.lazy.is_empty() {
            self.say("cuts", "what is joined to what is held by cuts, which are added as candidates break them");
        }
    }

    /// Runs a lowering, and books its time.
    pub(crate) fn lower<T>(&mut self, lower: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let model = lower();
        self.lowering += start.elapsed();
        model
    }
}

/// One game being solved.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub game: &'a Game<'a>,
    pub budget: &'a Budget,
    pub replies: &'a Replies,
}

impl<'a> Context<'a> {
    pub fn eval(self) -> Eval<'a> {
        Eval::new(self.game.env()).replying(self.replies)
    }

    /// The names of some cells, the middle left out if they are many.
    pub fn names(self, cells: impl IntoIterator<Item = Cell>, separator: &str) -> String {
        let mut names: Vec<String> = cells.into_iter().map(|cell| self.game.board.name(cell)).collect();
        if names.len() > 24 {
            names.splice(12..names.len() - 6, ["…".to_owned()]);
        }
        names.join(separator)
    }
}

/// Why a solver has no finding.
#[derive(Debug)]
pub(crate) enum Stop {
    /// An expression has no value, perhaps only because another query comes first.
    Fault(Fault),
    Error(Error),
    Limit(Box<Unfinished>),
}

impl Stop {
    pub fn unsupported(why: impl Into<String>) -> Self {
        Self::Error(Error::unsupported(why))
    }

    /// A search that a limit cut short, with what it had by then.
    pub fn short(Spent(reason): Spent, best: Option<i64>, bound: Option<i64>, solution: Option<Solution>) -> Self {
        Self::Limit(Box::new(Unfinished { ask: None, reason, best, bound, solution }))
    }

    /// The error for a caller that can do nothing with a partial result.
    pub fn into_error(self, game: &Game) -> Error {
        match self {
            Self::Fault(fault) => game.error(&fault),

            Self::Error(error) => error,
            Self::Limit(unfinished) => Spent(unfinished.reason).into(),
        }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        if let Cause::Expired(expired) = fault.cause() { Spent::from(expired).into() } else { Self::Fault(fault) }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::Limit { Spent(error.message().into()).into() } else { Self::Error(error) }
    }
}

impl From<Expired> for Stop {
    fn from(expired: Expired) -> Self {
        Spent::from(expired).into()
    }
}

impl From<Spent> for Stop {
    fn from(spent: Spent) -> Self {
        Self::short(spent, None, None, None)
    }
}
