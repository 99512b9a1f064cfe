//! Which board comes when.
//!
//! The tiniest boards come first, since they are the easiest to read. From then on every sort takes its turn, so that
//! a slow program too meets the largest boards within its first hundred.

use gridproof_models::error::Result;
use gridproof_models::grid::Size;
use gridproof_models::rules::Verb;
use gridproof_models::rules::query::Print;

use super::sampler::{Sample, Sampler};
use super::stock::Stock;
use super::supply::{Run, Supply};
use super::tiny;
use crate::lab::generate::Dice;
use crate::lab::setter::Setter;
use crate::outcome::Outcome;
use crate::puzzle::Board;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    /// The next of all the boards of the tiniest sizes.
    Tiny,
    Small,
    Medium,
    Largest,
    Mutant,
    /// A puzzle with just one solution.
    Proper,
}

/// How many boards are tiny before the turns begin, and the turns.
const OPENING: usize = 40;
const TURNS: [Sort; 8] =
    [Sort::Largest, Sort::Tiny, Sort::Mutant, Sort::Proper, Sort::Medium, Sort::Mutant, Sort::Small, Sort::Tiny];
/// The most tiny boards.
const TINY: usize = 600;
/// The costly sorts take this many turns at first. Later ones are spaced out, to so many cells a turn.
const EARLY: usize = 16;
const CELLS_A_TURN: usize = 10_000;
/// What a puzzle with one solution costs, in cells.
const PROPER: usize = 16 * CELLS_A_TURN;
/// Where the inputs begin among every sixteen boards, if they hold several.
const INPUTS: [usize; 5] = [0, 1, 4, 9, 16];
/// How many drafts are tried for one board, and how many cells they may have together.
const DRAFTS: usize = 600;
const DRAFTED: usize = 12_000_000;
/// The side of the board on which a design is tried before it is painted large.
const MODEL: i64 = 12;
/// How many such models compete to be painted large.
const CONTENDERS: usize = 32;
/// How many boards are tried in the search for a smaller one.
const SECOND_SEARCH: usize = 2000;

pub(crate) struct Schedule<'a> {
    sampler: &'a Sampler<'a>,
    seed: u64,
    boards: usize,
    has_cases: bool,
    tiny: Vec<Board>,
    stock: Stock<'a>,
    /// Gone once it has failed, as it is slow to.
    setter: Option<Setter<'a>>,
    /// The most cells of a board. It falls where gridproof reaches a limit.
    ceiling: usize,
    /// Whether it seeks a board below a ceiling, and so has no use for larger sizes.
    is_second: bool,
}

/// The tag of a board that was to have one solution, and does not. Others are the stock's.
const UNSET: usize = usize::MAX;

impl<'a> Schedule<'a> {
    /// A schedule of so many `boards`, several to an input if it `has_cases`.
    pub fn new(sampler: &'a Sampler<'a>, seed: u64, boards: usize, has_cases: bool) -> Self {
        let (generator, rules) = (&sampler.generator, &sampler.generator.puzzle.rules);
        let is_puzzle = matches!(rules.verb, Verb::Place(_)) && rules.answer.iter().any(Print::draws_a_solution);
        Self {
            tiny: tiny::boards(generator, TINY, &mut Dice::new(seed, 0)),
            stock: Stock::new(sampler),
            setter: is_puzzle.then(|| Setter::new(generator.puzzle, sampler.options.clone()).ok()).flatten(),
            ceiling: usize::MAX,
            is_second: false,
            sampler,
            seed,
            boards,
            has_cases,
        }
    }

    /// The first board of a run.
    fn start(&self, run: usize) -> usize {
        let cycle = INPUTS.len() - 1;
        if self.has_cases { run / cycle * INPUTS[cycle] + INPUTS[run % cycle] } else { run }.min(self.boards)
    }

    /// The sort of a board, and how many of that sort come before it.
    fn sort(&self, number: usize) -> (Sort, usize) {
        let Some(turn) = number.checked_sub(OPENING) else { return (Sort::Tiny, number) };
        let (round, place) = (turn / TURNS.len(), turn % TURNS.len());
        let is_due = |cells: usize| round < EARLY || round % cells.div_ceil(CELLS_A_TURN) == 0;
        match TURNS[place] {
            Sort::Tiny => (Sort::Tiny, OPENING + 2 * round + usize::from(place > 1)),
            Sort::Largest | Sort::Medium if self.is_second => (Sort::Mutant, round),
            Sort::Proper if self.setter.is_some() && is_due(PROPER) => (Sort::Proper, round),
            // Where the largest boards are cheap, they are worth a second turn: some mistakes show on few of them.
            Sort::Proper if self.largest(0).area() <= CELLS_A_TURN / 4 => (Sort::Largest, round),
            Sort::Proper => (Sort::Small, round),
            Sort::Largest if !is_due(self.largest(0).area()) => (Sort::Medium, round),
            sort => (sort, round),
        }
    }

