//! Unspaced digits where a cell may hold any number: `131` is one cell, or three.

use gridproof_models::grid::Size;

use super::fields::Punctuation;
use super::tokens::Tokens;

/// How readily cells are taken to be run together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// Only where the words themselves show it.
    Usual,
    /// Also where the header or the rules call for it. This is tried when the usual way has failed.
    Tight,
}

/// What the words of a grid are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// What the alphabet makes them, beyond doubt.
    Cells,
    /// One column of numbers, though they look like rows of digits.
    Column,
    /// Runs of cells of one character.
    Digits,
}

impl Verdict {
    /// How a grid of `size` was read, and how to get the other reading.
    pub fn note(self, size: Size) -> Option<String> {
        let (reading, other) = match self {
            Self::Cells => return None,
            Self::Column => ("each line as one number", "if each digit is a cell, put spaces between them"),
            Self::Digits => ("each character as a cell", "for whole numbers, write the grid as [[12], [34]]"),
        };
        Some(format!("read {reading}, in a grid of {size}; {other}"))
    }
}

/// So many lines show what a file is, and a long column is not read twice.
const EVIDENCE: usize = 10_000;

/// What `rows` are, by their looks alone.
pub(super) fn judge<'r>(tokens: &Tokens, rows: impl Iterator<Item = &'r str>) -> Verdict {
    if tokens.alphabet.is_compact() {
        return Verdict::Cells;
    }
    let (mut length, mut is_even, mut has_zero, mut has_run) = (None, true, false, false);
    for row in rows.take(EVIDENCE) {
        let mut words = Punctuation(Some(tokens)).words(row);
        let (Some(word), None) = (words.next(), words.next()) else { return Verdict::Cells };
        if !word.chars().all(|c| tokens.is_character(c)) || word.chars().nth(1).is_some() && tokens.is_listed(word) {
            return Verdict::Cells;
        }
        is_even &= *length.get_or_insert(word.chars().count()) == word.chars().count();
        has_zero |= word.len() > 1 && word.starts_with('0');
        has_run = has_run || !tokens.is_cell(word);
    }
    let is_block = is_even && length > Some(1);
    match (has_run || is_block && has_zero, is_block || has_zero) {
        (true, _) if length > Some(1) => Verdict::Digits,
        (_, true) => Verdict::Column,
        _ => Verdict::Cells,
    }
}

/// The size of `rows` with a cell to a character, if they are all alike: so many runs of so many, as in `530 070 000`.
pub(super) fn block<'r>(tokens: &Tokens, rows: impl Iterator<Item = &'r str>) -> Option<Size> {
    let (mut run, mut cols, mut count) = (None, None, 0);
    for row in rows {
        let mut cells = 0;
        for word in Punctuation(Some(tokens)).words(row) {
            let length = word.chars().count();
            let is_run = length > 1 && word.chars().all(|c| tokens.is_character(c));
            (is_run && *run.get_or_insert(length) == length).then(|| cells += length)?;
        }
        (*cols.get_or_insert(cells) == cells).then(|| count += 1)?;
    }
    Size::checked(count, cols? as i64).ok().filter(|_| !tokens.alphabet.is_compact())
}
