//! A breadth-first search over a candidate, which can say why it found what it did.

use gridproof_models::generic::{Arcs, Condition, Literal};

/// Values for some of the variables, or all, which may break a lazy constraint.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub values: &'a [Option<bool>],
    /// For each variable, whether every solution has the candidate's value. It may end early.
    pub fixed: &'a [bool],
}

impl Candidate<'_> {
    #[inline]
    pub(super) fn has(self, condition: Condition) -> bool {
        condition.is_none_or(|literal| self.values[literal.variable()] == Some(literal.is_positive()))
    }

    #[inline]
    pub(super) fn may_have(self, condition: Condition) -> bool {
        condition.is_none_or(|literal| !self.has(Some(!literal)))
    }

    /// Whether every solution agrees with the candidate on this.
    pub(super) fn is_sure(self, condition: Condition) -> bool {
        condition.is_none_or(|literal| self.fixed.get(literal.variable()) == Some(&true))
    }
}

pub(super) struct Flood<'a> {
    arcs: &'a Arcs,
    reached: Vec<usize>,
    /// For each node that is reached, the arc by which it was. The first has one from itself.
    parents: Vec<Option<(usize, Condition)>>,
}

impl<'a> Flood<'a> {
    pub fn new(arcs: &'a Arcs) -> Self {
        Self { arcs, reached: Vec::new(), parents: vec![None; arcs.len()] }
    }

    /// The nodes that `first` reaches by the arcs that are `open`, nearest first, up to the one that `is_enough`.
    pub fn from(
        &mut self,
        first: usize,
        open: impl Fn(usize, Condition) -> bool,
        mut is_enough: impl FnMut(usize) -> bool,
    ) -> &[usize] {
        self.reached.drain(..).for_each(|node| self.parents[node] = None);
        self.reached.push(first);
        self.parents[first] = Some((first, None));
        let (mut next, mut goes_on) = (0, !is_enough(first));
        while let Some(&node) = self.reached.get(next).filter(|_| goes_on) {
            next += 1;
            for (head, when) in self.arcs[node].iter().map(|&(head, when)| (head as usize, when)) {
                if goes_on && !self.has(head) && open(head, when) {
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
