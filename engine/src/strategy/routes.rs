//! One query on the graph of a walk: the routes still in the running, narrowed stage by stage.
//!
//! The best routes are exactly those whose moves are all tight, so each stage leaves a subgraph for the next. Labels
//! do not depend on where routes end, so one search serves every asking cell; for routes by their start, it runs
//! backwards.

use fixedbitset::FixedBitSet;
use gridproof_models::error::ErrorKind;
use gridproof_models::expr::Expr;
use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::{Arc, PathGraph, WalkGraph};
use gridproof_models::grid::Cell;
use gridproof_models::id::Node;
use gridproof_models::labels::{Label, Labels};
use gridproof_models::outcome::{Ask, Value};
use gridproof_models::play::{Counter, Metric, Stepper};
use gridproof_models::routes::{Moves, StateGraph};
use gridproof_models::rules::query::{Pool, Query};

use crate::context::{Context, Stop};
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
    backwards: bool,
    starts: FixedBitSet,
    /// The numbers of the arcs that are left, once some are not.
    arcs: Option<FixedBitSet>,
    /// Routes need not reach them all.
    ends: Vec<Node>,
    /// The reply so far: one, or one for each asking cell.
    replies: Vec<Value>,
}

impl<'a> Routes<'a> {
    pub fn new(context: Context<'a>, graph: &'a StateGraph, ask: Ask) -> Result<Self, Stop> {
        let query = &context.game.queries[ask.query];
        let for_every_cell = query.is_local() && ask.at.is_none();
        let asked = |pool| move |&node: &Node| query.pool != pool || ask.at.is_none_or(|cell| cell == graph.cell(node));
        let starts = graph.starts(None)?.into_iter().map(|start| start.0).filter(asked(Pool::Starting));
        Ok(Self {
            context,
            graph,
            query,
            ask,
            backwards: for_every_cell && query.pool == Pool::Starting,
            starts: set_of(graph, starts),
            arcs: None,
            ends: graph.ends().iter().copied().filter(asked(Pool::Ending)).collect(),
            replies: vec![Value::Nothing; if for_every_cell { context.game.board.size().area() } else { 1 }],
        })
    }

    fn is_for_every_cell(&self) -> bool {
        self.query.is_local() && self.ask.at.is_none()
    }

    /// The reply, once every stage has been made.
    pub fn reply(mut self) -> Value {
        if self.is_for_every_cell() { Value::ForEveryCell(self.replies.into()) } else { self.replies.remove(0) }
    }

    /// The place in `replies` of the routes that a search finishes at `node`.
    fn group(&self, node: Node) -> usize {
        if self.is_for_every_cell() { self.graph.cell(node).index() } else { 0 }
    }

    fn reached(&self) -> Result<FixedBitSet, Stop> {
        let moves = self.graph.moves(None, self.arcs.as_ref())?;
        Ok(moves.flood(self.starts.ones().map(Node::new), &self.context.budget.clock, |_, _| true)?)
    }

    fn openings(&self, metric: Option<&Metric>) -> Result<Terminals, Stop> {
        Ok(self.graph.starts(metric)?.into_iter().filter(|start| self.starts.contains(start.0.index())).collect())
    }

    fn closings(&self, metric: Option<&Metric>, is_reached: impl Fn(Node) -> bool) -> Result<Terminals, Stop> {
        let eval = self.context.eval();
        let closing = |end| metric.map_or(Ok(0), |metric| metric.closing(&eval, self.ask, || self.graph.state(end)));
        self.ends.iter().filter(|&&end| is_reached(end)).map(|&end| Ok((end, closing(end)?))).collect()
    }

    /// What is left, written out, with the lengths that `metric` gives.
    pub fn written(&self, metric: Option<&Metric>) -> Result<PathGraph, Stop> {
        let reached = self.reached()?;
        let arcs = self.graph.moves(metric, self.arcs.as_ref())?.written(&reached, self.backwards);
        let (starts, ends) = (self.openings(metric)?, self.closings(metric, |end| reached.contains(end.index()))?);
        Ok(if self.backwards {
            PathGraph { arcs, starts: ends, ends: starts }
        } else {
            PathGraph { arcs, starts, ends }
        })
    }

    /// The arcs in the direction of the search, and where it sets out.
    fn directed(&self, metric: Option<&Metric>) -> Result<(Moves<'_>, Terminals), Stop> {
        match self.backwards {
            true => self.written(metric).map(|graph| (graph.arcs.into(), graph.starts)),
            false => Ok((self.graph.moves(metric, self.arcs.as_ref())?, self.openings(metric)?)),
        }
    }

