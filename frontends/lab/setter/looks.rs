//! What solutions look like: random ones to wish for, where two differ, and whether one fills its board.

use gridproof_engine::probe::Wish;
use gridproof_models::cell_set::CellSet;
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::layer::{Domain, Site};
use gridproof_models::outcome::Placement;
use gridproof_models::rules::{Decided, Role};

use crate::lab::generate::Dice;

/// The side of the patches that a solution should vary within.
const PATCH: usize = 3;

/// How much a [speck](Looks::is_speck) counts beside an even patch, in percent.
const SPECK: usize = 130;

pub(super) struct Looks {
    size: Size,
    layers: Vec<Decided>,
    /// Each with its layer.
    sites: Vec<(usize, Site)>,
    /// For each patch and each layer, the places in `sites` of those that lie within.
    patches: Vec<Vec<Vec<usize>>>,
}

impl Looks {
    pub fn of(layers: &[Decided], size: Size) -> Self {
        let (all, mut sites) = (CellSet::full(size), Vec::new());
        for (index, layer) in layers.iter().enumerate() {
            sites.extend(layer.role.domain().sites(&all).map(|site| (index, site)));
        }
        let (rows, cols) = (PATCH.min(size.rows), PATCH.min(size.cols));
        let patch = |corner: Cell| {
            let is_within = |&(layer, site): &(usize, Site)| {
                let Offset { rows: down, cols: across } = size.offset(corner, site.cell);
                let is_link = |plane| usize::from(layers[layer].role.domain() == Domain::Links && site.plane == plane);
                (0..(rows - is_link(1)) as i32).contains(&down) && (0..(cols - is_link(0)) as i32).contains(&across)
            };
            let within: Vec<usize> = (0..sites.len()).filter(|&at| is_within(&sites[at])).collect();
            within.chunk_by(|&a, &b| sites[a].0 == sites[b].0).map(<[usize]>::to_vec).collect()
        };
        let corners =
            size.cells().filter(|&cell| size.step(cell, Offset::new(rows as i32 - 1, cols as i32 - 1)).is_some());
        Self { size, layers: layers.to_vec(), patches: corners.map(patch).collect(), sites }
    }

    fn at(&self, placement: &Placement, place: usize) -> i64 {
        let (layer, site) = self.sites[place];
        placement.layers[layer].at(site)
    }

    /// The percentage of patches in which a placement is the same throughout: all empty, say, or all shaded. Or that
    /// of the cells that are specks, if that is more.
    pub fn dullness(&self, placement: &Placement) -> usize {
        let is_even =
            |sites: &Vec<usize>| sites.iter().all(|&at| self.at(placement, at) == self.at(placement, sites[0]));
        let even = self.patches.iter().filter(|layers| layers.iter().all(is_even)).count();
        let specks = self.size.cells().filter(|&cell| self.is_speck(placement, cell)).count();
        (100 * even / self.patches.len()).max(SPECK * specks / self.size.area())
    }

    /// Whether a cell is a region by itself, or an island of one in a shading.
    fn is_speck(&self, placement: &Placement, cell: Cell) -> bool {
        self.layers.iter().zip(&placement.layers).any(|(layer, marks)| match layer.role {
            Role::Pieces => {
                let is_shaded = |cell: Cell| marks.at(cell.into()) != 0;
                marks.is_plain() && !is_shaded(cell) && self.size.sides(cell).all(is_shaded)
            }
            Role::Joins { .. } => Offset::SIDES.into_iter().all(|side| marks.beside(cell, side) == 0),
            Role::Links => false,
        })
    }

    /// The cells at which the answer tells two placements apart.
    pub fn differences(&self, a: &Placement, b: &Placement) -> Vec<Cell> {
        let shown = (0..self.sites.len()).filter(|&at| self.layers[self.sites[at].0].is_shown);
        let differing = shown.filter(|&at| self.at(a, at) != self.at(b, at));
        CellSet::of(self.size, differing.map(|at| self.sites[at].1.cell)).iter().collect()
    }

    /// A wish for each site, in random order. So many `percent` of them ask for a mark, from their layer's range. Links
    /// that reach every cell are wished for first, so that lines fill the board and few regions are a single cell; and
    /// some gaps of a shading come in pairs.
    pub fn random(&self, ranges: &[[i64; 2]], percent: usize, dice: &mut Dice) -> Vec<Wish> {
        let (mut reached, mut first, mut rest) = (CellSet::empty(self.size), Vec::new(), Vec::new());
        for (layer, site) in dice.shuffled(self.sites.iter().copied()) {
            let (role, [low, high]) = (self.layers[layer].role, ranges[layer]);
            let ends = site.ends(self.size).filter(|_| role != Role::Pieces);
            let is_first = ends.is_some_and(|ends| ends.iter().any(|&end| !reached.contains(end)));
            ends.into_iter().flatten().for_each(|end| _ = reached.insert(end));
            let percent = if matches!(role, Role::Joins { .. }) { percent / 2 } else { percent };
            let is_marked = low <= high && (is_first || dice.below(100) < percent);
            let wish = Wish { layer, site, number: if is_marked { dice.within(&(low..=high)) } else { 0 } };
            if is_first {
                first.push(wish)
            } else {
                rest.push(wish)
            }
            if role == Role::Pieces && low == high && !is_marked && dice.below(3) == 0 {
                let beside = dice.sample(self.size.sides(site.cell).collect(), 1).pop();
                rest.extend(beside.map(|cell| Wish { site: cell.into(), ..wish }));
            }
        }
        [first, rest].concat()
    }

    /// The wishes for `placement` itself, in random order.
    pub fn same(&self, placement: &Placement, dice: &mut Dice) -> Vec<Wish> {
        let wish = |&(layer, site): &(usize, Site)| Wish { layer, site, number: placement.layers[layer].at(site) };
        dice.shuffled(self.sites.iter().map(wish))
    }
}
