//! What the user and the puzzle say about the table to read.

use gridproof_models::grid::Area;

use super::sheet::Line;

/// Which borders are walls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Borders {
    /// Medium borders and heavier ones.
    #[default]
    Thick,
    /// Thin borders too, but not hair lines.
    Thin,
    /// No border is a wall.
    None,
}

impl Borders {
    pub(super) fn is_wall(self, line: Line) -> bool {
        match self {
            Self::Thick => line >= Line::Thick,
            Self::Thin => line >= Line::Thin,
            Self::None => false,
        }
    }
}

/// Where a puzzle's solutions can go. It decides whether a field that is no rectangle can be read as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Course {
    /// Anywhere, for all that is known.
    Free,
    /// From the top-left cell, right and down between walls, to a dead end.
    ToDeadEnd,
    /// The same, to the bottom-right cell.
    ToCorner,
}

pub(crate) struct Choice<'a> {
    /// A sheet's name, or its number from 1.
    pub sheet: Option<&'a str>,
    pub range: Option<Area>,
    pub borders: Borders,
    /// Whether a cell's trimmed, non-empty text is a token of this puzzle's grid.
    pub is_token: &'a dyn Fn(&str) -> bool,
    /// Whether a blank is as good a cell as any in this puzzle, and not just a value that is missing.
    pub plays_on_blanks: bool,
    pub course: Course,
}
