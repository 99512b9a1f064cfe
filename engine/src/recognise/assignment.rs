//! Lines with any gains: the best packing is a matching of most weight.

use gridproof_models::generic::ConflictGraph;

use super::attempt::Attempt;
use super::lines::Lines;

/// The lines, and the weight of each edge between them.
pub(crate) fn of(graph: &ConflictGraph) -> Attempt<(Lines, Vec<i64>)> {
    let lines = Lines::of(graph)?;
    let weights = lines.nodes.iter().map(|&node| graph.gains[node]).collect();
    Ok((lines, weights))
}
