//! Maximum flow and minimum cut of a network that is written out.
//!
//! petgraph's `dinics` allocates a vector of all nodes for every augmenting path.

use gridproof_models::generic::Network;
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;

use super::min_cut;
use super::residual::{Heading, Residual, Way};
use crate::options::{Budget, Spent};

/// A maximum flow, and the cut that proves it so.
pub(crate) struct Flow {
    /// The flow along each arc.
    pub along: Vec<i64>,
    /// Whether each node is on the source's side of the cut.
    pub near: Vec<bool>,
}

/// A flow of most value from the source to the sink, and the minimum cut that is nearest to the source.
/// A node's capacity from the source must fit in an `i64`, and so must its capacity to the sink.
///
/// It costs one [`min_cut::saturate`]. An arc that directly follows its reverse shares an edge with it, which is quicker.
pub(crate) fn maximum(network: &Network, budget: &Budget) -> Result<Flow, Spent> {
    by(network, |listed, excess| min_cut::saturate(listed, excess, budget))
}

/// The flow that `saturate` finds, where the arcs of the source and the sink have become excesses and lacks.
fn by(
    network: &Network,
    saturate: impl FnOnce(&mut Listed, &mut [i64]) -> Result<Vec<bool>, Spent>,
) -> Result<Flow, Spent> {
    let (mut excess, mut room) = (vec![0; network.nodes - 2], Vec::new());
    for (role, capacity) in roles(network) {
        match role {
            Role::Feeds(node) => excess[node] += capacity,
            Role::Drains(node) => excess[node] -= capacity,
            Role::Inner(way) if way.id % 2 == 0 => room.extend([capacity, 0]),
            Role::Inner(way) => room[way.id as usize] = capacity,
            Role::Direct | Role::Idle => {}
        }
    }
    let edges = roles(network).filter_map(|(role, _)| match role {
        Role::Inner(way) if way.id % 2 == 0 => Some([way, way.reversed()]),
        _ => None,
    });
    let leaving = Lists::grouped(excess.len(), edges.flatten().map(|way| (way.tail, (way.head as u32, way.id))));
    let mut listed = Listed { leaving, room };
    let mut near = saturate(&mut listed, &mut excess)?;
    near.extend([true, false]);

    // What a node has left over is taken off its arcs from the source, or to the sink.
    let mut unused = |node: usize, sign: i64, capacity: i64| {
        let unused = (sign * excess[node]).clamp(0, capacity);
        excess[node] -= sign * unused;
        unused
    };
    let along = roles(network).map(|(role, capacity)| match role {
        Role::Feeds(node) => capacity - unused(node, 1, capacity),
        Role::Drains(node) => capacity - unused(node, -1, capacity),
        Role::Inner(way) => (capacity - listed.room[way.id as usize]).max(0),
        Role::Direct => capacity,
        Role::Idle => 0,
    });
    Ok(Flow { along: along.collect(), near })
}

/// What an arc is to the flow.
#[derive(Clone, Copy)]
enum Role {
    /// It leads from the source to a node.
    Feeds(usize),
    /// It leads from a node to the sink.
    Drains(usize),
    /// It joins two nodes.
    Inner(Way),
    /// It leads from the source to the sink.
    Direct,
    /// It is a loop, enters the source or leaves the sink.
    Idle,
}

/// The role and the capacity of each arc.
fn roles(network: &Network) -> impl Iterator<Item = (Role, i64)> + Clone {
    let (source, sink) = (Node::new(network.nodes - 2), Node::new(network.nodes - 1));
    let (mut ids, mut single) = (0, None::<(Node, Node, i64)>);
    network.arcs.iter().map(move |&(tail, head, capacity)| {
        let way = |id| Role::Inner(Way { tail: tail.index(), head: head.index(), id });
        let role = match single.take() {
            Some((from, to, back)) if (to, from) == (tail, head) && back.checked_add(capacity).is_some() => {
                way(ids - 1)
            }
            _ if tail == head || tail == sink || head == source => Role::Idle,
            _ if (tail, head) == (source, sink) => Role::Direct,
            _ if tail == source => Role::Feeds(head.index()),
            _ if head == sink => Role::Drains(tail.index()),
            _ => {
                (ids, single) = (ids + 2, Some((tail, head, capacity)));
                way(ids - 2)
            }
        };
        (role, capacity)
    })
}

