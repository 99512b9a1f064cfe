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
        Some(value) if alphabet.number(value) == Some(Face::BLANK.with_value(value)) => Some(value.to_string()),
        // `--set` may have given it a value that no token has, and overrides any token when the text is read again.
        Some(value) => {
            let listed = alphabet.tokens.iter().find(|(_, face)| face.value() == Some(value));
            Some(listed.or(alphabet.tokens.first()).map_or_else(|| value.to_string(), |(token, _)| token.clone()))
        }
    };
    let header: Vec<String> = layout.header.iter().zip(&layout.header_tokens).filter_map(token).collect();
    let rows = spelling.parts.iter().flat_map(|part| part.tokens.chunks(part.form.lines(spelling.size).1.max(1)));
    for line in [&header[..]].into_iter().chain(rows).filter(|line| !line.is_empty()) {
        *text += &line.join(" ");
        text.push('\n');
    }
}
