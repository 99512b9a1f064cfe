//! A board from the table of a workbook.

use gridproof_models::board::{Board, Face};
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::{Address, Size};
use gridproof_models::rules::Rules;

use super::tokens::{Tokens, integer};
use super::{Params, Reading};
use crate::workbook::{self, Choice, Entry};

pub(super) fn read(rules: &Rules, bytes: &[u8], reading: &Reading) -> Result<(Board, Vec<String>)> {
    let layout = &rules.layout;
    let Some(alphabet) = layout.alphabet.as_ref().filter(|_| layout.list.is_none()) else {
        return Err(Error::input("this puzzle's input is not just a grid, so it must be text and not a workbook"));
    };
    if reading.cases {
        return Err(Error::input("a workbook is read as one board, so --cases does not apply"));
    }
    let tokens = Tokens::new(alphabet);
    let choice = Choice {
        sheet: reading.sheet.as_deref(),
        range: reading.range,
        borders: reading.borders,
        is_token: &|text| tokens.is_token(text),
    };
    let table = workbook::table(bytes, &choice)?;
    let place = format!("sheet {}, range {}", quoted(&table.sheet), table.area);

    let face = |(entry, address): (&Entry, Address)| {
        let face = tokens.face(&entry.text).map_err(|error| error.about(&format!("{place}, cell {address}")))?;
        let fills = layout
            .fills
            .iter()
            .filter(|(colour, _)| entry.fill.is_some() && (colour.is_none() || *colour == entry.fill));
        Ok(fills.map(|&(_, kind)| kind).fold(face, Face::with))
    };
    let faces = table.entries.iter().zip(table.area.addresses()).map(face).collect::<Result<_>>()?;
    let (size, mut params) = (Size::checked(table.area.rows() as i64, table.area.cols() as i64)?, Params::new(rules));
    if table.heading.len() == layout.header.len() {
        layout
            .header
            .iter()
            .zip(&table.heading)
            .for_each(|(&param, text)| params.given[param] = integer(text).and_then(Result::ok));
    }
    let mut board =
        Board::new(size, faces, params.finish(size).map_err(|error| error.about(&place))?).at(table.area.first);
    for &(address, side) in &table.walls {
        board.cell_at(address).into_iter().for_each(|cell| board.add_wall(cell, side));
    }

    let mut notes = vec![format!("read {place} ({size}), with {}", counted(table.walls.len(), "wall"))];
    let mut unused: Vec<u32> = table.entries.iter().filter_map(|entry| entry.fill).collect();
    unused.retain(|&fill| {
        !layout.fills.is_empty() && layout.fills.iter().all(|(colour, _)| colour.is_some_and(|colour| colour != fill))
    });
    unused.sort_unstable();
    unused.dedup();
    notes.extend(
        unused
            .iter()
            .take(8)
            .map(|fill| format!("some cells are filled {fill:06X}, a colour that `input.fills` does not name")),
    );
    notes.extend(table.notes.into_iter().chain(tokens.notes()));
    Ok((board, notes))
}
