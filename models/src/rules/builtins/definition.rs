//! What a row of the table of built-ins holds.

use std::collections::VecDeque;

use crate::entry::Field;
use crate::expr::syntax::{Form, Reader, Syntax};
use crate::expr::{Cause, Expr, Leaf, Op, Set, Shape};
use crate::grid::Offset;
use crate::id::{LayerId, ListId, VarId};
use crate::rules::query::{Pool, Stage};

/// Stands before a name that must mean the built-in. No rules file can spell it, and so none can hide that name.
pub const OWN: &str = "the ";

/// What an expression stands for. A truth also serves as a number and as a set of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    /// Yes or no.
    Truth,
    /// An integer.
    Number,
    /// A set of cells.
    Cells,
    /// The entries of a list.
    Entries,
    /// A set of solutions.
    Solutions,
    /// Something to print.
    Text,
}

impl Sort {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Truth => "a truth",
            Self::Cells => "a set of cells",
            Self::Entries => "a list's entries",
            Self::Solutions => "a set of solutions",
            Self::Text => "text",
        }
    }
}

/// A built-in name or call.
#[derive(Debug)]
pub struct Builtin {
    /// How it is written. The names of its arguments say what each must be.
    pub usage: &'static str,
    /// Its sort, unless that is the widest among its arguments.
    pub gives: Option<Sort>,
    pub(crate) needs: Needs,
    pub(crate) meaning: Meaning,
    /// What it means, in a line.
    pub doc: &'static str,
}

/// What must be at hand where a built-in is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    Cell,
    /// A cell of one placement.
    Placement,
    /// The same, where the rules draw links.
    Links,
    /// The same, where the pieces have several cells.
    Pieces,
    /// The same, where the rules cut the board into regions or lay such pieces.
    Regions,
    /// One route, or one whole solution of any verb.
    Solution,
    Route,
    /// A cell, and a route so far, which `start` and `on` have too.
    Visit,
    /// The routes so far of several walkers.
    Walkers,
    /// The route's own move.
    Move,
    /// The route's own cell, in `end`.
    Stop,
    /// The answer, which alone can ask about the solutions.
    Answer,
    /// A cell, in the answer of a walk.
    Routes,
}

/// What an argument must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Param {
    Number,
    Truth,
    Cells,
    /// A set that is made of offsets.
    Steps,
    /// A set of side steps that is known outright.
    Sides,
    Entries,
    Solutions,
    /// A text short enough to [pack](crate::text::pack).
    Word,
    /// The name of a part of the input, for its token.
    Token,
    /// The name of a part that gives lists of numbers.
    Numbers,
    /// A number, a truth or a set about each member of the first argument, or of the shape that the call makes.
    Each(Sort),
    /// Whatever the call's own form allows.
    Any,
}

/// How a built-in becomes part of the tree.
#[derive(Debug)]
pub(crate) enum Meaning {
    Leaf(Leaf),
    Offsets(&'static [Offset]),
    /// A function of its arguments. Every evaluator but `brute`'s applies it with no more said.
    Function(fn(&[i64]) -> Result<i64, Cause>),
    Number(fn(&mut Arguments) -> Op),
    Shape(fn(&mut Arguments) -> Shape),
    Solutions(fn(&mut Arguments) -> Solutions),
    /// The routes that meet the cell at hand like this.
    Routes(Meeting),
    /// The number of walkers.
    Walkers,
    /// The best at the last stage of these solutions.
    Best(fn(&mut Arguments) -> Solutions),
    /// The number of these solutions.
    Count(fn(&mut Arguments) -> Solutions),
    /// Just what this text means, with the arguments in the places of their names.
    Defined(&'static str),
    /// `if`, which is checked as whatever its branches are.
    Choice,
    /// `nth`, likewise.
    Nth,
    /// `each`, whose argument is the name of a list's kind.
    Entries,
    /// `has`, whose argument is a name.
    Has,
    /// A field that every list has.
    Field(Field),
    /// `grid` or `list`, which only the answer can print.
    Printed,
}

/// How a route meets a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meeting {
    Starts,
    Passes,
    Ends,
}

/// How the variables of a route read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    /// There is no route.
    Nowhere,
    /// In a state variable's `start`: no variable has a value yet.
    Opening,
    /// In the gain of the first cell.
    First,
    /// During a move, or just after it: `prev` and `walled` can be read.
    Moving,
    /// At a cell of the route, with no move in hand.
    Standing,
    /// The same, in `end`, where `stuck` can be read.
    Stopping,
}

