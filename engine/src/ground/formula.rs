//! Truths and numbers that depend on the placement, in terms of the variables of a linear model.

use std::ops::Not;

use gridproof_models::expr::arithmetic::Binary;
use gridproof_models::generic::{Condition, Constraint, Literal};

/// A truth, with every negation pushed down to the literals.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Formula {
    Known(bool),
    Literal(Literal),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    AtMost(Constraint),
    /// For each case of a number, what holds in that case.
    Switch(Vec<(Formula, Formula)>),
    /// A truth and its negation, where each has a plain form that the other does not give.
    Twofold(Box<[Formula; 2]>),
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
        kept.sort_unstable();
        kept.dedup_by(|later, earlier| later == earlier || earlier.absorbs(all, later));
        match (kept.len(), all) {
            (0, _) => Self::Known(all),
            (1, _) => kept.remove(0),
            (_, true) => Self::All(kept),
            (_, false) => Self::Any(kept),
        }
    }

    /// Joins `other` to this one, if both are switches on one number. "Some neighbour is one more than this cell" is
    /// then a clause for each case, which a solver can draw conclusions from far sooner.
    fn absorbs(&mut self, all: bool, other: &mut Self) -> bool {
        let (Self::Switch(own), Self::Switch(others)) = (self, other) else { return false };
        if !own.iter().map(|case| &case.0).eq(others.iter().map(|case| &case.0)) {
            return false;
        }
        for ((_, then), (_, more)) in own.iter_mut().zip(others) {
            *then = Self::joined(all, [std::mem::take(then), std::mem::take(more)]);
        }
        true
    }

    /// What holds in each of the cases of a number.
    pub fn switch(cases: Vec<(Self, Self)>) -> Self {
        match &cases[..] {
            [(_, first), rest @ ..] if rest.iter().all(|case| case.1 == *first) => first.clone(),
            [(_, Self::Known(_)), (_, Self::Known(_))] => {
                Self::any(cases.into_iter().map(|(when, then)| Self::all([when, then])))
            }
            _ => Self::Switch(cases),
        }
    }

    /// The number of its parts.
    pub fn size(&self) -> usize {
        match self {
            Self::Known(_) | Self::Literal(_) => 1,
            Self::AtMost(constraint) => constraint.terms.len(),
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::size).sum(),
            Self::Switch(cases) => cases.iter().map(|(when, then)| when.size() + then.size()).sum(),
            Self::Twofold(forms) => forms.iter().map(Self::size).sum(),
        }
    }

    pub fn literal(&self) -> Option<Literal> {
        if let Self::Literal(literal) = *self { Some(literal) } else { None }
    }

    /// The literal, or the truth that there is no condition.
    pub fn of(condition: Condition) -> Self {
        condition.map_or(Self::Known(true), Self::Literal)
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
            Self::All(parts) => Self::any(parts.into_iter().map(Not::not)),
            Self::Any(parts) => Self::all(parts.into_iter().map(Not::not)),
            Self::AtMost(constraint) => {
                let (limit, terms) = (constraint.reach() - constraint.limit - 1, constraint.terms.iter());
                Self::AtMost(Constraint {
                    terms: terms.map(|&(weight, literal)| (weight, !literal)).collect(),
                    limit,
                    ..constraint
                })
            }
            Self::Twofold(mut forms) => {
                forms.reverse();
                Self::Twofold(forms)
            }
            Self::Switch(cases) => Self::Switch(cases.into_iter().map(|(when, then)| (when, !then)).collect()),
        }
    }
}

/// A constant, and the weights of the literals that hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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

/// Values in order, each with the condition for it. Exactly one holds: where there is no value, any stands in.
pub(super) type Cases = Vec<(i64, Formula)>;

/// A number.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Sum(Sum),
    Cases(Cases),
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
            _ => Self::Cases(vec![(0, !truth.clone()), (1, truth)]),
        }
    }

    /// The cases, with those of equal value made one and the impossible ones left out.
    pub fn of_cases(mut cases: Vec<(i64, Formula)>) -> Self {
        cases.retain(|case| case.1 != Formula::Known(false));
        cases.sort_by_key(|case| case.0);
        let merged = cases
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, Formula::any(same.iter().map(|case| case.1.clone()))));
        match &merged.collect::<Cases>()[..] {
            [] => Self::default(),
            &[(value, _)] => Self::known(value),
            cases => Self::Cases(cases.to_vec()),
        }
    }

    pub fn constant(&self) -> Option<i64> {
        match self {
            Self::Sum(sum) if sum.terms.is_empty() => Some(sum.constant),
            Self::Cases(cases) if let [(value, _)] = cases[..] => Some(value),
            _ => None,
        }
    }
}

/// The condition that the value of `cases` is `op` than `bound`, in whichever form is shorter.
pub(super) fn among(cases: &[(i64, Formula)], op: Binary, bound: i64) -> Formula {
    let (less, rest) = cases.split_at(cases.partition_point(|case| case.0 < bound));
    let (equal, greater) = rest.split_at(rest.partition_point(|case| case.0 == bound));
    let with = |passes: bool| {
        [(less, -1), (equal, 0), (greater, 1)]
            .into_iter()
            .filter(move |part| op.apply(part.1, 0) == Ok(passes.into()))
            .map(|part| part.0)
    };
    let any = |passes| Formula::any(with(passes).flatten().map(|case| case.1.clone()));
    if 2 * with(true).map(<[_]>::len).sum::<usize>() <= cases.len() { any(true) } else { !any(false) }
}
