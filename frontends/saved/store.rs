//! From a result to its saved form.

use std::time::Duration;

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::column::truths;
use gridproof_models::expr::{Env, Lane};
use gridproof_models::grid::Cell;
use gridproof_models::id::{LayerId, Node};
use gridproof_models::labels::Labels;
use gridproof_models::layer::{Marks, Site};
use gridproof_models::outcome::{self, Ask, CellLabels, Fronts, Placement, StateLabels, Value};
use gridproof_models::play::Game;
use gridproof_models::rules::{Place, Verb};

use super::{Barred, Bounded, Certificate, Clique, FORMAT, INFINITE, Query, Reply, Saved, Solution};
use crate::outcome::Outcome;

impl Saved {
    /// The saved form of `outcome`, whose board took `read` to read.
    pub fn of(outcome: &Outcome, read: Duration) -> Self {
        let (game, report) = (&outcome.game(), &outcome.report);
        let outer = |ask: Ask| {
            let read = ask.outer.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            ask.outer[..read].iter().map(|cell| cell.map(|cell| game.board.name(cell))).collect()
        };
        let at = |ask: Ask| ask.at.map(|cell| game.board.name(cell));
        let queries = report.claim.replies.findings().iter().map(|finding| Query {
            index: finding.ask.query.index(),
            query: game.describe(Ask::of(finding.ask.query)),
            outer: outer(finding.ask),
            at: at(finding.ask),
            value: reply(&finding.value),
            solution: finding.solution.as_ref().map(|own| solution(game, own)),
            certificate: finding.certificate.as_ref().and_then(|own| certificate(game, finding.ask, own)),
            rival: None,
            no_rival: None,
        });
        let bounded = report.claim.answer.as_ref().err().map(|unfinished| Bounded {
            reason: unfinished.reason.clone(),
            index: unfinished.ask.map(|ask| ask.query.index()),
            at: unfinished.ask.and_then(at),
            outer: unfinished.ask.map(outer).unwrap_or_default(),
            best: unfinished.best,
            bound: unfinished.bound,
            solution: unfinished.solution.as_ref().map(|own| solution(game, own)),
        });
        let sizes = [("rows", outcome.board.rows()), ("cols", outcome.board.cols())]
            .into_iter()
            .chain(report.notes.sizes.clone());
        let times = [
            ("read", read),
            ("lower", report.times.lower),
            ("solve", report.times.solve),
            ("referee", report.times.referee),
        ];
        Self {
            format: FORMAT,
            answer: outcome.answer().map(str::to_owned),
            status: report.status,
            backend: report.backend.to_string(),
            algorithm: Vec::from_iter(report.notes.algorithms.iter().copied()).join(", "),
            queries: queries.collect(),
            bounded,
            unique: None,
            unique_status: None,
            unproved: report.unproved.clone(),
            sizes: sizes.map(|(what, size)| (what.to_owned(), size)).collect(),
            times: times.into_iter().map(|(phase, time)| (phase.to_owned(), time.as_secs_f64())).collect(),
        }
    }

    /// Puts the prefix of its case before the answer, as it is printed.
    pub fn prefixed(self, prefix: &str) -> Self {
        Self { answer: self.answer.map(|answer| format!("{prefix}{answer}")), ..self }
    }
}

fn reply(value: &Value) -> Reply {
    match value {
        Value::Nothing => Reply::Nothing,
        Value::Int(value) => Reply::Int(*value),
        Value::Big(count) => Reply::Text(count.to_string()),
        Value::Endless => Reply::Text(INFINITE.into()),
        Value::ForEveryCell(values) => Reply::ForEveryCell(values.iter().map(|value| reply(&value)).collect()),
    }
}

fn names(game: &Game, cells: impl IntoIterator<Item = Cell>) -> Vec<String> {
    cells.into_iter().map(|cell| game.board.name(cell)).collect()
}

/// The cells that could hold a piece and do not.
pub(crate) fn left_out(game: &Game, placed: &CellSet) -> CellSet {
    let others = placed.clone().complement();
    let on = if let Verb::Place(place) = &game.verb {
        truths(Env::untimed(game.board), &place.pieces().on, &others).ok()
    } else {
        None
    };
    on.unwrap_or_else(|| CellSet::empty(placed.size()))
}

fn lines(game: &Game, links: &Marks) -> Vec<String> {
    let name = |site: Site| names(game, site.ends(game.board.size()).into_iter().flatten()).join(":");
    links.sites().flat_map(|site| std::iter::repeat_n(name(site), links.at(site) as usize)).collect()
}

pub(super) fn placements(game: &Game, placements: &[Placement]) -> Vec<Solution> {
    placements.iter().map(|placement| solution(game, &outcome::Solution::Placement(placement.clone()))).collect()
}

