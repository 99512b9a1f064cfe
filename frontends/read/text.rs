//! Boards as text: for each case a header, a grid, a footer, lists and walls.

use gridproof_models::board::{Board, Codes, Face, Faces};
use gridproof_models::entry::Entry;
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::Size;
use gridproof_models::limits;
use gridproof_models::rules::list::List;
use gridproof_models::rules::{Rules, Verb};

use super::cursor::{Cursor, Spare};
use super::digits::{Spacing, Verdict};
use super::fields::File;
use super::grid::{Grid, GridReader};
use super::list::ListReader;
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
    if reading.cases && rules.layout.until.is_some() {
        return Err(Error::input("this puzzle's boards have no count before them, so --cases does not apply"));
    }
    if reading.range.is_some() && rules.layout.padding.is_some() {
        return Err(Error::input("this puzzle's rows differ in length, so --range does not apply"));
    }
    let has_cases = reading.cases || rules.layout.cases.is_some() || rules.layout.until.is_some();
    let Preamble { rest, has_labels, digits, notes } = match reading.range {
        None => Preamble::read(rules, file, tokens.as_ref(), has_cases),
        Some(_) => Preamble { rest: file.text, ..Preamble::default() },
    };
    let at = Cursor { file, tokens: tokens.as_ref(), rest };
    let mut reader = Reader { rules, reading, at, spacing, has_labels, digits, notes };
    let boards = if has_cases { reader.cases_or_one()? } else { vec![reader.only_board()?] };
    let is_blank = rules.layout.has_open_list() && file.text.trim().is_empty();
    reader.notes.extend(is_blank.then(|| "the input is empty, and was read as a list with no entry".into()));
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
        let cases = match &self.rules.layout.until {
            Some(line) => self.cases_until(line),
            None => self.counted_cases(),
        };
        match cases {
            Err(_) if start.at.is_code() => {
                *self = start;
                self.only_board().map(|board| vec![board])
            }
            cases => cases,
        }
    }

    /// Adds the next of several boards, and its `cells` to those of the others.
    fn case(&mut self, boards: &mut Vec<Board>, cells: &mut usize) -> Result<()> {
        boards.push(self.board(true, true)?);
        *cells += self.weight(boards[boards.len() - 1].size()) + 50;
        limits::within(*cells, 4 * limits::CELLS, "cells in all cases together")
            .map_err(|error| error.about(self.at.file.name))
    }

    /// The cells of a board, each counted again for every field of a list.
    fn weight(&self, size: Size) -> usize {
        size.area() * (1 + self.rules.layout.lists.iter().map(|list| list.fields.len()).sum::<usize>())
    }

    fn cases_until(&mut self, line: &str) -> Result<Vec<Board>> {
        let (mut boards, mut cells, title) = (Vec::new(), 0, format!("the line {}", quoted(line)));
        while !self.at.skips(line) {
            let ahead = self.at.ahead();
            if ahead.is_empty() {
                let message = format!("the input ends after {}; expected {title}", counted(boards.len(), "board"));
                return Err(self.at.file.error(ahead, message));
            }
            self.case(&mut boards, &mut cells)?;
            // A board that takes up no text would follow itself for ever.
            if self.at.ahead().len() == ahead.len() {
                break;
            }
        }
        self.at.end(&title).map(|()| boards)
    }

    fn counted_cases(&mut self) -> Result<Vec<Board>> {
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
            self.case(&mut boards, &mut cells)?;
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
        let Grid { size, faces, is_csv, verdict, rest } =
            self.grid(size.map_err(|error| self.at.file.point(start, error))?, &params, among_cases)?;
        self.at.rest = rest;
        self.notes.extend(verdict.note(size).filter(|note| !self.notes.contains(note)));
        if !(params.can_spare(&layout.footer) && self.at.ahead().is_empty()) {
            // Among cases, a name after the footer belongs to the next board.
            spare.extend(self.at.values(&layout.footer, !among_cases, &mut params)?);
        }
        self.refuse_spare(&spare, is_literal.then_some(size))?;
        let lists = self.lists(size, &mut params, start, among_cases)?;
        let params = params.finish(size).map_err(|error| self.at.file.point(start, error))?;
        let mut board = layout.with_lists(Board::new(size, faces, params), lists).at(self
            .reading
            .range
            .map(|range| range.first)
            .unwrap_or_default());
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

    /// The entries of each list of the board that begins at `start`, and the named values among them.
    fn lists(&mut self, size: Size, params: &mut Params, start: &'a str, among_cases: bool) -> Result<Vec<Vec<Entry>>> {
        let (lists, mut read) = (&self.rules.layout.lists, Vec::new());
        limits::within(self.weight(size), 4 * limits::CELLS, "cells, counted once for each field of a list")
            .map_err(|error| self.at.file.point(start, error))?;
        for list in lists {
            let leading = list.count.filter(|_| list.leads_with_count);
            let start = leading.map_or(start, |_| self.at.punctuation().word(self.at.rest));
            let spare = self.at.values(leading.as_slice(), !among_cases, params)?;
            self.refuse_spare(&spare, None)?;
            let length = |count| {
                usize::try_from(count)
                    .map_err(|_| self.at.file.error(start, format!("a list cannot have {count} entries")))
            };
            let count = list.count.and_then(|count| params.written(count)).map(length).transpose()?;
            let mut reader = ListReader::new(self.rules, list, size, self.at);
            let entries = reader.read(count, !among_cases && read.len() + 1 == lists.len())?;
            list.count.into_iter().for_each(|count| params.given[count] = Some(entries.len() as i64));
            self.at.rest = reader.at.rest;
            read.push(entries);
        }
        let spare = self.at.values(&[], !among_cases && !lists.is_empty(), params)?;
        self.refuse_spare(&spare, None).map(|()| read)
    }

    fn grid(&mut self, size: Option<Size>, params: &Params, among_cases: bool) -> Result<Grid<'a>> {
        let Some(tokens) = self.at.tokens else {
            let size =
                size.ok_or_else(|| self.at.file.error(&self.at.ahead()[..0], "nothing gives the board a size"))?;
            let faces = Faces { palette: vec![Face::BLANK], codes: Codes::Narrow(vec![0; size.area()]) };
            return Ok(Grid { size, faces, is_csv: false, verdict: Verdict::Cells, rest: self.at.rest });
        };
        let spacing = if self.digits.is_some() { Spacing::Tight } else { self.spacing };
        let padding = self.rules.layout.padding;
        let reader = GridReader { file: self.at.file, tokens, spacing, padding };
        let grid = match (self.at.literal(), size.or(self.digits)) {
            _ if padding.is_some() && spacing == Spacing::Tight => return Err(Error::input("no width is called for")),
            (Some(text), _) => reader.literal(text)?,
            (None, size) if padding.is_some() => {
                reader.ragged(size.map_or_else(|| self.lines(params, among_cases), |_| self.at.rest), size)?
            }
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

    /// The lines of a grid of unknown size: up to the walls, a name, a bracket or the line that ends the cases, less
    /// the integers that follow a grid. Among cases, and before a list of unknown length, an empty line ends it too;
    /// before such a list, so does a number that is no token.
    fn lines(&self, params: &Params, among_cases: bool) -> &'a str {
        let (layout, punctuation) = (&self.rules.layout, self.at.punctuation());
        let is_open = layout.has_open_list();
        let text = match self.at.rest.split_inclusive('\n').find(|line| !line.trim().is_empty()) {
            Some(first) if among_cases || is_open => self.at.file.from(first),
            _ => self.at.rest,
        };
        let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        let mut lines = starts
            .map(|start| &text[start..])
            .map(|from| &from[..memchr::memchr(b'\n', from.as_bytes()).unwrap_or(from.len())]);
        let is_named = |line: &str| {
            !self.at.tokens.is_some_and(|tokens| tokens.lists('=')) && named::split(line.trim_start()).is_some()
        };
        let is_bracketed = |line: &str| {
            !layout.lists.is_empty() && self.at.tokens.is_some_and(|tokens| literal::opens(tokens, line.trim_start()))
        };
        let is_number = |word| integer(word).is_some() && !self.at.tokens.is_some_and(|tokens| tokens.spells(word));
        let is_last =
            |line| layout.until.as_ref().is_some_and(|last| punctuation.words(line).eq(punctuation.words(last)));
        let end = lines.find(|&line| {
            let is_gap =
                (among_cases || is_open) && line.trim().is_empty() || is_open && is_number(punctuation.word(line));
            walls::is_wall(line) || is_named(line) || is_bracketed(line) || is_last(line) || is_gap
        });
        let mut text = &text[..end.map_or(text.len(), |line| self.at.file.offset(line) - self.at.file.offset(text))];
        let length = |list: &List| list.count.and_then(|count| params.written(count)).unwrap_or(0);
        let words = |list: &List| length(list).clamp(0, i32::MAX.into()) as usize * list.columns.len();
        let footer = layout.footer.iter().filter(|&&param| params.given[param].is_none()).count();
        let after = match end {
            Some(end) if is_bracketed(end) => footer,
            _ if is_open || end.is_some_and(is_named) => 0,
            _ => footer + layout.lists.iter().map(words).sum::<usize>(),
        };
        if let Some(last) = after.checked_sub(1).and_then(|after| self.at.punctuation().words(text).nth_back(after)) {
            let (line, _) = text[..self.at.file.offset(last) - self.at.file.offset(text)]
                .rsplit_once('\n')
                .filter(|(_, before)| self.at.punctuation().word(before).is_empty())
                .unwrap_or((text, ""));
            text = line;
        }
        text
    }
}
