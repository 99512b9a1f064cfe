//! A board: what its cells show, the walls between them, and the lists and parameters that came with it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::cell_set::CellSet;
use crate::entry::Entry;
use crate::grid::{Address, Area, Cell, Offset, Size};
use crate::id::{LayerId, ListId};
use crate::layer::{Domain, Marks, Site};

/// A kind of cell: its place among the kinds that the rules name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind(pub u8);

impl Kind {
    /// The kind of every face that has a value.
    pub const VALUED: Self = Self(63);
}

/// What a cell shows: its kinds, and perhaps a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Face {
    /// A bit for each kind, and `VALUED`.
    flags: u64,
    value: i64,
}

impl Face {
    const VALUED: u64 = 1 << Kind::VALUED.0;

    /// No kind and no value.
    pub const BLANK: Self = Self { flags: 0, value: 0 };

    /// The value, if there is one.
    #[inline]
    pub fn value(self) -> Option<i64> {
        (self.flags & Self::VALUED != 0).then_some(self.value)
    }

    /// Whether the cell is of `kind`.
    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.flags >> kind.0 & 1 != 0
    }

    /// The same face with `value`.
    #[inline]
    pub fn with_value(self, value: i64) -> Self {
        Self { flags: self.flags | Self::VALUED, value }
    }

    /// The same face, also of `kind`.
    pub fn with(self, kind: Kind) -> Self {
        Self { flags: self.flags | 1 << kind.0, ..self }
    }

    /// The same face, also of the kinds of `other`.
    pub fn with_kinds_of(self, other: Self) -> Self {
        Self { flags: self.flags | other.flags & !Self::VALUED, ..self }
    }

    /// The same face, not of `kind`.
    pub fn without(self, kind: Kind) -> Self {
        Self { flags: self.flags & !(1 << kind.0), ..self }
    }
}

/// For each cell, the place of its face in a palette.
#[derive(Clone, Debug)]
pub enum Codes {
    /// For a palette of at most 256 faces.
    Narrow(Vec<u8>),
    /// For any palette.
    Wide(Vec<u32>),
}

impl Codes {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Narrow(codes) => codes.len(),
            Self::Wide(codes) => codes.len(),
        }
    }
    /// The code at `index`.
    #[inline(always)]
    pub fn get(&self, index: usize) -> usize {
        match self {
            Self::Narrow(codes) => codes[index].into(),
            Self::Wide(codes) => codes[index] as usize,
        }
    }
}

/// The faces of a given layer, as a palette and a code for each site. An expression that reads only the face
/// is then evaluated once for each entry of the palette, and not once for each cell.
#[derive(Clone, Debug)]
pub struct Faces {
    /// The faces. One may stand twice, and there may be some that no cell shows.
    pub palette: Vec<Face>,
    /// The sites' places in the palette, in their order.
    pub codes: Codes,
}

impl Faces {
    /// The place of a cell's face in the palette.
    #[inline]
    pub fn code(&self, cell: Cell) -> usize {
        self.codes.get(cell.index())
    }

    /// The same faces, with `cells` also of `kind`.
    pub fn with(&self, kind: Kind, cells: &CellSet) -> Self {
        let face = |cell| self.palette[self.code(cell)];
        cells.size().cells().map(|cell| if cells.contains(cell) { face(cell).with(kind) } else { face(cell) }).collect()
    }
}

impl FromIterator<Face> for Faces {
    fn from_iter<I: IntoIterator<Item = Face>>(faces: I) -> Self {
        /// Past this many faces, looking for repeats costs more than it saves.
        const SHARED: usize = 1 << 14;
        let mut faces = faces.into_iter();
        let mut shared = IndexSet::with_hasher(FxBuildHasher);
        let mut codes = Vec::with_capacity(faces.size_hint().0);
        while let Some(face) = (shared.len() < SHARED).then(|| faces.next()).flatten() {
            codes.push(shared.insert_full(face).0 as u32);
        }
        let mut palette: Vec<Face> = shared.into_iter().collect();
        if palette.len() <= 256 {
            return Self { palette, codes: Codes::Narrow(codes.iter().map(|&code| code as u8).collect()) };
        }
        if palette.len() == SHARED {
            palette.extend(faces);
            codes.extend(SHARED as u32..palette.len() as u32);
        }
        Self { palette, codes: Codes::Wide(codes) }
    }
}

