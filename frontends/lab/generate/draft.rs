//! A board that can still be changed.

use gridproof_models::board::{Board, Face};
use gridproof_models::entry::Entry;
use gridproof_models::error::Result;
use gridproof_models::grid::{Offset, Size};
use gridproof_models::id::ListId;
use gridproof_models::rules::Rules;
use gridproof_models::rules::spelling::{Spelled, Spelling};

/// The sides of a cell that its walls are kept for.
const SIDES: [Offset; 2] = [Offset::RIGHT, Offset::DOWN];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Draft {
    /// The size that the header gives.
    pub size: Size,
    /// All blank, if the rules have parts.
    pub faces: Vec<Face>,
    /// The [tokens](Spelled::tokens) of each part.
    pub parts: Vec<Vec<String>>,
    /// For each cell, whether it has a wall on its right, and one below. One on the outer edge means nothing.
    pub walls: Vec<[bool; 2]>,
    /// The entries of each list. One that only marks cells is not among them, but in the faces.
    pub lists: Vec<Vec<Entry>>,
    pub params: Vec<i64>,
    /// The parameters that have no value.
    pub unset: Vec<usize>,
}

impl Draft {
    pub fn filled(size: Size, face: Face, params: Vec<i64>) -> Self {
        let (walls, (parts, lists, unset)) = (vec![[false; 2]; size.area()], Default::default());
        Self { size, faces: vec![face; size.area()], parts, walls, lists, params, unset }
    }

    pub fn of(rules: &Rules, board: &Board) -> Self {
        let (layout, size) = (&rules.layout, board.squares());
        let mut draft = Self::filled(size, Face::BLANK, board.params().to_vec());
        for (cell, walls) in size.cells().zip(&mut draft.walls) {
            let (row, col) = size.position(cell);
            let cell = board.size().cell(row, col);
            *walls = SIDES.map(|side| board.size().step(cell, side).is_some() && board.closed(cell, side));
        }
        if !layout.parts.is_empty() {
            let parts = Spelling::of(rules, board).parts.into_iter().map(|part| part.tokens).collect();
            let unset = (0..rules.params.len()).filter(|&param| board.param(param).is_none()).collect();
            return Self { parts, unset, ..draft };
        }
        let lists = ListId::all(layout.lists.len()).filter(|_| layout.marking.is_none());
        let lists: Vec<Vec<Entry>> = lists.map(|list| board.entries(list).to_vec()).collect();
        let faces = board.size().cells().map(|cell| board.face(cell));
        let faces = faces.map(|face| if lists.is_empty() { face } else { layout.bare(face) }).collect();
        Self { faces, lists, ..draft }
    }

    /// The board. The parameters that give its size and the lengths of its lists are made to agree with it.
    pub fn board(&self, rules: &Rules) -> Result<Board> {
        let mut board =
            if rules.layout.parts.is_empty() { self.listed(rules) } else { self.spelling(rules).board(rules)? };
        for (cell, walls) in self.size.cells().zip(&self.walls).filter(|(_, walls)| walls.contains(&true)) {
            let (row, col) = self.size.position(cell);
            let cell = board.size().cell(row, col);
            SIDES.into_iter().zip(walls).filter(|wall| *wall.1).for_each(|(side, _)| board.add_wall(cell, side));
        }
        Ok(board)
    }

    fn spelling(&self, rules: &Rules) -> Spelling<&String> {
        let params = self.params.iter().enumerate().map(|(at, &value)| (!self.unset.contains(&at)).then_some(value));
        let parts = rules.layout.parts.iter().zip(&self.parts);
        let parts = parts.map(|(part, tokens)| Spelled::new(part, tokens.iter().collect()));
        Spelling { size: self.size, params: params.collect(), parts: parts.collect() }
    }

    fn listed(&self, rules: &Rules) -> Board {
        let (layout, mut params) = (&rules.layout, self.params.clone());
        let marked = |kind| self.size.cells().filter(|cell| self.faces[cell.index()].is(kind)).map(Entry::at).collect();
        let lists = layout.marking.map_or_else(|| self.lists.clone(), |(kind, _)| vec![marked(kind)]);
        for (list, entries) in layout.lists.iter().zip(&lists) {
            list.count.into_iter().for_each(|param| params[param] = entries.len() as i64);
        }
        layout.rows.into_iter().for_each(|param| params[param] = self.size.rows as i64);
        layout.cols.into_iter().for_each(|param| params[param] = self.size.cols as i64);
        layout.with_lists(Board::new(self.size, self.faces.iter().copied().collect(), params), lists)
    }
}
