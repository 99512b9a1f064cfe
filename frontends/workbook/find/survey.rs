//! Where a sheet has tokens, and how the candidates for the table are named.

use std::collections::BTreeSet;

use gridproof_models::error::{Error, quoted};
use gridproof_models::grid::{Address, Area};

use crate::workbook::block::{blocks, cells};
use crate::workbook::sheet::Sheet;

/// The fewest cells of a block that is more than a note.
const SIZEABLE: usize = 16;
/// The most cells of a header such as `3 4 2`.
const HEADING: usize = 4;
/// How far from a block its frame is looked for.
pub(super) const REACH: usize = 30;
/// The most candidates that a message names.
pub(super) const NAMED: usize = 6;

pub(super) fn is_sizeable(area: Area) -> bool {
    cells(area) >= SIZEABLE && area.rows().min(area.cols()) > 1
}

/// The row just above `area`, if it is a few numbers or tokens and nothing else.
pub(super) fn heading(sheet: &Sheet, area: Area, is_token: &dyn Fn(&str) -> bool) -> Vec<String> {
    let Some(row) = area.first.row.checked_sub(1) else { return Vec::new() };
    let texts = (area.first.col..).map(|col| sheet.text(Address { row, col })).take(HEADING + 1);
    let texts: Vec<&str> = texts.take_while(|text| !text.is_empty()).collect();
    let fits = texts.len() <= HEADING && texts.iter().all(|text| is_token(text) || text.parse::<i64>().is_ok());
    texts.into_iter().filter(|_| fits).map(str::to_owned).collect()
}

pub(super) type Candidate<'a, 's> = (&'a Survey<'s>, Area);

/// Where a sheet has tokens.
pub(super) struct Survey<'s> {
    pub sheet: &'s Sheet,
    pub typed: BTreeSet<Address>,
}

impl<'s> Survey<'s> {
    pub fn new(sheet: &'s Sheet, is_token: &dyn Fn(&str) -> bool) -> Self {
        let tokens = sheet.values().filter(|(_, cell)| !cell.formula && is_token(&cell.text));
        Self { sheet, typed: tokens.flat_map(|(area, _)| area.addresses()).collect() }
    }

    pub fn candidates(&self) -> impl Iterator<Item = Candidate<'_, 's>> {
        blocks(self.typed.clone()).into_iter().map(move |area| (self, area))
    }

    pub fn formula_blocks(&self) -> impl Iterator<Item = Candidate<'_, 's>> {
        let formulas = self.sheet.values().filter(|(_, cell)| cell.formula).flat_map(|(area, _)| area.addresses());
        blocks(formulas.collect()).into_iter().filter(|&area| cells(area) >= 4).map(move |area| (self, area))
    }

    /// The number of typed tokens in `area`.
    pub fn count(&self, area: Area) -> usize {
        self.typed.range(area.first..=area.last).filter(|&&at| area.contains(at)).count()
    }

    pub fn blanks(&self, area: Area) -> usize {
        area.addresses().filter(|&at| self.sheet.text(at).is_empty()).count()
    }

    pub fn formulas(&self, area: Area) -> usize {
        area.addresses().filter(|&at| self.sheet.is_formula(at)).count()
    }
}

pub(super) fn list<'a, 's: 'a>(candidates: impl IntoIterator<Item = Candidate<'a, 's>>) -> String {
    let name = |(survey, area): Candidate| format!("{area} on sheet {}", quoted(&survey.sheet.name));
    candidates.into_iter().take(NAMED).map(name).collect::<Vec<_>>().join(", ")
}

pub(super) fn doubt<'a, 's: 'a>(why: &str, candidates: impl IntoIterator<Item = Candidate<'a, 's>>) -> Error {
    Error::input(format!("cannot tell which cells are the table: {why}; candidates: {}", list(candidates)))
        .help("choose with `--range`, and `--sheet` if need be")
}
