//! Boards as people paste them. Each step erases one layer of decoration, and what is left is read as plain text.
//!
//! Erasing writes spaces, so an error still points at its place in the file. No step takes a character of the
//! puzzle's tokens for decoration, and none erases what could be a row: that stays, to be read or refused.

mod chat;
mod code;
mod drawing;
mod headings;
mod page;
mod prose;

use gridproof_models::error::Result;
use gridproof_models::rules::Rules;

use self::page::Page;
use super::fields::File;
use super::tokens::Tokens;

/// From the outermost layer inwards.
const STEPS: [fn(&mut Page) -> Result<()>; 9] = [
    chat::quoting,
    chat::answers,
    chat::fences,
    code::around_literals,
    code::around_lines,
    prose::comments,
    drawing::rules,
    drawing::bars,
    prose::around_the_board,
];

/// The text of `file` without its decoration, and what the reader should be told; `None` if it has none.
pub(super) fn strip(rules: &Rules, file: File) -> Result<Option<(String, Vec<String>)>> {
    let tokens = rules.layout.alphabet.as_ref().map(Tokens::new);
    let (mut text, mut notes) = (file.text.to_owned(), Vec::new());
    for step in STEPS {
        let mut page = Page::new(rules, tokens.as_ref(), File { text: &text, ..file }, &mut notes);
        step(&mut page)?;
        let is_bare = page.is_bare;
        text = page.into_text();
        if is_bare {
            break;
        }
    }
    Ok((text != file.text).then_some((text, notes)))
}
