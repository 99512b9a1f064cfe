//! The [lazy](Lazy) constraints, enforced by cuts as candidates turn out to need them.

mod census;
mod connection;
mod flood;

use gridproof_models::generic::{Constraint, Lazy, Literal};

use self::flood::{Candidate, Flood};

/// Clauses that follow from the constraints and that `values` breaks; none if it meets them. A cut is strongest if it
/// names literals that every solution has, as `is_fixed` tells. Near linear in the arcs; does not recurse.
pub(super) fn against(lazy: &[Lazy], values: &[bool], is_fixed: &dyn Fn(Literal) -> bool) -> Vec<Constraint> {
    let (candidate, mut cuts) = (Candidate { values, is_fixed }, Vec::new());
    for constraint in lazy {
        match constraint {
            Lazy::Connected(connection) => connection::cut(connection, candidate, &mut cuts),
            Lazy::Census(census) => census::cut(census, candidate, &mut cuts),
            Lazy::Partition(arcs) => {
                let (mut flood, mut is_done) = (Flood::new(arcs, candidate), vec![false; arcs.len()]);
                for first in 0..arcs.len() {
                    if is_done[first] {
                        continue;
                    }
                    let part = flood.from(first, |_| false).to_vec();
                    part.iter().for_each(|&node| is_done[node] = true);
                    let own = part.iter().flat_map(|&node| arcs[node].iter().map(move |&arc| (node, arc)));
                    let borders = own.filter(|&(node, (head, when))| {
                        node < head as usize && flood.has(head as usize) && !candidate.has(when)
                    });
                    for (node, (head, when)) in Vec::from_iter(borders) {
                        flood.from(node, |reached| reached == head as usize);
                        cuts.push(Constraint::clause(
                            flood.paths([head as usize]).into_iter().map(|arc| !arc).chain(when),
                        ));
                    }
                }
            }
        }
    }
    cuts
}

#[cfg(test)]
mod tests {
    use gridproof_models::generic::Connection;

    use super::*;
    use crate::testing::assignments;

    #[test]
    fn cuts_rule_out_their_values_and_no_connected_ones() {
        // On a ring, what is in is connected if it begins at most once.
        let is_connected = |values: &[bool]| (0..7).filter(|&node| !values[node] && values[(node + 1) % 7]).count() < 2;
        let arcs = Vec::from_iter((0..7).flat_map(|node| [1, 6].map(|step| (node, (node + step) % 7, None))));
        let ring =
            [Lazy::Connected(Connection::new((0..7).map(|node| Some(Literal::of(node))).collect(), &arcs, false))];
        for values in assignments(7) {
            let cuts = against(&ring, &values, &|_| false);
            assert_eq!(cuts.is_empty(), is_connected(&values));
            for cut in cuts {
                assert!(!cut.holds(&values) && assignments(7).all(|other| !is_connected(&other) || cut.holds(&other)));
            }
        }
    }
}
