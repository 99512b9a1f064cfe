//! Which symbols of the site stand for which tokens of a part.

use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::{Address, Size};
use gridproof_models::rules::part::{self, Part, PartForm};
use gridproof_models::rules::url::Clues;

use super::codes;
use super::cursor::{BLANK, UNKNOWN};
use crate::rooms;

pub(super) struct Glossary<'a> {
    pub clues: &'a Clues,
    pub part: &'a Part,
    /// The size of the board.
    pub size: Size,
}

impl Glossary<'_> {
    /// The symbols to a token. A list has room for as many runs as its line can hold, and begins with the last.
    pub fn width(&self) -> usize {
        match self.part.form {
            PartForm::ColLists => self.size.rows.div_ceil(2),
            PartForm::RowLists => self.size.cols.div_ceil(2),
            _ => 1,
        }
    }

    /// The symbols of the whole part.
    pub fn count(&self) -> usize {
        self.part.form.extent(self.size).area() * self.width()
    }

    pub fn tokens(&self, symbols: &[String]) -> Result<Vec<String>> {
        let token = |(at, symbols): (usize, &[String])| {
            let token = if self.part.form.is_lists() { list(symbols) } else { self.token(&symbols[0]) };
            let refusal =
                || Error::input(format!("the rules have no token for the site's {}", quoted(&symbols.concat())));
            self.part.sense(&token).is_ok().then_some(token).ok_or_else(|| about(self.part, self.size, at, refusal()))
        };
        symbols.chunks(self.width()).enumerate().map(token).collect()
    }

    fn token(&self, symbol: &str) -> String {
        let alphabet = &self.part.alphabet;
        let renamed = self.clues.renamed.iter().find(|own| own.0 == symbol).map(|own| own.1.as_str());
        let blank = || alphabet.nothing().filter(|_| symbol == BLANK);
        let valued = || alphabet.token_for(symbol.parse().ok()?).filter(|_| self.part.sense(symbol).is_err());
        renamed.or_else(blank).map(String::from).or_else(valued).unwrap_or_else(|| symbol.into())
    }

    pub fn symbols(&self, tokens: &[String]) -> Result<Vec<String>> {
        // Only an optional part that is missing has too few.
        let mut symbols = vec![BLANK.to_owned(); self.count()];
        for (at, (token, slots)) in tokens.iter().zip(symbols.chunks_mut(self.width())).enumerate() {
            let own = if self.part.form.is_lists() { self.entries(token) } else { self.symbol(token).map(|s| vec![s]) };
            let own = own.ok_or_else(|| cannot_hold(self.part, self.size, at, token))?;
            slots[..own.len()].clone_from_slice(&own);
        }
        Ok(symbols)
    }

    fn entries(&self, list: &str) -> Option<Vec<String>> {
        let numbers = part::numbers(list).ok()??;
        let symbols: Vec<String> = numbers.iter().rev().filter(|_| numbers != [0]).map(i64::to_string).collect();
        (symbols.len() <= self.width() && symbols.iter().all(|symbol| self.can_spell(symbol))).then_some(symbols)
    }

    fn can_spell(&self, symbol: &str) -> bool {
        symbol == BLANK || codes::spell(self.clues.code, symbol).is_some()
    }

    /// The plainest symbol that is read as `token`, or as one that the rules cannot tell from it.
    fn symbol(&self, token: &str) -> Option<String> {
        let value = self.part.sense(token).ok()?.face.value().map(|value| value.to_string());
        let renamed = || self.clues.renamed.iter().map(|(symbol, token)| (symbol.as_str(), token.as_str()));
        let is_read_as = |symbol: &&str| are_alike(self.part, &self.token(symbol), token);
        let blank = [BLANK].into_iter().filter(is_read_as);
        let stated = renamed().filter(|own| own.1 == token).map(|own| own.0);
        let others = [token].into_iter().chain(value.as_deref()).chain(renamed().map(|own| own.0)).chain([UNKNOWN]);
        blank.chain(stated).chain(others.filter(is_read_as)).find(|symbol| self.can_spell(symbol)).map(String::from)
    }
}

fn list(symbols: &[String]) -> String {
    let numbers: Vec<&str> = symbols.iter().rev().map(String::as_str).filter(|&symbol| symbol != BLANK).collect();
    if numbers.is_empty() { "0".into() } else { numbers.join(" ") }
}

/// Whether the rules cannot tell two tokens apart.
pub(super) fn are_alike(part: &Part, a: &str, b: &str) -> bool {
    let sense = |token| part.sense(token).ok().map(|sense| (sense.face, sense.fields));
    a == b || !part.is_quoted && sense(a).is_some() && sense(a) == sense(b)
}

/// `error`, about the token at this place of a part.
pub(super) fn about(part: &Part, size: Size, at: usize, error: Error) -> Error {
    let place = match part.form {
        PartForm::Cols | PartForm::ColLists => format!("column {}", Address::letters(at)),
        PartForm::Rows | PartForm::RowLists => format!("row {}", at + 1),
        form => rooms::address(form.extent(size), at).to_string(),
    };
    error.about(&format!("`{}` at {place}", part.name))
}

pub(super) fn cannot_hold(part: &Part, size: Size, at: usize, token: &str) -> Error {
    about(part, size, at, Error::input(format!("a URL cannot hold {}", quoted(token))))
}
