//! A part that is cut off: if a node of it and a node elsewhere both stay in, then its border must open.

use gridproof_models::generic::{Connection, Constraint};

use super::flood::{Candidate, Flood};

pub(super) fn cut(connection: &Connection, candidate: Candidate, cuts: &mut Vec<Constraint>) {
    let Connection { nodes, out, into, is_rooted, unless } = connection;
    if unless.iter().any(|literal| literal.holds(candidate.values)) {
        return;
    }
    let is_in = |node: usize| candidate.has(nodes[node]);
    let Some(first) = (0..nodes.len()).find(|&node| is_in(node)) else { return };
    let (mut main, mut back) = (Flood::new(out, candidate), Flood::new(into, candidate));
    let mut is_done = vec![false; nodes.len()];
    main.among(first, is_in, |_| false).iter().filter(|_| *is_rooted).for_each(|&node| is_done[node] = true);
    if main.reached().len() == (0..nodes.len()).filter(|&node| is_in(node)).count() {
        return;
    }
    // Each part, as its surest node, its size, and the literals of which one must turn for anything to enter it.
    let mut parts = Vec::new();
    for seed in (0..nodes.len()).filter(|&node| is_in(node)) {
        if is_done[seed] {
            continue;
        }
        back.among(seed, is_in, |_| false).iter().for_each(|&node| is_done[node] = true);
        let entries = back.reached().iter().flat_map(|&node| &into[node]).filter(|arc| !back.has(arc.0 as usize));
        let border = entries.filter_map(|&(tail, when)| {
            let blocks = [when, nodes[tail as usize]].into_iter().filter(|&condition| !candidate.has(condition));
            blocks.min_by_key(|&condition| !candidate.is_sure(condition)).flatten()
        });
        let surest = back.reached().iter().map(|&node| nodes[node]).min_by_key(|&node| !candidate.is_sure(node));
        parts.push((surest.flatten(), back.reached().len(), Vec::from_iter(border)));
    }
    parts.sort_by_key(|&(node, size, _)| (!candidate.is_sure(node), std::cmp::Reverse(size)));
    for (place, (own, _, border)) in parts.iter().enumerate() {
        let other = if *is_rooted { None } else { parts[usize::from(place == 0)].0 };
        let ends = [*own, other].into_iter().flatten().map(|literal| !literal);
        cuts.push(Constraint::clause(ends.chain(border.iter().chain(unless).copied())));
    }
}
