//! A border inside a region: if a path joins its two sides, it must open.

use gridproof_models::generic::{Arcs, Constraint};

use super::flood::{Candidate, Flood};

pub(super) fn cut(arcs: &Arcs, candidate: Candidate, cuts: &mut Vec<Constraint>) {
    let (mut flood, mut is_done) = (Flood::new(arcs), vec![false; arcs.len()]);
    let open = |_, when| candidate.has(when);
    for first in 0..arcs.len() {
        if is_done[first] {
            continue;
        }
        flood.from(first, open, |_| false).iter().for_each(|&node| is_done[node] = true);
        let own = flood
            .reached()
            .iter()
            .flat_map(|&node| arcs[node].iter().map(move |&(head, when)| (node, head as usize, when)));
        let borders = own.filter(|&(node, head, when)| node < head && flood.has(head) && !candidate.has(when));
        for (node, head, when) in Vec::from_iter(borders) {
            flood.from(node, open, |reached| reached == head);
            cuts.push(Constraint::clause(flood.paths([head]).into_iter().map(|arc| !arc).chain(when)));
        }
    }
}
