//! A board as cells to click on, and what a click does to its text.

use gridproof_models::error::{Error, Result};
use gridproof_models::grid::Size;
use gridproof_models::rules::Verb;
use gridproof_models::rules::alphabet::Alphabet;
use gridproof_models::rules::part::PartForm;
use gridproof_models::rules::spelling::Spelling;
use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::{Value, json};

use super::work::Work;
use crate::lab::generate::Draft;
use crate::puzzle::{Board, Puzzle};
use crate::url;

/// The longest side of a board that is drawn as buttons, and the most cells of one that is shown as text.
const SIDE: usize = 40;
const SPELLED: usize = 250_000;
/// The most tokens that are offered.
const PALETTE: usize = 32;
/// The tokens of a cell that a list does not name, and of one that it does.
const MARKS: [&str; 2] = [".", "#"];

/// A change to a board. A `site` counts a part's tokens in reading order.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Edit {
    Token {
        part: usize,
        site: usize,
        token: String,
    },
    /// Adds or removes the wall on the right of a cell, or below it.
    Wall {
        site: usize,
        below: bool,
    },
    Resize {
        rows: usize,
        cols: usize,
    },
}

/// The rules without `valid`: on the way from one start to another, a maze has two or none.
fn lenient(work: &Work) -> Result<Puzzle> {
    work.puzzle()?.with(&["input.valid=[]"])
}

/// What the page shows of its rules and its board before they are solved. A board that cannot be read has no part in
/// it.
pub(super) fn reading(work: &Work, input: &[u8]) -> Result<Value> {
    let puzzle = lenient(work)?;
    let (rules, read) = (&puzzle.rules, work.boards(&puzzle, input).ok());
    let names = rules
        .kinds
        .iter()
        .chain(rules.params.iter().map(|param| &param.name))
        .chain(rules.written.lets.keys())
        .chain(rules.written.state.keys());
    let (boards, notes) = read.unwrap_or_default();
    let board = Some(&boards[..]).and_then(|boards| <&[Board; 1]>::try_from(boards).ok()).map(|[board]| board);
    Ok(json!({
        "about": rules.about,
        "names": Vec::from_iter(names),
        "notes": notes,
        "reader": std::str::from_utf8(input).ok().filter(|_| boards.is_empty()).and_then(url::reader),
        "text": board.filter(|board| board.board.size().area() <= SPELLED).map(Board::to_text),
        "hasFills": !rules.layout.fills.is_empty(),
        "isPlacement": matches!(rules.verb, Verb::Place(_)) && rules.written.has_verb,
        "canvas": board.filter(|board| board.rows().max(board.cols()) <= SIDE).map(canvas),
    }))
}

fn canvas(board: &Board) -> Value {
    let (rules, size) = (&board.rules, board.board.squares());
    let (spelling, draft) = (Spelling::of(rules, &board.board), Draft::of(rules, &board.board));
    let part = |name: &str, form: PartForm, tokens: &[String], palette: Vec<String>| {
        let (Size { rows, cols }, is_line) = (form.extent(size), form.extent(Size { rows: 9, cols: 9 }).area() <= 10);
        json!({ "name": name, "rows": rows, "cols": cols, "isLine": is_line, "tokens": tokens, "palette": palette })
    };
    let mut parts = Vec::new();
    for (own, spelled) in rules.layout.spelled().iter().zip(&spelling.parts) {
        parts.push(part(&own.name, own.form, &spelled.tokens, palette(&own.alphabet, own.form, &spelled.tokens)));
    }
    if let Some((kind, _)) = rules.layout.marking {
        let marks = Vec::from_iter(draft.faces.iter().map(|face| MARKS[usize::from(face.is(kind))].to_owned()));
        parts.push(part(&rules.kinds[usize::from(kind.0)], PartForm::Grid, &marks, MARKS.map(String::from).into()));
    }
    let has_walls = matches!(rules.verb, Verb::Walk(_)) || board.board.walls().next().is_some();
    let (walls, is_resizable) = (has_walls.then_some(&draft.walls), draft.lists.is_empty());
    json!({ "rows": size.rows, "cols": size.cols, "parts": parts, "walls": walls, "isResizable": is_resizable })
}

