//! Every different answer.
//!
//! One solver finds solution after solution, each ruled out in turn. Where an answer hides much of its placement, a
//! great many may print alike. Then the answers so far are ruled out as they are printed, which takes a new solver.

use std::ops::ControlFlow;

use gridproof_models::board::Board;
use gridproof_models::error::Result;

use gridproof_models::outcome::{Claim, Placement, Replies};
use gridproof_models::play::Printer;
use gridproof_models::referee::Rest;
use gridproof_models::rules::Rules;
use rustc_hash::FxHashSet;

use super::first::{Closing, First, Shown, changes};
use crate::context::{Notes, Stop};
use crate::encode;
use crate::ground::grounder::Grounder;
use crate::ground::model::Constraint;
use crate::options::{Options, Spent};
use crate::prove::claims::any_change;
use crate::search::sat::Sat;
use crate::solve::{self, Report};

/// Hears of an answer, and says whether to look for another.
pub type Visit<'a> = &'a mut dyn FnMut(Report) -> ControlFlow<()>;

/// How many more repeats than answers one solver may find.
const REPEATS: usize = 16;

/// Hands `visit` each different answer, once the referee has passed its solution. The first may be `otherwise`.
///
/// If the answer shows no placement, it is the only one. If it does and `visit` has heard all, that is proved. A limit
/// that is reached is an error.
pub fn each_answer(rules: &Rules, board: &Board, options: &Options, visit: Visit) -> Result<Option<Closing>> {
    let mut first = First::of(rules, board, options)?;
    let printer = Printer::new(&first.game);
    let shown = first.shown(&printer).map_err(|stop| stop.into_error(&first.game))?;
    let flow = visit(first.report.clone());
    let Some(shown) = shown.filter(|_| flow.is_continue()) else { return Ok(None) };
    let (ask, texts, placements) =
        (shown.finding.ask, FxHashSet::from_iter([first.text.clone()]), vec![shown.placement.clone()]);
    let listing = Listing { first: &first, shown, texts, placements, repeats: Vec::new(), visit };
    let found = listing.run().map_err(|stop| stop.into_error(&first.game))?;
    found.map(|(others, rest)| first.close(ask, others, rest)).transpose()
}

struct Listing<'a, 'v> {
    first: &'a First<'a>,
    shown: Shown<'a>,
    /// The answers so far.
    texts: FxHashSet<String>,
    /// A placement for each of them; and those that the solver in hand has found to print one again.
    placements: Vec<Placement>,
    repeats: Vec<Placement>,
    visit: Visit<'v>,
}

impl Listing<'_, '_> {
    /// The solutions besides the first, and what is true of the rest; `None` if it was told to stop.
    fn run(mut self) -> Result<Option<(Vec<Placement>, Rest)>, Stop> {
        let (spots, mut kept) = (self.shown.outline.spots(), Vec::new());
        let mut grounder = self.shown.rivals()?;
        loop {
            match self.search(&grounder, spots.is_some())? {
                ControlFlow::Break(false) => return Ok(None),
                ControlFlow::Break(true) if kept.is_empty() => {
                    return Ok(Some(([&self.placements[1..], &self.repeats].concat(), Rest::Absent)));
                }
                ControlFlow::Break(true) => return Ok(Some((self.placements.split_off(1), Rest::Repeats))),
                ControlFlow::Continue(()) => self.repeats.clear(),
            }
            let spots = spots.as_deref().unwrap_or_default();
            for placement in &self.placements[kept.len()..] {
                let changes = changes(spots, &self.shown.texts(spots, placement)?);
                let other = any_change(&mut grounder, &changes)?;
                grounder.add(Constraint::Linear(other));
                kept.push(changes);
            }
        }
    }

    /// Goes through the solutions of a model, and says whether it came to their end. If it `may_pause`, it does once
    /// most of them print nothing new.
    fn search(&mut self, grounder: &Grounder, may_pause: bool) -> Result<ControlFlow<bool>, Stop> {
        let (linear, decisions, budget) =
            (encode::linear::of(&grounder.model), &grounder.model.decisions, &self.first.budget);
        let mut sat = Sat::new(&linear, budget)?;
        while let Some(values) = sat.solve(&[])? {
            let placement = decisions.placement(&values);
            sat.add(&decisions.other_than(&placement));
            self.shown.judge(&placement)?;
            let (replies, text) = self.answer(&placement)?;
            if self.texts.insert(text.clone()) {
                self.placements.push(placement);
                let report = Report { claim: Claim { replies, answer: Ok(text) }, ..self.first.report.clone() };
                if (self.visit)(report).is_break() {
                    return Ok(ControlFlow::Break(false));
                }
            } else {
                self.repeats.push(placement);
            }
            if may_pause && self.repeats.len() > REPEATS + self.texts.len() {
                return Ok(ControlFlow::Continue(()));
            }
            // The clause that rules a placement out is as long as the board.
            budget.hold((self.texts.len() + self.repeats.len()) * (1 + decisions.variables() / 8))?;
            budget.report(Some(self.texts.len() as i64), None);
        }
        Ok(ControlFlow::Break(true))
    }

    /// The findings with `placement` for the first one, and their text. It may need queries that the first did not.
    fn answer(&self, placement: &Placement) -> Result<(Replies, String), Stop> {
        let First { game, budget, report, .. } = self.first;
        let mut replies = report.claim.replies.showing(self.shown.finding.ask, placement);
        let answer = solve::answer(game, budget, &mut replies, &mut Notes::default(), &mut Vec::new())?;
        Ok((replies, answer.map_err(|unfinished| Spent(unfinished.reason))?.text))
    }
}
