//! `total % k` and `steps % k` as variables of their own. A search then holds `k` states for each cell, and not one
//! for each total.

use super::checker::Checker;
use super::scope::Scope;
use crate::expr::arithmetic::Binary;
use crate::expr::{Expr, Frame, Leaf, Op};
use crate::id::VarId;
use crate::rules::builtins::Moment;
use crate::rules::document::written_at;
use crate::rules::verbs::{Var, Walk};

/// A variable is a bit of a machine word.
const MOST_VARS: usize = u64::BITS as usize;

impl Checker<'_> {
    /// An expression with the same remainder by `modulus` as `expr`.
    pub(super) fn reduced(&mut self, expr: Expr, modulus: &Expr, scope: Scope) -> Expr {
        if self.verb != "walk" || !modulus.reads.is_constant() {
            return expr;
        }
        self.congruent(&expr, modulus, scope.level.moment == Moment::Moving)
    }

    fn congruent(&mut self, expr: &Expr, modulus: &Expr, is_moving: bool) -> Expr {
        let new = |op| Expr::new(op, expr.span);
        match (&*expr.op, expr.var()) {
            // Not a product: a remainder can be far larger than a negative total, and their product overflow.
            (Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b), _) => {
                new(Op::Binary(*op, self.congruent(a, modulus, is_moving), self.congruent(b, modulus, is_moving)))
            }
            (Op::At(Frame::Previous, inner), _) => new(Op::At(Frame::Previous, self.congruent(inner, modulus, false))),
            // Unlike any other variable, `steps` counts the move in hand before the update too.
            (_, Some(VarId::STEPS)) if is_moving => {
                new(Op::At(Frame::Previous, self.congruent(expr, modulus, false))).binary(Binary::Add, Expr::int(1))
            }
            (_, Some(var @ (VarId::TOTAL | VarId::STEPS))) => {
                Expr::leaf(Leaf::Var(self.remainder(var, modulus).unwrap_or(var)), expr.span)
            }
            _ => expr.clone(),
        }
    }

    /// The variable that holds `var % modulus`, if there is room for it.
    fn remainder(&mut self, var: VarId, modulus: &Expr) -> Option<VarId> {
        let (first, wanted) = (VarId::STEPS.index() + 1 + self.loader.written.state.len(), (var, modulus.clone()));
        let place = self.remainders.iter().position(|other| *other == wanted).unwrap_or(self.remainders.len());
        (first + place < MOST_VARS).then(|| {
            self.remainders.extend((place == self.remainders.len()).then_some(wanted));
            VarId::new(first + place)
        })
    }

    /// Gives `walk` the remainders that have been asked for.
    pub fn add_remainders(&self, walk: &mut Walk) {
        for (var, modulus) in &self.remainders {
            // A division by zero is left for the place where it is written, which may never be reached.
            let divisor = modulus.clone().binary(Binary::Equal, Expr::int(0)).choose(Expr::int(1), modulus.clone());
            let reduce = |expr: Expr| expr.binary(Binary::Remainder, divisor.clone());
            let (whole, own) = (&walk.vars[*var], Expr::leaf(Leaf::Var(VarId::new(walk.vars.len())), modulus.span));
            let step = if *var == VarId::TOTAL { walk.gain.clone() } else { Expr::int(1) };
            walk.vars.push(Var {
                name: format!("{} % {}", whole.name, written_at(&self.loader.document.sources, modulus.span)).into(),
                start: reduce(whole.start.clone()),
                next: reduce(own.binary(Binary::Add, step)),
            });
        }
    }
}
