//! The ways to make a board simpler. Each leaves it strictly simpler, so shrinking ends.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use gridproof_models::board::Face;
use gridproof_models::entry::Entry;
use gridproof_models::grid::{Cell, Size};

use super::part_edit::{self, PartEdit};
use crate::lab::generate::{Draft, Generator, Vocabulary, lower, plainest};

/// The most pieces that a side, or the cells, are cut into. A board that stays larger is not polished cell by cell.
const MOST_PIECES: usize = 1024;

#[derive(Clone, Debug)]
pub(super) enum Edit {
    /// Drops these rows and these columns.
    Cut(Range<usize>, Range<usize>),
    /// Gives a parameter a value.
    Param(usize, i64),
    /// Removes the walls on the right (0) or below (1) these cells.
    Open(Range<usize>, usize),
    /// Gives each of these cells the plainest face that is plainer than its own.
    Clear(Range<usize>),
    Face(usize, Face),
    /// The same as `Clear`, for every cell with this value. A key goes only with its door.
    Purge(i64),
    /// Drops these entries of a list.
    Drop(usize, Range<usize>),
    /// Puts a simpler entry at this place of a list.
    Entry(usize, usize, Entry),
    /// Changes one part.
    Part(usize, PartEdit),
}

/// `0..length` whole, then in halves, then in quarters, and so on.
pub(super) fn pieces(length: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let widths = std::iter::successors(Some(length), |&width| (width > 1).then(|| width.div_ceil(2)));
    let cut = move |width: usize| (0..length).step_by(width).map(move |start| start..length.min(start + width));
    widths.take_while(move |width| length / width <= MOST_PIECES).flat_map(cut)
}

/// The edits to try, the boldest first. None takes a size, a parameter or a value out of the generator's ranges.
pub(super) fn edits(generator: &Generator, draft: &Draft) -> Vec<Edit> {
    let (ranges, area) = (&generator.ranges, draft.size.area());
    let mut edits = cuts(generator, draft.size);
    for (list, entries) in draft.lists.iter().enumerate().filter(|(_, entries)| !entries.is_empty()) {
        edits.extend(pieces(entries.len()).map(|some| Edit::Drop(list, some)));
        for (at, entry) in entries.iter().enumerate().take(MOST_PIECES) {
            edits.extend(simpler(generator, list, entry).into_iter().map(|entry| Edit::Entry(list, at, entry)));
        }
    }
    for (part, tokens) in draft.parts.iter().enumerate().filter(|(_, tokens)| !tokens.is_empty()) {
        let own = part_edit::edits(&generator.puzzle.rules, draft, part, pieces(tokens.len()));
        edits.extend(own.into_iter().map(|edit| Edit::Part(part, edit)));
    }
    for (param, (range, &value)) in ranges.params.iter().zip(&draft.params).enumerate() {
        let is_free = !generator.puzzle.rules.layout.is_count(param) && !draft.unset.contains(&param);
        let values = range.iter().filter(|_| is_free).flat_map(|range| lower(value, plainest(range)));
        edits.extend(values.map(|value| Edit::Param(param, value)));
    }
    for side in 0..2 {
        let walled = pieces(area).filter(|cells| draft.walls[cells.clone()].iter().any(|walls| walls[side]));
        edits.extend(walled.map(|cells| Edit::Open(cells, side)));
    }
    let values = BTreeSet::from_iter(draft.faces.iter().filter_map(|face| face.value()));
    let can_clear = |face: &Face| !generator.repertoire.plainer(*face).is_empty();
    let is_held = |&&value: &&i64| draft.faces.iter().any(|face| face.value() == Some(value) && can_clear(face));
    edits.extend(values.iter().rev().take(8).filter(is_held).map(|&value| Edit::Purge(value)));
    for cells in pieces(area) {
        match draft.faces[cells.clone()] {
            [face] => {
                edits.extend(generator.repertoire.plainer(face).into_iter().map(|face| Edit::Face(cells.start, face)))
            }
            ref faces => edits.extend(faces.iter().any(can_clear).then_some(Edit::Clear(cells))),
        }
    }
    // A board that loses its mistake to every bold cut may keep it once half of its cells are plain.
    edits.sort_by_key(|edit| {
        Reverse(match edit {
            Edit::Cut(rows, cols) => 4 * (area - (draft.size.rows - rows.len()) * (draft.size.cols - cols.len())),
            Edit::Open(cells, _) | Edit::Clear(cells) => cells.len(),
            Edit::Param(..) | Edit::Purge(_) | Edit::Drop(..) => area / 4,
            Edit::Face(..) | Edit::Entry(..) | Edit::Part(..) => 1,
        })
    });
    edits
}

