//! A sheet as characters. A square is a few columns of one line; between squares run a column and a line of borders.

use anstyle::Style;
use gridproof_models::grid::{Address, Offset};
use gridproof_models::rules::drawing::Mark;
use unicode_width::UnicodeWidthStr;

use super::canvas::Canvas;
use super::glyphs::{DOUBLE, THICK, THIN, face, ground, ink, joint, look, pointing};
use crate::draw::scene::Panel;
use crate::draw::sheet::{Edge, Lattice, Sheet, Square};

/// A place of the grid, in halves of a square from its top-left corner: a point, a side, or the middle of a square.
type Spot = Offset;

fn corner(at: Offset) -> Spot {
    at + at
}

fn middle(at: Offset) -> Spot {
    corner(at) + Offset::new(1, 1)
}

pub(super) struct Grid<'a> {
    sheet: &'a Sheet,
    panel: &'a Panel,
    /// The name of the first cell.
    first: Address,
    /// The columns of a square's face, between its brackets.
    width: i32,
    /// The column of the left frame.
    left: i32,
    /// The line of each row of spots, unless it is left out.
    lines: Vec<Option<i32>>,
    /// Whether texts that are given stand among others that are not.
    pub brackets_givens: bool,
}

impl<'a> Grid<'a> {
    pub fn new(sheet: &'a Sheet, panel: &'a Panel, first: Address) -> Self {
        let faces = sheet.squares.iter().map(|square| face(square).0.width());
        let notes = sheet.squares.iter().map(|square| square.text(Mark::Corner).width().saturating_sub(2));
        let clues = sheet.outside.iter().chain(&sheet.points).map(|clue| clue.1.width().saturating_sub(2));
        let width =
            faces.chain(notes).chain(clues).fold(Address::letters(first.col + sheet.size.cols - 1).len(), usize::max);
        let writes = |is_given| sheet.squares.iter().any(|square| is_bare_text(square, is_given));
        let brackets_givens = sheet.is_pencil && writes(true) && writes(false);
        let mut grid = Self { sheet, panel, first, width: width as i32, left: 0, lines: Vec::new(), brackets_givens };
        let has_room = sheet.points.iter().any(|point| point.1.len() > 1) || sheet.lattice == Lattice::Linked;
        grid.left = grid.margin() + 1 + i32::from(has_room) + sheet.margins()[0].cols * grid.clue_pitch();
        grid.lines = grid.choose_lines();
        grid
    }

    /// The columns from one square to the next.
    pub fn pitch(&self) -> usize {
        self.width as usize + 3
    }

    /// The columns of a row's number.
    fn margin(&self) -> i32 {
        (self.first.row + self.sheet.size.rows).to_string().len() as i32
    }

    /// The columns of a clue beside the frame.
    fn clue_pitch(&self) -> i32 {
        1 + self.sheet.outside.iter().map(|clue| clue.1.width() as i32).max().unwrap_or(0)
    }

    /// A line of borders that would be empty is left out, unless that would put a pencil puzzle out of shape.
    fn choose_lines(&self) -> Vec<Option<i32>> {
        let (sheet, extent) = (self.sheet, self.sheet.extent());
        let borders =
            |row| (0..extent.cols).filter(|&col| self.side(Offset::new(row, col), Offset::UP).is_some()).count() as i32;
        let crosses = |square: &Square| square.first(&[Mark::Line, Mark::Bar, Mark::Dot, Mark::Corner]).is_some();
        let is_uneven = || {
            (1..extent.rows).any(|row| (1..extent.cols).contains(&borders(row)))
                || sheet.squares.iter().any(|square| square.first(&[Mark::Black, Mark::Shade]).is_some())
        };
        let keeps_all = sheet.lattice != Lattice::Squares
            || !sheet.points.is_empty()
            || sheet.squares.iter().any(crosses)
            || sheet.is_pencil && is_uneven();
        let mut lines = 1 + sheet.margins()[0].rows..;
        (0..=2 * extent.rows)
            .map(|row| (keeps_all || row % 2 == 1 || borders(row / 2) > 0).then(|| lines.next()).flatten())
            .collect()
    }

    /// The line and the first column of a spot, and how many columns it has.
    fn span(&self, spot: Spot) -> Option<((i32, i32), i32)> {
        let line = (*self.lines.get(usize::try_from(spot.rows).ok()?)?)?;
        let (col, is_wide) = (self.left + spot.cols / 2 * self.pitch() as i32, spot.cols % 2 == 1);
        let span = if is_wide { ((line, col + 1), self.width + 2) } else { ((line, col), 1) };
        (0..=2 * self.sheet.extent().cols).contains(&spot.cols).then_some(span)
    }

    fn fill(&self, canvas: &mut Canvas, spot: Spot, glyph: char, style: Style) {
        if let Some((start, width)) = self.span(spot) {
            canvas.put(start, &glyph.to_string().repeat(width as usize), style);
        }
    }

