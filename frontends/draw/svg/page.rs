//! Where a sheet lies on the page, and the elements that all of its parts are made of.

use gridproof_models::grid::Offset;
use svg::Node;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path, Text};

use super::outlines::Point;
use crate::draw::sheet::{Lattice, Sheet};

/// The colour of what the board gives, and of what the solution adds.
pub(super) const INK: &str = "#1f2328";
pub(super) const PENCIL: &str = "#1b5fb8";
pub(super) const FAINT: &str = "#6e7781";
/// What the solution shades: dark enough for white text, and light enough for a border to show.
pub(super) const SLATE: &str = "#667893";
/// The inside and the rim of a coin or a lamp.
pub(super) const GOLD: (&str, &str) = ("#ffe68a", "#b88700");

pub(super) fn ink(is_given: bool) -> &'static str {
    if is_given { INK } else { PENCIL }
}

/// The side of a square, and the room for a clue outside the frame.
pub(super) const SIDE: f32 = 36.0;
pub(super) const CLUE: f32 = 24.0;
/// The radius of a circle in a square.
pub(super) const RADIUS: f32 = 13.5;

/// A sheet, as it is being drawn.
pub(super) struct Page<'a> {
    pub sheet: &'a Sheet,
    /// The top-left corner of the grid.
    pub origin: Point,
    /// The width of a square, which long tokens stretch.
    pub width: f32,
    pub group: Group,
}

impl Page<'_> {
    /// The top-left corner of a square.
    pub fn corner(&self, at: Offset) -> Point {
        Point(self.origin.0 + at.cols as f32 * self.width, self.origin.1 + at.rows as f32 * SIDE)
    }

    pub fn centre(&self, at: Offset) -> Point {
        self.halfway(self.corner(at), Offset::new(1, 1))
    }

    /// Where the lines of a cell meet.
    pub fn node(&self, at: Offset) -> Point {
        if self.sheet.lattice == Lattice::Squares { self.centre(at) } else { self.corner(at) }
    }

    pub fn halfway(&self, from: Point, step: Offset) -> Point {
        Point(from.0 + step.cols as f32 * self.width / 2.0, from.1 + step.rows as f32 * SIDE / 2.0)
    }

    /// Adds what `style` makes of a path, unless that is empty.
    pub fn path(&mut self, data: Data, style: impl FnOnce(Path) -> Path) {
        if !data.is_empty() {
            self.group.append(style(Path::new().set("d", data)));
        }
    }

    pub fn fill(&mut self, data: Data, colour: &str) {
        self.path(data, |path| path.set("fill", colour));
    }

    pub fn stroke(&mut self, data: Data, colour: &str, width: f32) {
        self.path(data, |path| stroked(path, colour, width));
    }

    pub fn outline(&mut self, data: Data, inside: &str, colour: &str, width: f32) {
        self.path(data, |path| stroked(path, colour, width).set("fill", inside));
    }

    pub fn write(&mut self, text: &str, at: Point, colour: &str, size: f32) {
        self.group.append(label(text, at, colour, size));
    }
}

pub(super) fn stroked(path: Path, colour: &str, width: f32) -> Path {
    path.set("fill", "none").set("stroke", colour).set("stroke-width", width)
}

/// A text whose digits are halved by the height of `at`.
pub(super) fn label(text: &str, at: Point, colour: &str, size: f32) -> Text {
    let (x, y) = at.toward(Offset::DOWN, 0.36 * size).rounded();
    Text::new(text).set("x", x).set("y", y).set("fill", colour).set("font-size", size.round())
}
