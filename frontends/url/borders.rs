//! Rooms, as a bit for each side between two cells: those on the right of a cell, and then those below.

use gridproof_models::error::Result;
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::rules::url::Code;

use super::codes;
use super::cursor::{BLANK, Cursor};
use crate::rooms;

const SIDES: [Offset; 2] = [Offset::RIGHT, Offset::DOWN];

fn pairs(size: Size, side: Offset) -> impl Iterator<Item = (Cell, Cell)> {
    size.cells().filter_map(move |cell| Some((cell, size.step(cell, side)?)))
}

/// The [room](rooms::numbered) of each cell.
pub(super) fn read(cursor: &mut Cursor, size: Size) -> Result<Vec<usize>> {
    let (start, mut open, mut closed) = (cursor.rest, Vec::new(), Vec::new());
    for (side, count) in SIDES.into_iter().zip([size.area() - size.rows, size.area() - size.cols]) {
        let bits = codes::read(Code::Bits, cursor, count)?;
        pairs(size, side)
            .zip(bits)
            .for_each(|(pair, bit)| if bit == BLANK { &mut open } else { &mut closed }.push(pair));
    }
    let rooms = rooms::numbered(size, open);
    // Some genres count such a border, and labels cannot hold it.
    match closed.iter().find(|(a, b)| rooms[a.index()] == rooms[b.index()]) {
        Some(&(a, b)) => {
            let [a, b] = [a, b].map(|cell| rooms::address(size, cell.index()));
            let borders = &start[..start.len() - cursor.rest.len()];
            Err(cursor.error(borders, format!("the border between {a} and {b} has the same room on both sides")))
        }
        None => Ok(rooms),
    }
}

pub(super) fn write(rooms: &[usize], size: Size, text: &mut String) {
    for side in SIDES {
        let bit = |(a, b): (Cell, Cell)| if rooms[a.index()] == rooms[b.index()] { BLANK } else { "1" }.to_owned();
        codes::write(Code::Bits, &Vec::from_iter(pairs(size, side).map(bit)), text);
    }
}