    fn centred(&self, canvas: &mut Canvas, spot: Spot, text: &str, style: Style) {
        if let Some(((line, col), width)) = self.span(spot) {
            canvas.put((line, col + (width + 1 - text.width() as i32).div_euclid(2)), text, style);
        }
    }

    /// Where the lines of a cell meet.
    fn node(&self, at: Offset) -> Spot {
        if self.sheet.lattice == Lattice::Squares { middle(at) } else { corner(at) }
    }

    pub fn draw(&self) -> Canvas {
        let mut canvas = Canvas::default();
        self.names(&mut canvas);
        self.grounds(&mut canvas);
        self.borders(&mut canvas);
        self.sheet.iter().for_each(|(at, square)| self.strokes(&mut canvas, at, square));
        self.sheet.iter().for_each(|(at, square)| self.contents(&mut canvas, at, square));
        self.clues(&mut canvas);
        canvas
    }

    fn names(&self, canvas: &mut Canvas) {
        let is_linked = self.sheet.lattice == Lattice::Linked;
        let count = self.sheet.extent() + Offset::new(is_linked.into(), is_linked.into());
        let place = |at| self.span(if is_linked { corner(at) } else { middle(at) });
        let style = if self.sheet.is_pencil { Style::new().dimmed() } else { Style::new() };
        for (col, ((_, start), width)) in (0..count.cols).filter_map(|col| Some((col, place(Offset::new(0, col))?))) {
            let name = Address::letters(self.first.col + col as usize);
            let end = if self.sheet.is_pencil { width / 2 + 1 } else { (width - 1).max(1) };
            canvas.put((0, start + end - name.len() as i32), &name, style);
        }
        for (row, ((line, _), _)) in (0..count.rows).filter_map(|row| Some((row, place(Offset::new(row, 0))?))) {
            let name = (self.first.row + row as usize + 1).to_string();
            canvas.put((line, self.margin() - name.len() as i32), &name, style);
        }
    }

    /// Covers each spot that has the same ground on every hand.
    fn grounds(&self, canvas: &mut Canvas) {
        for (at, square) in self.sheet.iter() {
            let Some((glyph, is_given)) = ground(square) else { continue };
            self.fill(canvas, middle(at), glyph, ink(is_given));
            let is_alike = |step| self.sheet.get(at + step).and_then(ground).is_some_and(|other| other.0 == glyph);
            for step in [Offset::RIGHT, Offset::DOWN, Offset::new(1, 1)] {
                let touched = [step, Offset::new(step.rows, 0), Offset::new(0, step.cols)];
                if touched.into_iter().all(is_alike) && glyph != '░' {
                    self.fill(canvas, middle(at) + step, glyph, ink(is_given));
                }
            }
        }
    }

    /// The border on one side of a square, upright and flat, and whether it is given.
    fn side(&self, at: Offset, side: Offset) -> Option<([char; 2], bool)> {
        match self.sheet.edge(at, side) {
            Edge::Wall if self.sheet.is_caged(at, side) => Some((['┇', '┅'], true)),
            edge if edge == Edge::Listed || self.sheet.is_caged(at, side) => Some((['┆', '┄'], true)),
            edge @ (Edge::Cut | Edge::Wall) => Some((['│', '─'], edge == Edge::Wall)),
            _ => None,
        }
    }

    fn borders(&self, canvas: &mut Canvas) {
        for at in self.sheet.corners() {
            let arm = |arm: Offset| match arm {
                Offset::UP => self.side(at + arm, Offset::LEFT),
                Offset::DOWN => self.side(at, Offset::LEFT),
                Offset::LEFT => self.side(at + arm, Offset::UP),
                _ => self.side(at, Offset::UP),
            };
            for (step, glyph) in [(Offset::DOWN, 0), (Offset::RIGHT, 1)] {
                arm(step)
                    .inspect(|(glyphs, is_given)| self.fill(canvas, corner(at) + step, glyphs[glyph], ink(*is_given)));
            }
            let is_given = Offset::SIDES.into_iter().filter_map(arm).any(|(_, is_given)| is_given);
            match joint(THIN, |step| arm(step).is_some()) {
                ' ' if self.sheet.lattice == Lattice::Linked => self.fill(canvas, corner(at), '·', Style::new()),
                ' ' => {}
                glyph => self.fill(canvas, corner(at), glyph, ink(is_given)),
            }
        }
    }

