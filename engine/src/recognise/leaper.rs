//! Conflicts at fixed offsets as an implicit bipartite graph: no edge is ever written out.

use gridproof_models::cell_set::CellSet;
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::lists::Lists;
use gridproof_models::stencil::Stencil;

use crate::graph::matching::{Matching, Regular};
use crate::options::{Budget, Spent};

/// With more offsets than this, looking at absent neighbours costs more than listing the present ones.
const MOST_STEPS: usize = 32;

/// Offsets that all lead to the other colour, on any board.
#[derive(Debug)]
pub(crate) struct Leaper {
    steps: Vec<Offset>,
    /// A cell's colour is the parity of the bits of its row and column that these select.
    masks: (i32, i32),
}

impl Leaper {
    pub fn of(stencil: &Stencil) -> Option<Self> {
        if stencil.len() > MOST_STEPS {
            return None;
        }
        let steps: Vec<Offset> =
            stencil.or(&stencil.reversed()).offsets().filter(|&step| step != Offset::HERE).collect();
        // No step changes a bit below these, so no carry reaches them.
        let lowest = |bits: i32| bits & bits.wrapping_neg();
        let (rows, cols) = steps.iter().fold((0, 0), |(rows, cols), step| (rows | step.rows, cols | step.cols));
        let (rows, cols) = (lowest(rows), lowest(cols));
        let separates = |&masks: &(i32, i32)| steps.iter().all(|step| colour(masks, step.rows, step.cols));
        let masks = [(rows, cols), (rows, 0), (0, cols)].into_iter().find(separates)?;
        Some(Self { steps, masks })
    }

    pub fn colouring(&self) -> &'static str {
        match self.masks {
            (0, _) => "by column",
            (_, 0) => "by row",
            _ => "like a chessboard",
        }
    }

    /// The most of `cells` of which no two conflict, and as many disjoint pairs in conflict as that leaves out.
    pub fn solve(&self, cells: &CellSet, budget: &Budget) -> Result<(CellSet, Lists<Cell>), Spent> {
        // The board is padded so that every step from a cell stays inside the vector, and in the right row.
        let size = cells.size();
        let reach = |part: fn(&Offset) -> i32| self.steps.iter().map(part).max().unwrap_or(0) as usize;
        let width = size.cols + reach(|step| step.cols);
        let margin = (reach(|step| step.rows) + 1) * width + 1;
        let mut sides = [Vec::new(), Vec::new()];
        for row in 0..size.rows {
            for col in cells.present(row * size.cols..(row + 1) * size.cols).map(|cell| cell.index() - row * size.cols)
            {
                sides[usize::from(colour(self.masks, row as i32, col as i32))]
                    .push((margin + row * width + col) as u32);
            }
        }
        sides.sort_by_key(Vec::len);
        let ([left, right], bound) = (&sides, 2 * margin + size.rows * width);
        let distances: Vec<i32> = self.steps.iter().map(|step| step.rows * width as i32 + step.cols).collect();
        // A known number of steps unrolls the inner loops.
        let matching = match distances[..] {
            [a, b, c, d] => Matching::of(&Regular([a, b, c, d]), bound, left, right, budget),
            [a, b, c, d, e, f, g, h] => Matching::of(&Regular([a, b, c, d, e, f, g, h]), bound, left, right, budget),
            _ => Matching::of(&Regular(distances), bound, left, right, budget),
        }?;

        let cell = |node: u32| {
            let (place, width) = (node - margin as u32, width as u32);
            size.cell((place / width) as usize, (place % width) as usize)
        };
        let (mut chosen, mut pairs) = (cells.clone(), Lists::default());
        for (node, mate) in left.iter().filter_map(|&node| Some((node, matching.mate(node)?))) {
            let pair = [cell(node), cell(mate)];
            chosen.remove(pair[usize::from(matching.is_independent(node))]);
            pairs.push([pair[0].min(pair[1]), pair[0].max(pair[1])]);
        }
        Ok((chosen, pairs))
    }
}

#[inline]
fn colour((rows, cols): (i32, i32), row: i32, col: i32) -> bool {
    (row & rows != 0) != (col & cols != 0)
}
