//! A product whose arcs all lead forward, cut into *waves*: slanted lines of cells, between which no arc runs sideways.
//!
//! Along a row, each cell waits for the one before. Along a wave none does, so a step can be made from all its cells
//! at once. Only the last few waves are needed, and they lie in a *window*: for each wave and slot, a run of rows.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::product::{BLOCKED, Product, Step};
use crate::board::Codes;
use crate::clock::{Clock, Expired};
use crate::grid::Offset;
use crate::id::Node;
use crate::lists::Lists;

/// One thing to do to the window. In the order given, all arcs into a node come before any out of it.
#[derive(Debug)]
pub enum Act<'a> {
    /// These entries now stand for nodes that no arc has entered yet.
    Clear(Range<usize>),
    /// This entry is one of the starts.
    Start(usize),
    /// There is an arc from `tail + i` to `head + i` wherever `open[i]` is all ones; elsewhere it is 0.
    Arcs {
        /// The first tail.
        tail: usize,
        /// The first head. The heads and the tails do not overlap.
        head: usize,
        /// The mask.
        open: &'a [i64],
    },
    /// This entry is one of the ends, and all arcs into it have been given.
    End(Node, usize),
}

/// A step of a slot, as it runs across the waves.
#[derive(Debug)]
struct Stride<'a> {
    slot: usize,
    step: &'a Step,
    /// How many waves and rows it leads on, and how many slots before the entry's own part.
    waves: usize,
    rows: usize,
    slots: isize,
    /// If all its open entries lead to one slot: that entry's part, and which of the masks says where they are.
    uniform: Option<(isize, usize)>,
}

/// The waves of a product.
#[derive(Debug)]
pub struct Waves<'a> {
    product: &'a Product,
    /// The cell in row `r` and column `c` is in wave `c + slant * r`.
    slant: usize,
    /// The waves in the window; the empty rows above the first; and the rows in all.
    depth: usize,
    above: usize,
    height: usize,
    /// Those within a cell come last, in the order of their slots.
    strides: Vec<Stride<'a>>,
    /// Partitions, each with a mask for every class.
    masks: IndexSet<(usize, Vec<i64>)>,
}

