//! Sets of solutions: the routes that meet a cell, and `&`, `|` and `-`.
//!
//! Each is a pool and some stages. Of two that are combined, one or both become a test of a single solution.

use super::checker::{Checker, Derived};
use super::scope::Scope;
use crate::error::Result;
use crate::expr::arithmetic::{Binary, Sense};
use crate::expr::syntax::{Form, Infix, Syntax};
use crate::expr::{Expr, Frame, Leaf, Op};
use crate::outcome::Ask;
use crate::rules::builtins::{Checked, Meaning, Meeting, Needs, Solutions, Sort};
use crate::rules::query::{Pool, Stage};

/// `expr`, as read from a query at the cell that asks from so many levels out.
fn at_asker(level: usize, expr: Expr) -> Expr {
    (0..=level).fold(expr, |expr, _| Expr::new(Op::At(Frame::Asker, expr.clone()), expr.span))
}

impl Checker<'_> {
    pub(super) fn solutions(&mut self, syntax: &Syntax, scope: Scope) -> Result<Solutions> {
        self.node(syntax, |this, syntax| match (&*syntax.form, this.sort(syntax)?) {
            (Form::Name(_) | Form::Call(..), Sort::Solutions)
                if let Checked::Solutions(all) = this.call(syntax, scope)? =>
            {
                Ok(all)
            }
            (Form::Of(..), Sort::Solutions) => this.further_out(syntax, scope, 0),
            (Form::Infix(Infix::Intersection, a, b), Sort::Solutions) => this.intersection([a, b], scope),
            (Form::Infix(op, a, b), Sort::Solutions) => {
                let (mut first, second) = (this.solutions(a, scope)?, this.solutions(b, scope)?);
                let second = this.membership_test(second, b)?;
                if *op == Infix::Union {
                    return Ok((Pool::Solutions, vec![Stage::Filter(this.membership_test(first, a)?.or(second))]));
                }
                first.1.push(Stage::Filter(second.negated()));
                Ok(first)
            }
            _ => Err(this.mismatch(syntax, Sort::Solutions)),
        })
    }

    /// Notes that `call` makes these solutions, in case the best at their last stage is needed.
    pub(super) fn noted(&mut self, solutions: Solutions, call: &Syntax) -> Solutions {
        if let (Some(Stage::Best(sense, _)), Form::Call(_, arguments)) = (solutions.1.last(), &*call.form) {
            let name = if *sense == Sense::Min { "min" } else { "max" };
            self.optima.push((solutions.clone(), Syntax::new(Form::Call(name.into(), arguments.clone()), call.span)));
        }
        solutions
    }

    /// The call of `min` or `max` for the best at the last stage of these solutions, if that optimises.
    pub(super) fn optimum(&self, solutions: &Solutions) -> Option<Syntax> {
        self.optima.iter().find(|optimum| optimum.0 == *solutions).map(|optimum| optimum.1.clone())
    }

    /// The routes that meet the cell which asks from so many levels out.
    pub(super) fn meeting(&mut self, meeting: Meeting, level: usize, syntax: &Syntax) -> Result<Solutions> {
        Ok(match (meeting, level) {
            _ if self.has_walkers() => {
                return Err(self.error(syntax, "several walkers have no one start, route or end"));
            }
            (Meeting::Starts, 0) => (Pool::Starting, Vec::new()),
            (Meeting::Ends, 0) => (Pool::Ending, Vec::new()),
            _ => (Pool::Solutions, vec![Stage::Filter(self.meets(meeting, level, syntax)?)]),
        })
    }

    fn meets(&mut self, meeting: Meeting, level: usize, syntax: &Syntax) -> Result<Expr> {
        let read = |leaf| Expr::leaf(leaf, syntax.span);
        if level >= Ask::LEVELS {
            return Err(self.too_far_out(syntax));
        }
        if meeting == Meeting::Ends {
            let same = |leaf: Leaf| read(leaf.clone()).binary(Binary::Equal, at_asker(level, read(leaf)));
            return Ok(same(Leaf::Row).and(same(Leaf::Col)));
        }
        let var = self.derive(Derived::Contact(level, meeting == Meeting::Starts));
        Ok(read(Leaf::Var(
            var.ok_or_else(|| self.error(syntax, "this needs one more state variable than there is room for"))?,
        )))
    }

    /// `here.starting`, and the like.
    fn further_out(&mut self, syntax: &Syntax, scope: Scope, level: usize) -> Result<Solutions> {
        self.node(syntax, |this, syntax| match (&*syntax.form, scope.outer()) {
            (Form::Of(frame, inner), outer) if frame == "here" => {
                this.further_out(inner, outer.unwrap_or(scope), level + usize::from(outer.is_some()))
            }
            (Form::Name(_), _) if let Meaning::Routes(meeting) = this.builtin(syntax)?.meaning => {
                this.provide(Needs::Routes, syntax, scope)?;
                this.meeting(meeting, level, syntax)
            }
            _ => {
                Err(this
                    .error(syntax, "of the sets of solutions, only `starting`, `passing` and `ending` follow `here.`"))
            }
        })
    }

    /// The one of two sets that is harder to test for, narrowed by the other.
    fn intersection(&mut self, written: [&Syntax; 2], scope: Scope) -> Result<Solutions> {
        let mut sets =
            [(self.solutions(written[0], scope)?, written[0]), (self.solutions(written[1], scope)?, written[1])];
        sets.sort_by_key(|((pool, stages), _)| {
            (stages.iter().any(|stage| matches!(stage, Stage::Best(..))), *pool != Pool::Solutions)
        });
        let [(other, syntax), ((pool, mut stages), _)] = sets;
        stages.extend(self.tests(other, syntax)?.into_iter().map(Stage::Filter));
        Ok((pool, stages))
    }

    fn membership_test(&mut self, solutions: Solutions, syntax: &Syntax) -> Result<Expr> {
        Ok(self.tests(solutions, syntax)?.into_iter().reduce(Expr::and).unwrap_or(Expr::int(1)))
    }

    /// Tests that a solution passes, one after another, if it is among these.
    fn tests(&mut self, (pool, stages): Solutions, syntax: &Syntax) -> Result<Vec<Expr>> {
        let mut tests = match pool {
            Pool::Solutions => Vec::new(),
            Pool::Starting => vec![self.meets(Meeting::Starts, 0, syntax)?],
            Pool::Ending => vec![self.meets(Meeting::Ends, 0, syntax)?],
        };
        for (index, stage) in stages.iter().enumerate() {
            tests.push(match stage {
                Stage::Filter(test) => test.clone(),
                Stage::Best(_, objective) => {
                    let best = (pool, stages[..=index].to_vec());
                    let call = self.optimum(&best).expect("each stage that optimises was noted");
                    let best = Expr::new(self.ask(best, None, &call)?, syntax.span);
                    objective.clone().binary(Binary::Equal, at_asker(0, best))
                }
            });
        }
        Ok(tests)
    }
}
