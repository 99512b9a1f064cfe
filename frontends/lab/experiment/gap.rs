//! How far an answer is from the optimum.

use gridproof_models::expr::arithmetic::Binary;
use gridproof_models::expr::{Expr, Leaf, Op};
use gridproof_models::rules::Rules;
use gridproof_models::rules::query::{Print, Stage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gap {
    pub absolute: u128,
    /// As a share of the optimum; there is none for missing an optimum of 0.
    pub relative: Option<f64>,
}

impl Gap {
    pub const NONE: Self = Self { absolute: 0, relative: Some(0.0) };

    /// Over the first so many `words`, the differences add up. Answers that differ in anything but numbers have no gap.
    pub fn between(answer: &str, optimum: &str, words: usize) -> Option<Self> {
        let [answer, optimum] = [answer, optimum].map(|text| Vec::from_iter(text.split_whitespace().take(words)));
        if answer.len() != optimum.len() {
            return None;
        }
        let (mut absolute, mut whole) = (0u128, 0.0);
        for (given, best) in answer.into_iter().zip(optimum) {
            match (given.parse::<i128>(), best.parse::<i128>()) {
                (Ok(given), Ok(best)) => {
                    absolute = absolute.checked_add(given.abs_diff(best))?;
                    whole += best.unsigned_abs() as f64;
                }
                _ if given == best => {}
                _ => return None,
            }
        }
        let relative = (whole > 0.0).then(|| absolute as f64 / whole);
        Some(if absolute == 0 { Self::NONE } else { Self { absolute, relative } })
    }
}

/// For each word of an answer before its first grid or list: 1 if a better solution makes it greater, -1 if less, and 0
/// if the rules' form does not tell.
pub(super) fn leanings(rules: &Rules) -> Vec<i64> {
    const MARKS: [&str; 3] = ["\u{1}", "\u{2}", "\u{3}"];
    let form = rules.answer.iter().map_while(|piece| match piece {
        Print::Text(text) => Some(text.as_str()),
        Print::Number(number) => Some(MARKS[(leaning(rules, number).unwrap_or(0) + 1) as usize]),
        _ => None,
    });
    String::from_iter(form)
        .split_whitespace()
        .map(|word| MARKS.iter().position(|&mark| mark == word).map_or(0, |at| at as i64 - 1))
        .collect()
}

fn leaning(rules: &Rules, number: &Expr) -> Option<i64> {
    let signed = |a, b: &Expr, sign: i64| {
        let (a, b) = (leaning(rules, a)?, sign * leaning(rules, b)?);
        (a * b >= 0).then_some((a + b).signum())
    };
    match &*number.op {
        _ if !number.mentions(|op| matches!(op, Op::Leaf(Leaf::Query(_)))) => Some(0),
        // Among several objectives, a solution can beat the last by losing at an earlier one.
        Op::Leaf(Leaf::Query(reply)) => match &rules.queries[reply.query] {
            query if query.tally.is_some() || query.objectives().count() != 1 => None,
            query => query
                .stages
                .last()
                .and_then(|stage| if let Stage::Best(sense, _) = stage { Some(sense.sign()) } else { None }),
        },
        Op::Binary(Binary::Add, a, b) => signed(a, b, 1),
        Op::Binary(Binary::Subtract, a, b) => signed(a, b, -1),
        Op::Binary(Binary::Multiply, a, b) => {
            let (factor, other) = a.constant().zip(Some(b)).or(b.constant().zip(Some(a)))?;
            Some(factor.signum() * leaning(rules, other)?)
        }
        _ => None,
    }
}

/// Whether `answer` claims more than any solution gives, where `optimum` is right.
pub(super) fn is_impossible(rules: &Rules, answer: &str, optimum: &str) -> bool {
    let beats = |((given, best), leaning): ((&str, &str), i64)| match (given.parse::<i128>(), best.parse::<i128>()) {
        (Ok(given), Ok(best)) => leaning != 0 && given.cmp(&best) as i64 == leaning,
        _ => false,
    };
    // `otherwise` may be a number too, and is no score.
    ![answer, optimum].contains(&rules.otherwise.trim())
        && answer.split_whitespace().zip(optimum.split_whitespace()).zip(leanings(rules)).any(beats)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_between_numbers() {
        assert_eq!(Gap::between("12", "8", usize::MAX), Some(Gap { absolute: 4, relative: Some(0.5) }));
        assert_eq!(Gap::between("5\n-1", "6 -2", usize::MAX), Some(Gap { absolute: 2, relative: Some(0.25) }));
        assert_eq!(Gap::between("3", "0", usize::MAX), Some(Gap { absolute: 3, relative: None }));
        assert_eq!(Gap::between("no solution", "no  solution", usize::MAX), Some(Gap::NONE));
        assert_eq!([Gap::between("NO", "7", usize::MAX), Gap::between("", "7", usize::MAX)], [None, None]);
    }
}
