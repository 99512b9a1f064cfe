//! From a saved result back to a claim, for the referee.

use std::collections::HashSet;
use std::sync::Arc;

use gridproof_models::cell_set::CellSet;
use gridproof_models::error::{Error, ErrorKind, Result, quoted};
use gridproof_models::expr::Lane;
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::id::{Node, QueryId};
use gridproof_models::labels::Label;
use gridproof_models::layer::{Domain, Marks, Site};
use gridproof_models::outcome::{
    self, Ask, CellLabels, Cover, Finding, Fronts, Placement, Run, StateLabels, States, Value,
};
use gridproof_models::play::Game;
use gridproof_models::refutation::Search;
use gridproof_models::rules::Verb;

use super::store::{left_out, variables};
use super::{Certificate, INFINITE, Query, Reply, Solution};

pub(super) fn rejected(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Rejected, format!("the referee rejects the result: {why}"))
}

#[derive(Clone, Copy)]
pub(super) struct Loader<'a>(pub &'a Game<'a>);

impl Loader<'_> {
    fn cell(self, name: &str) -> Result<Cell> {
        name.parse()
            .ok()
            .and_then(|address| self.0.board.cell_at(address))
            .ok_or_else(|| rejected(format!("{} is not on the board", quoted(name))))
    }

    fn cells(self, names: &[String]) -> Result<Vec<Cell>> {
        names.iter().map(|name| self.cell(name)).collect()
    }

    fn set(self, cells: &[Cell]) -> Result<CellSet> {
        Some(CellSet::of(self.0.board.size(), cells.iter().copied()))
            .filter(|set| set.len() == cells.len())
            .ok_or_else(|| rejected("a cell is listed twice"))
    }

    pub fn ask(self, query: usize, at: Option<String>, outer: Vec<Option<String>>) -> Result<Ask> {
        let cell = |name: Option<String>| name.map(|name| self.cell(&name)).transpose();
        let query = u32::try_from(query).map_err(|_| rejected("the rules have no such query"))?;
        let mut ask = Ask { at: cell(at)?, ..Ask::of(QueryId(query)) };
        for (level, name) in outer.into_iter().enumerate() {
            *ask.outer.get_mut(level).ok_or_else(|| rejected("`outer` has too many cells"))? = cell(name)?;
        }
        Ok(ask)
    }

    pub fn finding(self, query: Query) -> Result<Finding> {
        let words = |text: &str| text.split_whitespace().collect::<String>();
        if let Some(asked) = self.0.queries.get(query.index).map(|asked| self.0.rules.text(asked.syntax.span))
            && !query.query.is_empty()
            && words(&query.query) != words(asked)
            // A result may name its query by the whole of an answer that has escapes.
            && !(query.query.starts_with('"') && words(&query.query).contains(&words(asked)))
        {
            return Err(rejected(format!("it answers {}, and the rules ask {}", quoted(&query.query), quoted(asked))));
        }
        Ok(Finding {
            ask: self.ask(query.index, query.at, query.outer)?,
            value: value(query.value)?,
            solution: query.solution.map(|solution| self.solution(solution)).transpose()?,
            certificate: query.certificate.map(|certificate| self.certificate(query.index, certificate)).transpose()?,
        })
    }

    pub fn placements(self, solutions: Vec<Solution>) -> Result<Vec<Placement>> {
        let placement = |solution| match self.solution(solution)? {
            outcome::Solution::Placement(placement) => Ok(placement),
            _ => Err(rejected("a listed solution is no placement")),
        };
        solutions.into_iter().map(placement).collect()
    }

    pub fn solution(self, solution: Solution) -> Result<outcome::Solution> {
        Ok(match solution {
            Solution::Route(route) => outcome::Solution::Route(self.cells(&route)?),
            Solution::Routes(routes) => {
                outcome::Solution::Routes(routes.iter().map(|route| self.cells(route)).collect::<Result<_>>()?)
            }
            Solution::Blasts(runs) => {
                let run = |run: &String| {
                    let (first, last) = run.split_once(':').unwrap_or((run, run));
                    Ok(Run { first: self.cell(first)?, last: self.cell(last)? })
                };
                outcome::Solution::Blasts(runs.iter().map(run).collect::<Result<_>>()?)
            }
            Solution::Placement { placed, picks, left_out: others, links, regions } => {
                let cells = self.cells(&placed)?;
                let mut placement = Placement::of(self.set(&cells)?);
                if self.set(&self.cells(&others)?)? != left_out(self.0, placement.placed()) {
                    return Err(rejected("`left_out` is not the cells that could hold a piece and do not"));
                }
                if picks.as_ref().is_some_and(|picks| picks.len() != cells.len()) {
                    return Err(rejected("there is not one pick for each placed cell"));
                }
                cells.into_iter().zip(picks.into_iter().flatten()).for_each(|(cell, pick)| placement.place(cell, pick));
                let Verb::Place(place) = &self.0.verb else { return Err(rejected("these rules have no placements")) };
                if (links.is_some(), regions.is_some()) != (place.links().is_some(), place.joins().is_some()) {
                    return Err(rejected(
                        "the placement does not have just the `links` and `regions` that the rules decide",
                    ));
                }
                placement.layers.extend(links.map(|links| self.links(&links)).transpose()?);
                placement.layers.extend(regions.map(|regions| self.joins(&regions)).transpose()?);
                outcome::Solution::Placement(placement)
            }
        })
    }

    fn links(self, lines: &[String]) -> Result<Marks> {
        let size = self.0.board.size();
        let mut links = Marks::none(size, Domain::Links);
        for line in lines {
            let site = match self.cells(&line.split(':').map(String::from).collect::<Vec<_>>())?[..] {
                [a, b] if Offset::SIDES.contains(&size.offset(a, b)) => Site::link(size, a, size.offset(a, b)),
                _ => None,
            };
            let site = site.ok_or_else(|| rejected(format!("{} is no link between neighbours", quoted(line))))?;
            links.mark(site, links.at(site) + 1);
        }
        Ok(links)
    }

    fn joins(self, regions: &[usize]) -> Result<Marks> {
        let size = self.0.board.size();
        if regions.len() != size.area() {
            return Err(rejected("there is not one region for each cell"));
        }
        let joins = Marks::joining(size, regions);
        if HashSet::<_>::from_iter(joins.regions()).len() != HashSet::<_>::from_iter(regions).len() {
            return Err(rejected("a region is not joined by sides"));
        }
        Ok(joins)
    }

    fn certificate(self, query: usize, certificate: Certificate) -> Result<outcome::Certificate> {
        let expected = variables(self.0, query, matches!(certificate, Certificate::Fronts { .. }));
        Ok(match certificate {
            Certificate::FirstLoss { rim_only, bound } => outcome::Certificate::FirstLoss { rim_only, bound },
            Certificate::Prices(prices) => outcome::Certificate::Prices(prices),
            Certificate::Table(table) => outcome::Certificate::Table(table),
            Certificate::Search { solutions, refutations } => {
                outcome::Certificate::Search(Arc::new(Search { placements: self.placements(solutions)?, refutations }))
            }
            Certificate::Tree(tree) => outcome::Certificate::Tree(
                tree.iter().map(|(parent, cell)| Ok((*parent, self.cell(cell)?))).collect::<Result<_>>()?,
            ),
            Certificate::Potentials(potentials) => outcome::Certificate::Potentials(potentials),
            Certificate::CellLabels(labels) if labels.contains(&Some(i64::NONE)) => {
                return Err(rejected("a label is out of range"));
            }
            Certificate::CellLabels(labels) => outcome::Certificate::CellLabels(CellLabels::Wide(
                labels.into_iter().map(|label| label.unwrap_or(i64::NONE)).collect(),
            )),
            Certificate::StateLabels { variables, .. } | Certificate::Fronts { variables, .. }
                if variables != expected =>
            {
                return Err(rejected(format!("the states should hold the variables {expected:?}")));
            }
            Certificate::Fronts { cells, values, never_worse: order, .. } => {
                outcome::Certificate::Fronts(Fronts { states: States { cells: self.cells(&cells)?, values }, order })
            }
            Certificate::StateLabels { cells, values, labels, order, back_order, .. } => {
                let label = |reply| match value(reply)? {
                    Value::Nothing => Ok(Label::Unreached),
                    Value::Int(length) => Ok(Label::Length(length)),
                    Value::Endless => Ok(Label::Endless),
                    _ => Err(rejected("a label is out of range")),
                };
                let stages =
                    labels.into_iter().map(|labels| labels.into_iter().map(label).collect()).collect::<Result<_>>()?;
                let states = Some(Arc::new(States { cells: self.cells(&cells)?, values }));
                let [order, back_order] = [order, back_order].map(|order| order.into_iter().map(Node).collect());
                outcome::Certificate::Labels(StateLabels { states, stages, order, back_order, hops: None })
            }
            Certificate::Cover { cliques, barred } => {
                let mut cover = Cover::default();
                for clique in cliques {
                    let mut cells = self.cells(&clique.cells)?;
                    cells.sort_unstable();
                    cover.cliques.push(cells);
                    cover.multipliers.push(clique.multiplier);
                    cover.reasons.push(clique.required_at.map(|name| self.cell(&name)).transpose()?);
                }
                cover.barred = barred
                    .iter()
                    .map(|barred| Ok((self.cell(&barred.cell)?, self.cell(&barred.required_at)?)))
                    .collect::<Result<_>>()?;
                outcome::Certificate::Cover(cover)
            }
        })
    }
}

fn value(reply: Reply) -> Result<Value> {
    Ok(match reply {
        Reply::Nothing => Value::Nothing,
        Reply::Int(value) => Value::Int(value),
        Reply::Text(text) if text == INFINITE => Value::Endless,
        Reply::Text(digits) => digits
            .parse::<num_bigint::BigUint>()
            .map_err(|_| rejected(format!("{} is not a value", quoted(&digits))))?
            .into(),
        Reply::ForEveryCell(replies) => {
            Value::ForEveryCell(Box::new(replies.into_iter().map(value).collect::<Result<_>>()?))
        }
    })
}
