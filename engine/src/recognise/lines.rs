//! Cliques that cross like rows and columns: the best packing is a matching between them.

use gridproof_models::generic::ConflictGraph;
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;

use super::attempt::{Attempt, pass};
use super::bigraph::Bigraph;
use super::gains;

/// A vertex for each clique, and an edge for each node that gains. A node in fewer than two cliques has vertices of
/// its own after those.
pub(crate) struct Lines {
    pub graph: Bigraph,
    /// The node that each edge is.
    pub nodes: Vec<Node>,
}

impl Lines {
    pub fn of(graph: &ConflictGraph) -> Attempt<Self> {
        let cliques = (0..graph.cliques.len()).filter(|&clique| graph.gaining(clique).nth(1).is_some());
        let members =
            cliques.flat_map(|clique| graph.gaining(clique).map(move |node| (node.index(), Node::new(clique))));
        let mut counts = vec![0u8; graph.gains.len()];
        for (node, _) in members.clone() {
            counts[node] += 1;
            if counts[node] > 2 {
                return Err(pass("a cell lies in more than two lines"));
            }
        }
        let lines = Lists::grouped(graph.gains.len(), members);
        let nodes: Vec<Node> = Node::all(graph.gains.len()).filter(|&node| graph.gains[node] > 0).collect();
        let mut spare = graph.cliques.len()..;
        let mut end = |line: Option<&Node>| line.copied().or_else(|| spare.next().map(Node::new)).unwrap_or_default();
        let edges = nodes.iter().map(|node| [0, 1].map(|side| end(lines[node.index()].get(side)))).collect();
        Ok(Self { graph: Bigraph::of(spare.start, edges).map_err(|_| pass("the lines do not two-colour"))?, nodes })
    }

    /// Lines whose nodes all gain the same, so that any largest matching is best; and that gain for each vertex.
    pub fn even(graph: &ConflictGraph) -> Attempt<(Self, Vec<i64>)> {
        let gain = gains::common(&graph.gains).ok_or_else(|| pass("the gains are not all equal"))?;
        let lines = Self::of(graph)?;
        let weights = vec![gain; lines.graph.is_left.len()];
        Ok((lines, weights))
    }
}
