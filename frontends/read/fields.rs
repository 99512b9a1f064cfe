//! Lines, and the fields in them. Each is a slice of the file's text, so that an error can point at it.
//!
//! The `csv` crate is not used here: it gives no place within a record, and cannot split at runs of white space.

use gridproof_models::error::Error;

use super::tokens::{Tokens, integer};

/// A file's text.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// The text as the user knows it. It differs from `text` only where decoration was erased, byte for byte.
    pub shown: &'a str,
}

impl<'a> File<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, shown: text }
    }

    /// The text before `part`.
    pub fn before(self, part: &str) -> &'a str {
        &self.text[..self.offset(part)]
    }

    /// Where `part`, a slice of the text, begins.
    pub fn offset(self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The text after `part`.
    pub fn after(self, part: &str) -> &'a str {
        &self.text[self.offset(part) + part.len()..]
    }

    /// The text from `part` on.
    pub fn from(self, part: &str) -> &'a str {
        &self.text[self.offset(part)..]
    }

    /// Points `error` at `part`; past the last word of the file, at the end of that word.
    pub fn point(self, part: &str, error: Error) -> Error {
        let start = self.offset(part).min(self.text.trim_end().len());
        error.at(self.name, self.shown, start..start + part.len())
    }

    pub fn error(self, part: &str, message: impl Into<String>) -> Error {
        self.point(part, Error::input(message))
    }
}

/// White space, and the characters that look like nothing.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// What stands between the fields of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    /// Any run of white space.
    Space,
    /// This character. Two in a row have a blank cell between them.
    Mark(char),
}

/// How the text of one puzzle may be punctuated.
#[derive(Clone, Copy)]
pub(super) struct Punctuation<'a>(pub Option<&'a Tokens<'a>>);

impl Punctuation<'_> {
    fn is_free(self, c: char) -> bool {
        !self.0.is_some_and(|tokens| tokens.lists(c))
    }

    /// Whether `text` is a token, whatever punctuation it holds.
    fn is_listed(self, text: &str) -> bool {
        self.0.is_some_and(|tokens| tokens.is_listed(text))
    }

    /// Whether a word of `line` is a token with `c` in it.
    fn is_in_token(self, c: char, line: &str) -> bool {
        self.0.is_some_and(|tokens| tokens.uses(c))
            && line.split(is_space).any(|word| word.contains(c) && self.is_listed(word))
    }

    /// `field` without the space and the punctuation around it, except what belongs to a token.
    #[inline]
    fn trim(self, field: &str, separator: Separator) -> &str {
        let bytes = field.trim_ascii().as_bytes();
        if [bytes.first(), bytes.last()].iter().all(|end| end.is_some_and(u8::is_ascii_alphanumeric)) {
            return field.trim_ascii();
        }
        let is_quote = |c| c == '"' && self.is_free(c);
        let is_stray = |c| if separator == Separator::Space { self.is_filler(c) } else { is_quote(c) || is_space(c) };
        let mut field = field.trim_matches(is_space);
        while (field.starts_with(is_quote) || field.ends_with(is_stray)) && !self.is_listed(field) {
            field = field
                .strip_prefix(is_quote)
                .or_else(|| field.strip_suffix(is_stray))
                .unwrap_or(field)
                .trim_matches(is_space);
        }
        field
    }

    /// Whether `c` says nothing on its own.
    pub fn is_filler(self, c: char) -> bool {
        is_space(c) || matches!(c, ';' | ',' | '"' | '|') && self.is_free(c)
    }

    /// The lines of `text` that hold anything.
    pub fn lines(self, text: &str) -> impl Iterator<Item = &str> + Clone {
        let keeps_blanks = self.is_listed("");
        text.split('\n').filter(move |line| {
            if keeps_blanks {
                return !line.trim_matches(' ').is_empty();
            }
            !line.chars().all(|c| self.is_filler(c)) || line.split(is_space).any(|word| self.is_listed(word))
        })
    }

    /// The separator of `line`: the first mark that cuts it into single words. Thus `1,0 2,0` is two numbers.
    pub fn separator(self, line: &str) -> Separator {
        let cuts = |&mark: &char| {
            let mut fields = self.split(line, Separator::Mark(mark));
            self.is_free(mark)
                && line.contains(mark)
                && !self.is_in_token(mark, line)
                && (mark == ';'
                    || fields.all(|field| !field.contains(is_space))
                        && self.split(line, Separator::Mark(mark)).nth(1).is_some())
        };
        [';', '|', '\t', ','].into_iter().find(cuts).map_or(Separator::Space, Separator::Mark)
    }

    /// The fields of a line, without their quotes and the space around them.
    pub fn split(self, line: &str, separator: Separator) -> impl Iterator<Item = &str> {
        let (quotes, mut inside) = (self.is_free('"'), false);
        let fields = line.split(move |c| match separator {
            Separator::Space => is_space(c),
            Separator::Mark(mark) => {
                inside ^= quotes && c == '"';
                c == mark && !inside
            }
        });
        fields
            .map(move |field| self.trim(field, separator))
            .filter(move |field| separator != Separator::Space || !field.is_empty())
    }

    /// The next word of `text`, whatever separates it from the others.
    pub fn word(self, text: &str) -> &str {
        let text = text.trim_start_matches(|c| self.is_filler(c));
        &text[..text.find(|c| self.is_filler(c)).unwrap_or(text.len())]
    }

    /// The words of `text`.
    pub fn words(self, text: &str) -> impl DoubleEndedIterator<Item = &str> {
        text.split(move |c| self.is_filler(c)).filter(|word| !word.is_empty())
    }

    /// Whether `line` is `count` positive integers and nothing else.
    pub fn is_header(self, line: &str, count: usize) -> bool {
        self.words(line).count() == count
            && self.words(line).all(|word| !word.starts_with('0') && matches!(integer(word), Some(Ok(1..))))
    }
}
