//! What the user says about a file.

use gridproof_engine::Options;
use gridproof_models::grid::Area;

use crate::workbook::Borders;

/// How to read a file, beyond what the rules say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// A count of boards comes first, even if the rules do not say so.
    pub cases: bool,
    /// Walls to add, such as `right L2:L11`.
    pub walls: Vec<String>,
    pub sheet: Option<String>,
    pub range: Option<Area>,
    pub borders: Borders,
    /// The time limit and the interrupt for the `valid` conditions of each board.
    pub limits: Options,
}
