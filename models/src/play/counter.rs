//! Arithmetic on counts of solutions.

use super::game::Game;
use crate::error::ErrorKind;
use crate::id::Node;
use crate::outcome::Value;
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

    /// Adds `more` to `count`. Either may be [`Value::Endless`].
    #[inline]
    pub fn add(self, count: &mut Value, more: &Value) {
        let big = |value: Value| match value {
            Value::Big(count) => *count,
            Value::Int(count) => count.unsigned_abs().into(),
            _ => unreachable!("a count is a number"),
        };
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

/// The number of paths to each node that some path has reached, and that has not passed them on yet.
#[derive(Debug)]
pub struct Counts {
    counter: Counter,
    /// Node `n` has slot `n & mask`, in whichever of the two lists the counter needs.
    mask: usize,
    words: Vec<u64>,
    values: Vec<Value>,
}

impl Counts {
    /// All 0. Nodes that are `span` or more apart must never hold counts at the same time.
    pub fn new(counter: Counter, span: usize) -> Self {
        let slots = span.next_power_of_two();
        let (words, values) = if counter == Counter::Exact { (0, slots) } else { (slots, 0) };
        Self { counter, mask: slots - 1, words: vec![0; words], values: vec![Value::Int(0); values] }
    }

    /// Adds a finite count to that of `node`.
    #[inline(always)]
    pub fn add(&mut self, node: Node, more: &Value) {
        let slot = node.index() & self.mask;
        match (self.counter, more) {
            (Counter::Modulo(modulus), &Value::Int(more)) => {
                let sum = self.words[slot] + more as u64;
                self.words[slot] = sum.min(sum.wrapping_sub(modulus as u64));
            }
            (Counter::UpTo(most), &Value::Int(more)) => {
                self.words[slot] = (self.words[slot] + more as u64).min(most as u64)
            }
            _ => self.counter.add(&mut self.values[slot], more),
        }
    }

    /// Takes the count of `node` away. A count can be thousands of digits long, so none is kept longer than needed.
    #[inline(always)]
    pub fn take(&mut self, node: Node) -> Value {
        match self.words.get_mut(node.index() & self.mask) {
            Some(word) => Value::Int(std::mem::take(word) as i64),
            None => std::mem::replace(&mut self.values[node.index() & self.mask], Value::Int(0)),
        }
    }
}
