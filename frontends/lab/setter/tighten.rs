//! The second stage: ruling out one rival after another, until a solution is the only one.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use gridproof_engine::probe::Leniency;
use gridproof_models::error::Result;
use gridproof_models::grid::Cell;
use gridproof_models::outcome::Placement;

use super::attempt::{Attempt, Draft};
use super::sheet::{Tokens, edited};
use super::vocabulary::Token;

/// How many of the last rivals must stay ruled out.
const REMEMBERED: usize = 40;

/// How many steps from where two solutions differ a clue may be added, and a token changed.
const FAR: usize = 3;
const CLOSE: usize = 2;

/// For some blank slots, the clues that the solution agrees with. Another clue seldom changes them.
type Clues = BTreeMap<usize, Vec<Rc<Token>>>;

impl Attempt<'_> {
    pub(super) fn tighten(&mut self, mut draft: Draft) -> Result<Option<Draft>> {
        let (mut beaten, mut clues) = (Vec::new(), Clues::new());
        for round in 1.. {
            (self.progress)(&format!("ruling out rival {round}"));
            let board = self.sheet.board(&draft.tokens)?;
            let found = self.probe.two(&board, Some(&draft.solution), self.effort());
            let Some(mut found) = self.unless_unfit(found)?.filter(|_| self.effort() > 0) else { break };
            let Some(rival) = found.pop() else { break };
            draft.solution = found.pop().unwrap_or_else(|| rival.clone());
            let cells = self.looks.differences(&draft.solution, &rival);
            if cells.is_empty() {
                return Ok(Some(draft));
            }
            if let Some(tokens) = self.add_clue(&draft, &rival, &cells, &mut clues) {
                draft.tokens = tokens;
                beaten.push(rival);
                continue;
            }
            clues.clear();
            beaten.drain(..beaten.len().saturating_sub(REMEMBERED));
            draft = match self.separate(&draft, rival, &cells, &mut beaten)? {
                Some(draft) => draft,
                None => self.shake(&draft, &cells)?.unwrap_or(draft),
            };
        }
        Ok(None)
    }

    /// The board with a clue in a blank slot, which rules out a rival that differs from the solution at `cells`.
    fn add_clue(&mut self, draft: &Draft, rival: &Placement, cells: &[Cell], clues: &mut Clues) -> Option<Tokens> {
        for (slot, _) in self.slots_near(cells).into_iter().filter(|slot| slot.1 <= FAR) {
            if !self.sheet.is_blank(&draft.tokens, slot) {
                continue;
            }
            let own = clues.entry(slot).or_insert_with(|| self.fitting(draft, slot));
            let mut boards = own.iter().map(|clue| edited(&draft.tokens, slot, clue));
            if let found @ Some(_) = boards.find(|own| !self.solves(own, rival) && self.solves(own, &draft.solution)) {
                return found;
            }
        }
        None
    }

    /// A draft that keeps either of two solutions and rules out the other, which joins the `beaten`. Those stay ruled
    /// out, so that changes do not go round in a circle; or else they are forgotten.
    fn separate(
        &mut self,
        draft: &Draft,
        rival: Placement,
        cells: &[Cell],
        beaten: &mut Vec<Placement>,
    ) -> Result<Option<Draft>> {
        for (solution, loser) in [(&draft.solution, &rival), (&rival, &draft.solution)] {
            let draft = Draft { tokens: draft.tokens.clone(), solution: solution.clone() };
            beaten.push(loser.clone());
            if self.is_fair(solution)
                && let Some(tokens) = self.tell_apart(&draft, beaten, cells)?
            {
                return Ok(Some(Draft { tokens, ..draft }));
            }
            beaten.pop();
        }
        beaten.clear();
        Ok(None)
    }

    /// A small change near `cells` that keeps the solution, and admits none of the `rivals`.
    fn tell_apart(&mut self, draft: &Draft, rivals: &[Placement], cells: &[Cell]) -> Result<Option<Tokens>> {
        for (slot, _) in self.slots_near(cells).into_iter().filter(|slot| slot.1 <= CLOSE) {
            let changes = self.fitting(draft, slot).into_iter().map(|token| edited(&draft.tokens, slot, &token));
            let swaps = self.swaps(&draft.tokens, slot).into_iter().filter(|own| self.solves(own, &draft.solution));
            let found = changes.chain(swaps).find(|own| rivals.iter().rev().all(|rival| !self.solves(own, rival)));
            if found.is_some() || !self.goes_on()? {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The boards on which the clue in a slot has changed places with another token nearby.
    fn swaps(&mut self, tokens: &Tokens, slot: usize) -> Vec<Tokens> {
        let field = self.sheet.field(slot);
        if field.rooms.is_some() || self.sheet.is_blank(tokens, slot) {
            return Vec::new();
        }
        let is_near = |&other: &usize| self.sheet.reach(other, &self.sheet.cells[slot]) <= 4;
        let others = field.slots.clone().filter(|&other| tokens[other].text != tokens[slot].text).filter(is_near);
        self.dice.shuffled(others.map(|other| edited(&edited(tokens, slot, &tokens[other]), other, &tokens[slot])))
    }

    /// A draft that is the same but around one of `cells`, where no clue could tell two solutions apart. Either a token
    /// changes there and the solution follows, or the other way round.
    fn shake(&mut self, draft: &Draft, cells: &[Cell]) -> Result<Option<Draft>> {
        let (centre, mut tokens) = (self.dice.pick(cells), draft.tokens.clone());
        let mut wishes = self.looks.same(&draft.solution, &mut self.dice);
        wishes.sort_by_key(|wish| Reverse(self.sheet.distance(centre, wish.site.cell)));
        let leniency = self.dice.pick(&[self.strictness(), Leniency::Waive]);
        if leniency == Leniency::Waive {
            let ranges = self.probe.demands.ranges(&self.sheet.board(&tokens)?);
            let mut fresh = self.looks.random(&ranges, 60, &mut self.dice);
            fresh.retain(|wish| self.sheet.distance(centre, wish.site.cell) <= 1);
            let far = wishes.partition_point(|wish| self.sheet.distance(centre, wish.site.cell) > 2);
            wishes.splice(far..far, fresh);
        } else {
            let mut slots = self.slots_near(&[centre]).into_iter();
            let change = slots.find_map(|(slot, _)| Some((slot, self.variants(draft, slot).into_iter().next()?)));
            change.into_iter().for_each(|(slot, token)| tokens[slot] = token);
        }
        Ok(self.settle(tokens, leniency, wishes)?.filter(|draft| self.is_fair(&draft.solution)))
    }
}
