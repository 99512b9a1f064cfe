//! Sums in unary: a tree of partial sums, each with a variable for "at least `k`".
//!
//! Written by hand for what RustSAT's totalizers lack. A leaf may be a whole number in unary, such as a Kakuro digit or
//! the length of a ray, and not only a bit. And all bounds on a sum, from above and below, share one tree, of which
//! only the variables and the directions that they need are ever made.

mod reasons;

use gridproof_models::generic::Literal;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cnf::Cnf;
use crate::ground::model::Meaning;

/// Past so many pairs of values, a sum is taken to have every value in its range.
const MOST_PAIRS: usize = 1 << 14;

/// A number in unary: positive weights, each with a literal that implies the one before.
pub(super) type Ladder = Vec<(i64, Literal)>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Parts {
    Leaf(Ladder),
    Sum(usize, usize),
}

struct Node {
    /// The values that it may have, in order.
    values: Vec<i64>,
    /// For each value, the literal for having at least that, and whether its being false, and true, is enforced.
    at_least: Vec<Option<(Literal, [bool; 2])>>,
    /// The place of its terms among the journal's sums.
    terms: usize,
}

#[derive(Default)]
pub(super) struct Totalizer {
    nodes: IndexMap<Parts, Node, FxBuildHasher>,
    /// The journal's own inequality for a sum and a bound; and the sums and levels whose gaps it knows to be empty.
    inequalities: FxHashMap<(usize, i64), Literal>,
    gaps: FxHashSet<(usize, usize)>,
}

impl Totalizer {
    /// The sum of some numbers. Recurses as deep as their logarithm.
    pub fn sum(&mut self, ladders: &[Ladder], cnf: &mut Cnf) -> usize {
        let parts = match ladders.split_at(ladders.len() / 2) {
            ([], [ladder]) => Parts::Leaf(ladder.clone()),
            (first, second) => Parts::Sum(self.sum(first, cnf), self.sum(second, cnf)),
        };
        if let Some(known) = self.nodes.get_index_of(&parts) {
            return known;
        }
        let terms = cnf.journal.as_mut().map_or(0, |journal| journal.sum(ladders.iter().flatten().copied()));
        let mut node = Node { values: vec![0], at_least: vec![None], terms };
        match parts {
            Parts::Leaf(ref ladder) => {
                for &(weight, literal) in ladder {
                    node.values.push(node.values[node.values.len() - 1] + weight);
                    node.at_least.push(Some((literal, [true; 2])));
                }
            }
            Parts::Sum(a, b) => {
                node.values = sums(&self.nodes[a].values, &self.nodes[b].values);
                node.at_least.resize(node.values.len(), None);
            }
        }
        self.nodes.insert_full(parts, node).0
    }

    /// A literal that can hold only if "the sum is at least `bound`" is as `wanted`; or whether that is so anyway.
    pub fn enforcer(&mut self, sum: usize, bound: i64, wanted: bool, cnf: &mut Cnf) -> Result<Literal, bool> {
        let (parts, node) = self.nodes.get_index_mut(sum).expect("the sum was made here");
        let level = node.values.partition_point(|&value| value < bound);
        if level == 0 || level == node.values.len() {
            return Err((level == 0) == wanted);
        }
        let (bound, slot) = (node.values[level], &mut node.at_least[level]);
        let (at_least, is_enforced) =
            slot.get_or_insert_with(|| (cnf.variable(|_| Meaning::AtLeast(node.terms, bound)), [false; 2]));
        let enforcer = if wanted { *at_least } else { !*at_least };
        if let (&Parts::Sum(a, b), false) = (parts, std::mem::replace(&mut is_enforced[usize::from(wanted)], true)) {
            self.enforce(enforcer, [a, b], bound, wanted, cnf);
        }
        Ok(enforcer)
    }

    /// A sum is at least `bound` if, for each value of its first part, that has more or the second makes up the rest.
    /// It is less if the first has less, or the second does not.
    fn enforce(&mut self, enforcer: Literal, [a, b]: [usize; 2], bound: i64, wanted: bool, cnf: &mut Cnf) {
        let (own, other) = (&self.nodes[a].values, &self.nodes[b].values);
        let [first, last] =
            [other[other.len() - 1], other[0]].map(|rest| own.partition_point(|&value| value + rest < bound));
        for place in first.saturating_sub(wanted.into())..(last + usize::from(!wanted)).min(own.len()) {
            let value = self.nodes[a].values[place];
            let parts = [(a, value + i64::from(wanted)), (b, bound - value)];
            let ways = parts.map(|(part, bound)| self.enforcer(part, bound, wanted, cnf));
            if !ways.contains(&Err(true)) {
                let mut leans = Vec::new();
                parts.into_iter().for_each(|(part, bound)| self.lean(part, bound, !wanted, cnf, &mut leans));
                leans.extend(cnf.journal.as_ref().map(|_| (1, enforcer)));
                cnf.add(ways.into_iter().flatten().chain([!enforcer]), &leans);
            }
        }
    }
}

/// The values that a sum of two numbers may have, in order. Both may be 0.
fn sums(a: &[i64], b: &[i64]) -> Vec<i64> {
    let most = a[a.len() - 1] + b[b.len() - 1];
    if a.len() * b.len() > MOST_PAIRS || most as usize + 2 == a.len() + b.len() {
        return (0..=most).collect();
    }
    let mut sums = Vec::from_iter(a.iter().flat_map(|a| b.iter().map(move |b| a + b)));
    sums.sort_unstable();
    sums.dedup();
    sums
}
