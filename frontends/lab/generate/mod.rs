//! Boards for any rules, from a seed.
//!
//! A board's size and parameters are drawn from `ranges`; `paint` fills a `draft` with faces from the `repertoire`, or
//! its `parts` with tokens from a `vocabulary`; and `repair` makes it valid. Any change to the order of the draws
//! changes every seed's board, and tests pin those.
//!
//! A stress test also wants boards that are hard on purpose. Those have a `design` over a `carve`d shape, or are
//! another board `mutate`d. No seed of theirs is pinned.

mod carve;
mod design;
mod dice;
mod draft;
mod entries;
mod mutate;
mod paint;
mod palette;
mod parts;
mod ranges;
mod repair;
mod repertoire;
mod vocabulary;

use std::ops::RangeInclusive;

use gridproof_engine::Options;
use gridproof_models::board::{self, Codes, Face, Faces, Kind};
use gridproof_models::clock::Clock;
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::expr::Expr;
use gridproof_models::grid::Size;
use gridproof_models::id::ListId;
use gridproof_models::limits;
use gridproof_models::rules::Rules;
use gridproof_models::rules::alphabet::Alphabet;
use gridproof_models::rules::generate::Pattern;

use self::dice::{CERTAIN, Chance};
pub(crate) use self::dice::{Dice, chance};
pub(crate) use self::draft::Draft;
use self::entries::Length;
use self::paint::{Canvas, Painter};
use self::palette::Palette;
pub(crate) use self::ranges::Ranges;
use self::repertoire::Repertoire;
pub(crate) use self::repertoire::{lower, plainest};
pub(crate) use self::vocabulary::Vocabulary;
use crate::puzzle::{Board, Puzzle};
use crate::write::text::{can_pad, is_filled};

/// The patterns that a board is given one of. Noise finds the most mistakes, and so stands thrice.
const MIX: [Pattern; 9] = {
    use Pattern::*;
    [Noise, Noise, Noise, Full, Line, Stripes, Clusters, Rooms, Extremes]
};
/// The search for a valid board ends after this many attempts, or after painting this many cells.
const ATTEMPTS: usize = 2000;
const PAINTED: usize = 12_000_000;

impl Puzzle {
    /// A random board that satisfies `valid`, shaped by the rules' `[generate]` table and the overrides.
    ///
    /// A seed gives the same board on every platform and in later releases.
    ///
    /// ```
    /// let puzzle = gridproof::Puzzle::load("knights", &["n=4", "knight=1"])?;
    /// assert_eq!(puzzle.generate(7)?.to_text(), "4\nKKKK\nKKKK\nKKKK\nKKKK\n");
    /// # Ok::<(), gridproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the sizes or shares that are asked for are impossible, or no valid board is found.
    pub fn generate(&self, seed: u64) -> Result<Board> {
        Generator::new(self)?.seeded(seed)
    }
}

/// Makes boards for one puzzle.
pub(crate) struct Generator<'a> {
    pub puzzle: &'a Puzzle,
    pub ranges: Ranges,
    pub repertoire: Repertoire<'a>,
    weights: Option<Vec<Chance>>,
    /// Whether cells may be filled with colours, which only a workbook can hold.
    has_fills: bool,
    /// The time limit for making one draft satisfy `valid`.
    limits: Options,
    /// The same rules, but for a `valid` that boards must satisfy as well.
    promised: Option<Box<Rules>>,
    /// The conditions of both.
    valid: Vec<Expr>,
}

