//! A grid as programs write it: a list of rows, each a list of cells or a string of them.
//!
//! ```text
//! list = [head] open {item [gap]} close     any of [] () {}; a head is `vec!`, `new int[]`, `listOf`
//! item = list | string | word               gaps are commas, or white space
//! ```
//!
//! No crate reads what all the languages have in common. Whatever would have to be computed is a flaw.

use std::borrow::Cow;

use gridproof_models::error::{Error, quoted};
use gridproof_models::limits;

use super::fields::{File, is_space};
use super::named::{is_name, unindented};
use super::tokens::Tokens;

pub(super) const OPEN: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSE: [char; 3] = [']', ')', '}'];
pub(super) const QUOTES: [char; 7] = ['"', '“', '”', '„', '\'', '‘', '’'];

/// A word, a string with its quotes, or a list.
pub(super) struct Literal<'a> {
    pub text: &'a str,
    items: Option<Box<[Literal<'a>]>>,
}

impl<'a> Literal<'a> {
    pub fn items(&self) -> Option<&[Self]> {
        self.items.as_deref()
    }

    pub fn is_string(&self) -> bool {
        self.items.is_none() && self.text.starts_with(QUOTES)
    }

    /// What a word or a string stands for.
    pub fn token(&self, tokens: &Tokens) -> Cow<'a, str> {
        if !self.is_string() {
            let is_blank = ["null", "None", "nil"].contains(&self.text) && !tokens.is_listed(self.text);
            return if is_blank { "" } else { self.text }.into();
        }
        let inner = self.text.strip_prefix(QUOTES).and_then(|text| text.strip_suffix(QUOTES)).unwrap_or_default();
        if !inner.contains('\\') {
            return inner.into();
        }
        let as_json = |inner: &str| serde_json::from_str::<String>(&format!("\"{inner}\"")).ok();
        as_json(inner).or_else(|| as_json(&inner.replace("\\'", "'"))).map_or(inner.into(), Cow::Owned)
    }
}

/// Where a text stops being a grid, and what was expected there. Unlike an error, it costs nothing to make.
#[derive(Clone, Copy)]
pub(super) struct Flaw<'a>(&'a str, &'static str);

impl Flaw<'_> {
    pub fn error(self, file: File) -> Error {
        let word = self.0.split(is_space).next().unwrap_or_default();
        let found = if word.is_empty() { "the end of the input".into() } else { quoted(word) };
        file.error(word, format!("found {found} in a grid in brackets; expected {}", self.1))
    }
}

type Parsed<'a, T> = Result<T, Flaw<'a>>;

/// Whether `text` starts with a bracket that is not the puzzle's own. One that holds a string never is.
pub(super) fn opens(tokens: &Tokens, text: &str) -> bool {
    let is_own = || {
        text.starts_with(|c| tokens.lists(c))
            || text.split([' ', '\t', '\n', ',', ';']).next().is_some_and(|word| tokens.is_listed(word))
    };
    let inner = || text.trim_start_matches(|c| OPEN.contains(&c) || is_space(c));
    text.starts_with(OPEN) && (!is_own() || inner().starts_with(|c| QUOTES.contains(&c) && !tokens.uses(c)))
}

/// The rows of the grid at the start of `text`, and the text after it.
pub(super) fn rows<'a>(tokens: &Tokens, text: &'a str) -> Parsed<'a, (Vec<Literal<'a>>, &'a str)> {
    let mut parser = Parser { tokens, rest: text, is_quoted: false, cells: 0 };
    let (items, breaks) = parser.list(0)?;
    let is_flat = items.iter().all(|item| item.items.is_none());
    if is_flat && !breaks.is_empty() {
        return Ok((broken(items, &breaks), parser.rest));
    }
    if !is_flat || items.iter().all(Literal::is_string) && parser.next_row().is_none() {
        return checked(items).map(|rows| (rows, parser.rest));
    }
    // A loop prints rows one under another, with no brackets round them all.
    let mut rows = vec![parser.ended(text, items)];
    while let Some(row) = parser.next_row() {
        parser.rest = row;
        let (cells, _) = parser.list(1)?;
        rows.push(parser.ended(row, cells));
    }
    if rows.len() == 1 {
        return Err(Flaw(text, "a list of rows, not one list of cells"));
    }
    checked(rows).map(|rows| (rows, parser.rest))
}

