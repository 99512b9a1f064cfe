//! A board in parts as text.

use gridproof_models::board::{Board, Face};
use gridproof_models::rules::Rules;
use gridproof_models::rules::alphabet::Alphabet;
use gridproof_models::rules::spelling::Spelling;

/// Adds the header and the parts of `board` to `text`.
pub(super) fn append(text: &mut String, rules: &Rules, board: &Board) {
    let (layout, spelling) = (&rules.layout, Spelling::of(rules, board));
    let token = |(&param, alphabet): (&usize, &Alphabet)| match spelling.params[param] {
        None if layout.has_short_header && layout.header.last() == Some(&param) => None,
        None => Some(alphabet.token(Face::BLANK)),
        // `--set` may have given it a value that no token has, and overrides any token when the text is read again.
        Some(value) => alphabet.token_for(value).or_else(|| alphabet.tokens.keys().next().cloned()),
    };
    let header: Vec<String> = layout.header.iter().zip(&layout.header_tokens).filter_map(token).collect();
    let rows = spelling.parts.iter().flat_map(|part| part.tokens.chunks(part.form.lines(spelling.size).1.max(1)));
    for line in [&header[..]].into_iter().chain(rows).filter(|line| !line.is_empty()) {
        *text += &line.join(" ");
        text.push('\n');
    }
}
