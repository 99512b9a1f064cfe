//! The matching or the flow of a [`Leaper`]'s conflicts, with no edge written out.

use gridproof_models::cell_set::CellSet;
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::lists::Lists;
use gridproof_models::outcome::Cover;

use super::lattice::Lattice;
use super::matching::{Matching, Regular};
use super::min_cut;
use crate::options::{Budget, Spent};
use crate::recognise::leaper::Leaper;

/// The most of `cells` of which no two conflict, and as many disjoint pairs in conflict as that leaves out.
/// It costs one [`Matching`], and memory in proportion to the board.
pub(crate) fn pack(leaper: &Leaper, cells: &CellSet, budget: &Budget) -> Result<(CellSet, Lists<Cell>), Spent> {
    // The board is padded so that every step from a cell stays inside the vector, and in the right row.
    let size = cells.size();
    let reach = |part: fn(&Offset) -> i32| leaper.steps.iter().map(part).max().unwrap_or(0) as usize;
    let width = size.cols + reach(|step| step.cols);
    let margin = (reach(|step| step.rows) + 1) * width + 1;
    let mut sides = [Vec::new(), Vec::new()];
    for row in 0..size.rows {
        for col in cells.present(row * size.cols..(row + 1) * size.cols).map(|cell| cell.index() - row * size.cols) {
            sides[usize::from(leaper.colour(row, col))].push((margin + row * width + col) as u32);
        }
    }
    sides.sort_by_key(Vec::len);
    let ([left, right], bound) = (&sides, 2 * margin + size.rows * width);
    let distances: Vec<i32> = leaper.steps.iter().map(|step| step.rows * width as i32 + step.cols).collect();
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

/// The heaviest set of cells of which no two conflict, and pairs in conflict whose multipliers sum to the weight that
/// it leaves out. No weight is negative. It costs one [`min_cut::saturate`], and memory for half the steps of each cell.
pub(crate) fn pack_weighted(
    leaper: &Leaper,
    size: Size,
    mut weights: Vec<i64>,
    budget: &Budget,
) -> Result<(CellSet, Cover), Spent> {
    let cells =
        || (0..size.rows).flat_map(|row| (0..size.cols).map(move |col| (size.cell(row, col), leaper.colour(row, col))));
    let mut chosen = CellSet::of(size, cells().map(|(cell, _)| cell).filter(|cell| weights[cell.index()] > 0));
    // The weights of one colour flow to those of the other.
    cells().filter(|&(_, is_sink)| is_sink).for_each(|(cell, _)| weights[cell.index()] *= -1);
    let mut lattice = Lattice::new(size, &leaper.steps, &weights);
    let near = min_cut::saturate(&mut lattice, &mut weights, budget)?;
    cells().filter(|&(cell, is_sink)| near[cell.index()] == is_sink).for_each(|(cell, _)| chosen.remove(cell));
    let mut cover = Cover::default();
    lattice.flows().for_each(|(pair, amount)| {
        cover.cliques.push(pair.map(Cell::new));
        cover.multipliers.push(amount);
    });
    Ok((chosen, cover))
}
