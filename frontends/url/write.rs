//! The URL of a board. What a URL cannot hold is refused, and never left out.

use gridproof_models::board::{Board, Face};
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::Size;
use gridproof_models::rules::Rules;
use gridproof_models::rules::part::Part;
use gridproof_models::rules::spelling::Spelling;
use gridproof_models::rules::url::{Clues, Code, Piece};

use super::cursor::BLANK;
use super::glossary::{Glossary, about, are_alike, cannot_hold};
use super::{address, borders, codes, read, sums};
use crate::rooms;

pub(crate) fn text(rules: &Rules, board: &Board) -> Result<String> {
    let layout = &rules.layout;
    let form = layout.url.as_ref().ok_or_else(|| Error::input("these rules have no `input.url`, to write a URL by"))?;
    let (spelling, parts, size) = (Spelling::of(rules, board), layout.spelled(), board.squares());
    let is_marked = |cell| layout.bare(board.face(cell)) != board.face(cell);
    if board.walls().next().is_some() || !layout.lists.is_empty() || board.size().cells().any(is_marked) {
        return Err(Error::input("a URL cannot hold walls, fills or the entries of `input.list`"));
    }
    if size.rows.min(size.cols) <= form.margin() {
        return Err(Error::input(format!("a URL cannot hold a board of {size}")));
    }
    let (mut text, mut rooms) = (address::write(form, size), Vec::new());
    let (mut given, mut unsaid) = (vec![None; rules.params.len()], Vec::from_iter(0..parts.len()));
    for piece in &form.pieces {
        match *piece {
            Piece::Count(param) => {
                let lacking = || Error::input(format!("a URL needs `{}` to be 0 or more", rules.params[param].name));
                let count = spelling.params[param].filter(|&count| count >= 0).ok_or_else(lacking)?;
                given[param] = Some(count);
                text += &format!("{count}/");
            }
            Piece::Side(param, less) => given[param] = Some(size.rows as i64 - i64::from(less)),
            Piece::Borders(part) => {
                rooms = rooms_of(&parts[part], &spelling.parts[part].tokens, size)?;
                borders::write(&rooms, size, &mut text);
                unsaid.retain(|&other| other != part);
            }
            Piece::Clues(ref clues) => {
                write_clues(clues, &parts, &spelling, &rooms, &mut text)?;
                unsaid.retain(|part| !clues.parts.contains(part));
            }
        }
    }
    unsaid.into_iter().try_for_each(|part| check_blank(&parts[part], &spelling.parts[part].tokens, size))?;
    check_params(rules, &spelling, given)?;
    // A link in a message loses a mark at its end.
    text.extend(text.ends_with(['.', '-', '+', '@']).then_some('/'));
    Ok(text)
}

/// The rooms that `labels` make, if borders are all there is to them.
fn rooms_of(part: &Part, labels: &[String], size: Size) -> Result<Vec<usize>> {
    if labels.is_empty() {
        return Err(Error::input(format!("a URL needs the part `{}`", part.name)));
    }
    let kinds = |label| part.sense(label).ok().map(|sense| Face::BLANK.with_kinds_of(sense.face));
    if let Some(at) = labels.iter().position(|label| kinds(label) != kinds("1")) {
        return Err(cannot_hold(part, size, at, &labels[at]));
    }
    rooms::labelled(size, labels).map_err(|at| {
        about(part, size, at, Error::input(format!("a URL cannot hold {}, a room in pieces", quoted(&labels[at]))))
    })
}

fn write_clues(clues: &Clues, parts: &[Part], spelling: &Spelling, rooms: &[usize], text: &mut String) -> Result<()> {
    let (size, first) = (spelling.size, clues.parts[0]);
    let own = |&part: &usize| Glossary { clues, part: &parts[part], size }.symbols(&spelling.parts[part].tokens);
    let symbols = clues.parts.iter().map(own).collect::<Result<Vec<_>>>()?.concat();
    let refuse =
        |at: usize, why: &str| about(&parts[first], size, at, Error::input(format!("a URL cannot hold {why}")));
    match clues.code {
        _ if clues.is_optional && symbols.iter().all(|symbol| symbol == BLANK) => {}
        Code::Sums => sums::write(symbols, size, text).map_err(|at| refuse(at, "this in the first row or column"))?,
        code if clues.is_by_room => {
            let mut own = vec![BLANK.to_owned(); rooms.iter().max().map_or(0, |last| last + 1)];
            for (at, symbol) in symbols.into_iter().enumerate().filter(|(_, symbol)| symbol != BLANK) {
                if std::mem::replace(&mut own[rooms[at]], symbol) != BLANK {
                    return Err(refuse(at, "a second clue in a room"));
                }
            }
            codes::write(code, &own, text);
        }
        code => codes::write(code, &symbols, text),
    }
    Ok(())
}

/// Refuses a part that no piece is for, unless it is as a URL would leave it.
fn check_blank(part: &Part, tokens: &[String], size: Size) -> Result<()> {
    let blank = read::unsaid(part, size)?;
    let is_lost = |&at: &usize| blank.get(at).is_none_or(|blank| !are_alike(part, blank, &tokens[at]));
    (0..tokens.len()).find(is_lost).map_or(Ok(()), |at| Err(cannot_hold(part, size, at, &tokens[at])))
}

/// Refuses a parameter that would be read back as another.
fn check_params(rules: &Rules, spelling: &Spelling, given: Vec<Option<i64>>) -> Result<()> {
    let read = read::params(rules, spelling.size, given)?;
    let Some(at) = (0..read.len()).find(|&at| read[at] != spelling.params[at]) else { return Ok(()) };
    let value = spelling.params[at].map_or("missing".into(), |value| value.to_string());
    Err(Error::input(format!("a URL cannot say that `{}` is {value}", rules.params[at].name)))
}
