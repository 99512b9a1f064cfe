//! Comments and sentences.

use gridproof_models::error::Result;

use super::page::Page;
use crate::read::fields::is_space;
use crate::read::{named, walls};

/// Comments, from their mark to the end of the line.
pub(super) fn comments(page: &mut Page) -> Result<()> {
    let marks: Vec<&str> = ["//", "#", "%"].into_iter().filter(|mark| mark.starts_with(|c| page.is_free(c))).collect();
    for line in page.lines() {
        let Some(start) = marks.iter().filter_map(|mark| line.find(mark)).min() else { continue };
        let (before, comment) = line.split_at(start);
        let text = comment.trim_start_matches(['/', '#', '%']);
        // `#..#` is a row in the wrong tokens.
        let is_worded = text.contains(char::is_alphabetic) && !page.is_data_line(text) && !text.contains('#');
        let is_apart = if text.starts_with(is_space) {
            before.is_empty() || before.ends_with(is_space)
        } else {
            before.trim().is_empty() && !is_spoilt_row(page, text)
        };
        if comment.starts_with("//") && !before.ends_with(char::is_alphanumeric)
            || is_apart && is_worded
            || line.trim() == "#"
        {
            page.erase(comment);
            page.note("skipped the comments");
        }
    }
    Ok(())
}

/// Whether `text`, after a `#`, is a row whose first cell a spreadsheet could not work out, such as `#N/A` or `#REF!`.
fn is_spoilt_row<'a>(page: &Page<'a>, text: &'a str) -> bool {
    let words: Vec<&str> = page.words(text).collect();
    let Some((first, others)) = words.split_first() else { return false };
    first.contains(['/', '!', '?']) && !first.contains(char::is_lowercase)
        || first.len() > 1 && !others.is_empty() && others.iter().all(|word| page.is_data(word))
}

/// The sentences above the first line of the board and below its last. One in between stays, and is refused.
pub(super) fn around_the_board(page: &mut Page) -> Result<()> {
    let lines = page.lines();
    let is_board = |line: &&str| !is_sentence(page, line);
    let (Some(first), Some(last)) = (lines.iter().position(is_board), lines.iter().rposition(is_board)) else {
        return Ok(());
    };
    let above = lines[..first].iter().map(|line| (line, lines[first], true));
    let below = lines[last + 1..].iter().map(|line| (line, lines[last], false));
    for (&line, nearest, is_above) in above.chain(below) {
        let [words, due] = [line, nearest].map(|line| page.words(line).count());
        let is_like_a_row =
            words == due && (words > 1 || line.trim().chars().count() == nearest.trim().chars().count());
        let is_punctuated = line.trim_end().ends_with(['.', '!', '?', ':']) || line.contains(": ");
        if is_punctuated && (words > 1 || !is_like_a_row) || !is_like_a_row && (is_above || words > 1) {
            page.skip(line)?;
        }
    }
    Ok(())
}

fn is_sentence<'a>(page: &Page<'a>, line: &'a str) -> bool {
    let words: Vec<&str> = page.words(line).take(100).collect();
    let strange = words.iter().filter(|word| page.is_language(word)).count();
    let starts_as_row = words.first().is_none_or(|word| {
        word.starts_with(|c: char| c == '#' || c.is_numeric())
            || page.is_data(word) && !word.contains(char::is_alphabetic)
    });
    let is_value = named::split(line.trim_start()).is_some();
    let is_worded = strange > 0 && 2 * strange >= words.len() + usize::from(strange == 1 && !line.contains(':'));
    is_worded && !starts_as_row && !is_value && !walls::resembles(line)
}
