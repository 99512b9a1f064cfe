//! The header and the parts of a generated board.

use std::ops::RangeInclusive;

use gridproof_models::error::Result;
use gridproof_models::grid::{Cell, Size};
use gridproof_models::rules::Rules;
use gridproof_models::rules::generate::Pattern;
use gridproof_models::rules::part::{Part, PartForm};

use super::dice::{CERTAIN, Dice, chance};
use super::draft::Draft;
use super::paint::{Canvas, Painter};
use super::palette::Palette;
use super::ranges::Ranges;
use super::vocabulary::Vocabulary;

/// Gives `draft` its parts, and a header that can be written.
pub(super) fn fill(rules: &Rules, ranges: &Ranges, pattern: Pattern, draft: &mut Draft, dice: &mut Dice) -> Result<()> {
    header(rules, ranges, draft, dice);
    // All lists describe one picture, so that they agree.
    let (size, share) = (draft.size, dice.pick(&[2, 4, 5, 6]) * CERTAIN / 8);
    let has_lists = rules.layout.parts.iter().any(|part| part.form.is_lists());
    let picture: Vec<bool> = size.cells().filter(|_| has_lists).map(|_| dice.happens(share)).collect();
    for part in &rules.layout.parts {
        let vocabulary = Vocabulary::of(rules, part, size);
        draft.parts.push(match part.form {
            _ if part.is_optional && dice.happens(CERTAIN / 2) => Vec::new(),
            PartForm::Labels => labels(rules, part, &vocabulary, size, dice),
            form if form.is_lists() => lists(form, &picture, vocabulary.hint(&part.name), size, dice),
            form => painted(rules, &vocabulary, pattern, form.extent(size), dice)?,
        });
    }
    Ok(())
}

/// Makes each value of the header one that has a token, and leaves out an optional one half of the time.
fn header(rules: &Rules, ranges: &Ranges, draft: &mut Draft, dice: &mut Dice) {
    let layout = &rules.layout;
    for (&param, alphabet) in layout.header.iter().zip(&layout.header_tokens) {
        let (own, Some(range)) = (&rules.params[param], &ranges.params[param]) else { continue };
        let is_guided = rules.generate.params.iter().any(|guided| guided.0 == param);
        let values = alphabet.tokens.values().filter_map(|face| face.value());
        let values: Vec<i64> = values.filter(|value| !is_guided || range.contains(value)).collect();
        if alphabet.numbers.is_none() && own.pinned.is_none() && !values.is_empty() {
            draft.params[param] = dice.pick(&values);
        }
        let is_optional = layout.has_short_header && layout.header.last() == Some(&param);
        if is_optional && !is_guided && own.pinned.or(own.default).is_none() && dice.happens(CERTAIN / 2) {
            draft.unset.push(param);
        }
    }
}

fn painted(
    rules: &Rules,
    vocabulary: &Vocabulary,
    pattern: Pattern,
    size: Size,
    dice: &mut Dice,
) -> Result<Vec<String>> {
    let weights = vocabulary.weights(&rules.generate.densities)?.unwrap_or_else(|| {
        // The plainest family is favoured, since few boards with many clues have a solution.
        let favour = dice.pick(&[1, 4, 16]);
        (0..vocabulary.len()).map(|family| dice.pick(&[1, 2, 4, 8]) * if family == 0 { favour } else { 1 }).collect()
    });
    let mut tokens = vec![String::new(); size.area()];
    if !tokens.is_empty() {
        let mut painter = Painter { palette: vocabulary, weights, walls: None, dice };
        painter.paint(pattern, &mut Canvas { size, items: &mut tokens, walls: &mut [] });
    }
    Ok(tokens)
}

/// The runs in each line of a picture; or, given a range, as many numbers from that.
fn lists(
    form: PartForm,
    picture: &[bool],
    range: Option<RangeInclusive<i64>>,
    size: Size,
    dice: &mut Dice,
) -> Vec<String> {
    let mut lines = vec![Vec::new(); form.extent(size).area()];
    for (cell, &is_shaded) in size.cells().zip(picture) {
        form.index(size, size.position(cell)).into_iter().for_each(|line| lines[line].push(is_shaded));
    }
    let list = |line: &Vec<bool>| {
        let runs = line.split(|is_shaded| !is_shaded).filter(|run| !run.is_empty());
        let numbers = runs.map(|run| range.as_ref().map_or(run.len() as i64, |range| dice.within(range)).to_string());
        numbers.reduce(|list, number| list + " " + &number).unwrap_or_else(|| "0".into())
    };
    lines.iter().map(list).collect()
}

/// Rooms that are each joined by their sides, round the cells of any kind that has a share.
fn labels(rules: &Rules, part: &Part, vocabulary: &Vocabulary, size: Size, dice: &mut Dice) -> Vec<String> {
    let mut labels = vec![String::new(); size.area()];
    for &(kind, share) in &rules.generate.densities {
        let Some(family) = (0..vocabulary.len()).find(|&family| vocabulary.is(family, kind)) else { continue };
        for label in &mut labels {
            if dice.happens(chance(share)) {
                *label = vocabulary.draw(family, dice);
            }
        }
    }
    let side = size.rows.max(size.cols) as i64;
    let usual = [2..=2, side..=side, 1..=side, 4..=side + 4];
    let areas = vocabulary.hint(&part.name).unwrap_or_else(|| usual[dice.below(usual.len())].clone());
    let mut names =
        (1..).map(|number: usize| number.to_string()).filter(|name| !part.alphabet.tokens.contains_key(name));
    let mut is_room = vec![false; size.area()];
    for first in size.cells() {
        if !labels[first.index()].is_empty() {
            continue;
        }
        let room = grow(first, dice.within(&areas), &mut labels, size, dice);
        // A pocket that is too small for a room joins one beside it.
        let host = size.sides(first).find(|side| is_room[side.index()] && (room.len() as i64) < *areas.start());
        let name = host.map(|host| labels[host.index()].clone()).or_else(|| names.next()).unwrap_or_default();
        room.into_iter().for_each(|cell| (labels[cell.index()], is_room[cell.index()]) = (name.clone(), true));
    }
    labels
}

/// Up to `area` cells that hang together with `first` and had no label. They are given one for the time being.
fn grow(first: Cell, area: i64, labels: &mut [String], size: Size, dice: &mut Dice) -> Vec<Cell> {
    let (mut room, mut rim) = (Vec::new(), vec![first]);
    while !rim.is_empty() && (room.len() as i64) < area.max(1) {
        let cell = rim.swap_remove(dice.below(rim.len()));
        if labels[cell.index()].is_empty() {
            labels[cell.index()].push('?');
            room.push(cell);
            rim.extend(size.sides(cell));
        }
    }
    room
}
