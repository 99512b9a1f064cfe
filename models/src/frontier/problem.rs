//! A query as terms: the decisions, what must hold of them, what must be joined, and what they score.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::layout::{MOST_WORDS, TOO_WIDE};
use super::terms::{Form, Term};
use super::unroll::Unroller;
use crate::expr::arithmetic::{Binary, Sense};
use crate::expr::{Eval, Expr, Op, Set, Viewpoint};
use crate::grid::{Cell, Order};
use crate::id::LayerId;
use crate::layer::Site;
use crate::obstacle::Obstacle;
use crate::rules::query::{Query, Stage};

/// What a variable decides. Its first choice is always 0: no mark, or not so.
#[derive(Clone, Copy, Debug)]
pub enum Decision {
    /// The number at a site of a layer.
    Mark(LayerId, Site),
    /// Whether the route moves from one cell to the other; if it can move back as well, whether it does either.
    Move(Cell, Cell),
    /// Whether the route starts in the cell.
    Start(Cell),
    /// Whether it ends there.
    End(Cell),
}

/// Nodes, in the order of the sweep, that must be joined by the edges between them. Each is there if its truth holds.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Joined {
    pub nodes: Vec<Term>,
    /// In order, each from an earlier node to a later.
    pub edges: Vec<(usize, usize, Term)>,
}

/// How the score at one stage stands in the objective: as a digit, of which more is better.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digit {
    pub sense: Sense,
    /// The score that makes the digit 0.
    pub worst: i64,
    pub base: i64,
}

const MOST_DECISIONS: usize = 400_000;
const MOST_NUMBERS: i64 = 255;

pub(super) struct Problem<'a> {
    pub unroller: Unroller<'a>,
    pub order: Order,
    /// Each variable, with the numbers that it can be besides 0.
    pub decisions: Vec<(Decision, RangeInclusive<i64>)>,
    pub required: IndexSet<Term, FxBuildHasher>,
    pub joined: IndexSet<Joined, FxBuildHasher>,
    /// The digits, as one number.
    pub objective: Term,
    pub digits: Vec<Digit>,
    /// The addresses of the truths that were required, and are the same at every cell.
    settled: FxHashSet<usize>,
    /// How many required terms have begun and not ended at the middle decision.
    open_halfway: usize,
}

impl<'a> Problem<'a> {
    pub fn new(eval: Eval<'a>, order: Order, effort: usize) -> Self {
        let (decisions, required, joined, digits, settled, open_halfway) = Default::default();
        Self {
            unroller: Unroller::new(eval, effort),
            order,
            decisions,
            required,
            joined,
            objective: Term::ZERO,
            digits,
            settled,
            open_halfway,
        }
    }

    pub fn decide(&mut self, decision: Decision, numbers: RangeInclusive<i64>) -> Result<Term, Obstacle> {
        if self.decisions.len() >= MOST_DECISIONS || numbers.end() - numbers.start() >= MOST_NUMBERS {
            return Err(Obstacle::Form("there is too much to decide"));
        }
        let variable = self.unroller.terms.variable(self.decisions.len() as u32, *numbers.end());
        self.decisions.push((decision, numbers));
        Ok(variable)
    }

    /// Most rules that are not local show it early, by how many are open halfway.
    pub fn check_width(&self) -> Result<(), Obstacle> {
        if self.open_halfway <= 64 * MOST_WORDS { Ok(()) } else { Err(TOO_WIDE) }
    }

    /// Requires a truth of the rules.
    pub fn demand(&mut self, truth: &Expr, view: &Viewpoint) -> Result<(), Obstacle> {
        if truth.reads.cells == 0 && !self.settled.insert(std::ptr::from_ref::<Op>(&truth.op).addr()) {
            return Ok(());
        }
        self.check_width()?;
        let joins = || truth.mentions(|op| matches!(op, Op::Connected(..)));
        match &*truth.op {
            Op::Connected(set, sight) => self.join(set, sight, view),
            Op::If(a, b, otherwise) if otherwise.constant() == Some(0) && joins() => {
                self.demand(a, view).and_then(|()| self.demand(b, view))
            }
            Op::If(test, a, b) if test.reads.is_static() => {
                self.demand(if self.unroller.eval.holds(test, view)? { a } else { b }, view)
            }
            _ => self.unroller.number(truth, view).map(|truth| self.require(truth)),
        }
    }

