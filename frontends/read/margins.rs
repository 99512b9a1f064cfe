//! What people write around a table of numbers: labels for its rows and columns, and its size.

use gridproof_models::grid::{Address, Size};

use super::fields::Punctuation;
use super::tokens::integer;

fn number(word: &str) -> Option<i64> {
    integer(word)?.ok()
}

/// Whether `words` count up from 0 or from 1.
fn count_up<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = words.map(number);
    matches!(numbers.next(), Some(Some(first @ 0..=1)) if numbers.zip(first + 1..).all(|(own, due)| own == Some(due)))
}

/// Whether `line` names columns as a spreadsheet does: A, B, C, and so on, spaced or not.
pub(super) fn are_letters(punctuation: Punctuation, line: &str) -> bool {
    let written: String = punctuation.words(line).collect();
    let due = (0..).flat_map(|col| Address::letters(col).into_bytes());
    written.len() > 1 && written.bytes().zip(due).all(|(own, due)| own.eq_ignore_ascii_case(&due))
}

/// Whether `top` labels the columns of `rows`, which begin with labels of their own.
///
/// The sign is the corner, which holds nothing: there is one label too few for the first word of a row.
pub(super) fn are_labels<'a>(punctuation: Punctuation, top: &str, rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    let (width, is_indented) = (punctuation.words(top).count(), top.starts_with(|c| punctuation.is_filler(c)));
    let is_heading = are_letters(punctuation, top)
        || is_indented
            && (count_up(punctuation.words(top)) || punctuation.words(top).all(|word| number(word).is_none()));
    is_heading
        && width > 1
        && rows.clone().all(|row| punctuation.words(row).count() == width + 1)
        && rows.clone().nth(1).is_some()
        && count_up(rows.map(|row| punctuation.word(row)))
}

/// The size that `top` may give: the number of rows and their length, or one number for both.
pub(super) fn size(punctuation: Punctuation, top: &str) -> Option<Size> {
    // A blank between two numbers makes the line a row.
    let fields = punctuation.split(top.trim_end_matches(|c| punctuation.is_filler(c)), punctuation.separator(top));
    match fields.take(3).map(number).collect::<Vec<_>>()[..] {
        [Some(side @ 2..)] => Size::checked(side, side).ok(),
        [Some(rows @ 2..), Some(cols)] => Size::checked(rows, cols).ok(),
        _ => None,
    }
}
