//! Boards as text: a count of cases, and for each a header, a grid, a footer, a list of cells, and walls.

use gridproof_models::board::{Board, Codes, Face, Faces};
use gridproof_models::cell_set::CellSet;
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::Size;
use gridproof_models::limits;
use gridproof_models::rules::{Rules, Verb};

use super::fields::{File, Punctuation};
use super::grid::{Grid, GridReader};
use super::tokens::{Tokens, integer};
use super::{Params, Reading, margins, walls};

pub(super) fn read(rules: &Rules, name: &str, text: &str, reading: &Reading) -> Result<(Vec<Board>, Vec<String>)> {
    if reading.sheet.is_some() {
        return Err(Error::input(format!("{name} is text, and has no sheets for --sheet to choose from")));
    }
    let tokens = rules.layout.alphabet.as_ref().map(Tokens::new);
    let mut reader = Reader {
        rules,
        reading,
        file: File { name, text },
        tokens: tokens.as_ref(),
        rest: text,
        has_labels: false,
        notes: Vec::new(),
    };
    if reading.range.is_none() {
        reader.skip_titles();
    }
    let boards =
        if reading.cases || rules.layout.cases.is_some() { reader.cases()? } else { vec![reader.only_board()?] };
    reader.notes.extend(tokens.iter().flat_map(Tokens::notes));
    Ok((boards, reader.notes))
}

#[derive(Clone)]
struct Reader<'a> {
    rules: &'a Rules,
    reading: &'a Reading,
    file: File<'a>,
    tokens: Option<&'a Tokens<'a>>,
    /// The text not yet read.
    rest: &'a str,
    /// Whether each row begins with its number.
    has_labels: bool,
    notes: Vec<String>,
}