/// A pool of solutions, and the stages that narrow it.
pub(crate) type Solutions = (Pool, Vec<Stage>);

/// A checked expression. A text is a number.
#[derive(Debug)]
pub(crate) enum Checked {
    Number(Expr),
    Cells(Set),
    Entries(ListId),
    Solutions(Solutions),
    Numbers(LayerId),
}

/// The checked arguments of a call, to be taken in order, and where it stands.
#[derive(Debug)]
pub(crate) struct Arguments {
    pub checked: VecDeque<Checked>,
    pub moment: Moment,
    /// What `total` is for a whole solution.
    pub total: Op,
    /// If there are several walkers, the variable that holds on the first cell of each.
    pub first: Option<VarId>,
    /// The decided layer that joins regions, if there is one.
    pub joins: Option<LayerId>,
}

impl Arguments {
    pub fn number(&mut self) -> Expr {
        let Some(Checked::Number(number)) = self.checked.pop_front() else { unreachable!("the usage names a number") };
        number
    }

    pub fn cells(&mut self) -> Set {
        let Some(Checked::Cells(set)) = self.checked.pop_front() else { unreachable!("the usage names a set") };
        set
    }

    pub fn entries(&mut self) -> ListId {
        let Some(Checked::Entries(list)) = self.checked.pop_front() else { unreachable!("the usage names entries") };
        list
    }

    pub fn numbers(&mut self) -> LayerId {
        let Some(Checked::Numbers(part)) = self.checked.pop_front() else { unreachable!("the usage names a part") };
        part
    }

    pub fn solutions(&mut self) -> Solutions {
        let Some(Checked::Solutions(all)) = self.checked.pop_front() else { unreachable!("the usage names solutions") };
        all
    }

    /// The solutions that come first, narrowed by the stage that `stage` makes of the next argument.
    pub fn narrowed(&mut self, stage: fn(Expr) -> Stage) -> Solutions {
        let (pool, mut stages) = self.solutions();
        stages.push(stage(self.number()));
        (pool, stages)
    }

    /// What all walkers share: `later`, but 0 before a lone one has moved.
    pub fn shared(&self, later: Op) -> Op {
        if self.first.is_some() { later } else { self.once_moved(later) }
    }

    /// `later`, but 0 before any move.
    pub fn once_moved(&self, later: Op) -> Op {
        if matches!(self.moment, Moment::Opening | Moment::First) { Op::Int(0) } else { later }
    }
}

/// The most arguments of a call with `…`. Each makes a `min` or a `max` one deeper.
const MOST_ARGUMENTS: usize = 16;
/// The same for `nth`, which halves its choices.
const MOST_CHOICES: usize = 100;

impl Builtin {
    /// Its name.
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    /// The names of its arguments. A name has none, and a call at least one.
    fn parameters(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.usage.trim_end_matches(')').split(['(', ',']).skip(1).map(str::trim)
    }

    pub(crate) fn takes(&self, arguments: usize) -> bool {
        let named = self.parameters().filter(|&name| name != "…").count();
        let most = if matches!(self.meaning, Meaning::Nth) { 1 + MOST_CHOICES } else { MOST_ARGUMENTS };
        arguments == named || self.usage.contains('…') && (named..=most).contains(&arguments)
    }

    /// What the argument at `index` must be.
    pub(crate) fn param(&self, index: usize) -> Param {
        match self.parameters().take(index + 1).filter(|&name| name != "…").last().unwrap_or_default() {
            "a" | "b" | "h" | "i" | "k" | "w" => Param::Number,
            "word" => Param::Word,
            "part" => Param::Token,
            "list" => Param::Numbers,
            "sight" => Param::Each(Sort::Cells),
            "test" => Param::Truth,
            "S" => Param::Cells,
            "D" => Param::Steps,
            "sides" => Param::Sides,
            "L" => Param::Entries,
            "R" => Param::Solutions,
            "e" => Param::Each(Sort::Number),
            "p" => Param::Each(Sort::Truth),
            _ => Param::Any,
        }
    }

    /// What `call` stands for, if this built-in is defined by a text. All of it points at the call.
    pub fn expanded(&self, call: &Syntax) -> Option<Syntax> {
        let Meaning::Defined(text) = self.meaning else { return None };
        let body = Reader { locate: &|_| call.span }.expression(text).expect("the table is well formed");
        Some(body.with_names(
            &|name, span| match self.parameters().zip(call.form.children()).find(|pair| pair.0 == name) {
                Some((_, argument)) => argument.clone(),
                None => Syntax::new(Form::Name(format!("{OWN}{name}")), span),
            },
        ))
    }
}
