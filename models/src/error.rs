//! The one error type: where, what was found, what was expected, and what to try.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules are malformed.
    Rules,
    /// A board, a saved result or an option is malformed.
    Input,
    /// The rules have no value on this board: an overflow, a blank cell that is read, an endless loop.
    Evaluation,
    /// The input is past a stated size limit.
    TooLarge,
    /// The chosen back end cannot express this puzzle.
    Unsupported,
    /// The referee rejected a result.
    Rejected,
    /// A time or state limit was reached where there is no partial result to give.
    Limit,
    /// A file or a program could not be read, written or run.
    Io,
}

/// An error. Displaying it gives the place, the cause, the offending line and any advice.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    excerpt: Option<Excerpt>,
    help: Option<String>,
}

/// The part of one line of a file that an error points at.
#[derive(Clone, Debug)]
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
    mark: Range<usize>,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without the place and the advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file that it points into, the line and the column there, from 1, and how many characters it marks.
    #[doc(hidden)]
    pub fn place(&self) -> Option<(&str, [usize; 3])> {
        let Excerpt { file, line, column, text, mark } = self.0.excerpt.as_ref()?;
        Some((file, [*line, *column, text[mark.clone()].chars().count()]))
    }

    /// What to try.
    #[doc(hidden)]
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), excerpt: None, help: None }))
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    #[doc(hidden)]
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// Adds what to try.
    #[doc(hidden)]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests whichever of the `known` names is nearest to `name`, or lists them if they are few.
    #[doc(hidden)]
    pub fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let name: String = name.to_lowercase().chars().take(64).collect();
        let scored = known.iter().map(|other| (strsim::damerau_levenshtein(&name, &other.to_lowercase()), other));
        match scored.min_by_key(|&(distance, _)| distance) {
            Some((distance, nearest)) if distance <= name.chars().count().div_ceil(3) => {
                self.help(format!("did you mean `{nearest}`?"))
            }
            Some(_) if known.len() <= 16 => self.help(format!("expected one of: {}", known.join(", "))),
            _ => self,
        }
    }

    /// Says what the error is about, unless it already points at a line.
    #[doc(hidden)]
    pub fn about(mut self, subject: &str) -> Self {
        if self.0.excerpt.is_none() {
            self.0.message = format!("{subject}: {}", self.0.message);
        }
        self
    }

    /// Points at the bytes `span` of `text`, the contents of `file`.
    #[doc(hidden)]
    pub fn at(mut self, file: &str, text: &str, span: Range<usize>) -> Self {
        const CONTEXT: usize = 100;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |length| start + length);
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line_start);
        let to = text.floor_char_boundary(start + CONTEXT).min(line_end);
        let end = text.floor_char_boundary(span.end).clamp(start, to);
        self.0.excerpt = Some(Excerpt {
            file: file.to_owned(),
            line: text.as_bytes()[..start].iter().filter(|&&byte| byte == b'\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            text: text[from..to].to_owned(),
            mark: start - from..end - from,
        });
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, excerpt, help, .. } = &*self.0;
        let mut text = message.clone();
        if let Some(Excerpt { file, line, column, text: source, mark }) = excerpt {
            let title = format!("{file}, line {line}, column {column}: {message}");
            let mark = AnnotationKind::Primary.span(mark.clone());
            let snippet = Snippet::source(source).line_start(*line).annotation(mark);
            text = Renderer::plain().render(&[Level::ERROR.no_name().primary_title(title).element(snippet)]);
        }
        if let Some(help) = help {
            text = format!("{text}\nhelp: {help}");
        }
        f.write_str(&printable(&text))
    }
}

impl std::error::Error for Error {}

/// `text` with every character that could steer a terminal replaced. Line breaks and tabs stay.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    let steers = |c: char| c.is_control() && c != '\n' && c != '\t' || reorders(c);
    text.chars().map(|c| if steers(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

/// A user's text in backquotes, cut short if it is long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// A count with its noun: `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_place_the_line_and_the_nearest_name() {
        let error = Error::input("unknown name").at("a.toml", "x\nяя glod\n", 7..11).suggest("glod", ["stone", "gold"]);
        let text = error.to_string();
        assert!(text.starts_with("a.toml, line 2, column 4: unknown name"), "{text}");
        assert!(text.contains("яя glod") && text.contains("^^^^") && text.ends_with("did you mean `gold`?"), "{text}");
    }

    #[test]
    fn never_passes_control_codes_on() {
        let error = Error::input("found \x1b[2J").at("\x07", "\x1b]0;x\x07\u{9b}", 0..99).help("\x1b[31m");
        assert!(error.to_string().chars().all(|c| c == '\n' || !c.is_control()));
    }
}
