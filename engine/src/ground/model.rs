//! What a placement's rules say about one board, as typed constraints on literals.

use gridproof_models::generic::{self, Lazy, Literal};
use gridproof_models::grid::Cell;
use gridproof_models::lists::Lists;

use super::decisions::Decisions;

pub(crate) struct ConstraintModel {
    pub decisions: Decisions,
    /// The decisions' variables come first. Those after them only name formulas.
    pub variables: usize,
    pub constraints: Vec<(Constraint, Origin)>,
    /// The cases of each number that is part of a sum, of which exactly one holds.
    pub choices: Lists<Literal>,
    /// The cliques of `conflict`.
    pub cliques: Lists<Cell>,
}

impl ConstraintModel {
    pub(super) fn variable(&mut self) -> Literal {
        self.variables += 1;
        Literal::of(self.variables - 1)
    }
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
}
