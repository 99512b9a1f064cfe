//! Numbers as text, such that only an exact whole number reads as an integer.

/// What stands for a formula whose result the file does not hold.
pub(super) const UNCALCULATED: &str = "#not calculated";

/// The text of a cell that holds `value`, and shows it as a date if `date`.
pub(super) fn text(value: f64, date: bool) -> String {
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    if date {
        format!("date {value}")
    } else if value == 0.0 {
        "0".into()
    } else if value.abs() < EXACT {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// Whether Excel's number format `id`, with the `code` that the file gives it if any, shows a date or a time.
pub(super) fn is_date_format(id: usize, code: Option<&String>) -> bool {
    let Some(code) = code else { return matches!(id, 14..=22 | 27..=36 | 45..=47 | 50..=58) };
    let mut chars = code.chars();
    while let Some(c) = chars.next() {
        match c.to_ascii_lowercase() {
            '"' => _ = chars.find(|&c| c == '"'),
            '[' => _ = chars.find(|&c| c == ']'),
            '\\' | '_' | '*' => _ = chars.next(),
            'y' | 'm' | 'd' | 'h' | 's' => return true,
            _ => {}
        }
    }
    false
}
