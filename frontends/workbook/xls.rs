//! Excel 97–2003 workbooks: BIFF8 records in a compound file, as [MS-XLS] describes them.
//!
//! The records are read by hand because `calamine` gives no styles for this format, so every wall would vanish.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read};
use std::rc::Rc;

use gridproof_models::error::{Error, Result};
use gridproof_models::grid::{Address, Area};

use super::sheet::{Cell, Line, Sheet, Style};
use super::{colour, damaged, number, protected};

const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000A;
const FILE_PASS: u16 = 0x002F;
const CONTINUE: u16 = 0x003C;
const COL_INFO: u16 = 0x007D;
const BOUND_SHEET: u16 = 0x0085;
const PALETTE: u16 = 0x0092;
const MUL_RK: u16 = 0x00BD;
const MUL_BLANK: u16 = 0x00BE;
const RICH_LABEL: u16 = 0x00D6;
const XF: u16 = 0x00E0;
const MERGE_CELLS: u16 = 0x00E5;
const SST: u16 = 0x00FC;
const LABEL_SST: u16 = 0x00FD;
const BLANK: u16 = 0x0201;
const NUMBER: u16 = 0x0203;
const LABEL: u16 = 0x0204;
const BOOL_ERR: u16 = 0x0205;
const STRING: u16 = 0x0207;
const ROW: u16 = 0x0208;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BOF: u16 = 0x0809;
const BIFF8: usize = 0x0600;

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

/// The unread part of a record, and the stream after it, in which it may continue.
struct Record<'a> {
    kind: u16,
    data: &'a [u8],
    after: &'a [u8],
}

impl<'a> Record<'a> {
    /// Takes the first record off `stream`.
    fn next(stream: &mut &'a [u8]) -> Result<Self> {
        let short = || damaged("a record is incomplete");
        let (&[a, b, c, d], rest) = stream.split_first_chunk().ok_or_else(short)?;
        let (data, after) = rest.split_at_checked(u16::from_le_bytes([c, d]).into()).ok_or_else(short)?;
        *stream = after;
        Ok(Self { kind: u16::from_le_bytes([a, b]), data, after })
    }

    /// Moves on to the record's continuation, if there is one.
    fn resume(&mut self) -> bool {
        let next = Self::next(&mut { self.after }).ok().filter(|next| next.kind == CONTINUE);
        next.map(|next| (self.data, self.after) = (next.data, next.after)).is_some()
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            if self.data.is_empty() {
                self.resume();
            }
            *byte = *self.data.split_off_first().ok_or_else(|| damaged("a record is too short"))?;
        }
        Ok(bytes)
    }

    fn u8(&mut self) -> Result<usize> {
        Ok(u8::from_le_bytes(self.bytes()?).into())
    }

    fn u16(&mut self) -> Result<usize> {
        Ok(u16::from_le_bytes(self.bytes()?).into())
    }

    fn u32(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.bytes()?) as usize)
    }

    fn skip(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.u8().map(drop))
    }

    fn string(&mut self) -> Result<String> {
        let length = self.u16()?;
        self.characters(length)
    }

    /// A string after its length. Where it runs on into a continuation, it says anew how wide its characters are.
    fn characters(&mut self, length: usize) -> Result<String> {
        let mut flags = self.u8()?;
        let runs = if flags & 8 != 0 { self.u16()? } else { 0 };
        let phonetics = if flags & 4 != 0 { self.u32()? } else { 0 };
        let mut units = Vec::new();
        for _ in 0..length {
            if self.data.is_empty() {
                flags = self.u8()?;
            }
            units.push(if flags & 1 != 0 { self.u16()? } else { self.u8()? } as u16);
        }
        self.skip(4 * runs)?;
        self.skip(phonetics)?;
        Ok(String::from_utf16_lossy(&units))
    }

    /// A number packed in four bytes: an integer or the top of a double, perhaps in hundredths.
    fn packed_number(&mut self) -> Result<f64> {
        let bits = u32::from_le_bytes(self.bytes()?);
        let value =
            if bits & 2 != 0 { f64::from(bits as i32 >> 2) } else { f64::from_bits(u64::from(bits & !3) << 32) };
        Ok(if bits & 1 != 0 { value / 100.0 } else { value })
    }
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
        let (mut globals, mut formats, mut codes) = (Self::default(), Vec::new(), HashMap::new());
        let mut palette = colour::PALETTE;
        loop {
            let mut record = Record::next(stream)?;
            match record.kind {
                EOF => break,
                FILE_PASS => return Err(protected()),
                XF => formats.push(record.bytes()?),
                FORMAT => _ = codes.insert(record.u16()?, record.string()?),
                PALETTE => {
                    for colour in palette[8..].iter_mut().take(record.u16()?) {
                        *colour = u32::from_be_bytes(record.bytes()?) >> 8;
                    }
                }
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
                _ => {}
            }
        }
        globals.styles = formats.iter().map(|format| style(format, &palette, &codes)).collect();
        Ok(globals)
    }

    fn style(&self, index: usize) -> Result<Style> {
        self.styles.get(index).copied().ok_or_else(|| damaged("a style is missing"))
    }

    fn sheet(&self, stream: &mut &[u8]) -> Result<Sheet> {
        if Record::next(stream)?.kind != BOF {
            return Err(damaged("a sheet is missing"));
        }
        let (mut sheet, mut cells, mut latest) = (Sheet::default(), BTreeMap::new(), Address::default());
        let mut depth = 1;
        while depth > 0 {
            let mut record = Record::next(stream)?;
            match record.kind {
                BOF => depth += 1,
                EOF => depth -= 1,
                // A chart on the sheet has cells of its own.
                _ if depth > 1 => {}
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

/// Decodes an XF record. It repeats whatever it inherits, so its parent is not needed.
fn style(xf: &[u8; 20], palette: &[u32], codes: &HashMap<usize, String>) -> Style {
    let [left, right, top, bottom] = [xf[10] & 15, xf[10] >> 4, xf[11] & 15, xf[11] >> 4].map(|line| match line {
        0 => Line::None,
        7 => Line::Hair,
        1 | 3 | 4 | 9 | 11 => Line::Thin,
        _ => Line::Thick,
    });
    let (pattern, format) = (xf[17] >> 2, u16::from_le_bytes([xf[2], xf[3]]).into());
    let fill = colour::indexed(palette, (xf[18] & 0x7F).into()).filter(|_| pattern != 0);
    Style { left, right, top, bottom, fill, date: number::is_date_format(format, codes.get(&format)) }
}
