//! Walks: the route is replayed, and labels on states are checked move by move.
//!
//! The states hold every start and no move leaves them, so they hold every route. At each stage the labels must be
//! ones that no move improves, and each must be attained by a path of *tight* moves, which lose nothing against the
//! labels. The best routes are then exactly the tight ones, and the next stage looks at those alone.

use std::ops::Range;
use std::sync::Arc;

use super::{Referee, Ruling, ensure, flaw};
use crate::clock::Clock;
use crate::expr::arithmetic::{Fold, Sense};
use crate::grid::Cell;
use crate::lists::Lists;
use crate::outcome::{Ask, Finding, Label, Value};
use crate::parallel;
use crate::play::{Counter, Game, Gauge, Stepper};
use crate::rules::Walk;
use crate::rules::plan::Space;
use crate::rules::query::{Pool, Query, Stage};
use crate::states::{StateIndex, States};

/// The parts of a certificate.
pub(super) struct Labels<'a> {
    pub states: &'a Arc<States>,
    pub stages: &'a [Vec<Label>],
    pub order: &'a [u32],
}

/// The charts made so far, each with the space and the states that it is of.
pub(super) type Charts = Vec<(usize, Arc<States>, Chart)>;

/// A start, a move or a stop. A start comes from no state, and a stop leads to none.
#[derive(Clone, Copy, Default)]
struct Link {
    from: u32,
    to: u32,
}

const OUTSIDE: u32 = u32::MAX;

/// Everything that the rules allow among some states.
#[derive(Default)]
pub(super) struct Chart {
    links: Vec<Link>,
    /// What each link brings to the gathered variables.
    brought: Vec<i64>,
}

impl Chart {
    fn of(game: &Game, walk: &Walk, space: &Space, states: &States) -> Ruling<Self> {
        let width = space.tracked.len();
        ensure!(states.values.len() == states.cells.len() * width, "each state should have {width} values");
        let state = |node: u32| (states.cells[node as usize], &states.values[node as usize * width..][..width]);
        let mut index = StateIndex::new(game.board.size().area());
        for node in 0..states.cells.len() as u32 {
            game.clock.tick(4)?;
            let (cell, values) = state(node);
            ensure!(index.number(cell, values, node) == node, "a state is listed twice");
        }
        let links_from = |nodes: Range<usize>, with_starts: bool| {
            // A stepper has a cache, so threads cannot share one.
            let (stepper, mut chart, mut closed) = (Stepper::new(game, walk, space)?, Self::default(), true);
            let mut enter = |chart: &mut Self, from: u32, cell: Cell, vars: &[i64]| {
                let to = index.get(cell, &stepper.pack(vars));
                closed &= to.is_some();
                chart.links.push(Link { from, to: to.unwrap_or(OUTSIDE) });
                chart.brought.extend(Gauge::brought(space, vars, (from != OUTSIDE).into()));
            };
            if with_starts {
                for cell in stepper.starts()?.iter() {
                    enter(&mut chart, OUTSIDE, cell, &stepper.open(cell)?);
                }
            }
            for from in nodes.map(|node| node as u32) {
                let (cell, values) = state(from);
                let (vars, before) = (stepper.unpack(values), chart.links.len());
                stepper.moves(cell, &vars, |to, after| enter(&mut chart, from, to, after))?;
                if stepper.may_end(cell, &vars, || Ok(chart.links.len() == before))? {
                    chart.links.push(Link { from, to: OUTSIDE });
                    chart.brought.extend(space.gathered.iter().map(|_| 0));
                }
            }
            ensure!(closed, "a start or a move leads to a state that is not listed");
            Ok(chart)
        };
        let mut chart = links_from(0..0, true)?;
        for part in parallel::bands(states.cells.len(), 1, |nodes| links_from(nodes, false)) {
            let part = part?;
            chart.links.extend(part.links);
            chart.brought.extend(part.brought);
        }
        Ok(chart)
    }
}

