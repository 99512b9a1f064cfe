//! Choosing nodes that do not conflict.

use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use crate::error::{Error, ErrorKind, Result};
use crate::id::Node;
use crate::lists::Lists;

/// Nodes with gains, and cliques of nodes of which at most one may be chosen. An edge is a clique of two.
#[derive(Clone, Debug, Default)]
pub struct ConflictGraph {
    #[doc(hidden)]
    pub gains: Vec<i64>,
    #[doc(hidden)]
    pub cliques: Lists<Node>,
}

impl ConflictGraph {
    /// The conflicts of any petgraph graph. A node is known by its index there, and one with a loop is never chosen.
    pub fn from_graph<G>(graph: G, gain: impl Fn(G::NodeId) -> i64) -> Self
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable,
    {
        let mut model = Self { gains: vec![0; graph.node_bound()], cliques: Lists::default() };
        graph.node_identifiers().for_each(|node| model.gains[graph.to_index(node)] = gain(node));
        for edge in graph.edge_references() {
            match [edge.source(), edge.target()].map(|node| Node::new(graph.to_index(node))) {
                [a, b] if a == b => model.gains[a] = 0,
                pair => model.cliques.push(pair),
            }
        }
        model
    }

    /// The nodes of a clique that gain anything. The others are never worth choosing.
    #[doc(hidden)]
    pub fn gaining(&self, clique: usize) -> impl Iterator<Item = Node> + Clone {
        self.cliques[clique].iter().copied().filter(|&node| self.gains[node] > 0)
    }

    /// Checks that no flow or price on this graph can overflow.
    #[doc(hidden)]
    pub fn check_gains(&self) -> Result<()> {
        if self.gains.iter().map(|&gain| i128::from(gain.max(0))).sum::<i128>() > (i64::MAX / 4).into() {
            return Err(Error::new(ErrorKind::Evaluation, "the gains add up to more than fits in 62 bits"));
        }
        Ok(())
    }
}
