//! What makes a layer of joins a partition into regions, and totals over regions that are rectangles.

use gridproof_models::generic::{Lazy, Literal};
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::id::LayerId;
use gridproof_models::rules::Role;

use super::flood::{Asked, Map, Tally, Total};
use super::grounder::Grounder;
use super::model::Meaning;
use crate::context::Stop;

/// The most cells that the rectangles of a cover may have in all, and the most steps that listing them may take.
const MOST_COVERED: usize = 2_000_000;
const MOST_STEPS: usize = 20 * MOST_COVERED;

struct Rectangle {
    corner: Cell,
    size: Size,
    /// Its total in each tally.
    totals: Vec<i64>,
}

impl Grounder<'_> {
    /// No border runs inside a region, and none turns a corner inside a rectangle.
    pub(super) fn regions(&mut self, layer: LayerId) {
        let (size, rectangles) = (self.eval.board().size(), self.has_rectangles(layer));
        for cell in size.cells() {
            let Some(across) = size.step(cell, Offset::new(1, 1)) else { continue };
            let sides = [(cell, Offset::RIGHT), (across, Offset::UP), (across, Offset::LEFT), (cell, Offset::DOWN)];
            let mut ring = sides.map(|(cell, side)| self.join(layer, cell, side));
            for _ in 0..ring.len() {
                let [a, b, c, d] = ring;
                if rectangles {
                    [c, d].into_iter().for_each(|other| self.rule([!a, !b, other]));
                } else {
                    self.rule([!a, !b, !c, d]);
                }
                ring.rotate_left(1);
            }
        }
        if !rectangles {
            let joins = &self.model.decisions.layers[layer];
            let arc = |cell, side| Some((size.step(cell, side)?.index() as u32, joins.beside(cell, side)));
            let arcs = size.cells().map(|cell| Offset::SIDES.into_iter().filter_map(move |side| arc(cell, side)));
            self.defer(Lazy::Partition(arcs.collect()));
        }
    }

    fn has_rectangles(&self, layer: LayerId) -> bool {
        self.model.decisions.layers[layer].role == Role::Joins { rectangles: true }
    }

    fn join(&self, layer: LayerId, cell: Cell, side: Offset) -> Literal {
        self.model.decisions.layers[layer].beside(cell, side).expect("the link is on the board")
    }

    /// Settles the tallies of rectangles whose weights the board fixes, by an exact cover: a variable for each
    /// rectangle that is within the bounds. If those are too many, the tallies are left as they are.
    pub(super) fn cover(&mut self, asked: &mut Map<usize, Asked>) -> Result<(), Stop> {
        let joins = |tally: &Tally| self.floods.graphs[tally.flood].joins.filter(|&layer| self.has_rectangles(layer));
        let is_fixed = |tally: &Tally| joins(tally).is_some() && tally.is_fixed();
        let places =
            asked.iter().filter(|(place, asked)| is_fixed(&self.floods.tallies[**place]) && asked.less.is_empty());
        let places = Vec::from_iter(places.map(|(&place, _)| place));
        let Some(layer) = places.first().and_then(|&first| joins(&self.floods.tallies[first])) else { return Ok(()) };
        let rectangles = if self.takes_shortcut() { self.rectangles(&places)? } else { None };
        let Some(rectangles) = rectangles else { return Ok(()) };
        let size = self.eval.board().size();
        let mut covering = vec![Vec::new(); size.area()];
        for rectangle in &rectangles {
            let (is_region, (top, left)) = (self.rectangle(layer, rectangle), size.position(rectangle.corner));
            for (row, col) in rectangle.size.cells().map(|cell| rectangle.size.position(cell)) {
                covering[size.cell(top + row, left + col).index()].push((is_region, &rectangle.totals));
            }
        }
        covering.iter().for_each(|own| self.rule(own.iter().map(|rectangle| rectangle.0)));
        for (index, place) in places.iter().enumerate() {
            for (cell, level, literal) in asked.shift_remove(place).unwrap_or_default().levels {
                for &(is_region, totals) in &covering[cell.index()] {
                    let follows = if totals[index] >= level { literal } else { !literal };
                    if !self.facts.contains_key(&follows) {
                        self.rule([!is_region, follows]);
                    }
                }
                self.fits()?;
            }
        }
        Ok(())
    }

    /// A literal that makes a region of a rectangle. Its top row and its left column tell.
    fn rectangle(&mut self, layer: LayerId, &Rectangle { corner, size, .. }: &Rectangle) -> Literal {
        let (board, is_region) = (self.eval.board().size(), self.model.variable(Meaning::Untold));
        for (step, length) in [(Offset::RIGHT, size.cols), (Offset::DOWN, size.rows)] {
            let edge = std::iter::successors(Some(corner), |&cell| board.step(cell, step)).take(length);
            for (cell, side, is_joined) in
                edge.zip(1..).map(|(cell, far)| (cell, step, far < length)).chain([(corner, -step, false)])
            {
                if let Some(join) = self.model.decisions.layers[layer].beside(cell, side) {
                    self.rule([!is_region, if is_joined { join } else { !join }]);
                }
            }
        }
        is_region
    }

    /// The rectangles whose totals are within the bounds at each of their cells, unless they are too many.
    fn rectangles(&self, tallies: &[usize]) -> Result<Option<Vec<Rectangle>>, Stop> {
        let (size, mut found, mut covered, mut steps) = (self.eval.board().size(), Vec::new(), 0, 0);
        let span = |tally: usize, cell| {
            let (least, most) = self.bounds(Total { tally, cell });
            Span { total: self.floods.tallies[tally].least(cell), least, most }
        };
        let cells =
            Vec::from_iter(size.cells().map(|cell| Vec::from_iter(tallies.iter().map(|&tally| span(tally, cell)))));
        for corner in size.cells() {
            let (top, left) = size.position(corner);
            // For each width, the spans of the rectangle that ends in the row at hand.
            let mut widths = vec![vec![Span::EMPTY; tallies.len()]; size.cols - left];
            for rows in 1..=size.rows - top {
                let mut row = vec![Span::EMPTY; tallies.len()];
                for width in 0..widths.len() {
                    Span::grow(&mut row, &cells[size.cell(top + rows - 1, left + width).index()]);
                    Span::grow(&mut widths[width], &row);
                    if widths[width].iter().any(|span| span.total > span.most) {
                        widths.truncate(width);
                        break;
                    }
                    if widths[width].iter().all(|span| span.total >= span.least) {
                        let totals = widths[width].iter().map(|span| span.total).collect();
                        found.push(Rectangle { corner, size: Size { rows, cols: width + 1 }, totals });
                        covered += rows * (width + 1);
                    }
                }
                steps += 1 + widths.len();
                self.budget.tick(1 + widths.len())?;
                if covered > MOST_COVERED || steps > MOST_STEPS {
                    return Ok(None);
                }
            }
        }
        Ok(Some(found))
    }
}

/// The total of some cells in one tally, and the bounds that they put on the total of their region.
#[derive(Clone, Copy)]
struct Span {
    total: i64,
    least: i64,
    most: i64,
}

impl Span {
    const EMPTY: Self = Self { total: 0, least: 0, most: i64::MAX };

    fn grow(spans: &mut [Self], more: &[Self]) {
        for (own, more) in spans.iter_mut().zip(more) {
            *own =
                Self { total: own.total + more.total, least: own.least.max(more.least), most: own.most.min(more.most) };
        }
    }
}
