//! The lists of a board, read from their entries alone, with none of the layers that are made of them.

use gridproof_models::entry::Entry;
use gridproof_models::expr::Cause;
use gridproof_models::expr::syntax::{Form, Syntax};
use gridproof_models::id::ListId;
use gridproof_models::rules::list::List;

use super::interpret::{Interpreter, Position};
use crate::context::Stop;

impl Interpreter<'_> {
    fn list(&self, test: impl Fn(&List) -> bool) -> Option<ListId> {
        self.rules.layout.lists.iter().position(test).map(ListId::new)
    }

    fn list_of_kind(&self, name: &str) -> Option<ListId> {
        self.list(|list| self.rules.kinds[usize::from(list.kind.0)] == name)
    }

    /// The list that has a field of its own called `name`.
    pub fn list_with(&self, name: &str) -> Option<ListId> {
        self.list(|list| list.fields.iter().any(|field| field == name))
    }

    /// The position at each member of a set of cells or of entries.
    pub fn members<'p>(&self, set: &Syntax, position: &'p Position<'p>) -> Result<Vec<Position<'p>>, Stop> {
        if let Form::Call(name, arguments) = &*self.resolved(set).form
            && name == "each"
            && let Some(list) = self.resolved(&arguments[0]).form.name().and_then(|kind| self.list_of_kind(kind))
        {
            let entries = self.board.entries(list);
            self.work(entries.len())?;
            let member = |(index, entry): (usize, &Entry)| Position {
                entry: Some((list, index)),
                ..position.member(entry.cell)
            };
            return Ok(entries.iter().enumerate().map(member).collect());
        }
        Ok(self.cells(set, position)?.into_iter().map(|cell| position.member(cell)).collect())
    }

    /// Whether the move in hand crosses an edge of the kind `name`, if that is a kind of edge.
    pub fn crosses(&self, name: &str, position: &Position) -> Result<Option<bool>, Stop> {
        let list = self.list_of_kind(name).filter(|&list| self.rules.layout.lists[list].is_edge());
        list.map(|list| Ok(self.entry(list, position)?.is_some())).transpose()
    }

    /// The field `name`, which is a list's own or else one that every list has.
    pub fn field(&self, name: &str, position: &Position) -> Result<Result<i64, Cause>, Stop> {
        let list = self.list_with(name).or(position.entry.map(|(list, _)| list)).unwrap_or_default();
        let Some(index) = self.entry(list, position)? else { return Ok(Err(Cause::NoValue)) };
        let entry = &self.board.entries(list)[index];
        let (row2, col2) = self.board.size().position(entry.other);
        Ok(Ok(match (self.rules.layout.lists[list].fields.iter().position(|field| field == name), name) {
            (Some(own), _) => entry.values[own],
            (None, "row2") => row2 as i64 + 1,
            (None, "col2") => col2 as i64 + 1,
            (None, _) => index as i64 + 1,
        }))
    }

    /// The entry at hand; or else the first at the cell, or at the edge that is being crossed.
    fn entry(&self, list: ListId, position: &Position) -> Result<Option<usize>, Stop> {
        if let Some((_, index)) = position.entry.filter(|&(own, _)| own == list) {
            return Ok(Some(index));
        }
        let is_there = |entry: &Entry| {
            if self.rules.layout.lists[list].is_edge() {
                let ends = position.before.map(|before| [before.cell, position.cell]);
                return ends == Some([entry.cell, entry.other]) || ends == Some([entry.other, entry.cell]);
            }
            let [a, b, at] = [entry.cell, entry.other, position.cell].map(|cell| self.board.size().position(cell));
            a.0.min(b.0) <= at.0 && at.0 <= a.0.max(b.0) && a.1.min(b.1) <= at.1 && at.1 <= a.1.max(b.1)
        };
        self.work(self.board.entries(list).len())?;
        Ok(self.board.entries(list).iter().position(is_there))
    }
}
