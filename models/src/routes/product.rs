//! The graph of a walk as a product of cells and modes, with no arc written out.
//!
//! A *mode* is a combination of values of the tracked variables. What a step does depends only on the mode and on the
//! [class](super::classes) of the cell that it enters, so one small table holds all moves. A move of any distance goes
//! along a chain of helper nodes, one for each cell passed, so a ray or a group costs one node a cell and not all pairs.

use std::ops::Range;

use indexmap::IndexMap;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::padding::Padding;
use crate::board::Codes;
use crate::cell_set::CellSet;
use crate::generic::{Arc, Bundle, Bundles, Passage};
use crate::grid::{Cell, Offset};
use crate::id::Node;
use crate::lists::Lists;

/// A cell has a *slot* for each of its nodes: for each mode, a helper for each chain, and then the state itself.
#[derive(Debug)]
pub(super) struct Product {
    pub padding: Padding,
    /// The nodes of one mode, and of one cell.
    pub lanes: usize,
    pub slots: usize,
    /// How far along the nodes it is to the next place, and to the next slot. The nodes of a cell lie side by side if
    /// every arc then leads forward. Otherwise those of a slot do, which a search finds in the cache far more often.
    pub pitch: usize,
    pub plane: usize,
    pub is_forward: bool,
    /// The values of each mode.
    pub modes: Vec<Box<[i64]>>,
    /// The padded classes of the cells, one partition after another.
    pub classes: Codes,
    /// Where in `classes` the partition begins that decides which steps a cell has, if they are not the same for all.
    pub leaving: Option<usize>,
    /// The steps from each slot; with `leaving`, for each class of it in turn.
    pub steps: Lists<Step>,
    pub most_steps: usize,
    pub entries: Vec<Entry>,
    /// What each start, and then each entry of a move, brings to the gathered variables.
    pub brought: Vec<i64>,
    /// Each start, and its place in `brought`.
    pub starts: Vec<(Node, u32)>,
    pub ends: Vec<Node>,
    /// Whether two arcs or chains may stand for one move. That is harmless, except to a count.
    pub repeats: bool,
}

/// One way to leave a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// Added to a cell's place, it gives the place in `classes` that decides.
    pub look: usize,
    /// The entry for class 0, and the number of classes.
    pub first: u32,
    pub classes: u32,
    /// Where on the board it leads.
    pub offset: Offset,
    /// Whether its entries lead along a list of cells, and not to other modes.
    pub jumps: bool,
    /// How far along the nodes it leads, before the entry's own part.
    pub distance: i32,
}

impl Step {
    /// The places of its entries.
    pub fn table(&self) -> Range<usize> {
        self.first as usize..(self.first + self.classes) as usize
    }
}

/// What a step does for one class.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// How much further it leads, or [`BLOCKED`].
    pub distance: i32,
    /// Its place in `brought`, or [`NOTHING`].
    pub effect: u32,
}

pub(super) const BLOCKED: i32 = i32::MIN;
/// The effect of going along a chain.
pub(super) const NOTHING: u32 = u32::MAX;

impl Entry {
    pub fn measured(self, length: i64) -> Passage {
        let is_open = self.distance != BLOCKED;
        Passage { distance: if is_open { self.distance } else { 0 }, is_open, length: if is_open { length } else { 0 } }
    }
}

impl Product {
    pub fn nodes(&self) -> usize {
        self.padding.len() * self.slots
    }

    pub fn node(&self, cell: Cell, mode: usize) -> Node {
        self.state(self.padding.place(cell), mode)
    }

    /// The states of `cells`, in every mode.
    pub fn states(&self, cells: &CellSet) -> Vec<Node> {
        let mut states = Vec::with_capacity(cells.len() * self.modes.len());
        self.padding.places(cells).for_each(|place| {
            for mode in 0..self.modes.len() {
                states.push(self.state(place, mode));
            }
        });
        states
    }

