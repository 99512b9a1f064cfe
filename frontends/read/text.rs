//! Boards as text: a count of cases, and for each a header, a grid, a footer, a list of cells, and walls.

use gridproof_models::board::{Board, Codes, Face, Faces};
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::Size;
use gridproof_models::limits;
use gridproof_models::rules::{Rules, Verb};

use super::cursor::{Cursor, Spare};
use super::digits::{Spacing, Verdict};
use super::fields::File;
use super::grid::{Grid, GridReader};
use super::params::Params;
use super::preamble::Preamble;
use super::reading::Reading;
use super::tokens::{Tokens, integer};
use super::{named, square, walls};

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
    let at = Cursor { file, tokens: tokens.as_ref(), rest };
    let mut reader = Reader { rules, reading, at, spacing, has_labels, digits, notes };
    let boards = if has_cases { reader.cases_or_one()? } else { vec![reader.only_board()?] };
    reader.notes.extend(tokens.iter().flat_map(Tokens::notes));
    Ok((boards, reader.notes))
}

#[derive(Clone)]
struct Reader<'a> {
    rules: &'a Rules,
    reading: &'a Reading,
    at: Cursor<'a>,
    spacing: Spacing,
    /// Whether each row begins with its number.
    has_labels: bool,
    /// The size of a table of unspaced digits, if a line above it gave that.
    digits: Option<Size>,
    notes: Vec<String>,
}

