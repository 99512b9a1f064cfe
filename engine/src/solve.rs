//! The way from a game to a refereed answer.

use std::time::{Duration, Instant};

use gridproof_models::error::Result;
use gridproof_models::expr::Cause;
use gridproof_models::outcome::{Ask, Claim, Replies, Status, Unfinished};
use gridproof_models::play::Game;
use gridproof_models::referee;

use crate::context::{Context, Notes, Stop};
use crate::options::{Backend, Budget, Options};
use crate::verbs;

/// A claim that the referee has passed.
#[derive(Clone, Debug)]
pub struct Report {
    /// The answer and its evidence.
    pub claim: Claim,
    /// What the referee made of it.
    pub status: Status,
    /// Who solved it.
    pub backend: Backend,
    /// How.
    pub notes: Notes,
    /// How fast.
    pub times: Times,
}

/// The time of each phase.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    /// Building the models.
    pub lower: Duration,
    /// Solving them.
    pub solve: Duration,
    /// Checking the result.
    pub referee: Duration,
}

/// Solves a game, and puts the result before the referee.
pub fn solve(game: &Game, options: &Options) -> Result<Report> {
    let (start, budget) = (Instant::now(), Budget::start(options));
    let (mut notes, mut replies) = (Notes::default(), Replies::default());
    let answer = answer(game, &budget, &mut replies, &mut notes)?;
    let (claim, solved) = (Claim { replies, answer }, start.elapsed());
    let status = referee::judge(game, &claim)?;
    let times = Times {
        lower: notes.lowering,
        solve: solved.saturating_sub(notes.lowering),
        referee: start.elapsed() - solved,
    };
    Ok(Report { claim, status, backend: options.backend, notes, times })
}

/// Answers queries as the answer turns out to need them, so one that an `if` passes over is never solved.
fn answer(
    game: &Game,
    budget: &Budget,
    replies: &mut Replies,
    notes: &mut Notes,
) -> Result<Result<String, Unfinished>> {
    let mut solver = verbs::solver(game, budget.backend());
    let mut pending: Vec<Ask> = Vec::new();
    loop {
        let context = Context { game, budget, replies };
        let stop = match pending.last() {
            None => match game.answer(replies) {
                Ok(text) => match solver.answer(context, text) {
                    Ok(text) => return Ok(Ok(text)),
                    Err(stop) => stop,
                },
                Err(fault) => Stop::Fault(fault),
            },
            Some(&ask) => match solver.ask(context, ask, notes) {
                Ok(finding) => {
                    replies.push(finding);
                    pending.pop();
                    continue;
                }
                Err(stop) => stop,
            },
        };
        match stop {
            Stop::Fault(fault) => match fault.cause() {
                Cause::Unanswered(ask)
                    if solver.answers_every_cell() && game.queries[ask.query].plan.for_every_cell =>
                {
                    pending.push(Ask { at: None, ..ask });
                }
                // Asked by one cell alone, an endless query fails with an error that shows the loop.
                Cause::Unanswered(ask) | Cause::Endless(ask) => pending.push(ask),
                // A query inside another has nothing to range over, which decides the whole answer.
                Cause::Empty if let Ok(text) = game.answer(replies) => return Ok(Ok(text)),
                _ => return Err(game.error(&fault)),
            },
            Stop::Error(error) => return Err(error),
            Stop::Limit(unfinished) => return Ok(Err(Unfinished { ask: pending.last().copied(), ..*unfinished })),
        }
    }
}
