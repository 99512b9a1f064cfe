//! The boards that are worth mutating, by what our own solver sees in them.
//!
//! A wrong program is mostly a right one for slightly different rules. So the rules are given such *slips*, and a board
//! on which one changes the answer is kept. So is one whose best route is long, or whose answer is new.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::Arc;

use gridproof_models::grid::Offset;
use gridproof_models::rules::{Rules, Verb};

use super::sampler::{Sample, Sampler};
use crate::lab::generate::Dice;

/// The most cells of a board that is kept, and how many boards are kept for each virtue.
const CELLS: usize = 200;
const SHELF: usize = 24;
/// How many changes are tried for one mutant.
const CLIMB: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Virtue {
    Detour,
    NewAnswer,
    Slip(usize),
}

#[derive(Clone)]
pub(super) struct Stock<'a> {
    sampler: &'a Sampler<'a>,
    slips: Arc<[Rules]>,
    shelves: BTreeMap<Virtue, VecDeque<Sample>>,
    answers: HashSet<String>,
}

impl<'a> Stock<'a> {
    pub fn new(sampler: &'a Sampler<'a>) -> Self {
        let rules = &sampler.generator.puzzle.rules;
        let slips = slips(rules).into_iter().filter_map(|slip| rules.amended(&[slip]).ok()).collect();
        Self { sampler, slips, shelves: BTreeMap::new(), answers: HashSet::new() }
    }

    /// The same, without the boards of more cells than `area`.
    pub fn within(&self, area: usize) -> Self {
        let mut stock = self.clone();
        stock.shelves.values_mut().for_each(|shelf| shelf.retain(|sample| sample.area() <= area));
        stock.shelves.retain(|_, shelf| !shelf.is_empty());
        stock
    }

    /// How much of a virtue a sample has, if any.
    fn merit(&self, virtue: Virtue, sample: &Sample) -> Option<usize> {
        let (answer, outcome) = (sample.answer().filter(|_| sample.area() <= CELLS)?, sample.outcome.as_ref().ok()?);
        match virtue {
            Virtue::Detour => outcome.longest_route()?.checked_sub(sample.board.rows() + sample.board.cols()),
            Virtue::NewAnswer => (!self.answers.contains(answer)).then_some(0),
            // Two solutions that are as good may be printed, and so a placement's slip shows only in having one.
            Virtue::Slip(slip) => {
                self.sampler.answer(&self.slips[slip], &sample.board).filter(|other| other != answer).map(|_| 0)
            }
        }
    }

    /// Tries one slip on a sample, and returns it if it changes the answer.
    pub fn slip(&self, sample: &Sample, dice: &mut Dice) -> Option<usize> {
        let slip = Some(dice.below(self.slips.len())).filter(|_| !self.slips.is_empty())?;
        self.merit(Virtue::Slip(slip), sample).map(|_| slip)
    }

    pub fn keep(&mut self, sample: &Sample, slip: Option<usize>) {
        let own = [Virtue::Detour, Virtue::NewAnswer].map(|virtue| self.merit(virtue, sample).map(|_| virtue));
        for virtue in own.into_iter().flatten().chain(slip.map(Virtue::Slip)) {
            let shelf = self.shelves.entry(virtue).or_default();
            shelf.push_front(sample.clone());
            shelf.truncate(SHELF);
        }
        self.answers.extend(sample.answer().filter(|_| sample.area() <= CELLS).map(str::to_owned));
    }

    /// A kept board after some changes that do not lessen its virtue. A rare virtue is as likely as a common one.
    pub fn mutant(&self, ceiling: usize, dice: &mut Dice) -> Option<Sample> {
        let (&virtue, shelf) = self.shelves.iter().nth(dice.below(self.shelves.len()))?;
        let parent = &shelf[dice.below(shelf.len())];
        let (mut best, mut last) = (None, None);
        let mut merit = if virtue == Virtue::Detour { self.merit(virtue, parent) } else { Some(0) };
        for _ in 0..CLIMB {
            let board = self.sampler.generator.mutated(&best.as_ref().unwrap_or(parent).board, dice).ok();
            let board = board.filter(|board| board.board.squares().area() <= ceiling);
            let Some(sample) = board.and_then(|board| self.sampler.sample(board)) else { continue };
            match self.merit(virtue, &sample) {
                own if own >= merit => (merit, best) = (own, Some(sample)),
                _ if sample.answer().is_none() => break,
                _ => last = Some(sample),
            }
        }
        best.or(last)
    }
}

/// Overrides that each leave out one thing: a rule, or a direction.
fn slips(rules: &Rules) -> Vec<String> {
    let texts =
        |key: &str| Vec::from_iter(rules.written.keys.get(key).into_iter().flatten().map(|own| rules.text(own.span)));
    let set = |key: String, value: toml::Value| format!("{key}={value}");
    let (verb, lifted, sight): (_, &[(&str, &str)], _) = match &rules.verb {
        Verb::Walk(walk) => ("walk", &[("on", "true"), ("allow", "true")], Some(("moves", &walk.moves))),
        Verb::Place(place) => ("place", &[("on", "true")], Some(("conflict", &place.conflict))),
        Verb::Blast(_) => ("blast", &[("wastes", "false"), ("breaks", "true"), ("from", "true")], None),
    };
    let lifted = lifted.iter().filter(|(key, _)| !texts(key).is_empty());
    let mut slips: Vec<String> = lifted.map(|(key, value)| set(format!("{verb}.{key}"), (*value).into())).collect();
    if let Some((key, sight)) = sight.filter(|(key, _)| !texts(key).is_empty()) {
        let sides = [Offset::UP, Offset::DOWN, Offset::LEFT, Offset::RIGHT];
        let steps: Vec<Offset> = sight.stencil().map_or(sides.into(), |stencil| stencil.offsets().take(24).collect());
        let whole = texts(key).join(") | (");
        slips.extend(steps.iter().map(|step| {
            // A conflict is mutual, and so goes only with its opposite.
            let back =
                if key == "conflict" { format!(" - step({}, {})", -step.rows, -step.cols) } else { String::new() };
            set(format!("{verb}.{key}"), format!("(({whole})) - step({}, {}){back}", step.rows, step.cols).into())
        }));
    }
    let required = texts("require");
    slips.extend(
        (0..required.len())
            .map(|left| set("place.require".into(), [&required[..left], &required[left + 1..]].concat().into())),
    );
    slips
}
