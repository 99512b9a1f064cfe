//! A board that can still be changed.

use gridproof_models::board::{Board, Face};
use gridproof_models::entry::Entry;
use gridproof_models::grid::{Offset, Size};
use gridproof_models::id::ListId;
use gridproof_models::rules::Rules;

/// The sides of a cell that its walls are kept for.
const SIDES: [Offset; 2] = [Offset::RIGHT, Offset::DOWN];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Draft {
    pub size: Size,
    pub faces: Vec<Face>,
    /// For each cell, whether it has a wall on its right, and one below. One on the outer edge means nothing.
    pub walls: Vec<[bool; 2]>,
    /// The entries of each list. One that only marks cells is not among them, but in the faces.
    pub lists: Vec<Vec<Entry>>,
    pub params: Vec<i64>,
}

impl Draft {
    pub fn filled(size: Size, face: Face, params: Vec<i64>) -> Self {
        Self { size, faces: vec![face; size.area()], walls: vec![[false; 2]; size.area()], lists: Vec::new(), params }
    }

    pub fn of(rules: &Rules, board: &Board) -> Self {
        let layout = &rules.layout;
        let lists = ListId::all(layout.lists.len()).filter(|_| layout.marking.is_none());
        let lists: Vec<Vec<Entry>> = lists.map(|list| board.entries(list).to_vec()).collect();
        let mut walls = vec![[false; 2]; board.size().area()];
        board.walls().for_each(|(cell, side)| walls[cell.index()][usize::from(side == Offset::DOWN)] = true);
        let faces = board.size().cells().map(|cell| board.face(cell));
        let faces = faces.map(|face| if lists.is_empty() { face } else { layout.bare(face) }).collect();
        Self { size: board.size(), faces, walls, lists, params: board.params().to_vec() }
    }

    /// The board. The parameters that give its size and the lengths of its lists are made to agree with it.
    pub fn board(&self, rules: &Rules) -> Board {
        let (layout, mut params) = (&rules.layout, self.params.clone());
        let marked = |kind| self.size.cells().filter(|cell| self.faces[cell.index()].is(kind)).map(Entry::at).collect();
        let lists = layout.marking.map_or_else(|| self.lists.clone(), |(kind, _)| vec![marked(kind)]);
        for (list, entries) in layout.lists.iter().zip(&lists) {
            list.count.into_iter().for_each(|param| params[param] = entries.len() as i64);
        }
        layout.rows.into_iter().for_each(|param| params[param] = self.size.rows as i64);
        layout.cols.into_iter().for_each(|param| params[param] = self.size.cols as i64);
        let mut board = layout.with_lists(Board::new(self.size, self.faces.iter().copied().collect(), params), lists);
        for (cell, walls) in self.size.cells().zip(&self.walls) {
            SIDES.into_iter().zip(walls).filter(|wall| *wall.1).for_each(|(side, _)| board.add_wall(cell, side));
        }
        board
    }
}
