//! The checker's state, the limits on an expression, and the sort of each.

use indexmap::IndexMap;

use crate::error::{Error, Result, counted, quoted};
use crate::expr::Expr;
use crate::expr::arithmetic::Binary;
use crate::expr::syntax::{Form, Infix, Syntax};
use crate::grid::Address;
use crate::id::VarId;
use crate::limits;
use crate::rules::builtins::{self, Builtin, Needs, OWN, Param, Solutions, Sort};
use crate::rules::names::Loader;
use crate::rules::query::Query;

/// A variable of a route that the rules need and do not declare.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Derived {
    /// `total` or `steps`, modulo a constant.
    Remainder(VarId, Expr),
    /// Whether the route has met the cell that asks from so many levels out; if `true`, by starting there.
    Contact(usize, bool),
    /// The routes begun.
    Walkers,
    /// Whether the walker in hand has not moved yet.
    First,
}

/// Checks the expressions of one set of rules.
pub(in crate::rules) struct Checker<'a> {
    pub(super) loader: &'a Loader,
    /// `walk`, `place` or `blast`; empty if the rules have none.
    pub(super) verb: &'static str,
    /// The sort of each `let` and each state variable.
    sorts: IndexMap<&'a str, Sort>,
    /// What `total` means for a placement.
    pub(super) placed_total: Option<Expr>,
    pub(super) queries: Vec<Query>,
    /// The variables that the rules need and do not declare.
    pub(super) derived: Vec<Derived>,
    /// Each `argmin` and `argmax` of solutions, with the `min` or `max` that goes with it.
    pub(super) optima: Vec<(Solutions, Syntax)>,
    /// Whether the order of a list's entries, or a repeat among them, can make a difference.
    pub reads_entries: bool,
    /// The parts whose tokens are read as text.
    pub quoted_parts: Vec<usize>,
    /// Whether the answer reads the links, and the regions.
    pub(super) shown: Vec<Needs>,
    depth: usize,
    nodes: usize,
}

impl<'a> Checker<'a> {
    pub fn new(loader: &'a Loader, verb: &'static str) -> Result<Self> {
        let mut checker = Self {
            loader,
            verb,
            sorts: IndexMap::new(),
            placed_total: None,
            queries: Vec::new(),
            derived: if loader.written.keys.contains_key("walkers") {
                vec![Derived::Walkers, Derived::First]
            } else {
                Vec::new()
            },
            optima: Vec::new(),
            reads_entries: false,
            quoted_parts: Vec::new(),
            shown: Vec::new(),
            depth: 0,
            nodes: 0,
        };
        let written = &loader.written;
        written.lets.keys().chain(written.state.keys()).try_for_each(|name| checker.define(name, &mut Vec::new()))?;
        Ok(checker)
    }

    /// Finds the sort of a `let` or a state variable, after those of the names it uses.
    fn define(&mut self, name: &'a str, path: &mut Vec<&'a str>) -> Result<()> {
        let written = &self.loader.written;
        let body = written.lets.get(name).or(written.state.get(name).map(|[start, _]| start));
        let Some(body) = body.filter(|_| !self.sorts.contains_key(name)) else { return Ok(()) };
        if let Some(first) = path.iter().position(|&other| other == name) {
            return Err(
                self.error(body, format!("`{name}` is defined by itself: {} → {name}", path[first..].join(" → ")))
            );
        }
        if path.len() > limits::DEPTH {
            return Err(self.too_deep(body));
        }
        path.push(name);
        let mut pending = vec![body];
        while let Some(syntax) = pending.pop() {
            if let Form::Name(used) = &*syntax.form {
                self.define(used, path)?;
            }
            self.known(syntax)?;
            pending.extend(syntax.form.children());
        }
        path.pop();
        self.sorts.insert(name, self.sort(body)?);
        Ok(())
    }

    pub(super) fn error(&self, syntax: &Syntax, message: impl Into<String>) -> Error {
        self.loader.document.error(syntax.span, message)
    }

