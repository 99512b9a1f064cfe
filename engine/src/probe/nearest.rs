//! The placement that grants as many wishes as it can, the earlier ones first.
//!
//! With random wishes that is a random solution, whatever the solver would have liked; with an earlier placement for
//! wishes, it is one that is much the same.

use gridproof_models::board::Board;
use gridproof_models::error::Result;
use gridproof_models::expr::bind::Binder;
use gridproof_models::generic::{Constraint, LinearModel, Literal};
use gridproof_models::layer::Site;
use gridproof_models::outcome::Placement;
use gridproof_models::play::Game;
use gridproof_models::rules::Place;
use indexmap::IndexMap;

use super::Probe;
use crate::context::Stop;
use crate::encode;
use crate::ground::grounder::Hold;
use crate::ground::model::{ConstraintModel, Origin};
use crate::search::sat::Sat;

/// The wish that a site of a decided layer holds a number, or with 0 no mark.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    /// The layer's place among the decided ones.
    pub layer: usize,
    /// The site.
    pub site: Site,
    /// The number.
    pub number: i64,
}

/// What becomes of the requirements that read tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leniency {
    /// They are met at as many cells as they can be, before any wish, those that bind the most cells first. Such a one
    /// says what the solution is like, and one that binds few is about the clues.
    Broad,
    /// The same, but those that bind the fewest cells come first.
    Narrow,
    /// They are ignored: the tokens are still to be chosen.
    Waive,
}

/// The work that one wish is worth.
const EFFORT: u64 = 10_000;

impl Probe<'_> {
    /// A placement that meets the requirements which read no token, if one is found.
    pub fn nearest(&self, board: &Board, leniency: Leniency, wishes: &[Wish]) -> Result<Option<Placement>> {
        let game = Game::new(self.rules, board, self.clock().clone());
        self.within(&game, |context, place| {
            let soft = self.demands.soft.iter().filter(|_| leniency != Leniency::Waive);
            // Binding has added the requirements that pieces fit and do not overlap.
            let mut require = place.require[self.demands.place.require.len()..].to_vec();
            let firm = require.len() + self.demands.firm.len();
            require.extend(self.demands.firm.iter().chain(soft).map(|rule| Binder(game.env()).expr(rule)));
            let place = Place { require, ..place.clone() };
            let model = self.ground(Hold::Unless, context, &place, 20 * EFFORT)?;
            let literal = |wish: &Wish| {
                let mut choices = model.decisions.layers[wish.layer].choices(wish.site);
                choices.find(|choice| choice.0 == wish.number).map(|choice| choice.1)
            };
            let wishes: Vec<Literal> = wishes.iter().filter_map(literal).collect();
            let mut values = self.grant(&encode::linear::of(&model), &wishes)?;
            if values.is_none() {
                let (linear, switches) = self.switched(&model, firm, leniency);
                values = self.grant(&linear, &[switches, wishes].concat())?;
            }
            Ok(values.map(|values| model.decisions.placement(&values)))
        })
    }

    /// The model with a switch for each soft demand at each cell, and the switches in the order to try them.
    /// The first requirements are `firm`.
    fn switched(&self, model: &ConstraintModel, firm: usize, leniency: Leniency) -> (LinearModel, Vec<Literal>) {
        let mut switches: IndexMap<Origin, Literal> = IndexMap::new();
        let rule = |origin| if let Origin::Requirement(rule, _) = origin { Some(rule) } else { None };
        let mut linear = encode::linear::lifted(model, |origin| {
            let is_soft = match origin {
                Origin::Requirement(rule, _) => rule >= firm,
                Origin::Conflict(_) => self.demands.is_conflict_soft,
                _ => false,
            };
            let next = Literal::of(model.variables + switches.len());
            is_soft.then(|| !*switches.entry(origin).or_insert(next))
        });
        linear.variables += switches.len();
        let mut by_rule: IndexMap<Option<usize>, Vec<Literal>> = IndexMap::new();
        switches.into_iter().for_each(|(origin, switch)| by_rule.entry(rule(origin)).or_default().push(switch));
        let sign = if leniency == Leniency::Broad { -1 } else { 1 };
        by_rule.sort_by_key(|rule, switches| (rule.is_some(), sign * switches.len() as i64));
        (linear, by_rule.into_values().flatten().collect())
    }

    /// A solution that grants each wish which goes with those granted before. They are tried by halves.
    fn grant(&self, model: &LinearModel, wishes: &[Literal]) -> Result<Option<Vec<bool>>, Stop> {
        self.meter.allow(20 * EFFORT);
        let mut sat = Sat::new(model, &self.budget)?;
        let solve = |sat: &mut Sat, assumed: &[Literal]| {
            self.meter.allow(if assumed.is_empty() { 20 * EFFORT } else { EFFORT });
            sat.solve(assumed).or_else(|_| self.clock().check().map(|()| None))
        };
        let Some(mut values) = solve(&mut sat, &[])? else { return Ok(None) };
        let mut pending = vec![wishes];
        while let Some(wishes) = pending.pop() {
            if !wishes.iter().all(|wish| wish.holds(&values)) {
                let Some(granting) = solve(&mut sat, wishes)? else {
                    let (earlier, later) = wishes.split_at(wishes.len() / 2);
                    pending.extend([later, earlier].into_iter().filter(|_| wishes.len() > 1));
                    continue;
                };
                values = granting;
            }
            wishes.iter().for_each(|&wish| sat.add(&Constraint::clause([wish])));
        }
        Ok(Some(values))
    }
}