    /// One of the extreme sizes: mostly that with the most cells, and else the longest that are thin.
    fn largest(&self, round: usize) -> Size {
        let (ranges, all) = (&self.sampler.generator.ranges, i64::MAX);
        let side = self.ceiling.min(*ranges.area.end() as usize).isqrt() as i64;
        let fitting = |rows: i64| {
            let rows = ranges.nearest(rows, 1).rows;
            ranges.nearest(rows as i64, (self.ceiling / rows).min(all as usize) as i64)
        };
        match round % 8 {
            3 if ranges.cols.is_some() => fitting(1),
            5 if ranges.cols.is_some() => ranges.nearest(self.ceiling.min(all as usize) as i64, 1),
            7 => ranges.nearest(fitting(side).rows as i64 - 1, fitting(side).cols as i64),
            _ => [fitting(side), fitting(side.saturating_mul(side) / ranges.cols().end())]
                .into_iter()
                .rev()
                .max_by_key(|size| size.area())
                .unwrap_or(fitting(side)),
        }
    }

    /// The size for a draft. The more `failures` there have been, the further it strays.
    fn size(&self, sort: Sort, round: usize, failures: usize, dice: &mut Dice) -> Size {
        let (ranges, stray) =
            (&self.sampler.generator.ranges, (failures / if sort == Sort::Largest { 24 } else { 6 }) as i64);
        let longest = match sort {
            Sort::Largest => {
                let (size, less) = (self.largest(round), dice.within(&(0..=stray)));
                return ranges.nearest(size.rows as i64 - less, size.cols as i64 - less);
            }
            Sort::Medium => dice.pick(&[12, 16, 24, 32, 64]),
            Sort::Tiny if round < OPENING => 2 + round as i64 / 10,
            _ => dice.pick(&[4, 5, 6, 7, 8, 10]),
        } + stray;
        let mut side = |range: &std::ops::RangeInclusive<i64>| match (
            *range.start(),
            longest.max(range.start() + 2).min(*range.end()),
        ) {
            (least, _) if dice.one_in(16) => least,
            (least, most) => dice.within(&(least.max(most / 2)..=most)),
        };
        let (rows, cols) = (side(&ranges.rows), side(ranges.cols()));
        let size = ranges.nearest(rows, cols);
        if size.area() <= self.ceiling {
            return size;
        }
        let rows = dice.within(&(1..=rows.min(self.ceiling as i64)));
        ranges
            .nearest(if ranges.cols.is_some() { rows } else { self.ceiling.isqrt() as i64 }, self.ceiling as i64 / rows)
    }

    /// For some of the first largest boards, the recipe whose model has the longest route, or the greatest value. Left to
    /// chance, a slow program might never meet a long maze at full size.
    fn champion(&self, round: usize, dice: &mut Dice) -> Option<u64> {
        let (generator, model) = (&self.sampler.generator, self.sampler.generator.ranges.nearest(MODEL, MODEL));
        let merit: fn(&Outcome) -> Option<u64> = match round % 8 {
            _ if round >= EARLY || self.largest(round).area() <= 4 * model.area() => return None,
            0 | 6 => |outcome| outcome.best().map(i64::unsigned_abs),
            1 | 4 => |outcome| outcome.longest_route().map(|cells| cells as u64),
            _ => return None,
        };
        let recipes = (0..CONTENDERS).filter_map(|_| {
            let recipe = dice.within(&(0..=i64::MAX)) as u64;
            Some((self.sampler.sample(generator.designed(model, recipe, dice).ok()?)?, recipe))
        });
        let solved = recipes.take_while(|(sample, _)| sample.answer().is_some());
        solved.filter_map(|(sample, recipe)| Some((merit(&sample.outcome.ok()?)?, recipe))).max().map(|best| best.1)
    }

