//! A query about routes, stage by stage.
//!
//! The graph holds every start and no move leaves it, so its paths from a start to an end are all the routes. A
//! filter reads only the last state, so it keeps some ends. Given [true labels](super::labels), the best routes are
//! exactly those with a best end whose start and moves are all tight; or, for the mildest worst step, those with no
//! worse step. So each stage leaves a subgraph whose paths are the routes still in the running, and the last is read
//! or [counted](super::counts). For the routes by their start, every arc is turned round. A route through a cell is
//! a path to one of its states and a path on from there, so those take one search each way.

use fixedbitset::FixedBitSet;

use super::counts::Counted;
use super::labels::Labelled;
use super::ruling::{Objection, Referee, Ruling, ensure, flaw};
use crate::error::{Error, ErrorKind};
use crate::expr::arithmetic::Fold;
use crate::expr::{Expr, Fault};
use crate::generic::WalkGraph;
use crate::id::Node;
use crate::labels::{Label, Labels};
use crate::outcome::{Ask, Finding, StateLabels, States, Value, Values};
use crate::play::{Counter, Metric, Stepper};
use crate::routes::{Moves, StateGraph};
use crate::rules::Walk;
use crate::rules::query::{Pool, Query, Stage};

impl<'a> Referee<'a> {
    /// The graph of the states that `proof` labels, which is the `last` one built if that is the same.
    pub(super) fn graph<'g>(
        self,
        walk: &'a Walk,
        ask: Ask,
        proof: &StateLabels,
        last: &'g mut Option<(Ask, StateGraph<'a>)>,
    ) -> Ruling<&'g StateGraph<'a>> {
        let (space, key) = (self.game.space(ask), |ask| self.game.graph_key(ask));
        let graph = match (last.take(), &proof.states) {
            (Some((of, graph)), states) if key(of) == key(ask) && graph.states() == states.as_ref() => graph,
            (_, None) => StateGraph::product(self.game, walk, ask, usize::MAX).or_else(flaw)?,
            (_, Some(states)) => {
                let width = self.game.variables(space).len();
                ensure!(states.values.len() == states.cells.len() * width, "each state should have {width} values");
                let is_closed = |found: &States, _| match found.cells.len() == states.cells.len() {
                    true => Ok(()),
                    false => Err(Error::input("a start or a move leads to a state that is not listed")),
                };
                StateGraph::listed(self.game, walk, (space, ask), States::clone(states), &is_closed).map_err(
                    |error| match error.kind() {
                        ErrorKind::Limit => Objection::Error(error),
                        _ => Objection::Flaw(error.message().into()),
                    },
                )?
            }
        };
        Ok(&last.insert((ask, graph)).1)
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
        let is_through = query.plan.through.is_some();
        let labelled = query.plan.measures.len() + usize::from(is_through && query.tally.is_none());
        ensure!(proof.stages.len() == labelled, "there should be labels for {labelled} stages");
        ensure!(!is_through || finding.ask.at.is_none(), "these labels prove the replies for all cells at once");
        let (mut routes, mut stage) = (Routes::new(self, graph, query, finding.ask)?, 0);
        for step in query.searched() {
            if let Stage::Filter(test) = step {
                routes.filter(test)?;
                continue;
            }
            let metric = Metric::new(self.game, query, stage)?;
            match (&proof.stages[stage..], query.is_decided_by(stage)) {
                ([near, far], true) => routes.best_through(&metric, [near, far])?,
                (labels, is_last) => routes.optimise(&metric, &labels[0], is_last)?,
            }
            if let Some(score) = scores.map(|scores| scores[stage]) {
                let best = routes.replies.at(0);
                ensure!(*best == Value::Int(score), "the route scores {score}, and the labels give {best}");
            }
            stage += 1;
        }
        match Counter::of(self.game, query)? {
            Some(counter) if is_through => routes.count_through(counter, proof)?,
            Some(counter) => routes.count(counter, &proof.order)?,
            None => {}
        }
        let proved = match routes.for_every_cell || is_through {
            true => Value::ForEveryCell(routes.replies.into()),
            false => routes.replies.at(0).into_owned(),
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
    /// Whether the routes are grouped by the cell where a search finishes.
    for_every_cell: bool,
    backwards: bool,
    starts: FixedBitSet,
    /// The numbers of the arcs, once some are out.
    arcs: Option<FixedBitSet>,
    ends: FixedBitSet,
    /// The reply so far: one, or one for each asking cell.
    replies: Values,
}

/// Arcs, and the nodes that paths along them set out from, each with the length of that.
type Directed<'a> = (Moves<'a>, Vec<(Node, i64)>);

