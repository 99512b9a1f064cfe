//! The lines at a table's edge that are none of it: headers, numbering, sentinels and padding.

use std::collections::{BTreeSet, HashSet};

use gridproof_models::grid::Area;

use super::survey::{Survey, heading};
use crate::workbook::block::{Side, bounds, cells};

impl Survey<'_> {
    /// The well-filled table inside `frame`, if blank lines part the two on every side but the sheet's edge.
    pub fn without_padding(&self, frame: Area) -> Option<Area> {
        let inner @ Area { first, last } = bounds(frame.addresses().filter(|&at| !self.sheet.text(at).is_empty()))?;
        let is_padded = (first.row > frame.first.row || first.row == 0)
            && (first.col > frame.first.col || first.col == 0)
            && last.row < frame.last.row
            && last.col < frame.last.col;
        (is_padded && 2 * self.blanks(inner) < cells(inner)).then_some(inner)
    }

    /// An unframed `area` without its header, its row and column numbers, and its sentinels.
    pub fn without_margins(&self, mut area: Area) -> Area {
        if let Some((top, rest)) = Side::Top.split(area) {
            let header = heading(self.sheet, rest, &|_| false).len();
            let is_header = header > 0 && header < top.cols() && self.blanks(area) == top.cols() - header;
            if let Some((left, inner)) = Side::Left.split(rest)
                && !self.typed.contains(&area.first)
                && self.counts_up(left)
                && Side::Left.split(top).is_some_and(|(_, top)| self.counts_up(top))
            {
                area = inner;
            } else if is_header && rest.rows() > 1 {
                area = rest;
            }
        }
        for side in [Side::Top, Side::Left] {
            area = side
                .split(area)
                .filter(|&(line, rest)| self.numbers_a_square(side, line, rest))
                .map_or(area, |parts| parts.1);
        }
        let whole = area;
        for side in Side::ALL.into_iter().filter(|&side| self.is_sentinel(whole, side)) {
            area = side.split(area).map_or(area, |(_, rest)| rest);
        }
        area
    }

    /// Whether `other` is flush with an unframed `area`, across one empty line, and is no copy of it and no labels.
    pub fn is_torn_off(&self, other: Area, area: Area) -> bool {
        let Some(both) = bounds([area.first, area.last, other.first, other.last]) else { return false };
        let is_flush = |along: fn(Area) -> usize, across: fn(Area) -> usize| {
            [across(area), across(other)] == [across(both); 2] && along(area) + 1 + along(other) == along(both)
        };
        (is_flush(Area::rows, Area::cols) || is_flush(Area::cols, Area::rows))
            && cells(other) != cells(area)
            && self.blanks(both) == cells(both) - cells(area) - cells(other)
            && !self.counts_up(other)
            && !self.sheet.is_framed(area)
    }

    fn counts_up(&self, line: Area) -> bool {
        cells(line) > 2 && line.addresses().zip(1..).all(|(at, number)| self.sheet.text(at).parse() == Ok(number))
    }

    /// Whether `line` alone numbers the square `rest`. A table may itself count up, but then its next line does too.
    fn numbers_a_square(&self, side: Side, line: Area, rest: Area) -> bool {
        const LONG: usize = 6;
        let rises =
            |(next, _): (Area, Area)| next.addresses().map(|at| self.sheet.text(at).parse::<i64>().ok()).is_sorted();
        rest.rows() == rest.cols()
            && cells(line) >= LONG
            && self.counts_up(line)
            && !side.split(rest).is_some_and(rises)
    }

    /// Whether the line on one `side` repeats one number that the varied inside of `area` never comes near.
    fn is_sentinel(&self, area: Area, side: Side) -> bool {
        const VARIED: usize = 8;
        let number = |at| self.sheet.text(at).parse::<i64>().ok();
        let Some((line, _)) = side.split(area).filter(|(line, _)| cells(*line) > 4) else { return false };
        let along: HashSet<_> = line.addresses().skip(1).take(cells(line) - 2).map(number).collect();
        let [Some(value)] = Vec::from_iter(along)[..] else { return false };
        let inside = Side::ALL.into_iter().try_fold(area, |area, side| Some(side.split(area)?.1));
        let inside: BTreeSet<i64> = inside.into_iter().flat_map(Area::addresses).filter_map(number).collect();
        let (Some(&least), Some(&most)) = (inside.first(), inside.last()) else { return false };
        let far = value.abs_diff(value.clamp(least, most)) > most.abs_diff(least);
        inside.len() >= VARIED && (far || value <= 0 && least > 0)
    }
}
