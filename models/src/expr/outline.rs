//! A set of offsets as the straight pieces of its left and right edges: two for a square, four for a diamond.

use smallvec::{SmallVec, smallvec};

use crate::grid::Offset;
use crate::stencil::{Figure, Stencil};

/// The offsets `(row, col + slope * (row - top))` for `row` in `top..=bottom`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub top: isize,
    pub bottom: isize,
    pub col: isize,
    /// -1, 0 or 1.
    pub slope: isize,
    /// Whether these are the last offsets of their strips. If not, each lies just left of the first.
    pub gains: bool,
}

impl Edge {
    /// The column in which its line meets `row`.
    #[inline]
    pub fn col_in(&self, row: isize) -> isize {
        self.col + self.slope * (row - self.top)
    }
}

/// The edges of a set of offsets.
pub(super) type Outline = SmallVec<[Edge; 6]>;

/// How many of the latest edges a strip may continue. A ring has two strips in a row.
const OPEN_EDGES: usize = 4;

/// The outline of any stencil, in time linear in its strips.
pub(super) fn of(stencil: &Stencil) -> Outline {
    let mut edges = Outline::new();
    for gains in [true, false] {
        for strip in stencil.strips() {
            let (row, col) = (strip.row as isize, if gains { strip.last } else { strip.first - 1 } as isize);
            let continues = |edge: &&mut Edge| {
                let may_turn = edge.top == edge.bottom && (col - edge.col).abs() == 1;
                edge.gains == gains && edge.bottom + 1 == row && (edge.col_in(row) == col || may_turn)
            };
            match edges.iter_mut().rev().take(OPEN_EDGES).find(continues) {
                Some(edge) => (edge.slope, edge.bottom) = (col - edge.col_in(edge.bottom), row),
                None => edges.push(Edge { top: row, bottom: row, col, slope: 0, gains }),
            }
        }
    }
    edges
}

/// The outline of a figure, in constant time.
pub(super) fn figure(figure: Figure, radius: isize) -> Outline {
    let k = radius;
    match figure {
        _ if k < 0 => Outline::new(),
        Figure::Square => rectangle((-k, k), (-k, k)),
        Figure::Cross => {
            let arms = [((-k, -1), (0, 0)), ((0, 0), (-k, k)), ((1, k), (0, 0))];
            arms.into_iter().flat_map(|(rows, cols)| rectangle(rows, cols)).collect()
        }
        Figure::Diamond => smallvec![
            Edge { top: -k, bottom: 0, col: 0, slope: 1, gains: true },
            Edge { top: -k, bottom: 0, col: -1, slope: -1, gains: false },
            Edge { top: 1, bottom: k, col: k - 1, slope: -1, gains: true },
            Edge { top: 1, bottom: k, col: -k, slope: 1, gains: false },
        ],
    }
}

/// The outline of the offsets in rows `top..=bottom` and columns `first..=last`.
pub(super) fn rectangle((top, bottom): (isize, isize), (first, last): (isize, isize)) -> Outline {
    let edge = |col, gains| Edge { top, bottom, col, slope: 0, gains };
    if top <= bottom && first <= last { smallvec![edge(last, true), edge(first - 1, false)] } else { Outline::new() }
}

/// Whether `offset` lies inside: then it has an odd number of edges on its right.
pub(super) fn encloses(outline: &[Edge], offset: Offset) -> bool {
    let (row, col) = (offset.rows as isize, offset.cols as isize);
    outline.iter().filter(|edge| (edge.top..=edge.bottom).contains(&row) && col <= edge.col_in(row)).count() % 2 == 1
}
