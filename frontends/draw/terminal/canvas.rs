//! Styled characters in rows and columns, to be written in any order.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::UnicodeWidthChar;

/// What one column of a line holds: nothing, if the character before it is wide.
type Glyph = (String, Style);

#[derive(Default)]
pub(super) struct Canvas {
    lines: Vec<Vec<Glyph>>,
}

impl Canvas {
    /// Writes `text` rightwards from a line and a column, over what is there. What is left of the canvas is lost.
    pub fn put(&mut self, (line, mut col): (i32, i32), text: &str, style: Style) {
        let Ok(line) = usize::try_from(line) else { return };
        self.lines.resize_with(self.lines.len().max(line + 1), Vec::new);
        let (line, mut last) = (&mut self.lines[line], None::<usize>);
        for letter in text.chars() {
            let width = letter.width().unwrap_or(0);
            if let Ok(col) = usize::try_from(col).map(|col| col..col + width) {
                line.resize(line.len().max(col.end), (" ".into(), Style::new()));
                line[col.clone()].fill((String::new(), style));
                last = col.clone().next().or(last);
                last.into_iter().for_each(|last| line[last].0.push(letter));
            }
            col += width as i32;
        }
    }

    /// Each line, with its colour codes and without the spaces at its end.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| {
            let end = line.iter().rposition(|glyph| glyph.0 != " ").map_or(0, |last| last + 1);
            line[..end].chunk_by(|a, b| a.1 == b.1).fold(String::new(), |mut out, run| {
                let (style, text) = (run[0].1, run.iter().map(|glyph| &*glyph.0).collect::<String>());
                write!(out, "{style}{text}{style:#}").expect("a string takes any text");
                out
            })
        })
    }
}
