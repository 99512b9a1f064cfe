//! Ways to partition the cells, each in linear time.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Eval, Groups, Set, Viewpoint};
use crate::grid::{Cell, Offset, Size};
use crate::lists::Lists;
use crate::stencil::Stencil;

/// The most members that a flood of the whole board may list for each cell.
const WIDEST_FLOOD: usize = 256;

impl Groups {
    /// The cells grouped by their keys.
    pub(super) fn by(keys: impl Iterator<Item = Option<i64>>) -> Self {
        let mut seen = IndexSet::with_hasher(FxBuildHasher);
        let of = keys.map(|key| Some(seen.insert_full(key?).0 as u32)).collect();
        Self::numbered(of, seen.len())
    }

    fn numbered(of: Vec<Option<u32>>, count: usize) -> Self {
        let pairs = of.iter().enumerate().filter_map(|(cell, group)| Some(((*group)? as usize, Cell::new(cell))));
        Self { members: Lists::grouped(count, pairs), of }
    }

    /// The cells grouped by both partitions at once.
    pub(super) fn and(&self, other: &Self) -> Self {
        Self::by(self.of.iter().zip(&other.of).map(|(a, b)| Some((i64::from((*a)?) << 32) + i64::from((*b)?))))
    }

    /// The group of `cell`, which is empty if it has none.
    pub(super) fn with(&self, cell: Cell) -> &[Cell] {
        self.of[cell.index()].map_or(&[], |group| &self.members[group as usize])
    }

    /// The cells grouped by what they reach through a bound `sight`. That is a partition if every cell is
    /// seen by those that it sees; `None` if one is not, or if the sight is wide or has no value somewhere.
    pub(super) fn flooded(eval: &Eval, sight: &Set) -> Option<Self> {
        let (before, size) = (eval.listed.get(), eval.board.size());
        let (mut of, mut count, mut pending) = (vec![None; size.area()], 0, Vec::new());
        let is_narrow = || eval.listed.get().saturating_sub(before) / WIDEST_FLOOD <= size.area();
        for seed in size.cells() {
            if of[seed.index()].is_some() {
                continue;
            }
            of[seed.index()] = Some(count);
            pending.push(seed);
            while let Some(cell) = pending.pop() {
                for other in eval.members(sight, &Viewpoint::at(cell)).ok().filter(|_| is_narrow())? {
                    if !eval.contains(sight, &Viewpoint::at(other), cell).ok()? || !is_narrow() {
                        return None;
                    }
                    if of[other.index()].replace(count).is_none() {
                        pending.push(other);
                    }
                }
            }
            count += 1;
        }
        Some(Self::numbered(of, count as usize))
    }

    /// The offsets from a cell to its group, if the groups are the rows, the columns, or the diagonals of one slant.
    pub(super) fn lines(&self, size: Size) -> Option<Stencil> {
        let runs_along = |&step: &Offset| {
            let group = |cell: Cell| self.of[cell.index()];
            let goes_on = |cell| size.step(cell, step).is_none_or(|next| group(next) == group(cell));
            size.cells().all(|cell| group(cell).is_some() && goes_on(cell))
                && size.cells().filter(|&cell| size.step(cell, step).is_none()).count() == self.members.len()
        };
        let step = [Offset::RIGHT, Offset::DOWN, Offset::new(1, 1), Offset::new(1, -1)].into_iter().find(runs_along)?;
        let far = size.rows.max(size.cols) as i64;
        Some(Stencil::steps((-far..far).map(|k| (k * i64::from(step.rows), k * i64::from(step.cols))), size))
    }
}
