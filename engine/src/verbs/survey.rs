//! One query on the graph of a walk: the routes still in the running, narrowed stage by stage.
//!
//! The best routes are exactly those whose moves are all tight, so each stage leaves a subgraph for the next. Labels
//! do not depend on where routes end, so one survey serves every asking cell; for routes by their start, it runs
//! backwards.

use gridproof_models::error::ErrorKind;
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::expr::{Expr, Fault};
use gridproof_models::generic::{Arc, PathGraph};
use gridproof_models::grid::Cell;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::{Ask, Label, Value};
use gridproof_models::play::{Counter, Gauge, Stepper, Vars};
use gridproof_models::rules::Walk;
use gridproof_models::rules::query::{Pool, Query};

use crate::context::{Context, Stop};
use crate::graph::labels::{Halt, Labelling, label};
use crate::graph::paths::{self, Tree};
use crate::graph::stock;
use crate::lower::states::StateGraph;
use crate::options::Backend;

/// Up to this many nodes and arcs, petgraph labels a graph in a few milliseconds.
pub(crate) const SMALL: usize = 10_000;

pub(crate) struct Survey<'a> {
    context: Context<'a>,
    states: &'a StateGraph,
    stepper: Stepper<'a>,
    query: &'a Query,
    ask: Ask,
    backwards: bool,
    /// The moves that are left, in the direction of the survey: each one's head, and its place among all moves.
    arcs: Lists<(u32, u32)>,
    starts: Vec<u32>,
    ends: Vec<u32>,
    /// The reply so far: one, or one for each asking cell.
    pub replies: Vec<Value>,
}

impl<'a> Survey<'a> {
    pub fn new(context: Context<'a>, walk: &'a Walk, states: &'a StateGraph, ask: Ask) -> Result<Self, Stop> {
        let (game, query) = (context.game, &context.game.queries[ask.query]);
        let for_every_cell = query.is_local() && ask.at.is_none();
        let backwards = for_every_cell && query.pool == Pool::Starting;
        let moves = (0..states.moves.len()).flat_map(|tail| {
            states.moves.range(tail).map(move |place| (tail as u32, states.moves.items()[place], place as u32))
        });
        let arcs = moves.map(
            |(tail, head, place)| {
                if backwards { (head as usize, (tail, place)) } else { (tail as usize, (head, place)) }
            },
        );
        let asked = |pool| move |&node: &u32| query.pool != pool || ask.at.is_none_or(|cell| cell == states.cell(node));
        Ok(Self {
            stepper: Stepper::new(game, walk, &game.rules.spaces[query.plan.space])?,
            arcs: Lists::grouped(states.moves.len(), arcs),
            starts: (0..states.starts as u32).filter(asked(Pool::Starting)).collect(),
            ends: states.ends.iter().copied().filter(asked(Pool::Ending)).collect(),
            replies: vec![Value::Nothing; if for_every_cell { game.board.size().area() } else { 1 }],
            context,
            states,
            query,
            ask,
            backwards,
        })
    }

    pub fn is_for_every_cell(&self) -> bool {
        self.query.is_local() && self.ask.at.is_none()
    }

    /// The place in `replies` of the routes that the survey finishes at `node`.
    fn group(&self, node: u32) -> usize {
        if self.is_for_every_cell() { self.states.cell(node).index() } else { 0 }
    }

    fn vars(&self, node: u32) -> Vars {
        self.stepper.unpack(&self.states.states.values[node as usize * self.stepper.tracked.len()..])
    }

