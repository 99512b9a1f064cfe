//! Boards as text: a count of cases, and for each a header, a grid, a footer, a list of cells, and walls.

use gridproof_models::board::{Board, Codes, Face, Faces};
use gridproof_models::cell_set::CellSet;
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::Size;
use gridproof_models::limits;
use gridproof_models::rules::{Rules, Verb};

use super::digits::{Spacing, Verdict};
use super::fields::{File, Punctuation};
use super::grid::{Grid, GridReader};
use super::params::Params;
use super::preamble::Preamble;
use super::reading::Reading;
use super::tokens::{Tokens, integer};
use super::{literal, named, square, walls};

pub(super) fn read(
    rules: &Rules,
    file: File,
    reading: &Reading,
    spacing: Spacing,
) -> Result<(Vec<Board>, Vec<String>)> {
    let tokens = rules.layout.alphabet.as_ref().map(Tokens::new);
    let has_cases = reading.cases || rules.layout.cases.is_some();
    let Preamble { rest, has_labels, digits, notes } = match reading.range {
        None => Preamble::read(rules, file, tokens.as_ref(), has_cases),
        Some(_) => Preamble { rest: file.text, ..Preamble::default() },
    };
    let mut reader = Reader { rules, reading, file, tokens: tokens.as_ref(), spacing, rest, has_labels, digits, notes };
    let boards = if has_cases { reader.cases_or_one()? } else { vec![reader.only_board()?] };
    reader.notes.extend(tokens.iter().flat_map(Tokens::notes));
    Ok((boards, reader.notes))
}

#[derive(Clone)]
struct Reader<'a> {
    rules: &'a Rules,
    reading: &'a Reading,
    file: File<'a>,
    tokens: Option<&'a Tokens<'a>>,
    spacing: Spacing,
    /// The text not yet read.
    rest: &'a str,
    /// Whether each row begins with its number.
    has_labels: bool,
    /// The size of a table of unspaced digits, if a line above it gave that.
    digits: Option<Size>,
    notes: Vec<String>,
}

/// An integer that no parameter has taken, and where it stands.
type Spare<'a> = (i64, &'a str);

