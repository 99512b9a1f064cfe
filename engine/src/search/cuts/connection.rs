//! A part that is cut off: if a node of it and a node elsewhere both stay in, then its border must open.

use gridproof_models::generic::{Connection, Constraint};

use super::flood::{Candidate, Flood};

/// The candidate need not be whole: a part is cut off once nothing that is left undecided could join it.
pub(crate) fn cut(connection: &Connection, candidate: Candidate, cuts: &mut Vec<Constraint>) {
    let Connection { nodes, out, into, is_rooted, unless } = connection;
    if unless.iter().any(|&literal| candidate.may_have(Some(literal))) {
        return;
    }
    let is_in = |node: &usize| candidate.has(nodes[*node]);
    let open = |node: usize, when| candidate.may_have(when) && candidate.may_have(nodes[node]);
    let (Some(first), mut main) = ((0..nodes.len()).find(is_in), Flood::new(out)) else { return };
    main.from(first, open, |_| false);
    if (0..nodes.len()).filter(is_in).all(|node| main.has(node)) {
        return;
    }
    let (mut back, mut is_done) =
        (Flood::new(into), Vec::from_iter((0..nodes.len()).map(|node| *is_rooted && main.has(node))));
    // Each part, as its surest node, its size, and the literals of which one must turn for anything to enter it.
    let mut parts = Vec::new();
    for seed in (0..nodes.len()).filter(is_in) {
        if is_done[seed] {
            continue;
        }
        back.from(seed, open, |_| false).iter().for_each(|&node| is_done[node] = true);
        let entries = back.reached().iter().flat_map(|&node| &into[node]).filter(|arc| !back.has(arc.0 as usize));
        let border = entries.filter_map(|&(tail, when)| {
            let blocks = [when, nodes[tail as usize]].into_iter().filter(|&condition| !candidate.may_have(condition));
            blocks.min_by_key(|&condition| !candidate.is_sure(condition)).flatten()
        });
        let surest = back
            .reached()
            .iter()
            .copied()
            .filter(is_in)
            .map(|node| nodes[node])
            .min_by_key(|&node| !candidate.is_sure(node));
        parts.push((surest.flatten(), back.reached().len(), Vec::from_iter(border)));
    }
    parts.sort_by_key(|&(node, size, _)| (!candidate.is_sure(node), std::cmp::Reverse(size)));
    for (place, (own, _, border)) in parts.iter().enumerate() {
        let other = if *is_rooted { None } else { parts[usize::from(place == 0)].0 };
        let ends = [*own, other].into_iter().flatten().map(|literal| !literal);
        cuts.push(Constraint::clause(ends.chain(border.iter().chain(unless).copied())));
    }
}
