//! The rooms of a grid: cells that hang together by their sides.

use gridproof_models::grid::{Address, Cell, Size};
use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;

/// The room of each cell, if these pairs are `joined`. Rooms are numbered from 0, in the order of their first cells.
pub(crate) fn numbered(size: Size, joined: impl IntoIterator<Item = (Cell, Cell)>) -> Vec<usize> {
    let (mut sets, mut roots) = (UnionFind::new(size.area()), IndexSet::new());
    joined.into_iter().for_each(|(a, b)| _ = sets.union(a.index(), b.index()));
    sets.into_labeling().into_iter().map(|root| roots.insert_full(root).0).collect()
}

/// The [`numbered`] rooms that a grid of labels makes, or else the first cell that is cut off from its like.
pub(crate) fn labelled(size: Size, labels: &[String]) -> Result<Vec<usize>, usize> {
    // `07` and `7` are one label.
    let mut known = IndexSet::new();
    let labels: Vec<usize> =
        labels.iter().map(|own| known.insert_full(own.parse::<i64>().map_err(|_| own)).0).collect();
    let pairs = size.cells().flat_map(|cell| size.sides(cell).map(move |side| (cell, side)));
    let rooms = numbered(size, pairs.filter(|(a, b)| labels[a.index()] == labels[b.index()]));
    (0..size.area()).find(|&at| rooms[at] != labels[at]).map_or(Ok(rooms), Err)
}

/// The name of the cell at this place in reading order.
pub(crate) fn address(size: Size, at: usize) -> Address {
    Address { row: at / size.cols, col: at % size.cols }
}