/// A token of a part.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    /// Its integers, if it is a list.
    pub numbers: Option<Vec<i64>>,
}

/// A board, as read for one set of rules.
#[derive(Clone, Debug)]
pub struct Board {
    size: Size,
    /// The size less the last row and column, if the cells are the corners of squares.
    squares: Size,
    origin: Address,
    /// The given layers, the grid's tokens first.
    layers: Vec<Faces>,
    /// The links that are walls. The outer edge is no link.
    walls: Marks,
    /// For the layer of each part, the tokens that its palette begins with.
    words: Vec<Vec<Word>>,
    lists: Vec<Vec<Entry>>,
    params: Vec<i64>,
    /// The parameters that have no value.
    unset: Vec<usize>,
}

impl Board {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.size.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.size.cols
    }

    /// The name of a cell, as in a spreadsheet: `L11`.
    pub fn name(&self, cell: Cell) -> String {
        self.address(cell).to_string()
    }
}

#[doc(hidden)]
impl Board {
    /// A board with no walls, whose corner is A1. `params` follows the order of the rules' parameters.
    pub fn new(size: Size, faces: Faces, params: Vec<i64>) -> Self {
        assert_eq!(faces.codes.len(), size.area(), "a face for every cell");
        let walls = Marks::none(size, Domain::Links);
        let (words, lists, unset) = Default::default();
        Self {
            size,
            squares: size,
            origin: Address::default(),
            layers: vec![faces],
            walls,
            words,
            lists,
            params,
            unset,
        }
    }

    /// The same board, with what its header says.
    pub(crate) fn with_header(self, squares: Size, params: &[Option<i64>]) -> Self {
        let unset = (0..params.len()).filter(|&param| params[param].is_none()).collect();
        Self { squares, unset, params: params.iter().map(|param| param.unwrap_or(0)).collect(), ..self }
    }

    /// The same board, with the tokens of the part whose layer is `layer`.
    pub(crate) fn with_words(mut self, layer: LayerId, words: Vec<Word>) -> Self {
        self.words.resize(self.layers.len(), Vec::new());
        self.words[layer] = words;
        self
    }

    fn word(&self, layer: LayerId, cell: Cell) -> Option<&Word> {
        self.words.get(layer.index())?.get(self.layers[layer].code(cell))
    }

    /// The token that the part whose layer is `layer` gives a cell, if any.
    pub fn token(&self, layer: LayerId, cell: Cell) -> Option<&str> {
        self.word(layer, cell).map(|word| &*word.text)
    }

    /// The integers that a part of lists gives a cell, if any, just as they were written.
    pub fn numbers(&self, layer: LayerId, cell: Cell) -> Option<&[i64]> {
        self.word(layer, cell)?.numbers.as_deref()
    }

    /// The size that the header gives: that of the board, less the cells that are `beyond`.
    pub fn squares(&self) -> Size {
        self.squares
    }

    /// The same board with one more list, and with the cells that it has `marked` also of its kind.
    pub(crate) fn with_list(mut self, entries: Vec<Entry>, marked: Option<(Kind, CellSet)>) -> Self {
        if let Some((kind, cells)) = marked {
            self.layers[LayerId::GRID] = self.faces().with(kind, &cells);
        }
        self.lists.push(entries);
        self
    }

    /// The entries of a list, in the order that they were written.
    #[inline]
    pub fn entries(&self, list: ListId) -> &[Entry] {
        &self.lists[list]
    }

    /// The same board with one more given layer.
    pub fn with_layer(mut self, domain: Domain, faces: Faces) -> Self {
        assert_eq!(faces.codes.len(), domain.planes() * self.size.area(), "a face for every site");
        self.layers.push(faces);
        self
    }

    #[inline]
    pub fn layer(&self, layer: LayerId) -> &Faces {
        &self.layers[layer]
    }

    #[inline]
    pub fn face_at(&self, layer: LayerId, site: Site) -> Face {
        let faces = &self.layers[layer];
        faces.palette[faces.codes.get(site.index(self.size))]
    }