impl<'a> Generator<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Result<Self> {
        let repertoire = Repertoire::of(&puzzle.rules);
        Ok(Self {
            puzzle,
            ranges: Ranges::of(&puzzle.rules)?,
            weights: repertoire.weights(&puzzle.rules.generate.densities)?,
            repertoire,
            has_fills: false,
            limits: Options::default(),
            promised: None,
            valid: puzzle.rules.layout.valid.clone(),
        })
    }

    pub fn with_fills(self) -> Self {
        Self { has_fills: true, ..self }
    }

    pub fn within(self, limits: Options) -> Self {
        Self { limits, ..self }
    }

    pub fn promising(self, promised: Rules) -> Self {
        Self { valid: [&self.valid[..], &promised.layout.valid].concat(), promised: Some(promised.into()), ..self }
    }

    pub fn seeded(&self, seed: u64) -> Result<Board> {
        self.random(&self.ranges, &mut Dice::new(seed, 0))
    }

    pub fn random(&self, ranges: &Ranges, dice: &mut Dice) -> Result<Board> {
        let (rules, mut painted, mut attempts) = (&*self.puzzle.rules, 0, 0);
        loop {
            let rows = dice.within(&ranges.rows);
            let size =
                Size::checked(rows, ranges.cols.as_ref().map_or(rows, |_| dice.within(&ranges.cols_beside(rows))))?;
            let (params, clock) = (self.params(size, |range| dice.within(range)), self.limits.clock());
            let board = match self.misfit(size, &params, &clock) {
                Some(blank) => Ok(blank),
                None => {
                    let draft = self.draft(size, params, dice)?;
                    painted += size.area() * draft.parts.len().max(1) + draft.lists.iter().map(Vec::len).sum::<usize>();
                    repair::repair(rules, &self.valid, &self.repertoire, draft, dice, &clock)
                }
            };
            // A repair that was cut short would give the seed another board.
            if !rules.layout.valid.is_empty() {
                clock.check()?;
            }
            attempts += 1;
            match board.and_then(|board| self.admit(board)) {
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Err(error) if attempts == ATTEMPTS || painted > PAINTED => {
                    return Err(Error::input(format!("found no valid board in {attempts} tries: {}", error.message()))
                        .help("choose sizes, parameters and shares that suit `valid`, in [generate] or with --set"));
                }
                Err(_) => {}
                board => return board,
            }
        }
    }

    /// One try at a board of `size` that is hard on purpose, with parameters at their edges. The `recipe` decides
    /// its look, whatever the size.
    pub fn designed(&self, size: Size, recipe: u64, dice: &mut Dice) -> Result<Board> {
        let rules = &self.puzzle.rules;
        let (params, clock) = (self.params(size, |range| design::edgy(range, size, dice)), self.limits.clock());
        if let Some(blank) = self.misfit(size, &params, &clock) {
            return self.admit(blank);
        }
        let mut draft = self.draft(size, params, dice)?;
        // A pattern that the user asks for is kept to.
        if rules.layout.alphabet.is_some() && rules.generate.pattern.is_none() && !dice.one_in(8) {
            design::paint(rules, &self.repertoire, &self.families(), &mut draft, &mut Dice::new(recipe, 0), dice);
        }
        self.admit(repair::repair(rules, &self.valid, &self.repertoire, draft, dice, &clock)?)
    }

    /// One try at a board that is a little different.
    pub fn mutated(&self, board: &Board, dice: &mut Dice) -> Result<Board> {
        let rules = &self.puzzle.rules;
        let mut draft = Draft::of(rules, &board.board);
        for _ in 0..dice.pick(&[1, 1, 2, 3]) {
            mutate::mutate(rules, &self.ranges, &self.repertoire, &self.families(), &mut draft, dice);
        }
        self.admit(draft.board(rules)?)
    }

    /// The families of faces that no share of 0 rules out.
    fn families(&self) -> Vec<usize> {
        (0..self.repertoire.len())
            .filter(|&family| self.weights.as_ref().is_none_or(|weights| weights[family] > 0))
            .collect()
    }

    fn params(&self, size: Size, mut choose: impl FnMut(&RangeInclusive<i64>) -> i64) -> Vec<i64> {
        let layout = &self.puzzle.rules.layout;
        let mut params: Vec<i64> =
            self.ranges.params.iter().map(|range| range.as_ref().map_or(0, &mut choose)).collect();
        layout.rows.into_iter().for_each(|param| params[param] = size.rows as i64);
        layout.cols.into_iter().for_each(|param| params[param] = size.cols as i64);
        params
    }

    /// The board, if it is valid, keeps the promises, has an allowed area, and can be written.
    pub fn admit(&self, board: board::Board) -> Result<Board> {
        if !self.ranges.area.contains(&(board.squares().area() as i64)) {
            return Err(Error::input(format!(
                "a board of {} does not have the `area` that is asked for",
                board.squares()
            )));
        }
        self.promised(self.writable(board)?)
    }

    /// The board, if it keeps the promises.
    pub fn promised(&self, board: Board) -> Result<Board> {
        self.promised.iter().try_for_each(|rules| rules.admit(&board.board, &self.limits.clock())).map(|()| board)
    }

    /// The board, if it is valid and can be written with the parameters that the rules fix.
    pub fn writable(&self, board: board::Board) -> Result<Board> {
        let rules = &self.puzzle.rules;
        rules.admit(&board, &self.limits.clock())?;
        for (id, list) in ListId::all(rules.layout.lists.len()).zip(&rules.layout.lists) {
            let Some(count) = list.count else { continue };
            let (length, range) = (board.entries(id).len() as i64, &self.ranges.params[count]);
            if length != board.params()[count] || range.as_ref().is_some_and(|range| !range.contains(&length)) {
                let (size, name) = (board.size(), &rules.params[count].name);
                return Err(Error::input(format!("a board of {size} cannot list as many cells as `{name}` asks")));
            }
        }
        let lacks_token = |&(&param, alphabet): &(&usize, &Alphabet)| {
            rules.params[param].pinned.is_none()
                && board.param(param).is_some_and(|value| alphabet.token_for(value).is_none())
        };
        if let Some((&param, _)) = rules.layout.header.iter().zip(&rules.layout.header_tokens).find(lacks_token) {
            return Err(Error::input(format!(
                "`{}` has no token for {}",
                rules.params[param].name,
                board.params()[param]
            )));
        }
        if !can_pad(&rules.layout, &board) {
            return Err(Error::input("its gaps are not those that short rows leave"));
        }
        if !self.has_fills && !rules.layout.fills.is_empty() {
            let filled = board.size().cells().find(|&cell| is_filled(&rules.layout, board.face(cell)));
            if let Some(cell) = filled {
                return Err(Error::input(format!(
                    "{} is filled with a colour, which text cannot hold",
                    board.name(cell)
                )));
            }
        }
        Ok(self.puzzle.holding(board))
    }

    /// A blank board, if its size and parameters are invalid whatever is painted on it.
    fn misfit(&self, size: Size, params: &[i64], clock: &Clock) -> Option<board::Board> {
        let layout = &self.puzzle.rules.layout;
        let faces = Faces { palette: vec![Face::BLANK], codes: Codes::Narrow(vec![0; size.area()]) };
        let blank = board::Board::new(size, faces, params.to_vec());
        let fails = |condition| !repair::reads_cells(condition) && !repair::holds(condition, &blank, clock);
        // The length of a list is a parameter that painting may still change, and a blank board has no parts to read.
        (layout.lists.is_empty() && layout.parts.is_empty() && self.valid.iter().any(fails)).then_some(blank)
    }

    fn draft(&self, size: Size, params: Vec<i64>, dice: &mut Dice) -> Result<Draft> {
        let (layout, guide) = (&self.puzzle.rules.layout, &self.puzzle.rules.generate);
        let pattern =
            guide.pattern.unwrap_or_else(|| if guide.densities.is_empty() { dice.pick(&MIX) } else { MIX[0] });
        let weights = self.weights.clone();
        let weights = weights.unwrap_or_else(|| (0..self.repertoire.len()).map(|_| dice.pick(&[1, 2, 4, 8])).collect());
        let walls = guide.walls.map(chance).filter(|&chance| chance > 0);
        let mut draft = Draft::filled(size, Face::BLANK, params);
        let mut painter = Painter { palette: &self.repertoire, weights, walls, dice };
        let mut canvas = Canvas { size, items: &mut draft.faces, walls: &mut draft.walls };
        painter.paint(pattern, &mut canvas);
        layout.padding.into_iter().for_each(|padding| painter.pad(padding, &mut canvas));
        if !layout.parts.is_empty() {
            parts::fill(&self.puzzle.rules, &self.ranges, pattern, &mut draft, dice)?;
        }
        match layout.marking {
            Some((kind, count)) if self.ranges.params[count].is_some() => {
                let count = usize::try_from(draft.params[count]).unwrap_or(0);
                for at in dice.sample((0..size.area()).collect(), count) {
                    draft.faces[at] = draft.faces[at].with(kind);
                }
            }
            Some((kind, _)) => {
                let chance = self.share(kind).unwrap_or_else(|| dice.pick(&[0, 1, 2, 4, 6, 8]) * CERTAIN / 8);
                draft.faces.iter_mut().filter(|_| dice.happens(chance)).for_each(|face| *face = face.with(kind));
            }
            None => self.list(&mut draft, dice),
        }
        if self.has_fills {
            self.fill(&mut draft, dice);
        }
        Ok(draft)
    }

    /// Gives a draft the entries of each list.
    fn list(&self, draft: &mut Draft, dice: &mut Dice) {
        let layout = &self.puzzle.rules.layout;
        for (list, fields) in layout.lists.iter().zip(&self.ranges.fields) {
            let is_given = |&count: &usize| {
                self.ranges.params[count].is_some() || [layout.rows, layout.cols].contains(&Some(count))
            };
            let twin =
                layout.lists.iter().zip(&draft.lists).find(|(own, _)| own.count.is_some() && own.count == list.count);
            let length = match (list.count.filter(is_given), twin) {
                // A length that no list can have is refused along with the board.
                (Some(count), _) => {
                    let length = usize::try_from(draft.params[count]).ok();
                    Length::Exactly(length.filter(|&length| length <= limits::ENTRIES).unwrap_or(0))
                }
                (None, Some((_, entries))) => Length::Exactly(entries.len()),
                (None, None) => self.share(list.kind).map_or(Length::Any, Length::Share),
            };
            draft.lists.push(entries::draw(list, draft.size, length, fields, dice));
        }
    }

    fn share(&self, kind: Kind) -> Option<Chance> {
        self.puzzle.rules.generate.densities.iter().find(|share| share.0 == kind).map(|share| chance(share.1))
    }

    /// Gives some cells a colour. Each has at most one, which is also `any`.
    fn fill(&self, draft: &mut Draft, dice: &mut Dice) {
        let fills = &self.puzzle.rules.layout.fills;
        for face in &mut draft.faces {
            let chosen = fills.iter().find(|&&(_, kind)| dice.happens(self.share(kind).unwrap_or(CERTAIN / 10)));
            let Some(&(chosen, _)) = chosen else { continue };
            let kinds = fills.iter().filter(|(colour, _)| colour.is_none() || *colour == chosen);
            *face = kinds.map(|&(_, kind)| kind).fold(*face, Face::with);
        }
    }
}
