//! Connectivity, enforced by cuts as solutions turn out to need them.

use gridproof_models::generic::{Connection, Constraint, Literal};

/// Clauses that every connected assignment satisfies and `values` does not. None if `values` is connected.
///
/// For each part but the largest: if a node of it and a node outside are both in, then so is a node on its border.
/// Linear in the nodes and edges but for sorting; does not recurse.
pub(super) fn against(connections: &[Connection], values: &[bool]) -> Vec<Constraint> {
    let mut cuts = Vec::new();
    for Connection { nodes, unless } in
        connections.iter().filter(|c| !c.unless.iter().any(|literal| literal.holds(values)))
    {
        let is_in = |node: usize| nodes[node].0.is_none_or(|literal| literal.holds(values));
        let mut seen = vec![false; nodes.len()];
        let mut parts: Vec<(Vec<usize>, Vec<Literal>)> = Vec::new();
        for seed in (0..nodes.len()).filter(|&node| is_in(node)) {
            if std::mem::replace(&mut seen[seed], true) {
                continue;
            }
            let (mut part, mut border, mut next) = (vec![seed], Vec::new(), 0);
            while let Some(&node) = part.get(next) {
                next += 1;
                for other in nodes[node].1.iter().map(|&other| other as usize) {
                    if !is_in(other) {
                        border.extend(nodes[other].0);
                    } else if !std::mem::replace(&mut seen[other], true) {
                        part.push(other);
                    }
                }
            }
            parts.push((part, border));
        }
        parts.sort_by_key(|(part, _)| std::cmp::Reverse(part.len()));
        // A node that is always in makes for the strongest cut.
        let absent = |part: &[usize]| part.iter().map(|&node| nodes[node].0).min().flatten().map(|literal| !literal);
        for (part, border) in parts.iter().skip(1) {
            let ends = [absent(part), absent(&parts[0].0)].into_iter().flatten();
            cuts.push(Constraint::clause(ends.chain(border.iter().chain(unless).copied())));
        }
    }
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assignments;

    #[test]
    fn cuts_rule_out_their_values_and_no_connected_ones() {
        // On a ring, what is in is connected if it begins at most once.
        let is_connected = |values: &[bool]| (0..7).filter(|&node| !values[node] && values[(node + 1) % 7]).count() < 2;
        let nodes = (0..7).map(|node| (Some(Literal::of(node as usize)), vec![(node + 1) % 7, (node + 6) % 7]));
        let ring = [Connection { nodes: nodes.collect(), unless: Vec::new() }];
        for values in assignments(7) {
            let cuts = against(&ring, &values);
            assert_eq!(cuts.is_empty(), is_connected(&values));
            for cut in cuts {
                assert!(!cut.holds(&values) && assignments(7).all(|other| !is_connected(&other) || cut.holds(&other)));
            }
        }
    }
}
