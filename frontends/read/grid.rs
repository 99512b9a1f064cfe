//! The grid of a board, from text.

use gridproof_models::board::{Face, Faces};
use gridproof_models::error::{Result, counted};
use gridproof_models::grid::{Address, Area, Size};
use gridproof_models::limits;

use super::fields::{File, Punctuation, Separator};
use super::tokens::Tokens;
use super::{json, margins, quick};

/// The cells read so far.
pub(super) struct Rows<'a, 't> {
    file: File<'a>,
    tokens: &'t Tokens<'t>,
    faces: Vec<Face>,
    rows: usize,
    /// The length of a row, once it is known.
    cols: Option<usize>,
}

impl<'a> Rows<'a, '_> {
    /// The cells of the row in hand.
    fn pending(&self) -> usize {
        self.faces.len() - self.rows * self.cols.unwrap_or(0)
    }

    /// Adds the cell written `token`, which stands at `place` in the file.
    pub fn push(&mut self, token: &str, place: &'a str) -> Result<()> {
        let face = self
            .tokens
            .face(token)
            .and_then(|face| limits::within(self.faces.len() + 1, limits::CELLS, "cells").map(|()| face));
        let cell = Address { row: self.rows, col: self.pending() };
        self.faces.push(face.map_err(|error| self.file.point(place, error.about(&format!("cell {cell}"))))?);
        Ok(())
    }

    /// Adds the cells of a word: one, or one for each character.
    pub fn push_word(&mut self, word: &str, place: &'a str) -> Result<()> {
        cells_of(self.tokens, word)
            .into_iter()
            .try_for_each(|(token, at)| self.push(token, if std::ptr::eq(word, place) { &place[at] } else { place }))
    }

    pub fn end_row(&mut self, line: &'a str) -> Result<()> {
        let found = self.pending();
        match *self.cols.get_or_insert(found) {
            cols if cols == found => self.rows += 1,
            cols => {
                return Err(self
                    .file
                    .error(line, format!("row {} has {}; expected {cols}", self.rows + 1, counted(found, "cell"))));
            }
        }
        Ok(())
    }

    fn finish(self, end: &'a str) -> Result<(Size, Faces)> {
        let size = Size::checked(self.rows as i64, self.cols.unwrap_or(0) as i64)
            .map_err(|_| self.file.error(&end[..0], "expected a grid, and found no cell"))?;
        Ok((size, self.faces.into_iter().collect()))
    }
}

/// The tokens in a word, each with its place in it.
fn cells_of<'w>(tokens: &Tokens, word: &'w str) -> Vec<(&'w str, std::ops::Range<usize>)> {
    // `1.0` is one cell, as a spreadsheet writes it, unless a point is itself a token.
    let is_decimal = word.contains(['.', ',']) && !tokens.lists('.') && tokens.is_token(word);
    if word.is_empty() || is_decimal || !tokens.alphabet.is_compact() {
        return vec![(word, 0..word.len())];
    }
    // A word processor turns three points into one ellipsis.
    let spelled = |(at, c): (usize, char)| {
        let (place, is_ellipsis) = (at..at + c.len_utf8(), c == '…' && !tokens.lists(c));
        std::iter::repeat_n(
            (if is_ellipsis { "." } else { &word[place.clone()] }, place),
            if is_ellipsis { 3 } else { 1 },
        )
    };
    word.char_indices().flat_map(spelled).collect()
}

/// Reads the grids of one file.
#[derive(Clone, Copy)]
pub(super) struct GridReader<'a, 't> {
    pub file: File<'a>,
    pub tokens: &'t Tokens<'t>,
}

/// A grid, whether marks stood between its cells, and the text after it.
pub(super) struct Grid<'a> {
    pub size: Size,
    pub faces: Faces,
    pub is_csv: bool,
    pub rest: &'a str,
}

