//! Every different answer.
//!
//! One solver finds solution after solution, each ruled out in turn. Where an answer hides much of its placement, a
//! great many may print alike. Then the answers so far are ruled out as they are printed, which takes a new solver.

use std::ops::ControlFlow;

use gridproof_models::board::Board;
use gridproof_models::error::Result;

use gridproof_models::outcome::{Claim, Finding, Placement, Replies, Solution};
use gridproof_models::play::Printer;
use gridproof_models::rules::Rules;
use rustc_hash::FxHashSet;

use super::first::{First, Shown, any_change, changes};
use crate::context::{Notes, Stop};
use crate::encode;
use crate::ground::grounder::Grounder;
use crate::ground::model::Constraint;
use crate::options::{Options, Spent};
use crate::search::sat::Sat;
use crate::solve::{self, Report};

/// Hears of an answer, and says whether to look for another.
pub type Visit<'a> = &'a mut dyn FnMut(Report) -> ControlFlow<()>;

/// How many more repeats than answers one solver may find.
const REPEATS: usize = 16;

/// Hands `visit` each different answer, once the referee has passed its solution. The first may be `otherwise`.
///
/// Returns whether the answer shows a placement. If not, it is the only one. A limit that is reached is an error.
pub fn each_answer(rules: &Rules, board: &Board, options: &Options, visit: Visit) -> Result<bool> {
    let first = First::of(rules, board, options)?;
    let printer = Printer::new(&first.game);
    let shown = first.shown(&printer).map_err(|stop| stop.into_error(&first.game))?;
    let flow = visit(first.report.clone());
    let Some(shown) = shown else { return Ok(false) };
    if flow.is_continue() {
        let (texts, placements) = (FxHashSet::from_iter([first.text.clone()]), vec![shown.placement.clone()]);
        let listing = Listing { first: &first, shown, texts, placements, visit };
        listing.run().map_err(|stop| stop.into_error(&first.game))?;
    }
    Ok(true)
}

struct Listing<'a, 'v> {
    first: &'a First<'a>,
    shown: Shown<'a>,
    /// The answers so far.
    texts: FxHashSet<String>,
    /// A placement for each of them that the model still admits.
    placements: Vec<Placement>,
    visit: Visit<'v>,
}

impl Listing<'_, '_> {
    fn run(mut self) -> Result<(), Stop> {
        let (spots, mut kept) = (self.shown.outline.spots(), Vec::new());
        let mut grounder = self.shown.rivals()?;
        while self.search(&grounder, spots.is_some())?.is_continue() {
            let spots = spots.as_deref().unwrap_or_default();
            for placement in std::mem::take(&mut self.placements) {
                let changes = changes(spots, &self.shown.texts(spots, &placement)?);
                let other = any_change(&mut grounder, spots, &changes)?;
                grounder.add(Constraint::Linear(other));
                kept.push(changes);
            }
        }
        Ok(())
    }

    /// Goes through the solutions of a model. If it `may_pause`, it does once most of them print nothing new.
    fn search(&mut self, grounder: &Grounder, may_pause: bool) -> Result<ControlFlow<()>, Stop> {
        let (linear, decisions) = (encode::linear::of(&grounder.model), &grounder.model.decisions);
        let (budget, mut repeats) = (&self.first.budget, 0);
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
                    break;
                }
            } else {
                repeats += 1;
            }
            if may_pause && repeats > REPEATS + self.texts.len() {
                return Ok(ControlFlow::Continue(()));
            }
            // The clause that rules a placement out is as long as the board.
            budget.hold((self.texts.len() + repeats) * (1 + decisions.variables() / 8))?;
            budget.report(Some(self.texts.len() as i64), None);
        }
        Ok(ControlFlow::Break(()))
    }

    /// The findings with `placement` for the first one, and their text. It may need queries that the first did not.
    fn answer(&self, placement: &Placement) -> Result<(Replies, String), Stop> {
        let First { game, budget, report, .. } = self.first;
        let swapped = |finding: &Finding| match finding.ask == self.shown.finding.ask {
            true => Finding { solution: Some(Solution::Placement(placement.clone())), ..finding.clone() },
            false => finding.clone(),
        };
        let mut replies: Replies = report.claim.replies.findings().iter().map(swapped).collect();
        let answer = solve::answer(game, budget, &mut replies, &mut Notes::default())?;
        Ok((replies, answer.map_err(|unfinished| Spent(unfinished.reason))?.text))
    }
}
