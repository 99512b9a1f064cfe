//! The best weight under a stencil that is a few rectangles, for every cell, by sliding along rows and then columns.

use std::collections::VecDeque;

use crate::expr::arithmetic::Sense;
use crate::grid::{Cell, Size};
use crate::stencil::{Stencil, Strip};

/// Each rectangle costs two passes over the board. A square less its centre is four.
const MOST_RECTANGLES: usize = 8;

/// For each cell, the best `weight` under `stencil`, or `worst` where that covers no cell. Takes linear time.
pub(super) fn under(
    size: Size,
    stencil: &Stencil,
    sense: Sense,
    worst: i64,
    weight: impl Fn(Cell) -> i64,
) -> Option<Vec<i64>> {
    let stacks = |a: &Strip, b: &Strip| (a.row + 1, a.first, a.last) == (b.row, b.first, b.last);
    let rectangles = stencil.strips().chunk_by(stacks);
    if rectangles.clone().count() > MOST_RECTANGLES {
        return None;
    }
    let (mut peaks, mut across) = (vec![worst; size.area()], vec![worst; size.area()]);
    for strips in rectangles {
        let (Strip { row: top, first, last }, bottom) = (*strips.first()?, strips.last()?.row);
        for (row, bests) in across.chunks_mut(size.cols).enumerate() {
            let along = slide(size.cols, (first, last), sense, |col| weight(size.cell(row, col)));
            bests.iter_mut().zip(along).for_each(|(best, found)| *best = found.unwrap_or(worst));
        }
        for col in 0..size.cols {
            let along = slide(size.rows, (top, bottom), sense, |row| across[row * size.cols + col]);
            let bests = peaks[col..].iter_mut().step_by(size.cols);
            bests.zip(along).for_each(|(best, found)| *best = sense.better(*best, found.unwrap_or(worst)));
        }
    }
    Some(peaks)
}

/// For each place of a line of `len`, the best value from `first` to `last` places further on, by a monotone queue.
fn slide(
    len: usize,
    (first, last): (i32, i32),
    sense: Sense,
    value: impl Fn(usize) -> i64,
) -> impl Iterator<Item = Option<i64>> {
    let (mut queue, mut entering) = (VecDeque::<(i32, i64)>::new(), (0..len as i32).peekable());
    (0..len as i32).map(move |place| {
        while let Some(next) = entering.next_if(|&next| next <= place + last) {
            let value = value(next as usize);
            while queue.back().is_some_and(|held| !sense.prefers(held.1, value)) {
                queue.pop_back();
            }
            queue.push_back((next, value));
        }
        while queue.front().is_some_and(|held| held.0 < place + first) {
            queue.pop_front();
        }
        queue.front().map(|held| held.1)
    })
}
