//! Text, however it was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251};

/// The text in `bytes`, without a byte order mark, and with `\n` for every line end.
///
/// UTF-16 without a mark shows itself by the zero halves of its ASCII characters. What is neither that nor UTF-8 is
/// taken for Windows-1251, which has the typographic dashes and the no-break space where Windows-1252 has them.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let zeros = |from: usize| bytes.iter().take(512).skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let text = match (Encoding::for_bom(bytes), zeros(0), zeros(1)) {
        (Some(_), ..) => UTF_8.decode(bytes).0,
        (None, 0, 1..) if bytes.len().is_multiple_of(2) => UTF_16LE.decode(bytes).0,
        (None, 1.., 0) if bytes.len().is_multiple_of(2) => UTF_16BE.decode(bytes).0,
        _ => UTF_8
            .decode_without_bom_handling_and_without_replacement(bytes)
            .unwrap_or_else(|| WINDOWS_1251.decode(bytes).0),
    };
    if memchr::memchr(b'\r', text.as_bytes()).is_none() && !text.ends_with('\x1a') {
        return text;
    }
    text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n").into()
}
