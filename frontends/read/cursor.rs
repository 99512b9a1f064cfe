//! The integers round a grid, read one after another.

use gridproof_models::error::{Error, Result, quoted};

use super::fields::{File, Punctuation};
use super::params::Params;
use super::tokens::{Tokens, integer};
use super::{literal, named};

/// A place in a file.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub file: File<'a>,
    pub tokens: Option<&'a Tokens<'a>>,
    /// The text not yet read.
    pub rest: &'a str,
}

/// An integer that no parameter has taken, and where it stands.
pub(super) type Spare<'a> = (i64, &'a str);

impl<'a> Cursor<'a> {
    pub fn punctuation(&self) -> Punctuation<'a> {
        Punctuation(self.tokens)
    }

    /// The text from the next word on.
    pub fn ahead(&self) -> &'a str {
        self.file.from(self.rest.trim_start_matches(|c| self.punctuation().is_filler(c)))
    }

    /// The name that comes next, as in `k = 5`.
    pub fn name(&self) -> Option<&'a str> {
        named::split(self.ahead()).map(|(name, _)| name)
    }

    /// The text from its first bracket on, if a grid in brackets comes next. It may have a name.
    pub fn literal(&self) -> Option<&'a str> {
        let tokens = self.tokens?;
        let named = named::split(self.ahead()).filter(|_| !tokens.lists('='));
        Some(named.map_or(self.ahead(), |(_, value)| value.trim_start())).filter(|text| literal::opens(tokens, text))
    }

    /// Whether a bracket opens next, perhaps after a name.
    pub fn is_at_bracket(&self) -> bool {
        named::split(self.ahead()).map_or(self.ahead(), |(_, value)| value.trim_start()).starts_with(literal::OPEN)
    }

    /// Whether what comes next is written as in a program, where values have names and a grid shows its size.
    pub fn is_code(&self) -> bool {
        self.name().is_some() || self.literal().is_some()
    }

    /// The next word as an integer, which may be written `name = 5`.
    pub fn integer(&mut self, what: &str) -> Result<(i64, &'a str)> {
        let word = self.punctuation().word(named::split(self.ahead()).map_or(self.ahead(), |(_, value)| value));
        self.rest = self.file.after(word);
        let found = || if word.is_empty() { "the end of the input".into() } else { quoted(word) };
        let value = integer(word)
            .unwrap_or_else(|| Err(Error::input(format!("expected {what}, an integer, and found {}", found()))));
        value.map(|value| (value, word)).map_err(|error| self.file.point(word, error))
    }

    /// Reads the integers on one side of the grid. One with a parameter's name goes to it, and the others go to those
    /// of `order` that are left. With `is_open`, it goes on while names do, and returns the values that are over.
    pub fn values(&mut self, order: &[usize], is_open: bool, params: &mut Params) -> Result<Vec<Spare<'a>>> {
        let is_open = is_open && !self.tokens.is_some_and(|tokens| tokens.lists('='));
        let mut spare = Vec::new();
        let has_lists = !params.rules.layout.lists.is_empty();
        while self.literal().is_none() && !(has_lists && self.is_at_bracket()) {
            let due = order.iter().filter(|&&param| params.given[param].is_none()).nth(spare.len());
            let (start, name) = (self.punctuation().word(self.rest), self.name());
            let what = match (name, due) {
                (Some(name), _) if is_open || due.is_some() => name,
                (None, Some(&param)) => &params.rules.params[param].name,
                _ => break,
            };
            let (value, _) = self.integer(&quoted(what))?;
            match name.and_then(|name| params.find(name)) {
                Some(param) if *params.given[param].get_or_insert(value) != value => {
                    return Err(self.file.error(start, format!("{} is given two values", quoted(what))));
                }
                Some(_) => {}
                None => spare.push((value, start)),
            }
        }
        let mut spare = spare.into_iter();
        for &param in order {
            params.given[param] = params.given[param].or_else(|| spare.next().map(|(value, _)| value));
        }
        Ok(spare.collect())
    }

    pub fn end(&self, expected: &str) -> Result<()> {
        match self.punctuation().word(self.rest) {
            "" => Ok(()),
            word => Err(self
                .file
                .error(word, format!("found {} after {expected}; expected the end of the input", quoted(word)))),
        }
    }

    /// Skips the rest of the next line, if it has just the words of `line`.
    pub fn skips(&mut self, line: &str) -> bool {
        let (ahead, mut due) = (self.ahead(), self.punctuation().words(line));
        // All boards may stand on one line, so no more of it is looked at than `line` has words.
        let mut rest = ahead;
        let is_there = due.all(|due| {
            let word = self.punctuation().word(rest);
            let is_beside = !rest[..self.file.offset(word) - self.file.offset(rest)].contains('\n');
            rest = self.file.after(word);
            is_beside && word == due
        });
        let after = rest.trim_start_matches(|c| c != '\n' && self.punctuation().is_filler(c));
        let is_all = is_there && (after.is_empty() || after.starts_with('\n'));
        self.rest = if is_all { after } else { self.rest };
        is_all
    }
}
