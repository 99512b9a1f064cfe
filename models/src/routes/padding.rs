//! A board in a flat array with a margin, so that a step is one addition and needs no test for the edge.

use crate::cell_set::CellSet;
use crate::grid::{Cell, Offset, Size};

/// Where each cell lies in the array. Rows and columns are turned so that moves lead up the array if they can.
#[derive(Clone, Copy, Debug)]
pub(super) struct Padding {
    pub size: Size,
    pub width: usize,
    pub margin: usize,
    upwards: bool,
    leftwards: bool,
}

impl Padding {
    /// Room for all of `steps`.
    pub fn new(size: Size, steps: impl Iterator<Item = Offset> + Clone) -> Self {
        let reach =
            |part: fn(Offset) -> i32| steps.clone().map(|step| part(step).unsigned_abs() as usize).max().unwrap_or(0);
        let width = size.cols + reach(|step| step.cols);
        let upwards = steps.clone().all(|step| step.rows <= 0);
        let leftwards = steps.clone().all(|step| step.rows != 0 || step.cols <= 0);
        Self { size, width, margin: reach(|step| step.rows) * width + reach(|step| step.cols), upwards, leftwards }
    }

    /// The length of the array.
    pub fn len(self) -> usize {
        2 * self.margin + self.size.rows * self.width
    }

    /// The places from which no step leads out of the array. They hold all cells.
    pub fn inside(self) -> std::ops::Range<usize> {
        self.margin..self.len() - self.margin
    }

    #[inline]
    fn turned(self, (row, col): (usize, usize)) -> (usize, usize) {
        (
            if self.upwards { self.size.rows - 1 - row } else { row },
            if self.leftwards { self.size.cols - 1 - col } else { col },
        )
    }

    #[inline]
    pub fn place(self, cell: Cell) -> usize {
        self.place_at(self.size.position(cell))
    }

    /// The places of `cells`, in reading order.
    pub fn places(self, cells: &CellSet) -> impl Iterator<Item = usize> {
        let cols = self.size.cols;
        (0..self.size.rows).flat_map(move |row| {
            cells.present(row * cols..(row + 1) * cols).map(move |cell| self.place_at((row, cell.index() - row * cols)))
        })
    }

    #[inline(always)]
    fn place_at(self, position: (usize, usize)) -> usize {
        let (row, col) = self.turned(position);
        self.margin + row * self.width + col
    }

    /// The cell at a place that is not in the margin.
    #[inline]
    pub fn cell(self, place: usize) -> Cell {
        let (row, col) = self.turned(self.position(place));
        self.size.cell(row, col)
    }

    /// A step as it runs in the array.
    pub fn turn(self, step: Offset) -> Offset {
        let signed = |is_turned, count: i32| if is_turned { -count } else { count };
        Offset::new(signed(self.upwards, step.rows), signed(self.leftwards, step.cols))
    }

    /// How far along the array a step leads.
    pub fn distance(self, step: Offset) -> isize {
        self.turn(step).rows as isize * self.width as isize + self.turn(step).cols as isize
    }

    /// The row and the column of the array that a place outside the margin is in.
    #[inline]
    pub fn position(self, place: usize) -> (usize, usize) {
        let (place, width) = ((place - self.margin) as u32, self.width as u32);
        ((place / width) as usize, (place % width) as usize)
    }

    /// Appends an array that has `convert` of each cell's entry in `values`, and `filler` in the margin.
    pub fn extend<A: Copy, B: Copy>(self, array: &mut Vec<B>, values: &[A], filler: B, convert: impl Fn(A) -> B) {
        let first = array.len();
        array.resize(first + self.len(), filler);
        for (row, values) in values.chunks(self.size.cols).enumerate() {
            let out = &mut array[first + self.margin + self.turned((row, 0)).0 * self.width..][..values.len()];
            out.iter_mut().zip(values).for_each(|(out, &value)| *out = convert(value));
            if self.leftwards {
                out.reverse();
            }
        }
    }
}
