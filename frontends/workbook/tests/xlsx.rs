use rust_xlsxwriter::{Color, Format, FormatBorder, Workbook, Worksheet, XlsxError};

use super::*;

/// A workbook of one sheet.
pub(super) fn book(write: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Vec<u8> {
    let mut book = Workbook::new();
    write(book.add_worksheet()).unwrap();
    book.save_to_buffer().unwrap()
}

pub(super) fn sample() -> Vec<u8> {
    book(|sheet| {
        sheet
            .write_with_format(0, 0, 1, &Format::new().set_border_right(FormatBorder::Medium))?
            .write_with_format(0, 1, 2, &Format::new().set_border_bottom(FormatBorder::Thin))?
            .write_with_format(0, 2, 3, &Format::new().set_border(FormatBorder::Hair))?
            .write_with_format(1, 0, 4, &Format::new().set_border_top(FormatBorder::Thick))?
            .write(1, 1, " 5 ")?
            .write_with_format(1, 2, 6, &Format::new().set_border_left(FormatBorder::Double))
    })
}

#[test]
fn a_wall_is_a_heavy_border_on_either_side() {
    let table = read(&sample(), &AUTO);
    assert_eq!(texts(&table), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(walls(&table), "A1| A1_ B2|");
    assert!(table.notes[0].contains("--borders thin"));
    assert_eq!(walls(&read(&sample(), &Choice { borders: Borders::Thin, ..AUTO })), "A1| A1_ B1_ B2|");
    assert_eq!(walls(&read(&sample(), &Choice { borders: Borders::None, ..AUTO })), "");
}

#[test]
fn blank_cells_take_the_borders_of_their_row_or_column() {
    let bytes = book(|sheet| {
        sheet
            .set_column_format(1, &Format::new().set_border_right(FormatBorder::Thick))?
            .set_row_format(1, &Format::new().set_border_top(FormatBorder::Thick))?
            .write(0, 0, 1)
    });
    assert_eq!(walls(&read(&bytes, &range("A1:C2"))), "A1_ B1| B1_ C1_");
}

#[test]
fn only_exact_whole_numbers_read_as_integers() {
    let bytes = book(|sheet| {
        sheet.write_row(0, 0, [12.0, -0.0, 1.5, 1e17])?.write(0, 4, true)?.write(0, 5, "a<b")?.write_with_format(
            0,
            6,
            45000,
            &Format::new().set_num_format("dd.mm"),
        )
    });
    assert_eq!(texts(&read(&bytes, &range("A1:G1"))), ["12", "0", "1.5", "1e17", "TRUE", "a<b", "date 45000"]);
}

#[test]
fn fills_resolve_to_rgb() {
    let bytes = book(|sheet| {
        for (col, colour) in (0..).zip([Color::RGB(0x99CCFF), Color::White, Color::Theme(4, 0), Color::Theme(0, 2)]) {
            sheet.write_with_format(0, col, 1, &Format::new().set_background_color(colour))?;
        }
        Ok(sheet)
    });
    assert_eq!(fills(&read(&bytes, &AUTO)), [Some(0x99CCFF), None, Some(0x4F81BD), Some(0xD9D9D9)]);
}

#[test]
fn a_merged_box_has_no_walls_inside_and_may_hold_no_value() {
    let boxed = Format::new().set_border(FormatBorder::Thick);
    let bytes = |text| book(|sheet| sheet.write(0, 0, 1)?.merge_range(0, 1, 0, 2, text, &boxed));
    assert_eq!(walls(&read(&bytes(""), &range("A1:C1"))), "A1|");
    assert!(refusal(&bytes("7"), &range("A1:C1")).contains("B1:C1"));
}

#[test]
fn hair_lines_get_a_note_unless_they_are_a_grid() {
    let hair = Format::new().set_border_right(FormatBorder::Hair);
    let bytes = book(|sheet| sheet.write_with_format(0, 0, 1, &hair)?.write_row(0, 1, [2, 3]));
    for borders in [Borders::Thick, Borders::Thin] {
        assert!(read(&bytes, &Choice { borders, ..AUTO }).notes[0].contains("hair lines"));
    }
    assert!(read(&bytes, &range("A1:B1")).notes.is_empty());
}
