//! A query about routes, stage by stage.
//!
//! The graph holds every start and no move leaves it, so its paths from a start to an end are all the routes. A
//! filter reads only the last state, so it keeps some ends. Given [true labels](super::labels), the best routes are
//! exactly those with a best end whose start and moves are all tight; or, for the mildest worst step, those with no
//! worse step. So each stage leaves a subgraph whose paths are the routes still in the running, and the last is read
//! or [counted](super::counts). For the routes by their start, every arc is turned round.

use fixedbitset::FixedBitSet;

use super::counts::Counted;
use super::labels::Labelled;
use super::ruling::{Objection, Referee, Ruling, ensure, flaw};
use crate::error::{Error, ErrorKind};
use crate::expr::Expr;
use crate::expr::arithmetic::Fold;
use crate::generic::WalkGraph;
use crate::id::Node;
use crate::labels::{Label, Labels};
use crate::outcome::{Ask, Finding, StateLabels, States, Value};
use crate::play::{Counter, Metric, Stepper};
use crate::routes::{Moves, StateGraph};
use crate::rules::Walk;
use crate::rules::query::{Pool, Query, Stage};

impl<'a> Referee<'a> {
    /// The graph of the states that `proof` labels, which is the `last` one built if that is the same.
    pub(super) fn graph<'g>(
        self,
        walk: &'a Walk,
        query: &Query,
        proof: &StateLabels,
        last: &'g mut Option<(usize, StateGraph<'a>)>,
    ) -> Ruling<&'g StateGraph<'a>> {
        let (index, space) = (query.plan.space, &self.game.rules.spaces[query.plan.space]);
        let graph = match (last.take(), &proof.states) {
            (Some((of, graph)), states) if of == index && graph.states() == states.as_ref() => graph,
            (_, None) => StateGraph::product(self.game, walk, space, usize::MAX).or_else(flaw)?,
            (_, Some(states)) => {
                let width = space.tracked.len();
                ensure!(states.values.len() == states.cells.len() * width, "each state should have {width} values");
                let is_closed = |found: &States, _| match found.cells.len() == states.cells.len() {
                    true => Ok(()),
                    false => Err(Error::input("a start or a move leads to a state that is not listed")),
                };
                StateGraph::listed(self.game, walk, space, States::clone(states), &is_closed).map_err(|error| {
                    match error.kind() {
                        ErrorKind::Limit => Objection::Error(error),
                        _ => Objection::Flaw(error.message().into()),
                    }
                })?
            }
        };
        Ok(&last.insert((index, graph)).1)
    }

    /// Checks `proof`, and that it gives the finding's value, and the `scores` of its route if it has one.
    pub(super) fn state_labels(
        self,
        graph: &StateGraph,
        finding: &Finding,
        proof: &StateLabels,
        scores: Option<&[i64]>,
    ) -> Ruling {
        let query = self.query(finding.ask)?;
        let optimised = query.plan.measures.len();
        ensure!(proof.stages.len() == optimised, "there should be labels for {optimised} stages");
        let (mut routes, mut stage) = (Routes::new(self, graph, query, finding.ask)?, 0);
        for (index, step) in query.stages.iter().enumerate() {
            if let Stage::Filter(test) = step {
                routes.filter(test)?;
                continue;
            }
            let is_last = index + 1 == query.stages.len() && query.tally.is_none();
            routes.optimise(&Metric::new(self.game, query, stage)?, &proof.stages[stage], is_last)?;
            if let Some(score) = scores.map(|scores| scores[stage]) {
                ensure!(
                    routes.replies[0] == Value::Int(score),
                    "the route scores {score}, and the labels give {}",
                    routes.replies[0]
                );
            }
            stage += 1;
        }
        if let Some(counter) = Counter::of(self.game, query)? {
            routes.count(counter, &proof.order)?;
        }
        let proved = if routes.for_every_cell {
            Value::ForEveryCell(routes.replies.into())
        } else {
            routes.replies.swap_remove(0)
        };
        ensure!(
            proved == finding.value,
            "the certificate gives {proved}, which differs from the reply, {}",
            finding.value
        );
        Ok(())
    }
}

