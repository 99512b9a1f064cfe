//! The way from a game to a refereed answer.

use std::sync::Arc;
use std::time::Duration;

use gridproof_models::board::Board;
use gridproof_models::clock::{Clock, Instant};
use gridproof_models::error::Result;
use gridproof_models::expr::Cause;
use gridproof_models::outcome::{Ask, Claim, Finding, Replies, Solution, Status, Unfinished, Value};
use gridproof_models::play::{Answer, Game, Printer};
use gridproof_models::rules::Rules;
use gridproof_models::{limits, referee};

use crate::context::{Context, Notes, Stop};
use crate::options::{Backend, Budget, Options, Spent};
use crate::prove::{self, Draft, Sought, Trace};
use crate::strategy;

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
    /// The clock of the solve, which goes on running for questions about its result.
    pub clock: Clock,
    /// Why a search is not proved, if one was to be.
    pub unproved: Option<String>,
    /// The asks for which a second solution was sought along the way.
    pub(crate) sought: Vec<(Ask, Arc<Sought>)>,
}

impl Report {
    /// The report of a claim that was solved elsewhere, and has earned this status.
    pub fn of(claim: Claim, status: Status) -> Self {
        let (backend, notes, times, clock, unproved, sought) = Default::default();
        Self { claim, status, backend, notes, times, clock, unproved, sought }
    }
}

/// The time of each phase.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    /// Building the models.
    pub lower: Duration,
    /// Solving them.
    pub solve: Duration,
    /// Checking the result, and making the proof of a general search.
    pub referee: Duration,
}

/// Solves a board, and puts the result before the referee.
pub fn solve(rules: &Rules, board: &Board, options: &Options) -> Result<Report> {
    solve_bound(&|clock| Game::new(rules, board, clock), options)
}

/// The same, for the game that `bind` makes to run against a clock.
pub(crate) fn solve_bound<'a>(bind: &dyn Fn(Clock) -> Game<'a>, options: &Options) -> Result<Report> {
    let (start, budget) = (Instant::now(), Budget::start(options));
    let (mut notes, mut replies, mut traces) = (Notes::default(), Replies::default(), Vec::new());
    let mut game = notes.lower(|| bind(budget.clock.clone()));
    // Work that the clock cut short may fail in any way.
    let cut_short = |error| budget.check().map_or_else(|spent| Ok(Unfinished::because(spent.0)), |()| Err(error));
    let answer =
        answer(&game, &budget, &mut replies, &mut notes, &mut traces).or_else(|error| cut_short(error).map(Err))?;
    let is_plain = answer.as_ref().is_ok_and(|answer| answer.is_complete) && options.backend != Backend::Brute;
    let (mut claim, solved) = (Claim { replies, answer: answer.map(|answer| answer.text) }, start.elapsed());
    // A text that the rules worked out from the findings need not be worked out again.
    let judge = |claim: &Claim| {
        if is_plain { referee::judge_findings(&game, &claim.replies) } else { referee::judge(&game, claim) }
    };
    let mut status = match &claim.answer {
        Ok(_) => judge(&claim).or_else(|error| {
            let reason = format!("{} before the referee had finished", cut_short(error)?.reason);
            claim = Claim { replies: Replies::default(), answer: Err(Unfinished::because(reason)) };
            Result::<_>::Ok(Status::Bounded)
        })?,
        Err(_) => judge_in_haste(bind, &mut claim)?,
    };
    let mut unproved = None;
    if status == Status::Solved && is_plain && budget.proves() {
        let budget = &prove::allowance(&budget, solved);
        game.clock = budget.clock.clone();
        unproved = certify(&game, budget, &mut claim.replies, &traces)?;
        if claim.replies.findings().iter().all(|finding| finding.certificate.is_some()) {
            status = Status::Certified;
        }
    }
    let sought = traces.into_iter().filter_map(|(ask, trace)| Some((ask, Arc::new(trace.sought?)))).collect();
    let times = Times {
        lower: notes.lowering,
        solve: solved.saturating_sub(notes.lowering),
        referee: start.elapsed() - solved,
    };
    Ok(Report { claim, status, backend: options.backend, notes, times, clock: budget.clock, unproved, sought })
}

