//! What a placement's rules say about one board, as typed constraints on literals.

use gridproof_models::generic::{self, Condition, Lazy, Literal};
use gridproof_models::grid::Cell;
use gridproof_models::lists::Lists;
use gridproof_models::refutation::Premise;

use super::decisions::Decisions;
use super::formula::Formula;

pub(crate) struct ConstraintModel {
    pub decisions: Decisions,
    /// The decisions' variables come first. Those after them only name formulas.
    pub variables: usize,
    /// What each of those stands for.
    pub meanings: Vec<Meaning>,
    pub constraints: Vec<(Constraint, Origin)>,
    /// The cases of each number that is part of a sum, of which exactly one holds.
    pub choices: Lists<Literal>,
    /// The cliques of `conflict`.
    pub cliques: Lists<Cell>,
}

impl ConstraintModel {
    pub(super) fn variable(&mut self, meaning: Meaning) -> Literal {
        self.meanings.push(meaning);
        self.variables += 1;
        Literal::of(self.variables - 1)
    }
}

/// A truth about the placement. At every solution, the constraints hold with each variable as true as its meaning.
pub(crate) enum Meaning {
    Formula(Formula),
    /// A sum of a [journal](crate::encode::journal) is at least so much.
    AtLeast(usize, i64),
    /// In this flood, the first cell reaches the second.
    Reaches(usize, Cell, Cell),
    /// In this tally, a cell's total is at least so much.
    Weighs(usize, Cell, i64),
    /// In this tally, the first cell's total is less than the second's.
    Lighter(usize, Cell, Cell),
    /// Some members are joined by edges, each between two of them in order.
    Connected(Box<Members>),
    /// The automaton of the line with this place is in a state after so many cells; or, with `None`, it accepts.
    State(usize, Option<(usize, usize)>),
    /// It is part of a [shortcut](super::grounder::Grounder::takes_shortcut).
    Untold,
}

pub(crate) struct Members {
    pub cells: Vec<(Cell, Condition)>,
    pub edges: Vec<(u32, u32, Condition)>,
}

pub(crate) enum Constraint {
    AtMostOne(Vec<Literal>),
    /// A weighted sum under a limit; with no terms, a clause.
    Linear(generic::Constraint),
    Lazy(Box<Lazy>),
}

impl Constraint {
    pub fn clause(literals: impl IntoIterator<Item = Literal>) -> Self {
        Self::Linear(generic::Constraint::clause(literals))
    }

    /// The memory that it takes, in terms of a sum.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::AtMostOne(literals) => 1 + literals.len(),
            Self::Linear(linear) => 1 + linear.terms.len() + linear.unless.len(),
            Self::Lazy(lazy) => lazy.size(),
        }
    }
}

/// Why a constraint is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// It only gives a variable its meaning.
    Definition,
    /// The requirement with this place in `require`, at a cell.
    Requirement(usize, Cell),
    /// The clique with this place in `cliques`.
    Conflict(usize),
    /// What is asked of a placement beyond the rules.
    Claim(Premise),
    /// It rules out a solution that an optimisation has met.
    Met,
    /// A search has ruled out an alarm; of a sum, or of a truth.
    Excluded { of_sum: bool },
}
