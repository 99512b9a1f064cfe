//! The two kinds of conflict graph that max-flow solves, and how to tell them.

use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::generic::ConflictGraph;
use gridproof_models::lists::Lists;

use super::flow::{self, Flow, Network};
use super::matching::Matching;
use super::{assignment, stock};
use crate::context::Stop;
use crate::options::Budget;

/// Nodes of which no two conflict, and a multiplier for each clique that proves none gain more.
#[derive(Debug)]
pub(crate) struct Packed {
    pub chosen: Vec<bool>,
    pub multipliers: Vec<i64>,
}

/// A bipartite graph that a conflict graph comes down to, once the nodes that gain nothing are left out.
#[derive(Debug)]
pub(crate) struct Structure {
    /// If false, vertices are nodes and edges are cliques of two. If true, vertices are cliques and edges are nodes;
    /// a node in fewer than two cliques has vertices of its own after those.
    pub lines: bool,
    is_left: Vec<bool>,
    /// Each from left to right.
    edges: Vec<[u32; 2]>,
    /// The clique, or the node, that each edge is.
    meanings: Vec<u32>,
}

/// A cycle of conflicts with an odd number of nodes.
pub(crate) type OddCycle = Vec<u32>;

impl Structure {
    /// Linear time.
    pub fn of(graph: &ConflictGraph) -> Result<Result<Self, OddCycle>> {
        if graph.gains.iter().map(|&gain| i128::from(gain.max(0))).sum::<i128>() > (i64::MAX / 4).into() {
            return Err(Error::new(ErrorKind::Evaluation, "the gains add up to more than fits in 62 bits"));
        }
        let gaining =
            |clique: usize| graph.cliques[clique].iter().copied().filter(|&node| graph.gains[node as usize] > 0);
        let (mut edges, mut meanings, mut triangle) = (Vec::new(), Vec::new(), None);
        for clique in 0..graph.cliques.len() {
            let mut nodes = gaining(clique);
            match [nodes.next(), nodes.next(), nodes.next()] {
                [Some(a), Some(b), None] => {
                    edges.push([a, b]);
                    meanings.push(clique as u32);
                }
                [Some(a), Some(b), Some(c)] => triangle = triangle.or(Some(vec![a, b, c])),
                _ => {}
            }
        }
        let cycle = match triangle.map_or_else(|| Self::coloured(false, graph.gains.len(), edges, meanings), Err) {
            Ok(structure) => return Ok(Ok(structure)),
            Err(cycle) => cycle,
        };
        let cliques = (0..graph.cliques.len()).filter(|&clique| gaining(clique).nth(1).is_some());
        let lines = Lists::grouped(
            graph.gains.len(),
            cliques.flat_map(|clique| gaining(clique).map(move |node| (node as usize, clique as u32))),
        );
        if lines.iter().any(|lines| lines.len() > 2) {
            return Ok(Err(cycle));
        }
        let meanings: Vec<u32> = (0..graph.gains.len() as u32).filter(|&node| graph.gains[node as usize] > 0).collect();
        let mut spare = graph.cliques.len() as u32..;
        let mut end = |line: Option<&u32>| line.copied().or_else(|| spare.next()).unwrap_or_default();
        let edges = meanings.iter().map(|&node| [0, 1].map(|side| end(lines[node as usize].get(side)))).collect();
        Ok(Self::coloured(true, spare.start as usize, edges, meanings).map_err(|_| cycle))
    }

