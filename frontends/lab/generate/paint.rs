//! The patterns: which face each cell gets, and where the walls go.

use gridproof_models::board::Face;
use gridproof_models::grid::Size;
use gridproof_models::rules::generate::Pattern;

use super::dice::{Chance, Dice};
use super::draft::Draft;
use super::repertoire::Repertoire;

pub(super) struct Painter<'a> {
    pub repertoire: &'a Repertoire<'a>,
    /// How likely each family of the repertoire is.
    pub weights: Vec<Chance>,
    /// How likely an edge is to be a wall, if boards have walls.
    pub walls: Option<Chance>,
    pub dice: &'a mut Dice,
}

impl Painter<'_> {
    pub fn paint(&mut self, pattern: Pattern, draft: &mut Draft) {
        if let Some(chance) = self.walls {
            draft.walls.fill_with(|| [self.dice.happens(chance), self.dice.happens(chance)]);
        }
        match pattern {
            Pattern::Noise => draft.faces.fill_with(|| self.face()),
            Pattern::Full => draft.faces.fill(self.face()),
            Pattern::Line => self.line(draft),
            Pattern::Stripes => self.stripes(draft),
            Pattern::Clusters => self.clusters(draft),
            Pattern::Rooms => self.rooms(draft),
            Pattern::Extremes => draft.faces.fill_with(|| {
                let family = self.dice.weighted(&self.weights);
                self.dice.pick(&self.repertoire.ends(family))
            }),
        }
    }

    /// Cuts rows short, at random or to a triangle. One row keeps its length.
    pub fn pad(&mut self, padding: Face, draft: &mut Draft) {
        let (Size { rows, cols }, is_triangle) = (draft.size, self.dice.pick(&[true, false]));
        let whole = if is_triangle { rows - 1 } else { self.dice.below(rows) };
        for (row, faces) in draft.faces.chunks_mut(cols).enumerate().filter(|&(row, _)| row != whole) {
            let length = 1 + if is_triangle { row } else { self.dice.below(cols) };
            faces[length.min(cols)..].fill(padding);
        }
    }

    fn face(&mut self) -> Face {
        let family = if self.weights.len() == 1 { 0 } else { self.dice.weighted(&self.weights) };
        self.repertoire.draw(family, self.dice)
    }

    /// Two faces, which differ unless the repertoire hardly allows that.
    fn contrast(&mut self) -> [Face; 2] {
        let first = self.face();
        [first, (0..100).map(|_| self.face()).find(|&face| face != first).unwrap_or(first)]
    }

    fn line(&mut self, draft: &mut Draft) {
        let (faces, is_row) = (self.contrast(), self.dice.pick(&[true, false]));
        let line = self.dice.below(if is_row { draft.size.rows } else { draft.size.cols });
        each(draft, |row, col| faces[usize::from(line == if is_row { row } else { col })]);
    }

    fn stripes(&mut self, draft: &mut Draft) {
        let (faces, width) = (self.contrast(), self.dice.pick(&[1, 1, 2, 3]));
        let (down, across) = self.dice.pick(&[(1, 0), (0, 1), (1, 1)]);
        each(draft, |row, col| faces[(row * down + col * across) / width % 2]);
    }

    /// Square blocks of one face each, whose edges are frayed.
    fn clusters(&mut self, draft: &mut Draft) {
        let Size { rows, cols } = draft.size;
        let side = 2 + self.dice.below(rows.max(cols).isqrt());
        let across = cols / side + 1;
        let blocks: Vec<Face> = (0..(rows / side + 1) * across).map(|_| self.face()).collect();
        each(draft, |row, col| blocks[(row + self.dice.below(2)) / side * across + (col + self.dice.below(2)) / side]);
    }

    /// Rectangles that are shut off: by walls if boards have them, and else by a rim of one face.
    fn rooms(&mut self, draft: &mut Draft) {
        draft.faces.fill_with(|| self.face());
        let (size, rim) = (draft.size, self.face());
        for _ in 0..=self.dice.below(size.rows.min(size.cols).isqrt()) {
            let [(top, bottom), (left, right)] = [size.rows, size.cols].map(|extent| {
                let (a, b) = (self.dice.below(extent), self.dice.below(extent));
                (a.min(b), a.max(b))
            });
            let upright = (top..=bottom).flat_map(|row| [(row, left.wrapping_sub(1), 0), (row, right, 0)]);
            let level = (left..=right).flat_map(|col| [(top.wrapping_sub(1), col, 1), (bottom, col, 1)]);
            for (row, col, side) in upright.chain(level).filter(|&(row, col, _)| row < size.rows && col < size.cols) {
                let at = size.cell(row, col).index();
                match self.walls {
                    Some(_) => draft.walls[at][side] = true,
                    None => draft.faces[at] = rim,
                }
            }
        }
    }
}

fn each(draft: &mut Draft, mut face: impl FnMut(usize, usize) -> Face) {
    for (row, faces) in draft.faces.chunks_mut(draft.size.cols).enumerate() {
        faces.iter_mut().enumerate().for_each(|(col, slot)| *slot = face(row, col));
    }
}
