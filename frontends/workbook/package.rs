//! The zip archive of an .xlsx or .ods file, unpacked within a limit.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use gridproof_models::error::{Error, ErrorKind, Result, printable};
use gridproof_models::limits::WORKBOOK_BYTES;
use percent_encoding::percent_decode_str;
use typed_path::Utf8UnixPath;
use zip::ZipArchive;
use zip::result::ZipError;

use super::fault::{damaged, protected};
use super::xml;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The places in the archive of each [`canonical`] name.
    parts: BTreeMap<String, Vec<usize>>,
    /// Counted as it is read, since an archive can lie about its sizes.
    unpacked: usize,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        within_limit(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for (index, name) in archive.file_names().enumerate() {
            if let Ok(name) = name {
                parts.entry(canonical(&name)).or_default().push(index);
            }
        }
        Ok(Self { archive, parts, unpacked: 0 })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.parts.keys()
    }

    pub fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&canonical(name))
    }

    /// The text of a part that must be there. Its checksum is verified.
    pub fn text(&mut self, name: &str) -> Result<String> {
        let index = match self.parts.get(&canonical(name)).map(Vec::as_slice) {
            Some(&[index]) => index,
            Some(_) => return Err(damaged(format_args!("it has several parts {}", printable(name)))),
            None => return Err(damaged(format_args!("it has no part {}", printable(name)))),
        };
        let part = self.archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => protected(),
            error => damaged(error),
        })?;
        let mut bytes = Vec::new();
        let room = WORKBOOK_BYTES.saturating_sub(self.unpacked);
        self.unpacked += part.take(room as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        within_limit(self.unpacked)?;
        xml::decode(&bytes)
    }
}

/// The one spelling of a part's name. Names are URI paths that ignore ASCII case, and some writers use `\` for `/`.
fn canonical(name: &str) -> String {
    let name = percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").to_ascii_lowercase();
    Utf8UnixPath::new("/").join(name).normalize().into_string()
}

/// Refuses a workbook that unpacks to `bytes`, if that is too many.
pub(super) fn within_limit(bytes: usize) -> Result<()> {
    if bytes <= WORKBOOK_BYTES {
        return Ok(());
    }
    let message = format!("the workbook unpacks past the limit of {} MiB", WORKBOOK_BYTES >> 20);
    Err(Error::new(ErrorKind::TooLarge, message).help("copy the table into a new workbook, or save it as CSV"))
}
