//! The tokens that a part of a generated board can have.

use std::ops::RangeInclusive;

use gridproof_models::board::{Face, Kind};
use gridproof_models::grid::Size;
use gridproof_models::rules::Rules;
use gridproof_models::rules::part::{self, Part, PartForm};
use gridproof_models::rules::pattern::{Slot, TokenPattern};

use super::dice::Dice;
use super::palette::Palette;
use super::repertoire::{are_kin, lower, plainest};

enum Family<'a> {
    /// Never empty.
    Listed(Vec<&'a str>),
    Numbers,
    Pattern(&'a TokenPattern),
}

/// The tokens of a part in families, each with its kinds, the plainest first.
pub(crate) struct Vocabulary<'a> {
    rules: &'a Rules,
    part: &'a Part,
    families: Vec<(Family<'a>, Face)>,
    /// The longer side of the board.
    side: i64,
}

impl<'a> Vocabulary<'a> {
    pub fn of(rules: &'a Rules, part: &'a Part, size: Size) -> Self {
        let mut own = Self { rules, part, families: Vec::new(), side: size.rows.max(size.cols) as i64 };
        let (alphabet, mut listed) = (&part.alphabet, Vec::<Vec<(&str, Face)>>::new());
        for (token, &face) in &alphabet.tokens {
            match listed.iter_mut().find(|family| are_kin(family[0].1, face)) {
                // Another way to write the same thing adds nothing.
                Some(family) if !part.is_quoted && family.iter().any(|other| other.1 == face) => {}
                Some(family) => family.push((token, face)),
                None => listed.push(vec![(token, face)]),
            }
        }
        let hint = own.hint(&part.name);
        let is_wanted = |own: &(&str, Face)| own.1.value().zip(hint.as_ref()).is_none_or(|(v, hint)| hint.contains(&v));
        listed.iter_mut().filter(|family| family.iter().any(is_wanted)).for_each(|family| family.retain(is_wanted));

        let listed =
            listed.iter().map(|family| (Family::Listed(family.iter().map(|own| own.0).collect()), family[0].1));
        let numbers = alphabet.numbers.map(|face| (Family::Numbers, face.with_value(0)));
        let patterns = alphabet.patterns.iter().map(|(pattern, face)| (Family::Pattern(pattern), *face));
        own.families = numbers.into_iter().chain(listed).chain(patterns).collect();
        if let Some(blank) = alphabet.nothing().and_then(|token| own.family(token)) {
            own.families[..=blank].rotate_right(1);
        }
        own
    }

    /// The range that `[generate]` gives a part or a field.
    pub fn hint(&self, name: &str) -> Option<RangeInclusive<i64>> {
        let name = if self.part.is_own(name) { &self.part.name } else { name };
        self.rules.generate.fields.iter().find(|own| own.0 == name).map(|own| own.1.clone())
    }

    fn range(&self, name: &str) -> RangeInclusive<i64> {
        self.hint(name).or(self.rules.generate.value.clone()).unwrap_or(1..=self.side)
    }

    /// The numbers for a slot of a pattern, if it takes one.
    fn numbers(&self, slot: &Slot) -> Option<RangeInclusive<i64>> {
        let (range, most) = match slot {
            Slot::OneOf(_) => return None,
            Slot::Number(name) => (self.range(name), i64::MAX),
            Slot::Digit(name) => (self.range(name), 9),
        };
        Some((*range.start()).clamp(0, most)..=(*range.end()).clamp(0, most))
    }

    /// The token of a family in which `choose` picks each number, and each place among characters or tokens.
    fn spell(&self, family: usize, mut choose: impl FnMut(RangeInclusive<i64>) -> i64) -> String {
        let last = |count: usize| count as i64 - 1;
        match &self.families[family].0 {
            Family::Listed(tokens) => tokens[choose(0..=last(tokens.len())) as usize].into(),
            Family::Numbers => choose(self.range(&self.part.name)).to_string(),
            Family::Pattern(pattern) => String::from_iter(pattern.slots.iter().map(|slot| match slot {
                Slot::OneOf(class) if self.part.is_quoted => class[choose(0..=last(class.len())) as usize].to_string(),
                Slot::OneOf(class) => class[0].to_string(),
                number => self.numbers(number).map_or(0, &mut choose).to_string(),
            })),
        }
    }

    /// The family that `token` is read as one of.
    fn family(&self, token: &str) -> Option<usize> {
        self.part.sense(token).ok()?;
        let listed = self.part.alphabet.tokens.get(token);
        let fits = |(family, kinds): &(Family, Face)| match (family, listed) {
            (Family::Listed(_), Some(&face)) => are_kin(*kinds, face),
            (Family::Pattern(pattern), None) => pattern.stretches(token).is_some(),
            _ => false,
        };
        let numbers = || self.families.iter().position(|own| matches!(own.0, Family::Numbers));
        self.families.iter().position(fits).or_else(numbers)
    }

    /// Tokens that are plainer than `token`, the plainest first. No chain of them comes back to where it began.
    pub fn plainer(&self, token: &str) -> Vec<String> {
        if self.part.form.is_lists() {
            return shorter(token, plainest(&self.hint(&self.part.name).unwrap_or(1..=1)));
        }
        let Some(own) = self.family(token).filter(|_| self.part.form != PartForm::Labels) else { return Vec::new() };
        let lowered = |digits: &str, range| lower(digits.parse().unwrap_or(0), plainest(&range)).into_iter();
        let kin: Vec<String> = match &self.families[own].0 {
            Family::Listed(tokens) => {
                let place = tokens.iter().position(|&listed| listed == token).unwrap_or(tokens.len());
                lower(place as i64, 0).into_iter().map(|place| tokens[place as usize].into()).collect()
            }
            Family::Numbers => lowered(token, self.range(&self.part.name)).map(|value| value.to_string()).collect(),
            Family::Pattern(pattern) => {
                let stretches = &pattern.stretches(token).unwrap_or_default();
                let with =
                    |at: usize, value| format!("{}{value}{}", stretches[..at].concat(), stretches[at + 1..].concat());
                let numbers = pattern.slots.iter().enumerate().filter_map(|(at, slot)| Some((at, self.numbers(slot)?)));
                numbers
                    .flat_map(|(at, range)| lowered(stretches[at], range).map(move |value| with(at, value)))
                    .collect()
            }
        };
        let earlier = (0..own).map(|family| (family, self.spell(family, |range| plainest(&range))));
        let all = earlier.chain(kin.into_iter().map(|token| (own, token)));
        all.filter(|(family, token)| self.family(token) == Some(*family)).map(|(_, token)| token).collect()
    }
}

/// A list with no number, with one less, or with one nearer to `goal`.
fn shorter(list: &str, goal: i64) -> Vec<String> {
    let numbers = part::numbers(list).ok().flatten().filter(|numbers| numbers[..] != [0]).unwrap_or_default();
    let with = |at: usize, number: Option<i64>| {
        let numbers = numbers[..at].iter().chain(&number).chain(&numbers[at + 1..]);
        Vec::from_iter(numbers.map(i64::to_string)).join(" ")
    };
    let places = 0..numbers.len().min(16);
    let dropped = places.clone().filter(|_| numbers.len() > 1).map(|at| with(at, None));
    let lowered = places.flat_map(|at| lower(numbers[at], goal).into_iter().map(move |number| with(at, Some(number))));
    numbers.first().map(|_| "0".into()).into_iter().chain(dropped).chain(lowered).collect()
}

impl Palette for Vocabulary<'_> {
    type Item = String;

    fn len(&self) -> usize {
        self.families.len()
    }

    fn is(&self, family: usize, kind: Kind) -> bool {
        self.families[family].1.is(kind)
    }

    fn shows(&self, token: &String, kind: Kind) -> bool {
        self.part.sense(token).is_ok_and(|sense| sense.face.is(kind))
    }

    /// What a pattern spells may be listed as something else, or fit another pattern too, and is then drawn again.
    fn draw(&self, family: usize, dice: &mut Dice) -> String {
        let mut token = String::new();
        for _ in 0..20 {
            token = self.spell(family, |range| dice.within(&range));
            if self.family(&token) == Some(family) {
                break;
            }
        }
        token
    }

    fn ends(&self, family: usize) -> [String; 2] {
        [self.spell(family, |range| *range.start()), self.spell(family, |range| *range.end())]
    }
}
