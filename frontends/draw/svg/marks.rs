//! The marks of a sheet. All of one sort and colour make one path.

use gridproof_models::grid::Offset;
use gridproof_models::play::Drawn;
use gridproof_models::rules::drawing::Mark;
use svg::node::element::path::Data;

use super::outlines::{circle, line, rectangle, turned};
use super::page::{FAINT, GOLD, INK, PENCIL, Page, RADIUS, SLATE, ink, stroked};
use crate::draw::sheet::{Edge, Lattice};

impl Page<'_> {
    /// The outlines of every `mark` that is given, or that is not.
    fn all(&self, mark: Mark, is_given: bool, outline: impl Fn(Data, Offset, &Drawn) -> Data) -> Data {
        let marks = self.sheet.iter().flat_map(|(at, square)| square.marks.iter().map(move |drawn| (at, drawn)));
        let chosen = marks.filter(|(_, drawn)| drawn.mark == mark && drawn.is_given == is_given);
        chosen.fold(Data::new(), |data, (at, drawn)| outline(data, at, drawn))
    }

    /// The same, with an outline for each of a mark's steps.
    fn steps(&self, mark: Mark, is_given: bool, outline: impl Fn(Data, Offset, Offset) -> Data) -> Data {
        self.all(mark, is_given, |data, at, drawn| drawn.steps.iter().fold(data, |data, &step| outline(data, at, step)))
    }

    pub fn block(&self, data: Data, at: Offset) -> Data {
        rectangle(data, self.corner(at), self.corner(at + Offset::new(1, 1)))
    }

    /// Covers the squares that have `mark`, in the first colour where it is given and else in the second.
    pub fn ground(&mut self, mark: Mark, colours: [&str; 2]) {
        for (is_given, colour) in [true, false].into_iter().zip(colours) {
            let is_solid = |at| self.sheet.solid(at).is_some();
            self.fill(
                self.all(mark, is_given, |data, at, _| if is_solid(at) { self.block(data, at) } else { data }),
                colour,
            );
        }
    }

    /// The sides of squares that pass `test`, each once. Those that follow one another are one line.
    pub fn sides(&self, test: impl Fn(Offset, Offset) -> bool) -> Data {
        let mut data = Data::new();
        for (side, along) in [(Offset::UP, Offset::RIGHT), (Offset::LEFT, Offset::DOWN)] {
            let extent = self.sheet.extent();
            let is_drawn = |at: Offset| {
                let end = at + along;
                at.rows.min(at.cols) >= 0 && end.rows <= extent.rows && end.cols <= extent.cols && test(at, side)
            };
            for first in self.sheet.corners().filter(|&at| is_drawn(at) && !is_drawn(at + -along)) {
                let end = std::iter::successors(Some(first), |&at| is_drawn(at).then_some(at + along)).last();
                data = line(data, [first, end.unwrap_or(first)].map(|at| self.corner(at)));
            }
        }
        data
    }

    pub fn grid(&mut self) {
        let sheet = self.sheet;
        let plain = self.sides(|at, side| sheet.edge(at, side) != Edge::Absent);
        if sheet.lattice == Lattice::Linked {
            self.stroke(plain, "#e6e9ed", 1.0);
            self.fill(sheet.corners().fold(Data::new(), |data, at| circle(data, self.corner(at), 2.0)), INK);
        } else {
            self.stroke(plain, if sheet.is_pencil { "#aab2bb" } else { "#d0d7de" }, 1.0);
        }
    }

    pub fn borders(&mut self) {
        let sheet = self.sheet;
        let [listed, cuts, walls] =
            [Edge::Listed, Edge::Cut, Edge::Wall].map(|edge| self.sides(|at, side| sheet.edge(at, side) == edge));
        self.path(self.cages(), |path| stroked(path, FAINT, 1.0).set("stroke-dasharray", "3 3"));
        self.path(listed, |path| stroked(path, INK, 3.0).set("stroke-dasharray", "2 5"));
        self.path(cuts, |path| stroked(path, PENCIL, 3.0).set("stroke-linecap", "square"));
        self.path(walls, |path| stroked(path, INK, 3.0).set("stroke-linecap", "square"));
    }

    /// A line a little inside the border of each cage.
    fn cages(&self) -> Data {
        const INSET: f32 = 3.5;
        let sheet = self.sheet;
        let is_caged = |at: Offset, side| sheet.is_caged(at, side) || sheet.solid(at + side).is_none();
        let has_cages = sheet.squares.iter().any(|square| square.has(Mark::Cages));
        let squares = sheet.iter().map(|(at, _)| at).filter(|&at| has_cages && sheet.solid(at).is_some());
        let sides =
            squares.flat_map(|at| Offset::SIDES.map(|side| (at, side))).filter(|&(at, side)| is_caged(at, side));
        sides.fold(Data::new(), |data, (at, side)| {
            let end = |along: Offset| {
                // It stops short at a corner of the cage, and reaches on where the cage bends round it.
                let past = if is_caged(at, along) {
                    -INSET
                } else if is_caged(at + along, side) {
                    0.0
                } else {
                    INSET
                };
                self.halfway(self.centre(at), side + along).toward(side, -INSET).toward(along, past)
            };
            line(data, [end(turned(side)), end(-turned(side))])
        })
    }

    pub fn bars(&mut self) {
        for (is_given, colour) in [(true, "#d0d7de"), (false, SLATE)] {
            let half = |data, at, step| line(data, [self.centre(at), self.halfway(self.centre(at), step)]);
            self.stroke(self.steps(Mark::Bar, is_given, half), colour, 26.0);
        }
    }

    pub fn lines(&mut self) {
        for is_given in [false, true] {
            let strands = |is_single: bool| {
                self.all(Mark::Line, is_given, |mut data, at, drawn| {
                    for steps in drawn.steps.chunk_by(PartialEq::eq).filter(|steps| (steps.len() == 1) == is_single) {
                        for strand in 0..steps.len() {
                            let aside = 6.0 * strand as f32 - 3.0 * (steps.len() - 1) as f32;
                            let from = self.node(at).toward(turned(steps[0]), aside);
                            data = line(data, [from, self.halfway(from, steps[0])]);
                        }
                    }
                    data
                })
            };
            for (data, width) in [(strands(true), 4.0), (strands(false), 2.5)] {
                self.stroke(data, ink(is_given), width);
            }
        }
    }

    fn rounds(&self, mark: Mark, is_given: bool) -> Data {
        let figures = self.sheet.iter().filter_map(|(at, square)| Some((at, square.figure()?)));
        let chosen = figures.filter(|(_, figure)| figure.mark == mark && figure.is_given == is_given);
        chosen.fold(Data::new(), |data, (at, _)| circle(data, self.centre(at), RADIUS))
    }

    /// Coins lie under a route, and other circles over a line.
    pub fn coins(&mut self) {
        for is_given in [false, true] {
            self.outline(self.rounds(Mark::Coin, is_given), GOLD.0, GOLD.1, 1.2);
        }
    }

    pub fn figures(&mut self) {
        for is_given in [false, true] {
            let colour = ink(is_given);
            let [circles, discs] = [Mark::Circle, Mark::Disc].map(|mark| self.rounds(mark, is_given));
            self.outline(circles, "white", colour, 1.6);
            self.outline(discs, colour, colour, 1.6);
        }
    }

    pub fn dots(&mut self) {
        for (is_given, inside) in [(false, PENCIL), (true, "white")] {
            let dot = |data, at, step| circle(data, self.halfway(self.node(at), step), 5.0);
            self.outline(self.steps(Mark::Dot, is_given, dot), inside, ink(is_given), 1.6);
        }
    }
}
