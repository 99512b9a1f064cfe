//! Making a board and a placement agree, by changing each in turn to suit the other.

use gridproof_engine::probe::{Leniency, Wish};
use gridproof_models::error::Result;
use gridproof_models::grid::Cell;

use super::attempt::{Attempt, Draft};
use super::sheet::{Tokens, edited};

/// How many slots around a breach are tried, for each part.
const AROUND: usize = 9;

/// After how many steps in a row that gain nothing the tokens give up.
const IDLE: usize = 8;

/// How often the tokens and the placement each give way.
const ROUNDS: usize = 4;

impl Attempt<'_> {
    /// Which requirements come first, where not all can be met. Attempts take turns.
    pub fn strictness(&self) -> Leniency {
        if (self.number / 4).is_multiple_of(2) { Leniency::Broad } else { Leniency::Narrow }
    }

    /// A board much like `tokens` with a solution much like the `wishes`, if one is found.
    pub fn settle(
        &mut self,
        mut tokens: Tokens,
        mut leniency: Leniency,
        mut wishes: Vec<Wish>,
    ) -> Result<Option<Draft>> {
        for _ in 0..ROUNDS {
            if !self.goes_on()? {
                break;
            }
            let found = self.sheet.board(&tokens).and_then(|board| self.probe.nearest(&board, leniency, &wishes));
            let Some(solution) = self.unless_unfit(found)?.flatten() else { return Ok(None) };
            let mut draft = Draft { tokens, solution };
            if self.mend(&mut draft)? {
                return Ok(Some(draft));
            }
            // The attempts that put the clues' own rules first keep their clues.
            if self.strictness() == Leniency::Broad {
                self.erase(&mut draft);
            }
            (wishes, tokens, leniency) =
                (self.looks.same(&draft.solution, &mut self.dice), draft.tokens, self.strictness());
        }
        Ok(None)
    }

    /// Takes out the clue that is nearest to some breach, since it may be one that no solution can agree with.
    fn erase(&mut self, draft: &mut Draft) {
        let cells: Vec<Cell> =
            self.breaches(&draft.tokens, &draft.solution, usize::MAX).into_iter().flatten().collect();
        for cell in self.dice.sample(cells, 1 + self.sheet.size.area() / 20) {
            let mut slots = self.slots_near(&[cell]).into_iter().filter(|slot| slot.1 <= 2);
            let blank = |slot| self.sheet.field(slot).vocabulary.blank.clone();
            let clue = slots
                .find_map(|(slot, _)| Some((slot, blank(slot).filter(|own| own.text != draft.tokens[slot].text)?)));
            clue.into_iter().for_each(|(slot, blank)| draft.tokens[slot] = blank);
        }
    }

    /// Changes tokens until the placement is a solution. It is a descent on the number of breaches.
    fn mend(&mut self, draft: &mut Draft) -> Result<bool> {
        let (mut breaches, mut idle) = (self.breaches(&draft.tokens, &draft.solution, usize::MAX), 0);
        while !breaches.is_empty() && idle < IDLE && self.goes_on()? {
            let (before, cell) = (breaches.len(), self.dice.pick(&breaches));
            if let Some(step) = self.step(draft, cell, before) {
                (draft.tokens, breaches) = step;
            }
            idle = if breaches.len() < before { 0 } else { idle + 1 };
        }
        Ok(breaches.is_empty())
    }

    /// The first change near a breach that leaves fewer than `before`, or else the first that leaves no more.
    fn step(&mut self, draft: &Draft, breach: Option<Cell>, before: usize) -> Option<(Tokens, Vec<Option<Cell>>)> {
        let (mut level, slots) = (None, self.slots_near(breach.as_slice()));
        // The clue of a room or a line may lie far from where it is broken, and then it is broken there too.
        for (slot, _) in slots.into_iter().take(AROUND * self.sheet.fields.len()) {
            let own = self.breaches_at(&draft.tokens, &draft.solution, slot, usize::MAX).max(1);
            let is_room = self.sheet.field(slot).rooms.is_some();
            for token in self.candidates(draft, slot) {
                let tokens = edited(&draft.tokens, slot, &token);
                if !is_room && self.breaches_at(&tokens, &draft.solution, slot, own) == own {
                    continue;
                }
                let breaches = self.breaches(&tokens, &draft.solution, before + usize::from(level.is_none()));
                if breaches.len() < before {
                    return Some((tokens, breaches));
                }
                if breaches.len() == before && level.is_none() {
                    level = Some((tokens, breaches));
                }
            }
        }
        level
    }
}
