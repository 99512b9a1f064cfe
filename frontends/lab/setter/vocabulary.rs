//! The tokens that a setter may write in a part.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use gridproof_models::board::Face;
use gridproof_models::rules::Rules;
use gridproof_models::rules::alphabet::Alphabet;
use gridproof_models::rules::part::VALUE;
use gridproof_models::rules::pattern::{Slot, TokenPattern};

use crate::lab::generate::Dice;

/// The most tokens that one pattern is spelled out to.
const SPELLINGS: usize = 5000;

/// A token, and how much it gives away.
#[derive(Debug, Default)]
pub(super) struct Token {
    pub text: String,
    pub face: Face,
    /// Its value and its fields, by name.
    numbers: Vec<(String, i64)>,
    /// Whether a setter would not choose it freely: it has a large number, or a letter twice.
    is_odd: bool,
}

impl Token {
    /// The list of the lengths of some runs.
    pub fn list(runs: &[usize]) -> Rc<Self> {
        Self::word(runs.iter().map(usize::to_string).reduce(|list, run| list + " " + &run).unwrap_or("0".into()))
    }

    /// A token that is only text, as a label is.
    pub fn word(text: String) -> Rc<Self> {
        Rc::new(Self { text, ..Self::default() })
    }

    /// How many of its numbers `other` does not have.
    fn news(&self, other: &Self) -> usize {
        self.numbers.iter().filter(|number| !other.numbers.contains(number)).count()
    }

    /// What it has in common with the tokens that differ only in their numbers.
    pub fn family(&self) -> (Face, usize) {
        (self.face.with_value(0), self.numbers.len())
    }

    pub fn has_number(&self) -> bool {
        !self.numbers.is_empty()
    }
}

/// The numbers that a token may hold, where the hints do not say.
pub(super) struct Scale {
    /// The longer side of the board. Greater numbers are written only where a solution calls for them.
    pub side: i64,
    pub area: i64,
    /// The pieces. A given is one of them, whatever range is hinted.
    pub picks: RangeInclusive<i64>,
    /// Whether to go above a hinted range, since it may be meant for smaller boards.
    pub is_wide: bool,
}

