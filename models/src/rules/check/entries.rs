//! What the rules read of a list: its entries as a set, its fields, and the kind of an edge.

use super::checker::Checker;
use super::scope::Scope;
use crate::board::Kind;
use crate::entry::Field;
use crate::error::Result;
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Cause, Leaf, Op};
use crate::id::ListId;
use crate::rules::builtins::{Moment, Needs, Sort};
use crate::rules::list::List;

impl<'a> Checker<'a> {
    fn lists(&self) -> impl Iterator<Item = (ListId, &'a List)> + use<'a> {
        ListId::all(self.loader.lists.len()).zip(&self.loader.lists)
    }

    fn kind_name(&self, Kind(kind): Kind) -> &'a str {
        &self.loader.kinds[usize::from(kind)]
    }

    /// The list whose entries `syntax` is.
    pub(super) fn entries(&mut self, syntax: &Syntax) -> Result<ListId> {
        self.reads_entries = true;
        self.node(syntax, |this, syntax| match (&*syntax.form, this.sort(syntax)?) {
            (Form::Call(name, arguments), _) if name == "each" => {
                let kind = this.resolved(&arguments[0]);
                let is_named =
                    |list: &List| matches!(&*kind.form, Form::Name(name) if name == this.kind_name(list.kind));
                let kinds = this.lists().map(|(_, list)| this.kind_name(list.kind));
                let unknown = || this.error(kind, "expected the kind of a list of `input.list`");
                let found = this.lists().find(|(_, list)| is_named(list));
                found.map(|(id, _)| id).ok_or_else(|| unknown().suggest(kind.form.name().unwrap_or_default(), kinds))
            }
            (_, Sort::Entries) => Err(this
                .error(syntax, "a list's entries cannot be combined or chosen between")
                .help("test each of them, as in `count(each(key), row == 1)`")),
            _ => Err(this.mismatch(syntax, Sort::Entries)),
        })
    }

    /// What `name` reads, if it is a list's own field or the kind of an edge.
    pub(super) fn listed(&self, name: &str, syntax: &Syntax, scope: Scope) -> Option<Result<Op>> {
        self.lists().find_map(|(id, list)| match list.fields.iter().position(|field| field == name) {
            Some(own) => Some(self.field(id, Field::Own(own), syntax, scope)),
            None if list.is_edge() && self.kind_name(list.kind) == name => {
                Some(self.crossed(Leaf::Is(list.layer, list.kind), Op::Int(0), syntax, scope))
            }
            None => None,
        })
    }

    /// A field that every list has: of the entry at hand, or else of the only list.
    pub(super) fn common_field(&mut self, field: Field, syntax: &Syntax, scope: Scope) -> Result<Op> {
        self.reads_entries = true;
        let why = match (scope.level.entry, self.loader.lists.len()) {
            (Some(list), _) => return self.field(list, field, syntax, scope),
            (None, 1) => return self.field(ListId(0), field, syntax, scope),
            (None, 0) => "it describes an entry of a list, and `[input]` has no list",
            (None, _) => "there are several lists; range over one, as in `min(each(key), entry)`",
        };
        Err(self.out_of_scope(syntax, scope, why))
    }

    fn field(&self, id: ListId, field: Field, syntax: &Syntax, scope: Scope) -> Result<Op> {
        let list = &self.loader.lists[id];
        let why = match (scope.level.entry == Some(id), list.layer_of(field)) {
            (_, None) if !list.is_paired() => "the entries of this list have no second cell",
            (true, _) if scope.sealed => "a query can read the cell of an entry that asks, and none of its fields",
            (true, _) => return Ok(Op::Leaf(Leaf::Field(id, field))),
            (false, None) => "it describes an entry; range over them, as in `max(each(house), row2)`",
            (false, Some(layer)) if list.is_edge() => {
                return self.crossed(Leaf::Value(layer), Op::Leaf(Leaf::Fail(Cause::NoValue)), syntax, scope);
            }
            (false, Some(layer)) => {
                return self.provide(Needs::Cell, syntax, scope).map(|()| Op::Leaf(Leaf::Value(layer)));
            }
        };
        Err(self.out_of_scope(syntax, scope, why))
    }

    /// `leaf`, at the edge that the move in hand crosses; `at_first` where there has been no move.
    fn crossed(&self, leaf: Leaf, at_first: Op, syntax: &Syntax, scope: Scope) -> Result<Op> {
        if scope.lacks(Needs::Move, self.verb).is_some() {
            let why = "it describes an edge: a move across reads it, in `cross`, `gain`, `allow` or a state's `next`, \
                       and inside a set there with `here.`; `each(…)` ranges over the edges";
            return Err(self.out_of_scope(syntax, scope, why));
        }
        Ok(if scope.level.moment == Moment::Moving { Op::Leaf(leaf) } else { at_first })
    }
}
