//! Linear constraints on variables that are 0 or 1.

use std::ops::RangeInclusive;

use super::lazy::Lazy;
use super::literal::Literal;
use crate::lists::Lists;

/// Unless one of `unless` holds, the weights of the literals that hold add up to at most `limit`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constraint {
    /// Literals with positive weights, in order, at most one for each variable.
    pub terms: Vec<(i64, Literal)>,
    /// The most that they may add up to.
    pub limit: i64,
    /// Literals, any of which lifts the constraint.
    pub unless: Vec<Literal>,
}

impl Constraint {
    /// `terms` add up to at most `limit`, brought to the form above. `None` if the weights overflow.
    pub fn at_most(terms: impl IntoIterator<Item = (i64, Literal)>, limit: i64) -> Option<Self> {
        let mut limit = i128::from(limit);
        let mut signed: Vec<(usize, i128)> = Vec::new();
        for (weight, literal) in terms {
            let weight = i128::from(weight);
            limit -= if literal.is_positive() { 0 } else { weight };
            signed.push((literal.variable(), if literal.is_positive() { weight } else { -weight }));
        }
        signed.sort_unstable_by_key(|term| term.0);
        let (mut terms, mut sum) = (Vec::with_capacity(signed.len()), 0i64);
        for same in signed.chunk_by(|a, b| a.0 == b.0) {
            let (literal, weight) = (Literal::of(same[0].0), same.iter().map(|term| term.1).sum::<i128>());
            limit -= weight.min(0);
            let size = i64::try_from(weight.abs()).ok()?;
            sum = sum.checked_add(size)?;
            terms.extend((size != 0).then_some((size, if weight > 0 { literal } else { !literal })));
        }
        Some(Self { terms, limit: limit.clamp(-1, sum.into()) as i64, unless: Vec::new() })
    }

    /// At least one of `literals` holds.
    pub fn clause(literals: impl IntoIterator<Item = Literal>) -> Self {
        let mut unless: Vec<Literal> = literals.into_iter().collect();
        unless.sort_unstable();
        unless.dedup();
        Self { terms: Vec::new(), limit: -1, unless }
    }

    /// The clause that rules out these values of the first variables.
    pub fn other_than(values: &[bool]) -> Self {
        let differs = |variable| if values[variable] { !Literal::of(variable) } else { Literal::of(variable) };
        Self::clause((0..values.len()).map(differs))
    }

    /// The same constraint with nothing under `unless`; `None` if it always holds.
    pub fn plain(&self) -> Option<Self> {
        // A literal that lifts the constraint makes room for all that can be too much.
        let excess = self.reach() - self.limit;
        let lifts = self.unless.iter().map(|&literal| (-excess, literal));
        Self::at_most(self.terms.iter().copied().chain(lifts), self.limit)
            .filter(|plain| excess > 0 && plain.limit < plain.reach())
    }

    /// The sum of all weights.
    pub fn reach(&self) -> i64 {
        self.terms.iter().map(|term| term.0).sum()
    }

    /// Whether it holds, given the value of every variable.
    pub fn holds(&self, values: &[bool]) -> bool {
        self.unless.iter().any(|literal| literal.holds(values))
            || self.terms.iter().filter(|term| term.1.holds(values)).map(|term| term.0).sum::<i64>() <= self.limit
    }
}

/// Variables that are 0 or 1, linear constraints on them, and a sum to maximise.
#[derive(Clone, Debug, Default)]
pub struct LinearModel {
    #[doc(hidden)]
    pub variables: usize,
    #[doc(hidden)]
    pub constraints: Vec<Constraint>,
    /// Enforced by cuts, as solutions turn out to need them.
    #[doc(hidden)]
    pub lazy: Vec<Lazy>,
    /// Sets of literals of which the constraints make exactly one hold. It is a hint, which makes their sums smaller.
    #[doc(hidden)]
    pub choices: Lists<Literal>,
    #[doc(hidden)]
    pub objective: Vec<(i64, Literal)>,
}

impl LinearModel {
    /// A model with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a variable that gains `gain` if it is 1.
    pub fn variable(&mut self, gain: i32) -> Literal {
        self.variables += 1;
        let literal = Literal::of(self.variables - 1);
        self.objective.extend((gain != 0).then_some((gain.into(), literal)));
        literal
    }

    /// Requires the weights of those of `terms` that hold to add up to something in `range`.
    pub fn require(&mut self, terms: &[(i32, Literal)], range: RangeInclusive<i64>) {
        let signed = |sign: i64| terms.iter().map(move |&(weight, literal)| (sign * i64::from(weight), literal));
        let sides = [
            Constraint::at_most(signed(1), *range.end()),
            Constraint::at_most(signed(-1), range.start().saturating_neg()),
        ];
        let sides = sides.map(|side| side.expect("32-bit weights cannot overflow"));
        self.constraints.extend(sides.into_iter().filter(|side| side.limit < side.reach()));
    }

    /// The value of the objective, given the value of every variable.
    #[doc(hidden)]
    pub fn gain(&self, values: &[bool]) -> i64 {
        self.objective.iter().filter(|term| term.1.holds(values)).map(|term| term.0).sum()
    }
}
