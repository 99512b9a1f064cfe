//! A board in parts as text.

use gridproof_models::board::{Board, Face};
use gridproof_models::rules::Rules;
use gridproof_models::rules::alphabet::Alphabet;
use gridproof_models::rules::spelling::Spelling;

use super::style::Style;

/// Adds the header and the parts of `board` to `text`, and says whether the `style` could hold the tokens of its grids.
pub(super) fn append(text: &mut String, rules: &Rules, board: &Board, style: Style) -> bool {
    let (layout, spelling) = (&rules.layout, Spelling::of(rules, board));
    let token = |(&param, alphabet): (&usize, &Alphabet)| match spelling.params[param] {
        None if layout.has_short_header && layout.header.last() == Some(&param) => None,
        None => Some(alphabet.token(Face::BLANK)),
        // `--set` may have given it a value that no token has, and overrides any token when the text is read again.
        Some(value) => alphabet.token_for(value).or_else(|| alphabet.tokens.keys().next().cloned()),
    };
    let header: Vec<String> = layout.header.iter().zip(&layout.header_tokens).filter_map(token).collect();
    text.extend((!header.is_empty()).then(|| header.join(" ") + "\n"));
    let mut fits = true;
    for part in spelling.parts.iter().filter(|part| !part.tokens.is_empty()) {
        let (lines, length) = part.form.lines(spelling.size);
        let style = if lines == spelling.size.rows && length == spelling.size.cols && !part.form.is_lists() {
            style
        } else {
            Style::Spaced
        };
        let rows = part.tokens.chunks(length.max(1)).map(|row| row.iter().map(String::as_str));
        fits &= style.append(text, rows) || style == Style::Spaced;
    }
    fits
}
