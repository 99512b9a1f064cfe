//! The entries of a list: `5 4`, `5,4`, `(5, 4)` or `holes = [[5, 4], [1, 2]]`.

use gridproof_models::entry::Entry;
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::Size;
use gridproof_models::limits;
use gridproof_models::rules::Rules;
use gridproof_models::rules::list::{Column, List};

use super::cursor::Cursor;
use super::literal::{CLOSE, OPEN};
use super::tokens::integer;
use super::{named, walls};

/// Reads one list of a board.
pub(super) struct ListReader<'a, 'r> {
    rules: &'r Rules,
    list: &'r List,
    size: Size,
    pub at: Cursor<'a>,
    entries: Vec<Entry>,
    /// The rows of all rectangles so far, which is what it costs to lay them.
    rows: usize,
}

impl<'a, 'r> ListReader<'a, 'r> {
    pub fn new(rules: &'r Rules, list: &'r List, size: Size, at: Cursor<'a>) -> Self {
        // A comma is a comma here, whatever it means in the grid.
        Self { rules, list, size, at: Cursor { tokens: None, ..at }, entries: Vec::new(), rows: 0 }
    }

    /// As many entries as `count` says. With neither that nor brackets round it, the list must be last in the input.
    pub fn read(&mut self, count: Option<usize>, is_last: bool) -> Result<Vec<Entry>> {
        // After a count of 0, brackets hold whatever comes next.
        if count == Some(0) && !is_last && self.at.name().is_none() {
            return Ok(Vec::new());
        }
        self.name()?;
        let start = self.at.punctuation().word(self.at.rest);
        let inside = start.strip_prefix(OPEN).map(|inside| self.at.file.from(inside).trim_start());
        if inside.is_some_and(|inside| inside.starts_with(OPEN) || inside.starts_with(CLOSE)) {
            let close = self.open();
            while !self.closes(close) {
                self.entry()?;
            }
        } else if count.is_none() && (!is_last || self.list.count.is_some()) {
            let error = Error::input(format!("nothing shows where {} ends", self.title(self.list)));
            return Err(self.at.file.point(start, error.help("put it in brackets, or give it a count")));
        } else {
            while count != Some(self.entries.len()) && !self.is_over() {
                let written = self.entry()?;
                // With no count to check, only the lines can show that entries are longer than the rules say.
                if count.is_none() && written.contains('\n') && !written.starts_with(OPEN) {
                    return Err(self.misshapen(written));
                }
            }
        }
        match count.filter(|&count| count != self.entries.len()) {
            None => Ok(std::mem::take(&mut self.entries)),
            Some(count) => {
                let (title, found) = (self.title(self.list), self.entries.len());
                let message = format!("{title} should have {count} entries, and ends after {found}");
                Err(self.at.file.error(&self.at.rest[..0], message))
            }
        }
    }

    fn title(&self, list: &List) -> String {
        format!("the list of {}", quoted(&self.rules.kinds[usize::from(list.kind.0)]))
    }

    /// Skips the name before a list in brackets, unless it is that of another list.
    fn name(&mut self) -> Result<()> {
        let Some((name, value)) = named::split(self.at.ahead()).filter(|_| self.at.is_at_bracket()) else {
            return Ok(());
        };
        let is_named = |list: &List| {
            let kind = &self.rules.kinds[usize::from(list.kind.0)];
            name.strip_prefix(kind.as_str()).is_some_and(|plural| ["", "s", "es"].contains(&plural))
        };
        if self.rules.layout.lists.iter().any(is_named) && !is_named(self.list) {
            let error = Error::input(format!("found {}; expected {}", quoted(name), self.title(self.list)));
            return Err(self.at.file.point(name, error.help("lists come in the order of the rules")));
        }
        self.at.rest = value;
        Ok(())
    }

