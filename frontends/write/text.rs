//! A board as text: header, grid, footer, list, walls.

use std::fmt::Write;

use gridproof_models::board::{self, Face};
use gridproof_models::grid::{Address, Cell, Offset};
use gridproof_models::rules::Rules;
use gridproof_models::rules::layout::{Alphabet, Layout};

use crate::puzzle::Board;

impl Board {
    /// The board in its puzzle's input layout, after a count of 1 if the rules have `input.cases`.
    ///
    /// [`Puzzle::board`](crate::Puzzle::board) reads the text back to the same board, less what only a workbook can
    /// hold: fills, and a corner other than A1.
    pub fn to_text(&self) -> String {
        input(self, false)
    }
}

/// A whole input that holds one board. It starts with a count if the rules or `cases` ask for one.
pub(crate) fn input(board: &Board, cases: bool) -> String {
    let mut text = String::from(if cases || board.rules.layout.cases.is_some() { "1\n" } else { "" });
    append(&mut text, &board.rules, &board.board);
    text
}

/// What a judge expects for that input, given the board's answer.
pub(crate) fn output(board: &Board, answer: &str) -> String {
    format!("{}{answer}\n", board.rules.layout.cases.as_deref().unwrap_or_default().replace("{case}", "1"))
}

fn append(text: &mut String, rules: &Rules, board: &board::Board) {
    let (layout, size) = (&rules.layout, board.size());
    let listed: Vec<Cell> =
        layout.list.map_or(Vec::new(), |(kind, _)| size.cells().filter(|&cell| board.face(cell).is(kind)).collect());
    // A list that was read may have named a cell twice, so its count is taken afresh.
    let value = |&param: &usize| match layout.list {
        Some((_, count)) if count == param => listed.len().to_string(),
        _ => board.params()[param].to_string(),
    };
    let line = |params: &[usize]| match params {
        [] => String::new(),
        _ => params.iter().map(value).collect::<Vec<_>>().join(" ") + "\n",
    };
    *text += &line(&layout.header);
    if let Some(alphabet) = &layout.alphabet {
        grid(text, layout, alphabet, board);
    }
    *text += &line(&layout.footer);
    for &cell in &listed {
        let (row, col) = size.position(cell);
        let _ = writeln!(text, "{} {}", row + 1, col + 1);
    }
    walls(text, board);
}

fn grid(text: &mut String, layout: &Layout, alphabet: &Alphabet, board: &board::Board) {
    let (size, faces) = (board.size(), board.faces());
    let mut tokens: Vec<String> = faces.palette.iter().map(|&face| layout.token(face)).collect();
    // In plain rows, a blank at the edge of the grid cannot be told from no cell at all.
    let is_json = alphabet.tokens.contains_key("") || size.cells().any(|cell| tokens[faces.code(cell)].is_empty());
    if is_json {
        tokens.iter_mut().for_each(|token| *token = serde_json::Value::from(token.as_str()).to_string());
    }
    let gap = match (is_json, alphabet.is_compact()) {
        (true, _) => ",",
        (false, true) => "",
        (false, false) => " ",
    };
    // A column such as 3, 100, 200, 300 would be read as a side and unspaced digits. Any program takes `+3` for 3.
    let token = |row| &tokens[faces.code(size.cell(row, 0))];
    let (side, is_column) = (size.rows - 1, size.cols == 1 && layout.header.is_empty() && !is_json);
    if is_column && side > 2 && *token(0) == side.to_string() && (1..=side).all(|row| token(row).len() == side) {
        text.push('+');
    }
    for row in 0..size.rows {
        if is_json {
            *text += if row == 0 { "[[" } else { " [" };
        }
        for col in 0..size.cols {
            *text += if col == 0 { "" } else { gap };
            *text += &tokens[faces.code(size.cell(row, col))];
        }
        if is_json {
            *text += if row + 1 == size.rows { "]]" } else { "]," };
        }
        text.push('\n');
    }
}

/// A line for each straight stretch of wall.
fn walls(text: &mut String, board: &board::Board) {
    let size = board.size();
    let name = |cell| {
        let (row, col) = size.position(cell);
        Address { row, col }
    };
    for (first, side) in board.walls() {
        let (word, along) = if side == Offset::RIGHT { ("right", Offset::DOWN) } else { ("below", Offset::RIGHT) };
        let next = |cell, way| size.step(cell, way).filter(|&next| board.closed(next, side));
        if next(first, -along).is_none() {
            let _ = match std::iter::successors(next(first, along), |&cell| next(cell, along)).last() {
                Some(last) => writeln!(text, "wall {word} {}:{}", name(first), name(last)),
                None => writeln!(text, "wall {word} {}", name(first)),
            };
        }
    }
}

/// Whether text would lose something of a face: a kind that only a fill gives it.
pub(crate) fn is_filled(layout: &Layout, face: Face) -> bool {
    let is_token = layout.alphabet.iter().any(|alphabet| alphabet.tokens.values().any(|&listed| listed == face));
    !is_token && layout.fills.iter().any(|&(_, kind)| face.is(kind))
}
