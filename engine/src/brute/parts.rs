//! The parts of a board, read from their tokens alone, with none of the values that are made of them.

use std::collections::BTreeSet;

use gridproof_models::expr::syntax::{Form, Syntax};
use gridproof_models::expr::{Cause, Fault};
use gridproof_models::grid::Cell;
use gridproof_models::rules::builtins::OWN;
use gridproof_models::rules::part::{Part, PartForm};

use super::interpret::{Interpreter, Position, Sort};
use crate::context::Stop;

impl Interpreter<'_> {
    /// The part that is called `name`, or has a field of that name.
    fn part_with(&self, name: &str) -> Option<&Part> {
        self.rules.layout.parts.iter().find(|part| part.layer_of(name).is_some())
    }

    /// The part that `syntax` names.
    pub fn part(&self, syntax: &Syntax) -> Option<&Part> {
        let Form::Name(name) = &*self.resolved(syntax).form else { return None };
        self.rules.layout.parts.iter().find(|part| part.name == name.trim_start_matches(OWN))
    }

    /// The sort of `name`, if it is a part or a field of one.
    pub fn part_sort(&self, name: &str) -> Option<Sort> {
        let part = self.part_with(name)?;
        Some(if part.form == PartForm::Labels && part.name == name { Sort::Cells } else { Sort::Number })
    }

    /// The value of `name` at a cell, if it is a part or a field of one.
    pub fn part_value(&self, name: &str, cell: Cell) -> Option<Result<i64, Cause>> {
        let part = self.part_with(name)?;
        let sense = self.board.token(part.layer.id, cell).and_then(|token| part.sense(token).ok());
        let value = sense.and_then(|sense| match sense.fields.iter().find(|field| field.0 == name) {
            Some(field) => Some(field.1),
            None => sense.face.value().filter(|_| part.name == name),
        });
        Some(value.ok_or(Cause::NoValue))
    }

    /// The cells with the same label as `cell`, if `syntax` names a part of labels.
    pub fn room(&self, syntax: &Syntax, cell: Cell) -> Option<BTreeSet<Cell>> {
        let part = self.part(syntax).filter(|part| part.form == PartForm::Labels)?;
        let label = |cell| self.board.token(part.layer.id, cell).map(|token| token.parse::<i64>().map_err(|_| token));
        Some(self.board.size().cells().filter(|&other| label(cell).is_some() && label(other) == label(cell)).collect())
    }

    /// `has(name)`
    pub fn has(&self, name: &Syntax, position: &Position) -> Result<bool, Stop> {
        if let Some(room) = self.room(name, position.cell) {
            return Ok(!room.is_empty());
        }
        match self.number(name, position) {
            Err(Stop::Fault(fault)) if fault.cause() == Cause::NoValue => Ok(false),
            read => read.map(|_| true),
        }
    }

    /// `token(part)`
    pub fn token(&self, part: &Syntax, position: &Position) -> Result<String, Stop> {
        let token = self.part(part).and_then(|own| self.board.token(own.layer.id, position.cell));
        Ok(token.ok_or_else(|| Fault::new(Cause::NoValue, part.span, Some(position.cell)))?.into())
    }

    /// `runs(S, p, list)`, unless the cell has no list.
    pub fn runs(&self, arguments: &[Syntax], position: &Position) -> Result<Option<bool>, Stop> {
        let list = self.part(&arguments[2]).and_then(|part| self.board.token(part.layer.id, position.cell));
        let Some(list) = list.filter(|list| !["-", "."].contains(list)) else { return Ok(None) };
        let mut runs = vec![0];
        for cell in self.cells(&arguments[0], position)? {
            let last = runs.len() - 1;
            if self.truth(&arguments[1], &position.member(cell))? { runs[last] += 1 } else { runs.push(0) }
        }
        let wanted = list.split(' ').filter_map(|run| run.parse::<i64>().ok());
        Ok(Some(wanted.filter(|&run| run != 0).eq(runs.into_iter().filter(|&run| run != 0))))
    }

    /// The cells that `grid` prints, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = Cell> {
        let beyond = self.rules.layout.beyond;
        self.board.size().cells().filter(move |&cell| !beyond.is_some_and(|kind| self.board.face(cell).is(kind)))
    }
}
