//! Truths and numbers that depend on the placement, in terms of the variables of a linear model.

use std::ops::Not;

use gridproof_models::generic::{Constraint, Literal};

/// A truth, with every negation pushed down to the literals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Formula {
    Known(bool),
    Literal(Literal),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    AtMost(Constraint),
    /// The nodes of a [`Connection`](gridproof_models::generic::Connection). It is never negated.
    Connected(Vec<(Option<Literal>, Vec<u32>)>),
}

impl Default for Formula {
    fn default() -> Self {
        Self::Known(false)
    }
}

impl Formula {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(true, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(false, parts)
    }

    fn joined(all: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Known(known) if known == all => {}
                Self::Known(_) => return part,
                Self::All(inner) if all => kept.extend(inner),
                Self::Any(inner) if !all => kept.extend(inner),
                part => kept.push(part),
            }
        }
        match (kept.len(), all) {
            (0, _) => Self::Known(all),
            (1, _) => kept.remove(0),
            (_, true) => Self::All(kept),
            (_, false) => Self::Any(kept),
        }
    }

    /// The negation, but for a connection, which has none and is taken to be able to fail anywhere.
    pub fn may_fail(&self) -> Self {
        match self {
            Self::Connected(_) => Self::Known(true),
            Self::All(parts) => Self::any(parts.iter().map(Self::may_fail)),
            Self::Any(parts) => Self::all(parts.iter().map(Self::may_fail)),
            _ => !self.clone(),
        }
    }

    /// A constraint, or the plainer formula that it amounts to.
    pub fn at_most(constraint: Constraint) -> Self {
        let (reach, limit) = (constraint.reach(), constraint.limit);
        let lightest = constraint.terms.iter().map(|term| term.0).min().unwrap_or(0);
        let absent = || constraint.terms.iter().map(|term| Self::Literal(!term.1));
        match () {
            () if limit < 0 || limit >= reach => Self::Known(limit >= 0),
            () if limit < lightest => Self::all(absent()),
            () if limit >= reach - lightest => Self::any(absent()),
            () => Self::AtMost(constraint),
        }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(known) => Self::Known(!known),
            Self::Literal(literal) => Self::Literal(!literal),
            Self::All(parts) => Self::Any(parts.into_iter().map(Not::not).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Not::not).collect()),
            Self::AtMost(constraint) => {
                let (limit, terms) = (constraint.reach() - constraint.limit - 1, constraint.terms.iter());
                Self::AtMost(Constraint {
                    terms: terms.map(|&(weight, literal)| (weight, !literal)).collect(),
                    limit,
                    ..constraint
                })
            }
            Self::Connected(_) => unreachable!("the checker admits `connected` only where it is wanted to hold"),
        }
    }
}

/// A constant, and the weights of the literals that hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sum {
    pub terms: Vec<(i64, Literal)>,
    pub constant: i64,
}

impl Sum {
    /// `self + factor * other`, unless that overflows.
    pub fn plus(mut self, factor: i64, other: &Self) -> Option<Self> {
        self.constant = self.constant.checked_add(factor.checked_mul(other.constant)?)?;
        for &(weight, literal) in &other.terms {
            self.terms.push((factor.checked_mul(weight)?, literal));
        }
        Some(self)
    }

    /// The least and the most that it can be, unless those overflow.
    pub fn range(&self) -> Option<(i64, i64)> {
        let widen = |(least, most): (i64, i64), &(weight, _): &(i64, _)| {
            Some((least.checked_add(weight.min(0))?, most.checked_add(weight.max(0))?))
        };
        self.terms.iter().try_fold((self.constant, self.constant), widen)
    }

    /// The constraint `sign * self <= limit`, for a sign of 1 or -1.
    pub fn at_most(&self, sign: i64, limit: i64) -> Option<Constraint> {
        let signed = Self::default().plus(sign, self)?;
        Constraint::at_most(signed.terms, limit.checked_sub(signed.constant)?)
    }
}

/// A number.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Sum(Sum),
    /// Values, each with the condition for it. At most one holds, and where none does there is no value.
    Cases(Vec<(i64, Formula)>),
}

impl Default for Term {
    fn default() -> Self {
        Self::known(0)
    }
}

impl Term {
    pub fn known(value: i64) -> Self {
        Self::Cases(vec![(value, Formula::Known(true))])
    }

    pub fn of_truth(truth: Formula) -> Self {
        match truth {
            Formula::Known(known) => Self::known(known.into()),
            _ => Self::Cases(vec![(1, truth.clone()), (0, !truth)]),
        }
    }

    /// The cases, with those of equal value made one and the impossible ones left out.
    pub fn of_cases(mut cases: Vec<(i64, Formula)>) -> Self {
        cases.retain(|case| case.1 != Formula::Known(false));
        cases.sort_by_key(|case| case.0);
        let merged = cases
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, Formula::any(same.iter().map(|case| case.1.clone()))));
        Self::Cases(merged.collect())
    }

    pub fn constant(&self) -> Option<i64> {
        match self {
            Self::Sum(sum) if sum.terms.is_empty() => Some(sum.constant),
            Self::Cases(cases) if let [(value, Formula::Known(true))] = cases[..] => Some(value),
            _ => None,
        }
    }
}

/// The condition that the value of `cases` passes `test`, in whichever form is shorter.
pub(super) fn among(cases: &[(i64, Formula)], test: impl Fn(i64) -> bool) -> Formula {
    let with = |passes: bool| {
        cases.iter().filter(|case| test(case.0) == passes).map(|case| case.1.clone()).collect::<Vec<_>>()
    };
    let (passing, failing) = (with(true), with(false));
    if passing.len() <= failing.len() { Formula::any(passing) } else { !Formula::any(failing) }
}
