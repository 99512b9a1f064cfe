//! Every size past which input is refused. `docs/limits.md` lists the same figures for users.

use crate::error::{Error, ErrorKind, Result};

/// Cells on one board.
pub const CELLS: usize = 30_000_000;
/// Entries in one list.
pub const ENTRIES: usize = 10_000_000;
/// Edges, or terms of constraints, in a model that is written out in full.
pub const EDGES: usize = 40_000_000;
/// Variables in a linear model.
pub const VARIABLES: usize = 2_000_000;
/// States that a search may hold, unless the caller sets another limit.
pub const STATES: usize = 4_000_000;
/// Numbers in the log of a search, from which a proof is made; and in all the solutions that a proof lists.
pub const PROOF: usize = 40_000_000;
/// Cells in all pieces together, each turn and flip counted; and the size of any number in a piece's shape.
pub const PIECE: usize = 1000;
/// Bytes in one rules file.
pub const RULES_BYTES: usize = 1 << 20;
/// Nesting of an expression, with every `let` written out. Evaluation recurses this deep and no deeper.
pub const DEPTH: usize = 100;
/// Nodes in all expressions of a rules file, with every `let` written out.
pub const NODES: usize = 100_000;
/// Files in a chain of `extends`.
pub const EXTENDS: usize = 16;
/// Kinds of cell, and separately state variables, in a rules file: each is a bit of a machine word.
pub const NAMES: usize = 60;
/// Bytes in a board file or a saved result.
pub const INPUT_BYTES: usize = 700 << 20;
/// Bytes in a workbook, once unpacked.
pub const WORKBOOK_BYTES: usize = 100 << 20;

/// Refuses `count` of `what` if that is more than `limit`.
pub fn within(count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::new(ErrorKind::TooLarge, format!("too many {what}: {count} or more, and the limit is {limit}")))
}
