//! The same problems by petgraph's stock algorithms: the plain reference that every kernel is tested against.

use std::collections::HashMap;
use std::ops::Add;
use std::rc::Rc;

use gridproof_models::error::{Error, Result};
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{PathGraph, ReachGraph};
use gridproof_models::outcome::Label;
use petgraph::algo::{bellman_ford, dijkstra, dinics, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Bfs, EdgeFiltered, EdgeRef, Walker};

use super::firing::Plan;
use super::flow::{Flow, Network};
use super::labels::{Halt, Labelling, improve, opening};
use super::watched::Watched;
use crate::options::Budget;

fn graph_of<W>(nodes: usize, edges: impl IntoIterator<Item = (u32, u32, W)>) -> DiGraph<(), W> {
    let mut graph = DiGraph::with_capacity(nodes, 0);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    edges.into_iter().for_each(|(tail, head, weight)| _ = graph.add_edge(tail.into(), head.into(), weight));
    graph
}

/// A maximum flow by `dinics`, and its cut by `Bfs`.
pub(crate) fn flow(network: &Network, budget: &Budget) -> Result<Flow> {
    /// `dinics` takes seconds from about here.
    const MOST_NODES: usize = 100_000;
    if network.nodes > MOST_NODES {
        return Err(Error::unsupported(format!(
            "petgraph's max-flow is quadratic, and this network has over {MOST_NODES} nodes"
        )));
    }
    let graph =
        graph_of(network.nodes, network.arcs.iter().map(|&(tail, head, capacity)| (tail, head, capacity as u64)));
    let (source, sink) = (NodeIndex::new(network.nodes - 2), NodeIndex::new(network.nodes - 1));
    let along = dinics(Watched(&graph, &budget.clock), source, sink).1;
    budget.check()?;
    let along: Vec<i64> = along.into_iter().map(|amount| amount as i64).collect();
    let residual = network.arcs.iter().zip(&along).flat_map(|(&(tail, head, capacity), &amount)| {
        [(amount < capacity).then_some((tail, head, ())), (amount > 0).then_some((head, tail, ()))]
    });
    let (residual, mut near) = (graph_of(network.nodes, residual.flatten()), vec![false; network.nodes]);
    Bfs::new(&residual, source).iter(&residual).for_each(|node| near[node.index()] = true);
    Ok(Flow { along, near })
}

/// A cost for which a path is as bad as its worst edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Worst(i128);

