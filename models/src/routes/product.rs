//! The graph of a walk as a product of cells and modes, with no arc written out.
//!
//! A *mode* is a combination of values of the tracked variables. What a step does depends only on the mode and on the
//! [class](super::classes) of the cell that it enters, so one small table holds all moves. A move of any distance goes
//! along a chain of helper nodes, one for each cell passed, so a ray or a group costs one node a cell and not all pairs.

use std::ops::Range;

use super::padding::Padding;
use crate::board::Codes;
use crate::generic::Arc;
use crate::grid::Cell;
use crate::id::Node;
use crate::lists::Lists;

/// The nodes of a cell lie side by side: for each mode, a helper for each chain, and then the state itself.
#[derive(Debug)]
pub(super) struct Product {
    pub padding: Padding,
    /// The nodes of one mode, and of one cell.
    pub lanes: usize,
    pub slots: usize,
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
    /// The entry for class 0.
    pub first: u32,
    /// How far along the nodes it leads, before the entry's own part.
    pub distance: i32,
}

impl Step {
    #[inline(always)]
    fn entry<C: Copy + Into<u32>>(self, classes: &[C], entries: &[Measured], place: usize) -> Measured {
        entries[self.first as usize + classes[place.wrapping_add(self.look)].into() as usize]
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

/// An entry with its effect measured. One that is blocked leads no further, and has no length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measured {
    pub distance: i32,
    pub is_open: bool,
    pub length: i64,
}

impl Entry {
    pub fn measured(self, length: i64) -> Measured {
        let is_open = self.distance != BLOCKED;
        Measured {
            distance: if is_open { self.distance } else { 0 },
            is_open,
            length: if is_open { length } else { 0 },
        }
    }
}

impl Product {
    pub fn nodes(&self) -> usize {
        self.padding.len() * self.slots
    }

    pub fn node(&self, cell: Cell, mode: usize) -> Node {
        Node::new(self.padding.place(cell) * self.slots + (mode + 1) * self.lanes - 1)
    }

    #[inline(always)]
    fn split(&self, node: Node) -> (usize, usize) {
        if self.slots == 1 {
            (node.index(), 0)
        } else {
            ((node.0 / self.slots as u32) as usize, (node.0 % self.slots as u32) as usize)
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

    /// The least and the most that an arc leads along the nodes.
    pub fn distances(&self) -> (i64, i64) {
        let mut firsts: Vec<usize> =
            self.steps.items().iter().map(|step| step.first as usize).chain([self.entries.len()]).collect();
        firsts.sort_unstable();
        firsts.dedup();
        let widen = |(least, most): (i64, i64), (low, high): (i64, i64)| (least.min(low), most.max(high));
        let ranges = firsts.array_windows().map(|&[first, next]| {
            let open = self.entries[first..next].iter().filter(|entry| entry.distance != BLOCKED);
            open.map(|entry| (entry.distance.into(), entry.distance.into())).reduce(widen)
        });
        let ranges: Vec<Option<(i64, i64)>> = ranges.collect();
        let steps = self.steps.items().iter().filter_map(|step| {
            let (least, most) = ranges[firsts.partition_point(|&first| first < step.first as usize)]?;
            Some((least + i64::from(step.distance), most + i64::from(step.distance)))
        });
        steps.reduce(widen).unwrap_or((1, 1))
    }

    /// As [`WalkGraph::tries`](crate::generic::WalkGraph::tries).
    #[inline(always)]
    pub fn tries(&self, entries: &[Measured], tail: Node, visit: impl FnMut(Arc, usize, bool)) {
        match &self.classes {
            Codes::Narrow(classes) => self.tries_in(classes, entries, tail, visit),
            Codes::Wide(classes) => self.tries_in(classes, entries, tail, visit),
        }
    }

    #[inline(always)]
    fn tries_in<C: Copy + Into<u32>>(
        &self,
        classes: &[C],
        entries: &[Measured],
        tail: Node,
        mut visit: impl FnMut(Arc, usize, bool),
    ) {
        let ((place, slot), first_arc) = (self.split(tail), tail.index() * self.most_steps);
        let row = self.leaving.map_or(slot, |first| classes[first + place].into() as usize * self.slots + slot);
        for (index, step) in self.steps[row].iter().enumerate() {
            let entry = step.entry(classes, entries, place);
            let head = Node(tail.0.wrapping_add_signed(step.distance + entry.distance));
            visit(Arc { head, length: entry.length }, first_arc + index, entry.is_open);
        }
    }

    /// As [`WalkGraph::sweep`](crate::generic::WalkGraph::sweep), where all cells have the same steps, and their
    /// `classes` are narrow: it runs one flat list of steps at each cell.
    #[inline(always)]
    pub fn sweep(
        &self,
        classes: &[u8],
        entries: &[Measured],
        run: Range<usize>,
        mut visit: impl FnMut(Node, Node, bool),
    ) {
        let steps = self.steps.iter().zip(0..).flat_map(|(steps, slot)| steps.iter().map(move |&step| (slot, step)));
        let (steps, slots): (Vec<(u32, Step)>, _) = (steps.collect(), self.slots);
        for place in run.start / slots..run.end / slots {
            for (slot, step) in &steps {
                let (tail, entry) = ((place * slots) as u32 + slot, step.entry(classes, entries, place));
                visit(Node(tail), Node(tail.wrapping_add_signed(step.distance + entry.distance)), entry.is_open);
            }
        }
    }
}
