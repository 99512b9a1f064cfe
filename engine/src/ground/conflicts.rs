//! A placement's `conflict` as cliques of cells. A line of rooks is one clique, never its pairs.

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::Viewpoint;
use gridproof_models::expr::column::truths;
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::limits;
use gridproof_models::lists::Lists;
use gridproof_models::play::ConflictShape;
use gridproof_models::rules::Place;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::context::{Context, Stop};
use crate::options::{Budget, Spent};

const WHAT: &str = "conflicts between cells";

/// Cliques of the cells `among`, each in reading order, that hold every pair in conflict.
pub(crate) fn cliques(context: Context, place: &Place, among: &CellSet) -> Result<Lists<Cell>, Stop> {
    let (eval, size) = (context.eval(), among.size());
    let mut lines: IndexSet<Vec<Cell>, FxBuildHasher> = IndexSet::default();
    let mut line = |cells: &mut dyn Iterator<Item = Cell>| {
        let mut cells: Vec<Cell> = cells.filter(|&cell| among.contains(cell)).collect();
        cells.sort_unstable();
        lines.extend((cells.len() > 1).then_some(cells));
    };
    let mut pairs: Vec<[Cell; 2]> = Vec::new();
    for shape in ConflictShape::all(&place.conflict) {
        match shape {
            ConflictShape::Group(groups) => {
                groups.members.iter().for_each(|members| line(&mut members.iter().copied()))
            }
            ConflictShape::Ray(step, passes, groups) => {
                // A segment begins at a cell that nothing sees along this step.
                let passes = truths(context.game.env(), passes, &CellSet::full(size).moved(step))?;
                let group = |cell: &Cell| groups.map_or(Some(0), |groups| groups.of[cell.index()]);
                for first in passes.absent(0..size.area()) {
                    let onward = |&cell: &Cell| size.step(cell, step).filter(|&next| passes.contains(next));
                    let mut segment: Vec<Cell> =
                        std::iter::successors(Some(first), onward).filter(|cell| group(cell).is_some()).collect();
                    context.budget.tick(8 * segment.len())?;
                    segment.sort_by_key(group);
                    segment.chunk_by(|a, b| group(a) == group(b)).for_each(|alike| line(&mut alike.iter().copied()));
                }
            }
            ConflictShape::Steps(stencil) => {
                let both_ways = stencil.or(&stencil.reversed());
                let forward = || both_ways.offsets().filter(|&step| step > Offset::HERE);
                limits::within(among.len().saturating_mul(forward().count()), context.budget.most_edges(), WHAT)?;
                for cell in among.iter() {
                    context.budget.tick(stencil.len())?;
                    let seen =
                        forward().filter_map(|step| size.step(cell, step)).filter(|&other| among.contains(other));
                    pairs.extend(seen.map(|other| [cell, other]));
                }
            }
            ConflictShape::Other(set) => {
                for cell in among.iter() {
                    let seen = eval.members(set, &Viewpoint::at(cell))?.into_iter();
                    let seen = seen.filter(|&other| other != cell && among.contains(other));
                    pairs.extend(seen.map(|other| [cell.min(other), cell.max(other)]));
                    limits::within(pairs.len(), context.budget.most_edges(), WHAT)?;
                }
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    // A cell that stops a ray may still hold a piece, and then a segment stands both with it and without.
    let shortened: FxHashSet<&[Cell]> = lines.iter().flat_map(|line| [&line[1..], &line[..line.len() - 1]]).collect();
    let lines = lines.iter().map(Vec::as_slice).filter(|line| !shortened.contains(line));
    Ok(lines.chain(pairs.iter().map(|pair| &pair[..])).map(|clique| clique.iter().copied()).collect())
}

/// The same conflicts, with pairs merged greedily into larger cliques, which bound a linear program far better.
pub(crate) fn merged(cliques: &Lists<Cell>, cells: usize, budget: &Budget) -> Result<Lists<Cell>, Spent> {
    let pairs = || cliques.iter().filter(|clique| clique.len() == 2).map(|pair| (pair[0], pair[1]));
    // Sorted pairs make sorted lists of neighbours.
    let mut sorted: Vec<(Cell, Cell)> = pairs().collect();
    sorted.sort();
    let neighbours = Lists::grouped(cells, sorted.iter().flat_map(|&(a, b)| [(a.index(), b), (b.index(), a)]));
    let place = |a: Cell, b: Cell| {
        let (a, b) = (a.min(b), a.max(b));
        neighbours[a.index()].binary_search(&b).ok().map(|place| neighbours.range(a.index()).start + place)
    };
    let mut covered = vec![false; neighbours.items().len()];
    let mut merged: Lists<Cell> =
        cliques.iter().filter(|clique| clique.len() > 2).map(|clique| clique.iter().copied()).collect();
    for (a, b) in pairs() {
        budget.tick(neighbours[a.index()].len())?;
        if place(a, b).is_some_and(|place| covered[place]) {
            continue;
        }
        let mut clique = vec![a, b];
        for &other in neighbours[a.index()].iter().rev() {
            if clique.iter().all(|&member| place(member, other).is_some()) {
                clique.push(other);
            }
        }
        clique.sort_unstable();
        for (index, &later) in clique.iter().enumerate() {
            clique[..index].iter().filter_map(|&earlier| place(earlier, later)).for_each(|place| covered[place] = true);
        }
        merged.push(clique);
    }
    Ok(merged)
}
