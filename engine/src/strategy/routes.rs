//! One query on the graph of a walk: the routes still in the running, narrowed stage by stage.
//!
//! The best routes are exactly those whose moves are all tight, so each stage leaves a subgraph for the next. Labels
//! do not depend on where routes end, so one search serves every asking cell; for routes by their start, it runs
//! backwards, and for the routes through a cell once each way.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;
use gridproof_models::error::ErrorKind;
use gridproof_models::expr::Expr;
use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::{Arc, PathGraph, WalkGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::{Label, Labels};
use gridproof_models::outcome::{Ask, Solution, Value, Values};
use gridproof_models::play::{Counter, Metric, Stepper};
use gridproof_models::routes::{Moves, StateGraph};
use gridproof_models::rules::query::{Pool, Query};

use crate::context::{Context, Stop};
use crate::graph::counts::{self, Counting};
use crate::graph::labels::{Halt, Labelling, Objective, label};
use crate::graph::{paths, petgraph};
use crate::options::Backend;

/// Up to this many nodes and arcs, petgraph labels a graph in a few milliseconds.
pub(super) const SMALL: usize = 10_000;

/// Nodes, each with the length of setting out from it or of stopping there.
type Terminals = Vec<(Node, i64)>;

pub(crate) struct Routes<'a> {
    context: Context<'a>,
    graph: &'a StateGraph<'a>,
    query: &'a Query,
    ask: Ask,
    /// Whether the routes are grouped by the cell where a search finishes.
    is_grouped: bool,
    backwards: bool,
    starts: FixedBitSet,
    /// The numbers of the arcs that are left, once some are not.
    arcs: Option<FixedBitSet>,
    /// Routes need not reach them all.
    ends: Cow<'a, [Node]>,
    /// The reply so far: one, or one for each asking cell.
    replies: Values,
}

impl<'a> Routes<'a> {
    pub fn new(context: Context<'a>, graph: &'a StateGraph, ask: Ask) -> Result<Self, Stop> {
        let query = &context.game.queries[ask.query];
        let is_grouped = query.pool != Pool::Solutions && ask.at.is_none();
        let asked = |pool| move |&node: &Node| query.pool != pool || ask.at.is_none_or(|cell| cell == graph.cell(node));
        let starts = graph.starts(None)?.into_iter().map(|start| start.0).filter(asked(Pool::Starting));
        Ok(Self {
            context,
            graph,
            query,
            ask,
            is_grouped,
            backwards: is_grouped && query.pool == Pool::Starting,
            starts: set_of(graph, starts),
            arcs: None,
            ends: if ask.at.is_none() {
                graph.ends().into()
            } else {
                graph.ends().iter().copied().filter(asked(Pool::Ending)).collect()
            },
            replies: Values::new(if is_grouped { context.game.board.size().area() } else { 1 }),
        })
    }

    /// The reply, once every stage has been made.
    pub fn reply(self) -> Value {
        let is_for_every_cell = self.query.is_local() && self.ask.at.is_none();
        if is_for_every_cell { Value::ForEveryCell(self.replies.into()) } else { self.replies.at(0).into_owned() }
    }

    /// The place in `replies` of the routes that a search finishes at `node`.
    #[inline(always)]
    fn group(&self, node: Node) -> usize {
        if self.is_grouped { self.graph.cell(node).index() } else { 0 }
    }

    fn reached(&self) -> Result<FixedBitSet, Stop> {
        let moves = self.graph.moves(None, self.arcs.as_ref())?;
        Ok(moves.flood(self.starts.ones().map(Node::new), &self.context.budget.clock, |_, _| true)?)
    }

    fn openings(&self, metric: Option<&Metric>) -> Result<Terminals, Stop> {
        Ok(self.graph.starts(metric)?.into_iter().filter(|start| self.starts.contains(start.0.index())).collect())
    }

    /// What is left, written out with the lengths that `metric` gives, and perhaps turned round.
    pub fn written(&self, metric: Option<&Metric>, backwards: bool) -> Result<PathGraph, Stop> {
        let (reached, eval) = (self.reached()?, self.context.eval());
        let arcs = self.graph.moves(metric, self.arcs.as_ref())?.written(&reached, backwards);
        let closing = |end| metric.map_or(Ok(0), |metric| metric.closing(&eval, self.ask, || self.graph.state(end)));
        let ends = self.ends.iter().filter(|end| reached.contains(end.index())).map(|&end| Ok((end, closing(end)?)));
        let (starts, ends) = (self.openings(metric)?, ends.collect::<Result<_, Stop>>()?);
        Ok(if backwards { PathGraph { arcs, starts: ends, ends: starts } } else { PathGraph { arcs, starts, ends } })
    }

    /// The arcs in the direction of a search, and where it sets out.
    fn directed(&self, metric: Option<&Metric>, backwards: bool) -> Result<(Moves<'_>, Terminals), Stop> {
        match backwards {
            true => self.written(metric, true).map(|graph| (graph.arcs.into(), graph.starts)),
            false => Ok((self.graph.moves(metric, self.arcs.as_ref())?, self.openings(metric)?)),
        }
    }

