//! Values with names: `k = 2`, and what programs write for that.

use super::fields::{File, is_space};
use super::params::Params;
use super::tokens::integer;

/// A row of letters is not scanned to its end to see whether it is a name.
const LONGEST_NAME: usize = 64;
/// How the types begin that may stand between a name and its sign.
const TYPES: [&str; 9] = ["int", "uint", "i32", "i64", "u32", "u64", "usize", "number", "long"];

pub(super) fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `text` from its first character that is no space within a line.
pub(super) fn unindented(text: &str) -> &str {
    text.trim_start_matches(|c| is_space(c) && c != '\n')
}

/// The name at the start of `text`, and the text after it.
fn name(text: &str) -> Option<(&str, &str)> {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some(())?;
    let (end, _) = text.char_indices().take(LONGEST_NAME).find(|&(_, c)| !is_name(c))?;
    Some(text.split_at(end))
}

/// The name in `name = …`, and the text after the sign.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = name(text)?;
    Some((name, unindented(rest).strip_prefix('=')?))
}

/// `k = 2`, `k := 2`, `k <- 2`, `"k": 2`, `k: i32 = 2` or `k int = 2`.
pub(super) struct Assignment<'a> {
    pub name: &'a str,
    /// All between the name and the value.
    pub sign: &'a str,
    /// The first word of the value.
    pub value: &'a str,
    /// Whether that word is a number, and the whole of the value.
    pub is_number: bool,
}

impl<'a> Assignment<'a> {
    /// The one at the start of `text`.
    fn at(text: &'a str) -> Option<Self> {
        let (own, rest) = name(text)?;
        let bare = unindented(rest.trim_start_matches(['"', '\'', '”', '’', '*']));
        let typed = unindented(bare.strip_prefix(':').unwrap_or(bare));
        let is_type = |word: &str| TYPES.iter().any(|known| word.to_lowercase().starts_with(known));
        let signed = name(typed).filter(|(word, _)| is_type(word)).map_or(bare, |(_, rest)| unindented(rest));
        let value = [":=", "=", "<-", ":"]
            .iter()
            .find_map(|sign| signed.strip_prefix(sign))
            .filter(|value| !value.starts_with('='))?;
        let value = value.trim_start_matches(is_space);
        let end = value.find(|c| is_space(c) || ",;)}`".contains(c)).unwrap_or(value.len());
        let word = value[..end].trim_end_matches(['.', '?', '!', ':', '*']);
        // `k = 2 * n` and `j, k = 1, 2` do not give `k` the number that follows it.
        let after = unindented(&value[end..]);
        let goes_on =
            after.starts_with(['+', '-', '*', '/', '<', '^']) && !after.starts_with("//") && !after.starts_with("/*")
                || unindented(after.strip_prefix(',').unwrap_or(after)).starts_with(char::is_numeric);
        let is_number = word.contains(char::is_numeric) && integer(word).is_some() && !goes_on;
        Some(Self { name: own, sign: &rest[..rest.len() - value.len()], value: word, is_number })
    }

    /// Whether it is surely one. A colon may also end a heading.
    pub fn is_certain(&self) -> bool {
        self.sign.contains(['=', '<'])
    }
}

/// The assignments whose names are in `part` of the file.
pub(super) fn within<'a>(file: File<'a>, part: &'a str) -> impl Iterator<Item = Assignment<'a>> {
    part.split(|c| !is_name(c)).filter_map(move |word| Assignment::at(file.from(word)).filter(|_| !word.is_empty()))
}

/// Whether `line` gives one of `params` a value. A size that is computed, as in `n = len(grid)`, says nothing new.
pub(super) fn gives_a_parameter(params: &Params, file: File, line: &str) -> bool {
    let gives = |own: &Assignment, param| own.is_number || own.is_certain() && !params.is_size(param);
    within(file, line).any(|own| params.find(own.name).is_some_and(|param| gives(&own, param)))
}
