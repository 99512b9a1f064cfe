//! The tokens that a grid or a part is written in, and what each means.

use indexmap::IndexMap;

use super::pattern::TokenPattern;
use crate::board::Face;
use crate::error::{Error, Result, quoted};

/// The tokens that a grid is written in.
#[derive(Clone, Debug, Default)]
pub struct Alphabet {
    /// The listed tokens. The empty one is a blank cell.
    pub tokens: IndexMap<String, Face>,
    /// The kinds of an integer that is not listed, if any integer is a token.
    pub numbers: Option<Face>,
    /// The patterns, each with what it gives beside its fields. Only a part has any.
    pub patterns: Vec<(TokenPattern, Face)>,
}

/// What a token gives its cell.
#[derive(Clone, Debug, Default)]
pub struct Sense<'a> {
    /// Its kinds, and the value that its entry gives it.
    pub face: Face,
    /// The numbers in it, by the names that its pattern gives them.
    pub fields: Vec<(&'a str, i64)>,
}

impl Alphabet {
    /// The tokens of a part that has no table: any integer, and two ways to write none.
    pub fn plain() -> Self {
        let tokens = ["-", "."].map(|token| (token.into(), Face::BLANK)).into();
        Self { tokens, numbers: Some(Face::BLANK), patterns: Vec::new() }
    }

    /// What `token` means just as it is written, if it is one of these tokens.
    pub fn sense(&self, token: &str) -> Result<Option<Sense<'_>>> {
        let bare = |face| Sense { face, fields: Vec::new() };
        if let Some(&face) = self.tokens.get(token) {
            return Ok(Some(bare(face)));
        }
        let mut fitting =
            self.patterns.iter().filter_map(|(pattern, face)| Some((pattern, *face, pattern.split(token)?)));
        let Some((pattern, face, fields)) = fitting.next() else {
            return Ok(token.parse().ok().and_then(|value| self.number(value)).map(bare));
        };
        if let Some((other, ..)) = fitting.next() {
            let [token, a, b] = [token, &pattern.key, &other.key].map(quoted);
            return Err(Error::input(format!("{token} fits both {a} and {b}")).help("list it by itself in the rules"));
        }
        let too_long = |_| Error::input(format!("a number in {} does not fit in 64 bits", quoted(token)));
        let fields = fields.into_iter().map(|(name, digits)| Ok((name, digits.parse().map_err(too_long)?)));
        Ok(Some(Sense { face, fields: fields.collect::<Result<_>>()? }))
    }

    /// The error for a token that is none of these.
    pub fn unknown(&self, token: &str) -> Error {
        let listed = self.tokens.keys().filter(|token| !token.is_empty());
        let keys = listed.chain(self.patterns.iter().map(|(pattern, _)| &pattern.key)).map(|key| quoted(key));
        let mut choices: Vec<String> = self.numbers.iter().map(|_| "an integer".into()).chain(keys).collect();
        if choices.len() > 20 {
            choices.splice(12..choices.len() - 3, ["…".to_owned()]);
        }
        let expected = match choices.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            _ => choices.concat(),
        };
        let found = if token.is_empty() { "a blank".into() } else { quoted(token) };
        Error::input(format!("found {found}; expected {expected}"))
    }

    /// Whether `c` can be in a token, other than as a digit or a sign.
    pub fn uses(&self, c: char) -> bool {
        self.tokens.keys().any(|token| token.contains(c)) || self.patterns.iter().any(|(pattern, _)| pattern.uses(c))
    }

    /// The token that people write for a cell with nothing in it, if it is one of these.
    pub fn nothing(&self) -> Option<&'static str> {
        let is_bare = |token: &&str| matches!(self.sense(token), Ok(Some(own)) if own.face.value().is_none() && own.fields.is_empty());
        ["-", ".", "_", "0"].into_iter().find(is_bare)
    }

    /// A token whose value is `value`, other than by a pattern.
    pub fn token_for(&self, value: i64) -> Option<String> {
        let listed = || self.tokens.iter().find(|(_, face)| face.value() == Some(value)).map(|own| own.0.clone());
        self.number(value).filter(|face| face.value() == Some(value)).map(|_| value.to_string()).or_else(listed)
    }

    /// The face of a blank cell, if one is allowed.
    pub fn blank(&self) -> Option<Face> {
        self.tokens.get("").copied().or(self.numbers.map(|_| Face::BLANK))
    }

    /// The face of an integer.
    pub fn number(&self, value: i64) -> Option<Face> {
        let listed = if self.tokens.is_empty() { None } else { self.tokens.get(&value.to_string()).copied() };
        listed.or(self.numbers.map(|face| face.with_value(value)))
    }

    /// The token that is read as `face`, which has no kind from a fill or a list.
    pub fn token(&self, face: Face) -> String {
        let listed = self.tokens.iter().find(|&(_, &listed)| listed == face).map(|(token, _)| token.clone());
        listed.or(face.value().map(|value| value.to_string())).unwrap_or_default()
    }

    /// Whether every token is one character, so that rows need no spaces.
    pub fn is_compact(&self) -> bool {
        self.numbers.is_none() && self.tokens.keys().all(|token| token.chars().count() <= 1)
    }
}
