//! The DIMACS format for maximum flow. Its nodes count from 1.

use gridproof_engine::graph::Network;
use gridproof_engine::lower::Named;

use super::remark;

pub(super) fn text(Named { model, names, meaning }: &Named<Network>) -> String {
    let mut text = format!("c {}\n", remark(meaning));
    text.extend(names.iter().zip(1..).map(|(name, node)| format!("c node {node}: {}\n", remark(name))));
    // GLPK reads no network without an arc.
    let idle = [(model.nodes as u32 - 2, model.nodes as u32 - 1, 0)];
    let arcs = if model.arcs.is_empty() { &idle } else { &model.arcs[..] };
    text += &format!("p max {} {}\nn {} s\nn {} t\n", model.nodes, arcs.len(), model.nodes - 1, model.nodes);
    text.extend(arcs.iter().map(|(tail, head, capacity)| format!("a {} {} {capacity}\n", tail + 1, head + 1)));
    text
}
