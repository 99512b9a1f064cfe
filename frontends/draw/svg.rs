//! A scene as SVG. The `svg` crate escapes every text.

use gridproof_models::grid::{Address, Cell, Offset, Size};
use svg::node::element::path::Data;
use svg::node::element::{Circle, Group, Path, Rectangle, Text};
use svg::{Document, Node};

use super::scene::{Mark, Panel, Scene};

/// The most rows or columns that are drawn.
const MOST: usize = 150;
/// The height of a line of the legend, and the room for the labels.
const LINE: usize = 22;
const MARGIN: usize = 34;
const INK: &str = "#1f2328";
const FAINT: &str = "#6e7781";

/// The strong and the pale colour of a mark. They stay apart for the common kinds of colour blindness.
fn colours(mark: Mark) -> (&'static str, &'static str) {
    const ROUTES: [(&str, &str); 3] = [("#d55e00", "#fbe3d0"), ("#0072b2", "#d5e8f5"), ("#009e73", "#d2f0e6")];
    match mark {
        Mark::Route(index) => ROUTES[index % 3],
        Mark::Won => ("#009e73", "#bfe9da"),
        Mark::Lost => ("#d55e00", "#f9d5bb"),
        Mark::Blast => ("#b08800", "#f7e463"),
        Mark::Differs => ("#a0409a", "#efc9ec"),
    }
}

fn label(text: impl Into<String>, (x, y): (usize, usize), colour: &str) -> Text {
    Text::new(text).set("x", x).set("y", y).set("dy", "0.35em").set("fill", colour)
}

fn block((x, y): (usize, usize), (width, height): (usize, usize), fill: &str) -> Rectangle {
    Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height).set("fill", fill)
}

fn stroke(data: Data, colour: &str, width: f32) -> Path {
    Path::new()
        .set("d", data)
        .set("fill", "none")
        .set("stroke", colour)
        .set("stroke-width", width)
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
}

/// The part of the board that is drawn, and how large a cell is.
#[derive(Clone, Copy)]
struct Frame {
    size: Size,
    shown: Size,
    cell: (usize, usize),
}

impl Frame {
    fn cells(self) -> impl Iterator<Item = Cell> {
        self.shown.cells().map(move |cell| self.shown.position(cell)).map(move |(row, col)| self.size.cell(row, col))
    }

    fn shows(self, cell: Cell) -> bool {
        let (row, col) = self.size.position(cell);
        row < self.shown.rows && col < self.shown.cols
    }

    /// A point of a cell, in halves of it from its top-left corner.
    fn point(self, cell: Cell, (across, down): (usize, usize)) -> (usize, usize) {
        let (row, col) = self.size.position(cell);
        (MARGIN + (2 * col + across) * self.cell.0 / 2, LINE + (2 * row + down) * self.cell.1 / 2)
    }

    /// A line through the centres of `cells`, broken where it leaves the frame.
    fn line(self, data: Data, cells: &[Cell]) -> Data {
        let runs = cells.split(|&cell| !self.shows(cell)).filter(|run| !run.is_empty());
        runs.fold(data, |data, run| {
            run.iter()
                .fold(data.move_to(self.point(run[0], (1, 1))), |data, &cell| data.line_to(self.point(cell, (1, 1))))
        })
    }

    /// The sides of cells that pass `test`.
    fn sides(self, test: impl Fn(Cell, Offset) -> bool) -> Data {
        let ends = [((0, 0), (2, 0)), ((0, 0), (0, 2)), ((2, 0), (2, 2)), ((0, 2), (2, 2))];
        let sides = self
            .cells()
            .flat_map(|cell| Offset::SIDES.into_iter().zip(ends).map(move |(side, ends)| (cell, side, ends)));
        sides.filter(|&(cell, side, _)| test(cell, side)).fold(Data::new(), |data, (cell, _, (from, to))| {
            data.move_to(self.point(cell, from)).line_to(self.point(cell, to))
        })
    }
}

