//! A `reach` that depends on the placement, as a graph whose arcs have conditions; and what the rules ask of it.
//!
//! Each question gets a literal at once, and its meaning only when all are known: the best way to give it depends on
//! the others, and on what the rules say outright.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridproof_models::generic::{Arcs, Condition, Literal};
use gridproof_models::grid::Cell;
use gridproof_models::id::LayerId;
use gridproof_models::lists::Lists;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::formula::{Formula, Term};

pub(super) type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// A part of an expression, by its address, and the askers and entries that it reads.
pub(super) type Use = (usize, Vec<(Cell, u32)>);

#[derive(Default)]
pub(super) struct Floods {
    pub graphs: Vec<Flood>,
    pub tallies: Vec<Tally>,
    /// The graph of each sight.
    pub sights: FxHashMap<Use, usize>,
    /// The tally of each sum, if it is one.
    pub sums: FxHashMap<Use, Option<usize>>,
    /// The questions so far, of which the first `settled` have their meaning.
    pub questions: Map<Question, Literal>,
    pub settled: usize,
    /// The levels that are asked of each total.
    pub levels: FxHashMap<Total, Vec<(i64, Literal)>>,
}

/// The graph of one sight. Its nodes are the cells.
pub(super) struct Flood {
    pub arcs: Arcs,
    /// Whether each arc has a twin that points back, under the same condition.
    pub is_symmetric: bool,
    /// The layer that joins regions, if these are its links.
    pub joins: Option<LayerId>,
    /// What is the same throughout a flood, at each cell; or nothing.
    pub keys: Vec<Term>,
    /// The cells from which the sight may have no value, and when.
    pub hazards: Vec<(Cell, Formula)>,
    /// For some cells, the cells that each may reach, and whether it does.
    pub anchors: FxHashMap<Cell, Map<Cell, Condition>>,
}

/// What a sum over a flood adds up.
#[derive(PartialEq)]
pub(super) struct Tally {
    pub flood: usize,
    /// For each cell, positive weights under conditions. All of them together fit in 32 bits.
    pub weights: Lists<(i64, Condition)>,
    /// Their sum.
    pub most: i64,
}

/// A tally of all that one cell reaches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Total {
    pub tally: usize,
    pub cell: Cell,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// Whether the first cell reaches the second in this flood.
    Reaches(usize, Cell, Cell),
    AtLeast(Total, i64),
    /// Whether a total is less than that of the same tally at another cell.
    Less(Total, Cell),
}

/// What is asked of one tally.
#[derive(Default)]
pub(super) struct Asked {
    pub levels: Vec<(Cell, i64, Literal)>,
    pub less: Vec<(Cell, Cell, Literal)>,
}

impl Tally {
    /// Whether the board alone gives the weights.
    pub fn is_fixed(&self) -> bool {
        self.weights.items().iter().all(|weight| weight.1.is_none())
    }
    /// The weight that a cell has whatever the placement.
    pub fn least(&self, cell: Cell) -> i64 {
        self.weights[cell.index()].iter().filter(|weight| weight.1.is_none()).map(|weight| weight.0).sum()
    }
}

impl Flood {
    pub fn from(&self, cell: Cell) -> impl Iterator<Item = (Cell, Condition)> + Clone {
        self.arcs[cell.index()].iter().map(|&(head, when)| (Cell::new(head as usize), when))
    }

    /// The cells that `first` may reach, itself first, by way of those that are `open`, along a path whose weights add
    /// up to at most `most`.
    pub fn ball(&self, first: Cell, weight: impl Fn(Cell) -> i64, most: i64, open: impl Fn(Cell) -> bool) -> Vec<Cell> {
        // A cell weighs the same from every side, so the first path to it is the lightest.
        let (mut seen, mut pending) =
            (Map::from_iter([(first, ())]), BinaryHeap::from([Reverse((weight(first), first))]));
        while let Some(Reverse((so_far, cell))) = pending.pop() {
            for (next, _) in self.from(cell).filter(|&(next, _)| open(next) && so_far + weight(next) <= most) {
                pending.extend(seen.insert(next, ()).is_none().then(|| Reverse((so_far + weight(next), next))));
            }
        }
        seen.into_keys().collect()
    }
}
