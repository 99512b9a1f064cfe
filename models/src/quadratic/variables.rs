//! Which variable says what about which site.

use std::ops::{Range, RangeInclusive};

use crate::cell_set::CellSet;
use crate::grid::Size;
use crate::layer::{Domain, Marks, Placement, Site};
use crate::limits;
use crate::obstacle::Obstacle;
use crate::play::Game;
use crate::rules::Place;

/// The variables of each site lie side by side, and each site has room for equally many.
#[derive(Debug)]
pub struct Variables {
    size: Size,
    pub(super) layers: Vec<Numbering>,
    /// The room of one site.
    pub(super) stride: u32,
    /// How many there are, those that stand for nothing included.
    pub(super) count: usize,
}

#[derive(Debug)]
pub(super) struct Numbering {
    domain: Domain,
    open: CellSet,
    pub numbers: RangeInclusive<i64>,
    /// The sites of earlier layers.
    before: usize,
}

impl Variables {
    pub(super) fn new(game: &Game, place: &Place) -> Result<Self, Obstacle> {
        let (size, mut layers, mut sites, mut stride) = (game.board.size(), Vec::new(), 0, 1);
        for layer in &place.decided {
            let (domain, numbers) = (layer.role.domain(), game.range(layer)?);
            let open = game.open(layer, &numbers)?;
            stride = stride.max(numbers.size_hint().0);
            layers.push(Numbering { domain, open, numbers, before: sites });
            sites += domain.planes() * size.area();
        }
        limits::within(sites.saturating_mul(stride), limits::EDGES / 2, "variables")?;
        Ok(Self { size, layers, stride: stride as u32, count: sites * stride })
    }

    /// The variables of a site on the board, one for each of its layer's numbers. A closed site has none.
    #[inline]
    pub(super) fn of(&self, layer: usize, site: Site) -> Range<u32> {
        let Numbering { open, numbers, before, .. } = &self.layers[layer];
        let first = (before + site.index(self.size)) as u32 * self.stride;
        first..first + if open.contains(site.cell) { numbers.size_hint().0 as u32 } else { 0 }
    }

    /// Each open site with its layer.
    pub(super) fn sites(&self) -> impl Iterator<Item = (usize, Site)> {
        let layers = self.layers.iter().enumerate();
        layers.flat_map(|(index, layer)| layer.domain.sites(&layer.open).map(move |site| (index, site)))
    }

    /// The placement that these `values` of the variables stand for.
    pub fn placement(&self, values: &[bool]) -> Placement {
        let mut layers = Vec::from_iter(self.layers.iter().map(|layer| Marks::none(self.size, layer.domain)));
        for (layer, site) in self.sites() {
            let held =
                self.of(layer, site).zip(self.layers[layer].numbers.clone()).filter(|own| values[own.0 as usize]);
            held.for_each(|(_, number)| layers[layer].mark(site, number));
        }
        Placement { layers }
    }
}
