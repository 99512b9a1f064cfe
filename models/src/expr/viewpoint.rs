//! Where an expression is evaluated: a cell, the cells that ask about it, and a moment of a route.

use super::leaf::Reply;
use super::reads::Frame;
use crate::ask::Ask;
use crate::grid::Cell;

/// The move in hand.
#[derive(Clone, Copy, Debug)]
pub struct Before<'a> {
    /// The cell left.
    pub from: Cell,
    /// The variables as they were there.
    pub vars: &'a [i64],
    /// Whether the move meets a wall.
    pub walled: bool,
}

/// Where an expression is evaluated. The checker has made sure that it reads only what is set here.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewpoint<'a> {
    /// The cell at hand.
    pub cell: Cell,
    /// The entry at hand, by its place in its list.
    pub entry: u32,
    /// Where the set that this cell is a member of was asked for.
    pub asker: Option<&'a Viewpoint<'a>>,
    /// The variables of the route.
    pub vars: &'a [i64],
    /// A bit for each variable that has no value.
    pub spoiled: u64,
    /// The moves made, the one in hand included. It stands in for `vars[VarId::STEPS]`.
    pub steps: i64,
    /// The move in hand.
    pub before: Option<&'a Before<'a>>,
    /// Whether no move is legal.
    pub stuck: bool,
}

impl<'a> Viewpoint<'a> {
    /// At a cell, and on no route.
    #[inline]
    pub fn at(cell: Cell) -> Self {
        Self { cell, ..Self::default() }
    }

    /// At a member of a set that was asked for here.
    #[inline]
    pub fn member(&'a self, cell: Cell) -> Self {
        Self { cell, asker: Some(self), ..*self }
    }

    /// The query behind `reply`, as asked from here.
    #[inline]
    pub fn ask(&self, reply: Reply) -> Ask {
        let mut askers = std::iter::successors(Some(self), |view| view.asker);
        let [at, outer @ ..]: [_; Ask::LEVELS] =
            std::array::from_fn(|level| askers.next().filter(|_| reply.askers >> level & 1 != 0).map(|view| view.cell));
        Ask { query: reply.query, at, outer }
    }

    /// Calls `read` with the viewpoint that `ask` is asked from.
    #[inline]
    pub fn asking<R>(ask: Ask, read: impl FnOnce(&Viewpoint) -> R) -> R {
        let [at, outer, outermost] = [ask.at, ask.outer[0], ask.outer[1]].map(Option::unwrap_or_default);
        read(&Viewpoint::at(outermost).member(outer).member(at))
    }

    /// At the asking cell, or the moment before.
    #[inline]
    pub fn frame(&self, frame: Frame) -> Self {
        match (frame, self.asker, self.before) {
            (Frame::Asker, Some(asker), _) => *asker,
            (Frame::Previous, _, Some(before)) => {
                Self { cell: before.from, vars: before.vars, steps: self.steps - 1, ..Self::default() }
            }
            _ => unreachable!("the checker admits a frame only where it exists"),
        }
    }
}
