//! A placement's `conflict` as cliques of cells. A line of rooks is one clique, never its pairs.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::game::Game;
use super::place::ConflictShape;
use crate::cell_set::CellSet;
use crate::error::Result;
use crate::expr::column::truths;
use crate::expr::{Eval, Viewpoint};
use crate::grid::{Cell, Offset};
use crate::limits;
use crate::lists::Lists;
use crate::rules::Place;

const WHAT: &str = "conflicts between cells";

impl Game<'_> {
    /// Cliques of the cells `among`, each in reading order, that hold every pair in conflict.
    pub fn cliques(&self, place: &Place, among: &CellSet, most_pairs: usize) -> Result<Lists<Cell>> {
        let (eval, size) = (Eval::new(self.env()), among.size());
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
                    let passes = truths(self.env(), passes, &CellSet::full(size).moved(step))
                        .map_err(|fault| self.error(&fault))?;
                    let group = |cell: &Cell| groups.map_or(Some(0), |groups| groups.of[cell.index()]);
                    for first in passes.absent(0..size.area()) {
                        let onward = |&cell: &Cell| size.step(cell, step).filter(|&next| passes.contains(next));
                        let mut segment: Vec<Cell> =
                            std::iter::successors(Some(first), onward).filter(|cell| group(cell).is_some()).collect();
                        self.clock.tick(8 * segment.len())?;
                        segment.sort_by_key(group);
                        segment
                            .chunk_by(|a, b| group(a) == group(b))
                            .for_each(|alike| line(&mut alike.iter().copied()));
                    }
                }
                ConflictShape::Steps(stencil) => {
                    let both_ways = stencil.or(&stencil.reversed());
                    let forward = || both_ways.offsets().filter(|&step| step > Offset::HERE);
                    limits::within(among.len().saturating_mul(forward().count()), most_pairs, WHAT)?;
                    for cell in among.iter() {
                        self.clock.tick(stencil.len())?;
                        let seen =
                            forward().filter_map(|step| size.step(cell, step)).filter(|&other| among.contains(other));
                        pairs.extend(seen.map(|other| [cell, other]));
                    }
                }
                ConflictShape::Other(set) => {
                    for cell in among.iter() {
                        let seen =
                            eval.members(set, &Viewpoint::at(cell)).map_err(|fault| self.error(&fault))?.into_iter();
                        let seen = seen.filter(|&other| other != cell && among.contains(other));
                        pairs.extend(seen.map(|other| [cell.min(other), cell.max(other)]));
                        limits::within(pairs.len(), most_pairs, WHAT)?;
                    }
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        self.clock.check()?;
        // A cell that stops a ray may still hold a piece, and then a segment stands both with it and without.
        let shortened: FxHashSet<&[Cell]> =
            lines.iter().flat_map(|line| [&line[1..], &line[..line.len() - 1]]).collect();
        let lines = lines.iter().map(Vec::as_slice).filter(|line| !shortened.contains(line));
        Ok(lines.chain(pairs.iter().map(|pair| &pair[..])).map(|clique| clique.iter().copied()).collect())
    }
}