/// The answer, if the best solution to the first query were this one, or if there were none. The referee checks that it
/// is legal, and nothing checks that it is best.
pub fn answer_given(rules: &Rules, board: &Board, solution: Option<Solution>, options: &Options) -> Result<String> {
    let (budget, mut replies) = (Budget::start(&options.clone().proving(false)), Replies::default());
    let game = Game::new(rules, board, budget.clock.clone());
    let ask = game.first_ask()?;
    let scores = solution.as_ref().map(|solution| referee::scores(&game, &replies, ask, solution)).transpose()?;
    match (&game.queries[ask.query].tally, scores) {
        // One solution does not tell a count.
        (Some(_), Some(_)) => {}
        (Some(_), None) => replies.push(Finding { ask, value: Value::Int(0), solution, certificate: None }),
        (None, scores) => {
            let value = scores.and_then(|scores| scores.last().copied()).into();
            replies.push(Finding { ask, value, solution, certificate: None });
        }
    }
    let answer = answer(&game, &budget, &mut replies, &mut Notes::default(), &mut Vec::new())?;
    Ok(answer.map_err(|unfinished| Spent(unfinished.reason))?.text)
}

/// Gives each finding that has a draft its certificate, once the referee has passed that. Returns why one has none.
fn certify(game: &Game, budget: &Budget, replies: &mut Replies, traces: &[(Ask, Trace)]) -> Result<Option<String>> {
    for (ask, trace) in traces {
        let Some((draft, finding)) = trace.draft.as_ref().zip(replies.finding(*ask)) else { continue };
        match draft.certify(Context { game, budget, replies }, finding)? {
            Ok(finding) => replies.replace(finding),
            Err(why) => return Ok(Some(why)),
        }
    }
    Ok(None)
}

/// Judges a claim that has no answer. Evidence that cannot be checked in a moment is dropped.
fn judge_in_haste<'a>(bind: &dyn Fn(Clock) -> Game<'a>, claim: &mut Claim) -> Result<Status> {
    let Err(unfinished) = &claim.answer else { unreachable!("a claim with an answer is judged in full") };
    if claim.replies.findings().is_empty() && unfinished.solution.is_none() {
        return Ok(Status::Bounded);
    }
    let bare = Unfinished { best: None, solution: None, ..unfinished.clone() };
    let game = bind(Clock::grace());
    referee::judge(&game, claim).or_else(|error| {
        *claim = Claim { replies: Replies::default(), answer: Err(bare) };
        game.clock.check().map_or(Ok(Status::Bounded), |()| Err(error))
    })
}

/// Answers queries as the answer turns out to need them, so one that an `if` passes over is never solved.
pub(crate) fn answer(
    game: &Game,
    budget: &Budget,
    replies: &mut Replies,
    notes: &mut Notes,
    traces: &mut Vec<(Ask, Trace)>,
) -> Result<Result<Answer, Unfinished>> {
    let (mut solver, mut printer) = (strategy::solver(game, budget), Printer::new(game));

    let (mut pending, mut evidence, mut drafted) = (Vec::<Ask>::new(), 0, 0);
    loop {
        let context = Context { game, budget, replies };
        let stop = match pending.last() {
            _ if let Err(spent) = budget.check().and_then(|()| budget.hold_evidence(evidence)) => spent.into(),
            None => match printer.answer(replies) {
                Ok(answer) => match solver.answer(context, answer.text) {
                    Ok(text) => return Ok(Ok(Answer { text, ..answer })),
                    Err(stop) => stop,
                },
                Err(fault) => fault.into(),
            },
            Some(&ask) => match solver.ask(context, ask, notes) {
                Ok(finding) => {
                    // One finding is as large as its search; it is many that could fill the memory.
                    evidence += replies.findings().last().map_or(0, Finding::weight);
                    replies.push(finding);
                    let mut trace = solver.trace();
                    drafted += trace.draft.as_ref().map_or(0, Draft::weight);
                    if drafted > limits::PROOF {
                        trace.draft = trace.draft.map(|_| Draft::TooLarge);
                    }
                    traces.extend(trace.draft.is_some().then_some((ask, trace)));
                    pending.pop();
                    continue;
                }
                Err(stop) => stop,
            },
        };
        match stop {
            Stop::Fault(fault) => match fault.cause() {
                Cause::Unanswered(ask)
                    if solver.answers_every_cell(ask) && game.queries[ask.query].plan.for_every_cell =>
                {
                    pending.push(Ask { at: None, ..ask });
                }
                // Asked by one cell alone, an endless query fails with an error that shows the loop.
                Cause::Unanswered(ask) | Cause::Endless(ask) => pending.push(ask),
                // A query inside another has nothing to range over, which decides the whole answer.
                Cause::Empty if let Ok(text) = printer.answer(replies) => return Ok(Ok(text)),
                _ => return Err(game.error(&fault)),
            },
            Stop::Error(error) => return Err(error),
            Stop::Limit(unfinished) => return Ok(Err(Unfinished { ask: pending.last().copied(), ..*unfinished })),
        }
    }
}
