//! Numbers, truths and sets of cells: their operators, and how one serves as another.

use super::checker::Checker;
use super::scope::{Level, Scope};
use crate::error::Result;
use crate::expr::arithmetic::{Binary, Unary};
use crate::expr::syntax::{Form, Infix, Syntax};
use crate::expr::{Cause, Expr, Frame, Leaf, Op, Set, SetOp, Shape};
use crate::rules::builtins::{Checked, Moment, Sort};

/// Where `here.` or `prev.` leads.
enum Framed<'a> {
    /// To the cell at hand, because no other asks.
    Same,
    /// To before the start.
    Nowhere(Scope<'a>),
    At(Frame, Scope<'a>),
}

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

/// The operation on sets that `syntax` is, if it is read as a set or a truth, and its operands.
fn set_operation(syntax: &Syntax) -> Option<(SetOp, &Syntax, &Syntax)> {
    let Form::Infix(op, a, b) = &*syntax.form else { return None };
    match op {
        Infix::Union => Some((SetOp::Union, a, b)),
        Infix::Intersection => Some((SetOp::Intersection, a, b)),
        Infix::Binary(Binary::Subtract) => Some((SetOp::Difference, a, b)),
        Infix::Implies | Infix::Or | Infix::And | Infix::Binary(_) => None,
    }
}

impl Checker<'_> {
    pub(super) fn truth(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        self.node(syntax, |this, syntax| match (set_operation(syntax), this.sort(syntax)?) {
            (Some((op, a, b)), _) => {
                let (a, b) = (this.truth(a, scope)?, this.truth(b, scope)?);
                Ok(match op {
                    SetOp::Union => a.or(b),
                    SetOp::Intersection => a.and(b),
                    SetOp::Difference => a.and(b.negated()),
                })
            }
            (_, Sort::Truth) => this.value(syntax, scope),
            (_, Sort::Cells) => this.membership(syntax, scope),
            _ => Err(this.mismatch(syntax, Sort::Truth)),
        })
    }

    /// A set as a truth: whether the cell at hand is in it.
    fn membership(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        let set = self.cells(syntax, scope)?;
        if scope.level.cell && set.reads.cells & 1 == 0 {
            return Ok(Expr::new(Op::In(set), syntax.span));
        }
        Err(self.error(syntax, "expected a truth, found a set of cells").help(
            match (&*syntax.form, scope.level.moment) {
                (Form::Name(name), Moment::Moving | Moment::First) if set.stencil().is_some() => {
                    format!("for the direction of the move in hand, write `!first && prev.{name}`")
                }
                _ => "ask about its members, as in `count(sides, gold) > 0`".into(),
            },
        ))
    }

    pub(super) fn number(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        self.node(syntax, |this, syntax| {
            if this.sort(syntax)? <= Sort::Number {
                this.value(syntax, scope)
            } else {
                Err(this.mismatch(syntax, Sort::Number))
            }
        })
    }

    /// A number or a truth, whose sort has been checked.
    fn value(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        let op = match &*syntax.form {
            Form::Int(value) => Op::Int(*value),
            Form::Name(_) | Form::Call(..) if let Checked::Number(number) = self.call(syntax, scope)? => {
                return Ok(number);
            }
            Form::Name(_) | Form::Call(..) | Form::Text(_) | Form::Template(_) => {
                return Err(self.mismatch(syntax, Sort::Number));
            }
            Form::Negate(a) => Op::Binary(Binary::Subtract, Expr::int(0), self.number(a, scope)?),
            Form::Not(a) => Op::Unary(Unary::Not, self.truth(a, scope)?),
            Form::Of(frame, inner) => {
                return self.framed(frame, syntax, scope, |this, scope| this.number(inner, scope));
            }
            Form::Infix(Infix::Binary(op @ (Binary::Equal | Binary::Unequal)), a, b)
                if self.sort(a)?.max(self.sort(b)?) == Sort::Text =>
            {
                let (first, second) = (self.word(a, scope)?, self.word(b, scope)?);
                self.may_be_ways(a, &first, b, &second).and(self.may_be_ways(b, &second, a, &first))?;
                Op::Binary(*op, first, second)
            }
            Form::Infix(Infix::Binary(op), a, b) => {
                let (mut a, mut b) = (self.number(a, scope)?, self.number(b, scope)?);
                self.loosen_counts(*op, &mut a, &mut b);
                if *op == Binary::Remainder {
                    a = self.reduced(a, &b, scope);
                }
                Op::Binary(*op, a, b)
            }
            Form::Infix(Infix::And | Infix::Intersection, a, b) => {
                return Ok(self.truth(a, scope)?.and(self.truth(b, scope)?));
            }
            Form::Infix(Infix::Or | Infix::Union, a, b) => return Ok(self.truth(a, scope)?.or(self.truth(b, scope)?)),
            Form::Infix(Infix::Implies, a, b) => {
                return Ok(self.truth(a, scope)?.choose(self.truth(b, scope)?, Expr::int(1)));
            }
        };
        Ok(Expr::new(op, syntax.span))
    }

    pub(super) fn cells(&mut self, syntax: &Syntax, scope: Scope) -> Result<Set> {
        let everywhere = |test| Set::new(Shape::Where(Set::new(Shape::Board), test));
        self.node(syntax, |this, syntax| match (&*syntax.form, this.sort(syntax)?) {
            _ if let Some((op, a, b)) = set_operation(syntax) => {
                Ok(both(op, this.cells(a, scope)?, this.cells(b, scope)?))
            }
            (_, Sort::Truth) => match this.truth(syntax, scope.member())? {
                test if test.constant() == Some(0) && scope.level.cell => Ok(Set::offsets([])),
                test => Ok(everywhere(test)),
            },
            (Form::Of(frame, inner), Sort::Cells) => match this.frame(frame, syntax, scope)? {
                Framed::Same => this.cells(inner, scope),
                Framed::At(frame, scope) => Ok(Set::new(Shape::At(frame, this.cells(inner, scope)?))),
                Framed::Nowhere(scope) => {
                    this.cells(inner, scope).map(|_| everywhere(Expr::leaf(Leaf::Fail(Cause::NoPrevious), syntax.span)))
                }
            },
            (_, Sort::Cells) if let Checked::Cells(set) = this.call(syntax, scope)? => Ok(set),
            _ => Err(this.mismatch(syntax, Sort::Cells)),
        })
    }

    /// What `check` makes of the inside of `syntax`, which is read in another frame.
    pub(super) fn framed(
        &mut self,
        frame: &str,
        syntax: &Syntax,
        scope: Scope,
        check: impl FnOnce(&mut Self, Scope) -> Result<Expr>,
    ) -> Result<Expr> {
        let op = match self.frame(frame, syntax, scope)? {
            Framed::Same => return check(self, scope),
            Framed::Nowhere(scope) => check(self, scope).map(|_| Op::Leaf(Leaf::Fail(Cause::NoPrevious)))?,
            Framed::At(frame, scope) => Op::At(frame, check(self, scope)?),
        };
        Ok(Expr::new(op, syntax.span))
    }

    fn frame<'s>(&self, frame: &str, syntax: &Syntax, scope: Scope<'s>) -> Result<Framed<'s>> {
        if frame == "here" {
            let same = || self.means_one_cell(syntax, scope).map(|()| Framed::Same);
            return scope.outer().map_or_else(same, |asker| Ok(Framed::At(Frame::Asker, asker)));
        }
        let before = Scope {
            level: Level { moment: Moment::Standing, member: false, entry: None, ..scope.level },
            asker: None,
            ..scope
        };
        match scope.level.moment {
            Moment::Moving => Ok(Framed::At(Frame::Previous, before)),
            Moment::First | Moment::Opening => Ok(Framed::Nowhere(before)),
            Moment::Nowhere | Moment::Standing | Moment::Stopping => Err(self.out_of_scope(
                syntax,
                scope,
                "it needs a move in hand: `cross`, `gain`, `allow` or a state's `next`",
            )),
        }
    }
}
