//! Boards in parts: for each case a header on one line, the lines of each part, and walls.

use std::borrow::Cow;
use std::collections::HashMap;

use gridproof_models::board::Board;
use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::Size;
use gridproof_models::limits;
use gridproof_models::rules::Rules;
use gridproof_models::rules::part::{Part, PartForm};
use gridproof_models::rules::spelling::{Spelled, Spelling};

use super::fields::{File, is_space};
use super::one_line;
use super::part_lines::{self, Mended, entries};
use super::reading::Reading;
use super::tokens::integer;
use super::walls;

pub(super) fn read(rules: &Rules, file: File, reading: &Reading) -> Result<(Vec<Board>, Vec<String>)> {
    let layout = &rules.layout;
    if reading.range.is_some() {
        return Err(Error::input("this puzzle's boards are in parts, so --range does not apply"));
    }
    if reading.cases && (layout.until.is_some() || layout.parts.iter().any(|part| part.is_optional)) {
        return Err(Error::input("this puzzle's boards cannot follow a count, so --cases does not apply"));
    }
    // A message's code fences are no row of any board.
    let lines = file.text.lines().map(|line| line.trim_matches(|c| is_space(c) && c != '\t'));
    let lines: Vec<&str> = lines.filter(|line| !line.chars().all(is_space) && !line.starts_with("```")).collect();
    let is_single = layout.until.is_none() && layout.cases.is_none() && !reading.cases;
    let lines = match lines[..] {
        [line] if is_single => one_line::unfolded(layout, file, line).unwrap_or(lines),
        _ => lines,
    };
    let mut reader = Reader { rules, file, lines: &lines, mended: Mended::default() };
    let boards = match &layout.until {
        Some(last) => reader.cases_until(last)?,
        None if is_single => vec![reader.only_board()?],
        None => reader.counted_cases()?,
    };
    if let Some(line) = reader.lines.iter().find(|line| entries(line).next().is_some()) {
        let size = boards.last().map_or("no board".into(), |board| format!("a board of {}", board.squares()));
        return Err(file.error(line, format!("found {} after {size}; expected the end of the input", quoted(line))));
    }
    Ok((boards, reader.mended.notes()))
}

struct Reader<'a> {
    rules: &'a Rules,
    file: File<'a>,
    /// The lines not yet read, less the blank ones.
    lines: &'a [&'a str],
    mended: Mended,
}

