//! Patterns of tokens, such as `{n}[nesw]`.
//!
//! A pattern never looks back, so a token is split in one way or in none. That, and being spelled out again for a
//! generated board, is why it is no regular expression.

use crate::expr::syntax::is_name;

/// A key of a table of tokens that stands for many.
#[derive(Clone, Debug)]
pub struct TokenPattern {
    /// As it is written.
    pub key: String,
    /// What follows what.
    pub slots: Vec<Slot>,
}

/// A stretch of a token.
#[derive(Clone, Debug)]
pub enum Slot {
    /// One of these characters, of which there is at least one.
    OneOf(Vec<char>),
    /// A number: all the digits there are.
    Number(String),
    /// A number of one digit, since another digit may follow it.
    Digit(String),
}

impl TokenPattern {
    /// The pattern that `key` is, unless it has no `{name}` and no `[characters]`, and so is a token.
    pub fn parse(key: &str) -> Option<Self> {
        let (mut slots, mut rest) = (Vec::new(), key);
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            let (slot, after) = match (first, after.split_once('}'), after.split_once(']')) {
                ('{', Some((name, after)), _) if is_name(name) => (Slot::Number(name.into()), after),
                ('[', _, Some((class, after))) if !class.is_empty() => (Slot::OneOf(characters(class)), after),
                _ => (Slot::OneOf(vec![first]), after),
            };
            let may_be_digit = !matches!(&slot, Slot::OneOf(class) if !class.iter().any(char::is_ascii_digit));
            if may_be_digit && let Some(Slot::Number(name)) = slots.pop_if(|last| matches!(last, Slot::Number(_))) {
                slots.push(Slot::Digit(name));
            }
            slots.push(slot);
            rest = after;
        }
        (slots.len() < key.chars().count()).then(|| Self { key: key.into(), slots })
    }

    /// The names of its numbers, in order.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::OneOf(_) => None,
            Slot::Number(name) | Slot::Digit(name) => Some(name.as_str()),
        })
    }

    /// Whether it names `c`.
    pub fn uses(&self, c: char) -> bool {
        self.slots.iter().any(|slot| matches!(slot, Slot::OneOf(class) if class.contains(&c)))
    }

    /// The stretch of `token` for each slot, if the token fits.
    pub fn stretches<'t>(&self, token: &'t str) -> Option<Vec<&'t str>> {
        let mut rest = token;
        let stretch = |slot: &Slot| {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let length = match slot {
                Slot::OneOf(class) => rest.chars().next().filter(|c| class.contains(c))?.len_utf8(),
                Slot::Number(_) => digits,
                Slot::Digit(_) => digits.min(1),
            };
            let (own, after) = rest.split_at(length);
            rest = after;
            (length > 0).then_some(own)
        };
        let stretches = self.slots.iter().map(stretch).collect::<Option<_>>()?;
        rest.is_empty().then_some(stretches)
    }

    /// The name and the digits of each number in `token`, if it fits.
    pub fn split<'t>(&self, token: &'t str) -> Option<Vec<(&str, &'t str)>> {
        let numbers = self.slots.iter().zip(self.stretches(token)?).filter(|(slot, _)| !matches!(slot, Slot::OneOf(_)));
        Some(self.fields().zip(numbers.map(|(_, digits)| digits)).collect())
    }
}

/// The characters between two brackets. `a-f` and `0-4` are ranges, and any other `-` is itself.
fn characters(class: &str) -> Vec<char> {
    let written: Vec<char> = class.chars().collect();
    let (mut characters, mut rest) = (Vec::new(), &written[..]);
    let sorts = [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];
    loop {
        let (range, after) = match *rest {
            [a, '-', b, ..] if a < b && sorts.iter().any(|is| is(&a) && is(&b)) => (a..=b, 3),
            [only, ..] => (only..=only, 1),
            [] => return characters,
        };
        characters.extend(range);
        rest = &rest[after..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_split_in_one_way() {
        let split = |key, token| {
            let pattern = TokenPattern::parse(key).unwrap();
            pattern.stretches(token).map(|stretches| stretches.join(" "))
        };
        assert_eq!(split("{t}.{i}", "17.30").as_deref(), Some("17 . 30"));
        assert_eq!(split("{a}{b}", "012").as_deref(), Some("0 12"));
        assert_eq!(split("[a-c-]{n}[→x]", "b4→").as_deref(), Some("b 4 →"));
        assert_eq!(split("[+-/]", ","), None);
        assert_eq!([split("{v},", ","), split("{v},", "3,4"), split("{v}", "-3")], [None, None, None]);
    }

    #[test]
    fn brackets_that_hold_nothing_are_a_token() {
        for key in ["[", "[]", "{}", "{1}", "}{", "a..z"] {
            assert!(TokenPattern::parse(key).is_none(), "{key}");
        }
    }
}