impl<'a, 't> GridReader<'a, 't> {
    fn punctuation(self) -> Punctuation<'t> {
        Punctuation(Some(self.tokens))
    }

    fn rows(self, cols: Option<usize>) -> Rows<'a, 't> {
        Rows { file: self.file, tokens: self.tokens, faces: Vec::new(), rows: 0, cols }
    }

    fn is_csv(self, text: &str) -> bool {
        self.punctuation().lines(text).next().is_some_and(|line| self.punctuation().separator(line) != Separator::Space)
    }

    /// The grid at the start of `text`, if it is JSON.
    pub fn json(self, text: &'a str) -> Result<Option<Grid<'a>>> {
        let text = text.trim_start();
        // A judge may print it as `grid = [[…]]`.
        let named = text
            .trim_start_matches(char::is_alphabetic)
            .trim_start_matches(' ')
            .strip_prefix('=')
            .filter(|_| !self.tokens.lists('='));
        let text = named.map_or(text, str::trim_start);
        if !text.starts_with('[') || self.tokens.lists('[') {
            return Ok(None);
        }
        let mut rows = self.rows(None);
        let rest = json::read(self.file, text, &mut rows)?;
        rows.finish(text).map(|(size, faces)| Some(Grid { size, faces, is_csv: false, rest }))
    }

    /// The first `most` lines of `text` by the quick reader.
    fn quickly(self, text: &'a str, most: usize) -> Option<Grid<'a>> {
        let body = text.trim_start_matches([' ', '\n']).trim_end();
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', body.as_bytes()).chain([body.len()]).take(most);
        let lines: Vec<&[u8]> =
            ends.map(|end| body.as_bytes()[std::mem::replace(&mut start, end + 1)..end].trim_ascii_end()).collect();
        let (size, faces) = quick::grid(self.tokens.alphabet, &lines)?;
        Some(Grid { size, faces, is_csv: self.is_csv(body), rest: self.file.after(&body[..start - 1]) })
    }

    /// A grid of known size at the start of `text`. Any white space separates its cells.
    pub fn sized(self, text: &'a str, size: Size) -> Result<Grid<'a>> {
        if let Some(grid) = self.quickly(text, size.rows).filter(|grid| grid.size == size) {
            return Ok(grid);
        }
        let (punctuation, mut rows) = (self.punctuation(), self.rows(Some(size.cols)));
        let (mut rest, mut lines, mut uneven) = (text, 0, None);
        let keeps_blanks = self.tokens.alphabet.tokens.contains_key("");
        // What is left of the header's line may be only its trailing separators.
        let text = text
            .split_once('\n')
            .filter(|(line, _)| line.chars().all(|c| punctuation.is_filler(c)))
            .map_or(text, |(_, below)| below);
        for line in punctuation.lines(text) {
            if rows.rows == size.rows {
                break;
            }
            let (before, row) = (rows.faces.len(), rows.rows);
            let mut fields: Vec<&str> = punctuation.split(line, punctuation.separator(line)).collect();
            let filled = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
            fields.truncate(if keeps_blanks || self.tokens.alphabet.numbers.is_some() {
                filled.max(size.cols)
            } else {
                filled
            });
            let indent = if keeps_blanks || fields.len() == size.cols && !self.tokens.alphabet.is_compact() {
                0
            } else {
                fields.iter().take_while(|field| field.is_empty()).count()
            };
            for &word in &fields[indent..] {
                if rows.rows == size.rows {
                    break;
                }
                let was_pending = rows.pending();
                rows.push_word(word, word)?;
                rest = self.file.after(word);
                if rows.pending() > size.cols && was_pending == 0 && rows.pending().is_multiple_of(size.cols) {
                    rows.rows += rows.pending() / size.cols;
                } else if rows.pending() >= size.cols {
                    rows.end_row(word).map_err(|error| uneven.take().unwrap_or(error))?;
                }
            }
            lines += 1;
            let found = rows.faces.len() - before;
            if found != size.cols && uneven.is_none() {
                uneven = Some(
                    self.file
                        .error(line, format!("row {} has {}; expected {}", row + 1, counted(found, "cell"), size.cols)),
                );
            }
        }
        // With a line for each row, a short one and a long one are two mistakes, and no way of wrapping the rows.
        match uneven {
            Some(error) if lines == size.rows || rows.rows != size.rows && lines > 1 => Err(error),
            _ if rows.rows != size.rows => Err(self.file.error(
                &rest[..0],
                format!(
                    "the grid has {}; expected {} of {}",
                    counted(rows.faces.len(), "cell"),
                    counted(size.rows, "row"),
                    size.cols
                ),
            )),
            _ => rows.finish(rest).map(|(size, faces)| Grid { size, faces, is_csv: self.is_csv(text), rest }),
        }
    }

    /// The grid that is all of `text`, a row to a line, less any row labels; or the part of it in `range`.
    pub fn lined(self, text: &'a str, range: Option<Area>, has_labels: bool) -> Result<Grid<'a>> {
        if let Some(grid) = (range.is_none() && !has_labels).then(|| self.quickly(text, usize::MAX)).flatten() {
            return Ok(grid);
        }
        let punctuation = self.punctuation();
        let lines: Vec<&str> = match range {
            Some(range) => text.split('\n').skip(range.first.row).take(range.rows()).collect(),
            None => punctuation.lines(text).collect(),
        };
        let fields = |line| punctuation.split(line, punctuation.separator(line));
        if let (Some(first), None) = (lines.first(), range) {
            let cols: usize =
                fields(first).filter(|word| !word.is_empty()).map(|word| cells_of(self.tokens, word).len()).sum();
            Size::checked(lines.len() as i64, cols.max(1) as i64).map_err(|error| error.about(self.file.name))?;
        }
        // Columns that are blank from top to bottom, at either side, are not part of the table.
        let filled = lines
            .iter()
            .flat_map(|line| fields(line).enumerate().filter(|field| !field.1.is_empty()).map(|field| field.0));
        let columns = match (
            range,
            filled.fold(None, |span: Option<(usize, usize)>, at| {
                Some(span.map_or((at, at), |span| (span.0.min(at), span.1.max(at))))
            }),
        ) {
            (Some(range), _) => range.first.col..range.last.col + 1,
            (None, Some((first, last))) if !self.tokens.alphabet.tokens.contains_key("") => first..last + 1,
            _ => 0..usize::MAX,
        };
        let (mut rows, columns) =
            (self.rows(range.map(Area::cols)), columns.start + usize::from(has_labels)..columns.end);
        for line in lines {
            fields(line).skip(columns.start).take(columns.len()).try_for_each(|word| rows.push_word(word, word))?;
            rows.end_row(line)?;
        }
        let rest = self.file.after(text);
        if range.is_some_and(|range| rows.rows != range.rows()) {
            return Err(self.file.error(rest, "the file ends before the range does"));
        }
        rows.finish(text).map(|(size, faces)| Grid { size, faces, is_csv: self.is_csv(text), rest })
    }

    /// Whether `line` is a title above the line `next`, and not a row with a mistake in it.
    pub fn is_title(self, line: &str, next: &str) -> bool {
        let punctuation = self.punctuation();
        let cells = |line| {
            punctuation
                .words(line)
                .flat_map(|word| cells_of(self.tokens, word))
                .map(|cell| self.tokens.is_token(cell.0))
                .collect::<Vec<_>>()
        };
        let is_prose = |word: &str| {
            word.contains(char::is_alphabetic)
                && !word.starts_with(|c: char| c.is_ascii_digit())
                && !self.tokens.is_token(word)
        };
        if !punctuation.words(line).any(is_prose) || line.contains('[') {
            return false;
        }
        let own = cells(line);
        let tokens = own.iter().filter(|&&is_token| is_token).count();
        // One word as long as a row is more likely a row of the wrong tokens.
        if punctuation.words(line).nth(1).is_none() && own.len() == cells(next).len() {
            return margins::are_letters(punctuation, line);
        }
        tokens == 0 && own.len() > 1
            || 2 * tokens <= own.len() + usize::from(!own[0])
                && (own.len() != cells(next).len() || 3 * tokens < own.len() && own.len() > 1)
    }
}