impl Add for Worst {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

/// Labels by `toposort`, `dijkstra` or `bellman_ford`.
pub(crate) fn label(model: &PathGraph, sense: Sense, fold: Fold, budget: &Budget) -> Result<Labelling, Halt> {
    budget.check()?;
    let nodes = model.arcs.len();
    let mut graph = graph_of(nodes, model.all_arcs().map(|(tail, arc)| (tail as u32, arc.head, arc.length)));
    if let Ok(order) = toposort(&graph, None) {
        let mut labels = opening(model, sense);
        for edge in order.into_iter().flat_map(|node| graph.edges(node)) {
            if let Some(before) = labels[edge.source().index()].length() {
                let offer = fold.apply(before, *edge.weight()).ok_or(Halt::Overflow(edge.target().index() as u32))?;
                improve(&mut labels[edge.target().index()], sense, offer);
            }
        }
        return Ok(Labelling {
            labels,
            loops: Vec::new(),
            algorithm: ("petgraph::toposort", "the moves make no loop, so one pass in topological order"),
        });
    }
    // Costs are to be minimised, from one source. A shift makes those that must be so non-negative.
    let improving = model.arcs.items().iter().any(|arc| sense.prefers(arc.length, 0));
    let source = graph.add_node(());
    model.starts.iter().for_each(|&(start, length)| _ = graph.add_edge(source, start.into(), length));
    let (sign, shift) = (i128::from(-sense.sign()), 1i128 << 64);
    let cost = |length: &i64| sign * i128::from(*length);
    let (costs, algorithm): (HashMap<usize, i128>, _) = match fold {
        Fold::Extreme(kept) if kept == sense => {
            return Err(Halt::Unsupported("petgraph has no algorithm for the best extreme on loops"));
        }
        Fold::Extreme(_) => {
            let costs =
                dijkstra(Watched(&graph, &budget.clock), source, None, |edge| Worst(cost(edge.weight()) + shift));
            (
                costs.into_iter().map(|(node, cost)| (node.index(), cost.0 - shift)).collect(),
                ("petgraph::dijkstra", "there are loops, and a route is as bad as its worst step"),
            )
        }
        Fold::Sum if improving => {
            if graph.edge_weights().map(|length| cost(length).abs()).sum::<i128>() >= 1 << 52 {
                return Err(Halt::Unsupported(
                    "petgraph's bellman_ford takes floats, and these lengths are too large for them",
                ));
            }
            let costs = graph.map(|_, _| (), |_, length| cost(length) as f64);
            let paths = bellman_ford(Watched(&costs, &budget.clock), source);
            budget.check()?;
            let paths = paths
                .map_err(|_| Halt::Unsupported("petgraph's bellman_ford gives up at a loop that improves a route"))?;
            let costs = paths.distances.into_iter().enumerate().filter(|(_, cost)| cost.is_finite());
            (
                costs.map(|(node, cost)| (node, cost as i128)).collect(),
                ("petgraph::bellman_ford", "there are loops, and moves that improve a route"),
            )
        }
        Fold::Sum => {
            let costs = dijkstra(Watched(&graph, &budget.clock), source, None, |edge| {
                cost(edge.weight()) + if edge.source() == source { shift } else { 0 }
            });
            (
                costs.into_iter().map(|(node, cost)| (node.index(), cost - shift)).collect(),
                ("petgraph::dijkstra", "there are loops, but no move improves a route"),
            )
        }
    };
    budget.check()?;
    let label = |node| {
        costs.get(&node).map_or(Ok(Label::Unreached), |cost| {
            (sign * cost).try_into().map(Label::Length).map_err(|_| Halt::Overflow(node as u32))
        })
    };
    Ok(Labelling { labels: (0..nodes).map(label).collect::<Result<_, _>>()?, loops: Vec::new(), algorithm })
}

/// The best order of firing: `Bfs` makes the lossless firings, and every lossy one is tried.
pub(crate) fn fire(model: &ReachGraph, bound: i64, budget: &Budget) -> Plan {
    fire_within(model, bound, usize::MAX, budget)
}

/// The same, but it settles for the best of the first `tries` positions.
pub(crate) fn fire_within(model: &ReachGraph, bound: i64, tries: usize, budget: &Budget) -> Plan {
    let nodes = model.gains.len();
    let opens = (0..nodes).flat_map(|node| model.opens(node).map(move |other| (node as u32, other as u32, ())));
    let graph = graph_of(nodes + 1, opens.chain(model.starts.iter().map(|&start| (nodes as u32, start, ()))));
    let loss = |node: usize, open: &[bool]| -> i64 {
        model.wastes[node]
            .iter()
            .filter(|&&other| !open[other as usize])
            .map(|&other| model.gains[other as usize])
            .sum()
    };
    let fire = |node: usize, open: &mut [bool], plan: &mut Plan| {
        plan.gain += model.collects[node]
            .iter()
            .filter(|&&other| !open[other as usize])
            .map(|&other| model.gains[other as usize])
            .sum::<i64>();
        plan.order.extend(model.opens(node).any(|other| !open[other]).then_some(node as u32));
        model.opens(node).for_each(|other| open[other] = true);
    };
    let (mut best, mut seen) = (Plan::default(), HashMap::new());
    let mut pending = vec![(Rc::new((Plan::default(), vec![false; nodes])), None)];
    while let Some((before, lossy)) = pending.pop().filter(|_| best.gain < bound && seen.len() < tries) {
        if let Err(spent) = budget.hold(seen.len() * (1 + nodes / 16)).and_then(|()| budget.check()) {
            return Plan { spent: Some(spent), ..best };
        }
        let (mut plan, mut open) = (*before).clone();
        lossy.into_iter().for_each(|node| fire(node, &mut open, &mut plan));
        // A node that has been fired is lossless from then on, so the search passes through it. Each search may
        // make more nodes lossless.
        let mut fired = None;
        while fired.replace(plan.order.len()) != Some(plan.order.len()) {
            if let Err(spent) = budget.check() {
                return Plan { spent: Some(spent), ..best };
            }
            let is_lossless: Vec<bool> = (0..nodes).map(|node| loss(node, &open) == 0).collect();
            let lossless = EdgeFiltered::from_fn(&graph, |edge| is_lossless[edge.target().index()]);
            Bfs::new(&lossless, NodeIndex::new(nodes))
                .iter(&lossless)
                .skip(1)
                .for_each(|node| fire(node.index(), &mut open, &mut plan));
        }
        if plan.gain > best.gain {
            best = plan.clone();
        }
        if seen.get(&open).is_none_or(|&gain| gain < plan.gain) {
            seen.insert(open.clone(), plan.gain);
            let can_fire =
                (0..nodes).filter(|&node| open[node]).chain(model.starts.iter().map(|&start| start as usize));
            let mut lossy: Vec<(i64, usize)> =
                can_fire.map(|node| (loss(node, &open), node)).filter(|&(loss, _)| loss > 0).collect();
            lossy.sort_unstable();
            let state = Rc::new((plan, open));
            pending.extend(lossy.into_iter().rev().map(|(_, node)| (state.clone(), Some(node))));
        }
    }
    best
}
