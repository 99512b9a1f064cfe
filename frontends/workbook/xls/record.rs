//! The fields of a BIFF8 record, which may run on into further records.

use gridproof_models::error::Result;

use super::kind::{CONTINUE, CONTINUE_FRT12, FORMULA, FORMULA_3, FORMULA_4};
use crate::workbook::fault::damaged;

/// The bytes that open each kind of record added since Excel 97.
pub(super) const FUTURE_HEADER: usize = 12;

/// The unread part of a record, and the stream after it, in which it may continue.
pub(super) struct Record<'a> {
    pub kind: u16,
    pub data: &'a [u8],
    after: &'a [u8],
}

impl<'a> Record<'a> {
    /// Takes the first record off `stream`.
    pub fn next(stream: &mut &'a [u8]) -> Result<Self> {
        let short = || damaged("a record is incomplete");
        let (&[a, b, c, d], rest) = stream.split_first_chunk().ok_or_else(short)?;
        let (data, after) = rest.split_at_checked(u16::from_le_bytes([c, d]).into()).ok_or_else(short)?;
        *stream = after;
        let (kind, data) = match u16::from_le_bytes([a, b]) {
            FORMULA_3 | FORMULA_4 => (FORMULA, data),
            CONTINUE_FRT12 => (CONTINUE, data.get(FUTURE_HEADER..).unwrap_or_default()),
            kind => (kind, data),
        };
        Ok(Self { kind, data, after })
    }

    /// Moves on to the record's continuation, if there is one.
    pub fn resume(&mut self) -> bool {
        let next = Self::next(&mut { self.after }).ok().filter(|next| next.kind == CONTINUE);
        next.map(|next| (self.data, self.after) = (next.data, next.after)).is_some()
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            if self.data.is_empty() {
                self.resume();
            }
            *byte = *self.data.split_off_first().ok_or_else(|| damaged("a record is too short"))?;
        }
        Ok(bytes)
    }

    pub fn u8(&mut self) -> Result<usize> {
        Ok(u8::from_le_bytes(self.bytes()?).into())
    }

    pub fn u16(&mut self) -> Result<usize> {
        Ok(u16::from_le_bytes(self.bytes()?).into())
    }

    pub fn u32(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.bytes()?) as usize)
    }

    pub fn skip(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.u8().map(drop))
    }

    /// All that is left, with the continuations.
    pub fn rest(&mut self) -> Vec<u8> {
        let mut bytes = self.data.to_vec();
        while self.resume() {
            bytes.extend(self.data);
        }
        bytes
    }

    pub fn string(&mut self) -> Result<String> {
        let length = self.u16()?;
        self.characters(length)
    }

    /// A string after its length. Where it runs on into a continuation, it says anew how wide its characters are.
    pub fn characters(&mut self, length: usize) -> Result<String> {
        // Some writers end a record with an empty string's length.
        if length == 0 && self.data.is_empty() && !self.resume() {
            return Ok(String::new());
        }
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
    pub fn packed_number(&mut self) -> Result<f64> {
        let bits = u32::from_le_bytes(self.bytes()?);
        let value =
            if bits & 2 != 0 { f64::from(bits as i32 >> 2) } else { f64::from_bits(u64::from(bits & !3) << 32) };
        Ok(if bits & 1 != 0 { value / 100.0 } else { value })
    }
}
