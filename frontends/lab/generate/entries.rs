//! The entries of generated lists.

use std::ops::RangeInclusive;

use gridproof_models::entry::Entry;
use gridproof_models::grid::{Offset, Size};
use gridproof_models::layer::Domain;
use gridproof_models::rules::list::List;

use super::dice::{CERTAIN, Chance, Dice};

/// How long a list is to be.
pub(super) enum Length {
    Exactly(usize),
    /// This share of the cells, or of the edges.
    Share(Chance),
    Any,
}

/// The entries of `list` on a board of `size`, in no order, with each own field in its range.
pub(super) fn draw(
    list: &List,
    size: Size,
    length: Length,
    fields: &[RangeInclusive<i64>],
    dice: &mut Dice,
) -> Vec<Entry> {
    let sides: &[Offset] = match list.layer.domain {
        Domain::Cells => &[Offset::HERE],
        Domain::Links => &[Offset::RIGHT, Offset::DOWN],
    };
    let sites =
        size.cells().flat_map(|cell| sides.iter().filter_map(move |&side| Some([cell, size.step(cell, side)?])));
    let (sites, is_rectangle): (Vec<_>, _) = (sites.collect(), list.is_paired() && !list.is_edge());
    let length = match length {
        Length::Exactly(length) => length,
        Length::Share(share) => (sites.len() as Chance * share).div_ceil(CERTAIN) as usize,
        // A few rectangles already cover most of a board.
        Length::Any if is_rectangle => dice.below(size.rows.max(size.cols).isqrt() + 2),
        Length::Any => {
            let most = sites.len().div_ceil(dice.pick(&[1, 2, 4]));
            dice.below(most + 1)
        }
    };
    // Most lists name no site twice, as most judges promise.
    let sites = match sites.len() {
        0 => sites,
        all if length > all || dice.happens(CERTAIN / 4) => (0..length).map(|_| dice.pick(&sites)).collect(),
        _ => dice.sample(sites, length),
    };
    let entry = |[mut cell, mut other]: [_; 2]| {
        if is_rectangle {
            let (row, col) = size.position(cell);
            other = size.cell(row + dice.below(size.rows - row), col + dice.below(size.cols - col));
        } else if list.is_edge() && dice.happens(CERTAIN / 2) {
            (cell, other) = (other, cell);
        }
        Entry { cell, other, values: fields.iter().map(|range| dice.within(range)).collect() }
    };
    sites.into_iter().map(entry).collect()
}
