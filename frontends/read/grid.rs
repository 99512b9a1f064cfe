//! The grid of a board, from text.

use gridproof_models::board::{Face, Faces};
use gridproof_models::error::{Result, counted};
use gridproof_models::grid::{Area, Size};

use super::digits::{self, Spacing, Verdict};
use super::fields::{File, Punctuation, Separator};
use super::literal::{self, Literal};
use super::quick;
use super::rows::{Rows, cells_of};
use super::tokens::Tokens;

/// Reads the grids of one file.
#[derive(Clone, Copy)]
pub(super) struct GridReader<'a, 't> {
    pub file: File<'a>,
    pub tokens: &'t Tokens<'t>,
    pub spacing: Spacing,
    /// What short rows are padded with, if there may be any.
    pub padding: Option<Face>,
}

/// A grid, whether marks stood between its cells, and the text after it.
pub(super) struct Grid<'a> {
    pub size: Size,
    pub faces: Faces,
    pub is_csv: bool,
    pub verdict: Verdict,
    pub rest: &'a str,
}

impl<'a, 't> GridReader<'a, 't> {
    pub fn punctuation(self) -> Punctuation<'t> {
        Punctuation(Some(self.tokens))
    }

    pub fn rows(self, cols: Option<usize>, verdict: Verdict) -> Rows<'a, 't> {
        Rows::new(self.file, self.tokens, cols, self.is_unspaced(verdict), self.padding)
    }

    fn is_unspaced(self, verdict: Verdict) -> bool {
        verdict == Verdict::Digits || self.tokens.alphabet.is_compact()
    }

    /// What the words of `rows` are, where nothing gives the size.
    fn verdict<'r>(self, rows: impl Iterator<Item = &'r str> + Clone) -> Verdict {
        let is_block = self.spacing == Spacing::Tight && digits::block(self.tokens, rows.clone()).is_some();
        if is_block { Verdict::Digits } else { digits::judge(self.tokens, rows) }
    }

    fn is_csv(self, text: &str) -> bool {
        self.punctuation().lines(text).next().is_some_and(|line| self.punctuation().separator(line) != Separator::Space)
    }

    /// The grid in brackets at the start of `text`.
    pub fn literal(self, text: &'a str) -> Result<Grid<'a>> {
        let (lines, rest) = literal::rows(self.tokens, text).map_err(|flaw| flaw.error(self.file))?;
        let strings: Option<Vec<_>> = lines.iter().map(|row| row.is_string().then(|| row.token(self.tokens))).collect();
        let verdict = strings.map_or(Verdict::Cells, |strings| self.verdict(strings.iter().map(AsRef::as_ref)));
        let (mut rows, is_compact) = (self.rows(None, verdict), self.tokens.alphabet.is_compact());
        for row in &lines {
            let mut spelled = |string: &Literal| {
                string.token(self.tokens).split_whitespace().try_for_each(|word| rows.push_word(word, row.text))
            };
            match row.items() {
                None => spelled(row)?,
                Some([string]) if is_compact && string.is_string() && string.token(self.tokens).trim().len() > 1 => {
                    spelled(string)?
                }
                Some(cells) => {
                    cells.iter().try_for_each(|cell| rows.push(cell.token(self.tokens).trim(), cell.text))?
                }
            }
            rows.end_row(row.text)?;
        }
        rows.finish(text).map(|(size, faces)| Grid { size, faces, is_csv: false, verdict, rest })
    }

    /// The first `most` lines of `text` by the quick reader.
    fn quickly(self, text: &'a str, most: usize) -> Option<Grid<'a>> {
        let body = text.trim_start_matches([' ', '\n']).trim_end();
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', body.as_bytes()).chain([body.len()]).take(most);
        let lines: Vec<&[u8]> =
            ends.map(|end| body.as_bytes()[std::mem::replace(&mut start, end + 1)..end].trim_ascii_end()).collect();
        let (size, faces) = quick::grid(self.tokens.alphabet, &lines)?;
        Some(Grid {
            size,
            faces,
            is_csv: self.is_csv(body),
            verdict: Verdict::Cells,
            rest: self.file.after(&body[..start - 1]),
        })
    }

    /// A grid of known size at the start of `text`. Any white space separates its cells.
    pub fn sized(self, text: &'a str, size: Size) -> Result<Grid<'a>> {
        if let Some(grid) = self.quickly(text, size.rows).filter(|grid| grid.size == size) {
            return Ok(grid);
        }
        // What is left of the header's line may be only its trailing separators.
        let punctuation = self.punctuation();
        let below = text.split_once('\n').filter(|(line, _)| line.chars().all(|c| punctuation.is_filler(c)));
        let (mut rest, text) = (text, below.map_or(text, |(_, below)| below));
        let is_block = self.spacing == Spacing::Tight
            && digits::block(self.tokens, punctuation.lines(text).take(size.rows)) == Some(size);
        let verdict = if is_block { Verdict::Digits } else { Verdict::Cells };
        let (mut rows, mut lines, mut uneven) = (self.rows(Some(size.cols), verdict), 0, None);
        for line in punctuation.lines(text) {
            if rows.rows == size.rows {
                break;
            }
            let (before, row) = (rows.faces.len(), rows.rows);
            for word in self.fields(line, size.cols, verdict) {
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
                uneven = Some(rows.uneven(line, row, found, size.cols));
            }
        }
        // With a line for each row, a short one and a long one are two mistakes, and no way of wrapping the rows.
        match uneven {
            Some(error) if lines == size.rows || rows.rows != size.rows && lines > 1 => Err(error),
            _ if rows.rows != size.rows => {
                let (found, due) = (counted(rows.faces.len(), "cell"), counted(size.rows, "row"));
                Err(self.file.error(&rest[..0], format!("the grid has {found}; expected {due} of {}", size.cols)))
            }
            _ => rows.finish(rest).map(|(size, faces)| Grid { size, faces, is_csv: self.is_csv(text), verdict, rest }),
        }
    }

    /// The fields of `line` in a grid of `cols` columns, less the blanks at either end that are no cells.
    fn fields(self, line: &'a str, cols: usize, verdict: Verdict) -> Vec<&'a str> {
        let keeps_blanks = self.tokens.is_listed("");
        let mut fields: Vec<&str> = self.punctuation().split(line, self.punctuation().separator(line)).collect();
        let filled = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        let may_be_blank = keeps_blanks || self.tokens.alphabet.numbers.is_some() && verdict != Verdict::Digits;
        fields.truncate(if may_be_blank { filled.max(cols) } else { filled });
        if !keeps_blanks && (fields.len() != cols || self.is_unspaced(verdict)) {
            fields.drain(..fields.iter().take_while(|field| field.is_empty()).count());
        }
        fields
    }

    /// The grid that is all of `text`, a row to a line, less any row labels; or the part of it in `range`.
    pub fn lined(self, text: &'a str, range: Option<Area>, has_labels: bool) -> Result<Grid<'a>> {
        let (punctuation, is_whole) = (self.punctuation(), range.is_none() && !has_labels);
        let verdict = if is_whole { self.verdict(punctuation.lines(text)) } else { Verdict::Cells };
        if let Some(grid) = (is_whole && verdict != Verdict::Digits).then(|| self.quickly(text, usize::MAX)).flatten() {
            return Ok(Grid { verdict, ..grid });
        }
        let lines: Vec<&str> = match range {
            Some(range) => text.split('\n').skip(range.first.row).take(range.rows()).collect(),
            None => punctuation.lines(text).collect(),
        };
        let fields = |line| punctuation.split(line, punctuation.separator(line));
        if let (Some(first), None) = (lines.first(), range) {
            let cells = |word| cells_of(self.tokens, word, self.is_unspaced(verdict)).len();
            let cols: usize = fields(first).filter(|word| !word.is_empty()).map(cells).sum();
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
            (None, Some((first, last))) if !self.tokens.is_listed("") => first..last + 1,
            _ => 0..usize::MAX,
        };
        let (mut rows, columns) =
            (self.rows(range.map(Area::cols), verdict), columns.start + usize::from(has_labels)..columns.end);
        for line in lines {
            fields(line).skip(columns.start).take(columns.len()).try_for_each(|word| rows.push_word(word, word))?;
            rows.end_row(line)?;
        }
        let rest = self.file.after(text);
        if range.is_some_and(|range| rows.rows != range.rows()) {
            return Err(self.file.error(rest, "the file ends before the range does"));
        }
        rows.finish(text).map(|(size, faces)| Grid { size, faces, is_csv: self.is_csv(text), verdict, rest })
    }
}
