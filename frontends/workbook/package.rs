//! The zip archive of an .xlsx or .ods file, unpacked within a limit.

use std::io::{Cursor, Read};

use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::limits::WORKBOOK_BYTES;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{damaged, protected};

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Counted as it is read, since an archive can lie about its sizes.
    unpacked: usize,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        within_limit(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
        Ok(Self { archive, unpacked: 0 })
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    /// The text of a part that must be there. Its checksum is verified.
    pub fn text(&mut self, name: &str) -> Result<String> {
        let part = self.archive.by_name(name).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => protected(),
            ZipError::FileNotFound => damaged(format_args!("it has no part {name}")),
            error => damaged(error),
        })?;
        let mut bytes = Vec::new();
        let room = WORKBOOK_BYTES.saturating_sub(self.unpacked);
        self.unpacked += part.take(room as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        within_limit(self.unpacked)?;
        String::from_utf8(bytes).map_err(damaged)
    }
}

/// Refuses a workbook that unpacks to `bytes`, if that is too many.
pub(super) fn within_limit(bytes: usize) -> Result<()> {
    if bytes <= WORKBOOK_BYTES {
        return Ok(());
    }
    let message = format!("the workbook unpacks past the limit of {} MiB", WORKBOOK_BYTES >> 20);
    Err(Error::new(ErrorKind::TooLarge, message).help("copy the table into a new workbook, or save it as CSV"))
}
