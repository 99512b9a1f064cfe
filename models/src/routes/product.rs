//! The graph of a walk as a product of cells and modes, with no arc written out.
//!
//! A *mode* is a combination of values of the tracked variables. What a step does depends only on the mode and on the
//! [class](super::classes) of the cell that it enters, so one small table holds all moves. A move of any distance goes
//! along a chain of helper nodes, one for each cell passed, so a ray or a group costs one node a cell and not all pairs.

use indexmap::IndexMap;

use super::padding::Padding;
use crate::board::Codes;
use crate::generic::{Arc, Bundle, Bundles, Passage};
use crate::grid::Cell;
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
        Node::new(self.padding.place(cell) * self.pitch + ((mode + 1) * self.lanes - 1) * self.plane)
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
    pub fn tries(&self, passages: &[Passage], tail: Node, mut visit: impl FnMut(Arc, usize, bool)) {
        let ((place, slot), first_arc) = (self.split(tail), tail.index() * self.most_steps);
        let row = self.leaving.map_or(slot, |first| self.classes.get(first + place) * self.slots + slot);
        for (index, step) in self.steps[row].iter().enumerate() {
            let passage = passages[step.first as usize + self.classes.get(place.wrapping_add(step.look))];
            let head = Node(tail.0.wrapping_add_signed(step.distance + passage.distance));
            visit(Arc { head, length: passage.length }, first_arc + index, passage.is_open);
        }
    }

    /// The classes, if they are narrow and all cells have the same steps.
    #[inline(always)]
    pub fn regular(&self) -> Option<&[u8]> {
        if let (Codes::Narrow(classes), None) = (&self.classes, self.leaving) { Some(classes) } else { None }
    }

    /// As [`WalkGraph::fan`](crate::generic::WalkGraph::fan), where the `classes` are regular and the pitch is 1.
    /// Each step is made from many tails in turn, so that all that is known of it stays in registers.
    #[inline(always)]
    pub fn fan(
        &self,
        classes: &[u8],
        passages: &[Passage],
        mut tails: &[Node],
        mut visit: impl FnMut(Node, Arc, bool),
    ) {
        while let Some(&first) = tails.first() {
            let slot = self.split(first).1;
            let origin = slot * self.plane;
            let count = tails.iter().position(|tail| tail.index().wrapping_sub(origin) >= self.plane);
            let family = tails.split_off(..count.unwrap_or(tails.len())).unwrap_or_default();
            for step in &self.steps[slot] {
                let (look, distance, passages) =
                    (step.look.wrapping_sub(origin), step.distance, &passages[step.first as usize..]);
                for &tail in family {
                    let passage = passages[usize::from(classes[tail.index().wrapping_add(look)])];
                    visit(
                        tail,
                        Arc {
                            head: Node(tail.0.wrapping_add_signed(distance + passage.distance)),
                            length: passage.length,
                        },
                        passage.is_open,
                    );
                }
            }
        }
    }

    /// As [`WalkGraph::bundles`](crate::generic::WalkGraph::bundles). A place is that of the class that decides.
    pub fn bundles<'a>(&'a self, passages: &'a [Passage]) -> Option<Bundles<'a>> {
        let (classes, len, mut bundles) = (self.regular()?, self.padding.len(), IndexMap::new());
        for (slot, steps) in self.steps.iter().enumerate() {
            for step in steps {
                let partition = (step.look.wrapping_add(len / 2)) / len;
                let offset = step.look.wrapping_sub(partition * len) as isize;
                let tail = (slot * self.plane) as isize - offset * self.pitch as isize;
                let (head, classes, passages) = (
                    tail + step.distance as isize,
                    &classes[partition * len..][..len],
                    &passages[step.first as usize..],
                );
                let bundle =
                    bundles.entry((step.first, head)).or_insert(Bundle { tails: Vec::new(), head, classes, passages });
                bundle.tails.push(tail);
            }
        }
        let mut bundles: Vec<Bundle> = bundles.into_values().collect();
        bundles.sort_by_key(|bundle| bundle.tails.iter().max().copied());
        Some(Bundles { places: self.padding.inside(), pitch: self.pitch, bundles })
    }
}
