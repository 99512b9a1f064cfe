//! The DIMACS format for maximum flow. Its nodes count from 1.

use gridproof_engine::graph::Network;
use gridproof_engine::lower::Named;

use super::remark;

pub(super) fn text(Named { model, names, meaning }: &Named<Network>) -> String {
    let mut text = format!("c {}\n", remark(meaning));
    text.extend(names.iter().zip(1..).map(|(name, node)| format!("c node {node}: {}\n", remark(name))));
    text += &format!("p max {} {}\nn {} s\nn {} t\n", model.nodes, model.arcs.len(), model.nodes - 1, model.nodes);
    text.extend(model.arcs.iter().map(|(tail, head, capacity)| format!("a {} {} {capacity}\n", tail + 1, head + 1)));
    text
}
