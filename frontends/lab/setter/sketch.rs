//! The first stage: any board with a solution that fills it.
//!
//! There are two ways to one. Where a blank board has a solution, tokens are *scattered*, and the solution follows
//! them as far as it can. Where clues are obligatory, a solution is *planted* first, and the tokens follow it. Attempts
//! take turns at both, since either may be the one that suits the rules.

use std::rc::Rc;

use gridproof_engine::probe::Leniency;
use gridproof_models::error::{ErrorKind, Result};
use gridproof_models::rules::part::PartForm;

use super::attempt::{Attempt, Draft};
use super::rooms;
use super::sheet::{Field, Sheet, Tokens};
use super::vocabulary::Token;
use crate::lab::generate::{Dice, chance};

/// The percentage of slots that tokens are scattered on, and of sites that a mark is wished for, attempt by attempt.
/// The two lengths and the number of styles of rooms have no common factor, so that all combinations come up.
const SCATTERED: [usize; 3] = [20, 30, 10];
const MARKED: [usize; 4] = [58, 50, 66, 38];

/// The most [crowding](Attempt::crowding) that the first attempt allows.
const CROWDED: usize = 35;

/// The work that a look at the blank board is worth.
const GLANCE: u64 = 20_000;

impl Attempt<'_> {
    pub(super) fn sketch(&mut self) -> Result<Option<Draft>> {
        let turn = self.number / 2;
        let mut tokens = self.groundwork(turn)?;
        // A blank board that lacks something obligatory shows that at once. One that is merely hard has solutions.
        let found = self.probe.two(&self.sheet.board(&tokens)?, None, GLANCE);
        let is_solvable = found.map_or_else(|error| error.kind() == ErrorKind::Limit, |found| !found.is_empty());
        let is_planted = is_solvable != self.number.is_multiple_of(2);
        if !is_planted {
            self.scatter(&mut tokens, SCATTERED[turn % SCATTERED.len()]);
        }
        let ranges = self.probe.demands.ranges(&self.sheet.board(&tokens)?);
        let wishes = self.looks.random(&ranges, MARKED[turn % MARKED.len()], &mut self.dice);
        let draft = self.settle(tokens, if is_planted { Leniency::Waive } else { self.strictness() }, wishes)?;
        Ok(draft
            .filter(|draft| self.is_fair(&draft.solution) && self.crowding(&draft.tokens) <= CROWDED + 2 * self.slack))
    }

    /// A plain board, in the first style from this one on that is `valid`, if any is.
    fn groundwork(&mut self, style: usize) -> Result<Tokens> {
        let mut tokens = Tokens::new();
        for style in style..=style + rooms::STYLES {
            tokens = plain(&self.sheet, style, &mut self.dice);
            if self.sheet.rules.admit(&self.sheet.board(&tokens)?, self.probe.clock()).is_ok() {
                break;
            }
        }
        Ok(tokens)
    }

    /// The slots of the grids that may be left blank.
    fn optional(&self) -> Vec<usize> {
        let is_optional = |field: &&Field| field.form == PartForm::Grid && field.vocabulary.blank.is_some();
        self.sheet.fields.iter().filter(is_optional).flat_map(|field| field.slots.clone()).collect()
    }

    /// The percentage of those that hold a token which the hints did not ask for.
    fn crowding(&self, tokens: &Tokens) -> usize {
        let (sheet, slots) = (&self.sheet, self.optional());
        let filled = slots.iter().filter(|&&slot| !sheet.is_blank(tokens, slot) && !sheet.has_share(&tokens[slot]));
        100 * filled.count() / slots.len().max(1)
    }

    /// Writes such tokens in so many `percent` of the blank ones.
    fn scatter(&mut self, tokens: &mut Tokens, percent: usize) {
        for slot in self.optional() {
            if self.sheet.is_blank(tokens, slot) && self.dice.below(100) < percent {
                let token = self.sheet.field(slot).vocabulary.draw(&mut self.dice, |own| !self.sheet.has_share(own));
                token.into_iter().for_each(|token| tokens[slot] = token);
            }
        }
    }
}

/// A board with rooms of some `style`, and with no token but those that it must have or that the hints ask for.
pub(super) fn plain(sheet: &Sheet, style: usize, dice: &mut Dice) -> Tokens {
    let mut tokens = Tokens::new();
    for field in &sheet.fields {
        match &field.rooms {
            Some(plan) => tokens.extend(rooms::cut(sheet.squares, plan, style, dice)),
            None => tokens.extend(field.slots.clone().map(|_| first_token(sheet, field, dice))),
        }
    }
    tokens
}

fn first_token(sheet: &Sheet, field: &Field, dice: &mut Dice) -> Rc<Token> {
    let mut roll = dice.within(&(0..=chance(1.0) as i64 - 1));
    let hinted = sheet.rules.generate.densities.iter().find_map(|&(kind, share)| {
        let token = field.vocabulary.draw(dice, |token| token.face.is(kind))?;
        roll -= chance(share) as i64;
        (roll < 0).then_some(token)
    });
    let token = hinted.or_else(|| field.vocabulary.blank.clone()).or_else(|| field.vocabulary.draw(dice, |_| true));
    token.unwrap_or_default()
}
