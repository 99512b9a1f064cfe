//! Which expressions are the same. A `let` is written out wherever it is used, and its copies must be told again.

use gridproof_models::expr::{Expr, Op};
use rustc_hash::FxHashMap;

/// So many of the latest forms are compared with a new one.
const RECALLED: usize = 256;

/// It must be used only for expressions that outlive it.
#[derive(Default)]
pub(super) struct Forms {
    /// Each form, and the number of its copies so far.
    forms: Vec<(Expr, usize)>,
    /// The form of the expression at each address.
    places: FxHashMap<usize, usize>,
}

impl Forms {
    /// The number of an expression's form, and of the copies of that so far.
    pub fn of(&mut self, expr: &Expr) -> (usize, usize) {
        let form = *self.places.entry(std::ptr::from_ref::<Op>(&expr.op).addr()).or_insert_with(|| {
            let mut latest = (0..self.forms.len()).rev().take(RECALLED);
            let form = latest.find(|&form| self.forms[form].0 == *expr).unwrap_or(self.forms.len());
            self.forms.extend((form == self.forms.len()).then(|| (expr.clone(), 0)));
            self.forms[form].1 += 1;
            form
        });
        (form, self.forms[form].1)
    }
}
