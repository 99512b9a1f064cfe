//! What solving a board gives.

use gridproof_engine::{Backend, Options, Report, Trial, Uniqueness};
use gridproof_models::clock::Clock;
use gridproof_models::error::{Error, Result};
use gridproof_models::outcome::{Status, Unfinished};
use gridproof_models::play::{Existence, Game};

use crate::puzzle::Board;

/// Whether an output is a right answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// It is, though it may show another solution than gridproof's own.
    Right,
    /// It is not, for this reason.
    Wrong(String),
}

impl Board {
    /// Solves the board, and puts the result before the referee.
    ///
    /// # Errors
    /// If the rules have no value on this board, the back end cannot express them, or the referee rejects the result.
    /// Reaching a limit is no error: the outcome is then [`Status::Bounded`].
    pub fn solve(&self, options: &Options) -> Result<Outcome> {
        Ok(Outcome { board: self.clone(), report: gridproof_engine::solve(&self.rules, &self.board, options)? })
    }

    /// Solves the board with every back end, each within the limits of `options`.
    pub fn cross_check(&self, options: &Options) -> Comparison {
        Comparison::of(self, Backend::ALL, options)
    }
}

/// A result that the referee has passed.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) board: Board,
    pub(crate) report: Report,
}

impl Outcome {
    /// The text of the answer; `None` if a limit was reached first.
    pub fn answer(&self) -> Option<&str> {
        self.report.claim.answer.as_deref().ok()
    }

    /// How far the answer can be trusted.
    pub fn status(&self) -> Status {
        self.report.status
    }

    /// The board that was solved.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The algorithms that ran, such as `petgraph::dinics`.
    pub fn algorithms(&self) -> Vec<&str> {
        self.report.notes.algorithms.iter().copied().collect()
    }

    /// The rules bound to the board, to show the result with. If the solve ran out of time, this has only a moment.
    pub(crate) fn game(&self) -> Game<'_> {
        let clock = if self.answer().is_some() { Clock::default() } else { Clock::grace() };
        Game::new(&self.board.rules, &self.board.board, clock)
    }

    /// Looks for a second solution that is as good as a query's own.
    pub(crate) fn uniqueness(&self, options: &Options) -> Result<Uniqueness, Error> {
        gridproof_engine::uniqueness(&self.board.rules, &self.board.board, &self.report, options)
    }

    /// The most cells of a route among its solutions.
    pub(crate) fn longest_route(&self) -> Option<usize> {
        let solutions = self.report.claim.replies.findings().iter().filter_map(|finding| finding.solution.as_ref());
        solutions.flat_map(|solution| solution.routes()).map(Vec::len).max()
    }

    pub(crate) fn existence(&self) -> Existence {
        Existence::of(&self.board.rules, &self.board.board, &self.report.claim.replies)
    }

    /// Where the search stood, in a sentence, if it reached a limit.
    pub fn shortfall(&self) -> Option<String> {
        let Unfinished { ask, reason, best, bound, .. } = self.report.claim.answer.as_ref().err()?;
        let query = ask.map(|ask| &self.board.rules.queries[ask.query]);
        let best = match (best, query.is_some_and(|query| query.tally.is_some())) {
            (Some(found), true) => format!("{found} solutions so far"),
            (Some(best), false) => format!("the best so far is {best}"),
            (None, _) => "no solution so far".into(),
        };
        let subject =
            query.map_or(String::new(), |query| format!(" in `{}`", self.board.rules.text(query.syntax.span)));
        Some(format!(
            "{reason}{subject}: {best}{}",
            bound.map_or(String::new(), |bound| format!(", and the bound is {bound}"))
        ))
    }
}

/// What several back ends made of one board.
#[derive(Debug)]
pub struct Comparison {
    pub(crate) trials: Vec<Trial>,
    agree: bool,
    pub(crate) own: Vec<(String, Judgement)>,
}

impl Comparison {
    pub(crate) fn of(board: &Board, backends: &[Backend], options: &Options) -> Self {
        let trials = gridproof_engine::cross_check(&board.rules, &board.board, backends, options);
        Self { agree: gridproof_engine::agree(&board.rules, &trials), trials, own: Vec::new() }
    }

    /// Whether the referee rejected nothing, and all back ends that reached a verdict reached the same, as did any
    /// solvers of one's own.
    pub fn agree(&self) -> bool {
        self.agree && self.own.iter().all(|own| own.1 == Judgement::Right)
    }

    /// The name of each solver of one's own, and whether it was right.
    pub fn judgements(&self) -> &[(String, Judgement)] {
        &self.own
    }

    /// Each back end that reached a verdict, with its answer or its error.
    pub fn verdicts(&self) -> impl Iterator<Item = (Backend, Result<&str, &Error>)> {
        let decided = self.trials.iter().filter(|trial| !trial.abstains());
        decided.map(|trial| {
            (trial.backend, trial.result.as_ref().map(|report| report.claim.answer.as_deref().unwrap_or_default()))
        })
    }
}