pub(super) fn solution(game: &Game, solution: &outcome::Solution) -> Solution {
    let layer =
        |find: fn(&Place) -> Option<LayerId>| if let Verb::Place(place) = &game.verb { find(place) } else { None };
    match solution {
        outcome::Solution::Route(route) => Solution::Route(names(game, route.iter().copied())),
        outcome::Solution::Routes(routes) => {
            Solution::Routes(routes.iter().map(|route| names(game, route.iter().copied())).collect())
        }
        outcome::Solution::Placement(placement) => Solution::Placement {
            placed: names(game, placement.placed().iter()),
            picks: (!placement.is_plain())
                .then(|| placement.placed().iter().map(|cell| placement.pick(cell)).collect()),
            left_out: names(game, left_out(game, placement.placed()).iter()),
            links: layer(Place::links).map(|links| lines(game, &placement.layers[links])),
            regions: layer(Place::joins)
                .map(|joins| placement.layers[joins].regions().iter().map(|first| first.index() + 1).collect()),
        },
        outcome::Solution::Blasts(runs) => {
            let ends =
                |run: &outcome::Run| if run.first == run.last { vec![run.first] } else { vec![run.first, run.last] };
            Solution::Blasts(runs.iter().map(|run| names(game, ends(run)).join(":")).collect())
        }
    }
}

/// The names of the variables that the states of a query hold: those that it tracks, or the `whole` that it reads.
pub(super) fn variables(game: &Game, query: usize, whole: bool) -> Vec<String> {
    let Some((query, space)) =
        game.queries.get(query).and_then(|query| Some((query, game.rules.spaces.get(query.plan.space)?)))
    else {
        return Vec::new();
    };
    game.variables(&if whole { query.whole(space) } else { space.clone() }).into_iter().map(String::from).collect()
}

/// A walk's labels with their states listed. `None` if a result that ran out of time leaves none to list them in.
fn state_labels(game: &Game, ask: Ask, proof: &StateLabels) -> Option<Certificate> {
    let Verb::Walk(walk) = &game.verb else { return None };
    let proof = proof.listed(game, walk, ask).ok()?;
    let labels = |labels: &Labels| Node::all(labels.nodes()).map(|node| reply(&labels.get(node).into())).collect();
    let states = proof.states?;
    Some(Certificate::StateLabels {
        cells: names(game, states.cells.iter().copied()),
        variables: variables(game, ask.query.index(), false),
        values: states.values.clone(),
        labels: proof.stages.iter().map(labels).collect(),
        order: proof.order.iter().map(|node| node.0).collect(),
        back_order: proof.back_order.iter().map(|node| node.0).collect(),
    })
}

fn certificate(game: &Game, ask: Ask, certificate: &outcome::Certificate) -> Option<Certificate> {
    fn spelled<T: Lane>(labels: &[T]) -> Certificate {
        Certificate::CellLabels(labels.iter().map(|&label| (label != T::NONE).then(|| label.into())).collect())
    }
    let name = |cell| game.board.name(cell);
    Some(match certificate {
        outcome::Certificate::CellLabels(CellLabels::Narrow(labels)) => spelled(labels),
        outcome::Certificate::CellLabels(CellLabels::Wide(labels)) => spelled(labels),
        outcome::Certificate::Labels(proof) => state_labels(game, ask, proof)?,
        outcome::Certificate::Fronts(Fronts { states, order }) => Certificate::Fronts {
            cells: names(game, states.cells.iter().copied()),
            variables: variables(game, ask.query.index(), true),
            values: states.values.clone(),
            never_worse: order.clone(),
        },
        outcome::Certificate::Cover(cover) => {
            let clique = |(index, cells): (usize, &[Cell])| Clique {
                cells: names(game, cells.iter().copied()),
                multiplier: cover.multiplier(index),
                required_at: cover.reasons.get(index).copied().flatten().map(name),
            };
            let barred =
                cover.barred.iter().map(|&(cell, reason)| Barred { cell: name(cell), required_at: name(reason) });
            Certificate::Cover {
                cliques: cover.cliques.iter().enumerate().map(clique).collect(),
                barred: barred.collect(),
            }
        }
        outcome::Certificate::Prices(prices) => Certificate::Prices(prices.clone()),
        outcome::Certificate::Table(table) => Certificate::Table(table.clone()),
        outcome::Certificate::Search(search) => Certificate::Search {
            solutions: placements(game, &search.placements),
            refutations: search.refutations.clone(),
        },
        outcome::Certificate::Tree(tree) => {
            Certificate::Tree(tree.iter().map(|&(parent, cell)| (parent, name(cell))).collect())
        }
        outcome::Certificate::Potentials(potentials) => Certificate::Potentials(potentials.clone()),
        &outcome::Certificate::FirstLoss { rim_only, bound } => Certificate::FirstLoss { rim_only, bound },
    })
}
