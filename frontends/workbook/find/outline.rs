//! The cells that a thick outline of any shape encloses.

use std::collections::BTreeSet;

use gridproof_models::grid::{Address, Area};

use super::survey::{REACH, Survey};
use crate::workbook::block::{beside, cells, groups, widened};
use crate::workbook::sheet::{CELLS, Line, Sheet};

impl Survey<'_> {
    /// Whether `frame` is drawn along only a part of the sheet's edge, and so may hide a notch there.
    pub fn has_gap(&self, frame: Area) -> bool {
        sheet_edges(self.sheet, frame).iter().any(|lines| lines.len() > 1)
    }

    /// The enclosed cells that hang together and hold the most tokens of `block`. Inner walls do not part them.
    pub fn outline(&self, block: Area) -> Option<BTreeSet<Address>> {
        // An arm of the field may run on far beyond the block.
        let mut window = widened(block, REACH);
        while self.count(widened(window, 1)) > self.count(window) && cells(window) < CELLS / 16 {
            window = widened(window, window.rows().min(window.cols()) / 2);
        }
        let tokens =
            |group: &Vec<_>| group.iter().filter(|&&at| block.contains(at) && self.typed.contains(&at)).count();
        groups(enclosed(self.sheet, window)).max_by_key(tokens).map(BTreeSet::from_iter)
    }
}

/// For the top and the left edge of the sheet, whether `area` has thick borders along it, others, or both.
fn sheet_edges(sheet: &Sheet, Area { first, last }: Area) -> [BTreeSet<bool>; 2] {
    let top = (first.col..=last.col).filter(|_| first.row == 0).map(|col| sheet.style(Address { row: 0, col }).top);
    let left = (first.row..=last.row).filter(|_| first.col == 0).map(|row| sheet.style(Address { row, col: 0 }).left);
    [top.map(|line| line == Line::Thick).collect(), left.map(|line| line == Line::Thick).collect()]
}

/// The cells of `window` that cannot be reached from its rim without crossing a thick border. An edge of the sheet
/// serves as one, unless the outline is drawn along it: then a gap there is a gap.
fn enclosed(sheet: &Sheet, window @ Area { first, last }: Area) -> BTreeSet<Address> {
    let index = |at: Address| (at.row - first.row) * window.cols() + at.col - first.col;
    let sides = window.addresses().map(|at| sheet.style(at)).map(|it| [it.top, it.bottom, it.left, it.right]);
    let sides: Vec<[Line; 4]> = sides.collect();
    let [top_is_drawn, left_is_drawn] = sheet_edges(sheet, window).map(|lines| lines.contains(&true));
    let is_rim = |&at: &Address| {
        let [top, _, left, _] = sides[index(at)];
        at.row == last.row
            || at.col == last.col
            || at.row == first.row && (at.row > 0 || top_is_drawn && top < Line::Thick)
            || at.col == first.col && (at.col > 0 || left_is_drawn && left < Line::Thick)
    };
    let mut reached: Vec<bool> = window.addresses().map(|at| is_rim(&at)).collect();
    let mut unvisited: Vec<Address> = window.addresses().filter(is_rim).collect();
    while let Some(at) = unvisited.pop() {
        for (side, next) in beside(at).into_iter().enumerate().filter(|&(_, next)| window.contains(next)) {
            let line = sides[index(at)][side].max(sides[index(next)][side ^ 1]);
            if line < Line::Thick && !std::mem::replace(&mut reached[index(next)], true) {
                unvisited.push(next);
            }
        }
    }
    window.addresses().filter(|&at| !reached[index(at)]).collect()
}