    pub fn filter(&mut self, test: &Expr) -> Result<(), Stop> {
        let (eval, reached, mut kept) = (self.context.eval(), self.reached()?, Vec::new());
        for &end in self.ends.iter().filter(|end| reached.contains(end.index())) {
            let (cell, vars) = self.graph.state(end);
            kept.extend((Stepper::read(&eval, test, cell, &vars, self.ask)? != 0).then_some(end));
        }
        self.ends = kept.into();
        Ok(())
    }

    /// Labels by petgraph where the graph is written out and small, or that is the back end; else by a kernel.
    fn label(&self, moves: &Moves, sources: &Terminals, metric: &Metric, traces: bool) -> Result<Labelling, Stop> {
        let (budget, goal) = (self.context.budget, Objective { sense: metric.sense, fold: metric.fold });
        let is_small =
            self.graph.states().is_some() && budget.wants_petgraph(self.graph.nodes() + self.graph.arcs(), SMALL);
        let is_cheap = || {
            let (least, most) = moves.lengths();
            let improves = metric.fold == Fold::Sum && metric.sense.prefers(metric.sense.better(least, most), 0);
            let is_dag =
                || paths::order(moves, sources.iter().map(|source| source.0), &budget.clock).is_ok_and(|order| order.1);
            // A query that each cell asks on its own is many searches, and `bellman_ford` is quadratic.
            self.graph.arcs() <= SMALL / 10 || self.ask == Ask::of(self.ask.query) && (!improves || is_dag())
        };
        let labelling = match budget.backend() {
            Backend::Petgraph => petgraph::label(moves, sources, goal, &budget.clock),
            _ if is_small
                && is_cheap()
                && let Ok(labelling) = petgraph::label(moves, sources, goal, &budget.clock) =>
            {
                Ok(labelling)
            }
            _ => label(moves, sources, goal, traces, &budget.clock),
        };
        labelling.map_err(|halt| match halt {
            Halt::Overflow(node) => self.overflow(metric, node),
            Halt::Expired(expired) => expired.into(),
            Halt::Unsupported(why) => Stop::unsupported(why),
        })
    }

    fn overflow(&self, metric: &Metric, node: Node) -> Stop {
        metric.overflow(Some(self.graph.cell(node))).into()
    }

    /// Calls `visit` with each node where a search finishes, and the label of the whole routes that do.
    fn sinks(&self, metric: &Metric, labels: &Labels, mut visit: impl FnMut(Node, Label)) -> Result<(), Stop> {
        let mut finish = |sink, length| {
            let label = labels.get(sink).extended(metric.fold, length);
            label.map(|label| visit(sink, label)).ok_or_else(|| self.overflow(metric, sink))
        };
        if self.backwards {
            return self.openings(Some(metric))?.into_iter().try_for_each(|(start, length)| finish(start, length));
        }
        let (eval, mut ends) =
            (self.context.eval(), self.ends.iter().filter(|&&end| labels.get(end) != Label::Unreached));
        ends.try_for_each(|&end| finish(end, metric.closing(&eval, self.ask, || self.graph.state(end))?))
    }

    /// Labels the states and keeps the best routes; or, if this `decides` the query, returns one of them.
    pub fn optimise(&mut self, metric: &Metric, decides: bool) -> Result<(Labelling, Option<Solution>), Stop> {
        let (mut replies, mut best, mut solution) = (self.reset(Label::Unreached), Vec::new(), None);
        let (moves, sources) = self.directed(Some(metric), self.backwards)?;
        let labelling = self.label(&moves, &sources, metric, decides && !self.is_grouped)?;
        self.sinks(metric, &labelling.labels, |sink, label| replies.offer(self.group(sink), label, metric.sense))?;
        if !decides || !self.is_grouped {
            self.sinks(metric, &labelling.labels, |sink, label| {
                let is_best = label != Label::Unreached && *replies.at(self.group(sink)) == label.into();
                best.extend((is_best && (label != Label::Endless || !self.is_grouped)).then_some(sink));
            })?;
        }
        match best.first() {
            Some(&end) if labelling.labels.get(end) == Label::Endless => {
                return Err(self.endless(&moves, &labelling.loops, end));
            }
            Some(&end) if decides => {
                solution = Some(self.graph.solution(&labelling.path(&moves, &sources, metric.fold, end)))
            }
            _ => {}
        }
        drop(moves);
        self.replies = replies;
        if !decides {
            self.keep(metric, &labelling.labels, &sources, best)?;
        }
        Ok((labelling, solution))
    }

    /// The best route through each cell: the best path to one of its states, and the best on from there.
    pub fn best_through(&mut self, metric: &Metric) -> Result<[Labelling; 2], Stop> {
        let search = |backwards| {
            let (moves, sources) = self.directed(Some(metric), backwards)?;
            self.label(&moves, &sources, metric, false)
        };
        let [near, far] = [search(false)?, search(true)?];
        self.replies = Values::new(self.context.game.board.size().area());
        for state in self.graph.landings().ones().map(Node::new) {
            let label = near.labels.get(state).joined(metric.fold, far.labels.get(state));
            let label = label.ok_or_else(|| self.overflow(metric, state))?;
            self.replies.offer(self.graph.cell(state).index(), label, metric.sense);
        }
        Ok([near, far])
    }

