//! Shapes that look the same from every cell.

use std::ops::Range;

use crate::grid::{Cell, Offset, Size};

/// More strips than this could fill the memory.
const MOST_STRIPS: usize = 1 << 23;

/// Consecutive offsets in one row: `first..=last` columns right, `row` rows down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strip {
    /// Rows down.
    pub row: i32,
    /// The leftmost column.
    pub first: i32,
    /// The rightmost column.
    pub last: i32,
}

impl Strip {
    /// The indices of the cells under this strip when it is seen from `(row, col)`.
    #[inline]
    pub fn cells(self, size: Size, (row, col): (usize, usize)) -> Range<usize> {
        let row = row.wrapping_add_signed(self.row as isize);
        if row >= size.rows {
            return 0..0;
        }
        let clip = |offset: i32| row * size.cols + col.saturating_add_signed(offset as isize).min(size.cols);
        clip(self.first)..clip(self.last + 1)
    }
}

/// A figure that grows with a radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    /// Within the radius in rows and in columns.
    Square,
    /// Within the radius in side steps.
    Diamond,
    /// Within the radius along the row or the column.
    Cross,
}

/// A set of offsets, kept as strips so that a square of side 1001 takes 1001 entries and not a million.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stencil {
    /// In reading order; no two overlap or touch.
    strips: Vec<Strip>,
}

impl Stencil {
    /// The given offsets.
    pub fn of(offsets: impl IntoIterator<Item = Offset>) -> Self {
        Self::merged(offsets.into_iter().map(|at| Strip { row: at.rows, first: at.cols, last: at.cols }).collect())
    }

    /// Those of the `(rows, cols)` steps that fit on a board of `size`.
    pub fn steps(steps: impl IntoIterator<Item = (i64, i64)>, size: Size) -> Self {
        let fits = |step: i64, extent: usize| step.unsigned_abs() < extent as u64;
        let steps = steps.into_iter().filter(|&(rows, cols)| fits(rows, size.rows) && fits(cols, size.cols));
        Self::of(steps.map(|(rows, cols)| Offset::new(rows as i32, cols as i32)))
    }

    /// The part of a figure that fits on a board of `size`. A negative radius gives no offsets.
    pub fn figure(figure: Figure, radius: i64, size: Size) -> Self {
        let height = radius.clamp(-1, size.rows as i64 - 1);
        let strip = |row: i64| {
            let width = match figure {
                Figure::Diamond => radius - row.abs(),
                Figure::Cross if row != 0 => 0,
                Figure::Square | Figure::Cross => radius,
            };
            let width = width.min(size.cols as i64 - 1) as i32;
            Strip { row: row as i32, first: -width, last: width }
        };
        Self { strips: (-height..=height).map(strip).collect() }
    }

    /// The part that fits on a board of `size` of so many `rows` and `cols`, down and right from no offset at all.
    pub fn block(rows: i64, cols: i64, size: Size) -> Self {
        let (rows, cols) = (rows.clamp(0, size.rows as i64) as i32, cols.clamp(0, size.cols as i64) as i32);
        Self { strips: (0..rows).filter(|_| cols > 0).map(|row| Strip { row, first: 0, last: cols - 1 }).collect() }
    }

    /// The offsets that fit on a board of `size` and pass `test`, if it has a verdict on each and they are not too scattered.
    pub fn passing(size: Size, test: impl Fn(Offset) -> Option<bool>) -> Option<Self> {
        let (around, mut strips) = (|extent: usize| 1 - extent as i32..extent as i32, Vec::<Strip>::new());
        for (row, col) in around(size.rows).flat_map(|row| around(size.cols).map(move |col| (row, col))) {
            match strips.last_mut() {
                _ if !test(Offset::new(row, col))? => {}
                Some(strip) if (strip.row, strip.last + 1) == (row, col) => strip.last = col,
                _ => strips.push(Strip { row, first: col, last: col }),
            }
            if strips.len() > MOST_STRIPS {
                return None;
            }
        }
        Some(Self { strips })
    }

    fn merged(mut strips: Vec<Strip>) -> Self {
        strips.sort_unstable();
        strips.dedup_by(|next, kept| {
            let joins = next.row == kept.row && next.first <= kept.last + 1;
            if joins {
                kept.last = kept.last.max(next.last);
            }
            joins
        });
        Self { strips }
    }

    /// The strips, in reading order.
    pub fn strips(&self) -> &[Strip] {
        &self.strips
    }

