//! Excel 97–2003 workbooks: BIFF8 records in a compound file, as [MS-XLS] describes them.
//!
//! The records are read by hand because `calamine` gives no styles for this format, so every wall would vanish.

mod kind;
mod record;
mod styles;

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::rc::Rc;

use gridproof_models::error::{Error, Result};
use gridproof_models::grid::{Address, Area};

use self::kind::*;
use self::record::Record;
use self::styles::Formats;
use super::fault::{damaged, protected};
use super::number;
use super::sheet::{Cell, Sheet, Style};

const BIFF8: usize = 0x0600;
/// The type of a run of records that is a chart.
const CHART: usize = 0x0020;

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let stream = stream(bytes)?;
    let mut rest = &stream[..];
    let globals = Globals::read(&mut rest)?;
    // In the order of the file, so that no byte is read twice whatever the offsets say.
    let mut entries: Vec<_> = globals.sheets.iter().enumerate().collect();
    entries.sort_by_key(|(_, entry)| entry.offset);
    let mut sheets = BTreeMap::new();
    for (number, entry) in entries {
        let from = stream.get(entry.offset..).filter(|from| from.len() <= rest.len());
        rest = from.ok_or_else(|| damaged("a sheet is missing"))?;
        sheets.insert(number, Sheet { name: entry.name.clone(), hidden: entry.hidden, ..globals.sheet(&mut rest)? });
    }
    Ok(sheets.into_values().collect())
}

fn stream(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    if file.exists("EncryptedPackage") {
        return Err(protected());
    }
    let name = ["Workbook", "Book"].into_iter().find(|name| file.is_stream(name)).ok_or_else(unknown_format)?;
    let mut stream = Vec::new();
    file.open_stream(name).and_then(|it| it.take(bytes.len() as u64).read_to_end(&mut stream)).map_err(damaged)?;
    Ok(stream)
}

fn unknown_format() -> Error {
    Error::input("the file is not a workbook of Excel 97 or later").help("save it as .xlsx or .ods")
}

struct SheetEntry {
    offset: usize,
    hidden: bool,
    name: String,
}

/// What stands before the sheets, for them to refer to by number.
#[derive(Default)]
struct Globals {
    sheets: Vec<SheetEntry>,
    styles: Vec<Style>,
    strings: Vec<Rc<str>>,
}

impl Globals {
    fn read(stream: &mut &[u8]) -> Result<Self> {
        let mut first = Record::next(stream)?;
        if first.kind != BOF || first.u16()? != BIFF8 {
            return Err(unknown_format());
        }
        let (mut globals, mut formats) = (Self::default(), Formats::default());
        loop {
            let mut record = Record::next(stream)?;
            match record.kind {
                EOF => break,
                FILE_PASS => return Err(protected()),
                BOUND_SHEET => {
                    let (offset, [state, kind, length]) = (record.u32()?, record.bytes()?);
                    let entry = SheetEntry { offset, hidden: state & 3 != 0, name: record.characters(length.into())? };
                    // A Visual Basic module is listed as a sheet, but has no records.
                    globals.sheets.extend((kind != 6).then_some(entry));
                }
                SST => {
                    // Some writers get the counts wrong, so the strings are read for as long as they last.
                    record.skip(8)?;
                    while !record.data.is_empty() || record.resume() {
                        let Ok(string) = record.string() else { break };
                        globals.strings.push(string.trim().into());
                    }
                }
                _ => formats.read(&mut record)?,
            }
        }
        globals.styles = formats.finish();
        Ok(globals)
    }

    fn style(&self, index: usize) -> Result<Style> {
        self.styles.get(index).copied().ok_or_else(|| damaged("a style is missing"))
    }

    fn sheet(&self, stream: &mut &[u8]) -> Result<Sheet> {
        let mut first = Record::next(stream)?;
        if first.kind != BOF {
            return Err(damaged("a sheet is missing"));
        }
        let is_chart = first.skip(2).and_then(|()| first.u16()).is_ok_and(|kind| kind == CHART);
        let (mut sheet, mut cells, mut latest) = (Sheet::default(), BTreeMap::new(), Address::default());
        let mut depth = 1;
        while depth > 0 {
            let mut record = Record::next(stream)?;
            match record.kind {
                BOF => depth += 1,
                EOF => depth -= 1,
                // A chart has cells of its own, whether it lies on a sheet or is one.
                _ if depth > 1 || is_chart => {}
                COL_INFO => {
                    let (first, last, _width) = (record.u16()?, record.u16()?, record.u16()?);
                    sheet.col_styles.push(first..last + 1, self.style(record.u16()?).unwrap_or_default());
                }
                ROW => {
                    let row = record.u16()?;
                    record.skip(10)?;
                    if record.u16()? & 0x80 != 0 {
                        sheet.row_styles.push(row..row + 1, self.style(record.u16()? & 0xFFF)?);
                    }
                }
                MERGE_CELLS => {
                    for _ in 0..record.u16()? {
                        let (top, row, left, col) = (record.u16()?, record.u16()?, record.u16()?, record.u16()?);
                        sheet.merged.push(Area::spanning(Address { row: top, col: left }, Address { row, col }));
                    }
                }
                MUL_RK | MUL_BLANK => {
                    let (row, first) = (record.u16()?, record.u16()?);
                    let count = record.data.len().saturating_sub(2) / if record.kind == MUL_RK { 6 } else { 2 };
                    for col in first..first + count {
                        cells.insert(Address { row, col }, self.cell(&mut record)?);
                    }
                }
                BLANK | NUMBER | RK | LABEL | RICH_LABEL | LABEL_SST | BOOL_ERR | FORMULA => {
                    latest = Address { row: record.u16()?, col: record.u16()? };
                    cells.insert(latest, self.cell(&mut record)?);
                }
                // The result of the formula before it.
                STRING => {
                    if let Some(cell) = cells.get_mut(&latest) {
                        cell.text = record.string()?.trim().into();
                    }
                }
                _ => {}
            }
        }
        sheet.finish(cells);
        Ok(sheet)
    }

    /// Reads a style and a value.
    fn cell(&self, record: &mut Record) -> Result<Cell> {
        let style = self.style(record.u16()?)?;
        let number = |value| number::text(value, style.date).into();
        let truth = |value| if value == 0 { "FALSE" } else { "TRUE" }.into();
        let text = match record.kind {
            NUMBER => number(f64::from_le_bytes(record.bytes()?)),
            RK | MUL_RK => number(record.packed_number()?),
            LABEL | RICH_LABEL => record.string()?.trim().into(),
            LABEL_SST => self.strings.get(record.u32()?).ok_or_else(|| damaged("a string is missing"))?.clone(),
            BOOL_ERR => match record.bytes()? {
                [value, 0] => truth(value),
                _ => "#error".into(),
            },
            FORMULA => match record.bytes::<8>()? {
                [1, _, value, .., 0xFF, 0xFF] => truth(value),
                [2, .., 0xFF, 0xFF] => "#error".into(),
                [.., 0xFF, 0xFF] => "".into(),
                bytes => number(f64::from_le_bytes(bytes)),
            },
            _ => "".into(),
        };
        Ok(Cell { text, formula: record.kind == FORMULA, style: Some(style) })
    }
}
