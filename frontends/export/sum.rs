//! Linear expressions over a model's variables, for the formats that have no negated ones.

use std::collections::BTreeMap;
use std::fmt;

use gridproof_models::generic::{Constraint, Literal};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Variable {
    /// A variable of the model.
    Choice(usize),
    /// Whether the flow of a connection springs from a node.
    Root(usize, usize),
    /// The flow of a connection along an arc. The only kind that is not binary.
    Flow(usize, usize),
    One,
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Choice(index) => write!(f, "x{}", index + 1),
            Self::Root(connection, node) => write!(f, "root{connection}_{node}"),
            Self::Flow(connection, arc) => write!(f, "flow{connection}_{arc}"),
            Self::One => f.write_str("one"),
        }
    }
}

/// A linear expression, with at most one term for each variable.
#[derive(Default)]
pub(super) struct Sum(pub BTreeMap<Variable, i128>);

impl Sum {
    pub fn of(terms: &[(i64, Literal)]) -> Self {
        terms.iter().fold(Self::default(), |sum, &(weight, literal)| sum.when(weight.into(), Some(literal)))
    }

    pub fn plus(mut self, weight: i128, variable: Variable) -> Self {
        *self.0.entry(variable).or_default() += weight;
        self
    }

    /// Adds `weight` if the literal holds, or always if there is none.
    pub fn when(self, weight: i128, literal: Option<Literal>) -> Self {
        match literal {
            None => self.plus(weight, Variable::One),
            Some(literal) if literal.is_positive() => self.plus(weight, Variable::Choice(literal.variable())),
            Some(literal) => self.plus(weight, Variable::One).plus(-weight, Variable::Choice(literal.variable())),
        }
    }
}

/// A constraint as a sum that must be at most 0. A literal that lifts it makes room for all that can be too much.
pub(super) fn excess(constraint: &Constraint) -> Option<Sum> {
    let most = i128::from(constraint.reach()) - i128::from(constraint.limit);
    let sum = Sum::of(&constraint.terms).plus(-i128::from(constraint.limit), Variable::One);
    (most > 0).then(|| constraint.unless.iter().fold(sum, |sum, &literal| sum.when(-most, Some(literal))))
}
