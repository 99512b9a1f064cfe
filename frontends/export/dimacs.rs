//! The DIMACS format for maximum flow. Its nodes count from 1.

use gridproof_engine::export::Named;
use gridproof_models::generic::Network;
use gridproof_models::id::Node;

use super::remark::remark;

pub(super) fn text(Named { model, names, meaning }: &Named<Network>) -> String {
    let mut text = format!("c {}\n", remark(meaning));
    text.extend(names.iter().zip(1..).map(|(name, node)| format!("c node {node}: {}\n", remark(name))));
    // GLPK reads no network without an arc.
    let idle = [(Node::new(model.nodes - 2), Node::new(model.nodes - 1), 0)];
    let arcs = if model.arcs.is_empty() { &idle } else { &model.arcs[..] };
    text += &format!("p max {} {}\nn {} s\nn {} t\n", model.nodes, arcs.len(), model.nodes - 1, model.nodes);
    text.extend(arcs.iter().map(|(tail, head, capacity)| format!("a {} {} {capacity}\n", tail.0 + 1, head.0 + 1)));
    text
}
