//! A board from the table of a workbook.

use std::collections::BTreeSet;

use gridproof_models::board::{Board, Face};
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::expr::arithmetic::Binary;
use gridproof_models::expr::{Expr, Leaf};
use gridproof_models::grid::{Address, Offset, Size};
use gridproof_models::rules::layout::Layout;
use gridproof_models::rules::{Rules, Verb, Walk};

use super::params::Params;
use super::reading::Reading;
use super::tokens::{Tokens, integer};

use crate::workbook::{self, Choice, Course, Entry, Fill};

pub(super) fn read(rules: &Rules, bytes: &[u8], reading: &Reading) -> Result<(Board, Vec<String>)> {
    let layout = &rules.layout;
    let Some(alphabet) = layout.alphabet.as_ref().filter(|_| layout.is_table() && layout.until.is_none()) else {
        return Err(Error::input("this puzzle's input is not just a grid, so it must be text and not a workbook"));
    };
    if reading.cases {
        return Err(Error::input("a workbook is read as one board, so --cases does not apply"));
    }
    let tokens = Tokens::new(alphabet);
    let walk = if let Verb::Walk(walk) = &rules.verb { Some(walk) } else { None };
    let choice = Choice {
        sheet: reading.sheet.as_deref(),
        range: reading.range,
        borders: reading.borders,
        is_token: &|text| tokens.is_token(text),
        plays_on_blanks: alphabet.tokens.contains_key("") || alphabet.numbers.is_some() && walk.is_none(),
        course: walk.map_or(Course::Free, course),
    };
    let table = workbook::table(bytes, &choice)?;
    let place = format!("sheet {}, range {}", quoted(&table.sheet), table.area);

    let face = |(entry, address): (&Entry, Address)| {
        let about = |error: Error| error.about(&format!("{place}, cell {address}"));
        let face = tokens.face(&entry.text).map_err(about)?;
        entry.fill.map_or(Ok(face), |fill| filled(layout, face, fill)).map_err(about)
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
    let fills: BTreeSet<Fill> = table.entries.iter().filter_map(|entry| entry.fill).collect();
    notes.extend(fills.into_iter().filter_map(|fill| fill_note(layout, fill)).take(8));
    notes.extend(table.notes.into_iter().chain(tokens.notes()));
    Ok((board, notes))
}

/// How `walk` runs, as far as its form shows.
fn course(walk: &Walk) -> Course {
    let is_descent = |step| [Offset::RIGHT, Offset::DOWN].contains(&step);
    let descends = walk.moves.stencil().is_some_and(|moves| moves.offsets().all(is_descent));
    let read = |leaf| Expr::leaf(leaf, walk.start.span);
    let corner = |row, col| read(Leaf::Row).binary(Binary::Equal, row).and(read(Leaf::Col).binary(Binary::Equal, col));
    if walk.start != corner(Expr::int(1), Expr::int(1)) || walk.cross.constant() != Some(0) || !descends {
        Course::Free
    } else if walk.end == corner(read(Leaf::Rows), read(Leaf::Cols)) {
        Course::ToCorner
    } else if walk.end == read(Leaf::Stuck) {
        Course::ToDeadEnd
    } else {
        Course::Free
    }
}

/// The colour by which the rules name `fill`: the one that is shown, or else the palette's.
fn named(layout: &Layout, fill: Fill) -> Option<u32> {
    let Fill::Colour { shown, palette } = fill else { return None };
    [shown, palette].into_iter().find(|&colour| layout.fills.iter().any(|&(named, _)| named == Some(colour)))
}

/// `face` with the kinds that `fill` stands for.
fn filled(layout: &Layout, face: Face, fill: Fill) -> Result<Face> {
    if fill == Fill::Unknown && !layout.fills.is_empty() {
        return Err(Error::input("its fill is a colour of the workbook's theme, which is missing or damaged")
            .help("open the workbook in a spreadsheet program, check the colours and save it anew"));
    }
    let named = named(layout, fill);
    let fills = layout.fills.iter().filter(|(colour, _)| colour.is_none() || *colour == named);
    Ok(fills.map(|&(_, kind)| kind).fold(face, Face::with))
}

fn fill_note(layout: &Layout, fill: Fill) -> Option<String> {
    let Fill::Colour { shown, .. } = fill else { return None };
    let goes_by_name = !layout.fills.is_empty() && layout.fills.iter().all(|(colour, _)| colour.is_some());
    match named(layout, fill) {
        Some(colour) if colour != shown => {
            Some(format!("took cells filled {shown:06X} for {colour:06X}, the nearest colour of the file's palette"))
        }
        None if goes_by_name => {
            Some(format!("some cells are filled {shown:06X}, a colour that `input.fills` does not name"))
        }
        _ => None,
    }
}
