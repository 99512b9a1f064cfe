//! A text that is being erased.

use gridproof_models::error::{Result, quoted};
use gridproof_models::rules::Rules;

use crate::read::fields::{File, Punctuation, is_space};
use crate::read::named::{self, Assignment};
use crate::read::params::Params;
use crate::read::tokens::{Tokens, integer};
use crate::read::walls;

/// The notes say that text was skipped; they need not repeat it all.
const MOST_NOTES: usize = 6;

/// One step reads `file`, which does not change, and erases in a copy.
pub(super) struct Page<'a> {
    pub file: File<'a>,
    pub tokens: Option<&'a Tokens<'a>>,
    pub params: Params<'a>,
    /// Whether nothing is left for later steps.
    pub is_bare: bool,
    copy: Vec<u8>,
    notes: &'a mut Vec<String>,
}

impl<'a> Page<'a> {
    pub fn new(rules: &'a Rules, tokens: Option<&'a Tokens<'a>>, file: File<'a>, notes: &'a mut Vec<String>) -> Self {
        Self { file, tokens, params: Params::new(rules), is_bare: false, copy: file.text.into(), notes }
    }

    pub fn into_text(self) -> String {
        String::from_utf8(self.copy).expect("only whole characters are replaced")
    }

    /// The lines that are not blank.
    pub fn lines(&self) -> Vec<&'a str> {
        self.file.text.split('\n').filter(|line| !line.chars().all(is_space)).collect()
    }

    /// Whether `c` is in no token.
    pub fn is_free(&self, c: char) -> bool {
        !self.tokens.is_some_and(|tokens| tokens.uses(c))
    }

    pub fn words(&self, line: &'a str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        Punctuation(self.tokens).words(line)
    }

    /// Whether `word` could be part of a board: cells, or an integer.
    pub fn is_data(&self, word: &str) -> bool {
        word.contains(char::is_numeric) && integer(word).is_some()
            || self.tokens.is_some_and(|tokens| tokens.spells(word))
    }

    /// Whether all of `line` could be part of a board.
    pub fn is_data_line(&self, line: &'a str) -> bool {
        walls::resembles(line) || self.words(line).all(|word| self.is_data(word))
    }

    /// Whether `word` is one of a language, and no run of cells with a mistake in it.
    pub fn is_language(&self, word: &str) -> bool {
        let letters = || word.chars().filter(|c| c.is_alphabetic());
        let strange = word.chars().filter(|&c| !self.tokens.is_some_and(|tokens| tokens.is_character(c))).count();
        letters().nth(1).is_some() && 2 * strange > word.chars().count() && !self.is_data(word)
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Puts `text`, and then spaces, in the place of `part`. Its line breaks stay, unless `text` covers them.
    pub fn replace(&mut self, part: &str, text: &str) {
        let bytes = &mut self.copy[self.file.offset(part)..][..part.len()];
        bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        bytes[..text.len()].copy_from_slice(text.as_bytes());
    }

    pub fn erase(&mut self, part: &str) {
        self.replace(part, "");
    }

    pub fn restore(&mut self, part: &str) {
        self.replace(part, part);
    }

    /// Writes `assignment` back in its plainest form.
    pub fn keep(&mut self, assignment: &Assignment) {
        self.restore(assignment.name);
        self.replace(assignment.sign, "=");
        self.restore(assignment.value);
    }

    /// Erases `part`, which is prose or code, but for the values that it gives to parameters.
    pub fn skip(&mut self, part: &'a str) -> Result<()> {
        self.erase(part);
        let mut has_values = false;
        for assignment in named::within(self.file, part) {
            let Some(param) = self.params.find(assignment.name) else { continue };
            if assignment.is_number {
                self.keep(&assignment);
                has_values = true;
            } else if assignment.is_certain() && !self.params.is_size(param) {
                return Err(self
                    .file
                    .error(assignment.value, format!("expected {} as one integer", quoted(assignment.name))));
            }
        }
        if !has_values && part.contains(char::is_alphabetic) {
            self.note(format!("skipped {}", quoted(&part.split_whitespace().take(30).collect::<Vec<_>>().join(" "))));
        }
        Ok(())
    }
}
