//! The best order in which to fire the nodes of a [`ReachGraph`].
//!
//! A firing is *lossless* if it wastes no gain that is still there. Making one never hurts: it scores all the gain it
//! touches, and only opens more. So the search makes every lossless firing at once, and branches on the lossy ones.

use gridproof_models::generic::ReachGraph;
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;
use rustc_hash::FxHashMap;

use crate::options::{Budget, Spent};

/// The best order found. It is the best there is, unless the budget was spent.
#[derive(Clone, Debug, Default)]
pub(crate) struct FiringOrder {
    pub order: Vec<Node>,
    pub gain: i64,
    pub spent: Option<Spent>,
}

/// The gain of each node that some reachable node collects, and 0 for the others: they are lost whatever is done.
pub(crate) fn collectable(graph: &ReachGraph) -> Vec<i64> {
    let (mut gains, mut seen) = (vec![0; graph.gains.len()], vec![false; graph.gains.len()]);
    let mut pending = graph.starts.clone();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            graph.collects[node.index()].iter().for_each(|&other| gains[other] = graph.gains[other]);
            pending.extend(graph.opens(node).filter(|&other| !seen[other]));
        }
    }
    gains
}

/// All collectable gain, less the least of it that a first firing wastes. Linear time.
pub(crate) fn bound(graph: &ReachGraph) -> i64 {
    let gains = collectable(graph);
    let loss = |start: &Node| graph.wastes[start.index()].iter().map(|&node| gains[node]).sum::<i64>();
    graph.starts.iter().map(loss).min().map_or(0, |loss| gains.iter().sum::<i64>() - loss)
}

/// Branch and bound, which stops as soon as an order meets `bound`. Exponential in the lossy firings; does not recurse.
///
/// If none does, it also returns the states that might have led to a better order: all but the first, each as the place
/// of an earlier one and the lossy firing that leads on from that.
pub(crate) fn search(graph: &ReachGraph, bound: i64, budget: &Budget) -> (FiringOrder, Vec<(u32, Node)>) {
    let mut state = State::new(graph);
    let mut best = FiringOrder::default();
    let mut seen: FxHashMap<Vec<u64>, i64> = FxHashMap::default();
    // For each lossy firing so far: its state, the point to go back to, and the alternatives left, the least lossy
    // last.
    let mut branches: Vec<(u32, (usize, usize), Vec<Node>)> = Vec::new();
    let (mut tree, mut last) = (Vec::new(), (0, Node::default()));
    let mut ready: Vec<Node> = graph.starts.clone();
    let mut held = 0;
    loop {
        state.fire_lossless(&mut ready);
        if state.gain > best.gain {
            (best.gain, best.order) = (state.gain, state.order.clone());
            budget.report(Some(best.gain), Some(bound));
        }
        if best.gain >= bound {
            return (best, Vec::new());
        }
        if seen.get(&state.open).is_none_or(|&gain| gain < state.gain) {
            seen.insert(state.open.clone(), state.gain);
            let mut lossy: Vec<Node> =
                Node::all(graph.gains.len()).filter(|&node| state.is_worth_firing(node, best.gain)).collect();
            lossy.sort_by_key(|&node| std::cmp::Reverse(state.losses[node]));
            // A state of a large graph takes the memory of many.
            held += 1 + (state.open.len() + lossy.len() / 2) / 16;
            branches.push((tree.len() as u32, (state.order.len(), state.opened.len()), lossy));
            tree.push((last, state.gain + state.left));
        }
        if let Err(spent) = budget.hold(held).and_then(|()| budget.check()) {
            return (FiringOrder { spent: Some(spent), ..best }, Vec::new());
        }
        loop {
            let Some((parent, mark, lossy)) = branches.last_mut() else {
                return (best.clone(), pruned(&tree, best.gain));
            };
            state.go_back(*mark);
            match lossy.pop() {
                Some(node) if state.is_worth_firing(node, best.gain) => {
                    last = (*parent, node);
                    break state.fire(node, &mut ready);
                }
                Some(_) => {}
                None => drop(branches.pop()),
            }
        }
    }
}

/// The states of a tree after the first, each given with the most that it may gain, that may gain more than `best`.
fn pruned(tree: &[((u32, Node), i64)], best: i64) -> Vec<(u32, Node)> {
    let (mut places, mut kept) = (vec![0], Vec::new());
    for &((parent, node), most) in &tree[1..] {
        kept.extend((most > best).then(|| (places[parent as usize], node)));
        places.push(kept.len() as u32);
    }
    kept
}

