//! Text, however it was saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use gridproof_models::error::{Error, Result};

/// How much the detector sees past the ASCII that a file starts with. It is slow: 64 KiB added a fifth to the time
/// of reading four million cells.
const SAMPLE: usize = 1 << 13;

/// The text in the `bytes` of the file called `name`, without a byte order mark, and with `\n` for every line end.
pub(crate) fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    let (text, ..) = detector.guess(Some(b"ru"), Utf8Detection::Allow).decode(bytes);
    if memchr::memchr2(b'\r', 0, text.as_bytes()).is_none() && !text.ends_with('\x1a') {
        return Ok(text);
    }
    if text.contains('\0') {
        let cause = "holds NUL characters, so it is not text, or is UTF-16 without a byte order mark";
        return Err(Error::input(format!("{name} {cause}")).help("save it as UTF-8"));
    }
    Ok(text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n").into())
}
