//! The tokens in a line of a part, however they were typed.

use std::borrow::Cow;

use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::rules::alphabet::Alphabet;
use gridproof_models::rules::part::{Part, PartForm};
use indexmap::IndexSet;

use super::fields::is_space;
use super::tokens::{integer, plainly};

/// What a CSV file has between its cells.
const MARKS: [char; 2] = [';', ','];

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_space).filter(|word| !word.is_empty())
}

/// The words of a header or a list, which hold no comma, semicolon or quote.
pub(super) fn entries(line: &str) -> impl Iterator<Item = &str> {
    line.split(MARKS).flat_map(|cell| cell.split('"')).flat_map(words)
}

/// The mark between the cells of `line`, if it has one. One that may be in a token counts only where no space does.
fn mark(part: &Part, line: &str) -> Option<char> {
    let is_one_word = || words(line).count() == 1 && part.sense(line.trim()).is_err();
    MARKS.into_iter().find(|&mark| line.contains(mark) && (!part.alphabet.uses(mark) || is_one_word()))
}

fn cells(line: &str, mark: char) -> Vec<&str> {
    let mut is_quoted = false;
    let cells = line.split(|c| {
        is_quoted ^= c == '"';
        c == mark && !is_quoted
    });
    let trimmed = cells.map(|cell| cell.trim_matches(is_space));
    trimmed.map(|cell| cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)).collect()
}

/// The number of tokens in `line`, where nothing says how many there should be.
pub(super) fn width(part: &Part, line: &str) -> usize {
    match (mark(part, line), words(line).count()) {
        (Some(mark), _) => cells(line, mark).len(),
        (None, 1) if part.sense(line.trim()).is_err() => line.trim().chars().count(),
        (None, count) => count,
    }
}

/// Whether each of the `lines` of a part has its tokens, of one character each, run together.
pub(super) fn is_unspaced(part: &Part, lines: &[&str], width: usize) -> bool {
    let is_run =
        |line: &&str| line.trim().chars().count() == width && words(line).count() == 1 && mark(part, line).is_none();
    width > 1 && !lines.is_empty() && lines.iter().all(is_run)
}

/// The `width` tokens of a line. A blank cell of a table is an empty one.
pub(super) fn row<'a>(part: &Part, line: &'a str, width: usize, is_unspaced: bool) -> Result<Vec<&'a str>> {
    let has_blanks = || line.contains('\t') && words(line).count() < width;
    let mut tokens: Vec<&str> = match mark(part, line).or_else(|| has_blanks().then_some('\t')) {
        _ if is_unspaced => line.trim().split_inclusive(|_| true).collect(),
        Some(mark) => cells(line, mark),
        None => words(line).collect(),
    };
    while tokens.len() > width && tokens.pop_if(|last| last.is_empty()).is_some() {}
    if tokens.len() == width {
        return Ok(tokens);
    }
    let each = match part.form {
        PartForm::Cols => ", one for each column",
        PartForm::Rows => ", one for each row",
        _ => "",
    };
    Err(Error::input(format!("this line has {}; expected {width}{each}", counted(tokens.len(), "token"))))
}

/// The token that a line of integers is; or the word that is none, and why.
pub(super) fn list(line: &str) -> Result<String, (&str, Error)> {
    if let [none @ ("-" | ".")] = entries(&plainly(line)).take(2).collect::<Vec<_>>()[..] {
        return Ok(none.into());
    }
    let refuse = |word| Err(Error::input(format!("found {}; expected an integer", quoted(word))));
    let number = |word| integer(word).unwrap_or_else(|| refuse(word)).map_err(|error| (word, error));
    let words: Vec<&str> = entries(line).collect();
    let words = if words.is_empty() { vec![line] } else { words };
    Ok(words.into_iter().map(|word| Ok(number(word)?.to_string())).collect::<Result<Vec<_>, _>>()?.join(" "))
}

/// What was read as something else.
#[derive(Default)]
pub(super) struct Mended(IndexSet<String>);

impl Mended {
    /// `word` if it passes `test`, or else the one token of `alphabet` that it can have been meant to be.
    pub fn token<'a>(
        &mut self,
        alphabet: &Alphabet,
        word: &'a str,
        test: impl Fn(&str) -> Result<()>,
    ) -> Result<Cow<'a, str>> {
        let Err(error) = test(word) else { return Ok(word.into()) };
        if word.is_empty() {
            return alphabet.nothing().map(Cow::from).ok_or(error);
        }
        let number = match integer(word) {
            Some(Err(error)) if alphabet.numbers.is_some() => return Err(error),
            // A lone `o` is a circle in many puzzles, and so no slip for a nought.
            number => number.and_then(Result::ok).filter(|_| word.contains(char::is_numeric)),
        };
        let guesses = [plainly(word), plainly(&word.to_lowercase()), plainly(&word.to_uppercase())];
        let guesses = guesses.into_iter().chain(number.map(|number| number.to_string()));
        let meant: IndexSet<String> = guesses.filter(|guess| test(guess).is_ok()).collect();
        let Some(token) = meant.first().filter(|&first| meant.len() == 1 || *first == plainly(word)) else {
            return Err(error);
        };
        self.note(format!("read {} as {}", quoted(word), quoted(token)));
        Ok(token.clone().into())
    }

    pub fn note(&mut self, note: String) {
        if self.0.len() < 8 {
            self.0.insert(note);
        }
    }

    pub fn notes(self) -> Vec<String> {
        self.0.into_iter().collect()
    }
}
