//! The `[stress]` table: what a problem's statement says of its boards. It is checked in full only when it is used.

use super::document::{Node, items, written_at};
use super::names::Loader;
use crate::error::Result;

/// What a statement says of its boards.
#[derive(Debug, Default)]
pub struct Statement {
    /// The judge's limits, as overrides of `[generate]`.
    pub limits: Vec<String>,
    /// Truths that hold of every board, written as in `answer`.
    pub promises: Vec<String>,
}

impl Loader {
    pub(super) fn statement(&self, node: Option<&Node>) -> Result<Statement> {
        let (document, table) = (&self.document, self.document.table(node, &["limits", "promise"])?);
        let limit =
            |(key, node): (String, Node)| format!("generate.{key}={}", written_at(&document.sources, node.span));
        let promises = items(table.get("promise")).iter().map(|promise| document.text(promise).map(str::to_owned));
        Ok(Statement {
            limits: document.entries(table.get("limits"))?.into_iter().map(limit).collect(),
            promises: promises.collect::<Result<_>>()?,
        })
    }
}
