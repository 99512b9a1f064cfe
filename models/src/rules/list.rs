//! A list of `[input]`: how its entries are written, and the layers that they give a board.

use crate::board::{Board, Codes, Face, Faces, Kind};
use crate::cell_set::CellSet;
use crate::entry::{Entry, Field};
use crate::grid::{Cell, Size};
use crate::id::LayerId;
use crate::layer::{Domain, Layer, Site};

/// How a list is written.
#[derive(Clone, Debug)]
pub struct List {
    /// The kind of the cells, or of the edges, that it names.
    pub kind: Kind,
    /// The parameter that says how many entries it has. Without one, it goes on to the end.
    pub count: Option<usize>,
    /// Whether that parameter stands just before it.
    pub leads_with_count: bool,
    /// The integers of an entry, in order.
    pub columns: Vec<Column>,
    /// What is written between them.
    pub separator: &'static str,
    /// The names of its own fields.
    pub fields: Vec<String>,
    /// The number of the first row and column.
    pub from: i64,
    /// The layer of its kind and of each entry's place. One for each of its own fields follows.
    pub layer: Layer,
}

/// One integer of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// The row of the first cell (0) or of the other (1).
    Row(usize),
    /// The column, likewise.
    Col(usize),
    /// One of the list's own fields.
    Own(usize),
}

impl List {
    /// Whether an entry is the side between two cells.
    pub fn is_edge(&self) -> bool {
        self.layer.domain == Domain::Links
    }

    /// Whether an entry names a second cell.
    pub fn is_paired(&self) -> bool {
        self.columns.contains(&Column::Row(1))
    }

    /// The layer that holds `field` of the first entry at each site, if one does.
    pub fn layer_of(&self, field: Field) -> Option<Layer> {
        match field {
            Field::Place => Some(self.layer),
            Field::Own(own) => Some(Layer { id: LayerId::new(self.layer.id.index() + 1 + own), ..self.layer }),
            Field::Row2 | Field::Col2 => None,
        }
    }

    /// The integers of `entry`, as they are written.
    pub fn written(&self, entry: &Entry, size: Size) -> impl Iterator<Item = i64> {
        let ends = [entry.cell, entry.other].map(|cell| size.position(cell));
        self.columns.iter().map(move |&column| match column {
            Column::Row(end) => ends[end].0 as i64 + self.from,
            Column::Col(end) => ends[end].1 as i64 + self.from,
            Column::Own(own) => entry.values[own],
        })
    }

    /// `board` with these entries, and their layers. Those of an edge list must each join two neighbours.
    pub(super) fn lay(&self, mut board: Board, entries: Vec<Entry>) -> Board {
        let size = board.size();
        let firsts = if self.is_edge() { first_at_links(&entries, size) } else { first_at_cells(&entries, size) };
        let named = || CellSet::of(size, size.cells().filter(|cell| firsts[cell.index()] != 0));
        let marked = (!self.is_edge()).then(|| (self.kind, named()));
        let narrow = || Codes::Narrow(firsts.iter().map(|&first| first as u8).collect());
        let codes = if entries.len() < 256 { narrow() } else { Codes::Wide(firsts) };
        for field in [Field::Place].into_iter().chain((0..self.fields.len()).map(Field::Own)) {
            let values = entries.iter().enumerate().map(|(index, entry)| entry.read(field, index, size));
            let faces = values.map(|value| Face::BLANK.with(self.kind).with_value(value));
            let palette = [Face::BLANK].into_iter().chain(faces).collect();
            board = board.with_layer(self.layer.domain, Faces { palette, codes: codes.clone() });
        }
        board.with_list(entries, marked)
    }
}

/// For each link, the place of the first entry there, from 1; or 0.
fn first_at_links(entries: &[Entry], size: Size) -> Vec<u32> {
    let mut firsts = vec![0; Domain::Links.planes() * size.area()];
    for (index, entry) in entries.iter().enumerate().rev() {
        let link = Site::link(size, entry.cell, size.offset(entry.cell, entry.other));
        firsts[link.expect("both cells are on the board").index(size)] = index as u32 + 1;
    }
    firsts
}

/// For each cell, the place of the first entry that covers it, from 1; or 0.
///
/// A cell that is taken points onwards, so a rectangle costs its height and the cells that it is the first to cover.
fn first_at_cells(entries: &[Entry], size: Size) -> Vec<u32> {
    let (mut firsts, mut onwards) = (vec![0; size.area()], Vec::from_iter(0..=size.area() as u32));
    for (entry, place) in entries.iter().zip(1..) {
        let [a, b] = [entry.cell, entry.other].map(|cell| size.position(cell));
        for row in a.0.min(b.0)..=a.0.max(b.0) {
            let [mut at, last] = [a.1.min(b.1), a.1.max(b.1)].map(|col| Cell::index(size.cell(row, col)));
            while at <= last {
                let next = onwards[at] as usize;
                if next == at {
                    (firsts[at], onwards[at]) = (place, at as u32 + 1);
                } else {
                    onwards[at] = onwards[next];
                    at = onwards[at] as usize;
                }
            }
        }
    }
    firsts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_belongs_to_the_first_rectangle_that_covers_it() {
        let size = Size { rows: 3, cols: 3 };
        let pairs = || size.cells().flat_map(|cell| size.cells().map(move |other| Entry { other, ..Entry::at(cell) }));
        let covers = |entry: &Entry, cell| {
            let [a, b, (row, col)] = [entry.cell, entry.other, cell].map(|cell| size.position(cell));
            (a.0.min(b.0)..=a.0.max(b.0)).contains(&row) && (a.1.min(b.1)..=a.1.max(b.1)).contains(&col)
        };
        for (skipped, stride) in (0..81).flat_map(|skipped| [5, 7, 11, 26].map(|stride| (skipped, stride))) {
            let entries: Vec<Entry> = pairs().skip(skipped).step_by(stride).collect();
            let first = |cell| entries.iter().position(|entry| covers(entry, cell)).map_or(0, |at| at as u32 + 1);
            assert_eq!(first_at_cells(&entries, size), Vec::from_iter(size.cells().map(first)), "{entries:?}");
        }
    }
}
