//! The names that a rules file declares, and its expressions as it wrote them.

use indexmap::IndexMap;

use super::document::{Document, Node};
use super::list::List;
use super::part::Part;
use crate::board::Kind;
use crate::error::{Result, quoted};
use crate::expr::Span;
use crate::expr::syntax::{Piece, Syntax, is_name};
use crate::limits;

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

/// The expressions of the rules before any checking, for a back end that wants no part of the compiler.
#[derive(Debug, Default)]
pub struct Written {
    /// The named expressions.
    pub lets: IndexMap<String, Syntax>,
    /// Whether there is a verb. Without one the rules hold an empty placement, which nothing can ask about.
    pub has_verb: bool,
    /// The keys of the verb that are given.
    pub keys: IndexMap<String, Vec<Syntax>>,
    /// Each state variable's `start` and `next`.
    pub state: IndexMap<String, [Syntax; 2]>,
    /// The answer.
    pub answer: Vec<Piece>,
}

/// The document, and the names declared in it so far.
#[derive(Debug, Default)]
pub(super) struct Loader {
    pub document: Document,
    pub kinds: Vec<String>,
    pub params: Vec<Param>,
    pub lists: Vec<List>,
    pub parts: Vec<Part>,
    pub written: Written,
    /// Where each name was first declared.
    pub declared: IndexMap<String, Span>,
}

impl Loader {
    pub fn declare(&mut self, name: &str, span: Span) -> Result<()> {
        if !is_name(name) {
            let error = self.document.error(span, format!("{} cannot be a name", quoted(name)));
            return Err(error.help("a name is made of letters, digits and `_`, and does not begin with a digit"));
        }
        if self.declared.insert(name.to_owned(), span).is_some() {
            let error = self.document.error(span, format!("the name {} is taken", quoted(name)));
            return Err(error.help("kinds, parameters, parts, fields, `let` and state share one space of names"));
        }
        Ok(())
    }

    /// Whether `name` is a list's own field, a part, or a field of one.
    pub fn is_field(&self, name: &str) -> bool {
        self.lists.iter().flat_map(|list| &list.fields).any(|field| field == name)
            || self.parts.iter().any(|part| part.layer_of(name).is_some())
    }

    /// The parameter called `name`, declared now if it is new.
    pub fn param(&mut self, name: &str, span: Span) -> Result<usize> {
        if let Some(param) = self.params.iter().position(|param| param.name == name) {
            return Ok(param);
        }
        self.declare(name, span)?;
        limits::within(self.params.len() + 1, limits::NAMES, "parameters")?;
        self.params.push(Param { name: name.to_owned(), default: None, pinned: None });
        Ok(self.params.len() - 1)
    }

    /// The kind that `node` names, declared now if it is new.
    pub fn kind(&mut self, node: &Node) -> Result<Kind> {
        let name = self.document.text(node)?;
        if let Some(kind) = self.kinds.iter().position(|kind| kind == name) {
            return Ok(Kind(kind as u8));
        }
        self.declare(name, node.span)?;
        limits::within(self.kinds.len() + 1, limits::NAMES, "kinds of cell")?;
        self.kinds.push(name.to_owned());
        Ok(Kind(self.kinds.len() as u8 - 1))
    }
}