impl<'a> Reader<'a> {
    fn punctuation(&self) -> Punctuation<'a> {
        Punctuation(self.tokens)
    }

    fn skip_titles(&mut self) {
        const MOST: usize = 5;
        for _ in 0..MOST {
            let mut lines = self.punctuation().lines(self.rest);
            let (Some(line), Some(next)) = (lines.next(), lines.next()) else { return };
            if self.skip_margin(line) {
                return;
            }
            let is_title = match self.tokens {
                Some(tokens) => GridReader { file: self.file, tokens }.is_title(line, next),
                None => line.trim_start().starts_with(char::is_alphabetic) && !line.contains('='),
            };
            if !is_title || walls::is_wall(line) {
                return;
            }
            self.notes
                .push(format!("skipped the title {}", quoted(line.trim_matches(|c| self.punctuation().is_filler(c)))));
            self.rest = self.file.after(line);
        }
    }

    /// Skips `top` if it holds the column labels or the size of a bare table of numbers, and says whether it did.
    fn skip_margin(&mut self, top: &'a str) -> bool {
        let (layout, punctuation) = (&self.rules.layout, self.punctuation());
        let is_bare = layout.header.is_empty() && layout.footer.is_empty() && layout.list.is_none();
        let is_single = !self.reading.cases && layout.cases.is_none();
        // Where a blank is a token, or the line has another, it may be a row as it stands.
        let is_plain = |tokens: &Tokens| {
            let is_listed = |word| tokens.alphabet.tokens.contains_key(word);
            tokens.alphabet.numbers.is_some() && !is_listed("") && !punctuation.words(top).any(is_listed)
        };
        if !(is_bare && is_single && self.tokens.is_some_and(is_plain)) {
            return false;
        }
        let rows = punctuation.lines(self.file.after(top)).take_while(|line| !walls::is_wall(line));
        let note = if margins::are_labels(punctuation, top, rows.clone()) {
            self.has_labels = true;
            "skipped the labels of the columns and the rows"
        } else if !margins::is_size(punctuation, top, rows.clone()) {
            return false;
        } else if rows.take(1).all(|row| punctuation.words(row).count() == punctuation.words(top).count()) {
            self.notes.push("read the first line as a row; if it is the table's size, leave it out".into());
            return false;
        } else {
            "skipped the first line, which is the table's size"
        };
        self.notes.push(note.into());
        self.rest = self.file.after(top);
        true
    }

    /// The next word as an integer, which may be written `name = 5`.
    fn integer(&mut self, what: &str) -> Result<(i64, &'a str)> {
        let start = self.file.from(self.punctuation().word(self.rest));
        let named = start.trim_start_matches(char::is_alphabetic).trim_start_matches(' ').strip_prefix('=');
        let word = self.punctuation().word(named.unwrap_or(start));
        self.rest = self.file.after(word);
        let found = || if word.is_empty() { "the end of the input".into() } else { quoted(word) };
        let value = integer(word)
            .unwrap_or_else(|| Err(Error::input(format!("expected {what}, an integer, and found {}", found()))));
        value.map(|value| (value, word)).map_err(|error| self.file.point(word, error))
    }

    fn fields(&mut self, names: &[usize], params: &mut Params) -> Result<()> {
        for &param in names {
            params.given[param] = Some(self.integer(&format!("`{}`", self.rules.params[param].name))?.0);
        }
        Ok(())
    }

    fn end(&self, expected: &str) -> Result<()> {
        match self.punctuation().word(self.rest) {
            "" => Ok(()),
            word => Err(self
                .file
                .error(word, format!("found {} after {expected}; expected the end of the input", quoted(word)))),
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
        let is_json = first.trim_start().starts_with('[');
        // A line that looks just like the header is the header, and so is the start of a board on one line.
        let is_header = !is_json && (punctuation.is_header(first, header.len()) || starts_with_number && !has_second);
        let may_lack = !header.is_empty() && !is_header && Params::new(self.rules).can_spare(header);
        let (board, reader) = match (attempt(self.reading.range.is_none()), may_lack.then(|| attempt(false))) {
            (Ok((with, _)), Some(Ok((without, _)))) if self.reading.range.is_none() => {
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
        self.fields(if has_header { &layout.header } else { &[] }, &mut params)?;
        let size = params.size().transpose().map_err(|error| self.file.point(start, error))?;
        let (size, mut faces, is_csv) = match (self.tokens, size) {
            (Some(tokens), _) => {
                let Grid { size, faces, is_csv, rest } =
                    self.grid(GridReader { file: self.file, tokens }, size, &params, among_cases)?;
                self.rest = rest;
                (size, faces, is_csv)
            }
            (None, Some(size)) => {
                (size, Faces { palette: vec![Face::BLANK], codes: Codes::Narrow(vec![0; size.area()]) }, false)
            }
            (None, None) => return Err(self.file.error(start, "nothing gives the board a size")),
        };
        if !(params.can_spare(&layout.footer) && self.punctuation().word(self.rest).is_empty()) {
            self.fields(&layout.footer, &mut params)?;
        }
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

    fn grid(
        &self,
        reader: GridReader<'a, 'a>,
        size: Option<Size>,
        params: &Params,
        among_cases: bool,
    ) -> Result<Grid<'a>> {
        if let Some(grid) = reader.json(self.rest)? {
            return Ok(grid);
        }
        if let Some(size) = size {
            return reader.sized(self.rest, size);
        }
        // Without a size, the grid runs up to the walls, or among cases to an empty line, less the integers after it.
        let text = if among_cases { self.rest.trim_start() } else { self.rest };
        let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        let mut lines = starts
            .map(|start| &text[start..])
            .map(|from| &from[..memchr::memchr(b'\n', from.as_bytes()).unwrap_or(from.len())]);
        let end = lines.find(|line| walls::is_wall(line) || among_cases && line.trim().is_empty());
        let mut text = &text[..end.map_or(text.len(), |line| self.file.offset(line) - self.file.offset(text))];
        let layout = &self.rules.layout;
        let listed = layout
            .list
            .and_then(|(_, count)| params.written(count))
            .map_or(0, |count| count.clamp(0, i32::MAX.into()) as usize);
        if let Some(last) = (layout.footer.len() + 2 * listed)
            .checked_sub(1)
            .and_then(|after| self.punctuation().words(text).nth_back(after))
        {
            let (line, _) = text[..self.file.offset(last) - self.file.offset(text)]
                .rsplit_once('\n')
                .filter(|(_, before)| self.punctuation().word(before).is_empty())
                .unwrap_or((text, ""));
            text = line;
        }
        reader.lined(text, self.reading.range, self.has_labels)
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
