//! Judging what somebody else printed for a board.

use gridproof_engine::Options;
use gridproof_models::error::Result;
use gridproof_models::play::{Sequel, Words, evened};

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
pub(crate) fn first_flaw(outcomes: &[&Outcome], output: &str, options: &Options) -> Result<Option<(usize, String)>> {
    let output = evened(output);
    let mut words = Words::new(&output);
    for (place, Outcome { board, report }) in outcomes.iter().enumerate() {
        let is_last = place + 1 == outcomes.len();
        let sequel =
            Sequel { text: &if is_last { String::new() } else { text::prefix(&board.rules, place + 1) }, is_last };
        let flaw = match words.expect(&format!("\n{}", text::prefix(&board.rules, place))) {
            Ok(()) => gridproof_engine::judge_output(&board.rules, &board.board, report, &mut words, sequel, options)?,
            Err(flaw) => Some(flaw),
        };
        let surplus = || (is_last && !words.goes_on_with("\n", true)).then(|| words.instead("the end of the output"));
        if let Some(flaw) = flaw.or_else(surplus) {
            return Ok(Some((place, flaw)));
        }
    }
    Ok(None)
}