    /// The offsets, in reading order.
    pub fn offsets(&self) -> impl Iterator<Item = Offset> + Clone {
        self.strips.iter().flat_map(|&Strip { row, first, last }| (first..=last).map(move |col| Offset::new(row, col)))
    }

    /// The number of offsets.
    pub fn len(&self) -> usize {
        self.strips.iter().map(|strip| (strip.last - strip.first + 1) as usize).sum()
    }

    /// At most how many pairs of cells these offsets join, on a board of `size` of which so many `cells` count.
    pub fn pairs(&self, size: Size, cells: usize) -> usize {
        let room = |extent: usize, step: i32| extent.saturating_sub(step.unsigned_abs() as usize);
        let joined = self.offsets().map(|step| cells.min(room(size.rows, step.rows) * room(size.cols, step.cols)));
        joined.fold(0, usize::saturating_add)
    }

    /// Whether there is no offset.
    pub fn is_empty(&self) -> bool {
        self.strips.is_empty()
    }

    /// Whether `offset` is one of these.
    #[inline]
    pub fn contains(&self, offset: Offset) -> bool {
        let index = self.strips.partition_point(|strip| (strip.row, strip.last) < (offset.rows, offset.cols));
        self.strips.get(index).is_some_and(|strip| strip.row == offset.rows && strip.first <= offset.cols)
    }

    /// The cells under the stencil when it is seen from `cell`, in reading order.
    #[inline]
    pub fn around(&self, size: Size, cell: Cell) -> impl Iterator<Item = Cell> {
        let position = size.position(cell);
        self.strips.iter().flat_map(move |strip| strip.cells(size, position).map(Cell::new))
    }

    /// The offsets in either stencil.
    pub fn or(&self, other: &Self) -> Self {
        Self::merged([&self.strips[..], &other.strips[..]].concat())
    }

    /// The offsets in both stencils.
    pub fn and(&self, other: &Self) -> Self {
        self.minus(&self.minus(other))
    }

    /// The offsets that are not in `other`.
    pub fn minus(&self, other: &Self) -> Self {
        let mut strips = Vec::new();
        for &Strip { row, mut first, last } in &self.strips {
            let from = other.strips.partition_point(|cut| (cut.row, cut.last) < (row, first));
            for cut in other.strips[from..].iter().take_while(|cut| cut.row == row && cut.first <= last) {
                strips.push(Strip { row, first, last: cut.first - 1 });
                first = cut.last + 1;
            }
            strips.push(Strip { row, first, last });
        }
        strips.retain(|strip| strip.first <= strip.last);
        Self { strips }
    }

    /// Every offset with `by` added to it.
    pub fn moved(&self, by: Offset) -> Self {
        let moved = |s: &Strip| Strip { row: s.row + by.rows, first: s.first + by.cols, last: s.last + by.cols };
        Self { strips: self.strips.iter().map(moved).collect() }
    }

    /// Every offset reversed.
    pub fn reversed(&self) -> Self {
        Self {
            strips: self.strips.iter().rev().map(|s| Strip { row: -s.row, first: -s.last, last: -s.first }).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn strips_behave_as_sets_of_offsets() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(2);
        let mut random = || -> BTreeSet<Offset> {
            (0..20).map(|_| Offset::new(rng.random_range(-1..2), rng.random_range(-5..6))).collect()
        };
        for _ in 0..300 {
            let (a, b) = (random(), random());
            let (x, y) = (Stencil::of(a.clone()), Stencil::of(b.clone()));
            assert_eq!(x.or(&y), Stencil::of(&a | &b));
            assert_eq!(x.and(&y), Stencil::of(&a & &b));
            assert_eq!(x.minus(&y), Stencil::of(&a - &b));
            assert_eq!(x.reversed(), Stencil::of(a.iter().map(|&offset| -offset)));
            assert!(b.iter().all(|&offset| x.contains(offset) == a.contains(&offset)));
        }
    }

    #[test]
    fn figures_have_their_areas() {
        let area = |figure, radius| Stencil::figure(figure, radius, Size { rows: 9, cols: 9 }).len();
        assert_eq!([area(Figure::Square, 2), area(Figure::Diamond, 2), area(Figure::Cross, 2)], [25, 13, 9]);
        assert_eq!([area(Figure::Square, i64::MIN), area(Figure::Diamond, i64::MAX)], [0, 17 * 17]);
    }
}