    /// Requires a term not to be 0. Its parts are required one by one where they can be, since each has fewer residues.
    pub fn require(&mut self, truth: Term) {
        let terms = &mut self.unroller.terms;
        match terms.form(truth) {
            Form::Int(1) => {}
            _ if !self.required.contains(&truth)
                && let Some(parts) = terms.conjuncts(truth) =>
            {
                parts.into_iter().for_each(|part| self.require(part))
            }
            _ => {
                let (facts, halfway) = (terms.facts(truth), self.decisions.len() as u32 / 2);
                self.open_halfway +=
                    usize::from(self.required.insert(truth) && (facts.first..facts.last).contains(&halfway));
            }
        }
    }

    pub fn require_sum(&mut self, parts: impl IntoIterator<Item = Term>, op: Binary, value: Term) {
        let sum = self.unroller.terms.sum(parts);
        let truth = self.unroller.terms.binary(op, sum, value);
        self.require(truth);
    }

    fn join(&mut self, set: &Set, sight: &Set, view: &Viewpoint) -> Result<(), Obstacle> {
        let (nodes, mut edges) = (self.unroller.members(set, view)?, Vec::new());
        for &(cell, _) in &nodes {
            let seen = self.unroller.members(sight, &view.member(cell))?;
            edges.extend(seen.into_iter().map(|(other, sees)| (cell, other, sees)));
        }
        self.connect(nodes, edges);
        Ok(())
    }

    /// Requires the `nodes` to be joined by those of the `edges` that are between two of them, either way.
    pub fn connect(&mut self, mut nodes: Vec<(Cell, Term)>, edges: Vec<(Cell, Cell, Term)>) {
        let rank = |cell| self.order.rank(self.unroller.eval.board().size(), cell);
        nodes.sort_by_key(|node| rank(node.0));
        let place = |cell| nodes.binary_search_by_key(&rank(cell), |node| rank(node.0)).ok();
        let ends = edges.into_iter().filter_map(|(a, b, is_there)| Some((place(a)?, place(b)?, is_there)));
        let mut edges =
            Vec::from_iter(ends.filter(|(a, b, _)| a != b).map(|(a, b, is_there)| (a.min(b), a.max(b), is_there)));
        edges.sort_unstable();
        edges.dedup_by(|later, kept| {
            let is_parallel = (later.0, later.1) == (kept.0, kept.1);
            if is_parallel && later.2 != kept.2 {
                kept.2 = self.unroller.terms.choose(kept.2, Term::ONE, later.2);
            }
            is_parallel
        });
        self.joined.insert(Joined { nodes: nodes.into_iter().map(|node| node.1).collect(), edges });
    }

    /// Makes the stages of `query`: `keep` requires a test, and `read` gives a score.
    pub fn stages(
        &mut self,
        query: &Query,
        keep: impl Fn(&mut Self, &Expr) -> Result<(), Obstacle>,
        read: impl Fn(&mut Self, &Expr) -> Result<Term, Obstacle>,
    ) -> Result<(), Obstacle> {
        query.stages.iter().try_for_each(|stage| match stage {
            Stage::Filter(test) if self.digits.is_empty() => keep(self, test),
            Stage::Filter(_) => Err(Obstacle::Form("the query goes on filtering the best solutions")),
            Stage::Best(sense, score) => read(self, score).and_then(|score| self.prefer(*sense, score)),
        })
    }

    /// Adds a score to the objective, as its last digit.
    fn prefer(&mut self, sense: Sense, score: Term) -> Result<(), Obstacle> {
        let (terms, sign) = (&mut self.unroller.terms, sense.sign());
        let facts = terms.facts(score);
        let base = i64::try_from(facts.most.abs_diff(facts.least)).ok().and_then(|span| span.checked_add(1));
        let (worst, base) = (if sign > 0 { facts.least } else { facts.most }, base.ok_or(Obstacle::TOO_GREAT)?);
        let zero = terms.int(worst);
        let above = terms.binary(Binary::Subtract, score, zero);
        let parts = [terms.scaled(base, self.objective), terms.scaled(sign, above)];
        self.objective = terms.sum(parts);
        self.digits.push(Digit { sense, worst, base });
        Ok(())
    }
}
