//! A puzzle's rules: loaded from TOML, checked, and compiled.
//!
//! The way through is `document` (texts merged into one tree), `load` (keys), `check` (expressions), [`plan`] (how
//! the queries of a walk are answered).

mod check;
mod document;
pub mod generate;
pub mod layout;
mod load;
pub mod plan;
pub mod query;

use std::sync::Arc;

use indexmap::IndexMap;

pub use document::Source;
pub use load::FORMAT;

use crate::error::{Error, ErrorKind};
use crate::expr::syntax::{Piece, Span, Syntax};
use crate::expr::{Expr, Set};

/// The variable of a route that sums the gains.
pub const TOTAL: usize = 0;
/// The variable of a route that counts the moves. The rules' own state follows it.
pub const STEPS: usize = 1;

/// A puzzle's rules, compiled and ready for any board.
#[derive(Debug)]
pub struct Rules {
    /// What the puzzle is, in a sentence.
    pub about: String,
    /// The names of the kinds of cell.
    pub kinds: Vec<String>,
    /// The parameters.
    pub params: Vec<Param>,
    /// How a board is written.
    pub layout: layout::Layout,
    /// What a solution is.
    pub verb: Verb,
    /// What to print.
    pub answer: Vec<query::Print>,
    /// What to print if there is nothing to range over.
    pub otherwise: String,
    /// Everything that the answer asks about the solutions.
    pub queries: Vec<query::Query>,
    /// The state spaces that the queries of a walk are answered in.
    pub spaces: Vec<plan::Space>,
    /// What generated boards should look like.
    pub generate: generate::Guide,
    /// Boards with their answers.
    pub examples: Vec<Example>,
    /// The rules as they were written.
    pub written: Written,
    /// The texts that they were loaded from: the file, those it extends, and the overrides.
    pub sources: Vec<Source>,
}

/// An integer that comes with a board.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its value where the board gives none.
    pub default: Option<i64>,
    /// Its value whatever the board gives.
    pub pinned: Option<i64>,
}

/// A board with its answer.
#[derive(Clone, Debug)]
pub struct Example {
    /// The board, as text.
    pub input: String,
    /// The text that solving it prints.
    pub answer: String,
}

/// The expressions of the rules before any checking, for a back end that wants no part of the compiler.
#[derive(Debug, Default)]
pub struct Written {
    /// The named expressions.
    pub lets: IndexMap<String, Syntax>,
    /// The keys of the verb that are given.
    pub keys: IndexMap<String, Vec<Syntax>>,
    /// Each state variable's `start` and `next`.
    pub state: IndexMap<String, [Syntax; 2]>,
    /// The answer.
    pub answer: Vec<Piece>,
}

/// What a solution is.
#[derive(Clone, Debug)]
pub enum Verb {
    /// A route.
    Walk(Walk),
    /// A placement.
    Place(Place),
    /// A sequence of blasts.
    Blast(Blast),
}

/// The rules of a route.
#[derive(Clone, Debug)]
pub struct Walk {
    /// Whether a route may begin at the cell.
    pub start: Expr,
    /// Where a move may lead.
    pub moves: Set,
    /// Whether the cell may be stood on.
    pub on: Expr,
    /// Whether a walled move is legal all the same.
    pub cross: Expr,
    /// Whether the move is legal, given the new variables.
    pub allow: Expr,
    /// Whether a route may stop here.
    pub end: Expr,
    /// What a move adds to the total.
    pub gain: Expr,
    /// [`TOTAL`], [`STEPS`], and the state.
    pub vars: Vec<Var>,
}

/// A quantity that a route carries.
#[derive(Clone, Debug)]
pub struct Var {
    /// Its name.
    pub name: Arc<str>,
    /// Its value on the first cell.
    pub start: Expr,
    /// Its value after a move.
    pub next: Expr,
}

/// The rules of a placement.
#[derive(Clone, Debug)]
pub struct Place {
    /// Whether the cell may hold a piece.
    pub on: Expr,
    /// The least and the greatest piece.
    pub picks: [Expr; 2],
    /// The cells that cannot hold the same piece as this one.
    pub conflict: Set,
    /// What a piece in the cell adds to the total.
    pub gain: Expr,
    /// What must hold at every cell.
    pub require: Vec<Expr>,
}

/// The rules of a sequence of blasts.
#[derive(Clone, Debug)]
pub struct Blast {
    /// Whether a blast can be set off in the cell before it is cleared.
    pub from: Expr,
    /// The cells that a blast reaches.
    pub clears: Set,
    /// Those of them that score nothing.
    pub wastes: Set,
    /// Whether a blast that reaches the cell clears it.
    pub breaks: Expr,
    /// What the cell scores.
    pub gain: Expr,
}

impl Rules {
    /// The text at `span`.
    pub fn text(&self, span: Span) -> &str {
        document::written_at(&self.sources, span)
    }

    /// An error that points at `span`.
    pub fn error(&self, kind: ErrorKind, span: Span, message: impl Into<String>) -> Error {
        document::point(&self.sources, span, Error::new(kind, message))
    }

    /// The place of the parameter called `name`.
    pub fn param(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }
}