/// `entry` with its rectangle shrunk to a corner, or with one field plainer.
fn simpler(generator: &Generator, list: usize, entry: &Entry) -> Vec<Entry> {
    let is_rectangle = entry.cell != entry.other && !generator.puzzle.rules.layout.lists[list].is_edge();
    let corners = [entry.cell, entry.other].into_iter().filter(|_| is_rectangle);
    let mut simpler: Vec<Entry> = corners.map(|cell| Entry { cell, other: cell, ..entry.clone() }).collect();
    for (field, range) in generator.ranges.fields[list].iter().enumerate() {
        simpler.extend(lower(entry.values[field], plainest(range)).into_iter().map(|value| {
            let mut entry = entry.clone();
            entry.values[field] = value;
            entry
        }));
    }
    simpler
}

fn cuts(generator: &Generator, size: Size) -> Vec<Edit> {
    /// On a board no wider than this, every row is tried with every column.
    const SMALL: usize = 8;
    let (ranges, layout) = (&generator.ranges, &generator.puzzle.rules.layout);
    let spare = |extent: usize, least: i64| pieces(extent).filter(move |cut| (extent - cut.len()) as i64 >= least);
    let (rows, cols) = (spare(size.rows, *ranges.rows.start()), spare(size.cols, *ranges.cols().start()));
    let mut cuts = Vec::new();
    if layout.rows.is_none() || layout.rows != layout.cols {
        cuts.extend(rows.clone().map(|rows| (rows, 0..0)).chain(cols.map(|cols| (0..0, cols))));
    }
    // A board that must stay square loses as many columns as rows.
    for rows in rows.filter(|rows| size.rows == size.cols && (size.cols - rows.len()) as i64 >= *ranges.cols().start())
    {
        let last = size.cols - rows.len();
        let starts = (0..=last).filter(|start| size.cols <= SMALL || [0, rows.start, last].contains(start));
        cuts.extend(starts.map(|start| (rows.clone(), start..start + rows.len())));
    }
    let left = |(rows, cols): &(Range<usize>, Range<usize>)| (size.rows - rows.len()) * (size.cols - cols.len());
    cuts.sort_by_key(left);
    cuts.into_iter().map(|(rows, cols)| Edit::Cut(rows, cols)).collect()
}

impl Edit {
    /// The simpler draft, unless the edit would tear a room apart.
    pub fn apply(&self, generator: &Generator, draft: &Draft) -> Option<Draft> {
        let (rules, mut draft) = (&generator.puzzle.rules, draft.clone());
        let clear = |face: &mut Face| *face = generator.repertoire.plainer(*face).first().copied().unwrap_or(*face);
        match self {
            Self::Cut(rows, cols) => {
                let old = draft.size;
                let is_kept = |at: &usize| !rows.contains(&(at / old.cols)) && !cols.contains(&(at % old.cols));
                draft.faces = (0..old.area()).filter(is_kept).map(|at| draft.faces[at]).collect();
                draft.walls = (0..old.area()).filter(is_kept).map(|at| draft.walls[at]).collect();
                let size = Size { rows: old.rows - rows.len(), cols: old.cols - cols.len() };
                let closed_up = |at: usize, cut: &Range<usize>| if at < cut.start { at } else { at - cut.len() };
                let moved = |cell: Cell| {
                    let (row, col) = old.position(cell);
                    is_kept(&cell.index()).then(|| size.cell(closed_up(row, rows), closed_up(col, cols)))
                };
                let kept = |entry: Entry| Some(Entry { cell: moved(entry.cell)?, other: moved(entry.other)?, ..entry });
                draft.lists = draft.lists.into_iter().map(|list| list.into_iter().filter_map(kept).collect()).collect();
                for (part, tokens) in rules.layout.parts.iter().zip(&mut draft.parts) {
                    *tokens = part_edit::cut(part.form, tokens, [rows, cols], [old, size])?;
                }
                draft.size = size;
            }
            Self::Param(param, value) => draft.params[*param] = *value,
            Self::Open(cells, side) => draft.walls[cells.clone()].iter_mut().for_each(|walls| walls[*side] = false),
            Self::Clear(cells) => draft.faces[cells.clone()].iter_mut().for_each(clear),
            Self::Purge(value) => draft.faces.iter_mut().filter(|face| face.value() == Some(*value)).for_each(clear),
            Self::Face(at, face) => draft.faces[*at] = *face,
            Self::Drop(list, some) => drop(draft.lists[*list].drain(some.clone())),
            Self::Entry(list, at, entry) => draft.lists[*list][*at] = entry.clone(),
            Self::Part(part, edit) => {
                edit.apply(&Vocabulary::of(rules, &rules.layout.parts[*part], draft.size), &mut draft.parts[*part]);
            }
        }
        Some(draft)
    }
}
