//! What the conflicts and requirements of a placement amount to.

use std::ops::RangeInclusive;

use super::game::Game;
use crate::cell_set::CellSet;
use crate::error::{ErrorKind, Result};
use crate::expr::column::truths;
use crate::expr::{Expr, Fault, Groups, Set, SetOp, Shape};
use crate::grid::Offset;
use crate::rules::{Decided, Role};
use crate::stencil::Stencil;

impl Game<'_> {
    /// The cells where a decided layer may put one of its `numbers`. With no number, its `on` is not read.
    pub fn open(&self, layer: &Decided, numbers: &RangeInclusive<i64>) -> Result<CellSet, Fault> {
        let size = self.board.size();
        truths(self.env(), &layer.on, &if numbers.is_empty() { CellSet::empty(size) } else { CellSet::full(size) })
    }

    /// The numbers that a decided layer may mark a site with.
    pub fn range(&self, layer: &Decided) -> Result<RangeInclusive<i64>> {
        let [low, high] = layer.range.each_ref().map(|pick| self.constant(pick).map_err(|fault| self.error(&fault)));
        match (low?, high?) {
            (_, high @ ..0) if layer.role == Role::Links => {
                let message = format!("`links` is {high}; expected the most lines between two cells, 0 or more");
                Err(self.rules.error(ErrorKind::Evaluation, layer.range[1].span, message))
            }
            (low @ 1.., high) => Ok(low..=high),
            (low, _) => {
                let message = format!("the lowest pick is {low}; expected at least 1, since 0 means no piece");
                Err(self.rules.error(ErrorKind::Evaluation, layer.range[0].span, message))
            }
        }
    }
}

/// One of the ways in which a cell sees others. `conflict` is their union.
#[derive(Clone, Copy, Debug)]
pub enum ConflictShape<'a> {
    /// At fixed offsets.
    Steps(&'a Stencil),
    /// Along one step, while the cells pass a test that is about them alone. A cell and all it so sees are a clique.
    /// With groups, it sees only the cells of its own.
    Ray(Offset, &'a Expr, Option<&'a Groups>),
    /// Within a group, which is a clique.
    Group(&'a Groups),
    /// In any other way.
    Other(&'a Set),
}

impl<'a> ConflictShape<'a> {
    /// The shapes that `conflict` is the union of.
    pub fn all(conflict: &'a Set) -> Vec<Self> {
        let mut shapes = Vec::new();
        for part in conflict.parts() {
            match &*part.shape {
                Shape::Stencil(stencil) => shapes.extend((!stencil.is_empty()).then_some(Self::Steps(stencil))),
                Shape::Group(groups) => shapes.push(Self::Group(groups)),
                Shape::Ray(..) if let Some(rays) = Self::rays(part, None) => shapes.extend(rays),
                Shape::Both(SetOp::Intersection, seen, own)
                    if let Shape::Group(groups) = &*own.shape
                        && let Some(rays) = Self::rays(seen, Some(groups)) =>
                {
                    shapes.extend(rays)
                }
                // A cell is never in conflict with itself, so taking it out of its own sight changes nothing.
                Shape::Both(SetOp::Difference, seen, own) if *own == Set::offsets([Offset::HERE]) => {
                    shapes.extend(Self::all(seen))
                }
                _ => shapes.push(Self::Other(part)),
            }
        }
        shapes
    }

    fn rays(set: &'a Set, groups: Option<&'a Groups>) -> Option<impl Iterator<Item = Self>> {
        let Shape::Ray(steps, passes) = &*set.shape else { return None };
        let steps = steps.stencil().filter(|_| passes.reads.is_static())?.offsets();
        Some(steps.filter(|&step| step != Offset::HERE).map(move |step| Self::Ray(step, passes, groups)))
    }
}
