//! Boards with exactly one solution and no clue to spare, for any `[place]` rules, from a seed.
//!
//! An attempt has three stages: `sketch` finds a board with a solution that fills it, `tighten` rules out the other
//! solutions, and `prune` removes the clues that are not needed. The first two may fail, and then the next attempt
//! tries another style, and is content with a little less. Nothing depends on how long anything takes.

mod attempt;
mod looks;
mod mend;
mod prune;
mod rooms;
mod sheet;
mod sketch;
mod tighten;
mod vocabulary;

use std::ops::RangeInclusive;

use gridproof_engine::Options;
use gridproof_engine::probe::Probe;
use gridproof_models::board;
use gridproof_models::error::{Error, Result, counted};
use gridproof_models::grid::Size;
use gridproof_models::limits;
use gridproof_models::rules::Rules;

use self::attempt::Attempt;
use self::looks::Looks;
use self::sheet::Sheet;
use self::vocabulary::Scale;
use super::generate::{Dice, Ranges};
use crate::puzzle::{Board, Puzzle};

/// The most attempts at a board.
const ATTEMPTS: usize = 120;

/// The most work of an attempt, for each pair of cells.
const EFFORT: u64 = 500;

/// The work after which the search is given up, beyond that of three attempts.
const PATIENCE: u64 = 12_000_000;

/// The side that boards have, or come as near to as their range and `valid` allow.
const SIDE: i64 = 7;

/// The most cells of a board. Each clue costs a search.
const CELLS: usize = 2500;

/// Makes boards with one solution for one puzzle.
pub(crate) struct Setter<'a> {
    puzzle: &'a Puzzle,
    ranges: Ranges,
    /// For each board.
    limits: Options,
}

/// A board with one solution.
pub(crate) struct Made<B = Board> {
    pub board: B,
    /// How many of its clues may be spare, since it was too hard to tell.
    pub doubts: usize,
}

/// How far an attempt came that gave no board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Setback {
    Invalid,
    Unsolvable,
    Ambiguous,
}

impl Setback {
    fn error(self, attempts: usize) -> Error {
        let (why, help) = match self {
            Self::Invalid => ("no size was `valid` with its parameters", "give valid ones, as in --set n=9"),
            Self::Unsolvable => (
                "no draft had a solution that fills the board",
                "try another size or other parameters, as in --set n=6, or say in [generate] what boards are like: \
                 a range for each number and for the sizes of rooms, and a share for each kind",
            ),
            Self::Ambiguous => (
                "every draft kept a second solution",
                "try a smaller board, as in --set n=5, another --seed, or other sizes of rooms in [generate]",
            ),
        };
        Error::input(format!("found no board with one solution in {}: {why}", counted(attempts, "attempt"))).help(help)
    }
}

impl<'a> Setter<'a> {
    pub fn new(puzzle: &'a Puzzle, limits: Options) -> Result<Self> {
        let layout = &puzzle.rules.layout;
        Probe::new(&puzzle.rules, &limits)?;
        if !layout.lists.is_empty() || layout.alphabet.is_none() && layout.parts.is_empty() {
            let error = Error::unsupported("these rules have no clues that can be set");
            return Err(error.help("--unique writes the tokens of `input.cells` or `input.parts`, and no `input.list`"));
        }
        Ok(Self { puzzle, ranges: Ranges::of(&puzzle.rules)?, limits })
    }

    /// The board of a seed. `progress` hears how the search goes.
    pub fn seeded(&self, seed: u64, progress: &dyn Fn(&str)) -> Result<Made> {
        let probe = Probe::new(&self.puzzle.rules, &self.limits)?;
        // What has been `spent` is in percent of the patience.
        let (mut furthest, mut spent, mut number) = (Setback::Invalid, 0, 0);

        while number < ATTEMPTS && spent < 100 {
            let progress = |stage: &str| progress(&format!("attempt {}: {stage}", number + 1));
            let (mut dice, start) = (Dice::new(seed, 1 + number as u64), probe.work());
            // A small board is easier, and a genre may need an even side without saying so.
            let aim = SIDE - (spent as i64 / 30).max(number as i64 / 8 % 2);
            if let Some(sheet) = self.sheet(&probe, aim, number >= 6 || spent >= 15, &mut dice)? {
                let looks = Looks::of(&probe.demands.place.decided, sheet.size);
                let effort = EFFORT * (sheet.size.area().max(40) as u64).pow(2);
                let (slack, until) = (number.max(spent / 4).min(40), start + effort);
                match run(Attempt { probe: &probe, sheet, looks, dice, number, slack, until, progress: &progress })? {
                    Ok(Made { board, doubts }) => return Ok(Made { board: self.puzzle.holding(board), doubts }),
                    Err(setback) => furthest = furthest.max(setback),
                }
                spent = (100 * probe.work() / (PATIENCE + 3 * effort)) as usize;
            }
            number += 1;
        }
        Err(furthest.error(number))
    }

