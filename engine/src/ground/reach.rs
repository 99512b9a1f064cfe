//! From `reach` in an expression to a [flood](super::flood), and the questions about it.

use gridproof_models::expr::arithmetic::Binary;
use gridproof_models::expr::{Aggregate, Cause, Expr, Op, Reads, Set, SetOp, Shape, Viewpoint};
use gridproof_models::generic::{Arcs, Condition};
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::id::LayerId;
use gridproof_models::lists::Lists;
use gridproof_models::rules::Role;

use rustc_hash::FxHashSet;

use super::flood::{Flood, Question, Tally, Total, Use};
use super::formula::{Formula, Sum, Term};
use super::grounder::Grounder;
use super::model::Meaning;
use super::sets::Members;
use crate::context::Stop;

/// The use of `part`, which is read at every cell, from `view`.
fn used<T>(part: &T, reads: Reads, view: &Viewpoint) -> Use {
    let askers = std::iter::successors(Some(view), |view| view.asker).enumerate();
    let read = askers.filter(|&(level, _)| reads.cells >> level & 1 != 0 && (level > 0 || reads.entry));
    (std::ptr::from_ref(part).addr(), read.map(|(_, asker)| (asker.cell, asker.entry)).collect())
}

/// The sight that `set` floods through, if it is such a flood, narrowed by nothing that depends on who asks.
fn flooded(set: &Set) -> Option<&Set> {
    match &*set.shape {
        Shape::Reach(sight) if sight.reads.picks => Some(sight),
        Shape::Where(within, test) if test.reads.cells <= 1 => flooded(within),
        Shape::Both(SetOp::Intersection | SetOp::Difference, within, other) if other.reads.cells == 0 => {
            flooded(within)
        }
        _ => None,
    }
}