    /// A board with its tag, unless none is found that is valid and keeps the promises.
    fn board(&self, number: usize) -> Option<(Sample, Option<usize>)> {
        let (sampler, (sort, round)) = (self.sampler, self.sort(number));
        let (generator, dice) = (&sampler.generator, &mut Dice::new(self.seed, number as u64 + 1));
        let special = match (sort, &self.setter) {
            (Sort::Tiny, _) => self.tiny.get(round).and_then(|board| sampler.sample(board.clone())),
            (Sort::Mutant, _) => self.stock.mutant(self.ceiling, dice),
            (Sort::Proper, Some(setter)) => {
                let made = setter.seeded(dice.within(&(0..=i64::MAX)) as u64, &|_| ()).ok();
                made.and_then(|made| sampler.sample(generator.admit((*made.board.board).clone()).ok()?))
            }
            _ => None,
        };
        let (is_unset, mut drafted) = (sort == Sort::Proper && special.is_none(), 0);
        // The setter takes the range of the values for a hint, and a program may rely on it.
        let special = special.filter(|sample| sort != Sort::Proper || keeps_to_values(&sample.board));
        let champion = (sort == Sort::Largest).then(|| self.champion(round, dice)).flatten();
        let sizes = (0..DRAFTS).map_while(|failures| {
            let size = self.size(sort, round, failures, dice);
            let recipe = champion.filter(|_| failures < 2).unwrap_or_else(|| dice.within(&(0..=i64::MAX)) as u64);
            let model = generator.ranges.nearest(MODEL, MODEL);
            (drafted < DRAFTED && sampler.options.clock().check().is_ok()).then(|| {
                // Where few designs keep the promises, a small model shows which.
                let is_costly = failures > 0 && failures % 16 != 0 && size.area() > 4 * model.area();
                if is_costly && generator.designed(model, recipe, dice).is_err()
                    || self.is_second && size.area() > self.ceiling
                {
                    return None;
                }
                drafted += size.area();
                generator.designed(size, recipe, dice).ok()
            })
        });
        let sample = special.or_else(|| sizes.flatten().take(DRAFTS / 6).find_map(|board| sampler.sample(board)));
        // Where few designs keep the promises, the mutants of those that did mostly will.
        let sample = sample.or_else(|| self.stock.mutant(self.ceiling, dice))?;
        let tag = if is_unset { Some(UNSET) } else { self.stock.slip(&sample, dice) };
        Some((sample, tag))
    }
}

fn keeps_to_values(board: &Board) -> bool {
    let mut values = board.board.faces().palette.iter().filter_map(|face| face.value());
    board.rules.generate.value.as_ref().is_none_or(|range| values.all(|value| range.contains(&value)))
}

impl Supply for Schedule<'_> {
    fn runs(&self) -> usize {
        if self.has_cases { (0..).take_while(|&run| self.start(run) < self.boards).count() } else { self.boards }
    }

    fn run(&self, number: usize) -> Result<Run> {
        let boards = self.start(number)..self.start(number + 1);
        // What is left of a large case shows in a small one, so the order is any.
        let made =
            Dice::new(self.seed, !(number as u64)).shuffled(boards.clone().filter_map(|board| self.board(board)));
        let (missing, (samples, tags)) = (boards.len() - made.len(), made.into_iter().unzip());
        Ok(Run { samples, tags, missing, text: None })
    }

    fn learn(&mut self, run: &Run) {
        for (sample, &tag) in run.samples.iter().zip(&run.tags) {
            if sample.outcome.as_ref().is_ok_and(|outcome| outcome.answer().is_none()) {
                self.ceiling = self.ceiling.min((sample.area() * 2 / 3).max(1));
            }
            self.setter.take_if(|_| tag == Some(UNSET));
            self.stock.keep(sample, tag.filter(|&tag| tag != UNSET));
        }
    }

    fn smaller(&self, area: usize) -> Option<Box<dyn Supply + '_>> {
        let ceiling = area.checked_sub(1).filter(|&most| most >= self.sampler.generator.ranges.nearest(1, 1).area())?;
        let tiny = self.tiny.iter().filter(|board| board.board.squares().area() <= ceiling).cloned().collect();
        let (stock, seed) = (self.stock.within(ceiling), self.seed.wrapping_add(area as u64));
        // Among very few cells there are few boards to try.
        let boards = SECOND_SEARCH.min(self.boards).min(10 * ceiling * ceiling);
        Some(Box::new(Schedule { tiny, stock, seed, boards, ceiling, setter: None, is_second: true, ..*self }))
    }
}
