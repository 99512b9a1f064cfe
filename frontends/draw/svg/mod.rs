//! A scene as SVG. The `svg` crate escapes every text.

mod marks;
mod outlines;
mod page;
mod writing;

use gridproof_models::grid::{Address, Cell, Offset, Size};
use gridproof_models::rules::drawing::Mark;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path, Rectangle};
use svg::{Document, Node};

use self::outlines::{Point, circle, head, line, rectangle};
use self::page::{CLUE, FAINT, INK, Page, SIDE, SLATE, label, stroked};
use super::scene::{Highlight, Panel, Scene};
use super::sheet::{Lattice, Sheet};

/// The most that is drawn of a board.
const MOST: Size = Size { rows: 150, cols: 150 };
/// The height of a line of the legend, and the white round a sheet.
const LINE: f32 = 22.0;
const MARGIN: f32 = 14.0;

/// The strong and the pale colour of a highlight. They stay apart for the common kinds of colour blindness.
fn colours(highlight: Highlight) -> (&'static str, &'static str) {
    const ROUTES: [(&str, &str); 3] = [("#d55e00", "#fbe3d0"), ("#0072b2", "#d5e8f5"), ("#009e73", "#d2f0e6")];
    match highlight {
        Highlight::Route(index) => ROUTES[index % 3],
        Highlight::Won => ("#009e73", "#bfe9da"),
        Highlight::Lost => ("#d55e00", "#f9d5bb"),
        Highlight::Blast => ("#6f42c1", "#d9c8f7"),
        Highlight::Differs => ("#c2299f", "#efc9ec"),
    }
}

impl Scene<'_> {
    /// The picture. Routes share one board; other solutions get one each.
    pub fn to_svg(&self) -> String {
        let mut document = Document::new()
            .set("font-family", "Helvetica, Arial, sans-serif")
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round")
            .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
        let Point(mut width, mut top) = Point(0.0, 0.0);
        for panels in self.panels.chunk_by(|a, b| !a.route.is_empty() && !b.route.is_empty()) {
            let sheet = self.sheet(&panels[0], MOST);
            let (group, end) = self.page(&sheet, panels, top);
            document.append(group);
            (width, top) = (width.max(end.0), end.1);
            for (swatch, text) in self.legend(&sheet, panels) {
                let start = Point(MARGIN + if swatch.is_some() { 20.0 } else { 0.0 }, top + 4.0);
                if let Some((strong, pale)) = swatch {
                    let square = rectangle(Data::new(), Point(MARGIN, top - 3.0), Point(MARGIN + 14.0, top + 11.0));
                    document.append(stroked(Path::new().set("d", square), strong, 1.0).set("fill", pale));
                }
                document.append(label(&text, start, INK, 13.0));
                (width, top) = (width.max(start.0 + 7.5 * text.chars().count() as f32), top + LINE);
            }
        }
        let (width, height) = (width.ceil(), top.ceil());
        document.set("viewBox", (0, 0, width, height)).set("width", width).set("height", height).to_string() + "\n"
    }

    /// Whether the picture is one puzzle filled in, which needs no title and no names for its cells.
    fn speaks_for_itself(&self, sheet: &Sheet) -> bool {
        sheet.is_pencil && matches!(&self.panels[..], [only] if only.is_plain())
    }

    fn legend(&self, sheet: &Sheet, panels: &[Panel]) -> Vec<(Option<(&'static str, &'static str)>, String)> {
        let mut lines = Vec::new();
        for panel in panels.iter().filter(|_| !self.speaks_for_itself(sheet)) {
            lines.extend((panel.route.is_empty() && !panel.title.is_empty()).then(|| (None, panel.title.clone())));
            for (highlight, _, meaning) in &panel.highlights {
                let title = if panel.route.is_empty() { String::new() } else { format!("{}: ", panel.title) };
                lines.push((Some(colours(*highlight)), title + meaning));
            }
            let bound = format!("the bound: at most one piece on each of {} lines", panel.cliques.len());
            lines.extend((!panel.cliques.is_empty()).then_some((None, bound)));
        }
        let part = format!("the top-left {} of a board of {}", sheet.size, sheet.whole);
        lines.extend((sheet.size != sheet.whole).then_some((None, part)));
        lines.extend(sheet.remark.clone().map(|remark| (None, remark)));
        lines
    }

    /// A sheet with `panels` on it, from the height `top` down; and where it ends.
    fn page(&self, sheet: &Sheet, panels: &[Panel], top: f32) -> (Group, Point) {
        let ([before, after], has_names) = (sheet.margins(), !self.speaks_for_itself(sheet));
        let start = if has_names { Point(2.5 * MARGIN, top + 2.0 * MARGIN) } else { Point(MARGIN, top + MARGIN) };
        let longest = sheet.squares.iter().map(|square| square.text(Mark::Text).chars().count()).max().unwrap_or(0);
        let width = if sheet.is_pencil { SIDE } else { SIDE.max(8.0 * longest as f32 + 6.0) };
        let group = Group::new().set("text-anchor", "middle");
        let page = &mut Page { sheet, origin: start.toward(before, CLUE), width, group };
        if has_names {
            page.names(self.board().area().first, start);
        }
        page.ground(Mark::Tint, ["#d8dde3"; 2]);
        page.fills();
        page.ground(Mark::Shade, ["#767f8a", SLATE]);
        page.ground(Mark::Black, [INK, "#2b3648"]);
        panels.iter().for_each(|panel| page.tints(panel));
        page.grid();
        page.bars();
        page.coins();
        panels.iter().enumerate().for_each(|(index, panel)| page.evidence(panel, index, panels.len()));
        page.borders();
        page.lines();
        page.figures();
        page.texts();
        page.dots();
        page.clues();
        panels.iter().for_each(|panel| page.differences(panel));
        let end = page.corner(sheet.extent()).toward(after, CLUE).toward(Offset::new(1, 1), MARGIN);
        (std::mem::take(&mut page.group), end)
    }
}

