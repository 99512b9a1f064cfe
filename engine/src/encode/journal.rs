//! Every clause that a solver was given or learnt, with why it holds. A proof is made of those that turn out to matter.

use gridproof_models::generic::Literal;
use gridproof_models::limits;
use gridproof_models::lists::Lists;

use crate::ground::model::{Meaning, Origin};

/// A literal that a clause's reason counts on: as an inequality with this multiplier, or with 0 as a plain fact. Unit
/// propagation must give it wherever the clause fails.
pub(crate) type Lean = (i64, Literal);

/// Variables from here on are the journal's own. A solver never sees them.
const ASIDE: usize = 1 << 29;

#[derive(Default)]
pub(crate) struct Journal {
    /// How many variables the model has. The encoder's follow, with these meanings.
    first: usize,
    encoded: Vec<Meaning>,
    aside: Vec<Meaning>,
    pub sums: Lists<(i64, Literal)>,
    pub clauses: Lists<Literal>,
    /// For each clause, its origin; or `None` if it follows from earlier ones by unit propagation.
    pub origins: Vec<Option<Origin>>,
    pub leans: Lists<Lean>,
    /// The facts under which the model's sums have their values.
    sum_facts: Vec<Lean>,
    /// Whether it has stopped taking clauses.
    pub is_full: bool,
}

impl Journal {
    pub fn new(variables: usize) -> Self {
        Self { first: variables, ..Self::default() }
    }

    /// How many numbers it holds.
    pub fn weight(&self) -> usize {
        self.clauses.items().len() + self.leans.items().len() + self.sums.items().len()
    }

    pub fn note(&mut self, clause: impl IntoIterator<Item = Literal>, origin: Option<Origin>, leans: &[Lean]) {
        self.is_full |= self.weight() > limits::PROOF;
        if !self.is_full {
            let facts = if matches!(origin, Some(Origin::Claim(_) | Origin::Met)) { &self.sum_facts[..] } else { &[] };
            self.leans.push(leans.iter().chain(facts).copied());
            self.clauses.push(clause);
            self.origins.push(origin);
        }
    }

    /// Notes a clause of a model. One that rules out an alarm must follow from the journal by now.
    pub fn state(&mut self, clause: &[Literal], origin: Origin) {
        self.note(clause.iter().copied(), (!matches!(origin, Origin::Excluded { .. })).then_some(origin), &[]);
        self.sum_facts
            .extend(clause.iter().filter(|_| origin == Origin::Excluded { of_sum: true }).map(|&fact| (0, fact)));
    }

    /// Notes a clause that holds by the meanings of its variables and its `leans`.
    pub fn lemma(&mut self, clause: impl IntoIterator<Item = Literal>, leans: &[Lean]) {
        self.note(clause, Some(Origin::Definition), leans);
    }

    pub(super) fn define(&mut self, meaning: Meaning) {
        self.encoded.push(meaning);
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Literal)>) -> usize {
        self.sums.push(terms);
        self.sums.len() - 1
    }

    /// A variable of its own for the inequality that a sum is at least `bound`.
    pub fn at_least(&mut self, sum: usize, bound: i64) -> Literal {
        self.aside.push(Meaning::AtLeast(sum, bound));
        Literal::of(ASIDE + self.aside.len() - 1)
    }

    /// The same for some terms to be at most `limit`, which is less than they can be.
    pub fn at_most(&mut self, terms: impl IntoIterator<Item = (i64, Literal)>, limit: i64) -> Literal {
        let sum = self.sum(terms);
        !self.at_least(sum, limit + 1)
    }

    /// How many variables there are in all.
    pub fn variables(&self) -> usize {
        self.first + self.encoded.len() + self.aside.len()
    }

    /// A literal's place among all, next to its negation's.
    pub fn code(&self, literal: Literal) -> u32 {
        let variable = literal
            .variable()
            .checked_sub(ASIDE)
            .map_or(literal.variable(), |own| self.first + self.encoded.len() + own);
        2 * variable as u32 + u32::from(!literal.is_positive())
    }

    /// The meaning of a variable, unless it is the model's.
    pub fn meaning(&self, variable: usize) -> Option<&Meaning> {
        variable
            .checked_sub(ASIDE)
            .map_or_else(|| self.encoded.get(variable.checked_sub(self.first)?), |own| self.aside.get(own))
    }
}
