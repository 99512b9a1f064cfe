//! Arithmetic on counts of solutions.

use num_bigint::BigUint;

use super::game::Game;
use crate::error::ErrorKind;
use crate::outcome::{Value, Values};
use crate::rules::query::{Query, Tally};

/// A [`Tally`] on one board: arithmetic on counts, as exact as the query needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// In full.
    Exact,
    /// Modulo a positive number.
    Modulo(i64),
    /// Never past a number.
    UpTo(i64),
}

impl Counter {
    /// The counter of a query that counts.
    pub fn of(game: &Game, query: &Query) -> crate::error::Result<Option<Self>> {
        let constant = |expr| game.constant(expr).map_err(|fault| game.error(&fault));
        Ok(Some(match &query.tally {
            None => return Ok(None),
            Some(Tally::Exact) => Self::Exact,
            Some(Tally::Against(limit)) => constant(limit)?.max(0).checked_add(1).map_or(Self::Exact, Self::UpTo),
            Some(Tally::Modulo(modulus)) => match constant(modulus)? {
                value @ 1.. => Self::Modulo(value),
                value => {
                    let message = format!("a count cannot be taken modulo {value}; expected a positive number");
                    return Err(game.rules.error(ErrorKind::Evaluation, modulus.span, message));
                }
            },
        }))
    }

    /// The number of ways to go on from some paths by others, where [`Value::Nothing`] is no path at all.
    pub fn product(self, a: &Value, b: &Value) -> Value {
        match (self, a, b) {
            (_, Value::Nothing, _) | (_, _, Value::Nothing) => Value::Int(0),
            (_, Value::Endless, _) | (_, _, Value::Endless) => Value::Endless,
            (Self::Exact, ..) => (big(a.clone()) * big(b.clone())).into(),
            (Self::Modulo(modulus), ..) => (big(a.clone()) * big(b.clone()) % modulus.unsigned_abs()).into(),
            (Self::UpTo(most), ..) => (big(a.clone()) * big(b.clone())).min(most.unsigned_abs().into()).into(),
        }
    }

    /// Adds `more` to the count at `index`, unless an earlier stage has made that endless.
    #[inline]
    pub fn add_at(self, counts: &mut Values, index: usize, more: &Value) {
        counts.update(index, |count| {
            if !matches!(count, Value::Endless) {
                self.add(count, more)
            }
        });
    }

    /// Adds `more` to `count`. Either may be [`Value::Endless`].
    #[inline]
    pub fn add(self, count: &mut Value, more: &Value) {
        *count = match (self, std::mem::replace(count, Value::Nothing), more) {
            (Self::UpTo(most), Value::Int(a), Value::Int(b)) => Value::Int(a.saturating_add(*b).min(most)),
            (Self::UpTo(most), ..) => Value::Int(most),
            (_, Value::Endless, _) | (_, _, Value::Endless) => Value::Endless,
            (Self::Modulo(modulus), Value::Int(a), Value::Int(b)) => {
                Value::Int(((a as u64 + *b as u64) % modulus as u64) as i64)
            }
            (_, Value::Int(a), Value::Int(b)) if let Some(sum) = a.checked_add(*b) => Value::Int(sum),
            (_, a, Value::Big(b)) => Value::Big(Box::new(big(a) + &**b)),
            (_, a, b) => Value::Big(Box::new(big(a) + big(b.clone()))),
        };
    }
}

fn big(count: Value) -> BigUint {
    match count {
        Value::Big(count) => *count,
        Value::Int(count) => count.unsigned_abs().into(),
        _ => unreachable!("a count is a number"),
    }
}

/// Sums of finite counts, in whichever form is quickest to add.
pub trait Adder: Copy {
    /// A count.
    type Count: Clone;

    /// The count that is 1 if `is_one`, and else 0.
    fn unit(self, is_one: bool) -> Self::Count;

    /// Adds `more` to `count`.
    fn add_to(self, count: &mut Self::Count, more: &Self::Count);

    /// The count as a reply.
    fn value(self, count: Self::Count) -> Value;
}

/// Counts in a machine word, modulo this.
#[derive(Clone, Copy, Debug)]
pub struct Modulus(pub i64);

impl Adder for Modulus {
    type Count = u64;

    fn unit(self, is_one: bool) -> u64 {
        u64::from(is_one && self.0 > 1)
    }

    #[inline(always)]
    fn add_to(self, count: &mut u64, more: &u64) {
        *count = (*count + more).min((*count + more).wrapping_sub(self.0 as u64));
    }

    fn value(self, count: u64) -> Value {
        Value::Int(count as i64)
    }
}

impl Adder for Counter {
    type Count = Value;

    fn unit(self, is_one: bool) -> Value {
        Value::Int((is_one && self != Self::Modulo(1)).into())
    }

    #[inline]
    fn add_to(self, count: &mut Value, more: &Value) {
        self.add(count, more);
    }

    fn value(self, count: Value) -> Value {
        count
    }
}