    /// The same board with its corner at `origin` of a sheet.
    pub fn at(self, origin: Address) -> Self {
        Self { origin, ..self }
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn faces(&self) -> &Faces {
        self.layer(LayerId::GRID)
    }

    #[inline]
    pub fn face(&self, cell: Cell) -> Face {
        self.face_at(LayerId::GRID, cell.into())
    }

    /// The values of the parameters, with 0 for one that has none.
    pub fn params(&self) -> &[i64] {
        &self.params
    }

    /// The value of a parameter, unless the header leaves it out.
    pub fn param(&self, param: usize) -> Option<i64> {
        (!self.unset.contains(&param)).then(|| self.params[param])
    }

    /// Where the board lies on its sheet.
    pub fn area(&self) -> Area {
        Area::spanning(self.origin, self.address(Cell::new(self.size.area() - 1)))
    }

    pub fn address(&self, cell: Cell) -> Address {
        let (row, col) = self.size.position(cell);
        Address { row: self.origin.row + row, col: self.origin.col + col }
    }

    /// The cell at an address of the sheet, unless that is off the board.
    pub fn cell_at(&self, address: Address) -> Option<Cell> {
        let (row, col) = (address.row.checked_sub(self.origin.row)?, address.col.checked_sub(self.origin.col)?);
        (row < self.size.rows && col < self.size.cols).then(|| self.size.cell(row, col))
    }

    /// Puts a wall on one side of a cell. On the outer edge that changes nothing.
    pub fn add_wall(&mut self, cell: Cell, side: Offset) {
        if let Some(link) = Site::link(self.size, cell, side) {
            self.walls.mark(link, 1);
        }
    }

    /// The inner walls, each as the cell before it and `RIGHT` or `DOWN`.
    pub fn walls(&self) -> impl Iterator<Item = (Cell, Offset)> {
        self.walls.sites().map(|link| (link.cell, [Offset::RIGHT, Offset::DOWN][usize::from(link.plane)]))
    }

    /// Whether a wall or the outer edge is on one side of a cell.
    #[inline]
    pub fn closed(&self, cell: Cell, side: Offset) -> bool {
        Site::link(self.size, cell, side).is_none_or(|link| self.walls.at(link) != 0)
    }

    /// All cells that are [`closed`](Self::closed) on one side.
    pub fn closed_cells(&self, side: Offset) -> CellSet {
        let walls = &self.walls.planes()[usize::from(side.cols == 0)];
        let walls = if side > Offset::HERE { walls.clone() } else { walls.moved(-side) };
        CellSet::full(self.size).moved(-side).complement().or(&walls)
    }

    /// Whether a move meets a wall: on its way, if it is straight; on both detours, if it is a one-cell diagonal.
    #[inline]
    pub fn walled(&self, from: Cell, to: Cell) -> bool {
        let step = self.size.offset(from, to);
        if let Some((unit, length)) = step.straight() {
            let stride = if unit.cols == 0 { self.size.cols } else { 1 };
            let (walls, first) = (&self.walls.planes()[usize::from(unit.cols == 0)], from.min(to).index());
            return (0..length as usize).any(|index| walls.contains(Cell::new(first + index * stride)));
        }
        let (down, across) = (Offset::new(step.rows, 0), Offset::new(0, step.cols));
        let blocked = |first, second: Offset| self.closed(from, first) || self.closed(to, -second);
        step.rows.abs() == 1 && step.cols.abs() == 1 && blocked(down, across) && blocked(across, down)
    }

    /// The cells that `step` enters by a [`walled`](Self::walled) move, and perhaps some that it cannot enter at all.
    pub fn walled_cells(&self, step: Offset) -> CellSet {
        let none = CellSet::empty(self.size);
        if let Some((unit, length)) = step.straight() {
            let behind = if length == 0 { none.clone() } else { self.closed_cells(-unit) };
            let passed = |index| behind.moved(Offset::new(unit.rows * index, unit.cols * index));
            return (0..length).fold(none, |walled, index| walled.or(&passed(index)));
        }
        let (down, across) = (Offset::new(step.rows, 0), Offset::new(0, step.cols));
        let blocked = |first, second: Offset| self.closed_cells(first).moved(step).or(&self.closed_cells(-second));
        if step.rows.abs() == 1 && step.cols.abs() == 1 {
            blocked(down, across).and(&blocked(across, down))
        } else {
            none
        }
    }
}
