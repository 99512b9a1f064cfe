//! Pairs in conflict, merged into cliques.

use gridproof_models::grid::Cell;
use gridproof_models::lists::Lists;

use crate::options::{Budget, Spent};

/// The same conflicts, with pairs merged greedily into larger cliques, which bound a linear program far better.
pub(crate) fn merged(cliques: &Lists<Cell>, cells: usize, budget: &Budget) -> Result<Lists<Cell>, Spent> {
    let pairs = || cliques.iter().filter(|clique| clique.len() == 2).map(|pair| (pair[0], pair[1]));
    // Sorted pairs make sorted lists of neighbours.
    let mut sorted: Vec<(Cell, Cell)> = pairs().collect();
    sorted.sort();
    let neighbours = Lists::grouped(cells, sorted.iter().flat_map(|&(a, b)| [(a.index(), b), (b.index(), a)]));
    let place = |a: Cell, b: Cell| {
        let (a, b) = (a.min(b), a.max(b));
        neighbours[a.index()].binary_search(&b).ok().map(|place| neighbours.range(a.index()).start + place)
    };
    let mut covered = vec![false; neighbours.items().len()];
    let mut merged: Lists<Cell> =
        cliques.iter().filter(|clique| clique.len() > 2).map(|clique| clique.iter().copied()).collect();
    for (a, b) in pairs() {
        budget.tick(neighbours[a.index()].len())?;
        if place(a, b).is_some_and(|place| covered[place]) {
            continue;
        }
        let mut clique = vec![a, b];
        for &other in neighbours[a.index()].iter().rev() {
            if clique.iter().all(|&member| place(member, other).is_some()) {
                clique.push(other);
            }
        }
        clique.sort_unstable();
        for (index, &later) in clique.iter().enumerate() {
            clique[..index].iter().filter_map(|&earlier| place(earlier, later)).for_each(|place| covered[place] = true);
        }
        merged.push(clique);
    }
    Ok(merged)
}
