//! Names and calls: the rules' own, and those of the table of built-ins.

use super::checker::{Checker, Derived, address};
use super::scope::Scope;
use crate::board::Kind;
use crate::error::{Error, Result};
use crate::expr::arithmetic::Function;
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Expr, Leaf, Op, Set, Shape};
use crate::id::{LayerId, VarId};
use crate::layer::Layer;
use crate::rules::builtins::{Arguments, Builtin, Checked, Meaning, Moment, Needs, OWN, Param, Sort};
use crate::rules::query::Tally;

impl Checker<'_> {
    /// The error for `syntax`, which cannot be read in `scope`.
    pub(super) fn out_of_scope(&self, syntax: &Syntax, scope: Scope, why: &str) -> Error {
        let name = syntax.form.name().unwrap_or("this").trim_start_matches(OWN);
        self.error(syntax, format!("`{name}` cannot be read here, in `{}`", scope.key)).help(why)
    }

    pub(super) fn provide(&self, needs: Needs, syntax: &Syntax, scope: Scope) -> Result<()> {
        let has = |key| self.loader.written.keys.contains_key(key);
        let keys: [(_, &[_], _); 3] = [
            (Needs::Links, &["links"], "it reads lines between cells: give [place] `links = 1`"),
            (Needs::Regions, &["regions", "piece"], "it reads regions: give [place] `regions = \"any\"`, or a `piece`"),
            (Needs::Pieces, &["piece"], "it reads pieces of several cells: give [place] a `piece`, or read `placed`"),
        ];
        let undecided =
            keys.into_iter().find(|(own, keys, _)| *own == needs && !keys.iter().copied().any(has)).map(|own| own.2);
        undecided.or(scope.lacks(needs, self.verb)).map_or(Ok(()), |why| Err(self.out_of_scope(syntax, scope, why)))
    }

    /// A name or a call.
    pub(super) fn call(&mut self, syntax: &Syntax, scope: Scope) -> Result<Checked> {
        let number = |op| Checked::Number(Expr::new(op, syntax.span));
        if let Some(checked) = self.of_part(syntax, scope)? {
            return Ok(checked);
        }
        if let Form::Name(name) = &*syntax.form
            && self.declared(name).is_some()
        {
            return self
                .listed(name, syntax, scope)
                .unwrap_or_else(|| self.own(name, syntax, scope).map(Op::Leaf))
                .map(number);
        }
        let builtin = self.builtin(syntax)?;
        self.provide(builtin.needs, syntax, scope)?;
        if scope.queries && matches!(builtin.needs, Needs::Links | Needs::Regions) {
            self.shown.push(builtin.needs);
        }
        if let Some(body) = builtin.expanded(syntax) {
            return self.of_sort(builtin.gives.unwrap_or(Sort::Number), &body, scope);
        }
        if let Meaning::Nth = builtin.meaning {
            return self.nth_choice(syntax, scope);
        }
        let arguments =
            &mut self.arguments(builtin, syntax, scope).map_err(|error| self.or_over_cells(error, syntax, scope))?;
        Ok(match builtin.meaning {
            Meaning::Leaf(ref leaf) => number(Op::Leaf(leaf.clone())),
            Meaning::Offsets(offsets) => Checked::Cells(Set::offsets(offsets.iter().copied())),
            Meaning::Function(apply) => {
                let operands = (0..arguments.checked.len()).map(|_| arguments.number()).collect();
                number(Op::Call(Function { name: builtin.usage, apply }, operands))
            }
            Meaning::Number(build) => number(build(arguments)),
            Meaning::Shape(build) => Checked::Cells(Set::new(build(arguments))),
            Meaning::Solutions(build) => Checked::Solutions(self.noted(build(arguments), syntax)),
            Meaning::Routes(meeting) => Checked::Solutions(self.meeting(meeting, 0, syntax)?),
            Meaning::Walkers => {
                number(self.of_walkers(Derived::Walkers).map_or(Op::Int(1), |count| Op::Leaf(Leaf::Var(count))))
            }
            Meaning::Best(build) => number(self.ask(build(arguments), None, syntax)?),
            Meaning::Count(build) => number(self.ask(build(arguments), Some(Tally::Exact), syntax)?),
            Meaning::Choice => self.choice(arguments.number(), syntax, scope)?,
            Meaning::Entries => Checked::Entries(self.entries(syntax)?),
            Meaning::Has => number(self.has(syntax, scope)?),
            Meaning::Field(field) => number(self.common_field(field, syntax, scope)?),
            Meaning::Printed => return Err(self.error(syntax, format!("`{}` can only be printed", builtin.name()))),
            Meaning::Defined(_) | Meaning::Nth => unreachable!("these have no arguments to check beforehand"),
        })
    }

    /// A kind, a parameter, a state variable or an address.
    fn own(&self, name: &str, syntax: &Syntax, scope: Scope) -> Result<Leaf> {
        let loader = self.loader;
        let (needs, leaf) = if let Some(kind) = loader.kinds.iter().position(|kind| kind == name) {
            (Needs::Cell, Leaf::Is(Layer::GRID, Kind(kind as u8)))
        } else if let Some(param) = loader.params.iter().position(|param| param.name == name) {
            (Needs::Nothing, Leaf::Param(param))
        } else if let Some(state) = loader.written.state.get_index_of(name) {
            if scope.level.moment == Moment::Opening {
                return Err(self.out_of_scope(syntax, scope, "a `start` is worked out before any state exists"));
            }
            if self.has_walkers() && scope.queries {
                return Err(self.out_of_scope(
                    syntax,
                    scope,
                    "each walker has its own; they share `total`, `steps` and `visited`",
                ));
            }
            (Needs::Route, Leaf::Var(VarId::new(VarId::STEPS.index() + 1 + state)))
        } else {
            (Needs::Cell, Leaf::Named(address(name).ok_or_else(|| self.mismatch(syntax, Sort::Number))?))
        };
        self.provide(needs, syntax, scope).map(|()| leaf)
    }

    pub(super) fn of_sort(&mut self, sort: Sort, syntax: &Syntax, scope: Scope) -> Result<Checked> {
        match sort {
            Sort::Truth => self.truth(syntax, scope).map(Checked::Number),
            Sort::Number => self.number(syntax, scope).map(Checked::Number),
            Sort::Text => self.word(syntax, scope).map(Checked::Number),
            Sort::Cells => self.cells(syntax, scope).map(Checked::Cells),
            Sort::Entries => self.entries(syntax).map(Checked::Entries),
            Sort::Solutions => self.solutions(syntax, scope).map(Checked::Solutions),
        }
    }

    /// Checks each argument as what the built-in's usage says that it is.
    fn arguments(&mut self, builtin: &Builtin, call: &Syntax, scope: Scope) -> Result<Arguments> {
        let asker = scope.sealed();
        let mut member = if builtin.param(0) == Param::Solutions {
            asker.solution(self.verb, self.has_walkers())
        } else {
            scope.member()
        };
        let total = self.placed_total.as_ref().map_or(Op::Leaf(Leaf::Var(VarId::TOTAL)), |total| (*total.op).clone());
        let has = |key| self.loader.written.keys.contains_key(key);
        let mut arguments = Arguments {
            checked: Default::default(),
            moment: scope.level.moment,
            total,
            first: self.of_walkers(Derived::First),
            joins: has("regions").then(|| LayerId::new(1 + usize::from(has("links")))),
        };
        for (index, syntax) in call.form.children().enumerate() {
            arguments.checked.push_back(match builtin.param(index) {
                Param::Number => self.of_sort(Sort::Number, syntax, scope)?,
                Param::Truth => self.of_sort(Sort::Truth, syntax, scope)?,
                Param::Cells if self.sort(syntax)? == Sort::Solutions => {
                    let error = self.error(call, format!("`{}` cannot range over solutions", builtin.name()));
                    return Err(error.help("solutions have `count(R)`, `count(R, p)`, `min(R, e)` and `max(R, e)`"));
                }
                Param::Cells => self.of_sort(Sort::Cells, syntax, scope)?,
                Param::Steps => Checked::Cells(self.steps(syntax, scope)?),
                Param::Sides => Checked::Cells(self.sides(syntax, scope)?),
                Param::Entries => {
                    let list = self.entries(syntax)?;
                    member = scope.entry(list);
                    Checked::Entries(list)
                }
                Param::Solutions => self.of_sort(Sort::Solutions, syntax, scope)?,
                Param::Word => self.of_sort(Sort::Text, syntax, scope)?,
                Param::Token => Checked::Number(self.token(syntax, scope)?),
                Param::Numbers => Checked::Numbers(self.number_list(syntax)?.id),
                Param::Each(sort) => self.of_sort(sort, syntax, member)?,
                Param::Any => continue,
            });
        }
        self.reads_one_way(call, &arguments, scope).map(|()| arguments)
    }

    fn steps(&mut self, syntax: &Syntax, scope: Scope) -> Result<Set> {
        let refusal = "expected offsets to repeat, such as `right | down` or `leap(1, 2)`";
        Some(self.cells(syntax, scope)?).filter(Set::is_steps).ok_or_else(|| self.error(syntax, refusal))
    }

    fn sides(&mut self, syntax: &Syntax, scope: Scope) -> Result<Set> {
        let set = self.cells(syntax, scope)?;
        self.joins_sides(syntax, &set)?;
        let are_sides = |set: &Set| {
            set.stencil().is_some_and(|set| set.offsets().all(|side| side.rows.abs() + side.cols.abs() == 1))
        };
        let refusal = "expected sides: `up`, `down`, `left`, `right` or `sides`, joined by `|`";
        Some(set).filter(are_sides).ok_or_else(|| self.error(syntax, refusal))
    }

    /// `if(test, a, b)`, between numbers or between sets.
    fn choice(&mut self, test: Expr, syntax: &Syntax, scope: Scope) -> Result<Checked> {
        let [_, a, b] = syntax.form.children().collect::<Vec<_>>()[..] else { unreachable!("`if` takes three") };
        Ok(match self.sort(syntax)? {
            Sort::Cells => Checked::Cells(Set::new(Shape::If(test, self.cells(a, scope)?, self.cells(b, scope)?))),
            Sort::Entries => Checked::Entries(self.entries(syntax)?),
            Sort::Solutions => {
                let error = self.error(syntax, "`if` cannot choose between sets of solutions");
                return Err(error.help("choose between what is read of them, as in `if(test, count(a), count(b))`"));
            }
            Sort::Truth | Sort::Number => Checked::Number(test.choose(self.number(a, scope)?, self.number(b, scope)?)),
            Sort::Text => Checked::Number(test.choose(self.word(a, scope)?, self.word(b, scope)?)),
        })
    }

    /// `nth(i, a, b, …)`, between numbers, texts or sets.
    fn nth_choice(&mut self, call: &Syntax, scope: Scope) -> Result<Checked> {
        let either = |test, a, b| Set::new(Shape::If(test, a, b));
        match self.sort(call)? {
            Sort::Truth | Sort::Number => {
                self.nth(call, scope, |this, it| this.number(it, scope), Expr::choose).map(Checked::Number)
            }
            Sort::Text => self.nth(call, scope, |this, it| this.word(it, scope), Expr::choose).map(Checked::Number),
            Sort::Cells => self.nth(call, scope, |this, it| this.cells(it, scope), either).map(Checked::Cells),
            Sort::Entries | Sort::Solutions => {
                Err(self.error(call, "`nth` chooses among numbers, texts or sets of cells"))
            }
        }
    }
}
