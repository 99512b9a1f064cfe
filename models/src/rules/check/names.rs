//! The built-in names and calls, and what each name means where it stands.

use super::scope::{Moment, Scope};
use super::{Checker, Sort, at};
use crate::board::Kind;
use crate::error::{Error, Result, counted, quoted};
use crate::expr::arithmetic::Binary;
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Expr, Op};
use crate::grid::{Address, Offset};
use crate::rules::query::BUILT_IN_SOLUTIONS;
use crate::rules::{STEPS, TOTAL};

const NUMBERS: [&str; 10] = ["value", "row", "col", "rows", "cols", "total", "steps", "pick", "min", "max"];
const TRUTHS: [&str; 10] =
    ["true", "false", "top_left", "top_right", "bottom_left", "bottom_right", "first", "walled", "stuck", "placed"];
const POOLS: [&str; 3] = ["solutions", "starting", "ending"];
const CORNERS: [Offset; 4] = [Offset::new(-1, -1), Offset::new(-1, 1), Offset::new(1, -1), Offset::new(1, 1)];

/// The names of sets, with their offsets. `board` has none.
pub(super) const SHAPES: [(&str, &[Offset]); 12] = [
    ("board", &[]),
    ("here", &[Offset::HERE]),
    ("up", &[Offset::UP]),
    ("down", &[Offset::DOWN]),
    ("left", &[Offset::LEFT]),
    ("right", &[Offset::RIGHT]),
    ("up_left", &[CORNERS[0]]),
    ("up_right", &[CORNERS[1]]),
    ("down_left", &[CORNERS[2]]),
    ("down_right", &[CORNERS[3]]),
    ("sides", &Offset::SIDES),
    ("corners", &CORNERS),
];

pub(super) fn offsets(name: &str) -> &'static [Offset] {
    SHAPES.iter().find(|shape| shape.0 == name).map_or(&[], |shape| shape.1)
}

pub(super) struct Call {
    name: &'static str,
    pub sort: Sort,
    /// The fewest and the most arguments.
    takes: (usize, usize),
    usage: &'static str,
}

const fn row(name: &'static str, sort: Sort, takes: (usize, usize), usage: &'static str) -> Call {
    Call { name, sort, takes, usage }
}

const CALLS: [Call; 23] = [
    row("abs", Sort::Number, (1, 1), "abs(x)"),
    row("sqrt", Sort::Number, (1, 1), "sqrt(x)"),
    row("pow", Sort::Number, (2, 2), "pow(base, exponent)"),
    row("min", Sort::Number, (2, 16), "min(a, b), min(cells, e), or as in min(solutions, steps)"),
    row("max", Sort::Number, (2, 16), "max(a, b), max(cells, e), or as in max(solutions, steps)"),
    row("count", Sort::Number, (1, 2), "count(set) or count(set, test)"),
    row("sum", Sort::Number, (2, 2), "sum(cells, expression)"),
    row("if", Sort::Number, (3, 3), "if(test, a, b)"),
    row("wall", Sort::Truth, (1, 1), "wall(up | left)"),
    row("connected", Sort::Truth, (1, 1), "connected(test)"),
    row("square", Sort::Cells, (1, 1), "square(radius)"),
    row("diamond", Sort::Cells, (1, 1), "diamond(radius)"),
    row("cross", Sort::Cells, (1, 1), "cross(radius)"),
    row("same", Sort::Cells, (1, 1), "same(expression)"),
    row("step", Sort::Cells, (2, 2), "step(rows, cols)"),
    row("leap", Sort::Cells, (2, 2), "leap(1, 2)"),
    row("ray", Sort::Cells, (2, 2), "ray(steps, test)"),
    row("rook", Sort::Cells, (1, 1), "rook(test)"),
    row("bishop", Sort::Cells, (1, 1), "bishop(test)"),
    row("where", Sort::Cells, (2, 2), "where(set, test)"),
    row("argmin", Sort::Cells, (2, 2), "argmin(set, expression)"),
    row("argmax", Sort::Cells, (2, 2), "argmax(set, expression)"),
    row("grid", Sort::Text, (1, 2), "grid(expression) or grid(solutions, expression)"),
];

