//! Reads a puzzle's table, with its walls and fills, out of an .xlsx, .xls or .ods workbook.
//!
//! Each format has a reader that gives sparse [`Sheet`]s; everything after that knows no format.

mod block;
mod colour;
mod find;
mod number;
mod ods;
mod package;
mod sheet;
#[cfg(test)]
mod tests;
mod xls;
mod xlsx;
mod xml;

use std::fmt::Display;

use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::{Address, Area, Offset, Size};
use gridproof_models::limits;

use package::Package;
use sheet::{Line, Sheet, Style};

/// Cells that are looked at one by one. A workbook within [`limits::WORKBOOK_BYTES`] has more only by repeating them.
const CELLS: usize = 5_000_000;

/// Which borders are walls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Borders {
    /// Medium borders and heavier ones.
    #[default]
    Thick,
    /// Thin borders too, but not hair lines.
    Thin,
    /// No border is a wall.
    None,
}

impl Borders {
    fn is_wall(self, line: Line) -> bool {
        match self {
            Self::Thick => line >= Line::Thick,
            Self::Thin => line >= Line::Thin,
            Self::None => false,
        }
    }
}

/// What the user and the puzzle say about the table to read.
pub(crate) struct Choice<'a> {
    /// A sheet's name, or its number from 1.
    pub sheet: Option<&'a str>,
    pub range: Option<Area>,
    pub borders: Borders,
    /// Whether a cell's trimmed, non-empty text is a token of this puzzle's grid.
    pub is_token: &'a dyn Fn(&str) -> bool,
}

/// One cell of a table.
#[derive(Debug)]
pub(crate) struct Entry {
    /// Trimmed, and empty if the cell is blank. Only an exact whole number reads as an integer.
    pub text: String,
    /// `0xRRGGBB`. White is no fill.
    pub fill: Option<u32>,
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
            [b'<', ..] => memchr::memmem::find(head, b"<office:document").map(|_| Self::FlatXml),
            _ => None,
        }
    }

    fn sheets(self, bytes: &[u8]) -> Result<Vec<Sheet>> {
        package::within_limit(bytes.len())?;
        match self {
            Self::Compound => xls::read(bytes),
            Self::FlatXml => ods::read_flat(str::from_utf8(bytes).map_err(damaged)?),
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
    let count = |line| edges().filter(|edge| edge.2 == line).count();
    if choice.borders == Borders::Thick && count(Line::Thin) > 0 && count(Line::None) + count(Line::Hair) > 0 {
        notes.push("thin borders on some edges were not taken as walls; `--borders thin` takes them".into());
    }
    if !walls.is_empty() && walls.len() == edges().count() {
        notes.push("every inner edge is a wall; if the borders are only a grid, use `--borders none`".into());
    }

    // One long string can be shared by every cell.
    package::within_limit(area.addresses().fold(0, |bytes, at| bytes.saturating_add(sheet.text(at).len())))?;
    let entry = |(at, style): (Address, &Style)| Entry {
        text: sheet.text(at).to_owned(),
        fill: style.fill.filter(|&fill| fill != colour::WHITE),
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

fn damaged(cause: impl Display) -> Error {
    Error::input(format!("the workbook is damaged or cut short: {cause}"))
        .help("download it again, or open it in a spreadsheet program and save it anew")
}

fn protected() -> Error {
    Error::input("the workbook is protected by a password").help("save a copy without the password")
}
