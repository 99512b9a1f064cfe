//! The reply to a query: one value, or one for each cell.

use std::borrow::Cow;
use std::fmt;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::expr::arithmetic::Sense;
use crate::id::Node;
use crate::labels::{Label, Labels};

/// The reply to a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// There is nothing to take the best of.
    Nothing,
    /// A number.
    Int(i64),
    /// A count that does not fit in 64 bits.
    Big(Box<BigUint>),
    /// A loop makes it infinite.
    Endless,
    /// The reply for each asking cell.
    ForEveryCell(Box<Values>),
}

impl From<BigUint> for Value {
    fn from(count: BigUint) -> Self {
        i64::try_from(&count).map_or_else(|_| Self::Big(Box::new(count)), Self::Int)
    }
}

impl From<Option<i64>> for Value {
    fn from(best: Option<i64>) -> Self {
        best.map_or(Self::Nothing, Self::Int)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("no solution"),
            Self::Int(value) => value.fmt(f),
            Self::Big(count) => count.fmt(f),
            Self::Endless => f.write_str("infinite"),
            Self::ForEveryCell(_) => f.write_str("a value for each cell"),
        }
    }
}

impl From<Label> for Value {
    #[inline]
    fn from(label: Label) -> Self {
        match label {
            Label::Unreached => Self::Nothing,
            Label::Length(length) => Self::Int(length),
            Label::Endless => Self::Endless,
        }
    }
}

/// A list of replies, in four bytes each while they are small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values {
    small: Labels,
    /// Those that are no label. They are unreached in `small`.
    others: FxHashMap<usize, Value>,
}

impl Values {
    /// So many times [`Value::Nothing`].
    pub fn new(count: usize) -> Self {
        Self { small: Labels::new(count), others: FxHashMap::default() }
    }

    /// The replies, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, Value>> {
        (0..self.small.nodes()).map(|index| self.at(index))
    }

    /// The reply at `index`.
    #[inline]
    pub fn at(&self, index: usize) -> Cow<'_, Value> {
        match self.small.get(Node::new(index)) {
            Label::Unreached
                if !self.others.is_empty()
                    && let Some(other) = self.others.get(&index) =>
            {
                Cow::Borrowed(other)
            }
            label => Cow::Owned(label.into()),
        }
    }

    /// The reply at `index`, if there is one and it is a number of 64 bits.
    #[inline(always)]
    pub fn number(&self, index: usize) -> Option<i64> {
        (index < self.small.nodes()).then(|| self.small.get(Node::new(index)).length()).flatten()
    }

    /// Changes the reply at `index`.
    #[inline]
    pub fn update(&mut self, index: usize, change: impl FnOnce(&mut Value)) {
        let other = (!self.others.is_empty()).then(|| self.others.remove(&index)).flatten();
        let mut value = other.unwrap_or_else(|| self.small.get(Node::new(index)).into());
        change(&mut value);
        let label = match value {
            Value::Nothing => Label::Unreached,
            Value::Int(value) => Label::Length(value),
            Value::Endless => Label::Endless,
            Value::Big(_) | Value::ForEveryCell(_) => {
                self.others.insert(index, value);
                Label::Unreached
            }
        };
        self.small.set(Node::new(index), label);
    }

    /// Makes the reply at `index` the better of what it is and `offer`. Nothing is better than what is endless.
    #[inline(always)]
    pub fn offer(&mut self, index: usize, offer: Label, sense: Sense) {
        let node = Node::new(index);
        if offer == Label::Endless
            || offer.length().is_some_and(|offer| self.small.yields_to(node, offer, sense.flip()))
        {
            self.small.set(node, offer);
        }
    }

    /// Makes `blank` of every reply that is not endless.
    pub fn reset(&mut self, blank: Label) {
        self.others.clear();
        self.small.reset(blank);
    }
}

impl FromIterator<Value> for Values {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let list = Vec::from_iter(values);
        let mut values = Self::new(list.len());
        list.into_iter().enumerate().for_each(|(index, value)| values.update(index, |own| *own = value));
        values
    }
}
