//! The rules, once they are loaded and checked.

use super::document::{self, Source};
use super::names::{Param, Written};
use super::statement::Statement;
use super::verbs::Verb;
use super::{drawing, generate, layout, query};
use crate::error::{Error, ErrorKind};
use crate::expr::Span;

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
    pub spaces: Vec<query::Space>,
    /// What generated boards should look like.
    pub generate: generate::Guide,
    /// What the problem's statement says of its boards.
    pub statement: Statement,
    /// What pictures show.
    pub drawings: Vec<drawing::Drawing>,
    /// Boards with their answers.
    pub examples: Vec<Example>,
    /// The rules as they were written.
    pub written: Written,
    /// The texts that they were loaded from: the file, those it extends, and the overrides.
    pub sources: Vec<Source>,
    /// How many of those are files.
    pub files: usize,
    /// The overrides, as they were given.
    pub overrides: Vec<String>,
}

/// A board with its answer.
#[derive(Clone, Debug)]
pub struct Example {
    /// The board, as text.
    pub input: String,
    /// The text that solving it prints.
    pub answer: String,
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