struct State<'a> {
    graph: &'a ReachGraph,
    gains: Vec<i64>,
    /// For each node with a gain, the nodes that waste it.
    wasters: Lists<Node>,
    is_start: Vec<bool>,
    /// A bit for each node that is open.
    open: Vec<u64>,
    /// The gain that firing each node would waste now.
    losses: Vec<i64>,
    gain: i64,
    /// The gain of the nodes that are not open.
    left: i64,
    order: Vec<Node>,
    /// The open nodes in order, each with whether it scored.
    opened: Vec<(Node, bool)>,
}

impl<'a> State<'a> {
    fn new(graph: &'a ReachGraph) -> Self {
        let (gains, nodes) = (collectable(graph), graph.gains.len());
        let wasted = graph
            .wastes
            .iter()
            .zip(Node::all(nodes))
            .flat_map(|(wasted, by)| wasted.iter().map(move |&node| (node.index(), by)));
        let wasters = Lists::grouped(nodes, wasted.filter(|&(node, _)| gains[node] > 0));
        let losses = graph.wastes.iter().map(|wasted| wasted.iter().map(|&node| gains[node]).sum()).collect();
        let mut is_start = vec![false; nodes];
        graph.starts.iter().for_each(|&start| is_start[start] = true);
        let (open, left) = (vec![0; nodes.div_ceil(64)], gains.iter().sum());
        Self { graph, gains, wasters, is_start, open, losses, gain: 0, left, order: Vec::new(), opened: Vec::new() }
    }

    fn is_open(&self, node: usize) -> bool {
        self.open[node / 64] >> (node % 64) & 1 != 0
    }

    fn can_fire(&self, node: usize) -> bool {
        self.is_start[node] || self.is_open(node)
    }

    fn is_worth_firing(&self, node: Node, best: i64) -> bool {
        let loss = self.losses[node];
        loss > 0 && self.can_fire(node.index()) && self.gain + self.left - loss > best
    }

    fn fire_lossless(&mut self, ready: &mut Vec<Node>) {
        while let Some(node) = ready.pop() {
            if self.losses[node] == 0 && self.can_fire(node.index()) {
                self.fire(node, ready);
            }
        }
    }

    /// Fires a node, and adds to `ready` the nodes that may have become lossless.
    fn fire(&mut self, node: Node, ready: &mut Vec<Node>) {
        let (graph, before) = (self.graph, self.opened.len());
        for (others, scores) in [(&graph.collects[node.index()], true), (&graph.wastes[node.index()], false)] {
            for &other in others {
                if !self.is_open(other.index()) {
                    self.toggle(other, scores, 1);
                    self.opened.push((other, scores));
                    ready.push(other);
                    ready.extend(self.wasters[other.index()].iter().filter(|&&waster| self.losses[waster] == 0));
                }
            }
        }
        self.order.extend((self.opened.len() > before).then_some(node));
    }

    /// Opens a node if `sign` is 1, and undoes that if it is -1.
    fn toggle(&mut self, node: Node, scores: bool, sign: i64) {
        let (node, gain) = (node.index(), sign * self.gains[node]);
        self.open[node / 64] ^= 1 << (node % 64);
        self.left -= gain;
        self.gain += if scores { gain } else { 0 };
        self.wasters[node].iter().for_each(|&waster| self.losses[waster] -= gain);
    }

    fn go_back(&mut self, (fired, opened): (usize, usize)) {
        self.order.truncate(fired);
        for (node, scored) in self.opened.split_off(opened) {
            self.toggle(node, scored, -1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{reach_graph, seeded, unlimited};

    fn most_gain(graph: &ReachGraph, open: &[bool]) -> i64 {
        let ready = Node::all(open.len()).filter(|&node| open[node] || graph.starts.contains(&node));
        let gains = ready.filter(|&node| graph.opens(node).any(|other| !open[other])).map(|node| {
            let mut open = open.to_vec();
            graph.fire(node, &mut open) + most_gain(graph, &open)
        });
        gains.max().unwrap_or(0)
    }

    #[test]
    fn the_search_finds_the_best_order_and_the_bound_holds() {
        for (seed, mut rng) in seeded(400) {
            let graph = reach_graph(&mut rng);
            let most = most_gain(&graph, &vec![false; graph.gains.len()]);
            assert!(bound(&graph) >= most, "seed {seed}");
            assert_eq!(search(&graph, bound(&graph), &unlimited()).0.gain, most, "seed {seed}");
        }
    }
}
