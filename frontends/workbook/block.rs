//! The rectangles that touching cells form, once whatever only sticks out of them is peeled off.

use std::collections::BTreeSet;

use gridproof_models::grid::{Address, Area};

pub(super) fn cells(area: Area) -> usize {
    area.rows().saturating_mul(area.cols())
}

pub(super) fn overlap(a: Area, b: Area) -> Option<Area> {
    let first = Address { row: a.first.row.max(b.first.row), col: a.first.col.max(b.first.col) };
    let last = Address { row: a.last.row.min(b.last.row), col: a.last.col.min(b.last.col) };
    (first.row <= last.row && first.col <= last.col).then_some(Area { first, last })
}

/// The smallest area that holds all of `cells`.
pub(super) fn bounds(cells: impl IntoIterator<Item = Address>) -> Option<Area> {
    cells.into_iter().map(|at| Area { first: at, last: at }).reduce(|a, b| Area {
        first: Area::spanning(a.first, b.first).first,
        last: Area::spanning(a.last, b.last).last,
    })
}

/// `area` with `margin` more cells on each side, as far as the sheet goes.
pub(super) fn widened(Area { first, last }: Area, margin: usize) -> Area {
    let first = Address { row: first.row.saturating_sub(margin), col: first.col.saturating_sub(margin) };
    Area { first, last: Address { row: last.row + margin, col: last.col + margin } }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Bottom,
    Top,
    Right,
    Left,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Bottom, Self::Top, Self::Right, Self::Left];

    /// The outermost row or column on this side of `area` and the rest of it, unless there is no rest.
    pub fn split(self, area: Area) -> Option<(Area, Area)> {
        let (Area { first, last }, mut line, mut rest) = (area, area, area);
        match self {
            Self::Bottom if area.rows() > 1 => (line.first.row, rest.last.row) = (last.row, last.row - 1),
            Self::Top if area.rows() > 1 => (line.last.row, rest.first.row) = (first.row, first.row + 1),
            Self::Right if area.cols() > 1 => (line.first.col, rest.last.col) = (last.col, last.col - 1),
            Self::Left if area.cols() > 1 => (line.last.col, rest.first.col) = (first.col, first.col + 1),
            _ => return None,
        }
        Some((line, rest))
    }
}

/// The cells above, below, left and right of one. Those off the sheet are in no area.
pub(super) fn beside(Address { row, col }: Address) -> [Address; 4] {
    [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)]
        .map(|(row, col)| Address { row, col })
}

/// The groups of `cells` that touch by their sides.
pub(super) fn groups(mut cells: BTreeSet<Address>) -> impl Iterator<Item = Vec<Address>> {
    std::iter::from_fn(move || {
        let (mut group, mut unvisited) = (Vec::new(), vec![cells.pop_first()?]);
        while let Some(at) = unvisited.pop() {
            unvisited.extend(beside(at).iter().filter_map(|next| cells.take(next)));
            group.push(at);
        }
        Some(group)
    })
}

/// One rectangle for each group of `cells`, in reading order.
pub(super) fn blocks(cells: BTreeSet<Address>) -> Vec<Area> {
    let core = |group: Vec<Address>| Some(Group::new(&group).core(bounds(group.iter().copied())?));
    let mut blocks: Vec<Area> = groups(cells).filter_map(core).collect();
    blocks.sort_by_key(|area| area.first);
    blocks
}

/// Cells sorted both ways, so that those on a stretch of a row or a column are counted by bisection.
struct Group {
    by_row: Vec<(usize, usize)>,
    by_col: Vec<(usize, usize)>,
}

impl Group {
    fn new(cells: &[Address]) -> Self {
        let (mut by_row, mut by_col): (Vec<_>, Vec<_>) =
            cells.iter().map(|at| ((at.row, at.col), (at.col, at.row))).unzip();
        by_row.sort_unstable();
        by_col.sort_unstable();
        Self { by_row, by_col }
    }

    /// The share of a single row or column that the group fills.
    fn density(&self, line @ Area { first, last }: Area) -> f64 {
        let (sorted, from, to) = match line.rows() {
            1 => (&self.by_row, (first.row, first.col), (last.row, last.col)),
            _ => (&self.by_col, (first.col, first.row), (last.col, last.row)),
        };
        (sorted.partition_point(|&at| at <= to) - sorted.partition_point(|&at| at < from)) as f64 / cells(line) as f64
    }

    /// Of two arms of like size the upper one comes first, and so is the table; a mere row of notes is not.
    fn core(&self, bounds: Area) -> Area {
        let rows_first = self.peeled(bounds, |_| 0.0);
        let sparsest_first = self.peeled(bounds, |density| density);
        if 4 * cells(rows_first) >= 3 * cells(sparsest_first) { rows_first } else { sparsest_first }
    }

    /// Peels off outer lines that are less than half full, lowest `rank` first, and rows before columns.
    fn peeled(&self, mut area: Area, rank: fn(f64) -> f64) -> Area {
        loop {
            let lines = Side::ALL.into_iter().filter_map(|side| side.split(area));
            let sparse = lines.map(|(line, rest)| (self.density(line), rest)).filter(|&(density, _)| density < 0.5);
            match sparse.min_by(|a, b| rank(a.0).total_cmp(&rank(b.0))) {
                Some((_, rest)) => area = rest,
                None => return area,
            }
        }
    }
}