/// The routes that are still in the running.
struct Routes<'a> {
    referee: Referee<'a>,
    graph: &'a StateGraph<'a>,
    ask: Ask,
    for_every_cell: bool,
    backwards: bool,
    starts: FixedBitSet,
    /// The numbers of the arcs, once some are out.
    arcs: Option<FixedBitSet>,
    ends: FixedBitSet,
    /// The reply so far: one, or one for each asking cell.
    replies: Vec<Value>,
}

/// Arcs, and the nodes that paths along them set out from, each with the length of that.
type Directed<'a> = (Moves<'a>, Vec<(Node, i64)>);

impl<'a> Routes<'a> {
    fn new(referee: Referee<'a>, graph: &'a StateGraph, query: &Query, ask: Ask) -> Ruling<Self> {
        let for_every_cell = query.is_local() && ask.at.is_none();
        let asked = |pool, nodes: &mut dyn Iterator<Item = Node>| {
            let mut set = FixedBitSet::with_capacity(graph.nodes());
            set.extend(
                nodes
                    .filter(|&node| query.pool != pool || ask.at.is_none_or(|at| at == graph.cell(node)))
                    .map(Node::index),
            );
            set
        };
        Ok(Self {
            referee,
            graph,
            ask,
            for_every_cell,
            backwards: for_every_cell && query.pool == Pool::Starting,
            starts: asked(Pool::Starting, &mut graph.starts(None)?.into_iter().map(|start| start.0)),
            arcs: None,
            ends: asked(Pool::Ending, &mut graph.ends().iter().copied()),
            replies: vec![Value::Nothing; if for_every_cell { referee.game.board.size().area() } else { 1 }],
        })
    }

    /// The place in `replies` of the paths that finish at `node`.
    fn group(&self, node: Node) -> usize {
        if self.for_every_cell { self.graph.cell(node).index() } else { 0 }
    }

    fn reached(&self) -> Ruling<FixedBitSet> {
        let moves = self.graph.moves(None, self.arcs.as_ref())?;
        Ok(moves.flood(self.starts.ones().map(Node::new), &self.referee.game.clock, |_, _| true)?)
    }

    fn filter(&mut self, test: &Expr) -> Ruling {
        let eval = self.referee.eval();
        self.ends.intersect_with(&self.reached()?);
        for end in self.ends.clone().ones() {
            let (cell, vars) = self.graph.state(Node::new(end));
            self.ends.set(end, Stepper::read(&eval, test, cell, &vars, self.ask)? != 0);
        }
        Ok(())
    }

    fn openings(&self, metric: Option<&Metric>) -> Ruling<Vec<(Node, i64)>> {
        Ok(self.graph.starts(metric)?.into_iter().filter(|start| self.starts.contains(start.0.index())).collect())
    }

    /// The ends that pass `test`, each with the length of stopping there.
    fn closings(&self, metric: Option<&Metric>, test: impl Fn(Node) -> bool) -> Ruling<Vec<(Node, i64)>> {
        let eval = self.referee.eval();
        let closing =
            |end| Ok((end, metric.map_or(Ok(0), |metric| metric.closing(&eval, self.ask, || self.graph.state(end)))?));
        self.ends.ones().map(Node::new).filter(|&end| test(end)).map(closing).collect()
    }