impl<'a> Routes<'a> {
    fn new(referee: Referee<'a>, graph: &'a StateGraph, query: &Query, ask: Ask) -> Ruling<Self> {
        let for_every_cell = query.pool != Pool::Solutions && ask.at.is_none();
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
            replies: Values::new(if for_every_cell { referee.game.board.size().area() } else { 1 }),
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

    fn closing(&self, metric: Option<&Metric>, end: Node) -> Result<i64, Fault> {
        metric.map_or(Ok(0), |metric| metric.closing(&self.referee.eval(), self.ask, || self.graph.state(end)))
    }

    fn directed(&self, metric: Option<&Metric>, backwards: bool) -> Ruling<Directed<'_>> {
        let moves = self.graph.moves(metric, self.arcs.as_ref())?;
        if !backwards {
            return Ok((moves, self.openings(metric)?));
        }
        let reached = self.reached()?;
        let ends = self.ends.intersection(&reached).map(Node::new).map(|end| Ok((end, self.closing(metric, end)?)));
        Ok((moves.written(&reached, true).into(), ends.collect::<Ruling<_>>()?))
    }

    /// Checks that no path beats `labels`, and if they `are_tight` that paths attain them. Returns where paths set out.
    fn check(&self, metric: &Metric, labels: &Labels, backwards: bool, are_tight: bool) -> Ruling<Vec<(Node, i64)>> {
        let (moves, sources) = self.directed(Some(metric), backwards)?;
        let labelled = Labelled { graph: &moves, starts: &sources, labels, metric, clock: &self.referee.game.clock };
        labelled.are_bounds()?;
        if are_tight {
            labelled.are_attained()?;
        }
        Ok(sources)
    }

    /// Calls `visit` with each node where a search finishes, and the label of the whole routes that do.
    fn sinks(&self, metric: &Metric, labels: &Labels, mut visit: impl FnMut(Node, Label)) -> Ruling {
        let mut finish = |sink: Node, length| {
            labels
                .get(sink)
                .extended(metric.fold, length)
                .map(|label| visit(sink, label))
                .map_or_else(|| flaw("a label overflows"), Ok)
        };
        if self.backwards {
            return self.openings(Some(metric))?.into_iter().try_for_each(|(start, length)| finish(start, length));
        }
        let (eval, mut ends) =
            (self.referee.eval(), self.ends.ones().map(Node::new).filter(|&end| labels.get(end) != Label::Unreached));
        ends.try_for_each(|end| finish(end, metric.closing(&eval, self.ask, || self.graph.state(end))?))
    }

    /// Takes the replies out, with `blank` for each that is not endless.
    fn reset(&mut self, blank: Label) -> Values {
        self.replies.reset(blank);
        std::mem::replace(&mut self.replies, Values::new(0))
    }

    /// Checks one stage's labels, reads the replies off them, and unless it `is_last` keeps the best routes.
    fn optimise(&mut self, metric: &Metric, labels: &Labels, is_last: bool) -> Ruling {
        // The finding's own route attains the one label that then matters. A saved result claims it of them all.
        let are_tight = !is_last || self.for_every_cell || self.graph.states().is_some();
        let (sources, mut replies) =
            (self.check(metric, labels, self.backwards, are_tight)?, self.reset(Label::Unreached));
        self.sinks(metric, labels, |sink, label| replies.offer(self.group(sink), label, metric.sense))?;
        self.replies = replies;
        if is_last { Ok(()) } else { self.keep_best(metric, labels, &sources) }
    }