impl Grounder<'_> {
    /// The flood through `sight`. It has no value if the cell at hand reaches one from which the sight has none.
    pub(super) fn flood(&mut self, sight: &Set, view: &Viewpoint) -> Result<usize, Stop> {
        let key = used::<Shape>(&sight.shape, sight.reads, view);
        if !self.floods.sights.contains_key(&key) {
            let (flood, graphs) = (self.graph(sight, view)?, &mut self.floods.graphs);
            let is_same = |other: &Flood| other.arcs == flood.arcs && other.hazards == flood.hazards;
            let place = graphs.iter().position(is_same).unwrap_or(graphs.len());
            graphs.extend((place == graphs.len()).then_some(flood));
            self.floods.sights.insert(key.clone(), place);
        }
        let flood = self.floods.sights[&key];
        for (cell, when) in self.floods.graphs[flood].hazards.clone() {
            let reaches = self.reaches(flood, view.cell, cell);
            self.hazard(Formula::all([reaches, when]));
        }
        Ok(flood)
    }

    fn graph(&mut self, sight: &Set, view: &Viewpoint) -> Result<Flood, Stop> {
        let (keys, mut arcs, mut hazards) = (self.keys(sight, view)?, Arcs::default(), Vec::new());
        for cell in self.eval.board().size().cells() {
            let from = Viewpoint { cell, ..*view };
            let (seen, hazard) = self.apart(|this| match &*sight.shape {
                Shape::Both(_, near, _) if !keys.is_empty() => this.alike(near, &keys, &from),
                _ => this.members(sight, &from),
            })?;
            hazards.extend((hazard != Formula::Known(false)).then_some((cell, hazard)));
            let others = seen.into_iter().filter(|(other, when)| *other != cell && *when != Formula::Known(false));
            arcs.push(others.map(|(other, when)| (other.index() as u32, self.condition(when))).collect::<Vec<_>>());
            self.fits()?;
        }
        let has_twin =
            |tail: u32, &(head, when): &(u32, Condition)| arcs[head as usize].binary_search(&(tail, when)).is_ok();
        let is_symmetric = arcs.iter().zip(0..).all(|(own, tail)| own.iter().all(|arc| has_twin(tail, arc)));
        let joins = if let Shape::Linked(layer) = *sight.shape { Some(layer) } else { None };
        let joins = joins.filter(|&layer| self.model.decisions.layers[layer].role != Role::Links);
        Ok(Flood { arcs, is_symmetric, joins, keys, hazards, anchors: Default::default() })
    }

    /// The key at each cell, if `sight` is some cells where that is the same as here, and it always has a value.
    fn keys(&mut self, sight: &Set, view: &Viewpoint) -> Result<Vec<Term>, Stop> {
        let Shape::Both(SetOp::Intersection, _, alike) = &*sight.shape else { return Ok(Vec::new()) };
        let (Some(key), cells) = (alike.likeness(), self.eval.board().size().cells()) else { return Ok(Vec::new()) };
        let cases = |this: &mut Self, cell| this.term(key, &view.member(cell)).and_then(|term| this.cases(term));
        match self.apart::<Vec<Term>>(|this| cells.map(|cell| cases(this, cell).map(Term::Cases)).collect())? {
            (keys, Formula::Known(false)) => Ok(keys),
            _ => Ok(Vec::new()),
        }
    }

    /// The members of `near` whose key is that of the cell at hand, by conditions that read the same from both ends.
    fn alike(&mut self, near: &Set, keys: &[Term], view: &Viewpoint) -> Result<Members, Stop> {
        let members = self.members(near, view)?.into_iter();
        Ok(members.map(|(cell, when)| (cell, Formula::all([when, self.are_alike(keys, cell, view.cell)]))).collect())
    }

    pub(super) fn are_alike(&mut self, keys: &[Term], a: Cell, b: Cell) -> Formula {
        let [a, b] = [a.min(b), a.max(b)].map(|cell| keys[cell.index()].clone());
        self.compare(Binary::Equal, a, b).expect("cases are compared without arithmetic")
    }

    /// What `lower` gives, and apart from that the condition under which it has no value.
    fn apart<T: Default>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T, Stop>) -> Result<(T, Formula), Stop> {
        let before = self.hazards.len();
        let lowered = lower(self);
        let hazard = Formula::any(self.hazards.split_off(before));
        match lowered {
            Err(Stop::Fault(fault))
                if !matches!(fault.cause(), Cause::Unanswered(_) | Cause::Overflow | Cause::Expired(_)) =>
            {
                Ok((T::default(), Formula::Known(true)))
            }
            lowered => Ok((lowered?, hazard)),
        }
    }

    fn ask(&mut self, question: Question) -> Formula {
        let literal = self.floods.questions.entry(question).or_insert_with(|| {
            let literal = self.model.variable(match question {
                Question::Reaches(flood, from, to) => Meaning::Reaches(flood, from, to),
                Question::AtLeast(Total { tally, cell }, level) => Meaning::Weighs(tally, cell, level),
                Question::Less(Total { tally, cell }, other) => Meaning::Lighter(tally, cell, other),
            });
            if let Question::AtLeast(total, level) = question {
                self.floods.levels.entry(total).or_default().push((level, literal));
            }
            literal
        });
        Formula::Literal(*literal)
    }

    /// The least and the most that the facts so far let a total be.
    pub(super) fn bounds(&self, total: Total) -> (i64, i64) {
        let levels = |wanted: bool| {
            let asked = self.floods.levels.get(&total).into_iter().flatten();
            asked
                .filter(move |&&(_, meets)| self.facts.contains_key(&if wanted { meets } else { !meets }))
                .map(|level| level.0)
        };
        (levels(true).max().unwrap_or(0), levels(false).min().map_or(i64::MAX, |missed| missed - 1))
    }

    /// The cells that the facts so far let `first` reach, itself first.
    pub(super) fn ball(&self, flood: usize, first: Cell) -> Vec<Cell> {
        let (graph, asked) =
            (&self.floods.graphs[flood], |cell| self.floods.questions.get(&Question::Reaches(flood, first, cell)));
        let is_allowed =
            |cell| asked(cell).is_none_or(|&reaches| !(self.facts.contains_key(&!reaches) && self.takes_shortcut()));
        let own = self.floods.tallies.iter().enumerate().filter(|(_, tally)| tally.flood == flood);
        let bounded = own.map(|(place, tally)| (tally, self.bounds(Total { tally: place, cell: first }).1));
        let mut ball: Option<Vec<Cell>> = None;
        for (tally, most) in bounded.filter(|&(_, most)| most < i64::MAX && self.takes_shortcut()) {
            let within = ball.map(FxHashSet::from_iter);
            let open = |cell| within.as_ref().map_or_else(|| is_allowed(cell), |within| within.contains(&cell));
            ball = Some(graph.ball(first, |cell| tally.least(cell), most, open));
        }
        ball.unwrap_or_else(|| graph.ball(first, |_| 0, 0, is_allowed))
    }

    /// Whether `from` reaches `to`.
    pub(super) fn reaches(&mut self, flood: usize, from: Cell, to: Cell) -> Formula {
        let (size, joins) = (self.eval.board().size(), self.floods.graphs[flood].joins);
        let Offset { rows, cols } = size.offset(from, to);
        let is_rectangle = |layer: LayerId| self.model.decisions.layers[layer].role == Role::Joins { rectangles: true };
        match joins.filter(|&layer| rows.abs() + cols.abs() == 1 || is_rectangle(layer)) {
            _ if from == to => Formula::Known(true),
            // No border runs inside a region, so one path tells.
            Some(layer) => {
                let steps = std::iter::repeat_n(Offset::new(rows.signum(), 0), rows.unsigned_abs() as usize)
                    .chain(std::iter::repeat_n(Offset::new(0, cols.signum()), cols.unsigned_abs() as usize));
                let joins = &self.model.decisions.layers[layer];
                let path =
                    steps.scan(from, |cell, step| joins.beside(std::mem::replace(cell, size.step(*cell, step)?), step));
                Formula::all(path.map(Formula::Literal))
            }
            None => self.ask(Question::Reaches(flood, from, to)),
        }
    }

    /// The total that `expr` is, if it is a sum over a flood of what is never negative and the same whoever asks.
    pub(super) fn total(&mut self, expr: &Expr, view: &Viewpoint) -> Result<Option<Total>, Stop> {
        let Op::Over(Aggregate::Sum, set, each) = &*expr.op else { return Ok(None) };
        let Some(sight) = flooded(set).filter(|_| each.reads.cells <= 1) else { return Ok(None) };
        let (flood, key) = (self.flood(sight, view)?, used::<Op>(&expr.op, sight.reads, view));
        if !self.floods.sums.contains_key(&key) {
            let tally = self.tally(flood, set, each, view)?;
            let tallies = &mut self.floods.tallies;
            let place = tally.map(|tally| {
                let place = tallies.iter().position(|other| *other == tally).unwrap_or(tallies.len());
                tallies.extend((place == tallies.len()).then_some(tally));
                place
            });
            self.floods.sums.insert(key.clone(), place);
        }
        Ok(self.floods.sums[&key].map(|tally| Total { tally, cell: view.cell }))
    }

    fn tally(&mut self, flood: usize, set: &Set, each: &Expr, view: &Viewpoint) -> Result<Option<Tally>, Stop> {
        let (mut weights, mut most) = (Lists::<(i64, Condition)>::default(), 0i64);
        for cell in self.eval.board().size().cells() {
            let (sum, hazard) = self.apart::<Sum>(|this| {
                let counts = this.counts(set, view, cell)?;
                let term = this.under(&counts, true, |this| this.term(each, &view.member(cell)))?;
                Ok(this.gated(term, &counts))
            })?;
            let terms =
                sum.terms.iter().map(|&(weight, literal)| (weight, Some(literal))).chain([(sum.constant, None)]);
            most = terms.clone().fold(most, |most, term| most.saturating_add(term.0));
            if hazard != Formula::Known(false) || terms.clone().any(|term| term.0 < 0) || most > i32::MAX.into() {
                return Ok(None);
            }
            weights.push(terms.filter(|term| term.0 != 0));
        }
        Ok(Some(Tally { flood, weights, most }))
    }

    /// Whether `cell` is in a narrowed flood, if the flood reaches it.
    fn counts(&mut self, set: &Set, view: &Viewpoint, cell: Cell) -> Result<Formula, Stop> {
        let (Shape::Where(within, _) | Shape::Both(_, within, _)) = &*set.shape else {
            return Ok(Formula::Known(true));
        };
        let is_within = self.counts(within, view, cell)?;
        let passes = self.under(&is_within, true, |this| this.filter(set, view, cell))?;
        Ok(Formula::all([is_within, passes]))
    }

    pub(super) fn is_at_least(&mut self, total: Total, level: i64) -> Formula {
        let tally = &self.floods.tallies[total.tally];
        match level {
            _ if level <= tally.least(total.cell) => Formula::Known(true),
            _ if level > tally.most => Formula::Known(false),
            _ => self.ask(Question::AtLeast(total, level)),
        }
    }

    /// Whether one total is less than another of the same tally.
    pub(super) fn is_less(&mut self, a: Total, b: Total) -> Formula {
        if a == b { Formula::Known(false) } else { self.ask(Question::Less(a, b.cell)) }
    }

    /// A total as a sum over each cell that it may reach.
    pub(super) fn spelled_out(&mut self, Total { tally, cell }: Total) -> Sum {
        let flood = self.floods.tallies[tally].flood;
        let mut cells = self.ball(flood, cell);
        cells.retain(|other| !self.floods.tallies[tally].weights[other.index()].is_empty());
        let mut sum = Sum::default();
        for other in cells {
            let is_member = self.reaches(flood, cell, other);
            let weights = self.floods.tallies[tally].weights[other.index()].to_vec();
            for (weight, when) in weights {
                match self.condition(Formula::all([is_member.clone(), Formula::of(when)])) {
                    Some(counts) => sum.terms.push((weight, counts)),
                    None => sum.constant += weight,
                }
            }
        }
        sum
    }
}
