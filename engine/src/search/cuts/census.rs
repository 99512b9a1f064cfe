//! A total that is not what the variables say. It is at least a level because of a tree of arcs to enough weight, and
//! at most what it is because its border is closed.

use gridproof_models::generic::{Census, Constraint, Literal};

use super::flood::{Candidate, Flood};

struct Counter<'a> {
    census: &'a Census,
    candidate: Candidate<'a>,
    flood: Flood<'a>,
}

pub(super) fn cut(census: &Census, candidate: Candidate, cuts: &mut Vec<Constraint>) {
    let (mut counter, before) = (Counter { census, candidate, flood: Flood::new(&census.arcs, candidate) }, cuts.len());
    let claim = |node: usize| census.meets[node].iter().take_while(|meets| meets.holds(candidate.values)).count();
    // A node whose level no solution changes is a clue, and a cut about it cannot be dodged.
    let is_clue = |node: usize| {
        let around = &census.meets[node][claim(node).saturating_sub(1)..];
        around.iter().take(2).all(|&meets| (candidate.is_fixed)(meets))
    };
    let (clues, others): (Vec<usize>, Vec<usize>) = (0..census.arcs.len()).partition(|&node| is_clue(node));
    let mut is_done = vec![false; census.arcs.len()];
    for node in clues.into_iter().chain(others) {
        let (met, meets) = (claim(node), &census.meets[node]);
        if is_done[node] {
            continue;
        }
        let (least, too_much) = (met.checked_sub(1).map_or(0, |level| census.levels[level]), census.levels.get(met));
        let total = counter.count(node, too_much.copied().unwrap_or(least));
        let cut = match too_much.is_some_and(|&level| total >= level) {
            true => Some(Constraint::clause(counter.tree().chain([meets[met]]))),
            false if total < least => {
                let missed = census.levels.partition_point(|&level| level <= total);
                Some(Constraint::clause(counter.border().chain([!meets[missed]])))
            }
            false => None,
        };
        // Where arcs have twins, all that were reached have the same total, and by the clauses the same claim.
        let alike = counter.flood.reached().iter().filter(|_| cut.is_some() || census.is_symmetric);
        alike.for_each(|&other| is_done[other] = true);
        cuts.extend(cut);
    }
    if cuts.len() == before {
        counter.compare(cuts);
    }
}

impl Counter<'_> {
    /// The total of `node`, counted until it is `enough`.
    fn count(&mut self, node: usize, enough: i64) -> i64 {
        let mut total = 0;
        self.flood.from(node, |reached| {
            let weights = self.census.weights[reached].iter().filter(|weight| self.candidate.has(weight.1));
            total += weights.map(|weight| weight.0).sum::<i64>();
            total >= enough
        });
        total
    }

    /// The literals of which one must turn for the last count to come out lower.
    fn tree(&self) -> impl Iterator<Item = Literal> {
        let weights = |node: usize| self.census.weights[node].iter().filter(|weight| self.candidate.has(weight.1));
        let counted = self.flood.reached().iter().copied().filter(move |&node| weights(node).next().is_some());
        let conditions = counted.clone().flat_map(weights).filter_map(|weight| weight.1);
        self.flood.paths(counted).into_iter().chain(conditions).map(|literal| !literal)
    }

    /// The same, for it to come out higher. It must have run to the end.
    fn border(&self) -> impl Iterator<Item = Literal> {
        let weights = self.flood.reached().iter().flat_map(|&node| &self.census.weights[node]);
        self.flood.border().chain(weights.filter(|weight| !self.candidate.has(weight.1)).filter_map(|weight| weight.1))
    }

    fn compare(&mut self, cuts: &mut Vec<Constraint>) {
        let mut totals = vec![None; self.census.arcs.len()];
        for &(a, b, is_less) in &self.census.less {
            let [a, b] = [a, b].map(|node| node as usize);
            let [own, other] = [a, b].map(|node| {
                totals[node].unwrap_or_else(|| {
                    let total = self.count(node, i64::MAX);
                    let alike = if self.census.is_symmetric { self.flood.reached() } else { &[node][..] };
                    alike.iter().for_each(|&other| totals[other] = Some(total));
                    total
                })
            });
            if (own < other) != is_less.holds(self.candidate.values) {
                let (lower, higher, level, truth) =
                    if own < other { (a, b, own + 1, is_less) } else { (b, a, other, !is_less) };
                self.count(lower, i64::MAX);
                let border = Vec::from_iter(self.border());
                self.count(higher, level);
                cuts.push(Constraint::clause(self.tree().chain(border).chain([truth])));
            }
        }
    }
}
