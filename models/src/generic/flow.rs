//! Flow from a source to a sink.

use crate::id::Node;

/// A flow network. The source is the last node but one, and the sink the last.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// The number of nodes.
    pub nodes: usize,
    /// Each arc's tail, head and capacity.
    pub arcs: Vec<(Node, Node, i64)>,
}
