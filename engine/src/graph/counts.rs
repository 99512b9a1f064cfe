//! The number of paths to each node of a [`WalkGraph`]. A linear number of additions; nothing recurses.

use fixedbitset::FixedBitSet;
use gridproof_models::clock::{Clock, Expired};
use gridproof_models::generic::{Bundles, WalkGraph};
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
        (Counter::Modulo(modulus), Some(stride)) if let Some(bundles) = graph.bundles() => {
            sweep(&bundles, [starts, ends], (Modulus(modulus), stride), clock, visit)?
        }
        (_, Some(stride)) if let Some(bundles) = graph.bundles() => {
            sweep(&bundles, [starts, ends], (counter, stride), clock, visit)?
        }
        _ => {
            counting = Counting { order: paths::order(graph, roots(), clock)?.0, endless: reached()? };
            let mut counts = vec![Value::Int(0); graph.nodes()];
            roots().for_each(|start| counts[start] = counter.unit(true));
            for &node in &counting.order {
                clock.tick(4)?;
                // A count can be thousands of digits long, so none is kept longer than needed.
                let count = std::mem::replace(&mut counts[node], Value::Int(0));
                graph.moves(node, |arc, _| counter.add(&mut counts[arc.head], &count));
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
    graph: &Bundles,
    [starts, ends]: [&FixedBitSet; 2],
    (adder, stride): (A, usize),
    clock: &Clock,
    mut visit: impl FnMut(Node, &Value),
) -> Result<(), Expired> {
    let stretch = (4096 / graph.pitch).max(1);
    let mask = (stretch * graph.pitch + 2 * stride).next_power_of_two() - 1;
    let (mut window, mut opened) = (vec![adder.unit(false); mask + 1], 0);
    let (mut starts, mut ends) = (starts.ones().peekable(), ends.ones().peekable());
    for first in graph.places.clone().step_by(stretch) {
        let places = first..graph.places.end.min(first + stretch);
        let finished = places.end * graph.pitch;
        clock.tick(stretch * graph.bundles.len())?;
        // The nodes that come into reach take the room of some that are done with.
        (opened..finished + stride).for_each(|node| window[node & mask] = adder.unit(false));
        opened = finished + stride;
        while let Some(start) = starts.next_if(|&start| start < opened) {
            window[start & mask] = adder.unit(true);
        }
        pull(graph, places, adder, &mut window);
        while let Some(end) = ends.next_if(|&end| end < finished) {
            visit(Node::new(end), &adder.value(window[end & mask].clone()));
        }
    }
    Ok(())
}

/// Follows the arcs at `places`. Kept apart, so that its loop has the registers.
#[inline(never)]
fn pull<A: Adder>(graph: &Bundles, places: std::ops::Range<usize>, adder: A, window: &mut [A::Count]) {
    let Some(mask) = window.len().checked_sub(1) else { return };
    for (place, origin) in places.map(|place| (place, (place * graph.pitch) as isize)) {
        for (bundle, passage) in
            graph.bundles.iter().map(|bundle| (bundle, bundle.passages[usize::from(bundle.classes[place])]))
        {
            if !passage.is_open {
                continue;
            }
            let head = (origin + bundle.head + passage.distance as isize) as usize & mask;
            let mut sum = std::mem::replace(&mut window[head], adder.unit(false));
            for tail in &bundle.tails {
                adder.add_to(&mut sum, &window[(origin + tail) as usize & mask]);
            }
            window[head] = sum;
        }
    }
}
