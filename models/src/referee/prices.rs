//! A placement's rules are a [program](crate::quadratic): a gain to maximise, under inequalities `row ≤ limit`.
//!
//! At any solution, `price × (limit − row)` is not negative if the price is not. And for variables that are 0 or 1, and
//! any `p` from 0 to `|c|`, a product `c·x·y` is at most `(c − p)·x + p·y` if `c` is positive, and at most
//! `p·(1 − x − y)` if it is negative. With those added and put in, the gain is at most a plain sum, in which each
//! variable can be set to its best on its own. If that bound is less than any values can gain, there is no solution.

use super::ruling::{Referee, Ruling, ensure};
use crate::outcome::{Finding, Prices};
use crate::quadratic::Program;
use crate::rules::Place;

impl Referee<'_> {
    pub(super) fn prices(self, place: &Place, finding: &Finding, prices: &Prices, scores: Option<&[i64]>) -> Ruling {
        let program = Program::of(self.game, place, finding.ask, self.replies)?;
        let (rows, products) = (program.rows.len(), program.products.len());
        ensure!(
            (prices.rows.len(), prices.products.len()) == (rows, products),
            "there should be prices for {rows} rows and {products} products"
        );
        let (mut bound, mut gains) =
            (i128::from(program.constant), Vec::from_iter(program.gains.iter().map(|&gain| i128::from(gain))));
        let mut weight = 0i128;
        for ((row, &limit), &price) in program.rows.iter().zip(&program.limits).zip(&prices.rows) {
            // A row and its limit fit in 61 bits, so nothing here overflows.
            weight += i128::from(price);
            ensure!(price >= 0 && weight < 1 << 64, "the price {price} of a row is out of range");
            bound += i128::from(price) * i128::from(limit);
            row.iter().for_each(|&(variable, own)| gains[variable as usize] -= i128::from(price) * i128::from(own));
        }
        for (&([x, y], factor), &price) in program.products.iter().zip(&prices.products) {
            ensure!((0..=factor.abs()).contains(&price), "the price {price} of a product is out of range");
            let (always, by_x, by_y) = if factor > 0 { (0, factor - price, price) } else { (price, -price, -price) };
            bound += i128::from(always);
            gains[x as usize] += i128::from(by_x);
            gains[y as usize] += i128::from(by_y);
        }
        let best = |(gain, allows): (i128, &[bool; 2])| if allows[1] && (gain > 0 || !allows[0]) { gain } else { 0 };
        bound += gains.into_iter().zip(&program.allows).map(best).sum::<i128>();

        let Some(scores) = scores else {
            ensure!(program.is_void || bound < program.range()[0], "the prices do not rule out every solution");
            return Ok(());
        };
        for ((sense, _), &score) in self.query(finding.ask)?.objectives().zip(scores) {
            let bound = i128::from(sense.sign()) * bound;
            ensure!(bound == score.into(), "the prices give a bound of {bound}, not {score}");
        }
        Ok(())
    }
}
