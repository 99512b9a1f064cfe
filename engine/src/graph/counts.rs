//! The number of paths to each node of a [`WalkGraph`]. A linear number of additions; nothing recurses.

use fixedbitset::FixedBitSet;
use gridproof_models::clock::{Clock, Expired};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::WalkGraph;
use gridproof_models::id::Node;
use gridproof_models::labels::{Label, Labels};
use gridproof_models::outcome::Value;
use gridproof_models::play::{Adder, Counter, Modulus};
use gridproof_models::routes::{Act, Moves, Waves};

use super::{dial, paths};

/// What a count leaves behind.
#[derive(Default)]
pub(crate) struct Counting {
    /// The order that it went in. Empty if that was the nodes' own, or it needed none.
    pub order: Vec<Node>,
    /// The nodes that a loop leads to.
    pub endless: FixedBitSet,
    /// The fewest arcs to each node, if that is how it found which are reached.
    pub hops: Option<Labels>,
}

/// Calls `visit` with the number of paths from `starts` to each of the `ends`. It may skip those that have none.
pub(crate) fn count(
    graph: &Moves,
    [starts, ends]: [&FixedBitSet; 2],
    counter: Counter,
    clock: &Clock,
    mut visit: impl FnMut(Node, &Value),
) -> Result<Counting, Expired> {
    let (roots, mut counting) = (|| starts.ones().map(Node::new), Counting::default());
    let reached = || graph.flood(roots(), clock, |_, _| true);
    match (counter, graph.waves()) {
        (Counter::UpTo(1), _)
            if let Some(hops) = graph.hops()
                && let Some(hops) =
                    dial::label(&hops, &Vec::from_iter(roots().map(|root| (root, 0))), (Sense::Min, 1), clock)? =>
        {
            ends.ones()
                .map(Node::new)
                .filter(|&end| hops.get(end) != Label::Unreached)
                .for_each(|end| visit(end, &Value::Int(1)));
            counting.hops = Some(hops);
        }
        (Counter::UpTo(1), _) => reached()?.intersection(ends).for_each(|end| visit(Node::new(end), &Value::Int(1))),
        (Counter::Modulo(modulus), Some(waves)) => sweep(&waves, [starts, ends], Modulus(modulus), clock, visit)?,
        (_, Some(waves)) => sweep(&waves, [starts, ends], counter, clock, visit)?,
        (_, None) => {
            counting = Counting { order: paths::order(graph, roots(), clock)?.0, endless: reached()?, hops: None };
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

/// One pass over the waves, with counts for only a window of the nodes.
fn sweep<A: Adder>(
    waves: &Waves,
    terminals: [&FixedBitSet; 2],
    adder: A,
    clock: &Clock,
    mut visit: impl FnMut(Node, &Value),
) -> Result<(), Expired> {
    let [zero, one] = [false, true].map(|is_one| adder.unit(is_one));
    let mut window = vec![zero.clone(); waves.window()];
    waves.run(terminals, clock, |act| match act {
        Act::Arcs { tail, head, open } => adder.add_where(&mut window, [tail, head], open),
        Act::Clear(stale) => window[stale].fill(zero.clone()),
        Act::Start(start) => window[start].clone_from(&one),
        Act::End(node, end) => visit(node, &adder.value(window[end].clone())),
    })
}
