//! The number of paths to each node of a [`WalkGraph`]. A linear number of additions; nothing recurses.

use fixedbitset::FixedBitSet;
use gridproof_models::clock::{Clock, Expired};
use gridproof_models::generic::WalkGraph;
use gridproof_models::id::Node;
use gridproof_models::outcome::Value;
use gridproof_models::play::{Adder, Counter, Modulus};

use super::paths;

/// What a count leaves behind.
#[derive(Default)]
pub(crate) struct Counting {
    /// The order that it went in. Empty if that was the nodes' own, or it needed none.
    pub order: Vec<Node>,
    /// The nodes that a loop leads to.
    pub endless: FixedBitSet,
}

/// Calls `visit` with the number of paths from `starts` to each of the `ends`. It may skip those that have none.
pub(crate) fn count(
    graph: &impl WalkGraph,
    [starts, ends]: [&FixedBitSet; 2],
    counter: Counter,
    clock: &Clock,
    mut visit: impl FnMut(Node, &Value),
) -> Result<Counting, Expired> {
    let (roots, mut counting) = (|| starts.ones().map(Node::new), Counting::default());
    let reached = || graph.flood(roots(), clock, |_, _| true);
    match (counter, graph.stride()) {
        (Counter::UpTo(1), _) => reached()?.intersection(ends).for_each(|end| visit(Node::new(end), &Value::Int(1))),
        (Counter::Modulo(modulus), Some(stride)) => {
            sweep(graph, [starts, ends], (Modulus(modulus), stride), clock, visit)?
        }
        (_, Some(stride)) => sweep(graph, [starts, ends], (counter, stride), clock, visit)?,
        (_, None) => {
            counting = Counting { order: paths::order(graph, roots(), clock)?.0, endless: reached()? };
            let mut counts = vec![Value::Int(0); graph.nodes()];
            roots().for_each(|start| counts[start] = counter.unit(true));
            for &node in &counting.order {
                clock.tick(4)?;
                graph.tries(node, |arc, _, is_open| counter.pass(&mut counts, node.index(), arc.head.index(), is_open));
                // A count can be thousands of digits long, so none is kept longer than needed.
                let count = std::mem::replace(&mut counts[node], Value::Int(0));
                ends.contains(node.index()).then(|| visit(node, &count));
                counting.endless.remove(node.index());
            }
            counting.endless.intersection(ends).for_each(|end| visit(Node::new(end), &Value::Endless));
        }
    }
    Ok(counting)
}

/// One pass over a graph whose arcs lead forward by at most `stride`, with counts for only a window of its nodes.
fn sweep<A: Adder>(
    graph: &impl WalkGraph,
    [starts, ends]: [&FixedBitSet; 2],
    (adder, stride): (A, usize),
    clock: &Clock,
    mut visit: impl FnMut(Node, &Value),
) -> Result<(), Expired> {
    let longest = graph.runs().map(|run| run.len()).max().unwrap_or(0);
    let mask = (stride + longest).next_power_of_two() - 1;
    let (mut window, mut opened) = (vec![adder.unit(false); mask + 1], 0);
    let (mut starts, mut ends) = (starts.ones().peekable(), ends.ones().peekable());
    for run in graph.runs() {
        clock.tick(4 * run.len())?;
        // The nodes that come into reach take the places of some that are done with.
        (opened.max(run.start)..run.end + stride).for_each(|node| window[node & mask] = adder.unit(false));
        opened = run.end + stride;
        while let Some(start) = starts.next_if(|&start| start < opened) {
            window[start & mask] = adder.unit(true);
        }
        let window = &mut window[..=mask];
        graph.sweep(
            run.clone(),
            #[inline(always)]
            |tail, head, is_open| adder.pass(window, tail.index() & mask, head.index() & mask, is_open),
        );
        while let Some(end) = ends.next_if(|end| run.contains(end)) {
            visit(Node::new(end), &adder.value(window[end & mask].clone()));
        }
    }
    Ok(())
}
