//! The variables of a route that the rules need and do not declare.
//!
//! `total % k` and `steps % k` are among them. A search then holds `k` states for each cell, and not one for each total.

use super::checker::{Checker, Derived};
use super::scope::Scope;
use crate::expr::arithmetic::Binary;
use crate::expr::{Expr, Frame, Leaf, Op, Reads};
use crate::id::VarId;
use crate::rules::builtins::Moment;
use crate::rules::document::written_at;
use crate::rules::verbs::{Contact, Var, Walk};

impl Checker<'_> {
    /// An expression with the same remainder by `modulus` as `expr`.
    pub(super) fn reduced(&mut self, expr: Expr, modulus: &Expr, scope: Scope) -> Expr {
        if self.verb != "walk" || self.has_walkers() || !modulus.reads.is_constant() {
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
                Expr::leaf(Leaf::Var(self.derive(Derived::Remainder(var, modulus.clone())).unwrap_or(var)), expr.span)
            }
            _ => expr.clone(),
        }
    }

    pub(super) fn has_walkers(&self) -> bool {
        self.derived.contains(&Derived::Walkers)
    }

    fn derived_var(&self, place: usize) -> VarId {
        VarId::new(VarId::STEPS.index() + 1 + self.loader.written.state.len() + place)
    }

    /// The levels of the asking cells whose contacts are among `reads`.
    pub(super) fn contacts(&self, reads: Reads) -> impl Iterator<Item = usize> {
        let read = self.derived.iter().enumerate().filter(move |&(place, _)| reads.var(self.derived_var(place)));
        read.filter_map(|(_, derived)| if let Derived::Contact(level, _) = derived { Some(*level) } else { None })
    }

    /// The variable that is `wanted`, if there is room for it.
    pub(super) fn derive(&mut self, wanted: Derived) -> Option<VarId> {
        let place = self.derived.iter().position(|other| *other == wanted).unwrap_or(self.derived.len());
        let var = self.derived_var(place);
        (var < VarId::VISITED).then(|| {
            self.derived.extend((place == self.derived.len()).then_some(wanted));
            var
        })
    }

    /// One of the two variables that several walkers have, if there are several.
    pub(super) fn of_walkers(&mut self, wanted: Derived) -> Option<VarId> {
        self.has_walkers().then(|| self.derive(wanted)).flatten()
    }

    /// Gives `walk` the variables that have been asked for.
    pub fn add_derived(&self, walk: &mut Walk) {
        for derived in &self.derived {
            let var = VarId::new(walk.vars.len());
            let own = Expr::leaf(Leaf::Var(var), Default::default());
            let (name, start, next) = match *derived {
                Derived::Remainder(whole, ref modulus) => {
                    // A division by zero is left for the place where it is written, which may never be reached.
                    let divisor =
                        modulus.clone().binary(Binary::Equal, Expr::int(0)).choose(Expr::int(1), modulus.clone());
                    let reduce = |expr: Expr| expr.binary(Binary::Remainder, divisor.clone());
                    let step = if whole == VarId::TOTAL { walk.gain.clone() } else { Expr::int(1) };
                    let name = format!(
                        "{} % {}",
                        walk.vars[whole].name,
                        written_at(&self.loader.document.sources, modulus.span)
                    );
                    (name, reduce(walk.vars[whole].start.clone()), reduce(own.binary(Binary::Add, step)))
                }
                Derived::Contact(level, is_start) => {
                    walk.contacts.push(Contact { var, level, is_start });
                    ("here.".repeat(level) + if is_start { "starting" } else { "passing" }, Expr::int(0), own)
                }
                Derived::Walkers => ("walkers".into(), own.clone(), own),
                Derived::First => ("first".into(), Expr::int(1), Expr::int(0)),
            };
            let remainder_of = if let Derived::Remainder(whole, _) = *derived { Some(whole) } else { None };
            walk.vars.push(Var { name: name.into(), start, next, remainder_of });
        }
    }
}
