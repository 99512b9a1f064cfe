//! Blasts that clear their side neighbours, and all that blasts there would waste: a side step wastes nothing new.

use gridproof_models::cell_set::CellSet;
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::outcome::Run;
use gridproof_models::rules::Blast;
use gridproof_models::stencil::{Figure, Stencil};

use super::attempt::{Attempt, pass};

/// What such a blast clears.
pub(crate) fn of(blast: &Blast, size: Size) -> Attempt<&Stencil> {
    let (clears, wastes) = blast.stencils().ok_or_else(|| pass("a blast's shape is not the same everywhere"))?;
    // Offsets that fit on no board of this size have been dropped from the stencils, and are not missed.
    let fitting = Stencil::figure(Figure::Square, i64::MAX, size);
    let is_lossless =
        |step: Offset| wastes.moved(step).or(&Stencil::of([step, Offset::HERE])).and(&fitting).minus(clears).is_empty();
    if Offset::SIDES.into_iter().all(is_lossless) {
        Ok(clears)
    } else {
        Err(pass("a side step may be blocked, or waste gain"))
    }
}

/// Runs that reach every cell: along the column of `first`, and from there along rows as far apart as a blast is tall.
pub(crate) fn comb(size: Size, first: Cell, clears: &Stencil) -> Vec<Run> {
    let (row, col) = size.position(first);
    let reach = |sign: i32| (1..).take_while(|&rows| clears.contains(Offset::new(sign * rows, 0))).count();
    let (above, below) = (reach(-1), reach(1));
    let cell = |(row, col)| size.cell(row, col);
    let run = |from, to| Run { first: cell(from), last: cell(to) };
    let teeth = (0..size.rows).step_by(above + 1 + below).map(|top| (top + above).min(size.rows - 1));
    let teeth = teeth.flat_map(|row| [0, size.cols - 1].map(|end| run((row, col), (row, end))));
    let runs = [0, size.rows - 1].map(|end| run((row, col), (end, col))).into_iter().chain(teeth);
    [Run::single(first)].into_iter().chain(runs.filter(|run| run.first != run.last)).collect()
}

/// Runs through every cell of `open` that side steps lead to from `first`, each beginning beside an earlier blast.
pub(crate) fn flood(open: &CellSet, first: Cell) -> Vec<Run> {
    let (size, mut left) = (open.size(), open.clone());
    let (mut runs, mut pending) = (vec![Run::single(first)], Vec::from_iter(size.sides(first)));
    left.remove(first);
    while let Some(seed) = pending.pop() {
        if !left.contains(seed) {
            continue;
        }
        for step in [Offset::LEFT, Offset::RIGHT] {
            let onward = |&cell: &Cell| size.step(cell, step).filter(|&next| left.contains(next));
            let cells: Vec<Cell> = std::iter::successors(Some(seed), onward).collect();
            runs.push(Run { first: seed, last: cells[cells.len() - 1] });
            for cell in cells {
                left.remove(cell);
                let beside = [Offset::UP, Offset::DOWN].into_iter().filter_map(|step| size.step(cell, step));
                pending.extend(beside.filter(|&next| left.contains(next)));
            }
        }
    }
    runs
}
