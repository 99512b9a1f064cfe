//! Pieces of several cells, and what `covered`, `piece` and `region` come to in terms of picks.

use super::arithmetic::Binary;
use super::{Aggregate, Expr, Leaf, Op, Set, SetOp, Shape, Span};
use crate::grid::{Cell, Offset};
use crate::id::LayerId;
use crate::layer::Placement;
use crate::stencil::Stencil;

/// One way to lay a piece.
#[derive(Clone, Debug)]
pub struct Pose {
    /// The piece's place among those of the rules, from 1.
    pub piece: i64,
    /// Its cells, as seen from the one that it is laid from.
    pub cells: Stencil,
}

/// The pose that each pick lays, from 1 on. There is none if the rules have no pieces.
#[derive(Clone, Debug, Default)]
pub struct Poses(pub Vec<Pose>);

impl Poses {
    /// No pose at all.
    pub const NONE: &Self = &Self(Vec::new());

    /// Adds a piece as it is written, and then each other shape that turns and flips make of it.
    pub fn add(&mut self, cells: &Stencil, turns: bool, flips: bool) {
        let (piece, mut seen) = (self.0.last().map_or(1, |last| last.piece + 1), Vec::new());
        for mirror in [1, -1].into_iter().take(if flips { 2 } else { 1 }) {
            let mut turned = Stencil::of(cells.offsets().map(|at| Offset::new(at.rows, mirror * at.cols)));
            for _ in 0..if turns { 4 } else { 1 } {
                let shape = turned.moved(-turned.offsets().next().unwrap_or(Offset::HERE));
                if !seen.contains(&shape) {
                    self.0.push(Pose { piece, cells: if seen.is_empty() { cells } else { &shape }.clone() });
                    seen.push(shape);
                }
                turned = Stencil::of(turned.offsets().map(|at| Offset::new(at.cols, -at.rows)));
            }
        }
    }

    /// Each pose, after the truth that the cell at hand lays it.
    pub fn laid(&self, span: Span) -> impl DoubleEndedIterator<Item = (Expr, &Pose)> + ExactSizeIterator {
        let pick = move |place: usize| {
            Expr::leaf(Leaf::Pick(LayerId::PICKS), span).binary(Binary::Equal, Expr::int(place as i64 + 1))
        };
        self.0.iter().enumerate().map(move |(place, pose)| (Expr { span, ..pick(place) }, pose))
    }

    /// The sum of `each` over the poses that lie on the cell at hand.
    pub fn over(&self, each: fn(&Pose) -> i64, span: Span) -> Expr {
        let sum = |(is_laid, pose): (Expr, &Pose)| {
            let behind = Set::new(Shape::Where(Set::new(Shape::Stencil(pose.cells.reversed())), is_laid));
            Expr::new(Op::Over(Aggregate::Sum, behind, Expr::int(each(pose))), span)
        };
        balanced(self.laid(span).map(sum).collect(), &|a, b| a.binary(Binary::Add, b)).unwrap_or(Expr::int(0))
    }

    /// The cells of the piece that lies on the cell at hand.
    pub(super) fn region(&self) -> Set {
        let parts = self.laid(Span::default()).flat_map(|(is_laid, pose)| {
            pose.cells.offsets().map(move |at| {
                let from_there =
                    Expr::new(Op::Over(Aggregate::Sum, Set::offsets([-at]), is_laid.clone()), is_laid.span);
                let cells = Set::new(Shape::Stencil(pose.cells.moved(-at)));
                (at, Set::new(Shape::If(from_there.binary(Binary::Greater, Expr::int(0)), cells, Set::offsets([]))))
            })
        });
        let (own, others): (Vec<_>, Vec<_>) = parts.partition(|part| part.0 == Offset::HERE);
        let [own, others] = [own, others].map(|parts| {
            let union = |a, b| Set::new(Shape::Both(SetOp::Union, a, b));
            balanced(parts.into_iter().map(|part| part.1).collect(), &union).unwrap_or(Set::offsets([]))
        });
        // Pieces do not overlap, so a cell that lays one need not look at any other.
        Set::new(Shape::If(Expr::leaf(Leaf::Placed(LayerId::PICKS), Span::default()), own, others))
    }

    /// For each cell, the one from which the piece on it is laid.
    pub fn origins(&self, placement: &Placement) -> Vec<Option<Cell>> {
        let size = placement.placed().size();
        let mut origins = vec![None; size.area()];
        for origin in placement.placed().iter() {
            let pose = self.0.get(placement.pick(origin) as usize - 1);
            let cells = pose.into_iter().flat_map(|pose| pose.cells.around(size, origin));
            cells.for_each(|cell| origins[cell.index()] = Some(origin));
        }
        origins
    }
}

/// `parts` joined in a tree that is as shallow as can be, since evaluation recurses.
fn balanced<T>(mut parts: Vec<T>, join: &impl Fn(T, T) -> T) -> Option<T> {
    if parts.len() <= 1 {
        return parts.pop();
    }
    let later = parts.split_off(parts.len() / 2);
    Some(join(balanced(parts, join)?, balanced(later, join)?))
}
