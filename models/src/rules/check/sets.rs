//! Sets of cells.

use super::names::offsets;
use super::scope::Scope;
use super::values::Framed;
use super::{Checker, Sort, at};
use crate::error::Result;
use crate::expr::arithmetic::{Binary, Sense};
use crate::expr::syntax::{Form, Infix, Syntax};
use crate::expr::{Cause, Op, Set, SetOp, Shape};
use crate::stencil::Figure;

/// Two sets made one; at once, if both are plain offsets.
pub(super) fn both(op: SetOp, a: Set, b: Set) -> Set {
    Set::new(match (op, a.stencil(), b.stencil()) {
        (SetOp::Union, Some(a), _) if a.is_empty() => return b,
        (SetOp::Union, Some(a), Some(b)) => Shape::Stencil(a.or(b)),
        (SetOp::Intersection, Some(a), Some(b)) => Shape::Stencil(a.and(b)),
        (SetOp::Difference, Some(a), Some(b)) => Shape::Stencil(a.minus(b)),
        _ => Shape::Both(op, a, b),
    })
}

impl Checker<'_> {
    pub(super) fn cells(&mut self, syntax: &Syntax, scope: Scope) -> Result<Set> {
        self.node(syntax, |this, syntax| {
            let mut both = |op, a, b| Ok(both(op, this.cells(a, scope)?, this.cells(b, scope)?));
            match &*syntax.form {
                Form::Infix(Infix::Union, a, b) => both(SetOp::Union, a, b),
                Form::Infix(Infix::Intersection, a, b) => both(SetOp::Intersection, a, b),
                Form::Infix(Infix::Binary(Binary::Subtract), a, b) => both(SetOp::Difference, a, b),
                _ => match this.sort(syntax)? {
                    Sort::Cells => this.shape(syntax, scope),
                    Sort::Truth => match this.truth(syntax, scope.member())? {
                        test if test.constant() == Some(0) && scope.level.cell => Ok(Set::offsets([])),
                        test => Ok(Set::new(Shape::Where(Set::new(Shape::Board), test))),
                    },
                    _ => Err(this.mismatch(syntax, Sort::Cells)),
                },
            }
        })
    }

    fn shape(&mut self, syntax: &Syntax, scope: Scope) -> Result<Set> {
        Ok(Set::new(match &*syntax.form {
            Form::Name(name) if name == "board" => Shape::Board,
            Form::Name(name) => {
                return self.needs_cell(syntax, scope).map(|()| Set::offsets(offsets(name).iter().copied()));
            }
            Form::Of(frame, inner) => match self.frame(frame, syntax, scope)? {
                Framed::Same => return self.cells(inner, scope),
                Framed::At(frame, scope) => Shape::At(frame, self.cells(inner, scope)?),
                Framed::Nowhere(scope) => {
                    self.cells(inner, scope)?;
                    Shape::Where(Set::new(Shape::Board), at(Op::Fail(Cause::NoPrevious), syntax))
                }
            },
            Form::Call(name, arguments) => self.shape_call(name, arguments, syntax, scope)?,
            _ => return Err(self.mismatch(syntax, Sort::Cells)),
        }))
    }

    fn shape_call(&mut self, name: &str, arguments: &[Syntax], syntax: &Syntax, scope: Scope) -> Result<Shape> {
        let member = scope.member();
        if !["if", "where", "argmin", "argmax"].contains(&name) {
            self.needs_cell(syntax, scope)?;
        }
        let steps = |name| Set::offsets(offsets(name).iter().copied());
        Ok(match (name, arguments) {
            ("if", [test, a, b]) => Shape::If(self.truth(test, scope)?, self.cells(a, scope)?, self.cells(b, scope)?),
            ("where", [set, test]) => Shape::Where(self.cells(set, scope)?, self.truth(test, member)?),
            ("argmin", [set, each]) => Shape::Best(Sense::Min, self.cells(set, scope)?, self.number(each, member)?),
            ("argmax", [set, each]) => Shape::Best(Sense::Max, self.cells(set, scope)?, self.number(each, member)?),
            ("square", [radius]) => Shape::Figure(Figure::Square, self.number(radius, scope)?),
            ("diamond", [radius]) => Shape::Figure(Figure::Diamond, self.number(radius, scope)?),
            ("cross", [radius]) => Shape::Figure(Figure::Cross, self.number(radius, scope)?),
            ("step", [rows, cols]) => Shape::Step(self.number(rows, scope)?, self.number(cols, scope)?),
            ("leap", [a, b]) => Shape::Leap(self.number(a, scope)?, self.number(b, scope)?),
            ("same", [key]) => Shape::Same(self.number(key, member)?),
            ("rook", [test]) => Shape::Ray(steps("sides"), self.truth(test, member)?),
            ("bishop", [test]) => Shape::Ray(steps("corners"), self.truth(test, member)?),
            ("ray", [written, test]) => match self.cells(written, scope)? {
                steps if steps.is_steps() => Shape::Ray(steps, self.truth(test, member)?),
                _ => return Err(self.error(written, "a ray repeats offsets, such as `right | down` or `leap(1, 2)`")),
            },
            _ => return Err(self.mismatch(syntax, Sort::Cells)),
        })
    }
}