impl Scale {
    fn numbers(&self, rules: &Rules, name: &str) -> Vec<i64> {
        let guide = &rules.generate;
        let field = guide.fields.iter().find(|field| field.0 == name).map(|field| field.1.clone());
        let picks = Some(self.picks.clone()).filter(|picks| picks.start() < picks.end()).into_iter().flatten();
        let most = self.area.max(self.picks.clone().take(SPELLINGS).sum());
        let range = match field.or(guide.value.clone().filter(|_| name == VALUE)) {
            Some(hint) if self.is_wide => *hint.start()..=most.max(*hint.end()),
            Some(hint) => hint,
            None => 0..=most,
        };
        let mut numbers: Vec<i64> = range.take(SPELLINGS).chain(picks.take(SPELLINGS)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

#[derive(Default)]
pub(super) struct Vocabulary {
    /// The token that says nothing, if there is one.
    pub blank: Option<Rc<Token>>,
    /// The others, by family.
    families: Vec<Vec<Rc<Token>>>,
}

impl Vocabulary {
    /// The tokens of the part called `name`. Of those that mean the same it has the first, unless the part `is_quoted`.
    pub fn of(rules: &Rules, name: &str, alphabet: &Alphabet, is_quoted: bool, scale: &Scale) -> Self {
        let own = |field: &str| if field == VALUE { name } else { field }.to_owned();
        let numbers = |field: &str| scale.numbers(rules, &own(field));
        let token = |text: String| {
            let sense = alphabet.sense(&text).ok()??;
            let fields = sense.fields.iter().map(|&(field, number)| (own(field), number));
            let numbers: Vec<_> =
                sense.face.value().map(|value| (own(VALUE), value)).into_iter().chain(fields).collect();
            let is_large = numbers.iter().any(|own| own.1 > scale.side.max(*scale.picks.end()));
            let is_odd = is_large || text.chars().any(|c| c.is_alphabetic() && text.matches(c).count() > 1);
            Some(Rc::new(Token { face: sense.face, text, numbers, is_odd }))
        };
        let blank = alphabet.nothing().and_then(|text| token(text.into()));
        let plain = alphabet.numbers.iter().flat_map(|_| numbers(VALUE)).map(|number| number.to_string());
        let spelled = alphabet.patterns.iter().flat_map(|(pattern, _)| spellings(pattern, &numbers));
        // A `?` stands for a number that the setter has withheld, which is a flourish of its own.
        let listed = alphabet.tokens.keys().filter(|text| !["", "?"].contains(&text.as_str())).cloned();
        let texts: indexmap::IndexSet<String> = listed.chain(plain).chain(spelled).collect();

        let (mut this, mut senses) = (Self { blank, families: Vec::new() }, HashSet::new());
        for token in texts.into_iter().filter_map(token) {
            let is_barred = rules.generate.densities.iter().any(|&(kind, share)| share == 0.0 && token.face.is(kind));
            let is_blank = this.blank.as_ref().is_some_and(|blank| blank.family() == token.family());
            let is_new = senses.insert((token.face, token.numbers.clone())) || is_quoted;
            match this.families.iter_mut().find(|family| family[0].family() == token.family()) {
                _ if is_barred || is_blank || !is_new => {}
                Some(family) => family.push(token),
                None => this.families.push(vec![token]),
            }
        }
        this
    }

    /// Any token of those that `is_wanted`, but the blank. Each family is as likely as another.
    pub fn draw(&self, dice: &mut Dice, is_wanted: impl Fn(&Token) -> bool) -> Option<Rc<Token>> {
        let families: Vec<&Vec<_>> = self.families.iter().filter(|family| is_wanted(&family[0])).collect();
        let family = *dice.sample(families, 1).first()?;
        let small: Vec<&Rc<Token>> = family.iter().filter(|token| !token.is_odd).collect();
        Some(dice.sample(small, 1).pop().unwrap_or(&family[0]).clone())
    }

    /// The tokens that might replace `token`: those with at most one new number. The odd ones and the blank are last.
    pub fn variants(&self, token: &Token, dice: &mut Dice) -> Vec<Rc<Token>> {
        let near = self.families.iter().flatten().filter(|other| other.news(token) <= 1).cloned();
        let mut variants = dice.shuffled(near);
        variants.sort_by_key(|other| other.is_odd);
        variants.extend(self.blank.clone());
        variants.retain(|other| other.text != token.text);
        variants
    }

    /// What is left of `token` when it is removed, or one of its numbers is.
    pub fn remains(&self, token: &Token) -> Vec<Rc<Token>> {
        let is_less = |other: &&Rc<Token>| other.numbers.len() < token.numbers.len() && other.news(token) == 0;
        let blank = self.blank.iter().filter(|blank| blank.text != token.text);
        blank.chain(self.families.iter().flatten().filter(is_less)).cloned().collect()
    }

    /// The vocabulary of a part of lists, whose other tokens come from a solution.
    pub fn of_lists() -> Self {
        Self { blank: Some(Token::word("-".into())), families: Vec::new() }
    }
}

/// The tokens that fit a pattern, with the given `numbers` for each field.
fn spellings(pattern: &TokenPattern, numbers: &dyn Fn(&str) -> Vec<i64>) -> Vec<String> {
    pattern.slots.iter().fold(vec![String::new()], |starts, slot| {
        let up_to = |field, most| numbers(field).into_iter().filter(move |number| (0..=most).contains(number));
        let ends: Vec<String> = match slot {
            Slot::OneOf(class) => class.iter().map(char::to_string).collect(),
            Slot::Number(field) => up_to(field, i64::MAX).map(|number| number.to_string()).collect(),
            Slot::Digit(field) => up_to(field, 9).map(|number| number.to_string()).collect(),
        };
        starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}"))).take(SPELLINGS).collect()
    })
}
