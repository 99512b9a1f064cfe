//! Tables of values by face, and the integer types that whole rows are read in.

use crate::board::{Board, Codes};
use crate::grid::Cell;
use crate::id::LayerId;
use crate::parallel;

/// An integer type that a kernel works in, once it has proved that its values fit.
pub trait Lane:
    Copy + Ord + Default + Send + Sync + Into<i64> + std::ops::Add<Output = Self> + std::ops::Sub<Output = Self>
{
    /// Stands for no value. It is tested for, and never calculated with.
    const NONE: Self;
    /// The greatest value.
    const MAX: Self;
    /// A value that is known to fit.
    fn narrow(value: i64) -> Self;
    /// The sum, where the caller discards any that overflows.
    fn wrapping_add(self, other: Self) -> Self;
}

macro_rules! lane {
    ($($int:ty),*) => {$(
        impl Lane for $int {
            const NONE: Self = <$int>::MIN;
            const MAX: Self = <$int>::MAX;

            #[inline(always)]
            fn narrow(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                <$int>::wrapping_add(self, other)
            }
        }
    )*};
}
lane!(i32, i64);

/// An expression's value for each entry of a layer's palette.
#[derive(Debug, PartialEq)]
pub struct Table {
    /// The layer whose palette it is.
    pub layer: LayerId,
    /// At least 256 entries.
    pub values: Vec<i64>,
    /// The least and the greatest for any entry of the palette.
    pub range: (i64, i64),
    /// Whether each entry is one more than the one before, so that a sum can stand for the look-up.
    pub rises: bool,
}

impl Table {
    /// The value at a cell.
    #[inline]
    pub fn at(&self, board: &Board, cell: Cell) -> i64 {
        self.values[board.layer(self.layer).code(cell)]
    }

    /// Writes the values at the cells from `first` on to `out`, in a type that they fit.
    #[inline]
    pub(super) fn read<T: Lane>(&self, board: &Board, first: Cell, out: &mut [T]) {
        let least = T::narrow(self.range.0);
        match &board.layer(self.layer).codes {
            Codes::Narrow(codes) if self.rises => {
                convert(&codes[first.index()..], out, move |code| least + T::narrow(code.into()));
            }
            // A table that is known to have an entry for every byte needs no bounds check.
            Codes::Narrow(codes) => {
                let values: &[i64; 256] = self.values.first_chunk().expect("a table has at least 256 entries");
                convert(&codes[first.index()..], out, |code| T::narrow(values[usize::from(code)]));
            }
            Codes::Wide(codes) => convert(&codes[first.index()..], out, |code| T::narrow(self.values[code as usize])),
        }
    }
}

#[inline(always)]
pub(super) fn convert<A: Copy, B: Copy>(from: &[A], to: &mut [B], convert: impl Fn(A) -> B) {
    parallel::combine(to, from, move |_, from| convert(from));
}
