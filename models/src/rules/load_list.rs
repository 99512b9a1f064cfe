//! From the tables of `input.list` to [`List`]s, and the names that they declare.

use super::document::{Node, Table, Value};
use super::list::{Column, List};
use super::names::Loader;
use crate::error::{Result, quoted};
use crate::id::LayerId;
use crate::layer::{Domain, Layer};
use crate::limits;

/// The fields that say where an entry is.
const PLACES: [(&str, Column); 4] =
    [("row", Column::Row(0)), ("col", Column::Col(0)), ("row2", Column::Row(1)), ("col2", Column::Col(1))];

impl Loader {
    /// Adds the list that `node` describes.
    pub(super) fn list(&mut self, node: &Node) -> Result<()> {
        let table = self.document.table(Some(node), &["kind", "count", "fields", "from", "edge"])?;
        let domain = match table.get("edge") {
            None | Some(Node { value: Value::Bool(false), .. }) => Domain::Cells,
            Some(Node { value: Value::Bool(true), .. }) => Domain::Links,
            Some(other) => return Err(self.document.mismatch(other, "`true` or `false`")),
        };
        let (named, kinds, params) =
            (self.document.required(&table, "kind", node)?, self.kinds.len(), self.params.len());
        let kind = self.kind(named)?;
        if self.lists.iter().any(|list| list.kind == kind) || domain == Domain::Links && self.kinds.len() == kinds {
            let error = self.document.error(named.span, "this kind is taken");
            return Err(error.help("each list has a kind of its own, and no cell has that of an edge"));
        }
        let count = table.get("count").map(|count| self.param(self.document.text(count)?, count.span)).transpose()?;
        let layers = self.lists.iter().map(|list| 1 + list.fields.len()).sum::<usize>();
        let mut list = List {
            kind,
            count,
            leads_with_count: self.params.len() > params,
            columns: PLACES[..2 * domain.planes()].iter().map(|place| place.1).collect(),
            separator: " ",
            fields: Vec::new(),
            from: self.first_number(&table)?,
            layer: Layer { id: LayerId::new(1 + layers), domain },
        };
        table.get("fields").map_or(Ok(()), |fields| self.columns(&mut list, fields))?;
        limits::within(layers + 1 + list.fields.len(), limits::NAMES, "lists and fields")?;
        self.lists.push(list);
        Ok(())
    }

    fn first_number(&self, list: &Table) -> Result<i64> {
        let Some(from) = list.get("from") else { return Ok(1) };
        let too_far = |_| self.document.error(from.span, "expected the number of the first row, such as 0 or 1");
        i32::try_from(self.document.int(from)?).map(i64::from).map_err(too_far)
    }

    fn columns(&mut self, list: &mut List, node: &Node) -> Result<()> {
        let text = self.document.text(node)?;
        list.separator = if text.contains(',') { "," } else { " " };
        list.columns.clear();
        for name in text.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty()) {
            let place = PLACES.iter().find(|place| place.0 == name);
            let column = place.map_or(Column::Own(list.fields.len()), |place| place.1);
            if place.is_none() {
                self.declare(name, node.span)?;
                list.fields.push(name.into());
            } else if list.columns.contains(&column) {
                return Err(self.document.error(node.span, format!("{} is read twice", quoted(name))));
            }
            list.columns.push(column);
        }
        let is_paired = list.is_edge() || PLACES[2..].iter().any(|place| list.columns.contains(&place.1));
        match PLACES[..if is_paired { 4 } else { 2 }].iter().find(|place| !list.columns.contains(&place.1)) {
            Some((name, _)) => Err(self
                .document
                .error(node.span, format!("the fields lack `{name}`"))
                .help("an entry has `row` and `col`; a rectangle or an edge also has `row2` and `col2`")),
            None => Ok(()),
        }
    }
}