/// The links that are still in the running, each with its place in the chart. For routes by their start, every link
/// is turned round, so that labels flow from the ends.
struct Survey {
    nodes: usize,
    links: Vec<(u32, Link)>,
}

impl Survey {
    /// The nodes that paths of the given links reach from outside.
    fn flood(&self, links: impl Iterator<Item = Link> + Clone) -> Vec<bool> {
        let inner = links.filter(|link| link.to != OUTSIDE).map(|link| ((link.from as usize).min(self.nodes), link.to));
        let onward = Lists::grouped(self.nodes + 1, inner);
        let (mut reached, mut pending) = (vec![false; self.nodes], vec![self.nodes as u32]);
        while let Some(node) = pending.pop() {
            pending.extend(
                onward[node as usize].iter().filter(|&&to| !std::mem::replace(&mut reached[to as usize], true)),
            );
        }
        reached
    }

    fn prune(&mut self) {
        let reached = self.flood(self.links.iter().map(|link| link.1));
        self.links.retain(|(_, link)| link.from == OUTSIDE || reached[link.from as usize]);
    }

    /// Checks `labels`, and returns what each link offers: the label before it, with its length folded in.
    fn offers(&self, labels: &[Label], sense: Sense, fold: Fold, lengths: &[i64]) -> Ruling<Vec<Label>> {
        ensure!(labels.len() == self.nodes, "there are {} labels for {} states", labels.len(), self.nodes);
        let mut offers = Vec::with_capacity(lengths.len());
        for (&(_, link), &length) in self.links.iter().zip(lengths) {
            let offer = match labels.get(link.from as usize).copied().unwrap_or(Label::Length(fold.neutral())) {
                Label::Length(before) => fold
                    .apply(before, length)
                    .map_or_else(|| flaw("a label overflows"), |sum| Ok(Label::Length(sum)))?,
                other => other,
            };
            let stands = match (offer, labels.get(link.to as usize)) {
                (_, None | Some(Label::Endless)) => true,
                (Label::Length(offer), Some(&Label::Length(label))) => !sense.prefers(offer, label),
                _ => false,
            };
            ensure!(stands, "a move improves the label of state {}", link.to);
            offers.push(offer);
        }
        // A link that is itself the extreme attains its label whichever way it was reached.
        let tight = self
            .links
            .iter()
            .zip(offers.iter().zip(lengths))
            .filter(|((_, link), (offer, _))| labels.get(link.to as usize) == Some(offer));
        let attained = self.flood(tight.map(|(&(_, link), (&offer, &length))| {
            if fold == Fold::Extreme(sense) && offer == Label::Length(length) {
                Link { from: OUTSIDE, ..link }
            } else {
                link
            }
        }));
        let hollow = labels.iter().zip(&attained).position(|(label, attained)| label.length().is_some() && !attained);
        ensure!(hollow.is_none(), "no path attains the label of state {}", hollow.unwrap_or(0));
        Ok(offers)
    }

