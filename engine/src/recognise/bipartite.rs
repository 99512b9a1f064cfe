//! Conflicts that two-colour: the best packing is what a lightest vertex cover leaves.

use gridproof_models::generic::ConflictGraph;

use super::bigraph::{Bigraph, OddCycle};

/// A vertex for each node, and an edge for each clique with two nodes that gain.
pub(crate) struct Bipartite {
    pub graph: Bigraph,
    /// The gain of each vertex, never negative.
    pub weights: Vec<i64>,
    /// The place among the cliques of each edge.
    pub cliques: Vec<u32>,
}

impl Bipartite {
    pub fn of(graph: &ConflictGraph) -> Result<Self, OddCycle> {
        let (mut edges, mut cliques) = (Vec::new(), Vec::new());
        for clique in 0..graph.cliques.len() {
            let mut nodes = graph.gaining(clique);
            match [nodes.next(), nodes.next(), nodes.next()] {
                [Some(a), Some(b), Some(c)] => return Err(vec![a, b, c]),
                [Some(a), Some(b), None] => edges.push([a, b]),
                _ => continue,
            }
            cliques.push(clique as u32);
        }
        let weights = graph.gains.iter().map(|&gain| gain.max(0)).collect();
        Ok(Self { graph: Bigraph::of(graph.gains.len(), edges)?, weights, cliques })
    }
}
