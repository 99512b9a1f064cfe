//! The leaves of an expression: what it reads of the board, a route, a placement or a query.

use std::sync::Arc;

use super::fault::Cause;
use super::reads::Reads;
use super::table::Table;
use crate::board::Kind;
use crate::entry::Field;
use crate::grid::{Address, Offset};
use crate::id::{LayerId, ListId, QueryId, VarId};
use crate::layer::{Domain, Layer};

/// The reply to a query, as an expression reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The query.
    pub query: QueryId,
    /// The cells that it depends on, as in [`Reads::cells`].
    pub askers: u8,
    /// Whether it is a count, which may be of any size.
    pub counts: bool,
}

/// Something that is read, and not worked out from operands.
#[derive(Clone, Debug, PartialEq)]
pub enum Leaf {
    /// A parameter of the board.
    Param(usize),
    /// Whether it has a value.
    HasParam(usize),
    /// The number of rows.
    Rows,
    /// The number of columns.
    Cols,
    /// The cell's row, from 1.
    Row,
    /// The cell's column, from 1.
    Col,
    /// The value that a given layer has at the cell, or at the link that the move in hand crosses.
    Value(Layer),
    /// Whether it is of a kind there.
    Is(Layer, Kind),
    /// A field of the entry at hand, which is of this list.
    Field(ListId, Field),
    /// Whatever a table holds for the cell's face.
    Lookup(Arc<Table>),
    /// Whether the cell has this name.
    Named(Address),
    /// Whether a wall or the edge is on one side of the cell.
    Closed(Offset),
    /// A variable of the route.
    Var(VarId),
    /// Whether the route has landed on the cell.
    Visited,
    /// The cell's place among those that are [watched](super::Watch), from 1; or 0.
    Watched,
    /// Whether the move in hand meets a wall.
    Walled,
    /// Whether no move is legal.
    Stuck,
    /// Whether a decided layer marks the cell.
    Placed(LayerId),
    /// The number that it marks it with, or 0.
    Pick(LayerId),
    /// The number that a decided layer puts on the link at one side of the cell, or 0.
    Link(LayerId, Offset),
    /// Whether a piece of several cells lies on the cell. Binding spells it out in picks.
    Covered,
    /// Which of the rules' pieces that is, or 0. Likewise.
    Piece,
    /// The result of a query.
    Query(Reply),
    /// An error, if it is ever evaluated.
    Fail(Cause),
}

impl Leaf {
    pub(super) fn reads(&self) -> Reads {
        let face = |layer: LayerId| Reads { cells: 1, layers: 1 << layer.0, ..Reads::NOTHING };
        match *self {
            Self::Param(_) | Self::HasParam(_) | Self::Rows | Self::Cols => Reads::NOTHING,
            Self::Value(layer) | Self::Is(layer, _) => match layer.domain {
                Domain::Cells => face(layer.id),
                Domain::Links => Reads { moves: true, ..Reads::PLACE },
            },
            Self::Lookup(ref table) => face(table.layer),
            Self::Row | Self::Col | Self::Named(_) | Self::Closed(_) | Self::Watched | Self::Fail(_) => Reads::PLACE,
            Self::Field(..) => Reads { entry: true, ..Reads::PLACE },
            Self::Visited => Reads { vars: 1 << VarId::VISITED.0, ..Reads::PLACE },
            Self::Var(var) => Reads { vars: 1 << var.0, ..Reads::NOTHING },
            Self::Walled | Self::Stuck => Reads { moves: true, ..Reads::NOTHING },
            Self::Placed(_) | Self::Pick(_) | Self::Link(..) | Self::Covered | Self::Piece => {
                Reads { picks: true, ..Reads::PLACE }
            }
            Self::Query(Reply { askers, .. }) => {
                Reads { queries: true, cells: askers.into(), geometry: askers != 0, ..Reads::NOTHING }
            }
        }
    }

    pub(super) fn is_truth(&self) -> bool {
        matches!(
            self,
            Self::Is(..)
                | Self::Named(_)
                | Self::Closed(_)
                | Self::Walled
                | Self::Stuck
                | Self::Placed(_)
                | Self::Visited
        ) || matches!(self, Self::HasParam(_) | Self::Covered)
            || matches!(self, Self::Lookup(table) if table.range.0 >= 0 && table.range.1 <= 1)
    }
}
