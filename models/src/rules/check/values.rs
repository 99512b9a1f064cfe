//! Numbers and truths.

use super::scope::{Level, Moment, Scope};
use super::{Checker, Sort, at};
use crate::error::{Error, Result};
use crate::expr::arithmetic::{Binary, Sense, Unary};
use crate::expr::syntax::{Form, Infix, Syntax};
use crate::expr::{Aggregate, Cause, Expr, Frame, Op, Set};

/// Where `here.` or `prev.` leads.
pub(super) enum Framed<'a> {
    /// To the cell at hand, because no other asks.
    Same,
    /// To before the start.
    Nowhere(Scope<'a>),
    At(Frame, Scope<'a>),
}

impl Checker<'_> {
    pub(super) fn truth(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        self.node(syntax, |this, syntax| match (&*syntax.form, this.sort(syntax)?) {
            (Form::Infix(Infix::Union, a, b), _) => Ok(this.truth(a, scope)?.or(this.truth(b, scope)?)),
            (Form::Infix(Infix::Intersection, a, b), _) => Ok(this.truth(a, scope)?.and(this.truth(b, scope)?)),
            (Form::Infix(Infix::Binary(Binary::Subtract), a, b), _) => {
                Ok(this.truth(a, scope)?.and(this.truth(b, scope)?.negated()))
            }
            (_, Sort::Truth) => this.value(syntax, scope),
            (_, Sort::Cells) => {
                let set = this.cells(syntax, scope)?;
                if !scope.level.cell || set.reads.cells & 1 != 0 {
                    let error = this.error(syntax, "expected a truth, found a set of cells");
                    return Err(error.help(match (&*syntax.form, scope.level.moment) {
                        (Form::Name(name), Moment::Moving | Moment::First) if set.stencil().is_some() => {
                            format!("for the direction of the move in hand, write `!first && prev.{name}`")
                        }
                        _ => "ask about its members, as in `count(sides, gold) > 0`".into(),
                    }));
                }
                Ok(at(Op::In(set), syntax))
            }
            _ => Err(this.mismatch(syntax, Sort::Truth)),
        })
    }

    pub(super) fn number(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        self.node(syntax, |this, syntax| match this.sort(syntax)? {
            Sort::Number | Sort::Truth => this.value(syntax, scope),
            _ => Err(this.mismatch(syntax, Sort::Number)),
        })
    }

    /// A number or a truth, whose sort has been checked.
    fn value(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        let op = match &*syntax.form {
            Form::Int(value) => Op::Int(*value),
            Form::Text(_) => return Err(self.mismatch(syntax, Sort::Number)),
            Form::Name(name) => return self.name(name, syntax, scope),
            Form::Call(name, arguments) => return self.call(name, arguments, syntax, scope),
            Form::Negate(a) => Op::Binary(Binary::Subtract, Expr::int(0), self.number(a, scope)?),
            Form::Not(a) => Op::Unary(Unary::Not, self.truth(a, scope)?),
            Form::Of(frame, inner) => match self.frame(frame, syntax, scope)? {
                Framed::Same => return self.number(inner, scope),
                Framed::Nowhere(scope) => self.number(inner, scope).map(|_| Op::Fail(Cause::NoPrevious))?,
                Framed::At(frame, scope) => Op::At(frame, self.number(inner, scope)?),
            },
            Form::Infix(Infix::Binary(op), a, b) => {
                let (mut a, mut b) = (self.number(a, scope)?, self.number(b, scope)?);
                self.loosen_counts(*op, &mut a, &mut b);
                if *op == Binary::Remainder {
                    a = self.reduced(a, &b, scope);
                }
                Op::Binary(*op, a, b)
            }
            Form::Infix(op, a, b) => {
                let (a, b) = (self.truth(a, scope)?, self.truth(b, scope)?);
                return Ok(match op {
                    Infix::And | Infix::Intersection => a.and(b),
                    Infix::Implies => a.choose(b, Expr::int(1)),
                    _ => a.or(b),
                });
            }
        };
        Ok(at(op, syntax))
    }

    pub(super) fn frame<'s>(&self, frame: &str, syntax: &Syntax, scope: Scope<'s>) -> Result<Framed<'s>> {
        if frame == "here" {
            // In these keys two cells are in play, and a reader could take `here.` for either.
            let advice = match (scope.outer(), self.verb, scope.key) {
                (Some(asker), ..) => return Ok(Framed::At(Frame::Asker, asker)),
                (_, "walk", "gain" | "next" | "allow" | "cross") => {
                    "no cell asks: write `prev.value` for the cell left, and plain `value` for the cell entered"
                }
                (_, "walk", "on") => "`on` reads one cell alone; `allow` can compare it with `prev.`, the cell left",
                (_, "blast", "gain" | "breaks") => "this key reads the cell that is cleared, and no other",
                _ => return Ok(Framed::Same),
            };
            return Err(self.out_of_scope(syntax, scope, advice));
        }
        let before =
            Scope { level: Level { moment: Moment::Standing, member: false, ..scope.level }, asker: None, ..scope };
        match scope.level.moment {
            Moment::Moving => Ok(Framed::At(Frame::Previous, before)),
            Moment::First | Moment::Opening => Ok(Framed::Nowhere(before)),
            _ => Err(self.out_of_scope(
                syntax,
                scope,
                "it needs a move in hand: `cross`, `gain`, `allow` or a state's `next`",
            )),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Syntax], syntax: &Syntax, scope: Scope) -> Result<Expr> {
        let first = &arguments[0];
        let sense = if name == "min" { Sense::Min } else { Sense::Max };
        let op = match (name, self.sort(first)?, &arguments[1..]) {
            ("abs", ..) => Op::Unary(Unary::Abs, self.number(first, scope)?),
            ("sqrt", ..) => Op::Unary(Unary::Sqrt, self.number(first, scope)?),
            ("pow", _, [exponent]) => {
                Op::Binary(Binary::Power, self.number(first, scope)?, self.number(exponent, scope)?)
            }
            ("if", _, [a, b]) => {
                return Ok(self.truth(first, scope)?.choose(self.number(a, scope)?, self.number(b, scope)?));
            }
            ("wall", ..) => return self.wall(first, syntax, scope),
            ("connected", ..) => Op::Connected(self.cells(first, scope)?),
            (_, Sort::Solutions, _) => return self.query(syntax, scope),
            ("count", _, []) => Op::Over(Aggregate::Sum, self.cells(first, scope)?, Expr::int(1)),
            ("count", _, [test]) => {
                Op::Over(Aggregate::Sum, self.cells(first, scope)?, self.truth(test, scope.member())?)
            }
            ("sum", _, [each]) => {
                Op::Over(Aggregate::Sum, self.cells(first, scope)?, self.number(each, scope.member())?)
            }
            (_, Sort::Cells | Sort::Truth, [each]) => {
                let (set, value) = (self.cells(first, scope)?, self.number(each, scope.member())?);
                if self.sort(first)? == Sort::Truth && self.could_be_numbers((first, &set), (each, &value), scope)? {
                    return Err(self.set_or_number(name, syntax));
                }
                Op::Over(Aggregate::Best(sense), set, value)
            }
            (.., [each]) if self.could_be_cells(first)? && self.number(each, scope.member())?.reads.cells & 1 != 0 => {
                return Err(self.set_or_number(name, syntax));
            }
            (.., rest) => {
                let op = if sense == Sense::Min { Binary::Min } else { Binary::Max };
                let first = self.number(first, scope)?;
                return rest.iter().try_fold(first, |best, next| Ok(best.binary(op, self.number(next, scope)?)));
            }
        };
        Ok(at(op, syntax))
    }

    /// Whether `min(truth, each)`, which ranges over the cells where the truth holds, may be meant as the lesser of
    /// two numbers.
    fn could_be_numbers(
        &self,
        (truth, set): (&Syntax, &Set),
        (each, value): (&Syntax, &Expr),
        scope: Scope,
    ) -> Result<bool> {
        let is_literal = matches!(&*self.resolved(truth).form, Form::Name(name) if name == "true");
        let mut picks_cells = false;
        set.visit(&mut |test| {
            picks_cells |= test.reads.cells & 1 != 0;
            false
        });
        let (reads_member, reads_asker) = (value.reads.cells & 1 != 0, value.reads.cells > 1);
        Ok(match (picks_cells, reads_member) {
            (false, false) => true,
            // With no cell at hand, what reads a cell can only be about the members.
            _ if !scope.level.cell => false,
            (true, false) => true,
            (false, true) => !is_literal,
            (true, true) => !reads_asker && (self.sort(each)? == Sort::Truth || value.reads.vars != 0),
        })
    }

    /// Whether a number is made of truths by `-`, `|` and `&`, so that it could be a set as well.
    fn could_be_cells(&self, syntax: &Syntax) -> Result<bool> {
        Ok(match &*self.resolved(syntax).form {
            Form::Infix(Infix::Union | Infix::Intersection | Infix::Binary(Binary::Subtract), a, b) => {
                self.could_be_cells(a)? && self.could_be_cells(b)?
            }
            _ => self.sort(syntax)? == Sort::Truth,
        })
    }

    fn set_or_number(&self, name: &str, syntax: &Syntax) -> Error {
        self.error(syntax, format!("the first argument of `{name}` could be a set of cells, or a number")).help(format!(
            "write `{name}(0 + a, b)` for two numbers, or `{name}(board & a, b)` to range over the cells where `a` holds"
        ))
    }

    fn wall(&mut self, sides: &Syntax, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        self.needs_cell(syntax, scope)?;
        let set = self.cells(sides, scope)?;
        if matches!(*self.resolved(sides).form, Form::Infix(Infix::Intersection, ..)) && set == Set::offsets([]) {
            return Err(self
                .error(sides, "no side is in both sets")
                .help("for two walls, write `wall(up) && wall(left)`"));
        }
        let offsets = set.stencil().map(|stencil| stencil.offsets());
        let Some(offsets) =
            offsets.filter(|offsets| offsets.clone().all(|side| side.rows.abs() + side.cols.abs() == 1))
        else {
            return Err(self.error(sides, "expected sides: `up`, `down`, `left`, `right` or `sides`, joined by `|`"));
        };
        Ok(offsets.fold(Expr::int(0), |any, side| any.or(at(Op::Closed(side), syntax))))
    }
}