    /// Two-colours every component. petgraph's test looks at one component, and gives neither colours nor a cycle.
    fn coloured(lines: bool, vertices: usize, mut edges: Vec<[u32; 2]>, meanings: Vec<u32>) -> Result<Self, OddCycle> {
        let neighbours = adjacency(vertices, &edges, 0);
        let (mut parents, mut is_left) = (vec![None; vertices], vec![true; vertices]);
        for root in 0..vertices as u32 {
            if parents[root as usize].is_some() {
                continue;
            }
            parents[root as usize] = Some(root);
            let mut queue = std::collections::VecDeque::from([root]);
            while let Some(vertex) = queue.pop_front() {
                for &other in &neighbours[vertex as usize] {
                    if parents[other as usize].is_none() {
                        (parents[other as usize], is_left[other as usize]) = (Some(vertex), !is_left[vertex as usize]);
                        queue.push_back(other);
                    } else if is_left[other as usize] == is_left[vertex as usize] {
                        // Both lie equally deep, so their ways up meet after equally many steps.
                        let up = |path: &[u32]| parents[path[path.len() - 1] as usize];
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
        edges.iter_mut().filter(|edge| !is_left[edge[0] as usize]).for_each(|edge| edge.swap(0, 1));
        Ok(Self { lines, is_left, edges, meanings })
    }

    /// The gain of every node that gains anything, if they all gain the same.
    pub fn common_gain(graph: &ConflictGraph) -> Option<i64> {
        let mut gains = graph.gains.iter().copied().filter(|&gain| gain > 0);
        Some(gains.next().unwrap_or(1)).filter(|&first| gains.all(|gain| gain == first))
    }

    /// The network whose minimum cut is a lightest vertex cover. Its first arcs are the edges, in order.
    pub fn network(&self, graph: &ConflictGraph) -> Result<Network> {
        let weights = match Self::common_gain(graph) {
            _ if !self.lines => graph.gains.iter().map(|&gain| gain.max(0)).collect(),
            Some(gain) => vec![gain; self.is_left.len()],
            None => {
                return Err(Error::unsupported(
                    "lines with unequal gains are an assignment problem, and not a max-flow",
                ));
            }
        };
        let (source, sink) = (weights.len() as u32, weights.len() as u32 + 1);
        let inner = self.edges.iter().map(|&[left, right]| (left, right, weights[left as usize] + 1));
        let outer = (0..source).zip(&weights).filter(|(_, weight)| **weight > 0);
        let outer =
            outer.map(
                |(vertex, &weight)| {
                    if self.is_left[vertex as usize] { (source, vertex, weight) } else { (vertex, sink, weight) }
                },
            );
        Ok(Network { nodes: weights.len() + 2, arcs: inner.chain(outer).collect() })
    }

    /// Whether petgraph is to solve it.
    pub fn is_for_petgraph(&self, graph: &ConflictGraph, budget: &Budget) -> bool {
        /// `dinics` takes time in proportion to the vertices times the edges.
        const SMALL: usize = 4_000_000;
        let is_assignment = self.lines && Self::common_gain(graph).is_none();
        budget.wants_petgraph(
            if is_assignment { usize::MAX } else { self.is_left.len().saturating_mul(self.edges.len()) },
            SMALL,
        )
    }

    pub fn solve(&self, graph: &ConflictGraph, budget: &Budget) -> Result<Packed, Stop> {
        let common = Self::common_gain(graph);
        let flow = match common {
            _ if self.is_for_petgraph(graph, budget) => stock::flow(&self.network(graph)?, budget)?,
            Some(gain) => self.match_up(gain, budget)?,
            None if self.lines => {
                let weights: Vec<i64> = self.meanings.iter().map(|&node| graph.gains[node as usize]).collect();
                let (taken, prices) = assignment::heaviest(self.is_left.len(), &self.edges, &weights, budget)?;
                return Ok(self.of_lines(graph, taken.into_iter(), prices));
            }
            None => flow::maximum(&self.network(graph)?, budget)?,
        };
        let is_free = |vertex: usize| flow.near[vertex] == self.is_left[vertex];
        if self.lines {
            let prices =
                (0..self.is_left.len()).map(|line| if is_free(line) { 0 } else { common.unwrap_or(0) }).collect();
            // Every flow is a whole multiple of the common gain.
            return Ok(self.of_lines(graph, flow.along.iter().map(|&amount| amount > 0), prices));
        }
        let mut multipliers = vec![0; graph.cliques.len()];
        self.meanings.iter().zip(&flow.along).for_each(|(&clique, &amount)| multipliers[clique as usize] = amount);
        Ok(Packed {
            chosen: (0..graph.gains.len()).map(|node| graph.gains[node] > 0 && is_free(node)).collect(),
            multipliers,
        })
    }

    fn of_lines(&self, graph: &ConflictGraph, taken: impl Iterator<Item = bool>, mut prices: Vec<i64>) -> Packed {
        let mut chosen = vec![false; graph.gains.len()];
        self.meanings.iter().zip(taken).for_each(|(&node, taken)| chosen[node as usize] = taken);
        prices.truncate(graph.cliques.len());
        Packed { chosen, multipliers: prices }
    }

    /// The flow of a maximum matching, where every vertex weighs `gain`.
    fn match_up(&self, gain: i64, budget: &Budget) -> Result<Flow, Stop> {
        let vertices = self.is_left.len() as u32;
        let (left, right): (Vec<u32>, Vec<u32>) = (1..=vertices).partition(|&node| self.is_left[node as usize - 1]);
        let matching =
            Matching::of(&adjacency(vertices as usize, &self.edges, 1), vertices as usize + 1, &left, &right, budget)?;
        let mut served = vec![false; vertices as usize];
        let mut takes = |[left, right]: [u32; 2]| {
            matching.mate(left + 1) == Some(right + 1) && !std::mem::replace(&mut served[left as usize], true)
        };
        let along = self.edges.iter().map(|&edge| if takes(edge) { gain } else { 0 }).collect();
        Ok(Flow {
            along,
            near: (1..=vertices).map(|node| matching.is_independent(node) == self.is_left[node as usize - 1]).collect(),
        })
    }
}

/// The neighbours of each vertex, with all vertices numbered from `first`.
fn adjacency(vertices: usize, edges: &[[u32; 2]], first: u32) -> Lists<u32> {
    let halves = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).map(|(a, b)| ((a + first) as usize, b + first));
    Lists::grouped(vertices + first as usize, halves)
}
