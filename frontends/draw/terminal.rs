//! A scene as text. Every mark has brackets of its own, so the picture is complete without colour.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use gridproof_models::error::counted;
use gridproof_models::grid::{Address, Cell, Offset, Size};
use unicode_width::UnicodeWidthStr;

use super::scene::{Mark, Panel, Scene};

/// The most rows, and the most characters across, that are printed.
const ROOM: (usize, usize) = (60, 200);

fn look(mark: Mark) -> (char, char, Style) {
    let (open, close, colour) = match mark {
        Mark::Route(index) => ('[', ']', [AnsiColor::Red, AnsiColor::Blue, AnsiColor::Green][index % 3]),
        Mark::Won => ('[', ']', AnsiColor::Green),
        Mark::Lost => ('(', ')', AnsiColor::Red),
        Mark::Blast => ('*', '*', AnsiColor::Yellow),
        Mark::Differs => ('<', '>', AnsiColor::Magenta),
    };
    (open, close, colour.on_default().bold())
}

impl Scene<'_> {
    /// The picture, with colour codes for a stream that strips them where they are not wanted.
    pub fn to_text(&self) -> String {
        self.panels
            .iter()
            .map(|panel| self.panel_text(panel).expect("a string takes any text"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn panel_text(&self, panel: &Panel) -> Result<String, std::fmt::Error> {
        let (board, size, mut out) = (self.board(), self.board().size(), String::new());
        let letters = |col: usize| Address::letters(board.area().first.col + col);
        let corner =
            |shown: Size| (0..shown.rows).flat_map(move |row| (0..shown.cols).map(move |col| size.cell(row, col)));
        let mut shown = Size { rows: size.rows.min(ROOM.0), cols: size.cols.min(ROOM.1 / 4) };
        let width =
            corner(shown).map(|cell| self.text(panel, cell).width()).fold(letters(shown.cols - 1).len(), usize::max);
        shown.cols = shown.cols.min(ROOM.1 / (width + 3)).max(1);
        if shown != size {
            shown = Size { rows: shown.rows.min(16), cols: shown.cols.min(16) };
        }
        let margin = (board.area().first.row + shown.rows).to_string().len();
        if !panel.title.is_empty() {
            writeln!(out, "{0}{1}{0:#}", Style::new().bold(), panel.title)?;
        }
        let heading: String = (0..shown.cols).map(|col| format!("  {:>width$} ", letters(col))).collect();
        writeln!(out, "{:margin$} {}", "", heading.trim_end())?;
        for row in 0..=shown.rows {
            let rule = self.rule(row, shown.cols, width + 2);
            if !rule.trim_matches([' ', '│']).is_empty() {
                writeln!(out, "{:margin$} {}", "", rule.trim_end())?;
            }
            if row == shown.rows {
                break;
            }
            write!(out, "{:>margin$} │", board.area().first.row + row + 1)?;
            for cell in (0..shown.cols).map(|col| size.cell(row, col)) {
                let filled = if self.fill(cell).is_some() { ('░', '░') } else { (' ', ' ') };
                let (open, close, style) = panel.mark(cell).map_or((filled.0, filled.1, Style::new()), look);
                let text = Some(self.text(panel, cell)).filter(|text| !text.is_empty()).unwrap_or("·".into());
                let wall = self.side(cell, Offset::RIGHT, ['│', '┆']);
                write!(out, "{style}{open}{:pad$}{text}{close}{style:#}{wall}", "", pad = width - text.width())?;
            }
            out.push('\n');
        }
        if shown != size {
            writeln!(
                out,
                "the top-left {shown} of a board of {size} with {}; --svg draws more",
                counted(board.walls().count(), "wall")
            )?;
        }
        for (mark, _, meaning) in &panel.marks {
            let (open, close, style) = look(*mark);
            writeln!(out, "{style}{open} {close}{style:#} {meaning}")?;
        }
        let names = |cells: &[Cell], between: &str| {
            cells.iter().map(|&cell| board.name(cell)).collect::<Vec<_>>().join(between)
        };
        // Marks alone do not show the order of a route that leaps or turns back.
        let is_plain =
            panel.route.is_sorted() && panel.route.array_windows().all(|&[a, b]| size.sides(a).any(|side| side == b));
        if !is_plain && panel.route.len() <= 100 {
            writeln!(out, "    {}", names(&panel.route, " "))?;
        }
        if !panel.cliques.is_empty() {
            let ends = |clique: &Vec<Cell>| {
                if clique.len() == 2 {
                    names(clique, "–")
                } else {
                    names(&[clique[0], clique[clique.len() - 1]], "…")
                }
            };
            let listed: Vec<String> = panel.cliques.iter().take(24).map(ends).collect();
            let more = if panel.cliques.len() > listed.len() {
                format!(" and {} more", panel.cliques.len() - listed.len())
            } else {
                String::new()
            };
            writeln!(out, "the bound: each of these holds at most one piece: {}{more}", listed.join(" "))?;
        }
        Ok(out)
    }

    /// What is drawn on one side of a cell: the first line for a wall, and the second for a listed edge.
    fn side(&self, cell: Cell, side: Offset, [solid, dashed]: [char; 2]) -> char {
        match (self.is_bounded(cell, side), self.is_listed(cell, side)) {
            (true, _) => solid,
            (false, true) => dashed,
            (false, false) => ' ',
        }
    }

    /// The line above `row`: its walls, and where they meet those between columns.
    fn rule(&self, row: usize, cols: usize, width: usize) -> String {
        let size = self.board().size();
        let across =
            |col: usize| col < size.cols && (row == size.rows || self.is_bounded(size.cell(row, col), Offset::UP));
        let upright = |row: usize, col: usize| {
            row < size.rows && (col == size.cols || self.is_bounded(size.cell(row, col), Offset::LEFT))
        };
        let joint = |col: usize| {
            let arms = [upright(row.wrapping_sub(1), col), upright(row, col), across(col.wrapping_sub(1)), across(col)];
            " │││─┘┐┤─└┌├─┴┬┼"
                .chars()
                .nth(arms.iter().rev().fold(0, |index, &arm| index * 2 + usize::from(arm)))
                .unwrap_or(' ')
        };
        let line =
            |col| if row == size.rows { '─' } else { self.side(size.cell(row, col), Offset::UP, ['─', '┄']) };
        (0..cols)
            .map(|col| format!("{}{}", joint(col), line(col).to_string().repeat(width)))
            .chain([joint(cols).to_string()])
            .collect()
    }
}
