//! The lowered model of a board, as a petgraph graph.

use gridproof_engine::Options;
use gridproof_engine::export::{self, Graph, Named};
use gridproof_models::error::{Error, Result};
use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::Effect;
use gridproof_models::id::Node;
use gridproof_models::{grid, limits};
use petgraph::graph::{DiGraph, NodeIndex, UnGraph};

use crate::cells::Cell;
use crate::puzzle::Board;

/// The graph problem that a board's first plain `min` or `max` is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Model {
    /// A walk: the best sum of the edges along a path from the source to the sink. The other nodes are its states.
    Paths {
        /// The graph.
        graph: DiGraph<Vertex, i64>,
        /// The node before every start.
        source: NodeIndex,
        /// The node after every end.
        sink: NodeIndex,
    },
    /// A placement: the nodes of most gain with no edge between them. For a `min`, gains have their signs turned.
    Conflicts(UnGraph<Vertex, ()>),
    /// Blasts: the order of firing that collects most gain, as in [`ReachGraph`](crate::generic::ReachGraph).
    Blasts {
        /// The graph.
        graph: DiGraph<Vertex, Effect>,
        /// The nodes that can be fired at any time.
        starts: Vec<NodeIndex>,
    },
}

/// A node of a [`Model`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vertex {
    /// Its cell and any state, as in `B2 keys=3`.
    pub name: String,
    /// Its cell, unless it is the source or the sink.
    pub cell: Option<Cell>,
    /// What it gains, if the gains are not on the edges.
    pub gain: i64,
}

impl Board {
    /// The model that the board is lowered to, written out in full.
    ///
    /// ```
    /// use gridproof::{Model, Options, Puzzle};
    ///
    /// let board = Puzzle::builtin("knights")?.board("3 K0K K00 0KK")?;
    /// let Model::Conflicts(graph) = board.model(&Options::default())? else { unreachable!() };
    /// assert_eq!((graph.node_count(), graph.edge_count()), (5, 4));
    /// # Ok::<(), gridproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rules lower to no such graph, it is too large, or a limit is reached.
    pub fn model(&self, options: &Options) -> Result<Model> {
        let Named { model, names, .. } = export::graph(&self.game(), options)?;
        let index = |node: Node| NodeIndex::new(node.index());
        let vertices = |cells: Vec<grid::Cell>, gains: Vec<i64>| {
            let gains = gains.into_iter().chain(std::iter::repeat(0));
            names.into_iter().zip(cells).zip(gains).map(|((name, cell), gain)| Vertex {
                name,
                cell: Some(self.outer(cell)),
                gain,
            })
        };
        Ok(match model {
            Graph::Paths(paths, cells, Fold::Sum) => {
                let mut graph = nodes(vertices(cells, Vec::new()));
                let [source, sink] =
                    ["source", "sink"].map(|name| graph.add_node(Vertex { name: name.into(), ..Vertex::default() }));
                graph.extend_with_edges(paths.starts.iter().map(|&(node, length)| (source, index(node), length)));
                graph.extend_with_edges(paths.all_arcs().map(|(tail, arc)| (index(tail), index(arc.head), arc.length)));
                graph.extend_with_edges(paths.ends.iter().map(|&(node, length)| (index(node), sink, length)));
                Model::Paths { graph, source, sink }
            }
            Graph::Paths(..) => return Err(Error::unsupported("the worst step of a route is not a sum of edges")),
            Graph::Conflicts(conflicts, cells) => {
                let cliques = conflicts.cliques.iter();
                limits::within(cliques.map(|clique| clique.len().pow(2) / 2).sum(), limits::EDGES, "conflicts")?;
                let mut pairs = Vec::new();
                for clique in conflicts.cliques.iter() {
                    pairs.extend((0..clique.len()).flat_map(|at| {
                        clique[..at].iter().map(move |&other| (other.min(clique[at]), other.max(clique[at])))
                    }));
                }
                pairs.sort_unstable();
                pairs.dedup();
                let mut graph = nodes(vertices(cells, conflicts.gains));
                graph.extend_with_edges(pairs.into_iter().map(|(a, b)| (index(a), index(b))));
                Model::Conflicts(graph)
            }
            Graph::Blasts(reach) => {
                let mut graph = nodes(vertices(self.board.size().cells().collect(), reach.gains));
                for (lists, effect) in [(&reach.collects, Effect::Collects), (&reach.wastes, Effect::Wastes)] {
                    for (node, others) in lists.iter().enumerate() {
                        others.iter().for_each(|&other| _ = graph.add_edge(NodeIndex::new(node), index(other), effect));
                    }
                }
                Model::Blasts { graph, starts: reach.starts.into_iter().map(index).collect() }
            }
        })
    }
}

fn nodes<E, D: petgraph::EdgeType>(vertices: impl Iterator<Item = Vertex>) -> petgraph::Graph<Vertex, E, D> {
    let mut graph = petgraph::Graph::default();
    vertices.for_each(|vertex| _ = graph.add_node(vertex));
    graph
}
