//! Layers: what a board and a placement are made of.
//!
//! A layer says something about each *site* of its domain. A board's layers are given, and hold a face for each site.
//! A placement's are decided, and mark some sites with a number.

use crate::cell_set::CellSet;
use crate::grid::{Cell, Offset, Size};
use crate::id::LayerId;

/// What the sites of a layer are. Each cell has one site in each *plane* of a domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// The cells.
    Cells,
    /// The links between side neighbours: a plane of those to the right, and one of those downwards.
    Links,
}

impl Domain {
    /// The number of sites for each cell.
    pub fn planes(self) -> usize {
        match self {
            Self::Cells => 1,
            Self::Links => 2,
        }
    }

    /// The sites that belong to `cells`, in order.
    pub fn sites(self, cells: &CellSet) -> impl Iterator<Item = Site> {
        let sites = (0..self.planes() as u8).flat_map(|plane| cells.iter().map(move |cell| Site { plane, cell }));
        sites.filter(move |site| self == Self::Cells || site.ends(cells.size()).is_some())
    }
}

/// A layer, as an expression refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Its place among the given layers, or among the decided ones.
    pub id: LayerId,
    /// What it is about.
    pub domain: Domain,
}

impl Layer {
    /// The given layer of the grid's tokens.
    pub const GRID: Self = Self { id: LayerId::GRID, domain: Domain::Cells };
}

/// A place that a layer says something about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// Which of the cell's sites.
    pub plane: u8,
    /// The cell; of a link, the one above or on the left.
    pub cell: Cell,
}

impl Site {
    /// The link on one side of a cell, unless that is the board's edge.
    #[inline]
    pub fn link(size: Size, cell: Cell, side: Offset) -> Option<Self> {
        Some(Self { plane: (side.cols == 0).into(), cell: cell.min(size.step(cell, side)?) })
    }

    /// The two cells of a link, unless it would leave the board.
    pub fn ends(self, size: Size) -> Option<[Cell; 2]> {
        Some([self.cell, size.step(self.cell, [Offset::RIGHT, Offset::DOWN][usize::from(self.plane)])?])
    }

    /// Its place among all sites: plane after plane, each in reading order.
    #[inline]
    pub fn index(self, size: Size) -> usize {
        usize::from(self.plane) * size.area() + self.cell.index()
    }
}

impl From<Cell> for Site {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self { plane: 0, cell }
    }
}

/// Some sites of a domain, each with a number: walls, or pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks {
    planes: Vec<CellSet>,
    /// The number of each site; empty if every one is 1.
    numbers: Vec<i64>,
}

impl Marks {
    /// No mark at all.
    pub fn none(size: Size, domain: Domain) -> Self {
        Self { planes: vec![CellSet::empty(size); domain.planes()], numbers: Vec::new() }
    }

    /// A 1 in each of the cells.
    pub fn of(cells: CellSet) -> Self {
        Self { planes: vec![cells], numbers: Vec::new() }
    }

    /// Marks a site with `number`.
    pub fn mark(&mut self, site: Site, number: i64) {
        let size = self.planes[0].size();
        self.planes[usize::from(site.plane)].insert(site.cell);
        if number != 1 || !self.numbers.is_empty() {
            self.numbers.resize(self.planes.len() * size.area(), 1);
            self.numbers[site.index(size)] = number;
        }
    }

    /// Takes the mark off a site.
    pub fn clear(&mut self, site: Site) {
        self.planes[usize::from(site.plane)].remove(site.cell);
    }

    /// For each plane, the cells whose site in it is marked.
    #[inline]
    pub fn planes(&self) -> &[CellSet] {
        &self.planes
    }

    /// The marked sites.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.planes.iter().zip(0..).flat_map(|(cells, plane)| cells.iter().map(move |cell| Site { plane, cell }))
    }

    /// Whether every number is 1.
    pub fn is_plain(&self) -> bool {
        self.numbers.is_empty()
    }

    /// The number on the link at one side of a cell, or 0.
    #[inline]
    pub fn beside(&self, cell: Cell, side: Offset) -> i64 {
        let link =
            Site::link(self.planes[0].size(), cell, side).filter(|_| self.planes.len() == Domain::Links.planes());
        link.map_or(0, |site| self.at(site))
    }

    /// For each cell, the first of those that the marked links join it to.
    pub fn regions(&self) -> Vec<Cell> {
        let size = self.planes[0].size();
        let mut firsts = vec![None; size.area()];
        for first in size.cells() {
            let mut pending = vec![first];
            while let Some(cell) = pending.pop() {
                if firsts[cell.index()].is_none() {
                    firsts[cell.index()] = Some(first);
                    let joined = Offset::SIDES.into_iter().filter(|&side| self.beside(cell, side) != 0);
                    pending.extend(joined.filter_map(|side| size.step(cell, side)));
                }
            }
        }
        firsts.into_iter().flatten().collect()
    }

    /// A 1 on each link between two cells that have the same label.
    pub fn joining<T: PartialEq>(size: Size, labels: &[T]) -> Self {
        let (mut joins, cells) = (Self::none(size, Domain::Links), CellSet::full(size));
        let is_inner = |site: &Site| site.ends(size).is_some_and(|[a, b]| labels[a.index()] == labels[b.index()]);
        Domain::Links.sites(&cells).filter(is_inner).for_each(|site| joins.mark(site, 1));
        joins
    }

    /// The number at a site, or 0.
    #[inline]
    pub fn at(&self, site: Site) -> i64 {
        let plane = &self.planes[usize::from(site.plane)];
        if plane.contains(site.cell) { self.numbers.get(site.index(plane.size())).copied().unwrap_or(1) } else { 0 }
    }
}

/// A solution of `[place]`: the marks of each decided layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The layers, in the order of the rules' decisions.
    pub layers: Vec<Marks>,
}

/// Shorthands for the layer of pieces.
impl Placement {
    /// Piece 1 in each of the cells, and no other layer.
    pub fn of(placed: CellSet) -> Self {
        Self { layers: vec![Marks::of(placed)] }
    }

    /// Puts `pick` in a cell.
    pub fn place(&mut self, cell: Cell, pick: i64) {
        self.layers[LayerId::PICKS].mark(cell.into(), pick);
    }

    /// Takes the piece out of a cell.
    pub fn lift(&mut self, cell: Cell) {
        self.layers[LayerId::PICKS].clear(cell.into());
    }

    /// The cells that hold a piece.
    pub fn placed(&self) -> &CellSet {
        &self.layers[LayerId::PICKS].planes[0]
    }

    /// Whether every piece is 1.
    pub fn is_plain(&self) -> bool {
        self.layers[LayerId::PICKS].is_plain()
    }

    /// The piece in a cell, or 0.
    #[inline]
    pub fn pick(&self, cell: Cell) -> i64 {
        self.layers[LayerId::PICKS].at(cell.into())
    }
}
