//! The labels of a table's columns and rows, as Markdown, pandas and R print them.

use gridproof_models::error::{Error, Result};

use super::page::Page;
use crate::read::fields::is_space;

/// A heading is looked for among so many lines from the top.
const DEPTH: usize = 12;

/// The number or the letter in a label such as `2`, `[2,]` or `**B**`.
fn ordinal(label: &str) -> Option<i64> {
    let label = label.trim_matches(['[', ']', ',', '*', ':']);
    let letter = label.parse::<char>().ok().filter(char::is_ascii_alphabetic);
    letter.map(|letter| i64::from(letter.to_ascii_uppercase() as u8 - b'A')).or_else(|| label.parse().ok())
}

/// How many of `labels` count up from the first, which is 0, 1 or A.
fn counting<'a>(labels: impl IntoIterator<Item = &'a str>) -> usize {
    let mut ordinals = labels.into_iter().map(ordinal);
    let Some(Some(first @ 0..=1)) = ordinals.next() else { return 0 };
    1 + ordinals.zip(first + 1..).take_while(|&(own, due)| own == Some(due)).count()
}

/// Erases the labels in `lines`, between which the `rules` are drawn.
pub(super) fn erase<'a>(
    page: &mut Page<'a>,
    lines: &[&'a str],
    rules: &[&'a str],
    is_bar: fn(char) -> bool,
) -> Result<()> {
    let words = |line: &'a str| line.split(move |c| is_space(c) || is_bar(c)).filter(|word| !word.is_empty());
    let first = |line: &&'a str| words(line).next().unwrap_or(&line[..0]);
    for (at, &top) in lines.iter().enumerate().take(DEPTH) {
        let (names, below): (Vec<&str>, _) = (words(top).collect(), &lines[at + 1..]);
        let rows = &below[..counting(below.iter().map(first))];
        let column = |line: &&'a str| page.file.offset(first(line)) - page.file.offset(line);
        let are_words = !names.iter().any(|name| page.is_data(name));
        // The corner is empty, or holds a word before labels that count.
        let has_corner = names.len() > 2 && !page.is_data(names[0]) && counting(names[1..].to_vec()) == names.len() - 1;
        let is_heading = has_corner
            || (are_words || counting(names.clone()) == names.len())
                && rows.iter().all(|row| column(row) < column(&top));
        let width = names.len() + usize::from(!has_corner);
        if is_heading && width > 2 && rows.len() > 1 && rows.iter().all(|row| words(row).count() == width) {
            page.erase(top);
            for row in rows {
                let after = page.file.after(first(row)).trim_start_matches(' ');
                let cells = after.strip_prefix(is_bar).unwrap_or(after);
                page.erase(&row[..page.file.offset(cells) - page.file.offset(row)]);
            }
            page.note("skipped the labels of the columns and the rows");
            return Ok(());
        }
        let is_ruled_off = |next: &&str| {
            rules.iter().any(|rule| (page.file.offset(top)..page.file.offset(next)).contains(&page.file.offset(rule)))
        };
        if top.contains(is_bar) {
            let next = below.first().filter(|next| is_ruled_off(next)).map(first);
            return next.map_or(Ok(()), |next| heading(page, top, &names, next, rules.len() == 1));
        }
    }
    Ok(())
}

/// Erases `top`, which a rule sets off from the table, unless its `names` are cells. `next` is the first cell below.
fn heading<'a>(page: &mut Page<'a>, top: &'a str, names: &[&'a str], next: &'a str, is_only_rule: bool) -> Result<()> {
    /// Fewer numbers may count up by chance.
    const CONVINCING: usize = 4;
    let counts = is_only_rule && counting(names.iter().copied().chain([next])) == names.len();
    let are_cells = names.iter().any(|name| page.is_data(name));
    if are_cells && counts && names.len() < CONVINCING && names.iter().all(|name| page.is_data(name)) {
        let error = Error::input("this line may label the columns, or be the first row");
        return Err(page
            .file
            .point(top, error.help("leave it out if it is labels, and the line under it if it is a row")));
    }
    if counts || !are_cells {
        page.erase(top);
        page.note("skipped the table's heading");
    }
    Ok(())
}
