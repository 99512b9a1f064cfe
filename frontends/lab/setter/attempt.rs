//! One attempt at a board: what its stages share.

use std::collections::BTreeMap;
use std::rc::Rc;

use gridproof_engine::probe::Probe;
use gridproof_models::error::Result;
use gridproof_models::grid::Cell;
use gridproof_models::outcome::Placement;

use super::looks::Looks;
use super::rooms;
use super::sheet::{Sheet, Tokens, edited};
use super::vocabulary::Token;
use crate::lab::generate::Dice;

/// The most [dullness](Looks::dullness) that the first attempt allows.
const DULL: usize = 8;

/// A board, and one of its solutions.
#[derive(Clone)]
pub(super) struct Draft {
    pub tokens: Tokens,
    pub solution: Placement,
}

pub(super) struct Attempt<'a> {
    pub probe: &'a Probe<'a>,
    pub sheet: Sheet<'a>,
    pub looks: Looks,
    pub dice: Dice,
    /// How many attempts came before. Each tries another style.
    pub number: usize,
    /// By how many percent a board may be duller, or more crowded, than the first attempt would have it.
    pub slack: usize,
    /// The probe's work at which the attempt is given up.
    pub until: u64,
    /// Hears what the attempt is doing.
    pub progress: &'a dyn Fn(&str),
}

impl Attempt<'_> {
    /// Whether a solution fills the board.
    pub fn is_fair(&self, solution: &Placement) -> bool {
        self.looks.dullness(solution) <= DULL + self.slack
    }

    /// The work that the attempt has left.
    pub fn effort(&self) -> u64 {
        self.until.saturating_sub(self.probe.work())
    }

    /// Whether it has any left. The end of the clock is an error.
    pub fn goes_on(&self) -> Result<bool> {
        self.probe.clock().check()?;
        Ok(self.effort() > 0)
    }

    /// What `question` gives; `None` if a draft made no sense to the rules or was too hard. Only the clock ends a search.
    pub fn unless_unfit<T>(&self, question: Result<T>) -> Result<Option<T>> {
        self.probe.clock().check()?;
        Ok(question.ok())
    }

    /// Up to `most` places where a placement breaks the rules of a board.
    pub fn breaches(&self, tokens: &Tokens, placement: &Placement, most: usize) -> Vec<Option<Cell>> {
        match self.sheet.board(tokens) {
            Ok(board) => self.probe.demands.breaches(&board, placement, most),
            Err(_) => vec![None; most.min(tokens.len())],
        }
    }

    pub fn solves(&self, tokens: &Tokens, placement: &Placement) -> bool {
        self.breaches(tokens, placement, 1).is_empty()
    }

    /// How often a placement breaks the rules in the cells of one slot, up to `most`. Most tokens fail just there.
    pub fn breaches_at(&self, tokens: &Tokens, placement: &Placement, slot: usize, most: usize) -> usize {
        let cells = &self.sheet.cells[slot];
        self.sheet.board(tokens).map_or(most, |board| self.probe.demands.breaches_at(&board, placement, cells, most))
    }

    /// The slots, those nearest to `cells` first, each with its distance.
    pub fn slots_near(&mut self, cells: &[Cell]) -> Vec<(usize, usize)> {
        let slots = (0..self.sheet.cells.len()).map(|slot| (slot, self.sheet.reach(slot, cells)));
        let mut slots = self.dice.shuffled(slots);
        slots.sort_by_key(|slot| slot.1);
        slots
    }

    /// The other tokens that a slot might have. That of a list describes the solution.
    pub fn variants(&mut self, Draft { tokens, solution }: &Draft, slot: usize) -> Vec<Rc<Token>> {
        let field = self.sheet.field(slot);
        if let Some(plan) = &field.rooms {
            let cell = Cell::new(slot - field.slots.start);
            return self.dice.shuffled(rooms::moves(self.sheet.squares, &tokens[field.slots.clone()], cell, plan));
        }
        if !field.form.is_lists() {
            return field.vocabulary.variants(&tokens[slot], &mut self.dice);
        }
        let (board, cell) = (self.sheet.board(tokens).ok(), self.sheet.cells[slot][0]);
        let runs = board.and_then(|board| self.probe.demands.runs(&board, solution, field.layer, cell));
        runs.iter().map(|runs| Token::list(runs)).filter(|list| list.text != tokens[slot].text).collect()
    }

    /// The same, less the many that differ only in their numbers from one that no number could make right.
    pub fn candidates(&mut self, draft: &Draft, slot: usize) -> Vec<Rc<Token>> {
        let (mut variants, mut verdicts) = (self.variants(draft, slot), BTreeMap::new());
        let is_hopeless = |token: &Rc<Token>| {
            let board = self.sheet.board(&edited(&draft.tokens, slot, token));
            board
                .is_ok_and(|board| self.probe.demands.rules_out_kinds(&board, &draft.solution, &self.sheet.cells[slot]))
        };
        variants.retain(|own| !own.has_number() || !*verdicts.entry(own.family()).or_insert_with(|| is_hopeless(own)));
        variants
    }

    /// Those that the solution agrees with.
    pub fn fitting(&mut self, draft: &Draft, slot: usize) -> Vec<Rc<Token>> {
        let mut variants = self.candidates(draft, slot);
        variants.retain(|token| {
            let tokens = edited(&draft.tokens, slot, token);
            self.breaches_at(&tokens, &draft.solution, slot, 1) == 0 && self.solves(&tokens, &draft.solution)
        });
        variants
    }
}