    /// Whether nothing follows but walls and named values.
    fn is_over(&self) -> bool {
        let ahead = self.at.ahead();
        let is_wall = || walls::is_wall(ahead.lines().next().unwrap_or_default());
        ahead.is_empty() || ahead.starts_with(char::is_alphabetic) && (self.at.name().is_some() || is_wall())
    }

    /// Takes the bracket that comes next, if one opens, and returns its partner.
    fn open(&mut self) -> Option<char> {
        let ahead = self.at.ahead();
        let (_, close) = OPEN.into_iter().zip(CLOSE).find(|&(open, _)| ahead.starts_with(open))?;
        self.at.rest = &ahead[1..];
        Some(close)
    }

    /// Takes `bracket`, if it comes next.
    fn closes(&mut self, bracket: Option<char>) -> bool {
        let rest = bracket.and_then(|bracket| self.at.ahead().strip_prefix(bracket));
        rest.inspect(|rest| self.at.rest = rest).is_some()
    }

    /// Adds the next entry, and returns its text.
    fn entry(&mut self) -> Result<&'a str> {
        let (start, from, size) = (self.at.ahead(), self.list.from, self.size);
        let (close, mut rows, mut cols, mut values) = (self.open(), [0; 2], [0; 2], Vec::new());
        for &column in &self.list.columns {
            let (value, word) = self.integer(column)?;
            let place = |what: &str, extent: usize| {
                let place = value.checked_sub(from).and_then(|place| usize::try_from(place).ok());
                place.filter(|&place| place < extent).ok_or_else(|| {
                    let last = from + extent as i64 - 1;
                    self.at.file.error(word, format!("{what} {value} is off the board; expected {from} to {last}"))
                })
            };
            match column {
                Column::Row(end) => rows[end] = place("row", size.rows)?,
                Column::Col(end) => cols[end] = place("column", size.cols)?,
                Column::Own(_) => values.push(value),
            }
        }
        let is_whole = close.is_none() || self.closes(close);
        let written = &start[..start.len() - self.at.rest.len()];
        if !is_whole {
            return Err(self.misshapen(written));
        }
        let [cell, other] = [0, usize::from(self.list.is_paired())].map(|end| size.cell(rows[end], cols[end]));
        if self.list.is_edge() && !size.sides(cell).any(|side| side == other) {
            return Err(self.at.file.error(written, "these two cells share no side, so no edge lies between them"));
        }
        self.entries.push(Entry { cell, other, values: values.into() });
        self.rows += size.offset(cell, other).rows.unsigned_abs() as usize;
        limits::within(self.entries.len(), limits::ENTRIES, "entries in a list")
            .and_then(|()| limits::within(self.rows, limits::CELLS, "rows in all rectangles of a list"))
            .map_err(|error| self.at.file.point(written, error))?;
        Ok(written)
    }

    fn misshapen(&self, entry: &str) -> Error {
        let (title, width) = (self.title(self.list), self.list.columns.len());
        self.at.file.error(entry, format!("an entry in {title} is {width} integers, and does not end here"))
    }

    fn integer(&mut self, column: Column) -> Result<(i64, &'a str)> {
        let (ahead, is_filler) = (self.at.ahead(), |c| self.at.punctuation().is_filler(c));
        let end = ahead.find(|c| is_filler(c) || OPEN.contains(&c) || CLOSE.contains(&c));
        let word = &ahead[..end.map_or(ahead.len(), |end| end.max(1))];
        self.at.rest = &ahead[word.len()..];
        let value = integer(word).unwrap_or_else(|| {
            let what = match column {
                Column::Row(_) => "a row".into(),
                Column::Col(_) => "a column".into(),
                Column::Own(own) => quoted(&self.list.fields[own]),
            };
            let found = if word.is_empty() { "the end of the input".into() } else { quoted(word) };
            Err(Error::input(format!("expected {what} in {}, an integer, and found {found}", self.title(self.list))))
        });
        value.map(|value| (value, word)).map_err(|error| self.at.file.point(word, error))
    }
}