/// Cuts `cells` into rows before each of `breaks`, as MATLAB does.
fn broken<'a>(mut cells: Vec<Literal<'a>>, breaks: &[usize]) -> Vec<Literal<'a>> {
    let row = |&start: &usize| {
        let mut row = cells.split_off(start);
        if row.len() == 1 && row[0].is_string() {
            row.remove(0)
        } else {
            Literal { text: row[0].text, items: Some(row.into()) }
        }
    };
    let mut rows: Vec<Literal> = breaks.iter().rev().chain(&[0]).map(row).collect();
    rows.reverse();
    rows
}

fn checked(rows: Vec<Literal>) -> Parsed<Vec<Literal>> {
    for row in &rows {
        match row.items().map(|cells| cells.iter().find(|cell| cell.items.is_some())) {
            None if !row.is_string() => return Err(Flaw(row.text, "a row")),
            Some(Some(list)) => return Err(Flaw(list.text, "a cell")),
            _ => {}
        }
    }
    Ok(rows)
}

/// Whether a call of `name` lists its arguments. `range(1, 4)` and `cbind(…)` do not.
pub(super) fn is_constructor(name: &str) -> bool {
    let name = name.to_lowercase();
    let makers = ["array", "list", "seq", "vector", "tuple", "of", "from"];
    ["", "c", "rbind"].contains(&&*name) || makers.iter().any(|maker| name.ends_with(maker))
}

/// `text` from the bracket of the list that it starts with, past any head.
fn past_head(text: &str) -> Option<&str> {
    let is_path = |c| is_name(c) || ".!&<>:".contains(c);
    let start = text.strip_prefix("new ").unwrap_or(text);
    let rest = start.trim_start_matches(is_path);
    if rest.starts_with('(') {
        return is_constructor(&start[..start.len() - rest.len()]).then_some(rest);
    }
    // A type in Java, C# or Go has brackets of its own, and its list has braces.
    let typed = unindented(rest.trim_start_matches(|c| is_name(c) || "[]".contains(c)));
    let is_type = typed.starts_with('{') && start[..start.len() - typed.len()].contains(char::is_alphabetic);
    if is_type {
        Some(typed)
    } else {
        Some(rest).filter(|rest| rest.starts_with(OPEN) && !start.starts_with(char::is_numeric))
    }
}

/// `text` past any calls such as `.to_vec()` or `.split("")`, which change a type and no cell.
pub(super) fn past_conversions(mut text: &str) -> &str {
    while let Some((name, rest)) =
        text.strip_prefix('.').map(|call| call.split_at(call.find(|c| !is_name(c)).unwrap_or(0)))
        && (name.starts_with("to") || ["into", "chars", "collect", "split"].contains(&name))
        && let Some(rest) = ["()", "(\"\")", "('')"].iter().find_map(|arguments| rest.strip_prefix(arguments))
    {
        text = rest;
    }
    text
}

/// Reads lists, and keeps the text after them in `rest`.
struct Parser<'a, 't> {
    tokens: &'t Tokens<'t>,
    rest: &'a str,
    /// Whether cells are in quotes, so that nothing outside them is a token.
    is_quoted: bool,
    cells: usize,
}