impl<'a> Reader<'a> {
    /// Refuses a value that the puzzle has no use for, unless it is a side of a grid in brackets.
    fn refuse_spare(&self, spare: &[Spare<'a>], size: Option<Size>) -> Result<()> {
        let is_side = |value: i64| size.is_some_and(|size| [size.rows as i64, size.cols as i64].contains(&value));
        let Some(&(_, word)) = spare.iter().find(|spare| !is_side(spare.0)) else { return Ok(()) };
        let name = named::split(self.at.file.from(word)).map_or(word, |(name, _)| name);
        let error = self.at.file.error(word, format!("{} is not an input of this puzzle", quoted(name)));
        Err(if self.rules.params.is_empty() {
            error
        } else {
            error.suggest(name, self.rules.params.iter().map(|param| &param.name))
        })
    }

    /// The cases, or one board that was pasted from a program and so has no count before it.
    fn cases_or_one(&mut self) -> Result<Vec<Board>> {
        let start = self.clone();
        match self.cases() {
            Err(_) if start.at.is_code() => {
                *self = start;
                self.only_board().map(|board| vec![board])
            }
            cases => cases,
        }
    }

    fn cases(&mut self) -> Result<Vec<Board>> {
        let (count, word) = self.at.integer("the number of cases")?;
        if count < 0 {
            return Err(self.at.file.error(word, "the number of cases cannot be negative"));
        }
        let (mut boards, mut cells) = (Vec::new(), 0);
        for case in 0..count {
            if self.at.punctuation().word(self.at.rest).is_empty() {
                return Err(self
                    .at
                    .file
                    .error(word, format!("the input promises {count} cases, and ends after {case}")));
            }
            boards.push(self.board(true, true)?);
            cells += boards[boards.len() - 1].size().area() + 50;
            limits::within(cells, 4 * limits::CELLS, "cells in all cases together")
                .map_err(|error| error.about(self.at.file.name))?;
        }
        self.at.end(&counted(boards.len(), "case")).map(|()| boards)
    }

    /// The board that is all the text, whose header may be left out where it says nothing new.
    fn only_board(&mut self) -> Result<Board> {
        let (header, punctuation) = (&self.rules.layout.header, self.at.punctuation());
        let attempt = |has_header| {
            let mut reader = self.clone();
            let board = reader.board(has_header, false)?;
            reader.at.end(&format!("a board of {}", board.size())).map(|()| (board, reader))
        };
        let mut lines = punctuation.lines(self.at.rest);
        let (first, has_second) = (lines.next().unwrap_or(&self.at.rest[..0]), lines.next().is_some());
        let starts_with_number = matches!(integer(punctuation.word(first)), Some(Ok(1..)));
        // A line that looks just like the header is the header, and so is the start of a board on one line.
        let is_header = self.spacing == Spacing::Usual
            && (punctuation.is_header(first, header.len()) || starts_with_number && !has_second);
        let may_lack = self.at.literal().is_none()
            && !header.is_empty()
            && (self.at.name().is_some() || !is_header && Params::new(self.rules).can_spare(header));
        let (board, reader) = match (attempt(self.reading.range.is_none()), may_lack.then(|| attempt(false))) {
            (Ok((with, _)), Some(Ok((without, _))))
                if self.reading.range.is_none() && with.size() != without.size() =>
            {
                let message = format!(
                    "this may be a header and a grid of {}, or a grid of {} with no header",
                    with.size(),
                    without.size()
                );
                return Err(self.at.file.error(first, message).help("put the header on a line of its own"));
            }
            (Err(_), Some(without)) if without.is_ok() || !starts_with_number => without?,
            (with, _) => with?,
        };
        *self = reader;
        Ok(board)
    }

    fn board(&mut self, has_header: bool, among_cases: bool) -> Result<Board> {
        let (layout, mut params) = (&self.rules.layout, Params::new(self.rules));
        let start = self.at.punctuation().word(self.at.rest);
        let mut spare = self.at.values(if has_header { &layout.header } else { &[] }, true, &mut params)?;
        let (size, is_literal) = (params.size().transpose(), self.at.literal().is_some());
        let Grid { size, mut faces, is_csv, verdict, rest } =
            self.grid(size.map_err(|error| self.at.file.point(start, error))?, &params, among_cases)?;
        self.at.rest = rest;
        self.notes.extend(verdict.note(size).filter(|note| !self.notes.contains(note)));
        if !(params.can_spare(&layout.footer) && self.at.ahead().is_empty()) {
            // Among cases, a name after the footer belongs to the next board.
            spare.extend(self.at.values(&layout.footer, !among_cases, &mut params)?);
        }
        self.refuse_spare(&spare, is_literal.then_some(size))?;
        if let Some((kind, count)) = layout.list {
            let count = params.written(count).unwrap_or(0);
            if count < 0 {
                return Err(self.at.file.error(start, format!("the list cannot hold {count} cells")));
            }
            faces = faces.with(kind, &self.at.list(count, size)?);
        }
        let params = params.finish(size).map_err(|error| self.at.file.point(start, error))?;
        let mut board =
            Board::new(size, faces, params).at(self.reading.range.map(|range| range.first).unwrap_or_default());
        for line in self.at.punctuation().lines(self.at.rest).take_while(|line| walls::is_wall(line)) {
            walls::add(&mut board, line).map_err(|error| self.at.file.point(line, error))?;
            self.at.rest = self.at.file.after(line);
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
        let Some(tokens) = self.at.tokens else {
            let size =
                size.ok_or_else(|| self.at.file.error(&self.at.ahead()[..0], "nothing gives the board a size"))?;
            let faces = Faces { palette: vec![Face::BLANK], codes: Codes::Narrow(vec![0; size.area()]) };
            return Ok(Grid { size, faces, is_csv: false, verdict: Verdict::Cells, rest: self.at.rest });
        };
        let spacing = if self.digits.is_some() { Spacing::Tight } else { self.spacing };
        let reader = GridReader { file: self.at.file, tokens, spacing };
        let grid = match (self.at.literal(), size.or(self.digits)) {
            (Some(text), _) => reader.literal(text)?,
            (None, Some(size)) => {
                // Cells that are spaced as usual were refused for some other reason, which still stands.
                let grid = reader.sized(self.at.rest, size)?;
                let is_new = spacing == Spacing::Usual || among_cases || grid.verdict == Verdict::Digits;
                return if is_new { Ok(grid) } else { Err(Error::input("the cells are not run together")) };
            }
            (None, None) => reader.lined(self.lines(params, among_cases), self.reading.range, self.has_labels)?,
        };
        if spacing == Spacing::Usual {
            return Ok(grid);
        }
        let size = square::size(params, grid.size, &grid.faces, &self.reading.limits.clock())?
            .ok_or_else(|| Error::input("no square is called for"))?;
        self.notes.extend((size != grid.size).then(|| format!("read the one row as a square of {size}")));
        Ok(Grid { size, ..grid })
    }

    /// The lines of a grid of unknown size: up to the walls, a name, or among cases an empty line, less the integers
    /// that follow a grid.
    fn lines(&self, params: &Params, among_cases: bool) -> &'a str {
        let text = if among_cases { self.at.rest.trim_start() } else { self.at.rest };
        let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        let mut lines = starts
            .map(|start| &text[start..])
            .map(|from| &from[..memchr::memchr(b'\n', from.as_bytes()).unwrap_or(from.len())]);
        let is_named = |line: &str| {
            !self.at.tokens.is_some_and(|tokens| tokens.lists('=')) && named::split(line.trim_start()).is_some()
        };
        let end = lines.find(|line| walls::is_wall(line) || is_named(line) || among_cases && line.trim().is_empty());
        let mut text = &text[..end.map_or(text.len(), |line| self.at.file.offset(line) - self.at.file.offset(text))];
        let layout = &self.rules.layout;
        let listed = layout
            .list
            .and_then(|(_, count)| params.written(count))
            .map_or(0, |count| count.clamp(0, i32::MAX.into()) as usize);
        let footer = layout.footer.iter().filter(|&&param| params.given[param].is_none()).count();
        if let Some(last) = (if end.is_some_and(is_named) { 0 } else { footer + 2 * listed })
            .checked_sub(1)
            .and_then(|after| self.at.punctuation().words(text).nth_back(after))
        {
            let (line, _) = text[..self.at.file.offset(last) - self.at.file.offset(text)]
                .rsplit_once('\n')
                .filter(|(_, before)| self.at.punctuation().word(before).is_empty())
                .unwrap_or((text, ""));
            text = line;
        }
        text
    }
}
