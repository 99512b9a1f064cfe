//! A breadth-first search along the arcs that a candidate has, which can say why it found what it did.

use gridproof_models::generic::{Arcs, Condition, Literal};

/// Values that may break a lazy constraint.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub values: &'a [bool],
    pub is_fixed: &'a dyn Fn(Literal) -> bool,
}

impl Candidate<'_> {
    pub fn has(self, condition: Condition) -> bool {
        condition.is_none_or(|literal| literal.holds(self.values))
    }

    /// Whether every solution agrees with the candidate on this.
    pub fn is_sure(self, condition: Condition) -> bool {
        condition.is_none_or(self.is_fixed)
    }
}

pub(super) struct Flood<'a> {
    arcs: &'a Arcs,
    candidate: Candidate<'a>,
    reached: Vec<usize>,
    /// For each node that is reached, the arc by which it was. The first has one from itself.
    parents: Vec<Option<(usize, Condition)>>,
}

impl<'a> Flood<'a> {
    pub fn new(arcs: &'a Arcs, candidate: Candidate<'a>) -> Self {
        Self { arcs, candidate, reached: Vec::new(), parents: vec![None; arcs.len()] }
    }

    /// The nodes that `first` reaches, nearest first, up to the one that `is_enough`.
    pub fn from(&mut self, first: usize, is_enough: impl FnMut(usize) -> bool) -> &[usize] {
        self.among(first, |_| true, is_enough)
    }

    /// The same, by way of nodes that are `open`.
    pub fn among(
        &mut self,
        first: usize,
        open: impl Fn(usize) -> bool,
        mut is_enough: impl FnMut(usize) -> bool,
    ) -> &[usize] {
        self.reached.drain(..).for_each(|node| self.parents[node] = None);
        self.reached.push(first);
        self.parents[first] = Some((first, None));
        let (mut next, mut goes_on) = (0, !is_enough(first));
        while let Some(&node) = self.reached.get(next).filter(|_| goes_on) {
            next += 1;
            for (head, when) in self.arcs[node].iter().map(|&(head, when)| (head as usize, when)) {
                if goes_on && !self.has(head) && self.candidate.has(when) && open(head) {
                    self.parents[head] = Some((node, when));
                    self.reached.push(head);
                    goes_on = !is_enough(head);
                }
            }
        }
        &self.reached
    }

    pub fn reached(&self) -> &[usize] {
        &self.reached
    }

    pub fn has(&self, node: usize) -> bool {
        self.parents[node].is_some()
    }

    /// The conditions of the arcs that lead to some nodes that were reached.
    pub fn paths(&self, ends: impl IntoIterator<Item = usize>) -> Vec<Literal> {
        let (mut seen, mut arcs) = (rustc_hash::FxHashSet::default(), Vec::new());
        for mut node in ends {
            while let Some((parent, when)) = self.parents[node].filter(|_| seen.insert(node)) {
                arcs.extend(when);
                node = parent;
            }
        }
        arcs
    }

    /// The conditions of the arcs that leave the nodes that were reached.
    pub fn border(&self) -> impl Iterator<Item = Literal> {
        let arcs = self.reached.iter().flat_map(|&node| &self.arcs[node]);
        arcs.filter(|arc| !self.has(arc.0 as usize)).filter_map(|arc| arc.1)
    }
}