impl Scene<'_> {
    /// The picture. Routes share one board; other solutions get one each.
    pub fn to_svg(&self) -> String {
        let size = self.board().size();
        let mut frame =
            Frame { size, shown: Size { rows: size.rows.min(MOST), cols: size.cols.min(MOST) }, cell: (0, 30) };
        let longest = frame.cells().map(|cell| self.text(&self.panels[0], cell).chars().count()).max().unwrap_or(0);
        frame.cell.0 = (longest * 8 + 6).max(30);
        let mut document = Document::new().set("font-family", "Helvetica, Arial, sans-serif").set("font-size", 13);
        document.append(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
        let (mut top, mut width) = (8, MARGIN + frame.shown.cols * frame.cell.0 + 16);
        for panels in self.panels.chunk_by(|a, b| !a.route.is_empty() && !b.route.is_empty()) {
            document.append(self.sheet(frame, panels).set("transform", format!("translate(0 {top})")));
            top += 2 * LINE + frame.shown.rows * frame.cell.1;
            for (swatch, text) in self.legend(frame, panels) {
                swatch.into_iter().for_each(|(strong, pale)| {
                    document.append(block((MARGIN - 20, top - 7), (14, 14), pale).set("stroke", strong))
                });
                width = width.max(MARGIN + 8 * text.chars().count());
                document.append(label(text, (MARGIN, top), INK));
                top += LINE;
            }
        }
        document.set("viewBox", (0, 0, width, top)).set("width", width).set("height", top).to_string() + "\n"
    }

    fn legend(&self, frame: Frame, panels: &[Panel]) -> Vec<(Option<(&'static str, &'static str)>, String)> {
        let mut lines = Vec::new();
        for panel in panels {
            lines.extend((panel.route.is_empty() && !panel.title.is_empty()).then(|| (None, panel.title.clone())));
            for (mark, _, meaning) in &panel.marks {
                lines.push((
                    Some(colours(*mark)),
                    if let Mark::Route(_) = mark { format!("{}: {meaning}", panel.title) } else { meaning.clone() },
                ));
            }
            lines.extend(
                (!panel.cliques.is_empty())
                    .then(|| (None, format!("the bound: at most one piece on each of {} lines", panel.cliques.len()))),
            );
        }
        lines.extend(
            (frame.shown != frame.size)
                .then(|| (None, format!("the top-left {} of a board of {}", frame.shown, frame.size))),
        );
        lines
    }

    fn sheet(&self, frame: Frame, panels: &[Panel]) -> Group {
        let (mut sheet, origin) = (Group::new().set("text-anchor", "middle"), self.board().area().first);
        for col in 0..frame.shown.cols {
            sheet.append(label(
                Address::letters(origin.col + col),
                (frame.point(frame.size.cell(0, col), (1, 0)).0, LINE / 2),
                FAINT,
            ));
        }
        for row in 0..frame.shown.rows {
            sheet.append(label(
                (origin.row + row + 1).to_string(),
                (MARGIN / 2, frame.point(frame.size.cell(row, 0), (0, 1)).1),
                FAINT,
            ));
        }
        let tint = |cell| {
            panels.iter().rev().find_map(|panel| panel.mark(cell).filter(|mark| !matches!(mark, Mark::Route(_))))
        };
        for cell in frame.cells() {
            let fill =
                tint(cell).map(|mark| colours(mark).1.to_owned()).or(self.fill(cell).map(|rgb| format!("#{rgb:06x}")));
            let fill = if self.is_solid(cell) { Some("#424a53".to_owned()) } else { fill };
            fill.into_iter().for_each(|fill| sheet.append(block(frame.point(cell, (0, 0)), frame.cell, &fill)));
        }
        sheet.append(stroke(frame.sides(|_, side| side > Offset::HERE), "#d0d7de", 1.0));
        for (index, panel) in panels.iter().enumerate() {
            if let Some(&start) = panel.route.first() {
                // Routes are drawn a little apart, so that neither hides the other where they share cells.
                let (colour, shift) = (colours(panel.marks[0].0).0, 8 * index as i32 - 4 * (panels.len() as i32 - 1));
                let mut route =
                    Group::new().set("opacity", 0.45).set("transform", format!("translate({shift} {})", -shift));
                route.append(stroke(frame.line(Data::new(), &panel.route), colour, 7.0));
                let (x, y) = frame.point(start, (1, 1));
                frame
                    .shows(start)
                    .then(|| route.append(Circle::new().set("cx", x).set("cy", y).set("r", 8).set("fill", colour)));
                sheet.append(route);
            }
            if !panel.cliques.is_empty() {
                sheet.append(
                    stroke(
                        panel.cliques.iter().fold(Data::new(), |data, clique| frame.line(data, clique)),
                        "#0072b2",
                        2.0,
                    )
                    .set("opacity", 0.5),
                );
            }
            if let Some(reach) = &panel.reach {
                let is_rim = |cell, side| {
                    reach.contains(cell) && frame.size.step(cell, side).is_none_or(|other| !reach.contains(other))
                };
                sheet.append(stroke(frame.sides(is_rim), colours(Mark::Blast).0, 4.0));
            }
        }
        let listed = frame.sides(|cell, side| side > Offset::HERE && self.is_listed(cell, side));
        if !listed.is_empty() {
            sheet.append(stroke(listed, INK, 3.0).set("stroke-dasharray", "2 5"));
        }
        sheet.append(stroke(frame.sides(|cell, side| self.is_bounded(cell, side)), INK, 3.0));
        for cell in frame.cells() {
            let text = self.text(&panels[0], cell);
            if !text.is_empty() && text != "-" {
                sheet.append(label(text, frame.point(cell, (1, 1)), if self.is_solid(cell) { "white" } else { INK }));
            }
        }
        sheet
    }
}
