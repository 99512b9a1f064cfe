//! A board that can still be changed.

use gridproof_models::board::{Board, Face};
use gridproof_models::grid::{Offset, Size};
use gridproof_models::rules::Rules;

/// The sides of a cell that its walls are kept for.
const SIDES: [Offset; 2] = [Offset::RIGHT, Offset::DOWN];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Draft {
    pub size: Size,
    pub faces: Vec<Face>,
    /// For each cell, whether it has a wall on its right, and one below. One on the outer edge means nothing.
    pub walls: Vec<[bool; 2]>,
    pub params: Vec<i64>,
}

impl Draft {
    pub fn filled(size: Size, face: Face, params: Vec<i64>) -> Self {
        Self { size, faces: vec![face; size.area()], walls: vec![[false; 2]; size.area()], params }
    }

    pub fn of(board: &Board) -> Self {
        let mut walls = vec![[false; 2]; board.size().area()];
        board.walls().for_each(|(cell, side)| walls[cell.index()][usize::from(side == Offset::DOWN)] = true);
        let faces = board.size().cells().map(|cell| board.face(cell)).collect();
        Self { size: board.size(), faces, walls, params: board.params().to_vec() }
    }

    /// The board. The parameters that give its size and the length of its list are made to agree with it.
    pub fn board(&self, rules: &Rules) -> Board {
        let (layout, mut params) = (&rules.layout, self.params.clone());
        layout.rows.into_iter().for_each(|param| params[param] = self.size.rows as i64);
        layout.cols.into_iter().for_each(|param| params[param] = self.size.cols as i64);
        if let Some((kind, count)) = layout.list {
            params[count] = self.faces.iter().filter(|face| face.is(kind)).count() as i64;
        }
        let mut board = Board::new(self.size, self.faces.iter().copied().collect(), params);
        for (cell, walls) in self.size.cells().zip(&self.walls) {
            SIDES.into_iter().zip(walls).filter(|wall| *wall.1).for_each(|(side, _)| board.add_wall(cell, side));
        }
        board
    }
}
