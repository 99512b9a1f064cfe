//! The [lazy](Lazy) constraints, enforced by cuts as candidates turn out to need them.

mod census;
pub(super) mod connection;
mod flood;
mod partition;

use gridproof_models::generic::{Constraint, Lazy};

pub(super) use self::flood::Candidate;

/// Clauses that follow from the constraints and that `values` breaks; none just if it meets them. The `fixed` variables
/// have these values in every solution. Near linear in the arcs; does not recurse.
pub(super) fn against(lazy: &[Lazy], values: &[bool], fixed: &[bool]) -> Vec<Constraint> {
    let (values, mut cuts) = (Vec::from_iter(values.iter().copied().map(Some)), Vec::new());
    let candidate = Candidate { values: &values, fixed };
    for constraint in lazy {
        match constraint {
            Lazy::Connected(connection) => connection::cut(connection, candidate, &mut cuts),
            Lazy::Census(census) => census::cut(census, candidate, &mut cuts),
            Lazy::Partition(arcs) => partition::cut(arcs, candidate, &mut cuts),
        }
    }
    cuts
}

#[cfg(test)]
mod tests {
    use gridproof_models::generic::{Connection, Literal};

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
            let cuts = against(&ring, &values, &[]);
            assert_eq!(cuts.is_empty(), is_connected(&values));
            for cut in cuts {
                assert!(!cut.holds(&values) && assignments(7).all(|other| !is_connected(&other) || cut.holds(&other)));
            }
        }
    }
}
