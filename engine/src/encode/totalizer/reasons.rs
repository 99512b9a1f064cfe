//! Why a totalizer's clauses hold: each is the sum of three inequalities.
//!
//! A sum that is not at least one of its values has at most the value before. Where there is a gap between the two,
//! that is shown from the gaps of its parts.

use gridproof_models::generic::Literal;

use super::{Parts, Totalizer};
use crate::encode::cnf::Cnf;
use crate::encode::journal::{Journal, Lean};

/// The rungs that hold if a ladder is up to `level`, or fail if it is not.
fn rungs(ladder: &[(i64, Literal)], level: usize, is_up: bool) -> Vec<Lean> {
    if is_up {
        ladder[..level].iter().map(|rung| (0, rung.1)).collect()
    } else {
        ladder[level - 1..].iter().map(|rung| (0, !rung.1)).collect()
    }
}

impl Totalizer {
    /// Adds to `leans` what it says of a sum that the literal for "at least `bound`" is as `wanted`, if there is one.
    pub fn lean(&mut self, sum: usize, bound: i64, wanted: bool, cnf: &mut Cnf, leans: &mut Vec<Lean>) {
        let Some(journal) = &mut cnf.journal else { return };
        let (parts, node) = self.nodes.get_index(sum).expect("the sum was made here");
        let level = node.values.partition_point(|&value| value < bound);
        let Some(&Some((at_least, _))) = node.at_least.get(level) else { return };
        let (below, value) = (node.values[level - 1], node.values[level]);
        match parts {
            Parts::Leaf(ladder) => leans.extend(rungs(ladder, level, wanted)),
            Parts::Sum(..) if wanted => leans.push((1, at_least)),
            Parts::Sum(..) if below + 1 == value => leans.push((1, !at_least)),
            Parts::Sum(..) => {
                self.close_gap(sum, level, journal);
                let [is_past, is_up] = [below + 1, value].map(|bound| self.inequality(sum, bound, journal));
                journal.lemma([at_least, !is_up], &[]);
                leans.push((1, !is_past));
            }
        }
    }

    fn inequality(&mut self, sum: usize, bound: i64, journal: &mut Journal) -> Literal {
        let node = &self.nodes[sum];
        *self.inequalities.entry((sum, bound)).or_insert_with(|| {
            let holds = journal.at_least(node.terms, bound);
            if bound <= 0 || Some(&bound) > node.values.last() {
                journal.lemma([if bound <= 0 { holds } else { !holds }], &[]);
            }
            holds
        })
    }

    /// Notes that a sum which is past the value before `level` has at least the value there.
    fn close_gap(&mut self, sum: usize, level: usize, journal: &mut Journal) {
        let Some(&[below, value]) = self.nodes[sum].values.get(level.wrapping_sub(1)..).and_then(<[_]>::first_chunk)
        else {
            return;
        };
        if below + 1 == value || journal.is_full || !self.gaps.insert((sum, level)) {
            return;
        }
        let [is_past, is_up] = [below + 1, value].map(|bound| self.inequality(sum, bound, journal));
        let (a, b) = match self.nodes.get_index(sum).expect("the sum was made here").0 {
            Parts::Leaf(ladder) => {
                journal.lemma([!ladder[level - 1].1, is_up], &rungs(ladder, level, true));
                return journal.lemma([ladder[level - 1].1, !is_past], &rungs(ladder, level, false));
            }
            &Parts::Sum(a, b) => (a, b),
        };
        // In the gap, the more the first part has the less the second has, and so the more the first must have.
        for (place, own) in self.nodes[a].values.clone().into_iter().enumerate().take_while(|own| own.1 < value) {
            let others = &self.nodes[b].values;
            let rest = others.partition_point(|&other| own + other < value);
            let (most, next) = (others[rest - 1], others.get(rest).copied().unwrap_or(others[rest - 1] + 1));
            let [has, has_more] = [own, own + 1].map(|bound| self.inequality(a, bound, journal));
            let [exceeds, reaches] = [most + 1, next].map(|bound| self.inequality(b, bound, journal));
            for leans in [[!is_up, has, reaches], [is_past, !exceeds, !has_more]] {
                journal.lemma(leans.map(|lean| !lean), &leans.map(|lean| (1, lean)));
            }
            self.close_gap(a, place + 1, journal);
            self.close_gap(b, rest, journal);
        }
        if let Some(&next) = self.nodes[a].values.iter().find(|&&own| own >= value) {
            let has = self.inequality(a, next, journal);
            journal.lemma([is_up, !has], &[(1, !is_up), (1, has)]);
        }
        journal.note([!is_past, is_up], None, &[]);
    }
}
