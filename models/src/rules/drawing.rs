//! The `[draw]` table: the marks that a picture puts in each cell. Nothing but pictures reads it.

use super::check::Checker;
use super::document::{Node, Table, items};
use super::names::Loader;
use super::query::Print;
use crate::error::Result;
use crate::expr::{Expr, Set};

/// Something that a picture can put in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// No cell at all.
    Gap,
    /// A black cell.
    Black,
    /// A cell that the solution shades.
    Shade,
    /// A cell that the board shades, which is paler.
    Tint,
    /// A white circle.
    Circle,
    /// A black circle.
    Disc,
    /// A golden circle.
    Coin,
    /// An arrow towards a neighbour.
    Arrow,
    /// A line halfway to a neighbour.
    Line,
    /// A rounded bar halfway to a neighbour.
    Bar,
    /// A dot halfway to a neighbour.
    Dot,
    /// A thick border.
    Rooms,
    /// A dashed border.
    Cages,
    /// A text in the middle.
    Text,
    /// A small text at the top left.
    Corner,
}

/// What the value of a key says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Says {
    /// Which cells get the mark.
    Where,
    /// Which neighbours it points at.
    Whither,
    /// Which neighbours it joins; or, as a truth, the cells that are joined by their sides.
    Joined,
    /// Which neighbours it stands between; or, as a truth, the cells that it stands in.
    Between,
    /// Which cells belong together.
    Together,
    /// What is written.
    Words,
}

const KEYS: [(&str, Mark, Says); 13] = [
    ("gap", Mark::Gap, Says::Where),
    ("black", Mark::Black, Says::Where),
    ("shade", Mark::Shade, Says::Where),
    ("circle", Mark::Circle, Says::Where),
    ("disc", Mark::Disc, Says::Where),
    ("coin", Mark::Coin, Says::Where),
    ("text", Mark::Text, Says::Words),
    ("corner", Mark::Corner, Says::Words),
    ("arrow", Mark::Arrow, Says::Whither),
    ("line", Mark::Line, Says::Joined),
    ("bar", Mark::Bar, Says::Joined),
    ("dot", Mark::Dot, Says::Between),
    ("rooms", Mark::Rooms, Says::Together),
];

/// The value of a key, checked.
#[derive(Clone, Debug)]
pub enum Motif {
    /// The mark is nowhere, not even by default.
    Nothing,
    /// The mark is in the cells where this holds.
    Cells(Expr),
    /// It leads to those of the cell and its eight neighbours that are in this set.
    Toward(Set),
    /// It is on the sides whose neighbour is not in this set.
    Outside(Set),
    /// It is on the sides where this changes.
    Changes(Expr),
    /// It is this text.
    Words(Print),
}

/// One key of `[draw]`.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// What is drawn.
    pub mark: Mark,
    /// Where, and how.
    pub motif: Motif,
}

impl Loader {
    /// The keys of `[draw]`. Of the sources, the first `files` are files, and the rest are overrides.
    pub(super) fn drawings(&self, top: &Table, files: usize, checker: &mut Checker) -> Result<Vec<Drawing>> {
        let height = |node: &Node| match node.span.source as usize {
            file if file < files => files - 1 - file,
            setting => setting,
        };
        let input = self.document.entries(top.get("input"))?.values().map(height).max();
        let mut drawings = Vec::new();
        for (key, node) in self.document.table(top.get("draw"), &KEYS.map(|key| key.0))? {
            let &(_, mark, says) = KEYS.iter().find(|known| known.0 == key).expect("the table has only known keys");
            let values = if says == Says::Together { items(Some(&node)) } else { std::slice::from_ref(&node) };
            for (value, mark) in values.iter().zip(std::iter::once(mark).chain(std::iter::repeat(Mark::Cages))) {
                match checker.motif(&self.document.expression(value)?, says) {
                    Ok(Motif::Cells(test)) if mark == Mark::Shade && !test.reads.picks => {
                        drawings.push(Drawing { mark: Mark::Tint, motif: Motif::Cells(test) });
                    }
                    Ok(motif) => drawings.push(Drawing { mark, motif }),
                    // Rules that write the board their own way need not keep the names that an inherited key reads.
                    Err(_) if input > Some(height(&node)) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(drawings)
    }
}