impl<'a> Reader<'a> {
    fn punctuation(&self) -> Punctuation<'a> {
        Punctuation(self.tokens)
    }

    /// The text from the next word on.
    fn ahead(&self) -> &'a str {
        self.file.from(self.punctuation().word(self.rest))
    }

    /// The name that comes next, as in `k = 5`.
    fn name(&self) -> Option<&'a str> {
        named::split(self.ahead()).map(|(name, _)| name)
    }

    /// The text from its first bracket on, if a grid in brackets comes next. It may have a name.
    fn literal(&self) -> Option<&'a str> {
        let tokens = self.tokens?;
        let named = named::split(self.ahead()).filter(|_| !tokens.lists('='));
        Some(named.map_or(self.ahead(), |(_, value)| value.trim_start())).filter(|text| literal::opens(tokens, text))
    }

    /// Whether what comes next is written as in a program, where values have names and a grid shows its size.
    fn is_code(&self) -> bool {
        self.name().is_some() || self.literal().is_some()
    }

    /// The next word as an integer, which may be written `name = 5`.
    fn integer(&mut self, what: &str) -> Result<(i64, &'a str)> {
        let word = self.punctuation().word(named::split(self.ahead()).map_or(self.ahead(), |(_, value)| value));
        self.rest = self.file.after(word);
        let found = || if word.is_empty() { "the end of the input".into() } else { quoted(word) };
        let value = integer(word)
            .unwrap_or_else(|| Err(Error::input(format!("expected {what}, an integer, and found {}", found()))));
        value.map(|value| (value, word)).map_err(|error| self.file.point(word, error))
    }

    /// Reads the integers on one side of the grid. One with a parameter's name goes to it, and the others go to those
    /// of `order` that are left. With `is_open`, it goes on while names do, and returns the values that are over.
    fn values(&mut self, order: &[usize], is_open: bool, params: &mut Params) -> Result<Vec<Spare<'a>>> {
        let is_open = is_open && !self.tokens.is_some_and(|tokens| tokens.lists('='));
        let mut spare = Vec::new();
        while self.literal().is_none() {
            let due = order.iter().filter(|&&param| params.given[param].is_none()).nth(spare.len());
            let (start, name) = (self.punctuation().word(self.rest), self.name());
            let what = match (name, due) {
                (Some(name), _) if is_open || due.is_some() => name,
                (None, Some(&param)) => &self.rules.params[param].name,
                _ => break,
            };
            let (value, _) = self.integer(&quoted(what))?;
            match name.and_then(|name| params.find(name)) {
                Some(param) if *params.given[param].get_or_insert(value) != value => {
                    return Err(self.file.error(start, format!("{} is given two values", quoted(what))));
                }
                Some(_) => {}
                None => spare.push((value, start)),
            }
        }
        let mut spare = spare.into_iter();
        for &param in order {
            params.given[param] = params.given[param].or_else(|| spare.next().map(|(value, _)| value));
        }
        Ok(spare.collect())
    }

    /// Refuses a value that the puzzle has no use for, unless it is a side of a grid in brackets.
    fn refuse_spare(&self, spare: &[Spare<'a>], size: Option<Size>) -> Result<()> {
        let is_side = |value: i64| size.is_some_and(|size| [size.rows as i64, size.cols as i64].contains(&value));
        let Some(&(_, word)) = spare.iter().find(|spare| !is_side(spare.0)) else { return Ok(()) };
        let name = named::split(self.file.from(word)).map_or(word, |(name, _)| name);
        let error = self.file.error(word, format!("{} is not an input of this puzzle", quoted(name)));
        Err(if self.rules.params.is_empty() {
            error
        } else {
            error.suggest(name, self.rules.params.iter().map(|param| &param.name))
        })
    }

    fn end(&self, expected: &str) -> Result<()> {
        match self.punctuation().word(self.rest) {
            "" => Ok(()),
            word => Err(self
                .file
                .error(word, format!("found {} after {expected}; expected the end of the input", quoted(word)))),
        }
    }

    /// The cases, or one board that was pasted from a program and so has no count before it.
    fn cases_or_one(&mut self) -> Result<Vec<Board>> {
        let start = self.clone();
        match self.cases() {
            Err(_) if start.is_code() => {
                *self = start;
                self.only_board().map(|board| vec![board])
            }
            cases => cases,
        }
    }

    fn cases(&mut self) -> Result<Vec<Board>> {
        let (count, word) = self.integer("the number of cases")?;
        if count < 0 {
            return Err(self.file.error(word, "the number of cases cannot be negative"));
        }
        let (mut boards, mut cells) = (Vec::new(), 0);
        for case in 0..count {
            if self.punctuation().word(self.rest).is_empty() {
                return Err(self.file.error(word, format!("the input promises {count} cases, and ends after {case}")));
            }
            boards.push(self.board(true, true)?);
            cells += boards[boards.len() - 1].size().area() + 50;
            limits::within(cells, 4 * limits::CELLS, "cells in all cases together")
                .map_err(|error| error.about(self.file.name))?;
        }
        self.end(&counted(boards.len(), "case")).map(|()| boards)
    }

    /// The board that is all the text, whose header may be left out where it says nothing new.
    fn only_board(&mut self) -> Result<Board> {
        let (header, punctuation) = (&self.rules.layout.header, self.punctuation());
        let attempt = |has_header| {
            let mut reader = self.clone();
            let board = reader.board(has_header, false)?;
            reader.end(&format!("a board of {}", board.size())).map(|()| (board, reader))
        };
        let mut lines = punctuation.lines(self.rest);
        let (first, has_second) = (lines.next().unwrap_or(&self.rest[..0]), lines.next().is_some());
        let starts_with_number = matches!(integer(punctuation.word(first)), Some(Ok(1..)));
        // A line that looks just like the header is the header, and so is the start of a board on one line.
        let is_header = self.spacing == Spacing::Usual
            && (punctuation.is_header(first, header.len()) || starts_with_number && !has_second);
        let may_lack = self.literal().is_none()
            && !header.is_empty()
            && (self.name().is_some() || !is_header && Params::new(self.rules).can_spare(header));
        let (board, reader) = match (attempt(self.reading.range.is_none()), may_lack.then(|| attempt(false))) {
            (Ok((with, _)), Some(Ok((without, _))))
                if self.reading.range.is_none() && with.size() != without.size() =>
            {
                let message = format!(
                    "this may be a header and a grid of {}, or a grid of {} with no header",
                    with.size(),
                    without.size()
                );
                return Err(self.file.error(first, message).help("put the header on a line of its own"));
            }
            (Err(_), Some(without)) if without.is_ok() || !starts_with_number => without?,
            (with, _) => with?,
        };
        *self = reader;
        Ok(board)
    }

    fn board(&mut self, has_header: bool, among_cases: bool) -> Result<Board> {
        let (layout, mut params) = (&self.rules.layout, Params::new(self.rules));
        let start = self.punctuation().word(self.rest);
        let mut spare = self.values(if has_header { &layout.header } else { &[] }, true, &mut params)?;
        let (size, is_literal) = (params.size().transpose(), self.literal().is_some());
        let Grid { size, mut faces, is_csv, verdict, rest } =
            self.grid(size.map_err(|error| self.file.point(start, error))?, &params, among_cases)?;
        self.rest = rest;
        self.notes.extend(verdict.note(size).filter(|note| !self.notes.contains(note)));
        if !(params.can_spare(&layout.footer) && self.ahead().is_empty()) {
            // Among cases, a name after the footer belongs to the next board.
            spare.extend(self.values(&layout.footer, !among_cases, &mut params)?);
        }
        self.refuse_spare(&spare, is_literal.then_some(size))?;
        if let Some((kind, count)) = layout.list {
            let count = params.written(count).unwrap_or(0);
            if count < 0 {
                return Err(self.file.error(start, format!("the list cannot hold {count} cells")));
            }
            faces = faces.with(kind, &self.list(count, size)?);
        }
        let params = params.finish(size).map_err(|error| self.file.point(start, error))?;
        let mut board =
            Board::new(size, faces, params).at(self.reading.range.map(|range| range.first).unwrap_or_default());
        for line in self.punctuation().lines(self.rest).take_while(|line| walls::is_wall(line)) {
            walls::add(&mut board, line).map_err(|error| self.file.point(line, error))?;
            self.rest = self.file.after(line);
        }
        let may_have_walls = matches!(self.rules.verb, Verb::Walk(_)) && !among_cases;
        if is_csv && may_have_walls && self.reading.walls.is_empty() && board.walls().next().is_none() {
            self.notes.push(
                "a CSV file holds no walls; if the table has any, give the workbook itself, or add them with --wall"
                    .into(),
            );
        }
        Ok(board)
    }

    fn grid(&mut self, size: Option<Size>, params: &Params, among_cases: bool) -> Result<Grid<'a>> {
        let Some(tokens) = self.tokens else {
            let size = size.ok_or_else(|| self.file.error(&self.ahead()[..0], "nothing gives the board a size"))?;
            let faces = Faces { palette: vec![Face::BLANK], codes: Codes::Narrow(vec![0; size.area()]) };
            return Ok(Grid { size, faces, is_csv: false, verdict: Verdict::Cells, rest: self.rest });
        };
        let spacing = if self.digits.is_some() { Spacing::Tight } else { self.spacing };
        let reader = GridReader { file: self.file, tokens, spacing };
        let grid = match (self.literal(), size.or(self.digits)) {
            (Some(text), _) => reader.literal(text)?,
            (None, Some(size)) => return reader.sized(self.rest, size),
            (None, None) => reader.lined(self.lines(params, among_cases), self.reading.range, self.has_labels)?,
        };
        if spacing == Spacing::Usual {
            return Ok(grid);
        }
        let size =
            square::size(params, grid.size, &grid.faces).ok_or_else(|| Error::input("no square is called for"))?;
        self.notes.extend((size != grid.size).then(|| format!("read the one row as a square of {size}")));
        Ok(Grid { size, ..grid })
    }

    /// The lines of a grid of unknown size: up to the walls, a name, or among cases an empty line, less the integers
    /// that follow a grid.
    fn lines(&self, params: &Params, among_cases: bool) -> &'a str {
        let text = if among_cases { self.rest.trim_start() } else { self.rest };
        let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        let mut lines = starts
            .map(|start| &text[start..])
            .map(|from| &from[..memchr::memchr(b'\n', from.as_bytes()).unwrap_or(from.len())]);
        let is_named = |line: &str| {
            !self.tokens.is_some_and(|tokens| tokens.lists('=')) && named::split(line.trim_start()).is_some()
        };
        let end = lines.find(|line| walls::is_wall(line) || is_named(line) || among_cases && line.trim().is_empty());
        let mut text = &text[..end.map_or(text.len(), |line| self.file.offset(line) - self.file.offset(text))];
        let layout = &self.rules.layout;
        let listed = layout
            .list
            .and_then(|(_, count)| params.written(count))
            .map_or(0, |count| count.clamp(0, i32::MAX.into()) as usize);
        let footer = layout.footer.iter().filter(|&&param| params.given[param].is_none()).count();
        if let Some(last) = (if end.is_some_and(is_named) { 0 } else { footer + 2 * listed })
            .checked_sub(1)
            .and_then(|after| self.punctuation().words(text).nth_back(after))
        {
            let (line, _) = text[..self.file.offset(last) - self.file.offset(text)]
                .rsplit_once('\n')
                .filter(|(_, before)| self.punctuation().word(before).is_empty())
                .unwrap_or((text, ""));
            text = line;
        }
        text
    }

    fn list(&mut self, count: i64, size: Size) -> Result<CellSet> {
        let mut cells = CellSet::empty(size);
        for _ in 0..count {
            let mut coordinate =
                |what: &str, extent: usize| match self.integer(&format!("the {what} of a listed cell"))? {
                    (place, _) if (1..=extent as i64).contains(&place) => Ok(place as usize - 1),
                    (place, word) => {
                        Err(self.file.error(word, format!("{what} {place} is off the board; expected 1 to {extent}")))
                    }
                };
            cells.insert(size.cell(coordinate("row", size.rows)?, coordinate("column", size.cols)?));
        }
        Ok(cells)
    }
}
