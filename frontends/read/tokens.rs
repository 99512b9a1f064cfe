//! What a token means, however it was typed.

use std::cell::RefCell;
use std::collections::BTreeSet;

use gridproof_models::board::Face;
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::rules::layout::Alphabet;
use indexmap::IndexMap;

/// Letters of other keyboards, and for each the Latin letter that it looks like.
const LOOK_ALIKES: (&str, &str) = ("АВЕКМНОРСТУХаекорсухΑΒΕΚΜΝΟΡΤΧοκ×\u{212A}", "ABEKMHOPCTYXaekopcyxABEKMNOPTXokxK");

/// The ASCII character that `c` was probably meant to be.
fn plain(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        _ => LOOK_ALIKES.0.chars().zip(LOOK_ALIKES.1.chars()).find(|pair| pair.0 == c).map_or(c, |pair| pair.1),
    }
}

/// `text` with every look-alike made ASCII.
pub(super) fn plainly(text: &str) -> String {
    text.chars().map(plain).collect()
}

/// The integer that `text` is; `None` if it is no number at all, and an error if it is one that will not do.
pub(super) fn integer(text: &str) -> Option<Result<i64>> {
    if let Ok(value) = text.parse() {
        return Some(Ok(value));
    }
    let typed = plainly(text).replace(['O', 'o'], "0");
    if let Some(number) = scientific(&typed) {
        return Some(number.map_err(|why| Error::input(format!("{} {why}", quoted(text)))));
    }
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = typed.split_once(['.', ',']).unwrap_or((&typed, ""));
    let size = whole.strip_prefix(['-', '+']).unwrap_or(whole);
    if !digits(size)
        || !digits(fraction)
        || size.is_empty() && fraction.is_empty()
        || text.len() > 2 && !text.contains(char::is_numeric)
    {
        return None;
    }
    let refuse = |why: &str| Error::input(format!("{} {why}", quoted(text)));
    Some(match fraction.trim_start_matches('0') {
        _ if fraction.len() == 3 && (1..=3).contains(&size.len()) && !size.starts_with('0') => {
            Err(refuse("may be a fraction or have a thousands separator").help("write whole numbers as plain digits"))
        }
        "" if !size.is_empty() => whole.parse().map_err(|_| refuse("does not fit in 64 bits")),
        _ => {
            Err(refuse("is a fraction; expected a whole number")
                .help("fractions are never rounded: scale the whole table"))
        }
    })
}

/// The integer that a text such as `1.2E+01` is, or why it is none; `None` if the text is not of that form.
fn scientific(text: &str) -> Option<Result<i64, &'static str>> {
    /// From this many digits on, a spreadsheet saves a number as it shows it: rounded.
    const ROUNDED: usize = 12;
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let (_, exponent) = (whole.parse::<i8>().ok()?, usize::from(exponent.parse::<u8>().ok()?));
    fraction.bytes().all(|byte| byte.is_ascii_digit()).then(|| match fraction.split_at_checked(exponent) {
        Some((_, rest)) if rest.bytes().any(|digit| digit != b'0') => Err("is a fraction; expected a whole number"),
        None if !fraction.is_empty() && exponent + 1 >= ROUNDED => Err("has lost digits; expected them all"),
        _ => format!("{whole}{fraction:0<exponent$.exponent$}").parse().map_err(|_| "does not fit in 64 bits"),
    })
}

/// Reads the tokens of one alphabet.
pub(super) struct Tokens<'a> {
    pub alphabet: &'a Alphabet,
    /// The characters of the listed tokens.
    characters: BTreeSet<char>,
    /// The tokens that were read as others.
    mended: RefCell<IndexMap<String, String>>,
}

impl<'a> Tokens<'a> {
    pub fn new(alphabet: &'a Alphabet) -> Self {
        let characters = alphabet.tokens.keys().flat_map(|token| token.chars()).collect();
        Self { alphabet, characters, mended: RefCell::default() }
    }

    /// Whether `c` is a token, and so cannot be punctuation.
    pub fn lists(&self, c: char) -> bool {
        self.is_listed(c.encode_utf8(&mut [0; 4]))
    }

    /// Whether `text` is a token just as it stands, with any punctuation in it.
    pub fn is_listed(&self, text: &str) -> bool {
        self.alphabet.tokens.contains_key(text)
    }

    /// Whether `c` is in any token, and so cannot be decoration.
    pub fn uses(&self, c: char) -> bool {
        self.characters.contains(&c)
    }

    /// Whether `word` is a token, or a run of tokens of one character.
    pub fn spells(&self, word: &str) -> bool {
        self.is_token(word) || word.chars().all(|c| self.is_character(c))
    }

    /// Whether `text` will do as one cell.
    pub fn is_cell(&self, text: &str) -> bool {
        self.listed(text).is_some() || matches!(integer(text), Some(Ok(value)) if self.alphabet.number(value).is_some())
    }

    /// Whether `c` is meant as a token.
    pub fn is_character(&self, c: char) -> bool {
        c.is_ascii_digit() && self.alphabet.numbers.is_some() || self.is_token(c.encode_utf8(&mut [0; 4]))
    }

    /// Whether `text` is meant as a token, even if it is a number that will not do.
    pub fn is_token(&self, text: &str) -> bool {
        self.listed(text).is_some()
            || integer(text).is_some_and(|value| {
                self.alphabet.numbers.is_some() || value.is_ok_and(|value| self.alphabet.number(value).is_some())
            })
    }

    /// The listed token that `text` is, or can only have been meant to be.
    fn listed(&self, text: &str) -> Option<(&'a String, Face)> {
        let find = |token: &str| self.alphabet.tokens.get_key_value(token).map(|(token, &face)| (token, face));
        if self.alphabet.tokens.is_empty() {
            return None;
        }
        find(text).or_else(|| find(&plainly(text))).or_else(|| {
            let cases = [text.to_lowercase(), text.to_uppercase()];
            let mut meant = cases.iter().flat_map(|case| [find(case), find(&plainly(case))]).flatten();
            let first = meant.next().or_else(|| find(&plainly(text).replace(['O', 'o'], "0")))?;
            meant.all(|other| other == first).then_some(first)
        })
    }

    pub fn face(&self, text: &str) -> Result<Face> {
        let mend = |meant: String| {
            let mut mended = self.mended.borrow_mut();
            if mended.len() < 8 && !mended.contains_key(text) {
                mended.insert(text.to_owned(), meant);
            }
        };
        if let Some((token, face)) = self.listed(text) {
            if token != text {
                mend(token.clone());
            }
            return Ok(face);
        }
        let face = match integer(text) {
            _ if text.is_empty() => self.alphabet.blank(),
            Some(Err(error)) if self.alphabet.numbers.is_some() => return Err(error),
            Some(Ok(value)) => {
                if text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E')) {
                    mend(value.to_string());
                }
                self.alphabet.number(value)
            }
            _ => None,
        };
        face.ok_or_else(|| self.alphabet.unknown(text))
    }

    /// What was read as something else.
    pub fn notes(&self) -> Vec<String> {
        self.mended
            .borrow()
            .iter()
            .map(|(typed, meant)| format!("read {} as {}", quoted(typed), quoted(meant)))
            .collect()
    }
}