/// The head and the id of each way from each node, and the room of each id.
struct Listed {
    leaving: Lists<(u32, u32)>,
    room: Vec<i64>,
}

impl Residual for Listed {
    #[inline(always)]
    fn next(&self, node: usize, heading: Heading, cursor: &mut usize) -> Option<Way> {
        let ahead = self.leaving[node][*cursor..].iter().inspect(|_| *cursor += 1);
        let mut ways = ahead.map(|&(head, id)| Way { tail: node, head: head as usize, id });
        ways.find(|way| self.room(way.of_flow(heading)) > 0)
    }

    #[inline(always)]
    fn ways(&self, node: usize, heading: Heading) -> impl Iterator<Item = Way> {
        let ways = self.leaving[node].iter().map(move |&(head, id)| Way { tail: node, head: head as usize, id });
        ways.filter(move |way| self.room(way.of_flow(heading)) > 0)
    }

    #[inline(always)]
    fn room(&self, way: Way) -> i64 {
        self.room[way.id as usize]
    }

    #[inline(always)]
    fn push(&mut self, way: Way, amount: i64) -> bool {
        self.room[way.id as usize] -= amount;
        self.room[way.id as usize ^ 1] += amount;
        self.room(way) == 0
    }

    #[inline(always)]
    fn cost(&self, node: usize) -> usize {
        1 + self.leaving.range(node).len() / 8
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::graph::petgraph;
    use crate::testing::{seeded, unlimited};

    /// Checks that the flow is feasible, and as large as its cut.
    fn check(network: &Network, Flow { along, near }: &Flow, seed: u64) {
        let (mut excess, mut cut) = (vec![0i128; network.nodes], 0);
        for (&(tail, head, capacity), &amount) in network.arcs.iter().zip(along) {
            assert!((0..=capacity).contains(&amount), "seed {seed}");
            excess[tail] -= i128::from(amount);
            excess[head] += i128::from(amount);
            cut += if near[tail] && !near[head] { i128::from(capacity) } else { 0 };
        }
        assert!(near.ends_with(&[true, false]), "seed {seed}");
        assert_eq!(excess, [vec![0; network.nodes - 2], vec![-cut, cut]].concat(), "seed {seed}");
    }

    #[test]
    fn the_cut_is_petgraphs_wherever_the_algorithms_change_over() {
        for (seed, mut rng) in seeded(3000) {
            let (nodes, most) = (rng.random_range(2..40), [2, 9, 1 << 40][seed as usize % 3]);
            let mut network = Network { nodes: nodes as usize, arcs: Vec::new() };
            for _ in 0..rng.random_range(0..4 * nodes) {
                let [tail, head] = [2, 1]
                    .map(|back| Node(if rng.random_bool(0.15) { nodes - back } else { rng.random_range(0..nodes) }));
                network.arcs.push((tail, head, rng.random_range(0..most)));
                network.arcs.extend(rng.random_bool(0.3).then(|| (head, tail, rng.random_range(0..most))));
            }
            let plain = petgraph::flow(&network, &unlimited()).unwrap();
            for most_paths in [0, 3, usize::MAX] {
                let saturate = |listed: &mut Listed, excess: &mut [i64]| {
                    min_cut::saturate_switching(listed, excess, |_, paths| paths >= most_paths, &unlimited())
                };
                let flow = by(&network, saturate).unwrap();
                check(&network, &flow, seed);
                assert_eq!(flow.near, plain.near, "seed {seed}");
            }
        }
    }

    #[test]
    fn capacities_may_be_as_large_as_they_come() {
        for (seed, mut rng) in seeded(1000) {
            let mut network = Network { nodes: 22, arcs: Vec::new() };
            for node in Node::all(20) {
                let other = Node(rng.random_range(0..20));
                let terminal = if rng.random() { (Node(20), node) } else { (node, Node(21)) };
                for (tail, head) in [terminal, (node, other), (other, node)] {
                    network.arcs.push((tail, head, i64::MAX >> rng.random_range(0..3)));
                }
            }
            check(&network, &maximum(&network, &unlimited()).unwrap(), seed);
        }
    }
}
