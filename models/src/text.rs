//! Short texts as integers, so that expressions compare and choose them as they do numbers.

/// The most bytes in a text that an expression reads.
pub const LONGEST: usize = size_of::<i64>();

/// The integer that stands for `text`, unless that is too long or holds a NUL. Different texts have different ones.
pub fn pack(text: &str) -> Option<i64> {
    let mut bytes = [0; LONGEST];
    bytes.get_mut(..text.len()).filter(|_| !text.contains('\0'))?.copy_from_slice(text.as_bytes());
    Some(i64::from_le_bytes(bytes))
}

/// The text that was packed into `code`.
pub fn unpack(code: i64) -> String {
    String::from_utf8_lossy(&code.to_le_bytes()).trim_end_matches('\0').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_texts_come_back_and_long_ones_are_refused() {
        for text in ["", "-", "nsew", "12,34", "ёжик", "12345678"] {
            assert_eq!(pack(text).map(unpack).as_deref(), Some(text));
        }
        assert_eq!((pack("123456789"), pack("a\0")), (None, None));
    }
}
