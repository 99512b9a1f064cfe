//! Forms that a reader could take in two ways. Each is refused, with how to write either meaning.

use super::checker::{Checker, overloads};
use super::scope::Scope;
use crate::error::{Error, Result};
use crate::expr::arithmetic::Binary;
use crate::expr::syntax::{Form, Infix, Syntax};
use crate::expr::{Expr, Set};
use crate::rules::builtins::{Arguments, Checked, Param, Sort};

impl Checker<'_> {
    /// Refuses `min(a, b)`, or any call that takes a set or a number first, if `a` could be meant as the other.
    pub(super) fn reads_one_way(&self, call: &Syntax, arguments: &Arguments, scope: Scope) -> Result<()> {
        let takes = |param| overloads(call).any(|builtin| builtin.param(0) == param);
        let (Form::Call(name, written), Some(Checked::Number(each))) = (&*call.form, arguments.checked.get(1)) else {
            return Ok(());
        };
        if !takes(Param::Cells) || !takes(Param::Number) || !self.could_be_either(&written[0])? {
            return Ok(());
        }
        let (reads_member, reads_asker) = (each.reads.cells & 1 != 0, each.reads.cells > 1);
        let is_ambiguous = match (&arguments.checked[0], reads_member) {
            (Checked::Entries(_), _) => false,
            (Checked::Cells(set), _) => match (picks_cells(set), reads_member) {
                (false, false) => true,
                // With no cell at hand, what reads a cell can only be about the members.
                _ if !scope.level.cell => false,
                (true, false) => true,
                (false, true) => self.resolved(&written[0]).form.name() != Some("true"),
                (true, true) => !reads_asker && (self.sort(&written[1])? == Sort::Truth || each.reads.vars != 0),
            },
            (_, reads_cell) => reads_cell,
        };
        if !is_ambiguous {
            return Ok(());
        }
        Err(self.error(call, format!("the first argument of `{name}` could be a set of cells, or a number")).help(format!(
            "write `{name}(0 + a, b)` for two numbers, or `{name}(board & a, b)` to range over the cells where `a` holds"
        )))
    }

    /// The `error` in a call such as `max(a - b, value)`, whose truths were subtracted as numbers though no cell is at
    /// hand, with how to range over their cells.
    pub(super) fn or_over_cells(&self, error: Error, call: &Syntax, scope: Scope) -> Error {
        let Form::Call(name, written) = &*call.form else { return error };
        let is_mistaken = !scope.level.cell
            && overloads(call).any(|builtin| builtin.param(0) == Param::Cells)
            && self.builtin(call).is_ok_and(|builtin| builtin.param(0) == Param::Number)
            && self.could_be_either(&written[0]).unwrap_or(false);
        if is_mistaken {
            error.help(format!(
                "`-` between truths gives a number here; to range over cells, write `{name}(board & a & !b, e)`"
            ))
        } else {
            error
        }
    }

    /// Whether it is a truth, or made of truths by `-`, `|` and `&`: then it serves as a number and as a set.
    fn could_be_either(&self, syntax: &Syntax) -> Result<bool> {
        if let Form::Infix(Infix::Union | Infix::Intersection | Infix::Binary(Binary::Subtract), a, b) =
            &*self.resolved(syntax).form
        {
            return Ok(self.could_be_either(a)? && self.could_be_either(b)?);
        }
        Ok(self.sort(syntax)? == Sort::Truth)
    }

    /// Refuses a `here.` for which no cell asks, in the keys where two cells are in play.
    pub(super) fn means_one_cell(&self, syntax: &Syntax, scope: Scope) -> Result<()> {
        let advice = match (self.verb, scope.key) {
            ("walk", "gain" | "next" | "allow" | "cross") => {
                "no cell asks: write `prev.value` for the cell left, and plain `value` for the cell entered"
            }
            ("walk", "on") => "`on` reads one cell alone; `allow` can compare it with `prev.`, the cell left",
            ("blast", "gain" | "breaks") => "this key reads the cell that is cleared, and no other",
            _ => return Ok(()),
        };
        Err(self.out_of_scope(syntax, scope, advice))
    }

    /// Refuses `wall(up & left)`, which asks about no side at all.
    pub(super) fn joins_sides(&self, sides: &Syntax, set: &Set) -> Result<()> {
        if matches!(*self.resolved(sides).form, Form::Infix(Infix::Intersection, ..)) && *set == Set::offsets([]) {
            return Err(self
                .error(sides, "no side is in both sets")
                .help("for two walls, write `wall(up) && wall(left)`"));
        }
        Ok(())
    }

    fn number_or_truth(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        if self.sort(syntax)? == Sort::Number { self.number(syntax, scope) } else { self.truth(syntax, scope) }
    }

    /// Refuses a shape that is an `if` between truths. Its test reads each member, where that of an `if` between
    /// shapes reads the cell that they are seen from.
    pub(super) fn chooses_plainly(&mut self, shape: &Syntax, scope: Scope) -> Result<()> {
        match (&*self.resolved(shape).form, self.sort(shape)?) {
            (Form::Infix(Infix::Union, a, b), _) => {
                [a, b].into_iter().try_for_each(|part| self.chooses_plainly(part, scope))
            }
            (Form::Infix(Infix::Binary(Binary::Subtract), a, _), _) => self.chooses_plainly(a, scope),
            (Form::Call(name, arguments), Sort::Truth)
                if ["if", "nth"].contains(&name.as_str())
                    && self.number_or_truth(&arguments[0], scope.member())?.reads.cells == 1 =>
            {
                let error =
                    self.error(&arguments[0], "this test could be about the cell that sees, or each cell that is seen");
                Err(error.help("write `if(here.test, a, b)` for the first, or `board & if(test, a, b)` for the second"))
            }
            _ => Ok(()),
        }
    }
}

/// Whether a set that was written as a truth depends on which cell that is asked of.
fn picks_cells(set: &Set) -> bool {
    let mut picks_cells = false;
    set.visit(&mut |test| {
        picks_cells |= test.reads.cells & 1 != 0;
        false
    });
    picks_cells
}
