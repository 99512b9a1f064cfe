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
use gridproof_models::rules::list::List;

use self::page::Page;
use super::fields::File;
use super::literal::OPEN;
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

/// How many of the first steps take off only what a chat or a judge's page has put round the input.
const OUTER: usize = 3;

/// The text of `file` without its decoration, and what the reader should be told; `None` if it has none.
pub(super) fn strip(rules: &Rules, file: File) -> Result<Option<(String, Vec<String>)>> {
    let tokens = rules.layout.alphabet.as_ref().map(Tokens::new);
    let (mut text, mut notes) = (file.text.to_owned(), Vec::new());
    // The later steps know grids only, and would take entries for code or prose. Only a count would show the loss.
    let may_be_lost = |list: &List| list.count.is_none() || file.text.contains(OPEN);
    for step in &STEPS[..if rules.layout.lists.iter().any(may_be_lost) { OUTER } else { STEPS.len() }] {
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