    fn keep_best(&mut self, metric: &Metric, labels: &Labels, sources: &[(Node, i64)]) -> Ruling {
        let mildest = if let (Fold::Extreme(_), Value::Int(best)) = (metric.fold, &*self.replies.at(0)) {
            Some(*best)
        } else {
            None
        };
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
        self.sinks(metric, labels, |sink, label| {
            last.set(sink.index(), label.length().is_some() && *self.replies.at(self.group(sink)) == label.into())
        })?;
        (self.starts, self.ends) = if self.backwards { (last, first) } else { (first, last) };
        self.arcs = Some(arcs);
        Ok(())
    }

    /// Counts the paths in one direction to each of the `ends`.
    fn paths(
        &self,
        counter: Counter,
        (order, backwards): (&[Node], bool),
        ends: &FixedBitSet,
        visit: impl FnMut(Node, &Value),
    ) -> Ruling {
        ensure!(
            self.graph.has_one_path_a_route() || counter == Counter::UpTo(1),
            "these paths cannot be counted as routes"
        );
        let ((moves, sources), mut starts) =
            (self.directed(None, backwards)?, FixedBitSet::with_capacity(self.graph.nodes()));
        starts.extend(sources.iter().map(|source| source.0.index()));
        // A saved order may hold states that this count does not reach, and a count that stops at 1 needs none.
        let (clock, mut order) = (&self.referee.game.clock, if counter == Counter::UpTo(1) { &[] } else { order });
        let needed: Vec<Node>;
        if !order.is_empty() && self.graph.states().is_some() {
            let reached = moves.flood(starts.ones().map(Node::new), clock, |_, _| true)?;
            needed =
                order.iter().copied().filter(|node| node.index() >= reached.len() || reached[node.index()]).collect();
            order = &needed;
        }
        Counted { graph: &moves, starts: &starts, ends, counter, clock }.count(order, visit)
    }

    fn count(&mut self, counter: Counter, order: &[Node]) -> Ruling {
        let mut replies = self.reset(Label::Length(0));
        let sinks = if self.backwards { &self.starts } else { &self.ends };
        self.paths(counter, (order, self.backwards), sinks, |sink, count| {
            counter.add_at(&mut replies, self.group(sink), count)
        })?;
        self.replies = replies;
        Ok(())
    }

    /// The replies for the routes through each cell, before any is known. An endless stage has kept no route to judge by.
    fn through(&self, blank: Label) -> Ruling<Values> {
        ensure!(*self.replies.at(0) != Value::Endless, "a loop makes an earlier stage endless");
        let mut replies = Values::new(self.referee.game.board.size().area());
        replies.reset(blank);
        Ok(replies)
    }

    fn best_through(&mut self, metric: &Metric, [near, far]: [&Labels; 2]) -> Ruling {
        self.check(metric, near, false, true)?;
        self.check(metric, far, true, true)?;
        self.replies = self.through(Label::Unreached)?;
        for state in self.graph.landings().ones().map(Node::new) {
            let Some(label) = near.get(state).joined(metric.fold, far.get(state)) else {
                return flaw("a label overflows");
            };
            self.replies.offer(self.graph.cell(state).index(), label, metric.sense);
        }
        Ok(())
    }

    /// The plan counts like this only up to 1, or where a cell is one state. A route that passes that twice has a loop.
    fn count_through(&mut self, counter: Counter, proof: &StateLabels) -> Ruling {
        let (states, mut replies) = (self.graph.landings(), self.through(Label::Length(0))?);
        let mut near = vec![Value::Nothing; self.graph.nodes()];
        self.paths(counter, (&proof.order, false), &states, |state, count| near[state] = count.clone())?;
        self.paths(counter, (&proof.back_order, true), &states, |state, far| {
            counter.add_at(&mut replies, self.graph.cell(state).index(), &counter.product(&near[state], far))
        })?;
        self.replies = replies;
        Ok(())
    }
}
