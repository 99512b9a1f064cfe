//! The same problems by petgraph's own algorithms: the plain reference that every kernel is tested against.

use std::collections::HashMap;
use std::ops::Add;
use std::rc::Rc;

use gridproof_models::clock::Clock;
use gridproof_models::error::{Error, Result};
use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::{Network, ReachGraph, WalkGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::Label;
use petgraph::algo::{bellman_ford, dijkstra, dinics, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Bfs, EdgeFiltered, EdgeRef, Walker};

use super::firing::FiringOrder;
use super::flow::Flow;
use super::labels::{Halt, Labelling, Objective, opening};
use super::watched::Watched;
use crate::options::Budget;

fn graph_of<W>(nodes: usize, edges: impl IntoIterator<Item = (u32, u32, W)>) -> DiGraph<(), W> {
    let mut graph = DiGraph::with_capacity(nodes, 0);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    edges.into_iter().for_each(|(tail, head, weight)| _ = graph.add_edge(tail.into(), head.into(), weight));
    graph
}

/// A maximum flow by `dinics`, and its cut by `Bfs`. O(V² E) at worst.
pub(crate) fn flow(network: &Network, budget: &Budget) -> Result<Flow> {
    /// `dinics` takes seconds from about here.
    const MOST_NODES: usize = 100_000;
    if network.nodes > MOST_NODES {
        return Err(Error::unsupported(format!(
            "petgraph's max-flow is quadratic, and this network has over {MOST_NODES} nodes"
        )));
    }
    let graph =
        graph_of(network.nodes, network.arcs.iter().map(|&(tail, head, capacity)| (tail.0, head.0, capacity as u64)));
    let (source, sink) = (NodeIndex::new(network.nodes - 2), NodeIndex::new(network.nodes - 1));
    let along = dinics(Watched(&graph, &budget.clock), source, sink).1;
    budget.check()?;
    let along: Vec<i64> = along.into_iter().map(|amount| amount as i64).collect();
    let residual = network.arcs.iter().zip(&along).flat_map(|(&(Node(tail), Node(head), capacity), &amount)| {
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

/// Labels by `toposort`, `dijkstra` or `bellman_ford`: linear, O(E log V) or O(V E).
pub(crate) fn label(
    moves: &impl WalkGraph,
    starts: &[(Node, i64)],
    goal: Objective,
    clock: &Clock,
) -> Result<Labelling, Halt> {
    let (Objective { sense, fold }, nodes) = (goal, moves.nodes());
    let mut graph = graph_of(nodes, []);
    let reached = moves.flood(starts.iter().map(|start| start.0), clock, |_, _| true)?;
    for tail in reached.ones().map(Node::new) {
        moves.moves(tail, |arc, _| _ = graph.add_edge(tail.0.into(), arc.head.0.into(), arc.length));
    }
    let mut labels = opening(nodes, starts, sense);
    let algorithm = if let Ok(order) = toposort(&graph, None) {
        for edge in order.into_iter().flat_map(|node| graph.edges(node)) {
            let [tail, head] = [edge.source(), edge.target()].map(|node| Node::new(node.index()));
            let Some(before) = labels.get(tail).length() else { continue };
            let offer = fold.apply(before, *edge.weight()).ok_or(Halt::Overflow(head))?;
            if labels.yields_to(head, offer, sense.flip()) {
                labels.set(head, Label::Length(offer));
            }
        }
        ("petgraph::toposort", "the moves make no loop, so one pass in topological order")
    } else {
        let (costs, algorithm) = costs(graph, starts, goal, clock)?;
        clock.check()?;
        for (node, cost) in
            costs.into_iter().map(|(node, cost)| (Node::new(node.index()), cost)).filter(|cost| cost.0.index() < nodes)
        {
            labels.set(
                node,
                Label::Length((cost * i128::from(-sense.sign())).try_into().map_err(|_| Halt::Overflow(node))?),
            );
        }
        algorithm
    };
    Ok(Labelling { labels, tree: None, loops: Vec::new(), algorithm })
}

type Costs = (Vec<(NodeIndex, i128)>, (&'static str, &'static str));

/// The least cost of each node of a graph with loops, where a cost is a length to be minimised.
fn costs(
    mut graph: DiGraph<(), i64>,
    starts: &[(Node, i64)],
    Objective { sense, fold }: Objective,
    clock: &Clock,
) -> Result<Costs, Halt> {
    let improving = graph.edge_weights().any(|&length| sense.prefers(length, 0));
    let source = graph.add_node(());
    starts.iter().for_each(|&(start, length)| _ = graph.add_edge(source, start.0.into(), length));
    // A shift makes the costs that must be so non-negative.
    let (cost, shift) = (|length: &i64| i128::from(-sense.sign()) * i128::from(*length), 1i128 << 64);
    Ok(match fold {
        Fold::Extreme(kept) if kept == sense => {
            return Err(Halt::Unsupported("petgraph has no algorithm for the best extreme on loops"));
        }
        Fold::Extreme(_) => {
            let costs = dijkstra(Watched(&graph, clock), source, None, |edge| Worst(cost(edge.weight()) + shift));
            let why = "there are loops, and a route is as bad as its worst step";
            (costs.into_iter().map(|(node, cost)| (node, cost.0 - shift)).collect(), ("petgraph::dijkstra", why))
        }
        Fold::Sum if improving => {
            if graph.edge_weights().map(|length| cost(length).abs()).sum::<i128>() >= 1 << 52 {
                return Err(Halt::Unsupported(
                    "petgraph's bellman_ford takes floats, and these lengths are too large for them",
                ));
            }
            let paths = bellman_ford(Watched(&graph.map(|_, _| (), |_, length| cost(length) as f64), clock), source);
            clock.check()?;
            let paths = paths
                .map_err(|_| Halt::Unsupported("petgraph's bellman_ford gives up at a loop that improves a route"))?;
            let costs = graph.node_indices().zip(paths.distances).filter(|(_, cost)| cost.is_finite());
            let why = "there are loops, and moves that improve a route";
            (costs.map(|(node, cost)| (node, cost as i128)).collect(), ("petgraph::bellman_ford", why))
        }
        Fold::Sum => {
            let lift = |tail| if tail == source { shift } else { 0 };
            let costs =
                dijkstra(Watched(&graph, clock), source, None, |edge| cost(edge.weight()) + lift(edge.source()));
            let why = "there are loops, but no move improves a route";
            (costs.into_iter().map(|(node, cost)| (node, cost - shift)).collect(), ("petgraph::dijkstra", why))
        }
    })
}

/// The best order of firing among the first `tries` positions: `Bfs` makes the lossless firings, and every lossy one
/// is tried. Exponential in those; does not recurse.
pub(crate) fn fire(model: &ReachGraph, bound: i64, tries: usize, budget: &Budget) -> FiringOrder {
    let nodes = model.gains.len();
    let opens = Node::all(nodes).flat_map(|node| model.opens(node).map(move |other| (node.0, other.0, ())));
    let graph = graph_of(nodes + 1, opens.chain(model.starts.iter().map(|&start| (nodes as u32, start.0, ()))));
    let loss = |node: Node, open: &[bool]| model.gain_among(&model.wastes[node.index()], open);
    let fire = |node: Node, open: &mut [bool], plan: &mut FiringOrder| {
        plan.order.extend(model.opens(node).any(|other| !open[other]).then_some(node));
        plan.gain += model.fire(node, open);
    };
    let (mut best, mut seen) = (FiringOrder::default(), HashMap::new());
    let mut pending = vec![(Rc::new((FiringOrder::default(), vec![false; nodes])), None)];
    while let Some((before, lossy)) = pending.pop().filter(|_| best.gain < bound && seen.len() < tries) {
        if let Err(spent) = budget.hold(seen.len() * (1 + nodes / 16)).and_then(|()| budget.check()) {
            return FiringOrder { spent: Some(spent), ..best };
        }
        let (mut plan, mut open) = (*before).clone();
        lossy.into_iter().for_each(|node| fire(node, &mut open, &mut plan));
        // A node that has been fired is lossless from then on, so the search passes through it. Each search may
        // make more nodes lossless.
        let mut fired = None;
        while fired.replace(plan.order.len()) != Some(plan.order.len()) {
            if let Err(spent) = budget.check() {
                return FiringOrder { spent: Some(spent), ..best };
            }
            let is_lossless: Vec<bool> = Node::all(nodes).map(|node| loss(node, &open) == 0).collect();
            let lossless = EdgeFiltered::from_fn(&graph, |edge| is_lossless[edge.target().index()]);
            for node in Bfs::new(&lossless, NodeIndex::new(nodes)).iter(&lossless).skip(1) {
                fire(Node::new(node.index()), &mut open, &mut plan);
            }
        }
        if plan.gain > best.gain {
            best = plan.clone();
        }
        if seen.get(&open).is_none_or(|&gain| gain < plan.gain) {
            seen.insert(open.clone(), plan.gain);
            let can_fire = Node::all(nodes).filter(|&node| open[node]).chain(model.starts.iter().copied());
            let mut lossy: Vec<(i64, Node)> =
                can_fire.map(|node| (loss(node, &open), node)).filter(|&(loss, _)| loss > 0).collect();
            lossy.sort_unstable();
            let state = Rc::new((plan, open));
            pending.extend(lossy.into_iter().rev().map(|(_, node)| (state.clone(), Some(node))));
        }
    }
    best
}
