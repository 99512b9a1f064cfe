//! A scene as text. Every mark has characters of its own, so the picture is complete without colour.

mod canvas;
mod glyphs;
mod grid;

use anstyle::Style;
use gridproof_models::error::counted;
use gridproof_models::grid::{Cell, Size};

use self::glyphs::look;
use self::grid::Grid;
use super::scene::{Panel, Scene};

/// The most that is printed of a board, and the most characters across.
const MOST: Size = Size { rows: 60, cols: 50 };
const ROOM: usize = 200;

impl Scene<'_> {
    /// The picture, with colour codes for a stream that strips them where they are not wanted.
    pub fn to_text(&self) -> String {
        self.panels.iter().map(|panel| self.lines(panel).join("\n") + "\n").collect::<Vec<_>>().join("\n")
    }

    fn lines(&self, panel: &Panel) -> Vec<String> {
        let (board, mut sheet) = (self.board(), self.sheet(panel, MOST));
        let fit = (ROOM / Grid::new(&sheet, panel, board.area().first).pitch()).max(1);
        if sheet.size != sheet.whole || sheet.size.cols > fit {
            sheet = self.sheet(panel, Size { rows: 16, cols: fit.min(16) });
        }
        let grid = Grid::new(&sheet, panel, board.area().first);
        let mut lines =
            Vec::from_iter((!panel.title.is_empty()).then(|| format!("{0}{1}{0:#}", Style::new().bold(), panel.title)));
        lines.extend(grid.draw().lines());
        if sheet.size != sheet.whole {
            let walls = counted(board.walls().count(), "wall");
            lines.push(format!(
                "the top-left {} of a board of {} with {walls}; --svg draws more",
                sheet.size, sheet.whole
            ));
        }
        lines.extend(grid.brackets_givens.then(|| "[ ] given".into()));
        for (highlight, _, meaning) in &panel.highlights {
            let (open, close, style) = look(*highlight);
            lines.push(format!("{style}{open} {close}{style:#} {meaning}"));
        }
        lines
            .extend([self.order(&panel.route), self.bound(&panel.cliques), sheet.remark.clone()].into_iter().flatten());
        lines
    }

    fn names(&self, cells: &[Cell], between: &str) -> String {
        cells.iter().map(|&cell| self.board().name(cell)).collect::<Vec<_>>().join(between)
    }

    /// Brackets alone do not show the order of a route that leaps or turns back.
    fn order(&self, route: &[Cell]) -> Option<String> {
        let is_step = |&[a, b]: &[Cell; 2]| self.board().size().sides(a).any(|side| side == b);
        let is_plain = route.is_sorted() && route.array_windows().all(is_step);
        (!is_plain && route.len() <= 100).then(|| format!("    {}", self.names(route, " ")))
    }

    fn bound(&self, cliques: &[Vec<Cell>]) -> Option<String> {
        let ends = |clique: &Vec<Cell>| match clique[..] {
            [_, _] => self.names(clique, "–"),
            _ => self.names(&[clique[0], clique[clique.len() - 1]], "…"),
        };
        let mut listed: Vec<String> = cliques.iter().take(24).map(ends).collect();
        listed.extend((cliques.len() > listed.len()).then(|| format!("and {} more", cliques.len() - listed.len())));
        (!listed.is_empty()).then(|| format!("the bound: each of these holds at most one piece: {}", listed.join(" ")))
    }
}