    /// Keeps the routes that lose nothing on their way to the `best` sinks.
    fn keep(&mut self, metric: &Metric, labels: &Labels, sources: &Terminals, best: Vec<Node>) -> Result<(), Stop> {
        let worst = if let (Fold::Extreme(_), &Value::Int(worst)) = (metric.fold, &*self.replies.at(0)) {
            Some(worst)
        } else {
            None
        };
        let is_mild = |length| worst.map(|worst| !metric.sense.prefers(worst, length));
        let (moves, mut arcs) =
            (self.graph.moves(Some(metric), self.arcs.as_ref())?, FixedBitSet::with_capacity(self.graph.arcs()));
        for tail in Node::all(labels.nodes()).filter(|&node| labels.get(node) != Label::Unreached) {
            self.context.budget.tick(4)?;
            moves.moves(tail, |Arc { head, length }, number| {
                let [near, far] = if self.backwards { [head, tail] } else { [tail, head] };
                arcs.set(number, is_mild(length).unwrap_or_else(|| labels.is_tight(metric.fold, near, length, far)));
            });
        }
        let attains =
            |&&(node, length): &&(Node, i64)| is_mild(length).unwrap_or(labels.get(node) == Label::Length(length));
        let sources = sources.iter().filter(attains).map(|source| source.0).collect();
        let (starts, ends) = if self.backwards { (best, sources) } else { (sources, best) };
        (self.starts, self.arcs, self.ends) = (set_of(self.graph, starts), Some(arcs), ends.into());
        Ok(())
    }

    /// Takes the replies out, with `blank` for each that is not endless.
    fn reset(&mut self, blank: Label) -> Values {
        self.replies.reset(blank);
        std::mem::replace(&mut self.replies, Values::new(0))
    }

    /// Counts the routes that are left. Returns what the count leaves behind, and one of the routes.
    pub fn count(&mut self, counter: Counter) -> Result<(Counting, Option<Solution>), Stop> {
        let (mut replies, mut solution) = (self.reset(Label::Length(0)), None);
        let (moves, sources) = self.directed(None, self.backwards)?;
        let sources = set_of(self.graph, sources.iter().map(|source| source.0));
        let sinks = if self.backwards { self.starts.clone() } else { set_of(self.graph, self.ends.iter().copied()) };
        let arrive = |sink, count: &Value| counter.add_at(&mut replies, self.group(sink), count);
        let counting = counts::count(&moves, [&sources, &sinks], counter, &self.context.budget.clock, arrive)?;
        if !self.is_grouped {
            if let Some(end) = counting.endless.intersection(&sinks).next().filter(|_| *replies.at(0) == Value::Endless)
            {
                return Err(self.endless(&moves, &paths::loops_among(&moves, &counting.endless), Node::new(end)));
            }
            let path =
                paths::any(&moves, sources.ones().map(Node::new), |_, _| true, |node| sinks.contains(node.index()));
            solution = path.map(|path| self.graph.solution(&path));
        }
        drop(moves);
        self.replies = replies;
        Ok((counting, solution))
    }

    /// Counts the routes through each cell. Returns the order of the count each way.
    pub fn count_through(&mut self, counter: Counter) -> Result<[Vec<Node>; 2], Stop> {
        let (states, clock) = (self.graph.landings(), &self.context.budget.clock);
        let count = |backwards, visit: &mut dyn FnMut(Node, &Value)| {
            let (moves, sources) = self.directed(None, backwards)?;
            let sources = set_of(self.graph, sources.iter().map(|source| source.0));
            Ok::<_, Stop>(counts::count(&moves, [&sources, &states], counter, clock, visit)?.order)
        };
        let (mut near, mut replies) =
            (vec![Value::Nothing; self.graph.nodes()], Values::new(self.context.game.board.size().area()));
        replies.reset(Label::Length(0));
        let order = count(false, &mut |state, count| near[state] = count.clone())?;
        let back_order = count(true, &mut |state, far| {
            counter.add_at(&mut replies, self.graph.cell(state).index(), &counter.product(&near[state], far))
        })?;
        self.replies = replies;
        Ok([order, back_order])
    }

    fn endless(&self, moves: &Moves, loops: &[Vec<Node>], end: Node) -> Stop {
        let cells = self.graph.route(&paths::loop_before(moves, loops, end));
        let (game, cells) = (self.context.game, self.context.names(cells.iter().chain(cells.first()).copied(), " → "));
        let message = format!(
            "`{}` is infinite: a route can go round {cells} as often as it likes, and still end",
            game.describe(self.ask)
        );
        let help = "a route may repeat cells; rule the loop out in `moves` or `allow`, or limit `steps`";
        game.rules.error(ErrorKind::Evaluation, self.query.syntax.span, message).help(help).into()
    }
}

fn set_of(graph: &StateGraph, nodes: impl IntoIterator<Item = Node>) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(graph.nodes());
    set.extend(nodes.into_iter().map(Node::index));
    set
}
