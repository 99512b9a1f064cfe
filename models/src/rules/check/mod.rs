//! The checker: from syntax to typed expressions, with every name resolved and every `let` written out.

mod names;
mod queries;
mod remainders;
mod scope;
mod sets;
mod values;
mod verbs;

use indexmap::IndexMap;

use self::scope::Scope;
use super::load::Loader;
use super::query::Query;
use crate::error::{Error, Result};
use crate::expr::syntax::{Form, Infix, Syntax};
use crate::expr::{Expr, Op};
use crate::limits;

/// What an expression stands for. A truth also serves as a number and as a set of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sort {
    Number,
    Truth,
    Cells,
    Solutions,
    Text,
}

impl Sort {
    fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Truth => "a truth",
            Self::Cells => "a set of cells",
            Self::Solutions => "a set of solutions",
            Self::Text => "text",
        }
    }
}

/// Checks the expressions of one set of rules.
pub(super) struct Checker<'a> {
    loader: &'a Loader,
    /// `walk`, `place` or `blast`.
    verb: &'static str,
    /// The sort of each `let` and each state variable.
    sorts: IndexMap<&'a str, Sort>,
    /// What `total` means for a placement.
    placed_total: Option<Expr>,
    queries: Vec<Query>,
    /// The variables whose remainders are read, each with its modulus.
    remainders: Vec<(usize, Expr)>,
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
            remainders: Vec::new(),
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

    fn error(&self, syntax: &Syntax, message: impl Into<String>) -> Error {
        self.loader.document.error(syntax.span, message)
    }

    fn too_deep(&self, syntax: &Syntax) -> Error {
        self.error(syntax, format!("with every `let` written out, this nests more than {} deep", limits::DEPTH))
    }

    fn mismatch(&self, syntax: &Syntax, expected: Sort) -> Error {
        match self.sort(syntax) {
            Ok(found) => {
                let error = self.error(syntax, format!("expected {}, found {}", expected.noun(), found.noun()));
                match (expected, found) {
                    (Sort::Truth | Sort::Cells, Sort::Number) => {
                        error.help("a number is never truth: compare it, as in `x != 0`")
                    }
                    (Sort::Number, Sort::Cells | Sort::Solutions) => error.help("`count(…)` gives the size of a set"),
                    (_, Sort::Text) => {
                        error.help("text can only be printed: by the answer, a `grid`, or an `if` in those")
                    }
                    _ => error,
                }
            }
            Err(error) => error,
        }
    }

    /// `syntax`, or what it stands for if it is a `let`.
    fn resolved<'s>(&self, syntax: &'s Syntax) -> &'s Syntax
    where
        'a: 's,
    {
        match &*syntax.form {
            Form::Name(name) if let Some(body) = self.loader.written.lets.get(name) => self.resolved(body),
            _ => syntax,
        }
    }

    /// Checks one node with `check`, within the limits. A `let` is checked where it is used, as if written there.
    fn node<T>(&mut self, syntax: &Syntax, check: impl FnOnce(&mut Self, &Syntax) -> Result<T>) -> Result<T> {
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

    fn sort(&self, syntax: &Syntax) -> Result<Sort> {
        use crate::expr::arithmetic::Binary::Subtract;
        self.known(syntax)?;
        let join = |a, b| -> Result<Sort> {
            let sorts = [self.sort(a)?, self.sort(b)?];
            let widest =
                [Sort::Text, Sort::Solutions, Sort::Cells, Sort::Number].into_iter().find(|sort| sorts.contains(sort));
            Ok(widest.unwrap_or(Sort::Truth))
        };
        Ok(match &*syntax.form {
            Form::Int(_) | Form::Negate(_) => Sort::Number,
            Form::Text(_) => Sort::Text,
            Form::Name(name) => self.sort_of_name(name).unwrap_or(Sort::Number),
            Form::Of(_, inner) => self.sort(inner)?,
            Form::Not(_) | Form::Infix(Infix::And | Infix::Or | Infix::Implies, ..) => Sort::Truth,
            Form::Infix(Infix::Union | Infix::Intersection, a, b) => join(a, b)?,
            Form::Infix(Infix::Binary(op), ..) if op.compares() => Sort::Truth,
            Form::Infix(Infix::Binary(Subtract), a, b) => match join(a, b)? {
                Sort::Truth => Sort::Number,
                sort => sort,
            },
            Form::Infix(Infix::Binary(_), ..) => Sort::Number,
            Form::Call(name, arguments) => match name.as_str() {
                "if" => join(&arguments[1], &arguments[2])?,
                "where" | "argmin" | "argmax" if self.sort(&arguments[0])? == Sort::Solutions => Sort::Solutions,
                name => names::call(name).map_or(Sort::Number, |call| call.sort),
            },
        })
    }

    /// A condition on the whole board.
    pub fn condition(&mut self, syntax: &Syntax) -> Result<Expr> {
        self.spanning(syntax, Scope::board("valid"))
    }

    /// A truth whose span is all of `syntax`, so that a message can quote it.
    fn spanning(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        Ok(Expr { span: syntax.span, ..self.truth(syntax, scope)? })
    }
}

fn at(op: Op, syntax: &Syntax) -> Expr {
    Expr::new(op, syntax.span)
}
