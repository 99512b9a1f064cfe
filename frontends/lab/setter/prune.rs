//! The last stage: putting the clues where a setter would, and taking out every one that the board can spare.

use std::collections::{BTreeMap, BTreeSet};

use gridproof_models::error::{ErrorKind, Result};
use gridproof_models::outcome::Placement;
use gridproof_models::rules::part::PartForm;

use super::attempt::{Attempt, Draft};
use super::sheet::{Tokens, edited};

/// The work that it is worth to know whether one clue is needed.
const EFFORT: u64 = 3_000_000;

/// How many solutions a board has.
enum Count {
    One(Placement),
    /// The rival is one of them.
    Several(Placement),
    None,
    TooHard,
}

impl Attempt<'_> {
    /// Writes in every clue outside the grid, so that those inside are the first to be spare.
    pub(super) fn frame(&mut self, draft: &mut Draft) {
        for slot in 0..draft.tokens.len() {
            let is_outside = !matches!(self.sheet.field(slot).form, PartForm::Grid | PartForm::Points);
            if is_outside && self.sheet.is_blank(&draft.tokens, slot) {
                self.fitting(draft, slot).into_iter().take(1).for_each(|clue| draft.tokens[slot] = clue);
            }
        }
    }

    /// Moves the clues to the first cells of their rooms, if they are about those, and so mean the same there.
    pub(super) fn tidy(&self, draft: &mut Draft) -> Result<()> {
        let Some(rooms) = self.sheet.fields.iter().find(|field| field.rooms.is_some()) else { return Ok(()) };
        let (labels, mut tokens) = (&draft.tokens[rooms.slots.clone()], draft.tokens.clone());
        for field in self.sheet.fields.iter().filter(|field| field.form == PartForm::Grid && field.rooms.is_none()) {
            for (slot, label) in field.slots.clone().zip(labels) {
                let first = field.slots.start + labels.iter().take_while(|other| other.text != label.text).count();
                if self.sheet.is_blank(&tokens, first) {
                    tokens.swap(first, slot);
                }
            }
        }
        if self.solves(&tokens, &draft.solution) && matches!(self.count(&tokens, &draft.solution)?, Count::One(_)) {
            draft.tokens = tokens;
        }
        Ok(())
    }

    /// Returns how many clues stay because it was too hard to tell whether they are needed.
    ///
    /// A token that is removed may change the rules around it, as a black cell does, and so make another one spare. So
    /// the slots are gone through until all have been tried since the last removal.
    pub(super) fn prune(&mut self, draft: &mut Draft) -> Result<usize> {
        let mut slots = self.dice.shuffled(0..draft.tokens.len());
        // What has no number is tried first, while the numbers still hold the solution in place.
        slots.sort_by_key(|&slot| (self.sheet.field(slot).form != PartForm::Grid, draft.tokens[slot].has_number()));
        let takes_any = self.probe.takes_any(&self.sheet.board(&draft.tokens)?);
        let (mut rivals, mut doubts, mut kept, mut removed) = (BTreeMap::new(), BTreeSet::new(), 0, 0);
        for &slot in slots.iter().cycle() {
            kept += 1;
            if kept > slots.len() {
                break;
            }
            (self.progress)(&format!("removing spare clues, {removed} so far"));
            if doubts.contains(&slot) || self.is_scenery(&draft.tokens, slot)? {
                continue;
            }
            for less in self.sheet.field(slot).vocabulary.remains(&draft.tokens[slot]) {
                let (tokens, key) = (edited(&draft.tokens, slot, &less), (slot, less.text.clone()));
                let stands = |rival: &Placement| {
                    !self.looks.differences(rival, &draft.solution).is_empty()
                        && [rival, &draft.solution].iter().all(|own| self.solves(&tokens, own))
                };
                if takes_any && rivals.get(&key).is_some_and(stands) {
                    continue;
                }
                match self.count(&tokens, &draft.solution)? {
                    Count::One(solution) => {
                        (*draft, kept, removed) = (Draft { tokens, solution }, 0, removed + 1);
                        doubts.remove(&slot);
                        break;
                    }
                    Count::Several(rival) => _ = rivals.insert(key, rival),
                    Count::TooHard => _ = doubts.insert(slot),
                    Count::None => {}
                }
            }
        }
        Ok(doubts.len())
    }

    /// Whether a token with no number is no clue but part of the landscape. It is if it opens its cell to pieces; or if
    /// it closes it, as a tree does, and the hints give its kind a share.
    fn is_scenery(&self, tokens: &Tokens, slot: usize) -> Result<bool> {
        let (token, blank) = (&tokens[slot], &self.sheet.field(slot).vocabulary.blank);
        let Some(blank) = blank.as_ref().filter(|blank| !token.has_number() && blank.text != token.text) else {
            return Ok(false);
        };
        let boards = [self.sheet.board(tokens)?, self.sheet.board(&edited(tokens, slot, blank))?];
        Ok(self.sheet.cells[slot].iter().any(|&cell| {
            let [with, without] = boards.each_ref().map(|board| self.probe.demands.is_open(board, cell));
            with != without && (with || self.sheet.has_share(token))
        }))
    }

    /// Counts the solutions of a board, of which `likely` may be one.
    fn count(&self, tokens: &Tokens, likely: &Placement) -> Result<Count> {
        let (board, known) = (self.sheet.board(tokens)?, Some(likely).filter(|likely| self.solves(tokens, likely)));
        let effort = EFFORT;
        let found =
            self.sheet.rules.admit(&board, self.probe.clock()).and_then(|()| self.probe.two(&board, known, effort));
        self.probe.clock().check()?;
        Ok(match found.as_deref() {
            Ok([solution]) => Count::One(solution.clone()),
            Ok([.., rival]) => Count::Several(rival.clone()),
            Err(error) if error.kind() == ErrorKind::Limit => Count::TooHard,
            _ => Count::None,
        })
    }
}
