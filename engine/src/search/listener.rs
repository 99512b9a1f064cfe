//! What BatSat asks and tells during a search.

use batsat::{Callbacks, ClauseKind, Lit};
use gridproof_models::generic::Literal;
use gridproof_models::limits;
use gridproof_models::lists::Lists;

/// Clauses for a journal, as many as a full one would take.
#[derive(Default)]
pub(super) struct Tape(pub Option<Lists<Literal>>);

impl Tape {
    pub fn record(&mut self, clause: impl IntoIterator<Item = Literal>) {
        if let Some(clauses) = self.0.as_mut().filter(|clauses| clauses.items().len() <= limits::PROOF) {
            clauses.push(clause);
        }
    }

    pub fn take(&mut self) -> Lists<Literal> {
        self.0.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Listener {
    pub must_stop: Option<Box<dyn Fn() -> bool>>,
    pub learnt: Tape,
}

impl Callbacks for Listener {
    /// What BatSat calls a theory's clause is learnt from that clause, like any other.
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        let literal = |lit: &Lit| Literal::of(lit.var().idx() as usize);
        self.learnt.record(clause.iter().map(|lit| if lit.sign() { literal(lit) } else { !literal(lit) }));
    }

    fn stop(&self) -> bool {
        self.must_stop.as_ref().is_some_and(|must_stop| must_stop())
    }
}
