//! Maximum flow and minimum cut, by Dinic's algorithm.
//!
//! petgraph's `dinics` is the same algorithm, but it allocates a vector of all nodes for every augmenting path.

use gridproof_models::lists::Lists;

use crate::options::{Budget, Spent};

/// A flow network. The source is the last node but one, and the sink the last.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// The number of nodes.
    pub nodes: usize,
    /// Each arc's tail, head and capacity.
    pub arcs: Vec<(u32, u32, i64)>,
}

/// A maximum flow, and the cut that proves it so.
pub(crate) struct Flow {
    /// The flow along each arc.
    pub along: Vec<i64>,
    /// Whether each node is on the source's side of the cut.
    pub near: Vec<bool>,
}

const UNSEEN: u32 = u32::MAX;

/// O(V² E) at worst; does not recurse.
pub(crate) fn maximum(network: &Network, budget: &Budget) -> Result<Flow, Spent> {
    let (source, sink) = (network.nodes - 2, network.nodes - 1);
    // Arc `2 i` is arc `i` of the network, and `2 i + 1` its way back.
    let mut room: Vec<i64> = network.arcs.iter().flat_map(|&(_, _, capacity)| [capacity, 0]).collect();
    let halves =
        network.arcs.iter().zip(0u32..).flat_map(|(&(tail, head, _), arc)| {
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