/// The tokens to offer: each listed one that means something new, and then those in use, or the digits.
fn palette(alphabet: &Alphabet, form: PartForm, used: &[String]) -> Vec<String> {
    let listed = alphabet.tokens.values().map(|&face| alphabet.token(face));
    let digits = (0..10).filter(|_| alphabet.numbers.is_some()).map(|digit| digit.to_string());
    let others = used.iter().filter(|token| form == PartForm::Labels || token.parse::<i64>().is_err()).cloned();
    IndexSet::<String>::from_iter(listed.chain(digits).chain(others)).into_iter().take(PALETTE).collect()
}

impl Edit {
    /// The text of the board in `input`, so changed.
    pub fn apply(self, work: &Work, input: &[u8]) -> Result<Value> {
        let puzzle = lenient(work)?;
        let (rules, board) = (&puzzle.rules, work.board(&puzzle, input)?);
        let (layout, mut draft, missing) =
            (&rules.layout, Draft::of(rules, &board.board), || Error::input("the board has no such cell"));
        match self {
            Self::Wall { site, below } => draft.walls.get_mut(site).ok_or_else(missing)?[usize::from(below)] ^= true,
            Self::Resize { rows, cols } => resize(&puzzle, &mut draft, rows, cols)?,
            Self::Token { part, site, token } if !layout.parts.is_empty() => {
                *draft.parts.get_mut(part).and_then(|tokens| tokens.get_mut(site)).ok_or_else(missing)? =
                    token.trim().into();
            }
            Self::Token { part, site, token } => {
                let (face, mark) =
                    (draft.faces.get_mut(site).ok_or_else(missing)?, layout.marking.map(|marking| marking.0));
                let is_marked = mark.is_some_and(|kind| face.is(kind));
                let (bare, is_marked) = match layout.alphabet.as_ref().filter(|_| part == 0) {
                    Some(alphabet) => {
                        (alphabet.sense(token.trim())?.ok_or_else(|| alphabet.unknown(&token))?.face, is_marked)
                    }
                    None => (layout.bare(*face), token == MARKS[1]),
                };
                *face = mark.filter(|_| is_marked).map_or(bare, |kind| bare.with(kind));
            }
        }
        let edited = puzzle.holding(draft.board(rules)?);
        if !layout.fills.is_empty()
            && board.board.faces().palette.iter().any(|&face| crate::write::text::is_filled(layout, face))
        {
            return Err(Error::input("this board has coloured cells, which an edit here would lose")
                .help("change it in the spreadsheet"));
        }
        Ok(json!({ "text": edited.to_text() }))
    }
}

/// Cuts rows and columns off the end, or adds plain ones. A board that must be square stays so.
fn resize(puzzle: &Puzzle, draft: &mut Draft, rows: usize, cols: usize) -> Result<()> {
    let (layout, old) = (&puzzle.rules.layout, draft.size);
    let side = if rows == old.rows { cols } else { rows };
    let (rows, cols) = if layout.rows.is_some() && layout.rows == layout.cols { (side, side) } else { (rows, cols) };
    let new = Size::checked(rows.min(SIDE) as i64, cols.min(SIDE) as i64)?;
    fn resized<T: Clone>(items: &[T], [old, new]: [Size; 2], plain: Option<T>) -> Vec<T> {
        let item = |(row, col): (usize, usize)| match &plain {
            Some(plain) if row >= old.rows || col >= old.cols => plain.clone(),
            _ => items[row.min(old.rows - 1) * old.cols + col.min(old.cols - 1)].clone(),
        };
        (0..new.area()).map(|at| item((at / new.cols, at % new.cols))).collect()
    }
    let plainest = |alphabet: &Alphabet| {
        alphabet.nothing().and_then(|token| alphabet.tokens.get(token)).or(alphabet.tokens.values().next()).copied()
    };
    let plain = layout.alphabet.as_ref().map_or(Some(Default::default()), |alphabet| {
        plainest(alphabet).filter(|face| alphabet.numbers.is_none() || face.value().is_none())
    });
    (draft.faces, draft.walls) =
        (resized(&draft.faces, [old, new], plain), resized(&draft.walls, [old, new], Some([false; 2])));
    for (part, tokens) in layout.parts.iter().zip(&mut draft.parts).filter(|(_, tokens)| !tokens.is_empty()) {
        // A room runs on into the new cells.
        let plain = part
            .alphabet
            .nothing()
            .filter(|_| part.form != PartForm::Labels && !part.form.is_lists())
            .map(String::from);
        *tokens = resized(tokens, [old, new].map(|size| part.form.extent(size)), plain);
    }
    draft.size = new;
    Ok(())
}
