//! Tests on workbooks that are built here.

mod damage;
mod finding;
mod ods;
mod outline;
mod parts;
mod xls;
mod xlsx;

use std::io::{Cursor, Write};

use gridproof_models::board::Board;

use super::*;

fn is_token(text: &str) -> bool {
    text == "K" || text.parse::<f64>().is_ok()
}

const AUTO: Choice = Choice {
    sheet: None,
    range: None,
    borders: Borders::Thick,
    is_token: &is_token,
    plays_on_blanks: false,
    course: Course::Free,
};

fn range(area: &str) -> Choice<'static> {
    Choice { range: Some(area.parse().unwrap()), ..AUTO }
}

#[track_caller]
fn read(bytes: &[u8], choice: &Choice) -> Table {
    assert!(is_workbook(bytes));
    table(bytes, choice).unwrap()
}

#[track_caller]
fn refusal(bytes: &[u8], choice: &Choice) -> String {
    table(bytes, choice).unwrap_err().to_string()
}

fn texts(table: &Table) -> Vec<&str> {
    table.entries.iter().map(|entry| entry.text.as_str()).collect()
}

fn fills(table: &Table) -> Vec<Option<u32>> {
    let shown = |fill| if let Fill::Colour { shown, .. } = fill { shown } else { panic!("a colour is unknown") };
    table.entries.iter().map(|entry| entry.fill.map(shown)).collect()
}

/// The board and the notes that `bytes` give a walk with these further `rules`.
fn board(rules: &str, bytes: &[u8]) -> Result<(Board, String)> {
    let rules = format!("answer = '{{max}}'\ninput.cells = 'numbers'\nwalk.gain = 'value'\n{rules}");
    let puzzle = crate::Puzzle::from_toml(&rules).unwrap();
    let (mut boards, notes) = crate::read::boards(&puzzle.rules, "book", bytes, &Default::default())?;
    Ok((boards.remove(0), notes.join("\n")))
}

const ROBOT: &str = "walk.start = 'top_left'\nwalk.moves = ['right', 'down']\nwalk.end = 'stuck'\n";

/// `A1|` is a wall to the right of A1, and `A1_` one below it.
fn walls(table: &Table) -> String {
    let name = |&(at, side): &(Address, Offset)| format!("{at}{}", if side == Offset::RIGHT { '|' } else { '_' });
    table.walls.iter().map(name).collect::<Vec<_>>().join(" ")
}

fn zipped(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// UTF-16 with a byte order mark, and each unit in the given `order`.
fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(order).collect()
}

fn compound(name: &str, stream: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    file.create_stream(name).unwrap().write_all(stream).unwrap();
    file.flush().unwrap();
    file.into_inner().into_inner()
}
