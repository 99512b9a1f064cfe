//! Judging what somebody else printed for a board.

use std::collections::HashSet;

use gridproof_engine::Options;
use gridproof_models::error::{ErrorKind, Result};
use gridproof_models::play::{Forks, Printer, Sequel, Words, evened};
use gridproof_models::rules::query::Print;

use crate::outcome::{Judgement, Outcome};
use crate::puzzle::Board;
use crate::write::text;

impl Board {
    /// Decides from the rules whether `output` is a right answer for [the board's text](Self::to_text).
    ///
    /// ```
    /// use gridproof::{Judgement, Options, Puzzle};
    ///
    /// let board = Puzzle::builtin("labyrinth-route")?.board("2 2\nA.\n.B")?;
    /// assert_eq!(board.judge("YES 2 DR", &Options::default())?, Judgement::Right);
    /// assert_eq!(board.judge("YES 2 RD", &Options::default())?, Judgement::Right);
    /// assert_ne!(board.judge("YES 2 RL", &Options::default())?, Judgement::Right);
    /// # Ok::<(), gridproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If solving the board fails or reaches a limit; or if several answers are right and cannot be read back.
    pub fn judge(&self, output: &str, options: &Options) -> Result<Judgement> {
        let outcome = self.solve(&options.clone().proving(false))?;
        Ok(first_flaw(&[&outcome], output, options)?.map_or(Judgement::Right, |flaw| Judgement::Wrong(flaw.1)))
    }
}

/// The first case of an input whose answer in `output` is wrong, and why. `outcomes` has gridproof's own for each.
///
/// It backtracks over the [readings](Forks) of each answer, and blames the case where the one that gets furthest fails.
pub(crate) fn first_flaw(outcomes: &[&Outcome], output: &str, options: &Options) -> Result<Option<(usize, String)>> {
    let output = evened(output);
    let mut trail = vec![(Words::new(&output), Forks::default())];
    let (mut tried, mut furthest) = (HashSet::new(), None::<(usize, String)>);
    while let Some(place) = trail.len().checked_sub(1) {
        if place == outcomes.len() {
            return Ok(None);
        }
        let (mut words, forks) = (trail[place].0, &mut trail[place].1);
        match flaw(outcomes, place, &mut words, forks, options) {
            Ok(None) if tried.insert((place, words.rest().len())) => {
                trail.push((words, Forks::default()));
                continue;
            }
            Ok(Some(flaw)) if furthest.as_ref().is_none_or(|known| known.0 < place) => furthest = Some((place, flaw)),
            Err(error) if forks.is_first() || error.kind() != ErrorKind::Unsupported => return Err(error),
            _ => {}
        }
        while trail.pop_if(|last| !last.1.turn()).is_some() {}
    }
    Ok(furthest)
}

/// Reads the answer for the case at `place` off `words`, and says what is wrong with it, if anything.
fn flaw(
    outcomes: &[&Outcome],
    place: usize,
    words: &mut Words,
    forks: &mut Forks,
    options: &Options,
) -> Result<Option<String>> {
    let (Outcome { board, report }, next) = (outcomes[place], outcomes.get(place + 1));
    if let Err(flaw) = words.expect(&format!("\n{}", text::prefix(&board.rules, place))) {
        return Ok(Some(flaw));
    }
    let opening = next.filter(|_| board.rules.answer.iter().any(Print::draws_a_solution));
    let sequel = Sequel {
        text: &next.map_or_else(String::new, |_| text::prefix(&board.rules, place + 1)),
        opening: &opening
            .map_or_else(String::new, |next| Printer::new(&next.game()).opening(&next.report.claim.replies)),
        is_last: next.is_none(),
    };
    let flaw = gridproof_engine::judge_output(&board.rules, &board.board, report, words, sequel, forks, options)?;
    let has_surplus = sequel.is_last && !words.goes_on_with("\n", true);
    Ok(flaw.or_else(|| has_surplus.then(|| words.instead("the end of the output"))))
}
