//! Constraints on graphs whose arcs come and go with the variables. Written out, each would take exponentially many
//! clauses, so a solver adds just those that its candidates turn out to break.

use super::literal::Literal;
use crate::lists::Lists;

/// The literal under which something is there; with none, it always is.
pub type Condition = Option<Literal>;

/// For each node, the other ends of its arcs, each with its condition.
pub type Arcs = Lists<(u32, Condition)>;

/// A constraint that is enforced by cuts.
#[derive(Clone, Debug)]
pub enum Lazy {
    /// Some nodes are joined.
    Connected(Connection),
    /// Variables say how much each node reaches.
    Census(Census),
    /// Each arc is there if a path joins its ends. Every arc has a twin, which points back.
    Partition(Arcs),
}

/// Unless one of `unless` holds, the nodes that are in are joined by the arcs between them.
#[derive(Clone, Debug)]
pub struct Connection {
    /// Whether each node is in.
    pub nodes: Vec<Condition>,
    /// The arcs that leave each node.
    pub out: Arcs,
    /// The same arcs, by the nodes that they enter.
    pub into: Arcs,
    /// Whether node 0, which is then always in, must reach all others. If not, every arc has a twin that points back.
    pub is_rooted: bool,
    /// Literals, any of which lifts the constraint.
    pub unless: Vec<Literal>,
}

impl Connection {
    /// The connection of `nodes` by `arcs`, each a tail, a head and a condition, which nothing lifts.
    pub fn new(nodes: Vec<Condition>, arcs: &[(u32, u32, Condition)], is_rooted: bool) -> Self {
        let out = Lists::grouped(nodes.len(), arcs.iter().map(|&(tail, head, when)| (tail as usize, (head, when))));
        let into = Lists::grouped(nodes.len(), arcs.iter().map(|&(tail, head, when)| (head as usize, (tail, when))));
        Self { nodes, out, into, is_rooted, unless: Vec::new() }
    }
}

/// The *total* of a node is the weight of all that it reaches, itself included.
///
/// Clauses beside it must say that a node which meets a level meets those below, and so does one with an arc to it.
#[derive(Clone, Debug)]
pub struct Census {
    /// The arcs that leave each node.
    pub arcs: Arcs,
    /// Whether each has a twin that points back, under the same condition.
    pub is_symmetric: bool,
    /// The weights of each node, all positive.
    pub weights: Lists<(i64, Condition)>,
    /// Some totals, in order.
    pub levels: Vec<i64>,
    /// For each node and level, whether its total is at least that.
    pub meets: Lists<Literal>,
    /// The nodes for which that must be true. At the others it only carries conclusions along.
    pub askers: Vec<usize>,
    /// Two nodes, and whether the total of the first is less than that of the second.
    pub less: Vec<(u32, u32, Literal)>,
}

impl Lazy {
    /// The memory that it takes, in terms of a sum.
    pub fn size(&self) -> usize {
        match self {
            Self::Connected(connection) => connection.nodes.len() + connection.out.items().len(),
            Self::Census(census) => census.arcs.items().len() + census.meets.items().len(),
            Self::Partition(arcs) => arcs.items().len(),
        }
    }
}
