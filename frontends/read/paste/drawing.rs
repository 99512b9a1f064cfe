//! The lines drawn round cells and boxes: Markdown's tables, and frames of `+-|` or of box-drawing characters.

use gridproof_models::error::Result;

use super::headings;
use super::page::Page;
use crate::read::fields::is_space;

const BARS: &str = "|│┃║¦┆┊";
const DASHES: &str = "-=_–—─━═┄┈";
/// The corners and crossings that are typed.
const JOINTS: &str = "+:*.'#";

fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

fn is_bar(page: &Page, c: char) -> bool {
    BARS.contains(c) && page.is_free(c)
}

/// Whether `line` runs across unbroken, with only what a rule is drawn in. A gap in it would make it a maze's wall.
fn is_stroke(line: &str) -> bool {
    let is_drawn = |c| is_space(c) || is_box_drawing(c) || [BARS, DASHES, JOINTS].iter().any(|set| set.contains(c));
    line.chars().all(is_drawn) && line.contains(|c| DASHES.contains(c)) && !line.trim().contains("   ")
}

/// Whether the stroke `line` cannot be a row like `row`.
fn is_rule(page: &Page, line: &str, row: &str) -> bool {
    let cells = |line: &str| line.chars().filter(|&c| !is_space(c) && !is_bar(page, c)).count();
    let is_foreign = |c| !is_space(c) && !BARS.contains(c) && page.is_free(c);
    let is_barred = row.contains(|c| is_bar(page, c));
    let is_spaced = is_barred || row.trim().contains(is_space);
    let has_run = line.split(|c| !DASHES.contains(c)).any(|run| run.chars().nth(1).is_some());
    let is_wider = line.chars().all(|c| page.is_free(c)) || cells(line) >= cells(row) + 2;
    line.contains(|c| is_box_drawing(c) && is_foreign(c))
        || is_barred && line.contains(is_foreign)
        || is_spaced && has_run && is_wider
}

/// The rules across a table, and the headings that they or the layout set apart.
pub(super) fn rules(page: &mut Page) -> Result<()> {
    let lines = page.lines();
    let is_row = |line: &&str| !is_stroke(line) && !page.words(line).any(|word| page.is_language(word));
    let row = lines.iter().copied().filter(is_row).max_by_key(|line| line.trim().len()).unwrap_or_default();
    let (rules, others): (Vec<&str>, Vec<&str>) =
        lines.iter().partition(|line| is_stroke(line) && is_rule(page, line, row));
    for rule in &rules {
        page.erase(rule);
        page.note("skipped the lines that are drawn between the cells; they are not walls");
    }
    headings::erase(page, &others, &rules, |c| BARS.contains(c))
}

/// The upright lines. Where they stand between single cells they stay as `|`, since a cell may be blank.
pub(super) fn bars(page: &mut Page) -> Result<()> {
    let bars = |line| str::matches(line, |c| is_bar(page, c)).collect::<Vec<&str>>();
    let rows: Vec<(&str, Vec<&str>)> =
        page.lines().into_iter().map(|line| (line.trim(), bars(line))).filter(|row| !row.1.is_empty()).collect();
    // Bars that differ from row to row say something, and are no frame.
    if rows.windows(2).any(|pair| pair[0].1.len() != pair[1].1.len()) {
        return Ok(());
    }
    let is_grouped =
        rows.iter().any(|row| row.0.split(|c| is_bar(page, c)).any(|field| field.trim().contains(is_space)));
    let is_doubled = rows.iter().all(|row| row.0.contains("||"));
    let has_left = rows.iter().all(|row| row.0.starts_with(row.1[0]));
    let has_right = rows.iter().all(|row| row.0.ends_with(row.1[row.1.len() - 1]));
    let separates = !is_grouped && !is_doubled && page.is_free('|');
    for (_, bars) in &rows {
        for (at, bar) in bars.iter().enumerate() {
            let is_frame = has_left && at == 0 || has_right && at + 1 == bars.len();
            page.replace(bar, if separates && !is_frame { "|" } else { "" });
        }
    }
    Ok(())
}