    fn directed(&self, metric: Option<&Metric>) -> Ruling<Directed<'_>> {
        let moves = self.graph.moves(metric, self.arcs.as_ref())?;
        if !self.backwards {
            return Ok((moves, self.openings(metric)?));
        }
        let reached = self.reached()?;
        Ok((moves.written(&reached, true).into(), self.closings(metric, |end| reached.contains(end.index()))?))
    }

    /// Checks one stage's labels, reads the replies off them, and unless it `is_last` keeps the best routes.
    fn optimise(&mut self, metric: &Metric, labels: &Labels, is_last: bool) -> Ruling {
        let (moves, sources) = self.directed(Some(metric))?;
        let labelled = Labelled { graph: &moves, starts: &sources, labels, metric, clock: &self.referee.game.clock };
        labelled.are_bounds()?;
        // The finding's own route attains the one label that then matters. A saved result claims it of them all.
        if !is_last || self.for_every_cell || self.graph.states().is_some() {
            labelled.are_attained()?;
        }
        drop(moves);
        let is_labelled = |node| labels.get(node) != Label::Unreached;
        let sinks =
            if self.backwards { self.openings(Some(metric))? } else { self.closings(Some(metric), is_labelled)? };
        self.reset(&Value::Nothing);
        for &(sink, length) in &sinks {
            let group = self.group(sink);
            self.replies[group] = match (labels.get(sink), &self.replies[group]) {
                (Label::Unreached, _) => continue,
                (Label::Endless, _) | (_, Value::Endless) => Value::Endless,
                (Label::Length(before), best) => match (metric.fold.apply(before, length), best) {
                    (None, _) => return flaw("a label overflows"),
                    (Some(offer), &Value::Int(best)) => Value::Int(metric.sense.better(best, offer)),
                    (Some(offer), _) => Value::Int(offer),
                },
            };
        }
        if is_last { Ok(()) } else { self.keep_best(metric, labels, &sources, &sinks) }
    }

    fn keep_best(
        &mut self,
        metric: &Metric,
        labels: &Labels,
        sources: &[(Node, i64)],
        sinks: &[(Node, i64)],
    ) -> Ruling {
        let mildest =
            if let (Fold::Extreme(_), Value::Int(best)) = (metric.fold, &self.replies[0]) { Some(*best) } else { None };
        let is_kept = |length, is_tight: bool| mildest.map_or(is_tight, |best| !metric.sense.prefers(best, length));
        let (moves, mut arcs) =
            (self.graph.moves(Some(metric), self.arcs.as_ref())?, FixedBitSet::with_capacity(self.graph.arcs()));
        for tail in Node::all(labels.nodes()).filter(|&node| labels.get(node) != Label::Unreached) {
            self.referee.game.clock.tick(4)?;
            moves.moves(tail, |arc, number| {
                let (from, to) = if self.backwards { (arc.head, tail) } else { (tail, arc.head) };
                arcs.set(number, is_kept(arc.length, labels.is_tight(metric.fold, from, arc.length, to)));
            });
        }
        let [mut first, mut last] = [(); 2].map(|()| FixedBitSet::with_capacity(self.graph.nodes()));
        sources.iter().for_each(|&(node, length)| {
            first.set(node.index(), is_kept(length, labels.get(node) == Label::Length(length)))
        });
        for &(node, length) in sinks {
            let offer = labels.get(node).length().and_then(|before| metric.fold.apply(before, length));
            last.set(node.index(), offer.is_some_and(|offer| self.replies[self.group(node)] == Value::Int(offer)));
        }
        (self.starts, self.ends) = if self.backwards { (last, first) } else { (first, last) };
        self.arcs = Some(arcs);
        Ok(())
    }

    fn reset(&mut self, value: &Value) {
        self.replies.iter_mut().filter(|reply| **reply != Value::Endless).for_each(|reply| *reply = value.clone());
    }

    fn count(&mut self, counter: Counter, order: &[Node]) -> Ruling {
        ensure!(
            self.graph.has_one_path_a_route() || counter == Counter::UpTo(1),
            "these paths cannot be counted as routes"
        );
        self.reset(&Value::Int(0));
        let mut replies = std::mem::take(&mut self.replies);
        let (moves, sources) = self.directed(None)?;
        let (mut starts, sinks) =
            (FixedBitSet::with_capacity(self.graph.nodes()), if self.backwards { &self.starts } else { &self.ends });
        starts.extend(sources.iter().map(|source| source.0.index()));
        Counted { graph: &moves, starts, counter, clock: &self.referee.game.clock }.count(order, |node, count| {
            if sinks.contains(node.index()) && replies[self.group(node)] != Value::Endless {
                counter.add(&mut replies[self.group(node)], count);
            }
        })?;
        drop(moves);
        self.replies = replies;
        Ok(())
    }
}
