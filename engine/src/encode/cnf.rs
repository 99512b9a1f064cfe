//! Clauses in the making.

use gridproof_models::generic::Literal;
use gridproof_models::lists::Lists;

#[derive(Default)]
pub(crate) struct Cnf {
    pub variables: usize,
    /// The clauses that no solver has taken yet.
    pub clauses: Lists<Literal>,
}

impl Cnf {
    pub(super) fn variable(&mut self) -> Literal {
        self.variables += 1;
        Literal::of(self.variables - 1)
    }

    pub(super) fn add(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.clauses.push(literals);
    }
}
