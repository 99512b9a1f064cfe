//! Reads a puzzle's table, with its walls and fills, out of an .xlsx, .xls or .ods workbook.
//!
//! Each format has a reader that gives sparse [`Sheet`]s; everything after that knows no format.

mod block;
mod choice;
mod colour;
mod fault;
mod find;
mod markup;
mod number;
mod ods;
mod package;
mod sheet;
#[cfg(test)]
mod tests;
mod theme;
mod xls;
mod xlsx;
mod xml;

use std::collections::BTreeSet;

use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::{Address, Area, Offset, Size};
use gridproof_models::limits;

pub use choice::Borders;
pub(crate) use choice::{Choice, Course};
pub(crate) use colour::Fill;
use fault::damaged;
use package::Package;
use sheet::{CELLS, Line, Sheet, Style};

/// One cell of a table.
#[derive(Debug)]
pub(crate) struct Entry {
    /// Trimmed, and empty if the cell is blank. Only an exact whole number reads as an integer.
    pub text: String,
    /// White is no fill.
    pub fill: Option<Fill>,
}

/// A rectangle of a sheet, as it was read.
#[derive(Debug)]
pub(crate) struct Table {
    pub sheet: String,
    pub area: Area,
    /// The cells of `area` in reading order.
    pub entries: Vec<Entry>,
    /// The inner walls, each once, to the right of a cell or below it.
    pub walls: Vec<(Address, Offset)>,
    /// The numbers and tokens of a short row just above the table, which may be the puzzle's header.
    pub heading: Vec<String>,
    /// What the user should be told about the reading.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
enum Container {
    Zip,
    Compound,
    FlatXml,
}

impl Container {
    fn of(bytes: &[u8]) -> Option<Self> {
        let head = &bytes[..bytes.len().min(8192)];
        match head {
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Some(Self::Compound),
            _ => {
                let (text, ..) = encoding_rs::UTF_8.decode(head);
                (text.trim_start().starts_with('<') && text.contains("<office:document")).then_some(Self::FlatXml)
            }
        }
    }

    fn sheets(self, bytes: &[u8]) -> Result<Vec<Sheet>> {
        package::within_limit(bytes.len())?;
        match self {
            Self::Compound => xls::read(bytes),
            Self::FlatXml => ods::read_flat(&xml::decode(bytes)?),
            Self::Zip => match Package::open(bytes)? {
                package if package.has("mimetype") || package.has("content.xml") => ods::read(package),
                package => xlsx::read(package),
            },
        }
    }
}

/// Whether `bytes` begin as a workbook does.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    Container::of(bytes).is_some()
}

/// Reads the table that `choice` names, or else the one that the workbook plainly holds.
pub(crate) fn table(bytes: &[u8], choice: &Choice) -> Result<Table> {
    let container = Container::of(bytes).ok_or_else(|| damaged("it is not .xlsx, .xls or .ods"))?;
    // `zip` and `cfb` do not promise never to panic on a damaged file.
    let sheets =
        std::panic::catch_unwind(|| container.sheets(bytes)).map_err(|_| damaged("it cannot be unpacked"))??;
    if sheets.is_empty() {
        return Err(damaged("it has no sheets"));
    }
    let find::Found { sheet, area, heading, mut notes } = find::find(&sheets, choice)?;
    let size = Size::checked(area.rows() as i64, area.cols() as i64)?;
    limits::within(size.area(), CELLS, "cells in a spreadsheet's table")?;

    let mut styles: Vec<Style> = area.addresses().map(|at| sheet.style(at)).collect();
    merge(sheet, area, &mut styles)?;
    let edges = || inner_edges(area, &styles);
    let walls: Vec<_> =
        edges().filter(|&(.., line)| choice.borders.is_wall(line)).map(|(at, to, _)| (at, to)).collect();
    notes.extend(border_notes(edges().map(|(.., line)| line), choice.borders));

    // One long string can be shared by every cell.
    package::within_limit(area.addresses().fold(0, |bytes, at| bytes.saturating_add(sheet.text(at).len())))?;
    let entry = |(at, style): (Address, &Style)| Entry {
        text: sheet.text(at).to_owned(),
        fill: style.fill.filter(|fill| !fill.is_white()),
    };
    let entries = area.addresses().zip(&styles).map(entry).collect();
    Ok(Table { sheet: sheet.name.clone(), area, entries, walls, heading, notes })
}

/// Every edge between two cells of `area`, with the heavier of the borders that they draw on it.
fn inner_edges(area: Area, styles: &[Style]) -> impl Iterator<Item = (Address, Offset, Line)> {
    area.addresses().zip(styles).enumerate().flat_map(move |(index, (at, style))| {
        let right = (at.col < area.last.col).then(|| (at, Offset::RIGHT, style.right.max(styles[index + 1].left)));
        let below = || (at, Offset::DOWN, style.bottom.max(styles[index + area.cols()].top));
        right.into_iter().chain((at.row < area.last.row).then(below))
    })
}

/// Where the `lines` on the inner edges may not mean what `borders` takes them for.
fn border_notes(lines: impl Iterator<Item = Line>, borders: Borders) -> impl Iterator<Item = String> {
    let lines: BTreeSet<Line> = lines.collect();
    // A weight that no edge falls below is a grid, and not walls.
    let stands_out = |line| lines.contains(&line) && lines.first() != Some(&line);
    let notes = [
        (
            borders == Borders::Thick && stands_out(Line::Thin),
            "thin borders on some edges were not taken as walls; `--borders thin` takes them",
        ),
        (
            borders != Borders::None && stands_out(Line::Hair),
            "hair lines on some edges were not taken as walls; if they are, draw them thicker or add them with `--wall`",
        ),
        (
            lines.first().is_some_and(|&lightest| borders.is_wall(lightest)),
            "every inner edge is a wall; if the borders are only a grid, use `--borders none`",
        ),
    ];
    notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.to_owned())
}

/// Makes each blank merged box in `area` look as it does on screen, and refuses one that holds a value.
fn merge(sheet: &Sheet, area: Area, styles: &mut [Style]) -> Result<()> {
    let mut covered = 0;
    for &merged in &sheet.merged {
        let Some(shared) = block::overlap(merged, area).filter(|_| merged.first != merged.last) else { continue };
        covered += block::cells(shared);
        if covered > styles.len() {
            return Err(damaged("its merged cells overlap"));
        }
        if shared.addresses().chain([merged.first]).any(|at| !sheet.text(at).is_empty()) {
            let message = format!("the cells {merged} of sheet {} are merged inside the table", quoted(&sheet.name));
            return Err(Error::input(message).help("unmerge them, or leave them out with `--range`"));
        }
        let whole = sheet.style(merged.first);
        let rim = |outer: bool, own: Line, whole: Line| if outer { own.max(whole) } else { Line::None };
        for at in shared.addresses() {
            let own = &mut styles[(at.row - area.first.row) * area.cols() + at.col - area.first.col];
            *own = Style {
                left: rim(at.col == merged.first.col, own.left, whole.left),
                right: rim(at.col == merged.last.col, own.right, whole.right),
                top: rim(at.row == merged.first.row, own.top, whole.top),
                bottom: rim(at.row == merged.last.row, own.bottom, whole.bottom),
                ..whole
            };
        }
    }
    Ok(())
}
