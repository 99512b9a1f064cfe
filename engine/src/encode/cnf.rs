//! Clauses in the making.

use gridproof_models::generic::Literal;
use gridproof_models::lists::Lists;

use super::journal::{Journal, Lean};
use crate::ground::model::Meaning;

#[derive(Default)]
pub(crate) struct Cnf {
    pub variables: usize,
    /// The clauses that no solver has taken yet.
    pub clauses: Lists<Literal>,
    /// Why each holds, if a proof is wanted.
    pub journal: Option<Journal>,
}

impl Cnf {
    pub(super) fn variable(&mut self, meaning: impl FnOnce(&mut Journal) -> Meaning) -> Literal {
        if let Some(journal) = &mut self.journal {
            let meaning = meaning(journal);
            journal.define(meaning);
        }
        self.variables += 1;
        Literal::of(self.variables - 1)
    }

    /// Adds a clause that holds by the meanings of its variables and its `leans`.
    pub(super) fn add(&mut self, literals: impl IntoIterator<Item = Literal>, leans: &[Lean]) {
        self.clauses.push(literals);
        if let Some(journal) = &mut self.journal {
            journal.lemma(self.clauses[self.clauses.len() - 1].iter().copied(), leans);
        }
    }
}
