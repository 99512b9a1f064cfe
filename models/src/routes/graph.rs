//! The graph of a walk's states, in either form, and its arcs under one metric.

use std::sync::Arc as Shared;

use fixedbitset::FixedBitSet;

use super::listed::Listed;
use super::product::{NOTHING, Product};
use super::tabulate::tabulate;
use super::waves::Waves;
use crate::error::{Error, Result};
use crate::expr::Fault;
use crate::generic::{Arc, Bundles, Passage, WalkGraph};
use crate::grid::Cell;
use crate::id::Node;
use crate::lists::Lists;
use crate::outcome::{Ask, Solution, StateLabels, States};
use crate::play::{Game, Metric, Stepper, Vars};
use crate::rules::Walk;
use crate::rules::query::Space;

/// The states of a walk in one [`Space`], and the moves between them.
#[derive(Debug)]
pub struct StateGraph<'a> {
    stepper: Stepper<'a>,
    gathered: usize,
    form: Form,
}

#[derive(Debug)]
enum Form {
    Product(Box<Product>),
    Listed(Listed),
}

impl<'a> StateGraph<'a> {
    /// The graph as a product of cells and modes, of at most about `room` nodes; or why there is none.
    pub fn product(game: &'a Game, walk: &'a Walk, ask: Ask, room: usize) -> Result<Self, &'static str> {
        let space = game.space(ask);
        let stepper = Stepper::new(game, walk, space, ask).map_err(|_| "`on` has no value at some cell")?;
        let form = Form::Product(Box::new(tabulate(game, &stepper, room)?));
        Ok(Self { stepper, gathered: space.gathered.len(), form })
    }

    /// The graph written out: the `known` states, and all that routes reach. `room` is shown the states and the
    /// number of moves so far, and may refuse to go on.
    pub fn listed(
        game: &'a Game,
        walk: &'a Walk,
        (space, ask): (&Space, Ask),
        known: States,
        room: &dyn Fn(&States, usize) -> Result<()>,
    ) -> Result<Self> {
        let stepper = Stepper::new(game, walk, space, ask).map_err(|fault| game.error(&fault))?;
        let form = Form::Listed(Listed::explore(game, &stepper, known, room)?);
        Ok(Self { stepper, gathered: space.gathered.len(), form })
    }

    /// How many nodes there are.
    pub fn nodes(&self) -> usize {
        match &self.form {
            Form::Product(product) => product.nodes(),
            Form::Listed(listed) => listed.moves.len(),
        }
    }

    /// A bound on the arcs' numbers. If the graph is listed, it is how many there are.
    pub fn arcs(&self) -> usize {
        match &self.form {
            Form::Product(product) => product.nodes() * product.most_steps,
            Form::Listed(listed) => listed.moves.items().len(),
        }
    }

    /// The states, if the graph is listed.
    pub fn states(&self) -> Option<&Shared<States>> {
        if let Form::Listed(listed) = &self.form { Some(&listed.states) } else { None }
    }

    /// Whether each route is just one path, so that counting the paths counts the routes.
    pub fn has_one_path_a_route(&self) -> bool {
        !matches!(&self.form, Form::Product(product) if product.repeats)
    }

    /// The cell of a node.
    #[inline]
    pub fn cell(&self, node: Node) -> Cell {
        match &self.form {
            Form::Product(product) => product.cell(node),
            Form::Listed(listed) => listed.states.cells[node],
        }
    }

    /// The tracked values of a node, unless it is no state, but only a helper on the way of a long move.
    #[inline]
    pub fn values(&self, node: Node) -> Option<&[i64]> {
        let width = self.stepper.tracked.len();
        match &self.form {
            Form::Product(product) => product.values(node),
            Form::Listed(listed) => Some(&listed.states.values[node.index() * width..][..width]),
        }
    }

    /// The nodes that are states. In a product, no route need reach them.
    pub fn landings(&self) -> FixedBitSet {
        let mut states = FixedBitSet::with_capacity(self.nodes());
        match &self.form {
            Form::Listed(_) => states.insert_range(..),
            Form::Product(product) => states.extend(product.states(&self.stepper.on).into_iter().map(Node::index)),
        }
        states
    }

    /// The cell and the variables of a node that is a state.
    #[inline]
    pub fn state(&self, node: Node) -> (Cell, Vars) {
        (self.cell(node), self.stepper.unpack(self.values(node).unwrap_or_default()))
    }

    /// The route that a path is.
    pub fn route(&self, path: &[Node]) -> Vec<Cell> {
        path.iter().filter(|&&node| self.values(node).is_some()).map(|&node| self.cell(node)).collect()
    }

    /// The solution that a path is.
    pub fn solution(&self, path: &[Node]) -> Solution {
        let walkers = |&node: &Node| self.stepper.walkers(&self.state(node).1);
        if self.stepper.walk.walkers.is_none() {
            return Solution::Route(self.route(path));
        }
        Solution::Routes(path.chunk_by(|a, b| walkers(a) == walkers(b)).skip(1).map(|own| self.route(own)).collect())
    }

    /// The states where a route may stop. In a product, no route need reach them.
    pub fn ends(&self) -> &[Node] {
        match &self.form {
            Form::Product(product) => &product.ends,
            Form::Listed(listed) => &listed.ends,
        }
    }

    /// The states where a route may begin, each with the length of that under `metric`.
    pub fn starts(&self, metric: Option<&Metric>) -> Result<Vec<(Node, i64)>, Fault> {
        let start = |(node, effect): (Node, u32)| self.length(metric, effect as usize).map(|length| (node, length));
        match &self.form {
            Form::Product(product) => product.starts.iter().copied().map(start).collect(),
            Form::Listed(listed) => listed.starts.iter().copied().zip(0..).map(start).collect(),
        }
    }

    #[inline]
    fn length(&self, metric: Option<&Metric>, effect: usize) -> Result<i64, Fault> {
        let brought = match &self.form {
            Form::Product(product) => &product.brought,
            Form::Listed(listed) => &listed.brought,
        };
        metric.map_or(Ok(0), |metric| metric.length(&brought[effect * self.gathered..]))
    }

    /// The arcs whose numbers are `live`, or all, with the lengths that `metric` gives.
    pub fn moves<'m>(&'m self, metric: Option<&Metric>, live: Option<&'m FixedBitSet>) -> Result<Moves<'m>, Fault> {
        let source = match &self.form {
            Form::Listed(listed) => {
                let mut effects = listed.starts.len()..;
                let arc = |&head: &Node| {
                    self.length(metric, effects.next().unwrap_or_default()).map(|length| Arc { head, length })
                };
                Source::Written(listed.moves.try_map(arc)?)
            }
            Form::Product(product) => {
                let neutral = metric.map_or(0, |metric| metric.fold.neutral());
                let entries = product.entries.iter().map(|entry| {
                    let length =
                        if entry.effect == NOTHING { Ok(neutral) } else { self.length(metric, entry.effect as usize) };
                    length.map(|length| entry.measured(length))
                });
                Source::Product(product, entries.collect::<Result<_, _>>()?)
            }
        };
        Ok(Moves { source, live })
    }
}

