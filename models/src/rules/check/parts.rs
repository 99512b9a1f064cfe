//! What the rules read of a part: its values, its rooms, its lists and its tokens; and whether a value is there.

use super::checker::Checker;
use super::scope::Scope;
use crate::board::Kind;
use crate::error::Result;
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Cause, Expr, Leaf, Op, Set, Shape};
use crate::layer::Layer;
use crate::rules::builtins::{Checked, Needs, OWN};
use crate::rules::part::{Part, PartForm, VALUE};

impl<'a> Checker<'a> {
    /// The part that `syntax` names, and its place.
    fn part(&self, syntax: &Syntax) -> Option<(usize, &'a Part)> {
        let Form::Name(name) = &*self.resolved(syntax).form else { return None };
        self.loader.parts.iter().enumerate().find(|(_, part)| part.name == name.trim_start_matches(OWN))
    }

    /// Whether `name` is a part of labels, and so a shape.
    pub(super) fn is_rooms(&self, name: &str) -> bool {
        self.loader.parts.iter().any(|part| part.name == name && part.form == PartForm::Labels)
    }

    /// What `syntax` reads, if it is the name of a part or of one of its fields.
    pub(super) fn of_part(&self, syntax: &Syntax, scope: Scope) -> Result<Option<Checked>> {
        let (Form::Name(name), parts) = (&*syntax.form, &self.loader.parts) else { return Ok(None) };
        let Some((part, layer)) = parts.iter().find_map(|part| Some((part, part.layer_of(name)?))) else {
            if name != VALUE || parts.is_empty() || self.declared(name).is_some() {
                return Ok(None);
            }
            let error = self.error(syntax, "no part is called `value`");
            return Err(error.help(format!("a part is read by its name, such as `{}`", parts[0].name)));
        };
        self.provide(Needs::Cell, syntax, scope)?;
        let value = |layer| Expr::leaf(Leaf::Value(layer), syntax.span);
        Ok(Some(match part.form {
            _ if layer != part.layer => Checked::Number(value(layer)),
            PartForm::Labels => Checked::Cells(Set::new(Shape::Same(value(layer)))),
            PartForm::ColLists | PartForm::RowLists => {
                return Err(self.error(syntax, format!("`{name}` is a list, which only `runs` and `has` can read")));
            }
            PartForm::Grid | PartForm::Cols | PartForm::Rows | PartForm::Inner | PartForm::Points => {
                Checked::Number(value(if part.is_main() { Layer::GRID } else { layer }))
            }
        }))
    }

    /// `has(name)`, as the `call` writes it.
    pub(super) fn has(&mut self, call: &Syntax, scope: Scope) -> Result<Op> {
        let name = call.form.children().next().expect("`has` takes a name");
        if let Some((_, part)) = self.part(name).filter(|(_, part)| !part.is_main()) {
            return self.provide(Needs::Cell, name, scope).map(|()| Op::Leaf(Leaf::Is(part.layer, Kind::VALUED)));
        }
        let read = self.number(name, scope)?;
        presence(&read).ok_or_else(|| self.error(name, "expected `value`, a part, a field or a name of the header"))
    }

    /// The token that `part` gives the cell at hand, as a [packed](crate::text::pack) text.
    pub(super) fn token(&mut self, part: &Syntax, scope: Scope) -> Result<Expr> {
        let Some((place, own)) = self.part(part).filter(|(_, own)| !own.form.is_lists()) else {
            let error = self.error(part, "only a part of `input.parts` has tokens to read, and no list is one");
            return Err(error.help("`token(clue)` reads the part `clue`, and `token` the part `value`"));
        };
        self.provide(Needs::Cell, part, scope)?;
        self.quoted_parts.push(place);
        Ok(Expr::leaf(Leaf::Value(own.text_layer()), part.span))
    }

    /// The layer by which a board gives the [numbers](crate::board::Board::numbers) of `part`.
    pub(super) fn number_list(&self, part: &Syntax) -> Result<Layer> {
        let lists = self.part(part).filter(|(_, own)| own.form.is_lists());
        lists.map(|(_, own)| own.layer).ok_or_else(|| self.error(part, "expected a part of `col lists` or `row lists`"))
    }
}

/// Whether `read` has a value, if all that it does is to read one.
#[expect(clippy::wildcard_enum_match_arm, reason = "any other leaf has no value to lack")]
fn presence(read: &Expr) -> Option<Op> {
    if let Op::At(frame, inner) = &*read.op {
        return Some(Op::At(*frame, Expr::new(presence(inner)?, inner.span)));
    }
    let Op::Leaf(leaf) = &*read.op else { return None };
    match *leaf {
        Leaf::Value(layer) => Some(Op::Leaf(Leaf::Is(layer, Kind::VALUED))),
        Leaf::Param(param) => Some(Op::Leaf(Leaf::HasParam(param))),
        Leaf::Field(..) => Some(Op::Int(1)),
        Leaf::Fail(Cause::NoValue) => Some(Op::Int(0)),
        _ => None,
    }
}
