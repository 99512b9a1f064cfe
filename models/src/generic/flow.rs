//! Flow: from a source to a sink, or round and round.

use crate::id::Node;

/// A flow network. The source is the last node but one, and the sink the last.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// The number of nodes.
    pub nodes: usize,
    /// Each arc's tail, head and capacity.
    pub arcs: Vec<(Node, Node, i64)>,
}

/// Flow that enters each node as fast as it leaves.
#[derive(Clone, Debug, Default)]
pub struct Circulation {
    /// The number of nodes. Node 0 is the hub, where most flow sets out and comes back.
    pub nodes: usize,
    /// The arcs.
    pub channels: Vec<Channel>,
}

/// An arc of a [`Circulation`].
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    /// Where it begins.
    pub tail: Node,
    /// Where it leads.
    pub head: Node,
    /// The least that must flow along it.
    pub least: i64,
    /// The most that may.
    pub most: i64,
    /// What each unit of that gains.
    pub gain: i64,
}

impl Channel {
    /// The gain of a unit, where nodes have `potentials`. Those cancel round any circle.
    pub fn reduced_gain(&self, potentials: &[i64]) -> i128 {
        i128::from(self.gain) + i128::from(potentials[self.tail]) - i128::from(potentials[self.head])
    }
}
