//! The tables of a product as they are drawn up, and how they are laid out over the board.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::classes::Classes;
use super::hindrance::{Hindrance, SPARSE};
use super::padding::Padding;
use super::product::{BLOCKED, Entry, Product, Step};
use crate::board::Codes;
use crate::expr::Expr;
use crate::grid::{Offset, Size};

/// A step before the padding and the number of modes are known.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub offset: Offset,
    pub partition: usize,
    pub first: usize,
    /// The lanes that it moves by.
    pub lanes: isize,
}

/// A product, before it is known how far apart its nodes lie.
#[derive(Default)]
pub(super) struct Tables<'a> {
    pub lanes: usize,
    pub modes: IndexSet<Box<[i64]>, FxBuildHasher>,
    /// Each with the features and the step that it is by.
    pub partitions: Vec<(Classes<'a>, Vec<Expr>, Option<Offset>)>,
    /// Their distances are in slots.
    pub entries: Vec<Entry>,
    /// The entries that lead along a list, each with its step; and the partitions that decide them.
    pub jumps: Vec<(usize, Offset)>,
    pub lists: Vec<usize>,
    pub brought: Vec<i64>,
}

impl Tables<'_> {
    /// Lays the tables out over the padded board. The starts and ends are left for the caller.
    pub fn assemble(
        self,
        size: Size,
        rows: &[Vec<Draft>],
        leaving: Option<usize>,
        repeats: bool,
        room: usize,
    ) -> Result<Product, Hindrance> {
        let padding = Padding::new(size, rows.iter().flatten().map(|draft| draft.offset));
        let slots = (self.modes.len() * self.lanes).max(1);
        if padding.len().saturating_mul(slots) > room.saturating_mul(2).min(i32::MAX as usize / 2) {
            return Err(SPARSE);
        }
        let is_narrow = self.partitions.iter().all(|partition| partition.0.samples.len() < 256);
        let mut classes = if is_narrow { Codes::Narrow(Vec::new()) } else { Codes::Wide(Vec::new()) };
        // Partitions by the grid's own faces are all the same, and share one array.
        let (mut firsts, mut by_face) = (Vec::new(), None);
        for (Classes { codes, samples }, ..) in &self.partitions {
            let is_by_face = matches!(codes, Cow::Borrowed(_));
            firsts.push(if is_by_face { *by_face.get_or_insert(classes.len()) } else { classes.len() });
            if firsts.last() != Some(&classes.len()) {
                continue;
            }
            match (&mut classes, &**codes) {
                (Codes::Narrow(all), Codes::Narrow(codes)) => {
                    padding.extend(all, codes, samples.len() as u8, |code| code)
                }
                (Codes::Wide(all), Codes::Narrow(codes)) => padding.extend(all, codes, samples.len() as u32, u32::from),
                (Codes::Wide(all), Codes::Wide(codes)) => padding.extend(all, codes, samples.len() as u32, |code| code),
                (Codes::Narrow(_), Codes::Wide(_)) => unreachable!("few classes have narrow codes"),
            }
        }
        let lay = |product: &mut Product, pitch: usize, plane: usize| {
            let (along, across) =
                (|offset| (padding.distance(offset) * pitch as isize) as i32, |slots: i32| slots * plane as i32);
            let step = |draft: &Draft| Step {
                look: firsts[draft.partition].wrapping_add_signed(padding.distance(draft.offset)),
                first: draft.first as u32,
                classes: self.partitions[draft.partition].0.samples.len() as u32 + 1,
                offset: draft.offset,
                jumps: self.lists.contains(&draft.partition),
                distance: along(draft.offset) + across(draft.lanes as i32),
            };
            let entry = |&entry: &Entry| {
                if entry.distance == BLOCKED { entry } else { Entry { distance: across(entry.distance), ..entry } }
            };
            (product.pitch, product.plane) = (pitch, plane);
            product.steps = rows.iter().map(|row| row.iter().map(step)).collect();
            product.entries = self.entries.iter().map(entry).collect();
            self.jumps.iter().for_each(|&(entry, step)| product.entries[entry].distance = along(step));
        };
        let mut product = Product {
            padding,
            pitch: 0,
            plane: 0,
            is_forward: false,
            lanes: self.lanes,
            slots,
            modes: self.modes.into_iter().collect(),
            classes,
            leaving: leaving.map(|partition| firsts[partition]),
            steps: Default::default(),
            most_steps: rows.iter().map(Vec::len).max().unwrap_or(0),
            entries: Vec::new(),
            brought: self.brought,
            starts: Vec::new(),
            ends: Vec::new(),
            repeats,
        };
        lay(&mut product, slots, 1);
        product.is_forward = product.leads_forward();
        if !product.is_forward {
            lay(&mut product, 1, padding.len());
        }
        Ok(product)
    }
}
