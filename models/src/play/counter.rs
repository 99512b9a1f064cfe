//! Arithmetic on counts of solutions.

use num_bigint::BigUint;

use super::game::Game;
use crate::error::ErrorKind;
use crate::expr::arithmetic::Sense;
use crate::labels::Label;
use crate::outcome::{Value, Values};
use crate::parallel;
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
    #[inline(always)]
    pub fn add_at(self, counts: &mut Values, index: usize, more: &Value) {
        if let (Some(0), &Value::Int(more)) = (counts.number(index), more) {
            return counts.offer(index, Label::Length(more), Sense::Max);
        }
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

    /// Adds the counts from one place on to those from another on, wherever the mask `open` is all ones.
    fn add_where(self, counts: &mut [Self::Count], from_to: [usize; 2], open: &[i64]);

    /// The count as a reply.
    fn value(self, count: Self::Count) -> Value;
}

/// Each count that is added to, the one that is added, and its mask.
#[inline(always)]
fn paired<'a, C>(
    counts: &'a mut [C],
    from_to: [usize; 2],
    open: &'a [i64],
) -> impl Iterator<Item = ((&'a mut C, &'a C), &'a i64)> {
    let [from, to] =
        counts.get_disjoint_mut(from_to.map(|first| first..first + open.len())).expect("the runs are apart");
    to.iter_mut().zip(&*from).zip(open)
}

/// Counts in a machine word, modulo this.
#[derive(Clone, Copy, Debug)]
pub struct Modulus(pub i64);

impl Adder for Modulus {
    type Count = i64;

    fn unit(self, is_one: bool) -> i64 {
        i64::from(is_one && self.0 > 1)
    }

    #[inline(always)]
    fn add_to(self, count: &mut i64, more: &i64) {
        let less = *count - self.0 + more;
        *count = if less < 0 { less + self.0 } else { less };
    }

    #[inline(always)]
    fn add_where(self, counts: &mut [i64], from_to: [usize; 2], open: &[i64]) {
        let sums = paired(counts, from_to, open);
        let add = move |((count, more), open): ((&mut i64, &i64), &i64)| self.add_to(count, &(more & open));
        if open.len() < 8 {
            sums.for_each(add)
        } else {
            parallel::vectorised(
                #[inline(always)]
                || sums.for_each(add),
            )
        }
    }

    fn value(self, count: i64) -> Value {
        Value::Int(count)
    }
}

impl Adder for Counter {
    type Count = Value;

    fn unit(self, is_one: bool) -> Value {
        Value::Int((is_one && self != Self::Modulo(1)).into())
    }

    #[inline(always)]
    fn add_to(self, count: &mut Value, more: &Value) {
        match (self, &mut *count, more) {
            (Self::Exact, _, Value::Int(0)) => {}
            (Self::Exact, Value::Int(a), Value::Int(b)) if let Some(sum) = a.checked_add(*b) => *a = sum,
            (Self::Exact, Value::Big(a), Value::Big(b)) => **a += &**b,
            _ => self.add(count, more),
        }
    }

    #[inline]
    fn add_where(self, counts: &mut [Value], from_to: [usize; 2], open: &[i64]) {
        paired(counts, from_to, open)
            .filter(|(_, open)| **open != 0)
            .for_each(|((count, more), _)| self.add(count, more));
    }

    fn value(self, count: Value) -> Value {
        count
    }
}
