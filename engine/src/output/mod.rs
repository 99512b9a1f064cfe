//! Whether somebody's output is a right answer.
//!
//! It is if it has the words of our own. Else it is read for what it shows of a solution, a search looks for one that
//! is printed so, and the referee holds that against our own. So nothing is accepted on a solver's word.

mod placement;
mod route;

use gridproof_models::board::Board;
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::expr::Cause;
use gridproof_models::outcome::Ask;
use gridproof_models::play::{Forks, Game, Misreading, Printer, Sequel, Words};
use gridproof_models::rules::query::Print;
use gridproof_models::rules::{Rules, Verb};

use crate::context::{Context, Stop};
use crate::options::{Backend, Budget, Options, Spent};
use crate::solve::Report;
use crate::unique::{Uniqueness, uniqueness};

/// Reads one answer off `words`, up to the `sequel` and as the `forks` lead, and says what is wrong with it, if anything.
///
/// `report` is our own result for the board. If that is not unique and the answer cannot be read back, the error is of
/// the kind `Unsupported`.
pub fn judge_output(
    rules: &Rules,
    board: &Board,
    report: &Report,
    words: &mut Words,
    sequel: Sequel,
    forks: &mut Forks,
    options: &Options,
) -> Result<Option<String>> {
    let own = report.claim.answer.as_ref().map_err(|unfinished| Spent(unfinished.reason.clone()))?;
    let mut literal = *words;
    let difference = literal.expect(&format!("{own}\n")).err();
    // Our own words may be only the start of a longer answer.
    let may_go_on = !sequel.is_last && rules.answer.iter().any(Print::draws_a_solution);
    let is_ours = difference.is_none() && literal.goes_on_with(sequel.text, sequel.is_last);
    if is_ours && (!may_go_on || forks.choose(&[true, false])) {
        *words = literal;
        return Ok(None);
    }
    let budget = &Budget::start(options).with(Backend::Auto);
    let mut game = Game::new(rules, board, budget.clock.clone());
    // With nothing required, the empty board would be right. Such rules mean the most pieces, if they state no gain
    // too.
    if !rules.written.keys.contains_key("require") {
        game.queries.iter_mut().for_each(|query| query.breaks_ties = false);
    }
    let game = &game;
    let flaw = match search(Context { game, budget, replies: &report.claim.replies }, words, sequel, forks) {
        Err(Stop::Fault(fault)) if matches!(fault.cause(), Cause::Empty | Cause::Unanswered(_)) => None,
        Err(Stop::Error(error)) if error.kind() == ErrorKind::Unsupported => {
            let report = Report { clock: budget.clock.clone(), ..report.clone() };
            let is_unique =
                matches!(uniqueness(rules, board, &report, &options.clone().proving(false))?, Uniqueness::Only(_));
            if is_unique { None } else { return Err(error) }
        }
        flaw => Some(flaw.map_err(|stop| stop.into_error(game))?),
    };
    // If the answer is `otherwise`, or shows the only solution, then no other words are right.
    Ok(flaw.unwrap_or_else(|| {
        *words = literal;
        difference
    }))
}

fn search(context: Context, words: &mut Words, sequel: Sequel, forks: &mut Forks) -> Result<Option<String>, Stop> {
    let mut printer = Printer::new(context.game);
    printer.outline(context.replies)?;
    printer.answer(context.replies)?;
    let shown = match printer.read(context.replies, words, sequel, forks) {
        Ok(shown) => shown,
        Err(Misreading::Wrong(flaw)) => return Ok(Some(flaw)),
        Err(Misreading::Fault(fault)) => return Err(fault.into()),
        Err(Misreading::Illegible(why)) => {
            return Err(
                Error::unsupported(format!("several answers are right, and another cannot be read: {why}")).into()
            );
        }
    };
    // What is left over is a plainer fault than any that a search would find in the part before it.
    if sequel.is_last && !words.rest().is_empty() {
        return Ok(Some(words.instead("the end of the output")));
    }
    for (query, showing) in &shown {
        let finding = context.replies.finding(Ask::of(*query)).expect("the answer was printed from it");
        let flaw = match &context.game.verb {
            Verb::Place(place) => placement::flaw(context, place, finding, &showing.signs)?,
            Verb::Walk(walk) => route::flaw(context, walk, finding, &showing.routes)?,
            Verb::Blast(_) => None,
        };
        if flaw.is_some() {
            return Ok(flaw);
        }
    }
    Ok(None)
}