pub(super) fn call(name: &str) -> Option<&'static Call> {
    CALLS.iter().find(|call| call.name == name)
}

fn address(name: &str) -> Option<Address> {
    name.parse().ok().filter(|_| !name.contains(char::is_lowercase))
}

impl Checker<'_> {
    /// Refuses a name or a call that does not exist, at the top of `syntax`.
    pub(super) fn known(&self, syntax: &Syntax) -> Result<()> {
        match &*syntax.form {
            Form::Name(name) if self.sort_of_name(name).is_none() => {
                let error = self.error(syntax, format!("unknown name {}", quoted(name)));
                if let Some(call) = call(name) {
                    return Err(error.help(format!("it is a call: {}", call.usage)));
                }
                if name == "prev" {
                    return Err(error.help("it stands before what is to be read there, as in `prev.value`"));
                }
                let built_in = NUMBERS.into_iter().chain(TRUTHS).chain(POOLS).chain(SHAPES.map(|shape| shape.0));
                Err(error.suggest(name, self.loader.declared.keys().map(String::as_str).chain(built_in)))
            }
            Form::Of(frame, _) if frame != "here" && !offsets(frame).is_empty() => Err(self
                .error(syntax, format!("{} cannot stand before a dot", quoted(frame)))
                .help(format!("a neighbour is a set of at most one cell: read it as in `sum({frame}, value)`"))),
            Form::Of(frame, _) if frame != "here" && frame != "prev" => Err(self
                .error(syntax, format!("{} cannot stand before a dot", quoted(frame)))
                .suggest(frame, ["here", "prev"])),
            Form::Call(name, arguments) => match call(name) {
                None => Err(self
                    .error(syntax, format!("unknown call {}", quoted(name)))
                    .suggest(name, CALLS.map(|call| call.name))),
                Some(call) if !(call.takes.0..=call.takes.1).contains(&arguments.len()) => {
                    let message = format!("`{name}` cannot take {}", counted(arguments.len(), "argument"));
                    Err(self.error(syntax, message).help(format!("write {}", call.usage)))
                }
                Some(_) => Ok(()),
            },
            _ => Ok(()),
        }
    }

    pub(super) fn sort_of_name(&self, name: &str) -> Option<Sort> {
        Some(match name {
            _ if let Some(&sort) = self.sorts.get(name) => sort,
            _ if self.loader.kinds.iter().any(|kind| kind == name) => Sort::Truth,
            _ if self.loader.declared.contains_key(name) || NUMBERS.contains(&name) => Sort::Number,
            _ if TRUTHS.contains(&name) || address(name).is_some() => Sort::Truth,
            _ if POOLS.contains(&name) || name == BUILT_IN_SOLUTIONS => Sort::Solutions,
            _ if SHAPES.iter().any(|shape| shape.0 == name) => Sort::Cells,
            _ => return None,
        })
    }

    /// The error for `syntax`, which cannot be read in `scope`.
    pub(super) fn out_of_scope(&self, syntax: &Syntax, scope: Scope, why: &str) -> Error {
        let name = match &*syntax.form {
            Form::Name(name) | Form::Call(name, _) | Form::Of(name, _) => name,
            _ => "this",
        };
        self.error(syntax, format!("`{name}` cannot be read here, in `{}`", scope.key)).help(why)
    }

    pub(super) fn needs_cell(&self, syntax: &Syntax, scope: Scope) -> Result<()> {
        let why = "it is about one cell, and no cell is at hand; range over some, as in `sum(board, value)`";
        if scope.level.cell { Ok(()) } else { Err(self.out_of_scope(syntax, scope, why)) }
    }

    /// A name that stands for a number or a truth.
    pub(super) fn name(&mut self, name: &str, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        let (loader, moment) = (self.loader, scope.level.moment);
        let of_cell = |op| self.needs_cell(syntax, scope).map(|()| at(op, syntax));
        let refuse = |why: &str| Err(self.out_of_scope(syntax, scope, why));
        let no_route = match (self.verb, scope.queries) {
            ("walk", true) => "it describes one route; ask about them all, as in `min(solutions, steps)`",
            ("walk", false) => "it describes a route, and this key is about a cell alone; `allow` can test a move",
            _ => "it describes a route, and these rules have no [walk]",
        };
        if let Some(kind) = loader.kinds.iter().position(|kind| kind == name) {
            return of_cell(Op::Is(Kind(kind as u8)));
        }
        if let Some(param) = loader.params.iter().position(|param| param.name == name) {
            return Ok(at(Op::Param(param), syntax));
        }
        if let Some(state) = loader.written.state.get_index_of(name) {
            return match moment {
                Moment::Nowhere => refuse(no_route),
                Moment::Opening => refuse("a `start` is worked out before any state exists"),
                _ => Ok(at(Op::Var(STEPS + 1 + state), syntax)),
            };
        }
        let corner = |row: Op, col: Op| {
            let is = |place, last| of_cell(place).map(|place| place.binary(Binary::Equal, at(last, syntax)));
            Ok(is(Op::Row, row)?.and(is(Op::Col, col)?))
        };
        match (name, moment) {
            ("true" | "false", _) => Ok(at(Op::Int((name == "true").into()), syntax)),
            ("rows", _) => Ok(at(Op::Rows, syntax)),
            ("cols", _) => Ok(at(Op::Cols, syntax)),
            ("value", _) => of_cell(Op::Value),
            ("row", _) => of_cell(Op::Row),
            ("col", _) => of_cell(Op::Col),
            ("top_left", _) => corner(Op::Int(1), Op::Int(1)),
            ("top_right", _) => corner(Op::Int(1), Op::Cols),
            ("bottom_left", _) => corner(Op::Rows, Op::Int(1)),
            ("bottom_right", _) => corner(Op::Rows, Op::Cols),
            ("placed" | "pick", _) if scope.level.picks => of_cell(if name == "pick" { Op::Pick } else { Op::Placed }),
            ("placed" | "pick", _) => refuse(
                "it describes one placement: read it in `require`, in `grid(…)`, or in a query such as `max(solutions, count(placed))`",
            ),
            ("min" | "max", _) => self.best_total(name, syntax, scope),
            ("total", Moment::Nowhere) if scope.level.solution => {
                Ok(self.placed_total.clone().unwrap_or(at(Op::Var(TOTAL), syntax)))
            }
            ("total", Moment::Nowhere) if self.verb != "walk" => {
                refuse("it describes one solution; `max` and `min` are the best totals")
            }
            ("total" | "steps" | "first" | "walled" | "stuck", Moment::Nowhere) => refuse(no_route),
            ("walled" | "stuck", _) if scope.level.member => {
                refuse(&format!("it describes the route, and no member of a set; write `here.{name}`"))
            }
            ("total" | "steps" | "walled", Moment::Opening | Moment::First) | ("first", Moment::Moving) => {
                Ok(Expr::int(0))
            }
            ("first", Moment::Opening | Moment::First) => Ok(Expr::int(1)),
            ("first", _) => Ok(at(Op::Var(STEPS), syntax).binary(Binary::Equal, Expr::int(0))),
            ("total", _) => Ok(at(Op::Var(TOTAL), syntax)),
            ("steps", _) => Ok(at(Op::Var(STEPS), syntax)),
            ("walled", Moment::Moving) => Ok(at(Op::Walled, syntax)),
            ("walled", _) => refuse("it describes a move: read it in `cross`, `gain`, `allow` or a state's `next`"),
            ("stuck", Moment::Stopping) => Ok(at(Op::Stuck, syntax)),
            ("stuck", _) => refuse("only `end` can read it, and only of the route's own cell"),
            _ => of_cell(Op::Named(address(name).ok_or_else(|| self.mismatch(syntax, Sort::Number))?)),
        }
    }
}