    #[inline(always)]
    fn state(&self, place: usize, mode: usize) -> Node {
        Node::new(place * self.pitch + ((mode + 1) * self.lanes - 1) * self.plane)
    }

    /// The place and the slot of a node.
    #[inline(always)]
    pub fn split(&self, node: Node) -> (usize, usize) {
        let divide = |by: usize| ((node.0 / by as u32) as usize, (node.0 % by as u32) as usize);
        match (self.slots, self.pitch) {
            (1, _) => (node.index(), 0),
            (_, 1) => (divide(self.plane).1, divide(self.plane).0),
            _ => divide(self.pitch),
        }
    }

    #[inline]
    pub fn cell(&self, node: Node) -> Cell {
        self.padding.cell(self.split(node).0)
    }

    /// The tracked values of a node, unless it is a helper.
    #[inline]
    pub fn values(&self, node: Node) -> Option<&[i64]> {
        let slot = self.split(node).1;
        (slot % self.lanes == self.lanes - 1).then(|| &*self.modes[slot / self.lanes])
    }

    /// Whether every arc leads to a higher node.
    pub fn leads_forward(&self) -> bool {
        let mut least = FxHashMap::default();
        self.steps.items().iter().all(|step| {
            let open = || {
                self.entries[step.table()]
                    .iter()
                    .map(|entry| entry.distance)
                    .filter(|&distance| distance != BLOCKED)
                    .min()
            };
            least.entry(step.first).or_insert_with(open).is_none_or(|least| step.distance + least > 0)
        })
    }

    /// As [`WalkGraph::moves`](crate::generic::WalkGraph::moves).
    #[inline(always)]
    pub fn moves(&self, passages: &[Passage], tail: Node, mut visit: impl FnMut(Arc, usize)) {
        let ((place, slot), first_arc) = (self.split(tail), tail.index() * self.most_steps);
        let row = self.leaving.map_or(slot, |first| self.classes.get(first + place) * self.slots + slot);
        for (index, step) in self.steps[row].iter().enumerate() {
            let passage = passages[step.first as usize + self.classes.get(place.wrapping_add(step.look))];
            if passage.is_open {
                let head = Node(tail.0.wrapping_add_signed(step.distance + passage.distance));
                visit(Arc { head, length: passage.length }, first_arc + index);
            }
        }
    }

    /// Where in `classes` the partition begins that decides a step.
    pub fn partition(&self, step: &Step) -> usize {
        step.look.wrapping_add_signed(-self.padding.distance(step.offset))
    }

    /// The arcs in bundles, if the nodes lie in planes and all cells have the same steps. A place is that of the class
    /// that decides, and steps that do the same there share a bundle.
    pub fn bundles<'a>(&'a self, passages: &'a [Passage]) -> Option<Bundles<'a>> {
        let mut bundles = IndexMap::with_hasher(FxBuildHasher);
        for (slot, steps) in self.steps.iter().enumerate().filter(|_| self.pitch == 1 && self.leaving.is_none()) {
            for step in steps {
                let tail = (slot * self.plane) as isize - self.padding.distance(step.offset);
                let (head, passages, first) =
                    (tail + step.distance as isize, &passages[step.table()], self.partition(step));
                // A long table is told from others by its place alone.
                let effects = passages
                    .iter()
                    .map(|passage| passage.is_open.then_some((head + passage.distance as isize, passage.length)));
                let key = if passages.len() <= 256 { Ok(Vec::from_iter(effects)) } else { Err((step.first, head)) };
                let bundle =
                    Bundle { tails: Vec::new(), head, passages, jumps: step.jumps, classes: &self.classes, first };
                bundles.entry((first, key)).or_insert(bundle).tails.push(tail);
            }
        }
        let (plane, places) = (self.padding.len(), self.padding.inside());
        (!bundles.is_empty()).then(|| Bundles { plane, places, bundles: bundles.into_values().collect() })
    }
}
