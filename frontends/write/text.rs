//! A board as text: header, grid, footer, lists, walls.

use std::fmt::Write;

use gridproof_models::board::{self, Face};
use gridproof_models::error::{Error, Result};
use gridproof_models::grid::{Address, Offset};
use gridproof_models::id::ListId;
use gridproof_models::rules::Rules;
use gridproof_models::rules::layout::{Alphabet, Layout};

use super::parts;
use super::style::{Form, Style};
use crate::puzzle::Board;
use crate::url;

impl Board {
    /// The board in its puzzle's input layout, as the only case if the rules have several.
    ///
    /// [`Puzzle::board`](crate::Puzzle::board) reads the text back to the same board, less what only a workbook can
    /// hold: fills, and a corner other than A1.
    pub fn to_text(&self) -> String {
        let mut text = opening(&self.rules.layout, false, 1);
        append(&mut text, &self.rules, &self.board, self.rules.layout.has_cases(), None);
        text + &closing(&self.rules.layout)
    }

    /// The board as a puzz.link URL, which [`Puzzle::board`](crate::Puzzle::board) reads as well.
    ///
    /// ```
    /// let board = gridproof::Puzzle::builtin("akari")?.board("2 3\n- 1 -\n- - x")?;
    /// assert_eq!(board.to_url()?, "https://puzz.link/p?akari/3/2/gbg./");
    /// # Ok::<(), gridproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rules have no `input.url`, or the board has something that their URLs cannot hold.
    pub fn to_url(&self) -> Result<String> {
        url::text(&self.rules, &self.board)
    }
}

/// A whole input that holds these boards. It ends as the rules say, or starts with a count if they or the `form` ask
/// for one.
pub(crate) fn input(boards: &[&Board], form: Form) -> Result<String> {
    let layout = &boards[0].rules.layout;
    let mut text = opening(layout, form.cases, boards.len());
    for board in boards {
        if !append(&mut text, &board.rules, &board.board, form.cases || layout.has_cases(), form.style) {
            let error =
                Error::input("this layout cannot hold every token of the board: a blank, or one of two characters");
            return Err(error.help("use another --layout, or narrow the values, as in --set 'value=[0,9]'"));
        }
    }
    Ok(text + &closing(layout))
}

fn opening(layout: &Layout, cases: bool, count: usize) -> String {
    if (cases || layout.cases.is_some()) && layout.until.is_none() { format!("{count}\n") } else { String::new() }
}

fn closing(layout: &Layout) -> String {
    layout.until.iter().filter(|line| !line.is_empty()).map(|line| format!("{line}\n")).collect()
}

/// What stands before the answer of the board with this place in its input.
pub(crate) fn prefix(rules: &Rules, place: usize) -> String {
    rules.layout.cases.as_deref().unwrap_or_default().replace("{case}", &(place + 1).to_string())
}

/// What a judge expects for that board, given its answer.
pub(crate) fn output(board: &Board, place: usize, answer: &str) -> String {
    format!("{}{answer}\n", prefix(&board.rules, place))
}

/// Adds a board to `text`, and says whether the `style` could hold its tokens.
fn append(text: &mut String, rules: &Rules, board: &board::Board, among_cases: bool, style: Option<Style>) -> bool {
    let layout = &rules.layout;
    if !layout.parts.is_empty() {
        let fits = parts::append(text, rules, board, style.unwrap_or(Style::Spaced));
        walls(text, board);
        return fits;
    }
    // `--set` may have given a count another meaning than the length of its list.
    let value = |&param: &usize| match layout.lists.iter().position(|list| list.count == Some(param)) {
        Some(list) => board.entries(ListId::new(list)).len().to_string(),
        None => board.params()[param].to_string(),
    };
    let line = |params: &[usize]| match params {
        [] => String::new(),
        _ => params.iter().map(value).collect::<Vec<_>>().join(" ") + "\n",
    };
    *text += &line(&layout.header);
    let mut fits = true;
    if let Some(alphabet) = &layout.alphabet {
        match style {
            Some(style) => fits = styled(text, layout, board, style),
            None => grid(text, layout, alphabet, board),
        }
        if layout.has_open_list() && (layout.rows.is_none() || layout.cols.is_none()) {
            text.push('\n');
        }
    }
    *text += &line(&layout.footer);
    for (id, list) in ListId::all(layout.lists.len()).zip(&layout.lists) {
        *text += &line(list.count.filter(|_| list.leads_with_count).as_slice());
        let entries = board.entries(id).iter().map(|entry| list.written(entry, board.size()));
        let entries = entries.map(|entry| Vec::from_iter(entry.map(|value| value.to_string())));
        // Only brackets can end a list that has no count, if anything is to follow it.
        if list.count.is_none() && (among_cases || id.index() + 1 < layout.lists.len()) {
            let _ =
                writeln!(text, "[{}]", Vec::from_iter(entries.map(|entry| format!("[{}]", entry.join(",")))).join(","));
        } else {
            text.extend(entries.map(|entry| entry.join(list.separator) + "\n"));
        }
    }
    walls(text, board);
    fits
}

fn styled(text: &mut String, layout: &Layout, board: &board::Board, style: Style) -> bool {
    let (size, faces) = (board.size(), board.faces());
    let tokens: Vec<_> =
        faces.palette.iter().map(|&face| (!layout.is_padding(face)).then(|| layout.token(face))).collect();
    let tokens = &tokens;
    let row = |row| (0..size.cols).map_while(move |col| tokens[faces.code(size.cell(row, col))].as_deref());
    style.append(text, (0..size.rows).map(row))
}

fn grid(text: &mut String, layout: &Layout, alphabet: &Alphabet, board: &board::Board) {
    let (size, faces) = (board.size(), board.faces());
    let mut tokens: Vec<String> = faces.palette.iter().map(|&face| layout.token(face)).collect();
    let pads: Vec<bool> = faces.palette.iter().map(|&face| layout.is_padding(face)).collect();
    let is_blank = |code: usize| tokens[code].is_empty() && !pads[code];
    // In plain rows, a blank at the edge of the grid cannot be told from no cell at all.
    let is_json = alphabet.tokens.contains_key("") || size.cells().any(|cell| is_blank(faces.code(cell)));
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
        for col in (0..size.cols).take_while(|&col| !pads[faces.code(size.cell(row, col))]) {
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

/// Whether text can hold the padding of a board: it ends its row, no row is all of it, and some row has none.
pub(crate) fn can_pad(layout: &Layout, board: &board::Board) -> bool {
    let size = board.size();
    let pads = |row| (0..size.cols).map(move |col| layout.is_padding(board.face(size.cell(row, col))));
    layout.padding.is_none()
        || (0..size.rows).all(|row| pads(row).is_sorted() && pads(row).next() == Some(false))
            && (0..size.rows).any(|row| pads(row).next_back() == Some(false))
}

/// Whether text would lose something of a face: a kind that only a fill gives it.
pub(crate) fn is_filled(layout: &Layout, face: Face) -> bool {
    let is_token = layout.alphabet.iter().any(|alphabet| alphabet.tokens.values().any(|&listed| listed == face));
    !is_token && layout.fills.iter().any(|&(_, kind)| face.is(kind))
}
