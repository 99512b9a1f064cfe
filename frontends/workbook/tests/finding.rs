use rust_xlsxwriter::{Format, FormatBorder, Formula, Workbook, Worksheet};

use super::*;

#[derive(Clone, Copy)]
enum Put {
    Numbers,
    Framed,
    Formulas,
    Text(&'static str),
    /// Numbers with a wall below them.
    Underlined,
}
use Put::*;

fn draw(sheet: &mut Worksheet, layers: &[(&str, Put)]) {
    for &(area, put) in layers {
        let area: Area = area.parse().unwrap();
        for at in area.addresses() {
            let line = |on| if on { FormatBorder::Medium } else { FormatBorder::None };
            let framed = matches!(put, Framed);
            let format = Format::new()
                .set_border_left(line(framed && at.col == area.first.col))
                .set_border_right(line(framed && at.col == area.last.col))
                .set_border_top(line(framed && at.row == area.first.row))
                .set_border_bottom(line(framed && at.row == area.last.row || matches!(put, Underlined)));
            let (row, col) = (at.row as u32, at.col as u16);
            match put {
                Numbers | Framed | Underlined => {
                    sheet.write_with_format(row, col, (row * 37 + u32::from(col) * 11) % 90 + 1, &format)
                }
                Formulas => sheet.write(row, col, Formula::new("=1+1").set_result("2")),
                Text("") => Ok(sheet.clear_cell(row, col)),
                Text(text) => sheet.write(row, col, text),
            }
            .unwrap();
        }
    }
}

fn book(layers: &[(&str, Put)]) -> Vec<u8> {
    xlsx::book(|sheet| {
        draw(sheet, layers);
        Ok(sheet)
    })
}

#[track_caller]
fn finds(expected: &str, layers: &[(&str, Put)]) -> Table {
    let table = read(&book(layers), &AUTO);
    assert_eq!(table.area.to_string(), expected);
    table
}

#[test]
fn small_tables_serve_when_there_is_nothing_else() {
    finds("C3:D4", &[("C3:D4", Text("K"))]);
    finds("A2:T2", &[("A1", Text("Title")), ("A2:T2", Numbers)]);
    finds("A1", &[("A1", Numbers)]);
}

#[test]
fn working_tables_and_notes_are_left_out() {
    finds("A9:F14", &[("A1:F8", Formulas), ("A9:F14", Numbers), ("G9:L14", Formulas)]);
    finds("C4:H9", &[("A1:B2", Numbers), ("C4:H9", Numbers)]);
    finds("A6:T25", &[("A1:D4", Numbers), ("A6:T25", Numbers)]);
    let table = finds("A1:F6", &[("A1:F6", Numbers), ("G1:Z1", Numbers), ("B7:B20", Numbers)]);
    assert!(table.notes[0].contains("left out 2 values"), "{:?}", table.notes);
}

#[test]
fn sentinels_and_labels_are_left_out() {
    finds("B2:G7", &[("A1:G7", Text("0")), ("B2:G7", Numbers)]);
    finds("A1:F6", &[("A1:G7", Text("-1000")), ("A1:F6", Numbers)]);
    finds("B2:G7", &[("A1:H8", Numbers), ("B2:G7", Framed)]);
    finds("B2:G7", &[("B2:G13", Numbers), ("B2:G7", Framed)]);
    finds("A1:F6", &[("A1:R6", Numbers), ("A1:F6", Framed)]);
    let numbers = [("A1", "1"), ("A2", "2"), ("A3", "3"), ("A4", "4"), ("A5", "5"), ("A6", "6")];
    finds("B1:G6", &[&numbers.map(|(at, text)| (at, Text(text)))[..], &[("B1:G6", Numbers)]].concat());
    assert!(finds("A1:F5", &[("A1:F5", Numbers), ("A6:F6", Text("25 kg"))]).notes[0].contains("left out 6 values"));
    let labels = [("B1", "1"), ("C1", "2"), ("D1", "3"), ("A2", "1"), ("A3", "2"), ("A4", "3")];
    finds("B2:D4", &[&labels.map(|(at, text)| (at, Text(text)))[..], &[("B2:D4", Numbers)]].concat());
}

#[test]
fn blanks_odd_formulas_and_long_walls_stay_inside() {
    finds("A1:F6", &[("A1:F6", Numbers), ("C3:D4", Text("")), ("A1", Formulas), ("E5", Text("x"))]);
    assert_eq!(finds("A1:F6", &[("A1:F6", Numbers), ("A5:F5", Underlined)]).walls.len(), 6);
    finds("B2:K11", &[("B2:K6", Framed), ("B7:K11", Framed), ("C3:J10", Text(""))]);
}

#[test]
fn a_short_row_above_is_the_heading() {
    assert_eq!(finds("A2:D5", &[("A1:C1", Text("4")), ("A2:D5", Text("K"))]).heading, ["4", "4", "4"]);
    assert_eq!(finds("A2:C4", &[("A1", Text("3")), ("A2:C4", Text("K"))]).heading, ["3"]);
}

#[test]
fn the_first_of_like_tables_is_read_and_the_others_are_named() {
    assert!(finds("A2:E6", &[("A2:E6", Numbers), ("G1:K5", Numbers)]).notes[0].contains("G1:K5"));
}

#[test]
fn a_real_doubt_is_refused_with_the_candidates() {
    let refused = |layers: &[(&str, Put)], names: &[&str]| {
        let message = refusal(&book(layers), &AUTO);
        assert!(names.iter().all(|name| message.contains(name)), "{message}");
    };
    refused(&[("A1:D4", Numbers), ("A6:J15", Numbers)], &["A1:D4", "A6:J15"]);
    refused(&[("A1:F1", Numbers), ("A3:F8", Numbers)], &["empty row", "A3:F8", "A1:F1"]);
    refused(&[("A1:F6", Numbers), ("H1:I6", Numbers)], &["empty row", "A1:F6", "H1:I6"]);
    refused(&[("A1:F6", Formulas), ("A1:B1", Numbers)], &["formulas", "A1:F6"]);
    refused(&[("A1:J10", Numbers), ("B5:F5", Formulas)], &["formulas", "A1:J10"]);
    refused(&[("A1", Numbers), ("C2", Numbers), ("E5", Numbers)], &["A1:E5"]);
    refused(&[("A1", Text("hello"))], &["no table", "Sheet1"]);
}

#[test]
fn hidden_and_empty_sheets_are_passed_over_unless_named() {
    let mut book = Workbook::new();
    draw(book.add_worksheet().set_name("Old").unwrap().set_hidden(true), &[("A1:E5", Numbers)]);
    book.add_worksheet().set_active(true);
    draw(book.add_worksheet().set_name("Task").unwrap(), &[("B2:F6", Numbers)]);
    let bytes = book.save_to_buffer().unwrap();
    let named = |name| Choice { sheet: Some(name), ..AUTO };
    for (choice, sheet) in [(AUTO, "Task"), (range("B2:C3"), "Task"), (named("old"), "Old"), (named("3"), "Task")] {
        assert_eq!(read(&bytes, &choice).sheet, sheet);
    }
    assert!(refusal(&bytes, &named("Tsak")).contains("did you mean `Task`"));
}
