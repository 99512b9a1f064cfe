//! Sets of cells, a bit to a cell.

use std::ops::Range;

use crate::grid::{Cell, Offset, Size};

/// A set of the cells of one board.
///
/// Written by hand because the fast paths rest on what the bit set crates lack: moving a whole set by an offset,
/// and reading it a word at a time from any cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellSet {
    size: Size,
    /// Bits past the last cell are 0.
    words: Vec<u64>,
}

/// The words that `range` touches, each with the mask of its bits inside the range.
#[inline]
fn masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let (first, last) = (range.start / 64, range.end.saturating_sub(1) / 64);
    let (head, tail) = (!0 << (range.start % 64), !0 >> (range.end.wrapping_neg() % 64));
    let words = if range.is_empty() { 0..0 } else { first..last + 1 };
    words.map(move |word| (word, (if word == first { head } else { !0 }) & (if word == last { tail } else { !0 })))
}

/// The cells whose bits are set in `bits`, the word at `word`.
#[inline]
fn cells_in(word: usize, mut bits: u64) -> impl Iterator<Item = Cell> + Clone {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| Cell::new(word * 64 + bits.trailing_zeros() as usize));
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Packs up to 64 truths into a word.
#[inline]
fn pack<T>(items: &[T], holds: impl Fn(&T) -> bool) -> u64 {
    let mut bytes = [0u8; 64];
    bytes.iter_mut().zip(items).for_each(|(byte, item)| *byte = holds(item).into());
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks::<8>().0.iter().enumerate().fold(0, |word, (index, eight)| word | gather(eight) << (8 * index))
}

impl CellSet {
    /// No cell.
    pub fn empty(size: Size) -> Self {
        Self { size, words: vec![0; size.area().div_ceil(64)] }
    }

    /// Every cell.
    pub fn full(size: Size) -> Self {
        Self::empty(size).complement()
    }

    /// The given cells.
    pub fn of(size: Size, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut set = Self::empty(size);
        for cell in cells {
            set.insert(cell);
        }
        set
    }

    /// Adds those cells from `first` on whose entry in `items` passes the test.
    #[inline]
    pub fn insert_where<T>(&mut self, first: Cell, items: &[T], holds: impl Fn(&T) -> bool) {
        let (word, shift) = (first.index() / 64, first.index() % 64);
        for (index, chunk) in items.chunks(64).enumerate() {
            let bits = u128::from(pack(chunk, &holds)) << shift;
            self.words[word + index] |= bits as u64;
            if bits >> 64 != 0 {
                self.words[word + index + 1] |= (bits >> 64) as u64;
            }
        }
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether `cell` is in the set.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.words[cell.index() / 64] >> (cell.index() % 64) & 1 != 0
    }

    /// Adds `cell`, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, cell: Cell) -> bool {
        let new = !self.contains(cell);
        self.words[cell.index() / 64] |= 1 << (cell.index() % 64);
        new
    }

    /// Takes `cell` out.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.words[cell.index() / 64] &= !(1 << (cell.index() % 64));
    }

    /// Adds the cells with indices in `range`.
    #[inline]
    pub fn insert_range(&mut self, range: Range<usize>) {
        masks(range).for_each(|(word, mask)| self.words[word] |= mask);
    }

    /// Adds the cells in `range` that are not in `except`.
    #[inline]
    pub fn insert_range_except(&mut self, range: Range<usize>, except: &Self) {
        masks(range).for_each(|(word, mask)| self.words[word] |= mask & !except.words[word]);
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there is no cell.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The cells, in reading order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Cell> + Clone {
        self.words.iter().enumerate().flat_map(|(word, &bits)| cells_in(word, bits))
    }

    /// The cells with indices in `range` that are in the set.
    #[inline]
    pub fn present(&self, range: Range<usize>) -> impl Iterator<Item = Cell> {
        masks(range).flat_map(|(word, mask)| cells_in(word, mask & self.words[word]))
    }

    /// The cells with indices in `range` that are not in the set.
    #[inline]
    pub fn absent(&self, range: Range<usize>) -> impl Iterator<Item = Cell> {
        masks(range).flat_map(|(word, mask)| cells_in(word, mask & !self.words[word]))
    }

    /// The cells that are not in the set.
    pub fn complement(mut self) -> Self {
        masks(0..self.size.area()).for_each(|(word, mask)| self.words[word] ^= mask);
        self
    }

    /// The cells in both sets.
    pub fn and(self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    /// The cells in either set.
    pub fn or(self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    /// The cells that are not in `other`.
    pub fn minus(self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    fn combine(mut self, other: &Self, bits: impl Fn(u64, u64) -> u64) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(a, &b)| *a = bits(*a, b));
        self
    }

    /// The cells that `offset` leads to from the cells of this set.
    pub fn moved(&self, offset: Offset) -> Self {
        let Size { rows, cols } = self.size;
        let distance = i64::from(offset.rows) * cols as i64 + i64::from(offset.cols);
        let (words, shift) = ((-distance).div_euclid(64), (-distance).rem_euclid(64));
        let word = |index: i64| self.words.get(index as usize).map_or(0, |&bits| u128::from(bits));
        let arrivals = self.size.arrivals(offset.cols);
        let mut moved = Self::empty(self.size);
        for row in 0..rows {
            for (index, mask) in masks(row * cols + arrivals.start..row * cols + arrivals.end) {
                let source = index as i64 + words;
                moved.words[index] |= ((word(source + 1) << 64 | word(source)) >> shift) as u64 & mask;
            }
        }
        moved
    }

    /// The parts of the set that are joined by sides.
    pub fn components(&self) -> Vec<Vec<Cell>> {
        let mut seen = Self::empty(self.size);
        let mut components = Vec::new();
        for seed in self.iter() {
            if !seen.insert(seed) {
                continue;
            }
            let (mut component, mut next) = (vec![seed], 0);
            while let Some(&cell) = component.get(next) {
                component.extend(self.size.sides(cell).filter(|&side| self.contains(side) && seen.insert(side)));
                next += 1;
            }
            components.push(component);
        }
        components
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn word_operations_equal_their_cell_by_cell_meaning() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..500 {
            let size = Size { rows: rng.random_range(1..9), cols: rng.random_range(1..140) };
            let truths: Vec<bool> = size.cells().map(|_| rng.random()).collect();
            let first = rng.random_range(0..size.area());
            let mut set = CellSet::empty(size);
            set.insert_where(Cell::new(first), &truths[first..], |&truth| truth);
            assert_eq!(set, CellSet::of(size, size.cells().skip(first).filter(|cell| truths[cell.index()])));

            let offset = Offset::new(rng.random_range(-9..9), rng.random_range(-150..150));
            assert_eq!(set.moved(offset), CellSet::of(size, set.iter().filter_map(|cell| size.step(cell, offset))));

            let range = first..rng.random_range(first..=size.area());
            let absent = range.clone().map(Cell::new).filter(|&cell| !set.contains(cell));
            assert!(set.absent(range).eq(absent));
            assert_eq!(set.clone().complement().len(), size.area() - set.len());
        }
    }
}
