//! The cells of a grid, as they are read.

use std::ops::Range;

use gridproof_models::board::{Face, Faces};
use gridproof_models::error::{Error, Result, counted};
use gridproof_models::grid::{Address, Size};
use gridproof_models::limits;

use super::fields::File;
use super::tokens::Tokens;

/// The cells read so far.
pub(super) struct Rows<'a, 't> {
    file: File<'a>,
    tokens: &'t Tokens<'t>,
    /// Whether each character of a word is a cell.
    is_unspaced: bool,
    pub faces: Vec<Face>,
    pub rows: usize,
    /// The length of a row, once it is known.
    cols: Option<usize>,
    /// What short rows are padded with, if there may be any.
    padding: Option<Face>,
    /// Where each row ends among the faces, if so.
    ends: Vec<usize>,
}

impl<'a, 't> Rows<'a, 't> {
    pub fn new(
        file: File<'a>,
        tokens: &'t Tokens<'t>,
        cols: Option<usize>,
        is_unspaced: bool,
        padding: Option<Face>,
    ) -> Self {
        Self { file, tokens, is_unspaced, faces: Vec::new(), rows: 0, cols, padding, ends: Vec::new() }
    }

    /// The cells of the row in hand.
    pub fn pending(&self) -> usize {
        self.faces.len() - self.ends.last().copied().unwrap_or(self.rows * self.cols.unwrap_or(0))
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
        cells_of(self.tokens, word, self.is_unspaced)
            .into_iter()
            .try_for_each(|(token, at)| self.push(token, if std::ptr::eq(word, place) { &place[at] } else { place }))
    }

    pub fn end_row(&mut self, line: &'a str) -> Result<()> {
        let found = self.pending();
        if self.padding.is_some() && self.cols.is_none_or(|cols| found <= cols) {
            self.ends.push(self.faces.len());
            self.rows += 1;
            return Ok(());
        }
        match *self.cols.get_or_insert(found) {
            cols if cols == found => self.rows += 1,
            cols => return Err(self.uneven(line, self.rows, found, cols)),
        }
        Ok(())
    }

    /// The error for `line`, which is the row after `above` others.
    pub fn uneven(&self, line: &'a str, above: usize, found: usize, cols: usize) -> Error {
        self.file.error(line, format!("row {} has {}; expected {cols}", above + 1, counted(found, "cell")))
    }

    pub fn finish(self, end: &'a str) -> Result<(Size, Faces)> {
        if let Some(padding) = self.padding.filter(|_| !self.faces.is_empty()) {
            let starts = [0].iter().chain(&self.ends);
            let rows = starts.zip(&self.ends).map(|(&start, &end)| &self.faces[start..end]);
            let cols = self.cols.or(rows.clone().map(<[Face]>::len).max()).unwrap_or(0);
            let size = Size::checked(self.rows as i64, cols as i64).map_err(|error| error.about(self.file.name))?;
            let padded = rows.flat_map(|row| row.iter().copied().chain(std::iter::repeat(padding)).take(cols));
            return Ok((size, padded.collect()));
        }
        let size = Size::checked(self.rows as i64, self.cols.unwrap_or(0) as i64)
            .map_err(|_| self.file.error(&end[..0], "expected a grid, and found no cell"))?;
        Ok((size, self.faces.into_iter().collect()))
    }
}

/// The tokens in a word, each with its place in it.
pub(super) fn cells_of<'w>(tokens: &Tokens, word: &'w str, is_unspaced: bool) -> Vec<(&'w str, Range<usize>)> {
    // `1.0` is one cell, as a spreadsheet writes it, unless a point is itself a token.
    let is_decimal = word.contains(['.', ',']) && !tokens.lists('.') && tokens.is_token(word);
    if word.is_empty() || is_decimal || !is_unspaced {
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
