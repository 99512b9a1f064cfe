//! The best order in which to fire the nodes of a [`ReachGraph`].
//!
//! A firing is *lossless* if it wastes no gain that is still there. Making one never hurts: it scores all the gain it
//! touches, and only opens more. So the search makes every lossless firing at once, and branches on the lossy ones.

use gridproof_models::generic::ReachGraph;
use gridproof_models::lists::Lists;
use rustc_hash::FxHashMap;

use crate::options::{Budget, Spent};

/// The best order found. It is the best there is, unless the budget was spent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub order: Vec<u32>,
    pub gain: i64,
    pub spent: Option<Spent>,
}

/// The gain of each node that some reachable node collects, and 0 for the others: they are lost whatever is done.
pub(crate) fn collectable(graph: &ReachGraph) -> Vec<i64> {
    let (mut gains, mut seen) = (vec![0; graph.gains.len()], vec![false; graph.gains.len()]);
    let mut pending: Vec<usize> = graph.starts.iter().map(|&start| start as usize).collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            graph.collects[node].iter().for_each(|&other| gains[other as usize] = graph.gains[other as usize]);
            pending.extend(graph.opens(node).filter(|&other| !seen[other]));
        }
    }
    gains
}

/// All collectable gain, less the least of it that a first firing wastes.
pub(crate) fn bound(graph: &ReachGraph) -> i64 {
    let gains = collectable(graph);
    let losses = graph
        .starts
        .iter()
        .map(|&start| graph.wastes[start as usize].iter().map(|&node| gains[node as usize]).sum::<i64>());
    losses.min().map_or(0, |loss| gains.iter().sum::<i64>() - loss)
}

/// Branch and bound, which stops as soon as a plan meets `bound`. Exponential in the lossy firings; does not recurse.
pub(crate) fn search(graph: &ReachGraph, bound: i64, budget: &Budget) -> Plan {
    let mut state = State::new(graph);
    let mut best = Plan::default();
    let mut seen: FxHashMap<Vec<u64>, i64> = FxHashMap::default();
    // For each lossy firing so far: the point to go back to, and the alternatives left, the least lossy last.
    let mut branches: Vec<((usize, usize), Vec<u32>)> = Vec::new();
    let mut ready: Vec<u32> = graph.starts.clone();
    let mut held = 0;
    loop {
        state.fire_lossless(&mut ready);
        if state.gain > best.gain {
            (best.gain, best.order) = (state.gain, state.order.clone());
            budget.report(Some(best.gain), Some(bound));
        }
        if best.gain >= bound {
            return best;
        }
        if seen.get(&state.open).is_none_or(|&gain| gain < state.gain) {
            seen.insert(state.open.clone(), state.gain);
            let mut lossy: Vec<u32> =
                (0..graph.gains.len() as u32).filter(|&node| state.is_worth_firing(node, best.gain)).collect();
            lossy.sort_by_key(|&node| std::cmp::Reverse(state.losses[node as usize]));
            // A state of a large graph takes the memory of many.
            held += 1 + (state.open.len() + lossy.len() / 2) / 16;
            branches.push(((state.order.len(), state.opened.len()), lossy));
        }
        if let Err(spent) = budget.hold(held).and_then(|()| budget.check()) {
            return Plan { spent: Some(spent), ..best };
        }
        loop {
            let Some((mark, lossy)) = branches.last_mut() else { return best };
            state.go_back(*mark);
            match lossy.pop() {
                Some(node) if state.is_worth_firing(node, best.gain) => break state.fire(node, &mut ready),
                Some(_) => {}
                None => drop(branches.pop()),
            }
        }
    }
}

struct State<'a> {
    graph: &'a ReachGraph,
    gains: Vec<i64>,
    /// For each node with a gain, the nodes that waste it.
    wasters: Lists<u32>,
    is_start: Vec<bool>,
    /// A bit for each node that is open.
    open: Vec<u64>,
    /// The gain that firing each node would waste now.
    losses: Vec<i64>,
    gain: i64,
    /// The gain of the nodes that are not open.
    left: i64,
    order: Vec<u32>,
    /// The open nodes in order, each with whether it scored.
    opened: Vec<(u32, bool)>,
}

impl<'a> State<'a> {
    fn new(graph: &'a ReachGraph) -> Self {
        let (gains, nodes) = (collectable(graph), graph.gains.len());
        let wasted =
            graph.wastes.iter().zip(0..).flat_map(|(wasted, by)| wasted.iter().map(move |&node| (node as usize, by)));
        let wasters = Lists::grouped(nodes, wasted.filter(|&(node, _)| gains[node] > 0));
        let losses = graph.wastes.iter().map(|wasted| wasted.iter().map(|&node| gains[node as usize]).sum()).collect();
        let mut is_start = vec![false; nodes];
        graph.starts.iter().for_each(|&start| is_start[start as usize] = true);
        let (open, left) = (vec![0; nodes.div_ceil(64)], gains.iter().sum());
        Self { graph, gains, wasters, is_start, open, losses, gain: 0, left, order: Vec::new(), opened: Vec::new() }
    }

    fn is_open(&self, node: usize) -> bool {
        self.open[node / 64] >> (node % 64) & 1 != 0
    }

    fn can_fire(&self, node: usize) -> bool {
        self.is_start[node] || self.is_open(node)
    }

    fn is_worth_firing(&self, node: u32, best: i64) -> bool {
        let loss = self.losses[node as usize];
        loss > 0 && self.can_fire(node as usize) && self.gain + self.left - loss > best
    }

    fn fire_lossless(&mut self, ready: &mut Vec<u32>) {
        while let Some(node) = ready.pop() {
            if self.losses[node as usize] == 0 && self.can_fire(node as usize) {
                self.fire(node, ready);
            }
        }
    }

    /// Fires a node, and adds to `ready` the nodes that may have become lossless.
    fn fire(&mut self, node: u32, ready: &mut Vec<u32>) {
        let (graph, before) = (self.graph, self.opened.len());
        for (others, scores) in [(&graph.collects[node as usize], true), (&graph.wastes[node as usize], false)] {
            for &other in others {
                if !self.is_open(other as usize) {
                    self.toggle(other, scores, 1);
                    self.opened.push((other, scores));
                    ready.push(other);
                    ready.extend(
                        self.wasters[other as usize].iter().filter(|&&waster| self.losses[waster as usize] == 0),
                    );
                }
            }
        }
        self.order.extend((self.opened.len() > before).then_some(node));
    }

    /// Opens a node if `sign` is 1, and undoes that if it is -1.
    fn toggle(&mut self, node: u32, scores: bool, sign: i64) {
        let (node, gain) = (node as usize, sign * self.gains[node as usize]);
        self.open[node / 64] ^= 1 << (node % 64);
        self.left -= gain;
        self.gain += if scores { gain } else { 0 };
        self.wasters[node].iter().for_each(|&waster| self.losses[waster as usize] -= gain);
    }

    fn go_back(&mut self, (fired, opened): (usize, usize)) {
        self.order.truncate(fired);
        for (node, scored) in self.opened.split_off(opened) {
            self.toggle(node, scored, -1);
        }
    }
}