impl Page<'_> {
    /// The letters of the columns and the numbers of the rows, before `start`.
    fn names(&mut self, first: Address, start: Point) {
        let is_linked = self.sheet.lattice == Lattice::Linked;
        let count = self.sheet.extent() + Offset::new(is_linked.into(), is_linked.into());
        let place = |page: &Self, at| if is_linked { page.corner(at) } else { page.centre(at) };
        for col in 0..count.cols {
            let at = Point(place(self, Offset::new(0, col)).0, start.1 - 16.0);
            self.write(&Address::letters(first.col + col as usize), at, FAINT, 12.0);
        }
        for row in 0..count.rows {
            let at = Point(start.0 - 19.0, place(self, Offset::new(row, 0)).1);
            self.write(&(first.row + row as usize + 1).to_string(), at, FAINT, 12.0);
        }
    }

    fn fills(&mut self) {
        let mut filled: Vec<_> = self.sheet.iter().filter_map(|(at, square)| Some((square.fill?, at))).collect();
        filled.sort_unstable();
        for alike in filled.chunk_by(|a, b| a.0 == b.0) {
            let data = alike.iter().fold(Data::new(), |data, &(_, at)| self.block(data, at));
            self.fill(data, &format!("#{:06x}", alike[0].0));
        }
    }

    /// The places that `panel` gives this highlight.
    fn highlighted(&self, panel: &Panel, highlight: Highlight) -> Vec<Offset> {
        let places = self.sheet.iter().map(|(at, _)| at);
        places.filter(|&at| panel.highlight(self.sheet.cell(at)) == Some(highlight)).collect()
    }

    fn tints(&mut self, panel: &Panel) {
        for highlight in [Highlight::Won, Highlight::Lost, Highlight::Blast] {
            let is_light = |at: &Offset| self.sheet.get(*at).is_some_and(|square| !square.is_dark());
            let places = self.highlighted(panel, highlight).into_iter().filter(is_light);
            self.fill(places.fold(Data::new(), |data, at| self.block(data, at)), colours(highlight).1);
        }
    }

    fn differences(&mut self, panel: &Panel) {
        let frame = |data, at| match self.sheet.lattice {
            Lattice::Linked => circle(data, self.corner(at), 7.0),
            _ => {
                let one = Offset::new(1, 1);
                rectangle(data, self.corner(at).toward(one, 3.0), self.corner(at + one).toward(one, -3.0))
            }
        };
        let data = self.highlighted(panel, Highlight::Differs).into_iter().fold(Data::new(), frame);
        self.stroke(data, colours(Highlight::Differs).0, 2.0);
    }

    /// A line through `cells`, broken where it leaves the sheet.
    fn through(&self, data: Data, cells: &[Cell]) -> Data {
        let nodes = |run: &[Cell]| -> Vec<Point> {
            run.first().into_iter().chain(run).filter_map(|&cell| Some(self.node(self.sheet.place(cell)?))).collect()
        };
        cells.split(|&cell| self.sheet.place(cell).is_none()).map(nodes).fold(data, line)
    }

    /// The route, the cliques and the first blast of a panel, which has this place among `count` on the sheet.
    fn evidence(&mut self, panel: &Panel, index: usize, count: usize) {
        let sheet = self.sheet;
        if let (Some(&start), Some((highlight, ..))) = (panel.route.first(), panel.highlights.first()) {
            // Routes are drawn a little apart, so that neither hides the other where they share cells.
            let (colour, shift) = (colours(*highlight).0, 8 * index as i32 - 4 * (count as i32 - 1));
            let route = Group::new().set("opacity", 0.6).set("transform", format!("translate({shift} {})", -shift));
            let page = std::mem::replace(&mut self.group, route);
            self.stroke(self.through(Data::new(), &panel.route), colour, 7.0);
            self.fill(
                sheet.place(start).into_iter().fold(Data::new(), |data, at| circle(data, self.node(at), 8.0)),
                colour,
            );
            if let [.., from, to] = panel.route[..]
                && let Some(at) = sheet.place(to).filter(|_| from != to)
            {
                self.fill(head(Data::new(), self.node(at), sheet.whole.offset(from, to), 13.0, 20.0), colour);
            }
            self.group = page.add(std::mem::take(&mut self.group));
        }
        let cliques = panel.cliques.iter().fold(Data::new(), |data, clique| self.through(data, clique));
        self.path(cliques, |path| stroked(path, "#0072b2", 2.0).set("opacity", 0.5));
        if let Some(reach) = &panel.reach {
            let is_reached = |at| sheet.whole.step(Cell::new(0), at).is_some_and(|cell| reach.contains(cell));
            self.stroke(
                self.sides(|at, side| is_reached(at) != is_reached(at + side)),
                colours(Highlight::Blast).0,
                7.0,
            );
        }
    }
}
