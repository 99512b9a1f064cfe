//! Text from the rules, inside an exported file.

use gridproof_models::error::printable;

/// Words that cannot leave their comment or label: one line, and short, because readers have buffers of fixed size.
pub(super) fn remark(words: &str) -> String {
    const LONGEST: usize = 200;
    let line = printable(&words.split_whitespace().collect::<Vec<_>>().join(" "));
    if line.len() <= LONGEST { line } else { format!("{}...", &line[..line.floor_char_boundary(LONGEST)]) }
}
