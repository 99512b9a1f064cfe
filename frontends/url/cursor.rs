//! A place in a URL.

use gridproof_models::error::{Error, Result, quoted};

/// The symbol of a place with nothing in it.
pub(super) const BLANK: &str = "-";

/// The symbol of a clue whose number is not given.
pub(super) const UNKNOWN: &str = "?";

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub file: &'a str,
    pub text: &'a str,
    /// The part of the text that is still to be read.
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// An error about `part`, a slice of the text.
    pub fn error(&self, part: &str, message: impl Into<String>) -> Error {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Error::input(message).at(self.file, self.text, start..start + part.len())
    }

    /// The error for a next character that is not what was `expected`.
    pub fn unexpected(&self, expected: &str) -> Error {
        match self.rest.split_inclusive(|_| true).next() {
            Some(found) => self.error(found, format!("found {}; expected {expected}", quoted(found))),
            None => self.error(self.rest, format!("the URL ends; expected {expected}")).help("was it cut short?"),
        }
    }

    /// Whether the next character is `c`, which is then passed.
    pub fn take(&mut self, c: char) -> bool {
        self.rest.strip_prefix(c).map(|rest| self.rest = rest).is_some()
    }

    /// The next character, if it is one of these digits of base 36, in lower case.
    pub fn take_digit(&mut self, digits: std::ops::Range<u32>) -> Option<u32> {
        let next = self.rest.chars().next().filter(|c| !c.is_ascii_uppercase())?;
        next.to_digit(36).filter(|digit| digits.contains(digit)).inspect(|_| self.rest = &self.rest[1..])
    }

    /// A number of just so many digits.
    pub fn number(&mut self, base: u32, length: usize) -> Result<u32> {
        (0..length).try_fold(0, |number, _| {
            let digit = self.take_digit(0..base).ok_or_else(|| self.unexpected(&format!("a digit of base {base}")))?;
            Ok(number * base + digit)
        })
    }

    /// The text up to the next slash, which is passed.
    pub fn field(&mut self) -> &'a str {
        let (field, rest) = self.rest.split_at(self.rest.find('/').unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix('/').unwrap_or(rest);
        field
    }

    /// A field in decimal, which says `what`.
    pub fn count(&mut self, what: &str) -> Result<i64> {
        if !self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self.unexpected(what));
        }
        let field = self.field();
        field.parse().map_err(|_| self.error(field, format!("found {}; expected {what}", quoted(field))))
    }
}

/// A digit of base 36.
pub(super) fn digit(value: u32) -> char {
    char::from_digit(value, 36).expect("a digit is below 36")
}
