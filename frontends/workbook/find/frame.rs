//! The thick rectangle that settles a table's edge.

use std::ops::RangeInclusive;

use gridproof_models::grid::{Address, Area};

use super::survey::{REACH, Survey, is_sizeable};
use crate::workbook::block::{cells, widened};

/// The most lines of notes or sentinels that a frame cuts off one side of a block.
const OUTSIDE_FRAME: usize = 2;

impl Survey<'_> {
    pub fn frame(&self, block: Area) -> Option<Area> {
        self.frame_around(block).or_else(|| self.frame_within(block))
    }

    /// The frame round `block`, which may take in blank lines and further blocks.
    fn frame_around(&self, block: Area) -> Option<Area> {
        let (Area { first, last }, reach, sheet) = (block, widened(block, REACH), self.sheet);
        let above = |&row: &usize| row == 0 || sheet.ruled_above(row, block);
        let before = |&col: &usize| col == 0 || sheet.ruled_before(col, block);
        let mut frames = self.frames([
            (reach.first.row..=first.row).rev().filter(above).collect(),
            (reach.first.col..=first.col).rev().filter(before).collect(),
            (last.row..=reach.last.row).filter(|row| above(&(row + 1))).collect(),
            (last.col..=reach.last.col).filter(|col| before(&(col + 1))).collect(),
        ]);
        // The edge of the sheet closes a frame only where the values reach it.
        frames.retain(|&frame| {
            (frame.first.row == first.row || sheet.ruled_above(frame.first.row, frame))
                && (frame.first.col == first.col || sheet.ruled_before(frame.first.col, frame))
        });
        // A larger frame must add values: an empty box beside the table is none of it.
        frames.into_iter().max_by_key(|&frame| (self.count(frame), std::cmp::Reverse(cells(frame))))
    }

    /// A frame that leaves out a line or two of `block`, or a working table below or beside it. A wall across an
    /// unframed table is not one.
    fn frame_within(&self, block: Area) -> Option<Area> {
        let (Area { first, last }, sheet) = (block, self.sheet);
        let ends = |lines: RangeInclusive<usize>, is_ruled: &dyn Fn(&usize) -> bool| {
            lines.clone().rev().take(OUTSIDE_FRAME + 1).chain(lines.filter(is_ruled)).collect()
        };
        let frames = self.frames([
            (first.row..=last.row).take(OUTSIDE_FRAME + 1).collect(),
            (first.col..=last.col).take(OUTSIDE_FRAME + 1).collect(),
            ends(first.row..=last.row, &|row| sheet.ruled_above(row + 1, block)),
            ends(first.col..=last.col, &|col| sheet.ruled_before(col + 1, block)),
        ]);
        // Where a side of the frame runs on past its corner, the line that meets it there is a wall.
        let runs_on = |frame: Area| {
            let below = Address { row: frame.last.row + 1, ..frame.last };
            let beside = Address { col: frame.last.col + 1, ..frame.last };
            block.contains(below) && self.sheet.ruled_before(beside.col, Area::spanning(below, below))
                || block.contains(beside) && self.sheet.ruled_above(below.row, Area::spanning(beside, beside))
        };
        let fits = |&frame: &Area| is_sizeable(frame) && 4 * cells(frame) > cells(block) && !runs_on(frame);
        frames.into_iter().filter(fits).max_by_key(|&frame| cells(frame))
    }

    /// The framed areas whose outermost lines are among the first few given for each side.
    fn frames(&self, mut sides: [Vec<usize>; 4]) -> Vec<Area> {
        sides.iter_mut().for_each(|lines| lines.truncate(5));
        let [tops, lefts, bottoms, rights] = &sides;
        let corners = |rows: &[usize], cols: &[usize]| -> Vec<Address> {
            rows.iter().flat_map(|&row| cols.iter().map(move |&col| Address { row, col })).collect()
        };
        let (firsts, lasts) = (corners(tops, lefts), corners(bottoms, rights));
        let areas = firsts.iter().flat_map(|&first| lasts.iter().map(move |&last| Area::spanning(first, last)));
        areas.filter(|&area| self.sheet.is_framed(area)).collect()
    }
}