    /// The gauge of the stage that is this far among those that optimise.
    pub fn gauge(&self, stage: usize) -> Result<Gauge<'a>, Fault> {
        let (game, plan) = (self.context.game, &self.query.plan);
        let objective = self.query.objectives().nth(stage).expect("a measure for each objective").1;
        Gauge::new(game, &game.rules.spaces[plan.space], &plan.measures[stage], objective)
    }

    /// What is left, with the lengths that `gauge` gives.
    pub fn graph(&self, gauge: Option<&Gauge>) -> Result<PathGraph, Fault> {
        let (states, eval) = (self.states, self.context.eval());
        let length = |brought, node| gauge.map_or(Ok(0), |gauge| gauge.length(brought, states.cell(node)));
        let closing =
            |node| gauge.map_or(Ok(0), |gauge| gauge.closing(&eval, states.cell(node), self.vars(node), self.ask));
        let starts = self
            .starts
            .iter()
            .map(|&node| Ok((node, length(states.start_brings(node), node)?)))
            .collect::<Result<_, Fault>>()?;
        let ends = self.ends.iter().map(|&node| Ok((node, closing(node)?))).collect::<Result<_, Fault>>()?;
        let arcs = self
            .arcs
            .try_map::<_, Fault>(|&(head, place)| Ok(Arc { head, length: length(states.move_brings(place), head)? }))?;
        Ok(if self.backwards {
            PathGraph { arcs, starts: ends, ends: starts }
        } else {
            PathGraph { arcs, starts, ends }
        })
    }

    pub fn filter(&mut self, test: &Expr) -> Result<(), Fault> {
        let (eval, mut kept) = (self.context.eval(), Vec::new());
        for &node in &self.ends {
            kept.extend(
                (Stepper::read(&eval, test, self.states.cell(node), &self.vars(node), self.ask)? != 0).then_some(node),
            );
        }
        self.ends = kept;
        Ok(())
    }

    /// Keeps the starts, arcs and ends of `graph` that pass the tests, and of those only what the starts still reach.
    fn keep(
        &mut self,
        graph: &PathGraph,
        start: impl Fn(u32, i64) -> bool,
        arc: impl Fn(usize, Arc) -> bool,
        end: impl Fn(u32, i64) -> bool,
    ) {
        let sources: Vec<u32> =
            graph.starts.iter().filter(|&&(node, length)| start(node, length)).map(|start| start.0).collect();
        let tree = Tree::grow(graph, sources.iter().copied(), &arc);
        let sinks = graph
            .ends
            .iter()
            .filter(|&&(node, length)| tree.reaches(node) && end(node, length))
            .map(|end| end.0)
            .collect();
        let kept = |tail: usize| {
            let (arc, reached) = (&arc, tree.reaches(tail as u32));
            self.arcs[tail]
                .iter()
                .zip(&graph.arcs[tail])
                .filter(move |&(_, &own)| reached && arc(tail, own))
                .map(|(&kept, _)| kept)
        };
        self.arcs = (0..self.arcs.len()).map(kept).collect();
        (self.starts, self.ends) = if self.backwards { (sinks, sources) } else { (sources, sinks) };
    }

    /// Drops what a choice of starts, or a filter on a backward survey, has cut off.
    pub fn prune(&mut self) -> Result<(), Fault> {
        if self.backwards || self.starts.len() < self.states.starts {
            self.keep(&self.graph(None)?, |_, _| true, |_, _| true, |_, _| true);
        }
        Ok(())
    }

    /// Labels the states and keeps the best routes; or, if this `decides` the query, returns one of them.
    pub fn optimise(
        &mut self,
        sense: Sense,
        gauge: &Gauge,
        decides: bool,
    ) -> Result<(Labelling, Option<Vec<Cell>>), Stop> {
        let (graph, fold) = (self.graph(Some(gauge))?, gauge.fold);
        let budget = self.context.budget;
        // A query that each cell asks on its own is many searches, and those add up.
        let times = if self.ask == Ask::of(self.ask.query) { 1 } else { self.context.game.board.size().area() };
        let size = (graph.arcs.len() + graph.arcs.items().len()).saturating_mul(times);
        let is_slow = fold == Fold::Sum && graph.arcs.items().iter().any(|arc| sense.prefers(arc.length, 0));
        let small = if is_slow && paths::order(&graph).len() < graph.arcs.len() { SMALL / 10 } else { SMALL };
        let labelling = match budget.wants_petgraph(size, small).then(|| stock::label(&graph, sense, fold, budget)) {
            Some(Err(Halt::Unsupported(_))) | None if budget.backend() != Backend::Petgraph => {
                label(&graph, sense, fold, budget)
            }
            labelling => labelling.expect("`petgraph` always wants petgraph"),
        };
        let labelling = labelling.map_err(|halt| match halt {
            Halt::Overflow(node) => gauge.overflow(self.states.cell(node)).into(),
            Halt::Spent(spent) => spent.into(),
            Halt::Unsupported(why) => Stop::unsupported(why),
        })?;
        let labels = &labelling.labels;
        let offer = |node: u32, length| labels[node as usize].length().and_then(|before| fold.apply(before, length));
        self.reset(Value::Nothing);
        for &(node, length) in &graph.ends {
            let group = self.group(node);
            self.replies[group] = match (labels[node as usize], offer(node, length), &self.replies[group]) {
                (Label::Endless, ..) if !self.is_for_every_cell() => {
                    return Err(self.endless(&graph, &labelling.loops, node));
                }
                (Label::Endless, ..) | (.., Value::Endless) => Value::Endless,
                (Label::Length(_), None, _) => return Err(gauge.overflow(self.states.cell(node)).into()),
                (_, Some(offer), &Value::Int(best)) => Value::Int(sense.better(offer, best)),
                (_, Some(offer), _) => Value::Int(offer),
                (_, None, best) => best.clone(),
            };
        }
        let is_best =
            |node, length| offer(node, length).is_some_and(|offer| self.replies[self.group(node)] == Value::Int(offer));
        let mut best_ends = graph.ends.iter().filter(|&&(node, length)| is_best(node, length)).map(|end| end.0);
        if decides {
            let end = best_ends.next().filter(|_| !self.is_for_every_cell());
            let route = end.map(|end| self.cells(&paths::best(&graph, labels, sense, fold, end)));
            return Ok((labelling, route));
        }
        let best_ends: Vec<u32> = best_ends.collect();
        let ends = |node, _| best_ends.binary_search(&node).is_ok();
        match (fold, self.replies[0].clone()) {
            (Fold::Extreme(_), Value::Int(best)) => {
                let is_mild = |length| !sense.prefers(best, length);
                self.keep(&graph, |_, length| is_mild(length), |_, arc| is_mild(arc.length), ends);
            }
            _ => {
                let attains = |node: u32, length| labels[node as usize] == Label::Length(length);
                self.keep(&graph, attains, |tail, arc| paths::is_tight(labels, fold, tail, arc), ends);
            }
        }
        Ok((labelling, None))
    }

    fn reset(&mut self, value: Value) {
        self.replies.iter_mut().filter(|reply| **reply != Value::Endless).for_each(|reply| *reply = value.clone());
    }

    /// Counts the routes that are left. Returns the order of the count, and one of the routes.
    pub fn count(&mut self, counter: Counter) -> Result<(Vec<u32>, Option<Vec<Cell>>), Stop> {
        let graph = self.graph(None)?;
        let order = paths::order(&graph);
        let (mut counts, mut is_end) = (vec![Value::Endless; graph.arcs.len()], vec![false; graph.arcs.len()]);
        order.iter().for_each(|&node| counts[node as usize] = Value::Int(0));
        graph.starts.iter().for_each(|&(node, _)| counter.add(&mut counts[node as usize], &Value::Int(1)));
        graph.ends.iter().for_each(|&(node, _)| is_end[node as usize] = true);
        for &node in &order {
            self.context.budget.tick(16)?;
            // A count can be thousands of digits long, so it is let go once it has been passed on.
            let count = std::mem::replace(&mut counts[node as usize], Value::Nothing);
            graph.arcs[node as usize].iter().for_each(|arc| counter.add(&mut counts[arc.head as usize], &count));
            if is_end[node as usize] {
                counts[node as usize] = count;
            }
        }
        self.reset(Value::Int(0));
        for &(node, _) in &graph.ends {
            let group = self.group(node);
            counter.add(&mut self.replies[group], &counts[node as usize]);
            if self.replies[group] == Value::Endless && !self.is_for_every_cell() {
                return Err(self.endless(&graph, &paths::loops_outside(&graph, &order), node));
            }
        }
        let end = graph.ends.first().filter(|_| !self.is_for_every_cell());
        Ok((order, end.and_then(|&(end, _)| Tree::of(&graph).path_to(end)).map(|path| self.cells(&path))))
    }

    pub fn cells(&self, nodes: &[u32]) -> Vec<Cell> {
        nodes.iter().map(|&node| self.states.cell(node)).collect()
    }

    fn endless(&self, graph: &PathGraph, loops: &[Vec<u32>], end: u32) -> Stop {
        let cells = self.cells(&paths::loop_before(graph, loops, end));
        let (game, cells) = (self.context.game, self.context.names(cells.iter().chain(cells.first()).copied(), " → "));
        let message = format!(
            "`{}` is infinite: a route can go round {cells} as often as it likes, and still end",
            game.describe(self.ask)
        );
        let help = "a route may repeat cells; rule the loop out in `moves` or `allow`, or limit `steps`";
        game.rules.error(ErrorKind::Evaluation, self.query.syntax.span, message).help(help).into()
    }
}
