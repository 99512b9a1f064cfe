//! Corridors through a solid board: mazes, snakes and spirals.
//!
//! All are one depth-first dig from the top-left cell, and differ only in which way it tries first. No corridor touches
//! another, even at a corner, so diagonal moves find no short cut either.

use gridproof_models::grid::{Cell, Offset, Size};

use super::dice::Dice;

/// Clockwise.
const WAYS: [Offset; 4] = [Offset::RIGHT, Offset::DOWN, Offset::LEFT, Offset::UP];

#[derive(Clone, Copy)]
pub(super) enum Dig {
    Maze,
    /// A maze that goes straight on more often than not.
    Halls,
    /// To and fro along the rows.
    Snake,
    /// Down and up along the columns.
    Comb,
    Spiral,
}

impl Dig {
    /// The ways to try, as places in [`WAYS`], after a step in the way `last`.
    fn order(self, last: usize, dice: &mut Dice) -> Vec<usize> {
        match self {
            Self::Halls if !dice.one_in(3) => [last].into_iter().chain(dice.shuffled(0..4)).collect(),
            Self::Maze | Self::Halls => dice.shuffled(0..4),
            Self::Snake => vec![0, 2, 1],
            Self::Comb => vec![1, 3, 0],
            Self::Spiral => vec![last, (last + 1) % 4],
        }
    }
}

/// For each cell of a corridor, how far it is from the start. The bottom-right cell is joined up too.
pub(super) fn carve(size: Size, dig: Dig, dice: &mut Dice) -> Vec<Option<usize>> {
    let (mut depths, mut trail) = (vec![None; size.area()], vec![(Cell::new(0), 0)]);
    depths[0] = Some(0);
    while let Some(&(cell, last)) = trail.last() {
        let is_dug = |cell: Cell, offset| size.step(cell, offset).is_some_and(|other| depths[other.index()].is_some());
        let fresh = |way: usize| {
            let (ahead, side) = (WAYS[way], WAYS[(way + 1) % 4]);
            let corner = |side: Offset| Offset::new(ahead.rows + side.rows, ahead.cols + side.cols);
            let around = [Offset::HERE, ahead, side, -side, corner(side), corner(-side)];
            Some((size.step(cell, ahead).filter(|&next| !around.iter().any(|&offset| is_dug(next, offset)))?, way))
        };
        match dig.order(last, dice).into_iter().find_map(fresh) {
            Some((next, way)) => {
                depths[next.index()] = Some(trail.len());
                trail.push((next, way));
            }
            None if matches!(dig, Dig::Maze | Dig::Halls) => drop(trail.pop()),
            None => break,
        }
    }
    let (deepest, mut cell) = (depths.iter().flatten().max().map(|depth| depth + 1), Cell::new(size.area() - 1));
    while depths[cell.index()].is_none() {
        let is_joined = size.sides(cell).any(|side| depths[side.index()].is_some_and(|depth| Some(depth) != deepest));
        depths[cell.index()] = deepest;
        let ways: Vec<Cell> = [Offset::UP, Offset::LEFT].into_iter().filter_map(|way| size.step(cell, way)).collect();
        cell = if is_joined { cell } else { dice.pick(&ways) };
    }
    depths
}
