//! From the bytes of a file to boards.

mod cursor;
mod decode;
mod digits;
mod fields;
mod grid;
mod list;
mod literal;
mod margins;
mod named;
mod one_line;
mod params;
mod part_lines;
mod parts;
mod paste;
mod preamble;
mod quick;
mod ragged;
mod reading;
mod rows;
mod sheet;
mod square;
mod text;
mod tokens;
mod walls;

use gridproof_models::board::Board;
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::rules::Rules;

pub(crate) use self::decode::decode;
use self::digits::Spacing;
use self::fields::File;
pub(crate) use self::reading::Reading;
use crate::{url, workbook};

/// Boards, and what their reader should be told.
type Noted = (Vec<Board>, Vec<String>);

/// The boards in the file called `name`.
pub(crate) fn boards(rules: &Rules, name: &str, bytes: &[u8], reading: &Reading) -> Result<Noted> {
    if workbook::is_workbook(bytes) {
        let (board, notes) = sheet::read(rules, bytes, reading).map_err(|error| error.about(name))?;
        return admitted(rules, name, reading, (vec![board], notes));
    }
    let text = decode(name, bytes)?;
    if reading.sheet.is_some() {
        return Err(Error::input(format!("{name} is text, and has no sheets for --sheet to choose from")));
    }
    if url::is_url(&text) {
        if reading.cases || reading.range.is_some() {
            return Err(Error::input("a URL is one whole board, so --cases and --range do not apply"));
        }
        return admitted(rules, name, reading, (vec![url::board(rules, name, &text)?], Vec::new()));
    }
    let file = File::new(name, &text);
    if !rules.layout.parts.is_empty() {
        return admitted(rules, name, reading, parts::read(rules, file, reading)?);
    }
    // Only a text that is no board as it stands is taken for a paste. So a plain board costs nothing more, and
    // nothing in it can pass for decoration.
    written(rules, file, reading).or_else(|error| {
        let may_be_pasted = reading.range.is_none() && error.kind() == ErrorKind::Input;
        let Some((bare, notes)) = may_be_pasted.then(|| paste::strip(rules, file)).transpose()?.flatten() else {
            return Err(error);
        };
        let (boards, more) = written(rules, File { text: &bare, ..file }, reading)?;
        Ok((boards, [notes, more].concat()))
    })
}

/// The boards in a text with a word to a cell, or failing that with no spaces between cells or rows.
fn written(rules: &Rules, file: File, reading: &Reading) -> Result<Noted> {
    let read = |spacing| admitted(rules, file.name, reading, text::read(rules, file, reading, spacing)?);
    // Running out of time says nothing about the spacing.
    let is_late = |error: &Error| error.kind() == ErrorKind::Limit;
    match read(Spacing::Usual) {
        Err(usual) if !is_late(&usual) => {
            read(Spacing::Tight).map_err(|tight| if is_late(&tight) { tight } else { usual })
        }
        usual => usual,
    }
}

/// Adds the walls of `reading`, and refuses a board that the rules do not allow.
fn admitted(rules: &Rules, name: &str, reading: &Reading, (mut boards, notes): Noted) -> Result<Noted> {
    let several = boards.len() > 1;
    for (board, case) in boards.iter_mut().zip(1..) {
        reading.walls.iter().try_for_each(|wall| walls::add(board, wall).map_err(|error| error.about("--wall")))?;
        rules
            .admit(board, &reading.limits.clock())
            .map_err(|error| error.about(&if several { format!("{name}, board {case}") } else { name.into() }))?;
    }
    Ok((boards, notes))
}
