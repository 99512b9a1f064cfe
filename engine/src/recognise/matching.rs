//! Pieces that each take two of some things, all for the same gain: dominoes take two cells. The most are a matching.

use gridproof_models::generic::ConflictGraph;
use gridproof_models::id::Node;
use gridproof_models::quadratic::Program;

use super::attempt::{Attempt, pass};

/// The program as conflicts: a node for each variable, and a clique for each row.
pub(crate) fn of(program: &Program) -> Attempt<ConflictGraph> {
    let only_excludes = program.limits.iter().all(|&limit| limit == 1)
        && program.rows.items().iter().all(|term| term.1 == 1)
        && program.allows.iter().all(|allows| allows[0]);
    if !only_excludes || !program.products.is_empty() {
        return Err(pass("the rules do more than keep pieces apart"));
    }
    Ok(ConflictGraph {
        gains: program
            .gains
            .iter()
            .zip(&program.allows)
            .map(|(&gain, allows)| if allows[1] { gain } else { 0 })
            .collect(),
        cliques: program.rows.iter().map(|row| row.iter().map(|term| Node(term.0))).collect(),
    })
}
