//! The best packing of a conflict graph, from a flow or a matching on its structure. Each costs what that does.

use gridproof_models::error::Result;
use gridproof_models::generic::ConflictGraph;
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;

use super::flow::{self, Flow};
use super::matching::Matching;
use super::{assignment, petgraph};
use crate::context::Notes;
use crate::encode::network;
use crate::options::Budget;
use crate::recognise::bigraph::Bigraph;
use crate::recognise::bipartite::Bipartite;
use crate::recognise::conflicts::Packed;
use crate::recognise::gains;
use crate::recognise::lines::Lines;

pub(crate) fn bipartite(
    graph: &ConflictGraph,
    sides: &Bipartite,
    budget: &Budget,
    notes: &mut Notes,
) -> Result<Packed> {
    let flow = max_flow(&sides.graph, &sides.weights, budget, notes)?;
    let mut multipliers = vec![0; graph.cliques.len()];
    sides.cliques.iter().zip(&flow.along).for_each(|(&clique, &amount)| multipliers[clique as usize] = amount);
    let is_chosen = |node: Node| graph.gains[node] > 0 && flow.near[node] == sides.graph.is_left[node];
    Ok(Packed { chosen: Node::all(graph.gains.len()).map(is_chosen).collect(), multipliers })
}

/// For lines whose vertices all weigh the same, so that every flow is a whole multiple of that.
pub(crate) fn lines(
    graph: &ConflictGraph,
    lines: &Lines,
    weights: &[i64],
    budget: &Budget,
    notes: &mut Notes,
) -> Result<Packed> {
    let flow = max_flow(&lines.graph, weights, budget, notes)?;
    let price = |line: Node| if flow.near[line] == lines.graph.is_left[line] { 0 } else { weights[line] };
    Ok(matched(
        graph,
        lines,
        flow.along.iter().map(|&amount| amount > 0),
        Node::all(weights.len()).map(price).collect(),
    ))
}

/// For lines whose edges have `weights`.
pub(crate) fn assignment(graph: &ConflictGraph, lines: &Lines, weights: &[i64], budget: &Budget) -> Result<Packed> {
    let (taken, prices) = assignment::heaviest(lines.graph.is_left.len(), &lines.graph.edges, weights, budget)?;
    Ok(matched(graph, lines, taken.into_iter(), prices))
}

fn matched(graph: &ConflictGraph, lines: &Lines, taken: impl Iterator<Item = bool>, mut prices: Vec<i64>) -> Packed {
    let mut chosen = vec![false; graph.gains.len()];
    lines.nodes.iter().zip(taken).for_each(|(&node, taken)| chosen[node] = taken);
    prices.truncate(graph.cliques.len());
    Packed { chosen, multipliers: prices }
}

/// A maximum flow along the edges, through vertices of these capacities.
fn max_flow(graph: &Bigraph, weights: &[i64], budget: &Budget, notes: &mut Notes) -> Result<Flow> {
    /// `dinics` takes time in proportion to the vertices times the edges.
    const SMALL: usize = 4_000_000;
    if budget.wants_petgraph(weights.len().saturating_mul(graph.edges.len()), SMALL) {
        notes.ran("petgraph::dinics", "max-flow and min-cut");
        petgraph::flow(&network::of(graph, weights), budget)
    } else if let Some(gain) = gains::common(weights) {
        notes.ran("kernel::push_relabel", "equal gains, so max-flow is a matching");
        match_up(graph, gain, budget)
    } else {
        notes.ran("kernel::ibfs", "max-flow and min-cut");
        Ok(flow::maximum(&network::of(graph, weights), budget)?)
    }
}

/// The flow of a maximum matching, where every vertex weighs `gain`.
fn match_up(graph: &Bigraph, gain: i64, budget: &Budget) -> Result<Flow> {
    // The matching numbers its nodes from 1.
    let (vertices, is_left) = (graph.is_left.len(), |node: u32| graph.is_left[node as usize - 1]);
    let edges = graph.edges.iter().map(|ends| ends.map(|end| end.0 + 1));
    let neighbours = Lists::grouped(vertices + 1, edges.clone().flat_map(|[a, b]| [(a as usize, b), (b as usize, a)]));
    let (left, right): (Vec<u32>, Vec<u32>) = (1..=vertices as u32).partition(|&node| is_left(node));
    let matching = Matching::of(&neighbours, vertices + 1, &left, &right, budget)?;
    let mut served = vec![false; vertices + 1];
    let mut takes = |[a, b]: [u32; 2]| matching.mate(a) == Some(b) && !std::mem::replace(&mut served[a as usize], true);
    let along = edges.map(|edge| if takes(edge) { gain } else { 0 }).collect();
    Ok(Flow { along, near: (1..=vertices as u32).map(|node| matching.is_independent(node) == is_left(node)).collect() })
}
