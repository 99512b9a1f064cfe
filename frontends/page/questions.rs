//! What the page asks about a board's solutions.

use std::ops::ControlFlow;
use std::time::Duration;

use gridproof_engine::{Closing, Options, Uniqueness};
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::outcome::Status;
use gridproof_models::play::Existence;
use gridproof_models::rules::query::Print;
use serde_json::{Value, json};

use crate::draw::Scene;
use crate::explanation;
use crate::lab::generate::Generator;
use crate::lab::setter::Setter;
use crate::outcome::Outcome;
use crate::puzzle::{Board, Puzzle};
use crate::saved::Saved;
use crate::write::text;

/// The answers of all boards, the weakest status, and the picture and the method of the first.
pub(super) fn solve(boards: &[Board], options: &Options) -> Result<Value> {
    let outcomes = boards.iter().map(|board| board.solve(options)).collect::<Result<Vec<_>>>()?;
    let first = outcomes.first().ok_or_else(|| Error::input("the input holds no board"))?;
    let answer = |(place, outcome): (_, &Outcome)| Some(text::output(&outcome.board, place, outcome.answer()?));
    let saved = |(place, outcome): (_, &Outcome)| {
        let saved = Saved::of(outcome, Duration::ZERO).prefixed(&text::prefix(&outcome.board.rules, place));
        serde_json::to_string(&saved).expect("a result has only text for keys") + "\n"
    };
    let mut method = explanation::of(first, options);
    method.retain(|line| !["answer", "status"].contains(&line.0));
    // The certificate of a large board is too large to keep at hand.
    let is_small = boards.iter().map(|board| board.board.size().area()).sum::<usize>() <= SAVED_CELLS;
    Ok(json!({
        "answer": outcomes.iter().enumerate().map(answer).collect::<Option<String>>(),
        "status": outcomes.iter().map(Outcome::status).min(),
        "remark": outcomes.iter().find_map(|outcome| outcome.shortfall().or(outcome.report.unproved.clone())),
        "picture": first.to_svg(),
        "method": method,
        "saved": is_small.then(|| outcomes.iter().enumerate().map(saved).collect::<String>()),
    }))
}

/// The most cells for which the whole result is offered.
const SAVED_CELLS: usize = 250_000;

pub(super) fn unique(board: &Board, options: &Options) -> Result<Value> {
    let outcome = board.solve(&options.clone().expecting_rival(true))?;
    outcome.shortfall().map_or(Ok(()), |shortfall| Err(Error::new(ErrorKind::Limit, shortfall)))?;
    let existence = outcome.existence();
    if existence == Existence::Unasked {
        return Err(Error::unsupported("these rules work out their answer without choosing one solution"));
    }
    let uniqueness = outcome.uniqueness(options)?;
    let (verdict, is_proved) = match &uniqueness {
        Uniqueness::Rival(_) => ("several", true),
        Uniqueness::Only(proof) => (if existence == Existence::Found { "one" } else { "none" }, proof.is_ok()),
    };
    let picture = Scene::of(&outcome, uniqueness.rival()).to_svg();
    let is_proved = is_proved && outcome.status() == Status::Certified;
    Ok(json!({ "verdict": verdict, "isProved": is_proved, "picture": picture }))
}

fn is_proved(closing: Option<&Closing>) -> bool {
    closing.is_some_and(|closing| closing.proof.is_ok())
}

pub(super) fn forced(board: &Board, options: &Options) -> Result<Value> {
    let forced = gridproof_engine::forced(&board.rules, &board.board, options)?;
    let is_proved = is_proved(forced.closing.as_ref()) && forced.first.status == Status::Certified;
    let (outcome, open) = (Outcome { board: board.clone(), report: forced.first }, forced.open.as_deref());
    let picture = Scene::of(&outcome, None).doubting(open.unwrap_or_default()).to_svg();
    Ok(json!({ "text": forced.text, "open": open.map(<[_]>::len), "isProved": is_proved, "picture": picture }))
}

/// Tells each answer with its picture, up to the `most`, and then whether those are all.
pub(super) fn all(board: &Board, most: usize, options: &Options, tell: &dyn Fn(Value)) -> Result<Value> {
    let (mut count, mut is_certified) = (0, true);
    let closing = gridproof_engine::each_answer(&board.rules, &board.board, options, &mut |report| {
        let outcome = Outcome { board: board.clone(), report };
        (count, is_certified) = (count + 1, is_certified && outcome.status() == Status::Certified);
        if count > most {
            return ControlFlow::Break(());
        } else if outcome.existence() != Existence::Absent {
            tell(json!({ "solution": { "answer": outcome.answer(), "picture": outcome.to_svg() } }));
        }
        ControlFlow::Continue(())
    })?;
    Ok(json!({ "isComplete": count <= most, "isProved": is_certified && is_proved(closing.as_ref()) }))
}

/// A board with one solution, if the answer shows a placement and one can be set; else a random one, with a solution if
/// a few seeds give any.
pub(super) fn generate(puzzle: &Puzzle, seed: u64, options: &Options) -> Result<Value> {
    let setter =
        Setter::new(puzzle, options.clone()).ok().filter(|_| puzzle.rules.answer.iter().any(Print::draws_a_solution));
    let board = match setter {
        Some(setter) => setter.seeded(seed, &|_| ())?.board,
        None => {
            let (generator, haste) =
                (Generator::new(puzzle)?, options.clone().proving(false).time_limit(Duration::from_millis(200)));
            let is_worthy = |board: &Board| {
                board.rows().min(board.cols()) >= 4
                    && board.solve(&haste).is_ok_and(|outcome| outcome.existence() == Existence::Found)
            };
            let mut boards = (0..40).map_while(|more| generator.seeded(seed.wrapping_add(more)).ok());
            boards.find(is_worthy).map_or_else(|| generator.seeded(seed), Ok)?
        }
    };
    Ok(json!({ "text": board.to_text() }))
}
