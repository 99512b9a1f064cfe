//! What is written on a sheet: texts, the symbols among them, arrows, and the clues that are in no square.

use gridproof_models::grid::Offset;
use gridproof_models::play::Drawn;
use gridproof_models::rules::drawing::Mark;
use svg::Node;
use svg::node::element::path::Data;

use super::outlines::{Point, arrow, circle, line, polygon, rays, star, turned};
use super::page::{CLUE, GOLD, INK, Page, SIDE, ink, label};
use crate::draw::sheet::{Lattice, Square};

/// Whether what is written on a square must be white.
fn is_dark(square: &Square) -> bool {
    match square.figure().map(|figure| figure.mark) {
        Some(figure) => figure == Mark::Disc,
        None => square.is_dark() || square.marks.iter().any(|drawn| drawn.mark == Mark::Bar && !drawn.is_given),
    }
}

/// The size at which `text` is at most `room` wide, up to `most`.
fn fitted(text: &str, room: f32, most: f32) -> f32 {
    (room / 0.6 / text.chars().count() as f32).clamp(4.0, most)
}

impl Page<'_> {
    /// The texts and arrows of all squares. Where some have a note in the corner, the texts make way, and stay in line.
    pub fn texts(&mut self) {
        let has_notes = self.sheet.squares.iter().any(|square| square.has(Mark::Corner));
        for (at, square) in self.sheet.iter() {
            self.inscribe(at, square, if has_notes && square.figure().is_none() { 3.5 } else { 0.0 });
        }
    }

    fn inscribe(&mut self, at: Offset, square: &Square, lower: f32) {
        let colour = |drawn: &Drawn| if is_dark(square) { "white" } else { ink(drawn.is_given) };
        let (mut centre, mut room) = (self.centre(at), if square.figure().is_some() { 23.0 } else { self.width - 6.0 });
        let text = square.get(Mark::Text).filter(|text| text.text != " " && !self.symbol(at, &text.text, colour(text)));
        if let Some(arrows) = square.get(Mark::Arrow) {
            // Beside a text, an arrow that lies flat goes above it, and any other to its right.
            let aside = if arrows.steps[0].rows == 0 { Offset::UP } else { Offset::RIGHT };
            let (middle, reach) = if text.is_some() { (centre.toward(aside, 10.5), 9.0) } else { (centre, 11.0) };
            let steps = arrows.steps.iter().filter(|&&step| step != Offset::HERE);
            let data = steps.fold(Data::new(), |data, &step| arrow(data, middle, step, reach));
            self.outline(data, colour(arrows), colour(arrows), 1.5);
            (centre, room) = (centre.toward(aside, -4.0), 22.0);
        }
        if let Some(text) = text {
            let is_crossed = square.has(Mark::Line) && self.sheet.lattice == Lattice::Squares;
            if is_crossed && square.figure().is_none() && !is_dark(square) {
                self.outline(circle(Data::new(), centre, 11.5), "white", colour(text), 1.6);
                room = 19.0;
            }
            let size = fitted(&text.text, room, self.usual_size(&text.text, room));
            let written = if text.text == "-" { "−" } else { &text.text };
            self.write(written, centre.toward(Offset::DOWN, if is_crossed { 0.0 } else { lower }), colour(text), size);
        }
        if let Some(note) = square.get(Mark::Corner) {
            let place = Point(self.corner(at).0 + 4.0, self.corner(at).1 + 8.5);
            let (colour, halo) = if square.is_dark() { ("white", "none") } else { (ink(note.is_given), "white") };
            let note =
                label(&note.text, place, colour, fitted(&note.text, SIDE - 6.0, 11.0)).set("text-anchor", "start");
            self.group.append(note.set("stroke", halo).set("stroke-width", 2.5).set("paint-order", "stroke"));
        }
    }

    fn usual_size(&self, text: &str, room: f32) -> f32 {
        // Chess pieces and other pictures come after the letters in Unicode.
        let is_picture = text.chars().all(|letter| matches!(letter, '\u{2190}'..'\u{2c00}' | '\u{1f000}'..));
        match (is_picture, self.sheet.is_pencil) {
            (false, false) => 14.0,
            _ if room < 24.0 => 17.0,
            (false, true) => 20.0,
            (true, _) => 26.0,
        }
    }

    /// Draws `text` if it is a symbol that has an outline, which looks the same in every font. Returns whether it is.
    fn symbol(&mut self, at: Offset, text: &str, colour: &str) -> bool {
        let (centre, new) = (self.centre(at), Data::new);
        let reach = |steps: [Offset; 3]| steps.map(|step| self.halfway(centre, step));
        let diagonal = |step: Offset| line(new(), reach([step, Offset::HERE, -step]));
        let halves = [("◤", -1, -1), ("◥", -1, 1), ("◣", 1, -1), ("◢", 1, 1)];
        match text {
            "★" => self.fill(star(new(), centre, 14.0), colour),
            "☼" => {
                self.outline(circle(new(), centre, 7.5), GOLD.0, GOLD.1, 1.6);
                self.stroke(rays(new(), centre, [11.0, 14.5]), GOLD.1, 1.8);
            }
            "/" => self.stroke(diagonal(Offset::new(-1, 1)), colour, 3.0),
            "\\" => self.stroke(diagonal(Offset::new(1, 1)), colour, 3.0),
            _ if let Some(&(_, rows, cols)) = halves.iter().find(|half| half.0 == text) => {
                let step = Offset::new(rows, cols);
                self.fill(polygon(new(), reach([-turned(step), step, turned(step)])), colour);
            }
            _ if let Some((below, above)) = text.split_once('\\') => {
                self.stroke(diagonal(Offset::new(1, 1)), colour, 1.0);
                for (text, step) in [(below, Offset::new(1, -1)), (above, Offset::new(-1, 1))] {
                    self.write(text, centre.toward(step, 7.5), colour, fitted(text, 16.0, 13.0));
                }
            }
            _ => return false,
        }
        true
    }

    /// The clues on the points of the grid, and outside its frame.
    pub fn clues(&mut self) {
        let (sheet, extent) = (self.sheet, self.sheet.extent());
        let discs = sheet.points.iter().fold(Data::new(), |data, &(at, _)| circle(data, self.corner(at), 10.0));
        self.outline(discs, "white", INK, 1.4);
        for (at, text) in &sheet.points {
            self.write(text, self.corner(*at), INK, fitted(text, 15.0, 14.0));
        }
        for (at, text) in &sheet.outside {
            let inside = Offset::new(at.rows.clamp(0, extent.rows - 1), at.cols.clamp(0, extent.cols - 1));
            let (way, depth) = (*at + -inside).straight().unwrap_or((Offset::HERE, 0));
            let place = self.halfway(self.centre(inside), way).toward(way, CLUE * (depth as f32 - 0.4));
            self.write(text, place, INK, fitted(text, CLUE - 3.0, 17.0));
        }
    }
}
