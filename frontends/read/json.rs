//! A grid as a JSON array of rows, each an array of cells or a string of them.

use gridproof_models::error::{Error, Result};
use serde_json::value::RawValue;

use super::fields::File;
use super::grid::Rows;

/// Reads the array at the start of `text` into `rows`, and returns the text after it.
pub(super) fn read<'a>(file: File<'a>, text: &'a str, rows: &mut Rows<'a, '_>) -> Result<&'a str> {
    let malformed = |within: &'a str, error: serde_json::Error| {
        let line = within.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(within);
        let cause = error.to_string();
        let error_at = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        file.point(
            &error_at[..0],
            Error::input(format!(
                "the grid is not a JSON array of rows: {}",
                cause.split(" at line").next().unwrap_or_default()
            )),
        )
    };
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Vec<&RawValue>>();
    for row in stream.next().transpose().map_err(|error| malformed(text, error))?.unwrap_or_default() {
        let row = row.get();
        let unquoted = |raw: &'a str| {
            if raw.starts_with('"') {
                serde_json::from_str(raw).map_err(|error| malformed(raw, error))
            } else {
                Ok(raw.replace("null", ""))
            }
        };
        if row.starts_with('"') {
            unquoted(row)?.split_whitespace().try_for_each(|word| rows.push_word(word, row))?;
        } else {
            for cell in serde_json::from_str::<Vec<&RawValue>>(row).map_err(|error| malformed(row, error))? {
                rows.push(unquoted(cell.get())?.trim(), cell.get())?;
            }
        }
        rows.end_row(row)?;
    }
    Ok(&text[stream.byte_offset()..])
}