    fn too_deep(&self, syntax: &Syntax) -> Error {
        self.error(syntax, format!("with every `let` written out, this nests more than {} deep", limits::DEPTH))
    }

    pub(super) fn mismatch(&self, syntax: &Syntax, expected: Sort) -> Error {
        match self.sort(syntax) {
            Ok(found) => {
                let error = self.error(syntax, format!("expected {}, found {}", expected.noun(), found.noun()));
                match (expected, found) {
                    (Sort::Truth | Sort::Cells, Sort::Number) => {
                        error.help("a number is never truth: compare it, as in `x != 0`")
                    }
                    (Sort::Truth | Sort::Cells, Sort::Entries) => error.help(
                        "entries have `count`, `sum`, `min`, `max`, `any`, `all` and `list`; their kind is their cells",
                    ),
                    (Sort::Number, Sort::Cells | Sort::Entries | Sort::Solutions) => {
                        error.help("`count(…)` gives the size of a set")
                    }
                    (_, Sort::Text) => {
                        error.help("a text can only be printed, or compared with another by `==` and `!=`")
                    }
                    (Sort::Text, _) => error.help("a text stands in single quotes, as in `token == '3'`"),
                    _ => error,
                }
            }
            Err(error) => error,
        }
    }

    /// `syntax`, or what it stands for if it is a `let`.
    pub(super) fn resolved<'s>(&self, syntax: &'s Syntax) -> &'s Syntax
    where
        'a: 's,
    {
        let body = if let Form::Name(name) = &*syntax.form { self.loader.written.lets.get(name) } else { None };
        body.map_or(syntax, |body| self.resolved(body))
    }

    /// Checks one node with `check`, within the limits. A `let` is checked where it is used, as if written there.
    pub(super) fn node<T>(
        &mut self,
        syntax: &Syntax,
        check: impl FnOnce(&mut Self, &Syntax) -> Result<T>,
    ) -> Result<T> {
        self.nodes += 1;
        if self.nodes > limits::NODES {
            return Err(self
                .error(syntax, format!("with every `let` written out, the rules have over {} parts", limits::NODES)));
        }
        if self.depth > limits::DEPTH {
            return Err(self.too_deep(syntax));
        }
        let syntax = self.resolved(syntax);
        self.known(syntax)?;
        self.depth += 1;
        let checked = check(self, syntax);
        self.depth -= 1;
        checked
    }

    pub(super) fn sort(&self, syntax: &Syntax) -> Result<Sort> {
        self.known(syntax)?;
        let widest = |a, b| self.sort(a).and_then(|a| Ok(a.max(self.sort(b)?)));
        Ok(match &*syntax.form {
            Form::Int(_) | Form::Negate(_) => Sort::Number,
            Form::Text(_) | Form::Template(_) => Sort::Text,
            Form::Name(name) if let Some(sort) = self.declared(name) => sort,
            Form::Of(_, inner) => self.sort(inner)?,
            Form::Not(_) | Form::Infix(Infix::And | Infix::Or | Infix::Implies, ..) => Sort::Truth,
            Form::Infix(Infix::Union | Infix::Intersection, a, b) => widest(a, b)?,
            Form::Infix(Infix::Binary(op), ..) if op.compares() => Sort::Truth,
            Form::Infix(Infix::Binary(Binary::Subtract), a, b) => widest(a, b)?.max(Sort::Number),
            Form::Infix(Infix::Binary(_), ..) => Sort::Number,
            Form::Name(_) => self.builtin(syntax)?.gives.unwrap_or(Sort::Number),
            Form::Call(_, arguments) => {
                let choices = || {
                    arguments[1..]
                        .iter()
                        .try_fold(Sort::Truth, |sort, choice| self.sort(choice).map(|own| sort.max(own)))
                };
                self.builtin(syntax)?.gives.map_or_else(choices, Ok)?
            }
        })
    }

    /// The sort of a name that is the rules' own, or a cell's address.
    pub(super) fn declared(&self, name: &str) -> Option<Sort> {
        Some(match self.sorts.get(name) {
            Some(&sort) => sort,
            None if self.loader.kinds.iter().any(|kind| kind == name) => Sort::Truth,
            None if self.is_rooms(name) => Sort::Cells,
            None if self.loader.declared.contains_key(name) => Sort::Number,
            None => address(name).map(|_| Sort::Truth)?,
        })
    }

    /// The built-in that a known name or call is: the first that takes its first argument, or else the last.
    pub(super) fn builtin(&self, syntax: &Syntax) -> Result<&'static Builtin> {
        let first = syntax.form.children().next().filter(|_| overloads(syntax).nth(1).is_some());
        let first = first.map(|first| self.sort(first)).transpose()?;
        let admits = |builtin: &&Builtin| {
            matches!(
                (builtin.param(0), first),
                (Param::Solutions, Some(Sort::Solutions))
                    | (Param::Entries, Some(Sort::Entries))
                    | (Param::Cells, Some(Sort::Cells | Sort::Truth))
            )
        };
        Ok(overloads(syntax).find(admits).or(overloads(syntax).last()).expect("the name or call is known"))
    }

    /// Refuses a name or a call that does not exist, at the top of `syntax`.
    fn known(&self, syntax: &Syntax) -> Result<()> {
        let Some(name) = syntax.form.name() else { return Ok(()) };
        let is_call = |builtin: &&Builtin| !builtin.takes(0);
        let usages = || builtins::all().filter(|builtin| builtin.name() == name).filter(is_call).map(|call| call.usage);
        let write = || format!("write {}", usages().collect::<Vec<_>>().join(" or "));
        let unknown = |what| self.error(syntax, format!("unknown {what} {}", quoted(name)));
        let no_frame = || self.error(syntax, format!("{} cannot stand before a dot", quoted(name)));
        let is_shape = builtins::all().any(|builtin| builtin.usage == name && builtin.gives == Some(Sort::Cells));
        Err(match (&*syntax.form, usages().next()) {
            (Form::Of(..), _) if name == "here" || name == "prev" => return Ok(()),
            (Form::Of(..), _) if is_shape => {
                no_frame().help(format!("a neighbour is a set of at most one cell: read it as in `sum({name}, value)`"))
            }
            (Form::Of(..), _) => no_frame().suggest(name, ["here", "prev"]),
            (Form::Name(_), _) if self.declared(name).is_some() => return Ok(()),
            _ if overloads(syntax).next().is_some() => return Ok(()),
            (Form::Call(..), None) => unknown("call").suggest(name, builtins::all().filter(is_call).map(Builtin::name)),
            (Form::Call(_, arguments), _) => self
                .error(syntax, format!("`{name}` cannot take {}", counted(arguments.len(), "argument")))
                .help(write()),
            (_, Some(_)) => unknown("name").help(format!("it is a call: {}", write())),
            _ if name == "prev" => {
                unknown("name").help("it stands before what is to be read there, as in `prev.value`")
            }
            _ => {
                let built_in = builtins::all().filter(|builtin| !is_call(builtin)).map(|builtin| builtin.usage);
                unknown("name").suggest(name, self.loader.declared.keys().map(String::as_str).chain(built_in))
            }
        })
    }
}

/// The built-ins that a name or a call could be.
pub(super) fn overloads(syntax: &Syntax) -> impl Iterator<Item = &'static Builtin> {
    let (name, arguments) = (syntax.form.name().unwrap_or_default(), syntax.form.children().count());
    builtins::all()
        .filter(move |builtin| builtin.name() == name.strip_prefix(OWN).unwrap_or(name) && builtin.takes(arguments))
}

pub(super) fn address(name: &str) -> Option<Address> {
    name.parse().ok().filter(|_| !name.contains(char::is_lowercase))
}
