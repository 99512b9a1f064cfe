//! The program itself, and how inequalities and gains are added to it.

use super::polynomial::{Monomial, NONE, NOT_PAIRS, Polynomial, collect};
use super::variables::Variables;
use crate::expr::arithmetic::gcd;
use crate::limits;
use crate::lists::Lists;
use crate::obstacle::Obstacle;
use crate::play::Game;
use crate::rules::Place;

/// Variables that are 0 or 1, inequalities on them, and a gain to maximise.
#[derive(Debug)]
pub struct Program {
    /// What they stand for.
    pub variables: Variables,
    /// Whether each may be 0, and whether it may be 1.
    pub allows: Vec<[bool; 2]>,
    /// Whether some rule can never hold.
    pub is_void: bool,
    /// The weighted sums, each of two variables or more, in order, and with no common divisor.
    pub rows: Lists<(u32, i64)>,
    /// The most that each may be.
    pub limits: Vec<i64>,
    /// What is gained anyway.
    pub constant: i64,
    /// What each variable gains by being 1.
    pub gains: Vec<i64>,
    /// What pairs of variables gain by both being 1, in order.
    pub products: Vec<Monomial>,
}

impl Program {
    /// The program that says only that a site holds one number at most.
    pub(super) fn new(game: &Game, place: &Place) -> Result<Self, Obstacle> {
        if place.joins().is_some() {
            return Err(Obstacle::Form("the rules cut the board into regions"));
        }
        let (variables, (rows, limits, products)) = (Variables::new(game, place)?, Default::default());
        let (mut allows, gains) = (vec![[true, false]; variables.count], vec![0; variables.count]);
        let mut choices = Vec::new();
        for (layer, site) in variables.sites() {
            let own = variables.of(layer, site);
            own.clone().for_each(|variable| allows[variable as usize][1] = true);
            // Two pieces from one cell would overlap there, which is ruled out anyway.
            choices.extend((own.len() > 1 && (layer > 0 || place.shapes.is_none())).then_some(own));
        }
        let mut this = Self { variables, allows, is_void: false, rows, limits, constant: 0, gains, products };
        choices.into_iter().try_for_each(|own| this.at_most(Polynomial::linear(own.map(|one| (one, 1))), 1))?;
        Ok(this)
    }

    /// Requires `sum` to be at most `limit`.
    pub(super) fn at_most(&mut self, sum: Polynomial, limit: i64) -> Result<(), Obstacle> {
        let sum = sum.tidied()?;
        let mut terms = sum.is_linear().then_some(sum.0).ok_or(NOT_PAIRS)?;
        let constant = terms.last().filter(|last| last.0[0] == NONE).map(|last| last.1);
        terms.truncate(terms.len() - usize::from(constant.is_some()));

        let limit = i128::from(limit) - i128::from(constant.unwrap_or(0));
        let [least, most] =
            [i64::min, i64::max].map(|part| terms.iter().map(|term| i128::from(part(term.1, 0))).sum::<i128>());
        match () {
            _ if most <= limit => {}
            _ if least > limit => self.is_void = true,
            _ if most - least >= 1 << 60 => return Err(Obstacle::TOO_GREAT),
            // There is no room for any variable to be at its worse.
            _ if terms.iter().all(|term| least + i128::from(term.1.abs()) > limit) => terms
                .iter()
                .for_each(|&([variable, _], weight)| self.allows[variable as usize][usize::from(weight > 0)] = false),
            _ => {
                let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.1.unsigned_abs())) as i64;
                self.rows.push(terms.iter().map(|&([variable, _], weight)| (variable, weight / divisor)));
                self.limits.push((limit as i64).div_euclid(divisor));
            }
        }
        Ok(limits::within(self.rows.items().len(), limits::EDGES, "terms")?)
    }

    /// Adds `factor` times `more` to the gain.
    pub(super) fn gain_by(&mut self, factor: i64, more: &Polynomial) -> Result<(), Obstacle> {
        for &(variables, own) in &more.0 {
            let gain = own.checked_mul(factor).ok_or(Obstacle::TOO_GREAT)?;
            let sum = match variables {
                [NONE, _] => &mut self.constant,
                [variable, NONE] => &mut self.gains[variable as usize],
                _ => {
                    self.products.push((variables, gain));
                    continue;
                }
            };
            *sum = sum.checked_add(gain).ok_or(Obstacle::TOO_GREAT)?;
        }
        Ok(limits::within(self.products.len(), limits::EDGES, "products")?)
    }

    pub(super) fn finished(mut self) -> Result<Self, Obstacle> {
        collect(&mut self.products).map(|kept| self.products.truncate(kept))?;
        self.is_void |= self.allows.contains(&[false; 2]);
        let [least, most] = self.range();
        if least.abs().max(most.abs()) < 1 << 59 { Ok(self) } else { Err(Obstacle::TOO_GREAT) }
    }

    /// No values of the variables gain less than the first, or more than the second.
    pub fn range(&self) -> [i128; 2] {
        let factors = || self.gains.iter().chain(self.products.iter().map(|product| &product.1));
        [i64::min, i64::max]
            .map(|part| factors().fold(self.constant.into(), |sum: i128, &own| sum + i128::from(part(own, 0))))
    }

    /// Whether these `values` of the variables are a solution.
    pub fn admits(&self, values: &[bool]) -> bool {
        let sum =
            |row: &[(u32, i64)]| row.iter().filter(|term| values[term.0 as usize]).map(|term| term.1).sum::<i64>();
        !self.is_void
            && self.allows.iter().zip(values).all(|(allows, &value)| allows[usize::from(value)])
            && self.rows.iter().zip(&self.limits).all(|(row, &limit)| sum(row) <= limit)
    }

    /// What these `values` of the variables gain.
    pub fn gain(&self, values: &[bool]) -> i64 {
        let alone = self.gains.iter().zip(values).filter(|own| *own.1).map(|own| own.0);
        let together = self.products.iter().filter(|own| own.0.iter().all(|&variable| values[variable as usize]));
        self.constant + alone.chain(together.map(|own| &own.1)).sum::<i64>()
    }
}
