//! A board as a workbook: a framed table, with its walls as thick borders and its header in the row above.

use gridproof_models::board::Face;
use gridproof_models::error::{Error, Result};
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::limits;
use gridproof_models::rules::layout::Layout;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, XlsxError};

use super::text;
use crate::puzzle::Board;

/// More cells than this would unpack to more than the reader takes.
const MOST_CELLS: usize = 1_000_000;
/// A spreadsheet's numbers are exact below this.
const EXACT: u64 = 1 << 53;

/// The bytes of an .xlsx file.
pub(crate) fn workbook(board: &Board) -> Result<Vec<u8>> {
    let layout = &board.rules.layout;
    if !layout.is_table() || layout.until.is_some() {
        return Err(Error::input("this puzzle's input is not just a grid, so it must be text and not a workbook"));
    }
    limits::within(board.board.size().area(), MOST_CELLS, "cells for a workbook")?;
    build(board).map_err(|error| Error::input(format!("cannot make a workbook of this board: {error}")))
}

fn build(board: &Board) -> Result<Vec<u8>, XlsxError> {
    let (layout, size) = (&board.rules.layout, board.board.size());
    let mut workbook = Workbook::new();
    // With a fixed date, a seed gives the same bytes every time.
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let sheet = workbook.add_worksheet();
    // The grid shows its own size, and without a header it lies at A1, as it does in text.
    let has_header = layout.header.iter().any(|&param| ![layout.rows, layout.cols].contains(&Some(param)));
    for (&param, col) in layout.header.iter().zip(0..).filter(|_| has_header) {
        sheet.write_number(0, col, board.board.params()[param] as f64)?;
    }
    let mut widest = 2;
    for cell in size.cells() {
        let (row, col) = size.position(cell);
        let row = row as u32 + u32::from(has_header);
        let col = u16::try_from(col).map_err(|_| XlsxError::RowColumnLimitError)?;
        let (token, format) = (layout.token(board.board.face(cell)), format(board, cell));
        widest = widest.max(token.len());
        match token.parse::<i64>() {
            Ok(number) if number.unsigned_abs() < EXACT && number.to_string() == token => {
                sheet.write_number_with_format(row, col, number as f64, &format)?
            }
            _ => sheet.write_string_with_format(row, col, token, &format)?,
        };
    }
    sheet.set_column_range_width(0, size.cols as u16 - 1, widest as f64 + 2.0)?;
    workbook.save_to_buffer()
}

fn format(board: &Board, cell: Cell) -> Format {
    let border = |side| if board.board.closed(cell, side) { FormatBorder::Thick } else { FormatBorder::Thin };
    let format = Format::new()
        .set_align(FormatAlign::Center)
        .set_border_top(border(Offset::UP))
        .set_border_bottom(border(Offset::DOWN))
        .set_border_left(border(Offset::LEFT))
        .set_border_right(border(Offset::RIGHT));
    fill(&board.rules.layout, board.board.face(cell)).into_iter().fold(format, Format::set_background_color)
}

fn fill(layout: &Layout, face: Face) -> Option<u32> {
    let named = || layout.fills.iter().filter_map(|&(colour, kind)| Some((colour?, kind)));
    let unnamed = || (0xC0_C0C0..).find(|&grey| named().all(|(colour, _)| colour != grey));
    let colour = named().find(|&(_, kind)| face.is(kind)).map(|(colour, _)| colour);
    colour.or_else(unnamed).filter(|_| text::is_filled(layout, face))
}
