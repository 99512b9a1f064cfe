//! The cells at which it matters whether a route has visited them.
//!
//! `visited && key` has the same value either way wherever there is no key. So a route need remember only a few
//! cells, and a search has a state for each set of those.

use crate::cell_set::CellSet;
use crate::expr::arithmetic::Binary;
use crate::expr::column::truths;
use crate::expr::{Env, Expr, Leaf, Op, Set, SetOp, Shape};
use crate::id::VarId;

/// The cells of `on` whose `visited` may change the value of one of the bound `exprs` or `sets`, read at those cells.
pub(super) fn watched<'e>(env: Env, on: &Expr, exprs: impl Iterator<Item = &'e Expr>, set: &Set) -> CellSet {
    let all = CellSet::full(env.board.size());
    let mut scan = Scan { env, found: CellSet::empty(all.size()), all };
    exprs.for_each(|expr| scan.expr(expr, &scan.all.clone()));
    scan.set(set, scan.all.clone());
    scan.holding(on, &scan.found).unwrap_or(scan.found)
}

struct Scan<'a> {
    env: Env<'a>,
    all: CellSet,
    found: CellSet,
}

impl Scan<'_> {
    /// The cells of `within` where `test` holds, if the board alone decides that.
    fn holding(&self, test: &Expr, within: &CellSet) -> Option<CellSet> {
        test.reads.is_static().then(|| truths(self.env, test, within).ok()).flatten()
    }

    /// The cells of `within` where `a` and `b` may differ.
    fn differing(&self, a: &Expr, b: &Expr, within: &CellSet) -> CellSet {
        self.holding(&a.clone().binary(Binary::Unequal, b.clone()), within).unwrap_or_else(|| within.clone())
    }

    /// Notes what `expr` reads, when it is evaluated at some of the cells `at`.
    fn expr(&mut self, expr: &Expr, at: &CellSet) {
        match &*expr.op {
            _ if !expr.reads.var(VarId::VISITED) => {}
            Op::Leaf(Leaf::Visited) => self.found = self.found.clone().or(at),
            Op::If(test, a, b) => {
                let holds = self.holding(test, at);
                self.expr(test, &self.differing(a, b, at));
                self.expr(a, holds.as_ref().unwrap_or(at));
                self.expr(b, &holds.map_or_else(|| at.clone(), |holds| at.clone().minus(&holds)));
            }
            Op::Binary(Binary::Multiply, a, b) => {
                self.expr(a, &self.differing(b, &Expr::int(0), at));
                self.expr(b, &self.differing(a, &Expr::int(0), at));
            }
            Op::Int(_) | Op::Leaf(_) | Op::Unary(..) | Op::Binary(..) | Op::Call(..) => {
                expr.op.operands().for_each(|operand| self.expr(operand, at));
            }
            Op::At(_, inner) => self.expr(inner, &self.all.clone()),
            Op::Over(_, set, each) | Op::Runs(set, each, _) => {
                let members = self.set(set, self.all.clone());
                self.expr(each, &members);
            }
            Op::Each(_, list, each) => {
                let entries = self.env.board.entries(*list).iter().map(|entry| entry.cell);
                self.expr(each, &CellSet::of(at.size(), entries));
            }
            Op::In(set) => _ = self.set(set, self.all.clone()),
            Op::Connected(set, sight) => [set, sight].into_iter().for_each(|set| _ = self.set(set, self.all.clone())),
        }
    }

    /// Notes what `set` reads, where only its members `among` some cells matter. Returns those that it may have.
    fn set(&mut self, set: &Set, among: CellSet) -> CellSet {
        if let Shape::Fixed(cells) = &*set.shape {
            return among.and(cells);
        }
        if let Shape::Both(SetOp::Intersection, a, b) = &*set.shape {
            let [first, second] = if b.reads.is_constant() { [b, a] } else { [a, b] };
            let among = self.set(first, among);
            return self.set(second, among);
        }
        if let Some((within, test)) = set.narrowed() {
            let among = self.set(within, among);
            self.expr(test, &among);
            return among;
        }
        set.visit(&mut |expr| {
            self.expr(expr, &self.all.clone());
            false
        });
        among
    }
}
