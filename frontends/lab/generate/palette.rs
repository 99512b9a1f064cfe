//! What can be painted: the faces of a grid, or the tokens of a part.

use gridproof_models::board::Kind;
use gridproof_models::error::{Error, Result};

use super::dice::{CERTAIN, Chance, Dice, chance};

/// Items in families. Those of a family have the same kinds.
pub(super) trait Palette {
    type Item: Clone + PartialEq;

    /// The number of families.
    fn len(&self) -> usize;

    /// Whether the items of a family are of `kind`.
    fn is(&self, family: usize, kind: Kind) -> bool;

    /// Whether one item is.
    fn shows(&self, item: &Self::Item, kind: Kind) -> bool;

    fn draw(&self, family: usize, dice: &mut Dice) -> Self::Item;

    /// The least and the greatest item of a family.
    fn ends(&self, family: usize) -> [Self::Item; 2];

    /// `item` with or without a kind that no family has, as far as it can be.
    fn marked(&self, item: &Self::Item, _kind: Kind, _is_wanted: bool) -> Self::Item {
        item.clone()
    }

    /// The weight of each family that the densities ask for; `None` if they name no family's kind.
    fn weights(&self, densities: &[(Kind, f64)]) -> Result<Option<Vec<Chance>>> {
        let mut weights: Vec<Option<Chance>> = vec![None; self.len()];
        for &(kind, share) in densities {
            let holders: Vec<usize> = (0..self.len()).filter(|&family| self.is(family, kind)).collect();
            for &family in &holders {
                weights[family] = weights[family].max(Some(chance(share) / holders.len() as Chance));
            }
        }
        let (taken, others) = (weights.iter().flatten().sum(), weights.iter().filter(|w| w.is_none()).count());
        if others == self.len() {
            return Ok(None);
        }
        // Shares such as 0.1 and 0.9 are rounded down, and so fall a little short of the whole.
        match CERTAIN.checked_sub(taken).filter(|&rest| others > 0 || rest < CERTAIN / 50) {
            Some(rest) => Ok(Some(weights.iter().map(|w| w.unwrap_or_else(|| rest / others as Chance)).collect())),
            None => Err(Error::input(format!(
                "the shares of the kinds add up to {:.2}; expected 1, or less with a kind left out to take the rest",
                taken as f64 / CERTAIN as f64
            ))),
        }
    }
}
