//! Somebody's output, read from the front. As at a judge, one stretch of white space is as good as another.

use crate::error::quoted;

/// The words of `text`, with one space between two.
pub fn evened(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// A place in an [`evened`] text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Words<'t> {
    /// The start of `text`.
    pub fn new(text: &'t str) -> Self {
        Self { text, at: 0 }
    }

    /// What is yet to be read.
    pub fn rest(self) -> &'t str {
        &self.text[self.at..]
    }

    /// Steps over a space, and says whether the place is then between words.
    pub fn gap(&mut self) -> bool {
        self.at += usize::from(self.rest().starts_with(' '));
        self.at == 0 || self.rest().is_empty() || self.text[..self.at].ends_with(' ')
    }

    /// Steps over one letter.
    pub fn letter(&mut self) -> Option<&'t str> {
        let letter = &self.rest()[..self.rest().chars().next()?.len_utf8()];
        self.at += letter.len();
        Some(letter)
    }

    /// Steps to the next space, or to a `stop` that comes sooner.
    pub fn until(&mut self, stop: Option<char>) -> &'t str {
        let word = self.rest().split(|letter| letter == ' ' || Some(letter) == stop).next().unwrap_or_default();
        self.at += word.len();
        word
    }

    /// Steps over `text`, or as far as the two agree. Then the error is where in `text` they part.
    pub fn take(&mut self, text: &str) -> Result<(), usize> {
        for (place, letter) in text.char_indices() {
            match letter.is_whitespace() {
                true if self.gap() => {}
                false if self.rest().starts_with(letter) => self.at += letter.len_utf8(),
                _ => return Err(place),
            }
        }
        Ok(())
    }

    /// The same, with the error in words.
    pub fn expect(&mut self, text: &str) -> Result<(), String> {
        self.take(text).map_err(|place| match word_at(text, place) {
            "" => self.instead("a space"),
            word if text[..place].ends_with(|letter: char| !letter.is_whitespace()) => self.found(&quoted(word)),
            word => self.instead(&quoted(word)),
        })
    }

    /// Whether `text` comes next; and if it `is_last`, nothing after it.
    pub fn goes_on_with(mut self, text: &str, is_last: bool) -> bool {
        self.take(text).is_ok() && (!is_last || self.rest().is_empty())
    }

    /// The complaint that `wanted` does not come next.
    pub fn instead(self, wanted: &str) -> String {
        if self.rest().is_empty() {
            format!("expected {wanted}, found the end of the output")
        } else {
            self.found(wanted)
        }
    }

    fn found(self, wanted: &str) -> String {
        format!("expected {wanted}, found {}", quoted(word_at(self.text, self.at)))
    }
}

/// The word that holds the byte `at`, or ends there.
fn word_at(text: &str, at: usize) -> &str {
    let start = text[..at].trim_end_matches(|letter: char| !letter.is_whitespace()).len();
    text[start..].split(char::is_whitespace).next().unwrap_or_default()
}
