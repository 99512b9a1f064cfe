//! The patterns: which face or token each cell gets, and where the walls go.

use gridproof_models::grid::Size;
use gridproof_models::rules::generate::Pattern;

use super::dice::{Chance, Dice};
use super::palette::Palette;

/// A grid to paint on.
pub(super) struct Canvas<'a, T> {
    pub size: Size,
    pub items: &'a mut [T],
    /// As in a [draft](super::Draft::walls), if the painter paints any.
    pub walls: &'a mut [[bool; 2]],
}

pub(super) struct Painter<'a, P> {
    pub palette: &'a P,
    /// How likely each family of the palette is.
    pub weights: Vec<Chance>,
    /// How likely an edge is to be a wall, if boards have walls.
    pub walls: Option<Chance>,
    pub dice: &'a mut Dice,
}

impl<P: Palette> Painter<'_, P> {
    pub fn paint(&mut self, pattern: Pattern, canvas: &mut Canvas<P::Item>) {
        if let Some(chance) = self.walls {
            canvas.walls.fill_with(|| [self.dice.happens(chance), self.dice.happens(chance)]);
        }
        match pattern {
            Pattern::Noise => canvas.items.fill_with(|| self.face()),
            Pattern::Full => canvas.items.fill(self.face()),
            Pattern::Line => self.line(canvas),
            Pattern::Stripes => self.stripes(canvas),
            Pattern::Clusters => self.clusters(canvas),
            Pattern::Rooms => self.rooms(canvas),
            Pattern::Extremes => canvas.items.fill_with(|| {
                let family = self.dice.weighted(&self.weights);
                self.palette.ends(family)[self.dice.below(2)].clone()
            }),
        }
    }

    /// Cuts rows short, at random or to a triangle. One row keeps its length.
    pub fn pad(&mut self, padding: P::Item, canvas: &mut Canvas<P::Item>) {
        let (Size { rows, cols }, is_triangle) = (canvas.size, self.dice.pick(&[true, false]));
        let whole = if is_triangle { rows - 1 } else { self.dice.below(rows) };
        for (row, faces) in canvas.items.chunks_mut(cols).enumerate().filter(|&(row, _)| row != whole) {
            let length = 1 + if is_triangle { row } else { self.dice.below(cols) };
            faces[length.min(cols)..].fill(padding.clone());
        }
    }

    fn face(&mut self) -> P::Item {
        let family = if self.weights.len() == 1 { 0 } else { self.dice.weighted(&self.weights) };
        self.palette.draw(family, self.dice)
    }

    /// Two faces, which differ unless the palette hardly allows that.
    fn contrast(&mut self) -> [P::Item; 2] {
        let first = self.face();
        [first.clone(), (0..100).map(|_| self.face()).find(|face| *face != first).unwrap_or(first)]
    }

    fn line(&mut self, canvas: &mut Canvas<P::Item>) {
        let (faces, is_row) = (self.contrast(), self.dice.pick(&[true, false]));
        let line = self.dice.below(if is_row { canvas.size.rows } else { canvas.size.cols });
        each(canvas, |row, col| &faces[usize::from(line == if is_row { row } else { col })]);
    }

    fn stripes(&mut self, canvas: &mut Canvas<P::Item>) {
        let (faces, width) = (self.contrast(), self.dice.pick(&[1, 1, 2, 3]));
        let (down, across) = self.dice.pick(&[(1, 0), (0, 1), (1, 1)]);
        each(canvas, |row, col| &faces[(row * down + col * across) / width % 2]);
    }

    /// Square blocks of one face each, whose edges are frayed.
    fn clusters(&mut self, canvas: &mut Canvas<P::Item>) {
        let Size { rows, cols } = canvas.size;
        let side = 2 + self.dice.below(rows.max(cols).isqrt());
        let across = cols / side + 1;
        let blocks: Vec<P::Item> = (0..(rows / side + 1) * across).map(|_| self.face()).collect();
        each(canvas, |row, col| {
            &blocks[(row + self.dice.below(2)) / side * across + (col + self.dice.below(2)) / side]
        });
    }

    /// Rectangles that are shut off: by walls if boards have them, and else by a rim of one face.
    fn rooms(&mut self, canvas: &mut Canvas<P::Item>) {
        canvas.items.fill_with(|| self.face());
        let (size, rim) = (canvas.size, self.face());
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
                    Some(_) => canvas.walls[at][side] = true,
                    None => canvas.items[at] = rim.clone(),
                }
            }
        }
    }
}

fn each<'a, T: Clone + 'a>(canvas: &mut Canvas<T>, mut face: impl FnMut(usize, usize) -> &'a T) {
    for (row, faces) in canvas.items.chunks_mut(canvas.size.cols).enumerate() {
        faces.iter_mut().enumerate().for_each(|(col, slot)| *slot = face(row, col).clone());
    }
}