impl<'a> Reader<'a> {
    /// The next line, of which the error says that it was `expected`.
    fn line(&mut self, expected: impl FnOnce() -> String) -> Result<&'a str> {
        let ended =
            || self.file.error(self.file.after(self.file.text), format!("the input ends; expected {}", expected()));
        self.lines.split_off_first().copied().ok_or_else(ended)
    }

    fn counted_cases(&mut self) -> Result<Vec<Board>> {
        let line = self.line(|| "the number of cases".into())?;
        let Some(Ok(count @ 0..)) = integer(line.trim()) else {
            return Err(self.file.error(line, format!("found {}; expected the number of cases", quoted(line))));
        };
        let mut cells = 0;
        (0..count).map(|_| self.case(&mut cells)).collect()
    }

    fn cases_until(&mut self, last: &str) -> Result<Vec<Board>> {
        let (mut boards, mut cells) = (Vec::new(), 0);
        while self.lines.first().is_some_and(|line| entries(line).ne(entries(last))) {
            let left = self.lines.len();
            boards.push(self.case(&mut cells)?);
            // A board that takes up no text would follow itself for ever.
            if self.lines.len() == left {
                break;
            }
        }
        if !last.trim().is_empty() {
            self.line(|| format!("the line {}", quoted(last)))?;
        }
        Ok(boards)
    }

    /// The next of several boards, whose `cells` are added to those of the others.
    fn case(&mut self, cells: &mut usize) -> Result<Board> {
        let board = self.headed_board()?;
        *cells += (board.size().area() + 50) * self.rules.layout.parts.iter().map(Part::layers).sum::<usize>();
        let within = limits::within(*cells, 4 * limits::CELLS, "cells in all cases together");
        within.map(|()| board).map_err(|error| error.about(self.file.name))
    }

    /// The board that is all the text. Its header may follow a title, or be left out where it says nothing new.
    fn only_board(&mut self) -> Result<Board> {
        let layout = &self.rules.layout;
        let first = self.lines.first().copied().unwrap_or(self.file.text);
        let is_count = |word| matches!(integer(word), Some(Ok(_)));
        // A line that begins with a number, and is no longer than the header, is the header.
        let is_header = entries(first).count() <= layout.header.len() && entries(first).next().is_some_and(is_count);
        let lines = self.lines;
        let is_word = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() > 2;
        let is_title =
            |line: &str| entries(line).any(|word| is_word(word) && !layout.parts[0].alphabet.tokens.contains_key(word));
        self.headed_board().or_else(|error| {
            let title = lines.iter().take_while(|line| is_title(line)).count();
            self.lines = &lines[title..];
            if title > 0
                && !layout.header.is_empty()
                && let Ok(board) = self.headed_board()
            {
                self.mended.note(format!("skipped the title {}", quoted(first)));
                return Ok(board);
            }
            self.lines = lines;
            // One line is more likely a whole board with a mistake in it than a row.
            let given = self.shown_size().filter(|_| !is_header && lines.len() > 1).ok_or(error)?;
            let board = self.board(first, given)?;
            self.mended.note(format!("found no header, and read a board of {}", board.squares()));
            Ok(board)
        })
    }

    /// The parameters that a text with no header gives, if its parts show the size and nothing else is missing.
    fn shown_size(&self) -> Option<Vec<Option<i64>>> {
        let (layout, params) = (&self.rules.layout, &self.rules.params);
        let due = &layout.header[..layout.header.len() - usize::from(layout.has_short_header)];
        let is_size = |param| [layout.rows, layout.cols].contains(&Some(param));
        due.iter()
            .all(|&param| is_size(param) || params[param].pinned.or(params[param].default).is_some())
            .then_some(())?;
        let first = &layout.parts[0];
        let extra = match first.form {
            PartForm::Grid | PartForm::Labels | PartForm::Cols => 0,
            PartForm::Points => 1,
            PartForm::Rows | PartForm::ColLists | PartForm::RowLists | PartForm::Inner => return None,
        };
        let cols = part_lines::width(first, self.lines.first()?).checked_sub(extra).filter(|&cols| cols > 0)?;
        let fits = |&rows: &usize| self.lines_due(Size { rows, cols }, true) == self.lines_left();
        let mut heights = (1..=self.lines.len()).filter(fits);
        let (rows, None) = (heights.next()?, heights.next()) else { return None };
        if layout.parts.iter().any(|part| part.is_optional) || layout.rows == layout.cols && rows != cols {
            return None;
        }
        let mut given = vec![None; params.len()];
        (given[layout.rows?], given[layout.cols?]) = (Some(rows as i64), Some(cols as i64));
        Some(given)
    }

    /// The lines that the parts of a board take up.
    fn lines_due(&self, size: Size, with_optional: bool) -> usize {
        let parts = self.rules.layout.parts.iter().filter(|part| with_optional || !part.is_optional);
        parts.map(|part| part.form.lines(size).0).sum()
    }

    /// The lines that are left, less the walls at their end.
    fn lines_left(&self) -> usize {
        self.lines.iter().rposition(|line| !walls::is_wall(line)).map_or(0, |last| last + 1)
    }

    fn headed_board(&mut self) -> Result<Board> {
        let (layout, params) = (&self.rules.layout, &self.rules.params);
        let mut given = vec![None; params.len()];
        if layout.header.is_empty() {
            return self.board(&self.file.text[..0], given);
        }
        let mark = if layout.has_short_header { "?" } else { "" };
        let header = || {
            format!(
                "the header `{}{mark}`",
                Vec::from_iter(layout.header.iter().map(|&at| &*params[at].name)).join(" ")
            )
        };
        let line = self.line(header)?;
        let words: Vec<&str> = entries(line).take(layout.header.len() + 1).collect();
        if words.len() > layout.header.len() || words.len() + mark.len() < layout.header.len() {
            return Err(self
                .file
                .error(line, format!("found {}; expected {} on a line of its own", quoted(line), header())));
        }
        for ((&param, alphabet), word) in layout.header.iter().zip(&layout.header_tokens).zip(words) {
            let about =
                |error: Error| self.file.point(word, error.about(&format!("`{}` of the header", params[param].name)));
            let sense = |token: &str| alphabet.sense(token)?.ok_or_else(|| alphabet.unknown(token));
            let token = self.mended.token(alphabet, word, |token| sense(token).map(drop)).map_err(about)?;
            given[param] = sense(&token)?.face.value();
        }
        self.board(line, given)
    }

    /// The size, and the value of each parameter. `--set` overrides what a board means, not how it is written.
    fn settle(&self, given: &[Option<i64>]) -> Result<(Size, Vec<Option<i64>>)> {
        let (layout, params) = (&self.rules.layout, &self.rules.params);
        let value = |at: usize| params[at].pinned.or(given[at]).or(params[at].default);
        let lacks = |at: usize| Error::input(format!("nothing gives `{}` a value", params[at].name));
        let side = |at: Option<usize>| {
            let at = at.expect("rules with parts name their size");
            match (value(at).ok_or_else(|| lacks(at))?, given[at]) {
                (set, Some(own)) if set != own => {
                    Err(Error::input(format!("the board's `{}` is {own}, but it is set to {set}", params[at].name)))
                }
                (side, _) => Ok(side),
            }
        };
        let size = Size::checked(side(layout.rows)?, side(layout.cols)?)?;
        self.rules.cells_for(size)?;
        match (0..params.len()).find(|&at| value(at).is_none() && !layout.header.contains(&at)) {
            Some(at) => Err(lacks(at).help(format!("add --set {}=…", params[at].name))),
            None => Ok((size, (0..params.len()).map(value).collect())),
        }
    }

    /// The parts and the walls that come next, after the `header` that has `given` these parameters.
    fn board(&mut self, header: &str, given: Vec<Option<i64>>) -> Result<Board> {
        let (size, params) = self.settle(&given).map_err(|error| self.file.point(header, error))?;
        let has_optional = self.rules.layout.parts.iter().any(|part| part.is_optional);
        let is_short = has_optional && self.lines_left() <= self.lines_due(size, false);
        let mut parts = Vec::new();
        for part in &self.rules.layout.parts {
            let tokens = if part.is_optional && is_short { Vec::new() } else { self.part(part, size)? };
            parts.push(Spelled::new(part, tokens));
        }
        let mut board = Spelling { size, params, parts }.board(self.rules)?;
        while let Some(line) = self.lines.first().filter(|line| walls::is_wall(line)) {
            walls::add(&mut board, line).map_err(|error| self.file.point(line, error))?;
            self.lines = &self.lines[1..];
        }
        Ok(board)
    }

    fn part(&mut self, part: &Part, size: Size) -> Result<Vec<Cow<'a, str>>> {
        let ((height, width), file) = (part.form.lines(size), self.file);
        let about = |at: &str, error: Error| file.point(at, error.about(&format!("part `{}`", part.name)));
        let lines = &self.lines[..height.min(self.lines.len())];
        let is_unspaced = part_lines::is_unspaced(part, lines, width);
        if is_unspaced && part.alphabet.numbers.is_some() {
            self.mended.note(format!("read each character of `{}` as a token", part.name));
        }
        let (mut tokens, mut known) = (Vec::new(), HashMap::new());
        for line in lines {
            if part.form.is_lists() {
                tokens.push(part_lines::list(line).map_err(|(word, error)| about(word, error))?.into());
                continue;
            }
            for word in part_lines::row(part, line, width, is_unspaced).map_err(|error| about(line, error))? {
                if !known.contains_key(word) {
                    let token = self.mended.token(&part.alphabet, word, |token| part.sense(token).map(drop));
                    known.insert(word, token.map_err(|error| about(word, error))?);
                }
                tokens.push(known[word].clone());
            }
        }
        self.lines = &self.lines[lines.len()..];
        if lines.len() < height {
            let error =
                Error::input(format!("the input ends after {}; expected {height}", counted(lines.len(), "line")));
            let help = part.form.is_lists().then_some("an empty line is skipped: write `0` for a list of nothing");
            return Err(about(file.after(file.text), help.into_iter().fold(error, Error::help)));
        }
        Ok(tokens)
    }
}
