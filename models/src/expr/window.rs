//! The sum of a column under a stencil, for every cell, in time that does not grow with the stencil's area.
//!
//! Moving the stencil one column right gains the cells along its right edge and loses those just outside its left.
//! An edge is a few straight pieces (two for a square, four for a diamond), and the sum along a straight piece slides
//! down the board by one row in and one row out.

use std::ops::Range;

use super::Lane;
use super::column::Column;
use super::outline::{self, Edge};
use crate::board::Board;
use crate::cell_set::CellSet;
use crate::grid::Cell;
use crate::parallel;
use crate::stencil::Stencil;

/// The first of the cells `among` at which the sum under `stencil` is least, and that sum.
///
/// No value of `column` may be negative, and `total`, the sum of them all, must be at most half of `i64::MAX`.
pub fn least(board: &Board, column: &Column, total: i64, stencil: &Stencil, among: &CellSet) -> Option<(i64, Cell)> {
    let edges = outline::of(stencil);
    let bands = parallel::bands(board.rows(), board.cols(), |band| {
        if total < i64::from(i32::MAX / 2) {
            least_in::<i32>(board, column, &edges, among, band)
        } else {
            least_in::<i64>(board, column, &edges, among, band)
        }
    });
    bands.into_iter().flatten().min()
}

fn least_in<T: Lane>(
    board: &Board,
    column: &Column,
    edges: &[Edge],
    among: &CellSet,
    band: Range<usize>,
) -> Option<(i64, Cell)> {
    let (rows, cols) = (board.rows() as isize, board.cols() as isize);
    // Left of this column no edge has touched the board yet, so the running sum starts at 0.
    let margin = edges.iter().flat_map(|e| [e.col, e.col_in(e.bottom)]).fold(0, isize::max);
    // A line of an edge's slope through (row, col) has its sum at `col + shift(edge, row)`.
    let shift = |edge: &Edge, row: isize| if edge.slope == 1 { rows - row } else { -edge.slope * row };
    let mut lines: Vec<Vec<T>> =
        edges.iter().map(|e| vec![T::default(); (cols + rows * e.slope.abs()) as usize + 1]).collect();
    let (mut values, mut held) = (vec![T::default(); cols as usize], None);
    let mut sums = vec![T::default(); (margin + cols) as usize];
    let mut best: Option<(T, Cell)> = None;

    // The rows that each edge must take in or let go, relative to the stencil's centre, sorted so each is read once.
    let mut slides: Vec<(isize, usize, bool)> =
        edges.iter().enumerate().flat_map(|(index, e)| [(e.bottom, index, true), (e.top - 1, index, false)]).collect();
    slides.sort_unstable();
    let mut slide = |lines: &mut [Vec<T>], index: usize, row: isize, enters: bool| {
        if !(0..rows).contains(&row) {
            return;
        }
        if held.replace(row) != Some(row) {
            column.read(board, row as usize, &mut values);
        }
        add(&mut lines[index][shift(&edges[index], row) as usize..], &values, enters);
    };
    let above = band.start as isize - 1;
    for row in 0..rows {
        for index in (0..edges.len()).filter(|&index| (edges[index].top..=edges[index].bottom).contains(&(row - above)))
        {
            slide(&mut lines, index, row, true);
        }
    }

    for row in band {
        slides.iter().for_each(|&(offset, index, enters)| slide(&mut lines, index, row as isize + offset, enters));
        sums.fill(T::default());
        for (edge, line) in edges.iter().zip(&lines) {
            let from = edge.col - margin + shift(edge, row as isize + edge.top);
            if let (Some(sums), Some(line)) =
                (sums.get_mut((-from).max(0) as usize..), line.get(from.max(0) as usize..))
            {
                add(sums, line, edge.gains);
            }
        }
        let (mut running, mut lowest) = (T::default(), T::MAX);
        let (outside, inside) = sums.split_at_mut(margin as usize);
        outside.iter().for_each(|&change| running = running + change);
        for sum in inside.iter_mut() {
            running = running + *sum;
            *sum = running;
            lowest = lowest.min(running);
        }
        if best.is_some_and(|(least, _)| least <= lowest) {
            continue;
        }
        let first = row * cols as usize;
        let found = among.present(first..first + cols as usize).map(|cell| (inside[cell.index() - first], cell));
        best = found.chain(best).min();
        if best.is_some_and(|(least, _)| least == T::default()) {
            break;
        }
    }
    best.map(|(least, cell)| (least.into(), cell))
}

#[inline]
fn add<T: Lane>(sums: &mut [T], values: &[T], positive: bool) {
    if positive {
        parallel::combine(sums, values, T::add);
    } else {
        parallel::combine(sums, values, T::sub);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::board::Face;
    use crate::expr::{Env, Expr, Leaf};
    use crate::grid::{Offset, Size};
    use crate::stencil::Figure;

    #[test]
    fn sliding_sums_equal_plain_sums() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(3);
        for round in 0..4000 {
            let size = Size { rows: rng.random_range(1..12), cols: rng.random_range(1..12) };
            let faces = size.cells().map(|_| Face::BLANK.with_value(rng.random_range(1..50))).collect();
            let board = Board::new(size, faces, Vec::new());
            let stencil = match [Figure::Square, Figure::Diamond, Figure::Cross].get(round % 4) {
                Some(&figure) => Stencil::figure(figure, rng.random_range(-1..14), size),
                None => Stencil::of((0..9).map(|_| Offset::new(rng.random_range(-3..4), rng.random_range(-3..4)))),
            };
            let column = Column::of(
                Env::untimed(&board),
                &Expr::leaf(Leaf::Value(crate::layer::Layer::GRID), Default::default()),
                &CellSet::full(size),
            )
            .unwrap();
            let first = rng.random_range(0..size.rows);
            let among = CellSet::of(size, size.cells().skip(first * size.cols).filter(|_| rng.random_bool(0.3)));
            let plain = |cell| (stencil.around(size, cell).map(|at| column.get(&board, at)).sum(), cell);
            let sliding = least_in::<i32>(&board, &column, &outline::of(&stencil), &among, first..size.rows);
            assert_eq!(sliding, among.iter().map(plain).min(), "{stencil:?} on {size}");
        }
    }
}
