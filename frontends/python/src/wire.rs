//! Solutions on their way between the languages. A solution is a dict, whose keys tell its sort.

use gridproof::{Cell, Placement, Solution};
use pyo3::prelude::*;

pub type Pair = (usize, usize);

pub fn pair(cell: Cell) -> Pair {
    (cell.row, cell.col)
}

fn pairs(cells: Vec<Cell>) -> Vec<Pair> {
    cells.into_iter().map(pair).collect()
}

fn cells(pairs: Vec<Pair>) -> Vec<Cell> {
    pairs.into_iter().map(Cell::from).collect()
}

#[derive(FromPyObject, IntoPyObject)]
pub enum Wire {
    #[pyo3(from_item_all)]
    Route { route: Vec<Pair> },
    #[pyo3(from_item_all)]
    Routes { routes: Vec<Vec<Pair>> },
    #[pyo3(from_item_all)]
    Placement { pieces: Vec<(Pair, i64)>, links: Vec<((Pair, Pair), i64)>, regions: Vec<Vec<Pair>> },
    #[pyo3(from_item_all)]
    Blasts { blasts: Vec<Pair> },
    /// Whichever of those the rules ask for.
    #[pyo3(from_item_all)]
    Cells { cells: Vec<Pair> },
}

impl Wire {
    pub fn of(solution: Solution) -> Option<Self> {
        Some(match solution {
            Solution::Route(route) => Self::Route { route: pairs(route) },
            Solution::Routes(routes) => Self::Routes { routes: routes.into_iter().map(pairs).collect() },
            Solution::Blasts(blasts) => Self::Blasts { blasts: pairs(blasts) },
            Solution::Placement(Placement { pieces, links, regions, .. }) => Self::Placement {
                pieces: pieces.into_iter().map(|(cell, pick)| (pair(cell), pick)).collect(),
                links: links.into_iter().map(|([a, b], lines)| ((pair(a), pair(b)), lines)).collect(),
                regions: regions.into_iter().map(pairs).collect(),
            },
            _ => return None,
        })
    }

    pub fn on(self, board: &gridproof::Board) -> Solution {
        match self {
            Self::Route { route } => Solution::Route(cells(route)),
            Self::Routes { routes } => Solution::Routes(routes.into_iter().map(cells).collect()),
            Self::Blasts { blasts } => Solution::Blasts(cells(blasts)),
            Self::Cells { cells: own } => board.solution_of(cells(own)),
            Self::Placement { pieces, links, regions } => {
                let mut placement = Placement::default();
                placement.pieces = pieces.into_iter().map(|(cell, pick)| (cell.into(), pick)).collect();
                placement.links = links.into_iter().map(|((a, b), lines)| ([a.into(), b.into()], lines)).collect();
                placement.regions = regions.into_iter().map(cells).collect();
                Solution::Placement(placement)
            }
        }
    }
}