    /// The lines and bars that lead from a cell.
    fn strokes(&self, canvas: &mut Canvas, at: Offset, square: &Square) {
        for drawn in square.marks.iter().filter(|drawn| matches!(drawn.mark, Mark::Line | Mark::Bar)) {
            let (is_bar, style) = (drawn.mark == Mark::Bar, ink(drawn.is_given));
            let node = if is_bar { middle(at) } else { self.node(at) };
            for &step in drawn.steps.iter().filter(|&&step| step != Offset::HERE) {
                let glyphs = match square.count(drawn.mark, step) {
                    _ if is_bar => "▓▓▓▓▓▓▓▓▓",
                    1 => "╲┃╱━ ━╱┃╲",
                    _ => "╲║╱═ ═╱║╲",
                };
                let glyph = pointing(glyphs, step);
                if step.rows != 0 && !is_bar {
                    self.centred(canvas, node + step, &glyph.to_string(), style);
                    continue;
                }
                self.fill(canvas, node + step, glyph, style);
                if let Some(((line, col), width)) = self.span(node).filter(|_| step.rows == 0) {
                    let half = if step.cols < 0 { col..col + width / 2 } else { col + width / 2 + 1..col + width };
                    canvas.put((line, half.start), &glyph.to_string().repeat(half.len()), style);
                }
            }
            let joints =
                if drawn.steps.iter().any(|&step| square.count(Mark::Line, step) > 1) { DOUBLE } else { THICK };
            if is_bar {
                self.fill(canvas, node, '▓', style);
            } else {
                self.centred(canvas, node, &joint(joints, |arm| square.count(Mark::Line, arm) > 0).to_string(), style);
            }
        }
    }

    /// What a square says, its brackets, and its dots.
    fn contents(&self, canvas: &mut Canvas, at: Offset, square: &Square) {
        let (highlight, (mut face, is_given)) = (self.panel.highlight(self.sheet.cell(at)).map(look), face(square));
        let is_linked = self.sheet.lattice == Lattice::Linked;
        let is_covered = square.ground().or(square.first(&[Mark::Line, Mark::Bar])).is_some();
        if face.is_empty() && !is_covered && !is_linked {
            face.push('·');
        }
        let style = highlight.filter(|_| !is_linked).map_or(ink(is_given), |highlight| highlight.2);
        let brackets = match square.figure().map(|figure| figure.mark) {
            _ if let Some((open, close, _)) = highlight.filter(|_| !is_linked) => Some((open, close)),
            Some(Mark::Circle) if square.has(Mark::Text) => Some(('(', ')')),
            _ => (self.brackets_givens && is_bare_text(square, true)).then_some(('[', ']')),
        };
        if let Some(((line, col), width)) = self.span(middle(at)) {
            // Numbers to compute with line up on the right.
            let spare = self.width - face.width() as i32;
            let start = col + 1 + if self.sheet.is_pencil { (spare + 1) / 2 } else { spare };
            canvas.put((line, start), &face, style);
            if let Some((open, close)) = brackets {
                let ends = if self.sheet.is_pencil {
                    [start - 1, start + face.width() as i32]
                } else {
                    [col, col + width - 1]
                };
                canvas.put((line, ends[0]), &open.to_string(), style);
                canvas.put((line, ends[1]), &close.to_string(), style);
            }
        }
        if let Some((((line, col), _), (open, close, style))) =
            self.span(corner(at)).zip(highlight).filter(|_| is_linked)
        {
            canvas.put((line, col - 1), &open.to_string(), style);
            canvas.put((line, col + 1), &close.to_string(), style);
        }
        if let Some(((start, _), note)) = self.span(corner(at) + Offset::RIGHT).zip(square.get(Mark::Corner)) {
            canvas.put(start, &note.text, ink(note.is_given));
        }
        if let Some(dots) = square.get(Mark::Dot) {
            let glyph = if dots.is_given { "o" } else { "●" };
            dots.steps.iter().for_each(|&step| self.centred(canvas, self.node(at) + step, glyph, ink(dots.is_given)));
        }
    }

    /// The clues on the points of the grid, and outside its frame.
    fn clues(&self, canvas: &mut Canvas) {
        let (extent, pitch) = (self.sheet.extent(), self.clue_pitch());
        self.sheet.points.iter().for_each(|(at, text)| self.centred(canvas, corner(*at), text, Style::new()));
        let last = self.lines.iter().flatten().next_back().copied().unwrap_or(0);
        for (at, text) in &self.sheet.outside {
            let inside = Offset::new(at.rows.clamp(0, extent.rows - 1), at.cols.clamp(0, extent.cols - 1));
            let (Some(((line, col), width)), length) = (self.span(middle(inside)), text.width() as i32) else {
                continue;
            };
            let place = match *at + -inside {
                Offset { rows: rows @ ..=-1, .. } => {
                    (1 + self.sheet.margins()[0].rows + rows, col + (width + 1 - length) / 2)
                }
                Offset { rows: rows @ 1.., .. } => (last + rows, col + (width + 1 - length) / 2),
                Offset { cols: cols @ ..=-1, .. } => (line, self.left + (cols + 1) * pitch - 1 - length),
                Offset { cols, .. } => (line, col + width + 1 + cols * pitch - length),
            };
            canvas.put(place, text, Style::new());
        }
    }
}

/// Whether a square has a text, given or not, with no ground or figure to set it apart.
fn is_bare_text(square: &Square, is_given: bool) -> bool {
    square.get(Mark::Text).is_some_and(|text| text.is_given == is_given)
        && !square.is_dark()
        && square.figure().is_none()
}