impl<'a> Parser<'a, '_> {
    /// The list that began at `start`, and has just ended.
    fn ended(&self, start: &'a str, items: Vec<Literal<'a>>) -> Literal<'a> {
        Literal { text: &start[..start.len() - self.rest.len()], items: Some(items.into()) }
    }

    /// The text from the list that follows the last one directly, if one does.
    fn next_row(&self) -> Option<&'a str> {
        let rest = unindented(self.rest.strip_prefix(',').unwrap_or(self.rest));
        let rest = unindented(rest.strip_prefix('\n').unwrap_or(rest));
        let is_row = rest.starts_with(OPEN) && !rest[1..].trim_start().starts_with(OPEN);
        Some(rest).filter(|rest| is_row && rest.len() < self.rest.len())
    }

    /// Skips white space and comments, and says whether a line ended.
    fn space(&mut self) -> bool {
        let mut has_break = false;
        loop {
            self.rest = unindented(self.rest);
            let is_free = |c| self.is_quoted || !self.tokens.uses(c);
            self.rest = match self.rest.as_bytes() {
                [b'\n', ..] => {
                    has_break = true;
                    &self.rest[1..]
                }
                [b'/', b'*', ..] if is_free('/') => {
                    self.rest.split_once("*/").map_or(&self.rest[self.rest.len()..], |(_, rest)| rest)
                }
                [b'#' | b'%', b',' | b']', ..] => return has_break,
                [mark @ (b'#' | b'%'), ..] | [mark @ b'/', b'/', ..] if is_free(char::from(*mark)) => {
                    &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..]
                }
                _ => return has_break,
            };
        }
    }

    /// The items of the list that comes next, and those before which a line or a `;` stands in a comma's place.
    fn list(&mut self, depth: usize) -> Parsed<'a, (Vec<Literal<'a>>, Vec<usize>)> {
        let close = OPEN.iter().zip(CLOSE).find(|pair| self.rest.starts_with(*pair.0)).map(|pair| pair.1);
        let close = close.filter(|_| depth < 3).ok_or(Flaw(self.rest, "a cell"))?;
        self.rest = &self.rest[1..];
        self.space();
        let (mut items, mut breaks, mut has_commas) = (Vec::new(), Vec::new(), None);
        while !self.rest.starts_with(close) {
            let item = self.item(depth)?;
            let is_word = item.items.is_none() && !item.is_string();
            items.push(item);
            let mut has_break = self.space();
            let mark = self.rest.chars().next().filter(|&c| c == ',' || c == ';' && depth == 0);
            if mark.is_some() {
                self.rest = &self.rest[1..];
                has_break = mark == Some(';');
                self.space();
            }
            if self.rest.starts_with(close) {
                break;
            } else if has_break && depth == 0 {
                breaks.push(items.len());
            } else if is_word && *has_commas.get_or_insert(mark.is_some()) != mark.is_some() && !self.rest.is_empty() {
                return Err(Flaw(self.rest, "commas between all cells of a row, or between none"));
            }
        }
        self.rest = past_conversions(&self.rest[1..]);
        Ok((items, breaks))
    }

    fn item(&mut self, depth: usize) -> Parsed<'a, Literal<'a>> {
        let start = self.rest;
        let ends = |c| is_space(c) || matches!(c, ',' | ';' | '[' | ']' | '(' | ')' | '{' | '}') || QUOTES.contains(&c);
        let (word, after) = start.split_at(start.find(ends).unwrap_or(start.len()));
        if ["", "b", "u", "L"].contains(&word) && after.starts_with(QUOTES) {
            return self.string(after);
        }
        if word == "new" && !self.tokens.is_listed(word) || after.starts_with(OPEN) {
            // NumPy's scalars print as calls: `np.int64(3)`.
            let is_scalar = ["np.int", "np.uint", "np.float", "np.str_"].iter().any(|head| word.starts_with(head));
            self.rest =
                past_head(start).or(is_scalar.then_some(after)).ok_or(Flaw(start, "a row or a cell, written out"))?;
            let is_call = !word.is_empty() && self.rest.starts_with('(');
            let (mut items, _) = self.list(depth + 1)?;
            let is_wrapped =
                matches!(&items[..], [only] if is_scalar || is_call && (only.is_string() || only.items.is_some()));
            return Ok(if is_wrapped { items.remove(0) } else { self.ended(start, items) });
        }
        // `1,000` is not two cells, and `010` is 8 in some languages.
        let is_padded = matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]) && !self.tokens.is_listed(word);
        if word.is_empty() || is_padded {
            return Err(Flaw(
                start,
                if is_padded { "a number with no 0 before it" } else { "a cell, or the closing bracket" },
            ));
        }
        self.rest = after;
        self.cell(word)
    }

    fn string(&mut self, text: &'a str) -> Parsed<'a, Literal<'a>> {
        let closers: &[char] = match text.chars().next() {
            Some('"') => &['"'],
            Some('\'') => &['\''],
            Some('‘' | '’') => &['‘', '’'],
            _ => &['“', '”'],
        };
        let mut is_escaped = false;
        let mut line = text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
        let end = line.find(|&(_, c)| {
            let is_end = !is_escaped && closers.contains(&c);
            is_escaped = !is_escaped && c == '\\';
            is_end
        });
        let (at, quote) = end.ok_or(Flaw(text, "a string that ends on its line"))?;
        let (string, rest) = text.split_at(at + quote.len_utf8());
        (self.rest, self.is_quoted) = (past_conversions(rest), true);
        self.cell(string)
    }

    fn cell(&mut self, text: &'a str) -> Parsed<'a, Literal<'a>> {
        self.cells += 1;
        if self.cells > limits::CELLS {
            return Err(Flaw(text, "its end, as it is past the limit on cells"));
        }
        Ok(Literal { text, items: None })
    }
}
