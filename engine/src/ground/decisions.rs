//! The table of decisions: the only place that knows which literal says what about which site.

use gridproof_models::generic::{Constraint, Literal};
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::id::LayerId;
use gridproof_models::layer::{Marks, Site};
use gridproof_models::limits;
use gridproof_models::outcome::{Placement, Solution};
use gridproof_models::play::Game;
use gridproof_models::refutation::Mark;
use gridproof_models::rules::{Decided, Role};

use crate::context::Stop;

/// The variables of each decided layer, one layer after another. They are the first of the model.
pub(crate) struct Decisions {
    pub layers: Vec<Choices>,
}

/// One layer's variables. One for each open site says that it is marked; with several numbers, the next say with which.
pub(crate) struct Choices {
    size: Size,
    pub role: Role,
    is_shown: bool,
    first: usize,
    /// The sites that may be marked, in order.
    pub sites: Vec<Site>,
    /// Each site's place in `sites`.
    slots: Vec<Option<u32>>,
    lowest: i64,
    numbers: usize,
}

impl Decisions {
    pub fn new(game: &Game, decided: &[Decided]) -> Result<Self, Stop> {
        let mut decisions = Self { layers: Vec::new() };
        for layer in decided {
            let (size, domain, range) = (game.board.size(), layer.role.domain(), game.range(layer)?);
            let open = game.open(layer, &range)?;
            let numbers = usize::try_from(range.end().saturating_sub(*range.start()).saturating_add(1)).unwrap_or(0);
            let (first, each) = (decisions.variables(), Choices::each(numbers).saturating_mul(domain.planes()));
            limits::within(
                open.len().saturating_mul(each).saturating_add(first),
                limits::VARIABLES,
                "variables in the linear model",
            )?;
            let (sites, mut slots) = (Vec::from_iter(domain.sites(&open)), vec![None; domain.planes() * size.area()]);
            sites.iter().zip(0..).for_each(|(site, slot)| slots[site.index(size)] = Some(slot));
            decisions.layers.push(Choices {
                size,
                role: layer.role,
                is_shown: layer.is_shown,
                first,
                sites,
                slots,
                lowest: *range.start(),
                numbers,
            });
        }
        Ok(decisions)
    }

    /// The layer of pieces.
    pub fn pieces(&self) -> &Choices {
        &self.layers[LayerId::PICKS]
    }

    /// How many variables make up a solution.
    pub fn variables(&self) -> usize {
        self.layers.last().map_or(0, |last| last.first + last.sites.len() * Choices::each(last.numbers))
    }

    /// The layer and the site of one of these variables, and the number that it puts there; `None` is any.
    pub fn meaning(&self, variable: usize) -> (Role, Site, Option<i64>) {
        let layer = &self.layers[self.layers.partition_point(|layer| layer.first <= variable) - 1];
        match (variable - layer.first).checked_sub(layer.sites.len()) {
            None => (layer.role, layer.sites[variable - layer.first], None),
            Some(index) => {
                (layer.role, layer.sites[index / layer.numbers], Some(layer.lowest + (index % layer.numbers) as i64))
            }
        }
    }

    /// What one of their literals says, as a mark and whether that holds.
    pub fn mark(&self, literal: Literal) -> (Mark, bool) {
        let layer = self.layers.partition_point(|layer| layer.first <= literal.variable()) - 1;
        let (_, site, number) = self.meaning(literal.variable());
        let mark = Mark(layer as u32, site.index(self.layers[layer].size) as u32, number.unwrap_or(0));
        (mark, literal.is_positive() == number.is_some())
    }

    pub fn solution(&self, values: &[bool]) -> Solution {
        Solution::Placement(self.placement(values))
    }

    /// The placement that the variables' `values` stand for.
    pub fn placement(&self, values: &[bool]) -> Placement {
        let marks = |layer: &Choices| {
            let mut marks = Marks::none(layer.size, layer.role.domain());
            for &site in &layer.sites {
                let held = layer.choices(site).find(|&(number, literal)| number != 0 && literal.holds(values));
                held.into_iter().for_each(|(number, _)| marks.mark(site, number));
            }
            marks
        };
        Placement { layers: self.layers.iter().map(marks).collect() }
    }

    /// The clause that rules out `placement`, and all that the answer does not tell from it.
    pub fn other_than(&self, placement: &Placement) -> Constraint {
        Constraint::clause(self.literals(placement).map(|literal| !literal))
    }

    /// Literals that all hold at `placement`, and at no other that the answer tells from it.
    pub fn literals(&self, placement: &Placement) -> impl Iterator<Item = Literal> {
        self.literals_of(placement, true)
    }

    /// The same, of all layers unless it is only of those that are `shown`.
    pub fn literals_of(&self, placement: &Placement, shown: bool) -> impl Iterator<Item = Literal> {
        let layers = self.layers.iter().zip(&placement.layers).filter(move |(layer, _)| layer.is_shown || !shown);
        layers.flat_map(|(layer, marks)| layer.sites.iter().filter_map(|&site| layer.holds(site, marks.at(site))))
    }
}

impl Choices {
    /// The variables of one site.
    fn each(numbers: usize) -> usize {
        if numbers > 1 { numbers.saturating_add(1) } else { 1 }
    }

    pub fn numbers(&self) -> impl ExactSizeIterator<Item = i64> + use<> {
        let lowest = self.lowest;
        (0..self.numbers).map(move |number| lowest + number as i64)
    }

    /// The literal that says a site is marked; `None` if it cannot be.
    pub fn placed(&self, site: impl Into<Site>) -> Option<Literal> {
        self.slots[site.into().index(self.size)].map(|slot| Literal::of(self.first + slot as usize))
    }

    /// The literal that says the link on one side of a cell is marked; `None` if it cannot be.
    pub fn beside(&self, cell: Cell, side: Offset) -> Option<Literal> {
        self.placed(Site::link(self.size, cell, side)?)
    }

    /// The literal that says a site holds `number`, or with 0 no mark; `None` if nothing is decided there.
    pub fn holds(&self, site: impl Into<Site>, number: i64) -> Option<Literal> {
        self.placed(site).map(|placed| match (number, self.numbers) {
            (0, _) => !placed,
            (_, 1) => placed,
            _ => {
                let slot = placed.variable() - self.first;
                Literal::of(self.first + self.sites.len() + slot * self.numbers + (number - self.lowest) as usize)
            }
        })
    }

    /// The numbers that an open site may hold, and 0, each with its literal. Exactly one holds.
    pub fn choices(&self, site: Site) -> impl Iterator<Item = (i64, Literal)> {
        self.numbers().chain([0]).map_while(move |number| Some((number, self.holds(site, number)?)))
    }
}
