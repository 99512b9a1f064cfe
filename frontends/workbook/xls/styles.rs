//! The cell formats of an .xls. Each is an XF record, and since Excel 2007 an extension with its true colours.

use std::collections::HashMap;

use crc::{CRC_32_XFER, Crc};
use gridproof_models::error::Result;

use super::kind::{FORMAT, PALETTE, THEME, XF, XF_CRC, XF_EXT};
use super::record::{FUTURE_HEADER, Record};
use crate::workbook::colour::{self, Fill};
use crate::workbook::number;
use crate::workbook::package::Package;
use crate::workbook::sheet::{Line, Style};
use crate::workbook::theme::Theme;

/// The version by which a workbook names [`Theme::office`] and need not embed it.
const OFFICE_THEME: usize = 124_226;

/// What the records say about formats. They refer to each other, in any order.
#[derive(Default)]
pub(super) struct Formats {
    xfs: Vec<[u8; 20]>,
    codes: HashMap<usize, String>,
    palette: Vec<u32>,
    theme: Option<Theme>,
    /// The true fills, by the number of their XF.
    paints: HashMap<usize, Paint>,
    /// The count and the checksum of the XFs when the extensions were written.
    seal: Option<(usize, usize)>,
}

impl Formats {
    /// Takes in `record`, if it is about formats.
    pub fn read(&mut self, record: &mut Record) -> Result<()> {
        match record.kind {
            XF => self.xfs.push(record.bytes()?),
            FORMAT => _ = self.codes.insert(record.u16()?, record.string()?),
            PALETTE => {
                self.palette = colour::PALETTE.to_vec();
                for colour in self.palette[8..].iter_mut().take(record.u16()?) {
                    *colour = u32::from_be_bytes(record.bytes()?) >> 8;
                }
            }
            XF_CRC => {
                record.skip(FUTURE_HEADER + 2)?;
                self.seal = Some((record.u16()?, record.u32()?));
            }
            XF_EXT => {
                record.skip(FUTURE_HEADER + 2)?;
                let xf = record.u16()?;
                self.paints.extend(Paint::read(record)?.map(|paint| (xf, paint)));
            }
            // A damaged theme is no fault until one of its colours is needed.
            THEME if self.theme.is_none() => self.theme = Some(theme(record).unwrap_or_default()),
            _ => {}
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Style> {
        // An older program edits the XFs and leaves their extensions behind. The checksum tells.
        let checksum = Crc::<u32>::new(&CRC_32_XFER).checksum(self.xfs.as_flattened());
        if self.seal != Some((self.xfs.len(), checksum as usize)) {
            self.paints.clear();
        }
        let theme = self.theme.take().unwrap_or_else(Theme::office);
        (0..self.xfs.len()).map(|index| self.style(index, &theme)).collect()
    }

    /// Decodes an XF record. It repeats whatever it inherits, so its parent is not needed.
    fn style(&self, index: usize, theme: &Theme) -> Style {
        let xf = &self.xfs[index];
        let [left, right, top, bottom] = [xf[10] & 15, xf[10] >> 4, xf[11] & 15, xf[11] >> 4].map(|line| match line {
            0 => Line::None,
            7 => Line::Hair,
            1 | 3 | 4 | 9 | 11 => Line::Thin,
            _ => Line::Thick,
        });
        let (pattern, is_extended, format) = (xf[17] >> 2, xf[17] & 2 != 0, u16::from_le_bytes([xf[2], xf[3]]).into());
        let nearest = colour::indexed(&self.palette, (xf[18] & 0x7F).into());
        let fill = match self.paints.get(&index).filter(|_| is_extended) {
            _ if pattern == 0 => None,
            Some(paint) => paint.fill(nearest, &self.palette, theme),
            None => nearest.map(Fill::exactly),
        };
        Style { left, right, top, bottom, fill, date: number::is_date_format(format, self.codes.get(&format)) }
    }
}

/// A colour as an extension writes it.
struct Paint {
    kind: usize,
    value: [u8; 4],
    tint: f64,
}

impl Paint {
    /// The fill among an extension's properties. Of a gradient, that is its first colour.
    fn read(record: &mut Record) -> Result<Option<Self>> {
        const FOREGROUND: usize = 4;
        const GRADIENT: usize = 6;
        record.skip(2)?;
        for _ in 0..record.u16()? {
            match (record.u16()?, record.u16()?) {
                (FOREGROUND, _) => {
                    let (kind, tint, value) = (record.u16()?, i16::from_le_bytes(record.bytes()?), record.bytes()?);
                    return Ok(Some(Self { kind, value, tint: f64::from(tint) / f64::from(i16::MAX) }));
                }
                (GRADIENT, 74..) => {
                    let (_geometry, _stops) = (record.bytes::<44>()?, record.u32()?);
                    let (kind, value, _position) = (record.u16()?, record.bytes()?, record.bytes::<8>()?);
                    return Ok(Some(Self { kind, value, tint: f64::from_le_bytes(record.bytes()?) }));
                }
                (_, size) => record.skip(size.saturating_sub(4))?,
            }
        }
        Ok(None)
    }

    fn fill(&self, nearest: Option<u32>, palette: &[u32], theme: &Theme) -> Option<Fill> {
        let number = u32::from_le_bytes(self.value) as usize;
        let base = match self.kind {
            1 => colour::indexed(palette, number)?,
            2 => u32::from_be_bytes(self.value) >> 8,
            3 if let Some(colour) = theme.colour(number) => colour,
            3 => return Some(Fill::Unknown),
            _ => nearest?,
        };
        let shown = colour::tinted(base, self.tint);
        Some(Fill::Colour { shown, palette: nearest.unwrap_or(shown) })
    }
}

/// A theme record holds a version and then a zip archive, in which one part is the theme.
fn theme(record: &mut Record) -> Result<Theme> {
    record.skip(FUTURE_HEADER)?;
    let (version, archive) = (record.u32()?, record.rest());
    if archive.is_empty() && version == OFFICE_THEME {
        return Ok(Theme::office());
    }
    let mut package = Package::open(&archive)?;
    for name in package.names().filter(|name| name.ends_with(".xml")).cloned().collect::<Vec<_>>() {
        let theme = Theme::read(&package.text(&name)?)?;
        if theme.colour(0).is_some() {
            return Ok(theme);
        }
    }
    Ok(Theme::default())
}
