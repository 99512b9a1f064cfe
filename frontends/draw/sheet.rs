//! A board with its marks: all that a picture needs to know of the rules.

use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::play::Drawn;
use gridproof_models::rules::drawing::Mark;

/// What one cell shows.
#[derive(Debug, Default)]
pub(super) struct Square {
    pub marks: Vec<Drawn>,
    /// The colour of the spreadsheet's cell, if the rules give it a meaning.
    pub fill: Option<u32>,
    /// The sides that a list names.
    pub listed: Vec<Offset>,
}

impl Square {
    pub fn get(&self, mark: Mark) -> Option<&Drawn> {
        self.marks.iter().find(|drawn| drawn.mark == mark)
    }

    /// The first of `marks` that it has.
    pub fn first(&self, marks: &[Mark]) -> Option<&Drawn> {
        marks.iter().find_map(|&mark| self.get(mark))
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.get(mark).is_some()
    }

    pub fn text(&self, mark: Mark) -> &str {
        self.get(mark).map_or("", |drawn| &drawn.text)
    }

    /// How many marks of one sort lead along `step`.
    pub fn count(&self, mark: Mark, step: Offset) -> usize {
        let along = |drawn: &Drawn| drawn.steps.iter().filter(|&&own| own == step).count();
        self.marks.iter().filter(|drawn| drawn.mark == mark).map(along).max().unwrap_or(0)
    }

    /// The mark that covers the whole of it.
    pub fn ground(&self) -> Option<&Drawn> {
        self.first(&[Mark::Gap, Mark::Black, Mark::Shade, Mark::Tint])
    }

    pub fn is_dark(&self) -> bool {
        self.first(&[Mark::Black, Mark::Shade]).is_some()
    }

    /// The mark that stands in the middle of it.
    pub fn figure(&self) -> Option<&Drawn> {
        self.first(&[Mark::Disc, Mark::Circle, Mark::Coin])
    }
}

/// What runs along one side of a square. A later one hides an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edge {
    /// Nothing, as there is no square on either hand.
    Absent,
    Plain,
    Listed,
    /// A border that the solution draws.
    Cut,
    /// A wall, the rim, or the border of a given room.
    Wall,
}

/// Where the lines of a sheet run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lattice {
    /// The cells are squares, and lines join their centres.
    Squares,
    /// The cells are the top-left points of the squares.
    Points,
    /// The same, and the solution links the points, so the grid has no frame.
    Linked,
}

/// The top-left corner of a board, or all of it, ready to be drawn.
#[derive(Debug)]
pub(super) struct Sheet {
    /// The cells of the whole board.
    pub whole: Size,
    /// The cells that are drawn.
    pub size: Size,
    pub lattice: Lattice,
    /// Whether it is a puzzle for the pencil, whose solution is filled in.
    pub is_pencil: bool,
    /// In reading order.
    pub squares: Vec<Square>,
    /// The clues on the grid's points, each at the top left of a square.
    pub points: Vec<(Offset, String)>,
    /// The clues outside the frame, each in the square that it would have if the grid went on.
    pub outside: Vec<(Offset, String)>,
    /// Why a mark is missing.
    pub remark: Option<String>,
}

impl Sheet {
    /// The rows and columns of squares. Where the cells are points, the last have none.
    pub fn extent(&self) -> Offset {
        let beyond = usize::from(self.lattice != Lattice::Squares);
        let Size { rows, cols } = self.size;
        Offset::new(rows.min(self.whole.rows - beyond) as i32, cols.min(self.whole.cols - beyond) as i32)
    }

    /// Each cell, by its offset from the first.
    pub fn iter(&self) -> impl Iterator<Item = (Offset, &Square)> {
        self.size.cells().map(|cell| self.size.offset(Cell::new(0), cell)).zip(&self.squares)
    }

    pub fn get(&self, at: Offset) -> Option<&Square> {
        self.size.step(Cell::new(0), at).map(|cell| &self.squares[cell.index()])
    }

    /// The square at `at`, unless there is a gap.
    pub fn solid(&self, at: Offset) -> Option<&Square> {
        self.get(at).filter(|square| !square.has(Mark::Gap))
    }

    /// The cell of the board at `at`, which is on the sheet.
    pub fn cell(&self, at: Offset) -> Cell {
        self.whole.cell(at.rows as usize, at.cols as usize)
    }

    /// Where a cell of the board is, if it is drawn.
    pub fn place(&self, cell: Cell) -> Option<Offset> {
        Some(self.whole.offset(Cell::new(0), cell)).filter(|&at| self.get(at).is_some())
    }

    /// Each point of the grid, by the square at whose top left it is.
    pub fn corners(&self) -> impl Iterator<Item = Offset> + use<> {
        let Offset { rows, cols } = self.extent();
        (0..=rows).flat_map(move |row| (0..=cols).map(move |col| Offset::new(row, col)))
    }

    pub fn edge(&self, at: Offset, side: Offset) -> Edge {
        let own = |at: Offset, side: Offset| {
            let Some(square) = self.solid(at) else { return Edge::Absent };
            let is_rim = self.whole.step(self.cell(at), side).is_none()
                || self.get(at + side).is_some_and(|other| other.has(Mark::Gap));
            let borders = square.marks.iter().filter(|drawn| drawn.mark == Mark::Rooms && drawn.steps.contains(&side));
            let border = borders.map(|drawn| if drawn.is_given { Edge::Wall } else { Edge::Cut }).max();
            match border {
                _ if is_rim && self.lattice == Lattice::Linked => Edge::Plain,
                _ if is_rim => Edge::Wall,
                Some(border) => border,
                None if square.listed.contains(&side) => Edge::Listed,
                None => Edge::Plain,
            }
        };
        own(at, side).max(own(at + side, -side))
    }

    /// Whether a dashed border is on one side of a square.
    pub fn is_caged(&self, at: Offset, side: Offset) -> bool {
        let own = |at, side| self.solid(at).is_some_and(|square| square.count(Mark::Cages, side) > 0);
        own(at, side) || own(at + side, -side)
    }

    /// How many rows and columns of clues are outside the frame: before it, and after it.
    pub fn margins(&self) -> [Offset; 2] {
        let most = |depth: &dyn Fn(Offset) -> i32| self.outside.iter().map(|clue| depth(clue.0)).fold(0, i32::max);
        let extent = self.extent();
        [
            Offset::new(most(&|at| -at.rows), most(&|at| -at.cols)),
            Offset::new(most(&|at| at.rows + 1 - extent.rows), most(&|at| at.cols + 1 - extent.cols)),
        ]
    }
}
