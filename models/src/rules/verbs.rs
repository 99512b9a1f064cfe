//! The three verbs, with their keys checked.

use std::sync::Arc;

use crate::expr::{Expr, Set, Span};
use crate::id::{LayerId, VarId};
use crate::layer::Domain;

/// What a solution is.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "the rules hold just one")]
pub enum Verb {
    /// A route.
    Walk(Walk),
    /// A placement.
    Place(Place),
    /// A sequence of blasts.
    Blast(Blast),
}

/// The rules of a route.
#[derive(Clone, Debug)]
pub struct Walk {
    /// Whether a route may begin at the cell.
    pub start: Expr,
    /// Where a move may lead.
    pub moves: Set,
    /// Whether the cell may ever be stood on. Whatever else `on` asks of a route is part of `start` and `allow`.
    pub on: Expr,
    /// Whether a walled move is legal all the same.
    pub cross: Expr,
    /// Whether the move is legal, given the new variables.
    pub allow: Expr,
    /// Whether a route may stop here.
    pub end: Expr,
    /// What a move adds to the total.
    pub gain: Expr,
    /// `total`, `steps`, and the state.
    pub vars: Vec<Var>,
    /// How many routes make a solution, if the rules say.
    pub walkers: Option<Walkers>,
    /// The variables that wait for a query's asking cell to be put into them.
    pub contacts: Vec<Contact>,
}

impl Walk {
    /// Every rule but `on` and `moves`.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let updates = self.vars.iter().flat_map(|var| [&var.start, &var.next]);
        [&self.start, &self.cross, &self.allow, &self.end].into_iter().chain(updates)
    }
}

/// Several routes, one after another.
#[derive(Clone, Debug)]
pub struct Walkers {
    /// The fewest and the most.
    pub range: [Expr; 2],
    /// The variable that counts them, the one in hand included.
    pub count: VarId,
}

/// A variable that says whether a route has met an asking cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    /// The variable.
    pub var: VarId,
    /// How many levels out that cell asks.
    pub level: usize,
    /// Whether only starting there counts.
    pub is_start: bool,
}

/// A quantity that a route carries.
#[derive(Clone, Debug, PartialEq)]
pub struct Var {
    /// Its name.
    pub name: Arc<str>,
    /// Its value on the first cell.
    pub start: Expr,
    /// Its value after a move.
    pub next: Expr,
    /// If it is always `total` or `steps` modulo the divisor in `next`: which.
    pub remainder_of: Option<VarId>,
}

/// The rules of a placement.
#[derive(Clone, Debug)]
pub struct Place {
    /// The layers that a placement decides, the pieces first.
    pub decided: Vec<Decided>,
    /// The pieces, if they have several cells.
    pub shapes: Option<Pieces>,
    /// The cells that cannot hold the same piece as this one.
    pub conflict: Set,
    /// What must hold at every cell.
    pub require: Vec<Expr>,
}

/// Pieces of several cells.
#[derive(Clone, Debug)]
pub struct Pieces {
    /// Each as offsets, and where it was written. There is at least one.
    pub shapes: Vec<(Set, Span)>,
    /// Whether they may be turned by right angles.
    pub turns: Expr,
    /// Whether they may be mirrored, left to right.
    pub flips: Expr,
}

impl Place {
    /// The layer of pieces.
    pub fn pieces(&self) -> &Decided {
        &self.decided[LayerId::PICKS]
    }

    /// The layer of the lines between cells, if the rules draw any.
    pub fn links(&self) -> Option<LayerId> {
        self.decided.iter().position(|layer| layer.role == Role::Links).map(LayerId::new)
    }

    /// The layer that marks the links inside a region, if the rules cut the board into regions.
    pub fn joins(&self) -> Option<LayerId> {
        self.decided.iter().position(|layer| matches!(layer.role, Role::Joins { .. })).map(LayerId::new)
    }
}

/// A layer that a placement decides: it marks some sites, each with a number.
#[derive(Clone, Debug)]
pub struct Decided {
    /// What its marks stand for.
    pub role: Role,
    /// Whether two solutions that differ only in this layer are two to someone who reads the answer.
    pub is_shown: bool,
    /// Whether the sites of the cell may be marked.
    pub on: Expr,
    /// The least and the greatest number.
    pub range: [Expr; 2],
}

/// What the marks of a decided layer stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The piece in a cell.
    Pieces,
    /// The number of lines between two cells.
    Links,
    /// That two cells are of one region. Every link inside a region is marked.
    Joins {
        /// Whether each region is a rectangle.
        rectangles: bool,
    },
}

impl Role {
    /// The sites of such a layer.
    pub fn domain(self) -> Domain {
        if self == Self::Pieces { Domain::Cells } else { Domain::Links }
    }
}

/// The rules of a sequence of blasts.
#[derive(Clone, Debug)]
pub struct Blast {
    /// Whether a blast can be set off in the cell before it is cleared.
    pub from: Expr,
    /// The cells that a blast reaches.
    pub clears: Set,
    /// Those of them that score nothing.
    pub wastes: Set,
    /// Whether a blast that reaches the cell clears it.
    pub breaks: Expr,
    /// What the cell scores.
    pub gain: Expr,
}