    pub fn filter(&mut self, test: &Expr) -> Result<(), Stop> {
        let (eval, reached, mut kept) = (self.context.eval(), self.reached()?, Vec::new());
        for &end in self.ends.iter().filter(|end| reached.contains(end.index())) {
            let (cell, vars) = self.graph.state(end);
            kept.extend((Stepper::read(&eval, test, cell, &vars, self.ask)? != 0).then_some(end));
        }
        self.ends = kept;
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
            Halt::Overflow(node) => metric.overflow(Some(self.graph.cell(node))).into(),
            Halt::Expired(expired) => expired.into(),
            Halt::Unsupported(why) => Stop::unsupported(why),
        })
    }

    /// Labels the states and keeps the best routes; or, if this `decides` the query, returns one of them.
    pub fn optimise(&mut self, metric: &Metric, decides: bool) -> Result<(Labelling, Option<Vec<Cell>>), Stop> {
        let (is_one, mut replies) = (!self.is_for_every_cell(), self.reset(&Value::Nothing));
        let (moves, sources) = self.directed(Some(metric))?;
        let mut labelling = self.label(&moves, &sources, metric, decides && is_one)?;
        let labels = &labelling.labels;
        let is_reached = |node| labels.get(node) != Label::Unreached;
        let sinks =
            if self.backwards { self.openings(Some(metric))? } else { self.closings(Some(metric), is_reached)? };
        let offer = |&(node, length): &(Node, i64)| {
            labels.get(node).length().and_then(|before| metric.fold.apply(before, length))
        };
        for sink in &sinks {
            let reply = &mut replies[self.group(sink.0)];
            *reply = match (labels.get(sink.0), offer(sink), &*reply) {
                (Label::Unreached, ..) => continue,
                (Label::Endless, ..) if is_one => return Err(self.endless(&moves, &labelling.loops, sink.0)),
                (Label::Endless, ..) | (.., Value::Endless) => Value::Endless,
                (_, None, _) => return Err(metric.overflow(Some(self.graph.cell(sink.0))).into()),
                (_, Some(offer), &Value::Int(best)) => Value::Int(metric.sense.better(offer, best)),
                (_, Some(offer), _) => Value::Int(offer),
            };
        }
        let is_best =
            |sink: &&(Node, i64)| offer(sink).is_some_and(|offer| replies[self.group(sink.0)] == Value::Int(offer));
        let best: Vec<Node> = sinks
            .iter()
            .filter(is_best)
            .map(|sink| sink.0)
            .take(if decides { is_one.into() } else { usize::MAX })
            .collect();
        let route = best.first().filter(|_| decides).map(|&end| match labelling.tree.take() {
            Some(tree) => tree.path_to(end),
            None => paths::best(&moves, &sources, labels, metric.fold, end),
        });
        drop(moves);
        self.replies = replies;
        if !decides {
            self.keep(metric, labels, &sources, best)?;
        }
        Ok((labelling, route.map(|path| self.graph.route(&path))))
    }

    /// Keeps the routes that lose nothing on their way to the `best` sinks.
    fn keep(&mut self, metric: &Metric, labels: &Labels, sources: &Terminals, best: Vec<Node>) -> Result<(), Stop> {
        let worst = if let (Fold::Extreme(_), &Value::Int(worst)) = (metric.fold, &self.replies[0]) {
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
        (self.starts, self.arcs, self.ends) = (set_of(self.graph, starts), Some(arcs), ends);
        Ok(())
    }

    /// Takes the replies out, with `value` for each that is not endless.
    fn reset(&mut self, value: &Value) -> Vec<Value> {
        self.replies.iter_mut().filter(|reply| **reply != Value::Endless).for_each(|reply| *reply = value.clone());
        std::mem::take(&mut self.replies)
    }

    /// Counts the routes that are left. Returns the order of the count if it needs one, and one of the routes.
    pub fn count(&mut self, counter: Counter) -> Result<(Vec<Node>, Option<Vec<Cell>>), Stop> {
        let (mut replies, clock, nodes) = (self.reset(&Value::Int(0)), &self.context.budget.clock, self.graph.nodes());
        let (moves, sources) = self.directed(None)?;
        let sources = set_of(self.graph, sources.iter().map(|source| source.0));
        let sinks = if self.backwards { self.starts.clone() } else { set_of(self.graph, self.ends.iter().copied()) };
        let roots = || sources.ones().map(Node::new);
        let mut arrive = |node: Node, count: &Value| {
            if sinks.contains(node.index()) && replies[self.group(node)] != Value::Endless {
                counter.add(&mut replies[self.group(node)], count);
            }
        };
        let (mut order, mut endless) = (Vec::new(), FixedBitSet::new());
        if counter == Counter::UpTo(1) {
            moves.flood(roots(), clock, |_, _| true)?.ones().for_each(|node| arrive(Node::new(node), &Value::Int(1)));
        } else if let Some(stride) = moves.stride() {
            paths::count(&moves, &sources, (Node::all(nodes), stride + 1), counter, clock, arrive)?;
        } else {
            (order, endless) = (paths::order(&moves, roots(), clock)?.0, moves.flood(roots(), clock, |_, _| true)?);
            paths::count(&moves, &sources, (order.iter().copied(), nodes), counter, clock, &mut arrive)?;
            order.iter().for_each(|node| endless.remove(node.index()));
            endless.ones().for_each(|node| arrive(Node::new(node), &Value::Endless));
        }
        if let (false, Value::Endless, Some(end)) =
            (self.is_for_every_cell(), &replies[0], endless.intersection(&sinks).next())
        {
            return Err(self.endless(&moves, &paths::loops_among(&moves, &endless), Node::new(end)));
        }
        let path = (!self.is_for_every_cell())
            .then(|| paths::any(&moves, roots(), |_, _| true, |node| sinks.contains(node.index())));
        drop(moves);
        self.replies = replies;
        Ok((order, path.flatten().map(|path| self.graph.route(&path))))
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