    /// The sheet for an attempt, if one of the sizes is valid with the parameters that it draws.
    fn sheet(&self, probe: &Probe, aim: i64, is_wide: bool, dice: &mut Dice) -> Result<Option<Sheet<'a>>> {
        let rules: &'a Rules = &self.puzzle.rules;
        let params = self.params(dice);
        let (rows, cols) = (sides(&self.ranges.rows, aim, dice), sides(self.ranges.cols(), aim, dice));
        let pairs = rows.iter().flat_map(|&rows| cols.iter().map(move |&cols| (rows, cols)));
        let mut pairs: Vec<_> = pairs.filter(|(rows, cols)| self.ranges.cols.is_some() || rows == cols).collect();
        pairs.sort_by_key(|(rows, cols)| rows != cols);
        for (rows, cols) in pairs {
            let squares = Size::checked(rows, cols)?;
            limits::within(squares.area(), CELLS, "cells in a board that is to have one solution")?;
            let mut sheet = Sheet::new(rules, probe.demands.place, squares, params.clone())?;
            let (side, area) = (rows.max(cols), squares.area() as i64);
            sheet.stock(&Scale { side, area: side, picks: 1..=1, is_wide });
            let board = sheet.board(&sketch::plain(&sheet, 0, dice))?;
            if probe.demands.admit_size(&board) {
                let [low, high] = probe.demands.ranges(&board)[0];
                sheet.stock(&Scale { side, area, picks: low..=high, is_wide });
                return Ok(Some(sheet));
            }
        }
        Ok(None)
    }

    /// A value for each parameter. One that the header may leave out is left out, unless it is asked for.
    fn params(&self, dice: &mut Dice) -> Vec<Option<i64>> {
        let rules = &self.puzzle.rules;
        let is_asked = |param: usize| {
            rules.params[param].pinned.is_some() || rules.generate.params.iter().any(|hint| hint.0 == param)
        };
        let optional = rules.layout.header.last().filter(|&&param| rules.layout.has_short_header && !is_asked(param));
        let ranges = self.ranges.params.iter().enumerate();
        ranges
            .map(|(param, range)| range.as_ref().filter(|_| optional != Some(&param)).map(|range| dice.within(range)))
            .collect()
    }
}

/// The sides to try, the best first. A range that holds only large sides is one to choose from.
fn sides(range: &RangeInclusive<i64>, aim: i64, dice: &mut Dice) -> Vec<i64> {
    let aim = if *range.start() >= 5 { dice.within(range) } else { aim };
    let first = (aim - 25).clamp(*range.start(), *range.end());
    let mut sides: Vec<i64> = (first..=*range.end()).take(50).collect();
    sides.sort_by_key(|&side| (side.abs_diff(aim), -side));
    sides
}

fn run(mut attempt: Attempt) -> Result<Result<Made<board::Board>, Setback>> {
    (attempt.progress)("looking for a solution");
    let Some(draft) = attempt.sketch()? else { return Ok(Err(Setback::Unsolvable)) };
    let Some(mut draft) = attempt.tighten(draft)? else { return Ok(Err(Setback::Ambiguous)) };
    attempt.frame(&mut draft);
    attempt.tidy(&mut draft)?;
    let (doubts, mut tokens) = (attempt.prune(&mut draft)?, draft.tokens);
    let rooms = attempt.sheet.fields.iter().filter(|field| field.rooms.is_some());
    rooms.for_each(|field| rooms::renumber(&mut tokens[field.slots.clone()]));

    // The stages go by quick questions. The claim goes by the referee.
    let board = attempt.sheet.board(&tokens)?;
    let is_valid = attempt.sheet.rules.admit(&board, attempt.probe.clock());
    let solutions = attempt.unless_unfit(is_valid.and_then(|()| attempt.probe.two_refereed(&board)))?;
    Ok(match &solutions.unwrap_or_default()[..] {
        [solution] if attempt.is_fair(solution) => Ok(Made { board, doubts }),
        [_] => Err(Setback::Unsolvable),
        _ => Err(Setback::Ambiguous),
    })
}
