//! A total that is not what the variables say. It is at least so much because of a tree of arcs to enough weight, and
//! at most so much because its border is closed.

use std::cmp::Ordering;

use gridproof_models::generic::{Census, Constraint, Literal};

use super::flood::{Candidate, Flood};

struct Counter<'a> {
    census: &'a Census,
    candidate: Candidate<'a>,
    flood: Flood<'a>,
}

pub(super) fn cut(census: &Census, candidate: Candidate, cuts: &mut Vec<Constraint>) {
    let (mut counter, before) = (Counter { census, candidate, flood: Flood::new(&census.arcs) }, cuts.len());
    counter.check(cuts);
    if cuts.len() == before {
        counter.compare(cuts);
    }
}

impl Counter<'_> {
    /// Cuts off each claim to miss a level that a total meets, or to meet one that it misses.
    fn check(&mut self, cuts: &mut Vec<Constraint>) {
        let (Census { levels, meets, is_symmetric, .. }, candidate) = (self.census, self.candidate);
        let met = |node: usize| meets[node].iter().take_while(|&&meets| candidate.has(Some(meets))).count();
        // A claim that every solution makes is a clue, and a cut about it cannot be dodged.
        let is_clue = |&node: &usize| {
            meets[node][met(node).saturating_sub(1)..].iter().take(2).all(|&meets| candidate.is_sure(Some(meets)))
        };
        let (clues, others): (Vec<_>, Vec<_>) = self.census.askers.iter().copied().partition(is_clue);
        let mut is_done = vec![false; meets.len()];
        for node in clues.into_iter().chain(others) {
            if is_done[node] {
                continue;
            }
            let claimed = met(node);
            let total = self.count(node, levels[claimed.min(levels.len() - 1)]);
            let level = levels.partition_point(|&level| level <= total);
            match level.cmp(&claimed) {
                Ordering::Greater => cuts.push(Constraint::clause(self.tree().chain([meets[node][claimed]]))),
                Ordering::Less => cuts.push(Constraint::clause(self.border().chain([!meets[node][level]]))),
                Ordering::Equal if !is_symmetric => continue,
                // All that were reached have the same total, and by the clauses the same claim.
                Ordering::Equal => {}
            }
            self.flood.reached().iter().for_each(|&other| is_done[other] = true);
        }
    }

    /// The total of `node`, counted until it is `enough`.
    fn count(&mut self, node: usize, enough: i64) -> i64 {
        let (candidate, mut total) = (self.candidate, 0);
        let is_enough = |reached: usize| {
            total += self.census.weights[reached]
                .iter()
                .filter(|weight| candidate.has(weight.1))
                .map(|weight| weight.0)
                .sum::<i64>();
            total >= enough
        };
        self.flood.from(node, |_, when| candidate.has(when), is_enough);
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
        let missing = weights.filter(|weight| !self.candidate.has(weight.1)).filter_map(|weight| weight.1);
        self.flood.border().chain(missing)
    }

    /// Cuts off each wrong comparison of two totals.
    fn compare(&mut self, cuts: &mut Vec<Constraint>) {
        let mut known = vec![None; self.census.arcs.len()];
        let mut total = |this: &mut Self, node: usize| {
            known[node].unwrap_or_else(|| {
                let total = this.count(node, i64::MAX);
                let alike = if this.census.is_symmetric { this.flood.reached() } else { &[node][..] };
                alike.iter().for_each(|&other| known[other] = Some(total));
                total
            })
        };
        for &(a, b, is_less) in &self.census.less {
            let [a, b] = [a, b].map(|node| node as usize);
            for (lower, higher, gap, truth) in [(a, b, 1, is_less), (b, a, 0, !is_less)] {
                let level = total(self, lower) + gap;
                if self.candidate.has(Some(!truth)) && total(self, higher) >= level {
                    self.count(lower, i64::MAX);
                    let border = Vec::from_iter(self.border());
                    self.count(higher, level);
                    cuts.push(Constraint::clause(self.tree().chain(border).chain([truth])));
                }
            }
        }
    }
}
