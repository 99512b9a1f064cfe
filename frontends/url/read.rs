//! The board that a URL holds.

use gridproof_models::board::Board;
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::Size;
use gridproof_models::rules::Rules;
use gridproof_models::rules::part::Part;
use gridproof_models::rules::spelling::{Spelled, Spelling};
use gridproof_models::rules::url::{Clues, Code, Piece};

use super::cursor::{BLANK, Cursor};
use super::glossary::Glossary;
use super::{address, borders, codes, sums};

/// The board of the URL that is the `text` of `file`.
pub(crate) fn board(rules: &Rules, file: &str, text: &str) -> Result<Board> {
    // Some sites escape the whole of a link that passes through them. Elsewhere `%` is a character of the board.
    let is_escaped = text.split_once('?').is_some_and(|(_, query)| !query.contains('/'));
    let unescaped = is_escaped.then(|| percent_encoding::percent_decode_str(text).decode_utf8_lossy());
    let text = unescaped.as_deref().unwrap_or(text);
    let mut cursor = Cursor { file, text, rest: text };
    let (form, size) = address::read(rules, &mut cursor)?;
    cursor.rest = cursor.rest.trim_end_matches('/');

    let parts = rules.layout.spelled();
    let (mut given, mut tokens, mut rooms) = (vec![None; rules.params.len()], vec![None; parts.len()], Vec::new());
    for piece in &form.pieces {
        match *piece {
            Piece::Count(param) => given[param] = Some(cursor.count(&quoted(&rules.params[param].name))?),
            Piece::Side(param, less) => given[param] = Some(size.rows as i64 - i64::from(less)),
            Piece::Borders(part) => {
                rooms = borders::read(&mut cursor, size)?;
                tokens[part] = Some(rooms.iter().map(|room| (room + 1).to_string()).collect());
            }
            Piece::Clues(ref clues) => {
                let own = read_clues(clues, &parts, size, &rooms, &mut cursor)?;
                clues.parts.iter().zip(own).for_each(|(&part, own)| tokens[part] = Some(own));
            }
        }
    }
    if !cursor.rest.is_empty() {
        let found = quoted(cursor.rest);
        return Err(cursor.error(cursor.rest, format!("found {found} after a board of {size}; expected the URL's end")));
    }
    let spelled =
        |(part, tokens): (&Part, Option<_>)| Ok(Spelled::new(part, tokens.map_or_else(|| unsaid(part, size), Ok)?));
    let spelling = parts.iter().zip(tokens).map(spelled).collect::<Result<_>>();
    let spelling = spelling.and_then(|parts| Ok(Spelling { size, params: params(rules, size, given)?, parts }));
    spelling.and_then(|spelling| spelling.board(rules)).map_err(|error| error.about(file))
}

/// The tokens of each part of `clues`. The clue of a room is in its first cell.
fn read_clues(
    clues: &Clues,
    parts: &[Part],
    size: Size,
    rooms: &[usize],
    cursor: &mut Cursor,
) -> Result<Vec<Vec<String>>> {
    let glossaries: Vec<_> = clues.parts.iter().map(|&part| Glossary { clues, part: &parts[part], size }).collect();
    let count = glossaries.iter().map(Glossary::count).sum();
    let symbols = match clues.code {
        _ if clues.is_optional && cursor.rest.is_empty() => vec![BLANK.into(); count],
        Code::Sums => sums::read(cursor, size)?,
        code if clues.is_by_room => {
            let mut own = codes::read(code, cursor, rooms.iter().max().map_or(0, |last| last + 1))?;
            rooms.iter().map(|&room| std::mem::replace(&mut own[room], BLANK.into())).collect()
        }
        code => codes::read(code, cursor, count)?,
    };
    let mut rest = &symbols[..];
    let tokens = |glossary: &Glossary| glossary.tokens(rest.split_off(..glossary.count()).unwrap_or_default());
    glossaries.iter().map(tokens).collect::<Result<_>>().map_err(|error| error.about(cursor.file))
}

/// The tokens of a part that a URL says nothing of.
pub(super) fn unsaid(part: &Part, size: Size) -> Result<Vec<String>> {
    match part.alphabet.nothing() {
        _ if part.is_optional => Ok(Vec::new()),
        Some(nothing) => Ok(vec![nothing.into(); part.form.extent(size).area()]),
        None => Err(Error::input(format!("`input.url` has no piece for `{}`, which cannot be blank", part.name))),
    }
}

/// The value of each parameter, if a URL has `given` these.
pub(super) fn params(rules: &Rules, size: Size, mut given: Vec<Option<i64>>) -> Result<Vec<Option<i64>>> {
    let layout = &rules.layout;
    for (param, side) in [(layout.rows, size.rows as i64), (layout.cols, size.cols as i64)] {
        let Some(param) = param else { continue };
        if let Some(other) = given[param].or(rules.params[param].pinned).filter(|&other| other != side) {
            return Err(Error::input(format!("the board is {size}, but `{}` is {other}", rules.params[param].name)));
        }
        given[param] = Some(side);
    }
    let may_be_missing = |at: usize| layout.has_short_header && layout.header.last() == Some(&at);
    let value = |(at, given): (usize, Option<i64>)| match &rules.params[at] {
        param if param.pinned.or(given).or(param.default).is_none() && !may_be_missing(at) => {
            Err(Error::input(format!("a URL does not hold `{}`", param.name))
                .help(format!("add --set {}=…", param.name)))
        }
        param => Ok(param.pinned.or(given).or(param.default)),
    };
    given.into_iter().enumerate().map(value).collect()
}
