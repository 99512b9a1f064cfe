//! Maximum flow and minimum cut, by Dinic's algorithm.
//!
//! petgraph's `dinics` is the same algorithm, but it allocates a vector of all nodes for every augmenting path.

use gridproof_models::generic::Network;
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;

use crate::options::{Budget, Spent};

/// A maximum flow, and the cut that proves it so.
pub(crate) struct Flow {
    /// The flow along each arc.
    pub along: Vec<i64>,
    /// Whether each node is on the source's side of the cut.
    pub near: Vec<bool>,
}

const UNSEEN: u32 = u32::MAX;

/// A flow of most value from the source to the sink. O(V² E) at worst; does not recurse.
pub(crate) fn maximum(network: &Network, budget: &Budget) -> Result<Flow, Spent> {
    let (source, sink) = (network.nodes - 2, network.nodes - 1);
    // Arc `2 i` is arc `i` of the network, and `2 i + 1` its way back.
    let mut room: Vec<i64> = network.arcs.iter().flat_map(|&(_, _, capacity)| [capacity, 0]).collect();
    let halves = network.arcs.iter().zip(0u32..).flat_map(|(&(Node(tail), Node(head), _), arc)| {
        [(tail as usize, (head, 2 * arc)), (head as usize, (tail, 2 * arc + 1))]
    });
    let leaving = Lists::grouped(network.nodes, halves);
    let mut level = vec![UNSEEN; network.nodes];
    loop {
        budget.check()?;
        level.fill(UNSEEN);
        level[source] = 0;
        let mut queue = std::collections::VecDeque::from([source]);
        while let Some(node) = queue.pop_front().filter(|&node| node != sink) {
            for &(head, arc) in &leaving[node] {
                if room[arc as usize] > 0 && level[head as usize] == UNSEEN {
                    level[head as usize] = level[node] + 1;
                    queue.push_back(head as usize);
                }
            }
        }
        if level[sink] == UNSEEN {
            let along = room.iter().skip(1).step_by(2).copied().collect();
            return Ok(Flow { along, near: level.iter().map(|&level| level != UNSEEN).collect() });
        }
        let (mut tried, mut path, mut node) = (vec![0; network.nodes], Vec::<(usize, usize)>::new(), source);
        loop {
            budget.tick(1)?;
            if node == sink {
                let amount = path.iter().map(|&(_, arc)| room[arc]).min().unwrap_or(0);
                for &(_, arc) in &path {
                    (room[arc], room[arc ^ 1]) = (room[arc] - amount, room[arc ^ 1] + amount);
                }
                let full = path.iter().position(|&(_, arc)| room[arc] == 0).unwrap_or(0);
                node = path[full].0;
                path.truncate(full);
            }
            match leaving[node].get(tried[node]) {
                Some(&(head, arc)) if room[arc as usize] > 0 && level[head as usize] == level[node] + 1 => {
                    path.push((node, arc as usize));
                    node = head as usize;
                }
                Some(_) => tried[node] += 1,
                None => {
                    let Some((tail, _)) = path.pop() else { break };
                    level[node] = UNSEEN;
                    node = tail;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{seeded, unlimited};

    #[test]
    fn the_flow_is_feasible_and_as_large_as_its_cut() {
        for (seed, mut rng) in seeded(300) {
            let mut arc = || (Node(rng.random_range(0..6)), Node(rng.random_range(0..6)), rng.random_range(0..9));
            let network = Network { nodes: 6, arcs: (0..14).map(|_| arc()).collect() };
            let Flow { along, near } = maximum(&network, &unlimited()).unwrap();
            let (mut excess, mut cut) = (vec![0; 6], 0);
            for (&(tail, head, capacity), amount) in network.arcs.iter().zip(along) {
                assert!((0..=capacity).contains(&amount), "seed {seed}");
                excess[tail] -= amount;
                excess[head] += amount;
                cut += if near[tail] && !near[head] { capacity } else { 0 };
            }
            assert!(near[4] && !near[5], "seed {seed}");
            assert_eq!(excess, [0, 0, 0, 0, -cut, cut], "seed {seed}");
        }
    }
}