    /// Checks `order`, and calls `leave` with each stop and the number of paths that reach it.
    fn counts(&self, order: &[u32], counter: Counter, clock: &Clock, mut leave: impl FnMut(Link, &Value)) -> Ruling {
        let mut rank = vec![OUTSIDE; self.nodes];
        for (position, &node) in order.iter().enumerate() {
            ensure!(
                rank.get(node as usize) == Some(&OUTSIDE),
                "the order repeats a state, or names one that is not listed"
            );
            rank[node as usize] = position as u32;
        }
        let onward = Lists::grouped(
            self.nodes + 1,
            self.links.iter().map(|&(_, link)| ((link.from as usize).min(self.nodes), link)),
        );
        let (mut counts, mut on_a_loop) = (vec![Value::Int(0); self.nodes], vec![false; self.nodes]);
        onward[self.nodes].iter().for_each(|link| counter.add(&mut counts[link.to as usize], &Value::Int(1)));
        let unordered = || (0..self.nodes).filter(|&node| rank[node] == OUTSIDE && !onward[node].is_empty());
        for node in order.iter().map(|&node| node as usize).chain(unordered()) {
            clock.tick(16)?;
            let count = if rank[node] == OUTSIDE {
                Value::Endless
            } else {
                std::mem::replace(&mut counts[node], Value::Nothing)
            };
            for &link in &onward[node] {
                match rank.get(link.to as usize) {
                    None => leave(link, &count),
                    Some(&OUTSIDE) => on_a_loop[link.to as usize] |= rank[node] == OUTSIDE,
                    Some(&later) if later > rank[node] => counter.add(&mut counts[link.to as usize], &count),
                    Some(_) => {
                        return flaw(format!("the move from state {node} to state {} goes against the order", link.to));
                    }
                }
            }
        }
        // If each state left out of the order is entered from another, then a loop leads to them all.
        ensure!(unordered().all(|node| on_a_loop[node]), "the order leaves out a state that no loop leads to");
        Ok(())
    }
}