impl<'a> Waves<'a> {
    pub(super) fn of(product: &'a Product) -> Option<Self> {
        if !product.is_forward || product.leaving.is_some() || product.steps.items().iter().any(|step| step.jumps) {
            return None;
        }
        let turned = |step: &Step| product.padding.turn(step.offset);
        let open = |step: &'a Step| {
            product.entries[step.table()].iter().map(|entry| entry.distance).filter(|&part| part != BLOCKED)
        };
        let steps =
            product.steps.iter().enumerate().flat_map(|(slot, steps)| steps.iter().map(move |step| (slot, step)));
        let steps: Vec<_> = steps.filter(|(_, step)| open(step).next().is_some()).collect();
        let slants = steps
            .iter()
            .map(|(_, step)| turned(step))
            .filter_map(|step| Some((-step.cols).checked_div_euclid(step.rows)? + 1));
        let (slant, mut masks) = (slants.fold(1, i32::max), IndexSet::new());
        let stride = |(slot, step): (usize, &'a Step)| {
            let (Offset { rows, cols }, part) =
                (turned(step), open(step).next().filter(|&part| open(step).all(|other| other == part)));
            let mask =
                || product.entries[step.table()].iter().map(|entry| -i64::from(entry.distance != BLOCKED)).collect();
            let slots = step.distance as isize - product.padding.distance(step.offset) * product.pitch as isize;
            let uniform = part.map(|part| (part as isize, masks.insert_full((product.partition(step), mask())).0));
            Stride { slot, step, waves: (cols + slant * rows) as usize, rows: rows as usize, slots, uniform }
        };
        let mut strides: Vec<Stride> = steps.into_iter().map(stride).collect();
        strides.sort_by_key(|stride| stride.waves == 0);
        let [depth, above] = [|stride: &Stride| stride.waves + 1, |stride: &Stride| stride.rows]
            .map(|reach| strides.iter().map(reach).max());
        let (depth, above) = (depth.unwrap_or(1), above.unwrap_or(0));
        let waves = Self {
            product,
            slant: slant as usize,
            depth,
            above,
            height: above + product.padding.size.rows,
            strides,
            masks,
        };
        // Long leaps against the slant would make the window larger than the graph.
        (waves.window() <= 4 * product.nodes()).then_some(waves)
    }

    /// The number of entries in the window.
    pub fn window(&self) -> usize {
        self.depth * self.product.slots * self.height
    }

    fn entry(&self, wave: usize, slot: usize, row: usize) -> usize {
        (wave % self.depth * self.product.slots + slot) * self.height + self.above + row
    }

    /// The rows that a wave has a cell in.
    fn rows(&self, wave: usize) -> Range<usize> {
        let size = self.product.padding.size;
        (wave + 1).saturating_sub(size.cols).div_ceil(self.slant)..size.rows.min(wave / self.slant + 1)
    }

    /// The nodes of each wave that are in `nodes`, and their entries.
    fn sorted(&self, nodes: &FixedBitSet, waves: usize) -> Lists<(Node, usize)> {
        let locate = |node: Node| {
            let (place, slot) = self.product.split(node);
            let (row, col) = self.product.padding.position(place);
            (col + self.slant * row, (node, self.entry(col + self.slant * row, slot, row)))
        };
        Lists::grouped(waves, Vec::from_iter(nodes.ones().map(Node::new)).into_iter().map(locate))
    }

    /// Goes through the whole graph, with a window whose entries all begin clear. Linear time.
    pub fn run(
        &self,
        [starts, ends]: [&FixedBitSet; 2],
        clock: &Clock,
        mut act: impl FnMut(Act),
    ) -> Result<(), Expired> {
        let (Product { padding, classes, entries, slots, .. }, slant) = (self.product, self.slant);
        let count = padding.size.cols + slant * (padding.size.rows - 1);
        let (starts, ends, mut open) =
            (self.sorted(starts, count), self.sorted(ends, count), vec![Vec::new(); self.masks.len()]);
        for wave in 0..count {
            let (rows, stale) = (self.rows(wave), wave.checked_sub(self.depth).map_or(0..0, |wave| self.rows(wave)));
            clock.tick((rows.len() + 1) * self.strides.len())?;
            (0..*slots).for_each(|slot| {
                act(Act::Clear(self.entry(wave, slot, stale.start)..self.entry(wave, slot, stale.end.max(stale.start))))
            });
            starts[wave].iter().for_each(|&(_, entry)| act(Act::Start(entry)));
            let (origin, pitch) = (padding.margin + wave, padding.width.wrapping_sub(slant));
            let places = rows.clone().map(move |row| origin.wrapping_add(row.wrapping_mul(pitch)));
            for (open, (partition, mask)) in open.iter_mut().zip(&self.masks) {
                open.clear();
                match (classes, *partition, &mask[..]) {
                    (Codes::Narrow(classes), first, mask) => {
                        let classes = &classes[first..];
                        open.extend(places.clone().map(move |place| mask[usize::from(classes[place])]));
                    }
                    (Codes::Wide(classes), first, mask) => {
                        open.extend(places.clone().map(move |place| mask[classes[first + place] as usize]))
                    }
                }
            }
            for stride in self.strides.iter().filter(|_| !rows.is_empty()) {
                let tail = self.entry(wave + self.depth - stride.waves, stride.slot, rows.start) - stride.rows;
                let head =
                    |part: isize| self.entry(wave, stride.slot.wrapping_add_signed(stride.slots + part), rows.start);
                if let Some((part, mask)) = stride.uniform {
                    act(Act::Arcs { tail, head: head(part), open: &open[mask] });
                    continue;
                }
                let (partition, entries) = (self.product.partition(stride.step), &entries[stride.step.table()]);
                let parts = places.clone().map(|place| entries[classes.get(partition + place)].distance).enumerate();
                for (row, part) in parts.filter(|&(_, part)| part != BLOCKED) {
                    act(Act::Arcs { tail: tail + row, head: head(part as isize) + row, open: &[-1] });
                }
            }
            ends[wave].iter().for_each(|&(node, entry)| act(Act::End(node, entry)));
        }
        Ok(())
    }
}