impl StateLabels {
    /// The same proof of `ask` with its states listed, as a saved result holds it.
    pub fn listed(&self, game: &Game, walk: &Walk, ask: Ask) -> Result<Self> {
        if self.states.is_some() {
            return Ok(self.clone());
        }
        let (graph, fault) =
            (StateGraph::product(game, walk, ask, usize::MAX).map_err(Error::unsupported)?, |fault| game.error(&fault));
        let (moves, starts) = (graph.moves(None, None).map_err(fault)?, graph.starts(None).map_err(fault)?);
        let reached = moves.flood(starts.iter().map(|start| start.0), &game.clock, |_, _| true)?;
        let nodes: Vec<Node> = reached.ones().map(Node::new).filter(|&node| graph.values(node).is_some()).collect();
        let cells = nodes.iter().map(|&node| graph.cell(node)).collect();
        let values = nodes.iter().filter_map(|&node| graph.values(node)).flatten().copied().collect();
        let order = if game.queries[ask.query].tally.is_some() && self.order.is_empty() && moves.is_forward() {
            &nodes
        } else {
            &self.order
        };
        let renumbered =
            |order: &[Node]| order.iter().filter_map(|node| nodes.binary_search(node).ok().map(Node::new)).collect();
        Ok(Self {
            states: Some(Shared::new(States { cells, values })),
            stages: self.stages.iter().map(|labels| nodes.iter().map(|&node| labels.get(node)).collect()).collect(),
            order: renumbered(order),
            back_order: renumbered(&self.back_order),
            hops: None,
        })
    }
}

/// Some arcs of a [`StateGraph`], with lengths.
#[derive(Debug)]
pub struct Moves<'a> {
    source: Source<'a>,
    live: Option<&'a FixedBitSet>,
}

#[derive(Debug)]
enum Source<'a> {
    Product(&'a Product, Vec<Passage>),
    Written(Lists<Arc>),
}

impl Moves<'_> {
    /// The same arcs, each of length 1, if they are in bundles.
    pub fn hops(&self) -> Option<Self> {
        let Source::Product(product, passages) = &self.source else { return None };
        let passages = passages.iter().map(|&passage| Passage { length: passage.is_open.into(), ..passage }).collect();
        self.bundles().map(|_| Self { source: Source::Product(product, passages), live: None })
    }

    /// The arcs wave by wave, if they all lead forward and repeat from cell to cell.
    pub fn waves(&self) -> Option<Waves<'_>> {
        if let (Source::Product(product, _), None) = (&self.source, self.live) { Waves::of(product) } else { None }
    }
}

impl From<Lists<Arc>> for Moves<'_> {
    fn from(arcs: Lists<Arc>) -> Self {
        Self { source: Source::Written(arcs), live: None }
    }
}

impl WalkGraph for Moves<'_> {
    fn nodes(&self) -> usize {
        match &self.source {
            Source::Product(product, _) => product.nodes(),
            Source::Written(arcs) => arcs.nodes(),
        }
    }

    #[inline(always)]
    fn moves(&self, tail: Node, mut visit: impl FnMut(Arc, usize)) {
        let live = |arc, number| {
            if self.live.is_none_or(|live| live.contains(number)) {
                visit(arc, number)
            }
        };
        match &self.source {
            Source::Product(product, passages) => product.moves(passages, tail, live),
            Source::Written(arcs) => arcs.moves(tail, live),
        }
    }

    fn bundles(&self) -> Option<Bundles<'_>> {
        if let (Source::Product(product, passages), None) = (&self.source, self.live) {
            product.bundles(passages)
        } else {
            None
        }
    }

    fn lengths(&self) -> (i64, i64) {
        match &self.source {
            Source::Product(_, entries) => {
                let lengths = entries.iter().filter(|entry| entry.is_open).map(|entry| entry.length);
                lengths.fold((i64::MAX, i64::MIN), |(least, most), length| (least.min(length), most.max(length)))
            }
            Source::Written(arcs) => arcs.lengths(),
        }
    }

    fn is_forward(&self) -> bool {
        matches!(self.source, Source::Product(Product { is_forward: true, .. }, _))
    }
}