impl Referee<'_> {
    pub(super) fn route(self, walk: &Walk, query: &Query, ask: Ask, route: &[Cell]) -> Ruling<Vec<i64>> {
        let at = ask.at;
        let stepper = Stepper::literal(self.game, walk, &self.game.rules.spaces[query.plan.space])?;
        let name = |cell| self.game.board.name(cell);
        let (Some(&first), Some(&last)) = (route.first(), route.last()) else { return flaw("the route has no cell") };
        ensure!(
            stepper.may_start(first)? && (query.pool != Pool::Starting || at == Some(first)),
            "the route cannot start at {}",
            name(first)
        );
        let mut vars = stepper.open(first)?;
        for &[from, to] in route.array_windows() {
            let Some(after) = stepper.step(from, &vars, to)? else {
                return flaw(format!("{} to {} is not a legal move", name(from), name(to)));
            };
            vars = after;
        }
        let stuck = || {
            let mut stuck = true;
            stepper.moves(last, &vars, |_, _| stuck = false).map(|()| stuck)
        };
        ensure!(
            stepper.may_end(last, &vars, stuck)? && (query.pool != Pool::Ending || at == Some(last)),
            "the route cannot end at {}",
            name(last)
        );
        let eval = self.eval();
        self.scores(query, |expr| Stepper::read(&eval, expr, last, &vars, ask))
    }

    pub(super) fn labels(
        self,
        walk: &Walk,
        finding: &Finding,
        proof: Labels,
        scores: Option<&[i64]>,
        charts: &mut Charts,
    ) -> Ruling {
        let (query, at, states) = (self.query(finding.ask)?, finding.ask.at, proof.states);
        let (space, eval) = (&self.game.rules.spaces[query.plan.space], self.eval());
        let stepper = Stepper::new(self.game, walk, space)?;
        if !charts.last().is_some_and(|(of, charted, _)| *of == query.plan.space && charted == states) {
            *charts = vec![(query.plan.space, states.clone(), Chart::of(self.game, walk, space, states)?)];
        }
        let chart = &charts[0].2;
        let cell = |node: u32| states.cells[node as usize];
        let vars = |node: u32| stepper.unpack(&states.values[node as usize * space.tracked.len()..]);
        let for_every_cell = query.is_local() && at.is_none();
        let group = |link: Link| if for_every_cell { cell(link.from).index() } else { 0 };
        let groups = if for_every_cell { self.game.board.size().area() } else { 1 };

        let asked = |link: &Link| match (query.pool, at) {
            (Pool::Starting, Some(at)) if link.from == OUTSIDE => cell(link.to) == at,
            (Pool::Ending, Some(at)) if link.to == OUTSIDE => cell(link.from) == at,
            _ => true,
        };
        let turned = |link: Link| {
            if for_every_cell && query.pool == Pool::Starting { Link { from: link.to, to: link.from } } else { link }
        };
        let links =
            chart.links.iter().zip(0..).filter(|(link, _)| asked(link)).map(|(&link, place)| (place, turned(link)));
        let mut survey = Survey { nodes: states.cells.len(), links: links.collect() };
        let stop =
            |place: u32| Some(chart.links[place as usize]).filter(|link| link.to == OUTSIDE).map(|link| link.from);

        ensure!(
            proof.stages.len() == query.plan.measures.len(),
            "there should be labels for {} stages",
            query.plan.measures.len()
        );
        let (mut bests, mut stage) = (vec![Value::Nothing; groups], 0);
        for step in &query.stages {
            self.game.clock.check()?;
            survey.prune();
            let Stage::Best(sense, objective) = step else {
                let passes = |node| {
                    Stepper::read(&eval, step.expr(), cell(node), &vars(node), finding.ask).map(|holds| holds != 0)
                };
                let passed = survey.links.iter().map(|&(place, _)| stop(place).map_or(Ok(true), passes));
                let mut passed = passed.collect::<Result<Vec<_>, _>>()?.into_iter();
                survey.links.retain(|_| passed.next() == Some(true));
                continue;
            };
            let (labels, gauge) =
                (&proof.stages[stage], Gauge::new(self.game, space, &query.plan.measures[stage], objective)?);
            let lengths = survey.links.iter().map(|&(place, _)| match stop(place) {
                Some(node) => gauge.closing(&eval, cell(node), vars(node), finding.ask),
                None => gauge.length(
                    &chart.brought[place as usize * space.gathered.len()..],
                    cell(chart.links[place as usize].to),
                ),
            });
            let lengths = lengths.collect::<Result<Vec<_>, _>>()?;
            self.game.clock.check()?;
            let offers = survey.offers(labels, *sense, gauge.fold, &lengths)?;
            bests.iter_mut().filter(|best| **best != Value::Endless).for_each(|best| *best = Value::Nothing);
            for (&(_, link), offer) in survey.links.iter().zip(&offers).filter(|((_, link), _)| link.to == OUTSIDE) {
                let best = &mut bests[group(link)];
                *best = match (&*best, offer.length()) {
                    (Value::Endless, _) | (_, None) => Value::Endless,
                    (Value::Int(best), Some(offer)) => Value::Int(sense.better(*best, offer)),
                    (_, Some(offer)) => Value::Int(offer),
                };
            }
            if let Some(scores) = scores {
                ensure!(
                    bests[0] == Value::Int(scores[stage]),
                    "the route scores {}, and the labels give {}",
                    scores[stage],
                    bests[0]
                );
            }
            let mut judged = offers.iter().zip(&lengths);
            survey.links.retain(|&(_, link)| {
                match (judged.next(), gauge.fold, &bests[if link.to == OUTSIDE { group(link) } else { 0 }]) {
                    (Some((_, &length)), Fold::Extreme(_), &Value::Int(best)) => !sense.prefers(best, length),
                    (Some((&Label::Length(offer), _)), _, best) if link.to == OUTSIDE => *best == Value::Int(offer),
                    (Some((offer @ Label::Length(_), _)), ..) => *offer == labels[link.to as usize],
                    _ => false,
                }
            });
            stage += 1;
        }
        if let Some(counter) = Counter::of(self.game, query)? {
            survey.prune();
            bests.iter_mut().filter(|best| **best != Value::Endless).for_each(|best| *best = Value::Int(0));
            let endless: Vec<bool> = bests.iter().map(|best| *best == Value::Endless).collect();
            survey.counts(proof.order, counter, &self.game.clock, |link, count| {
                if !endless[group(link)] {
                    counter.add(&mut bests[group(link)], count);
                }
            })?;
        }
        let proved = if for_every_cell { Value::ForEveryCell(bests) } else { bests.swap_remove(0) };
        ensure!(
            proved == finding.value,
            "the certificate gives {proved}, which differs from the reply, {}",
            finding.value
        );
        Ok(())
    }
}
