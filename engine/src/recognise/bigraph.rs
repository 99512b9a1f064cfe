//! Bipartite graphs, which several structures come down to.

use gridproof_models::id::Node;
use gridproof_models::lists::Lists;

#[derive(Debug)]
pub(crate) struct Bigraph {
    pub is_left: Vec<bool>,
    /// Each from left to right.
    pub edges: Vec<[Node; 2]>,
}

/// A cycle with an odd number of vertices.
pub(crate) type OddCycle = Vec<Node>;

const SAMPLE: usize = 1 << 17;

impl Bigraph {
    /// Two-colours every component, in linear time; does not recurse. petgraph's test looks at one component, and
    /// gives neither colours nor a cycle.
    pub fn of(vertices: usize, mut edges: Vec<[Node; 2]>) -> Result<Self, OddCycle> {
        // A large graph that has an odd cycle mostly has one among its first edges.
        if edges.len() > 16 * SAMPLE {
            Self::of(vertices, edges[..SAMPLE].to_vec())?;
        }
        let neighbours = Lists::grouped(vertices, edges.iter().flat_map(|&[a, b]| [(a.index(), b), (b.index(), a)]));
        let (mut parents, mut is_left) = (vec![None; vertices], vec![true; vertices]);
        for root in Node::all(vertices) {
            if parents[root].is_some() {
                continue;
            }
            parents[root] = Some(root);
            let mut queue = std::collections::VecDeque::from([root]);
            while let Some(vertex) = queue.pop_front() {
                for &other in &neighbours[vertex.index()] {
                    if parents[other].is_none() {
                        (parents[other], is_left[other]) = (Some(vertex), !is_left[vertex]);
                        queue.push_back(other);
                    } else if is_left[other] == is_left[vertex] {
                        // Both lie equally deep, so their ways up meet after equally many steps.
                        let up = |path: &[Node]| parents[path[path.len() - 1]];
                        let (mut a, mut b) = (vec![vertex], vec![other]);
                        while a.last() != b.last() {
                            a.extend(up(&a));
                            b.extend(up(&b));
                        }
                        return Err(a.into_iter().chain(b.into_iter().rev().skip(1)).collect());
                    }
                }
            }
        }
        edges.iter_mut().filter(|edge| !is_left[edge[0]]).for_each(|edge| edge.swap(0, 1));
        Ok(Self { is_left, edges })
    }
}
