//! Decides which rectangle of which sheet is the puzzle: the first sizeable block of typed-in tokens.
//!
//! What is left out beside it is reported, and where another reading is as likely the workbook is refused.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::{Address, Area};
use gridproof_models::limits;

use super::block::{Side, blocks, bounds, cells, overlap, widened};
use super::sheet::Sheet;
use super::{CELLS, Choice};

/// The fewest cells of a block that is more than a note.
const SIZEABLE: usize = 16;
/// A block so many times smaller than the largest is only a worked example.
const DWARFED: usize = 8;
/// The most cells of a header such as `3 4 2`.
const HEADING: usize = 4;
/// The most lines of notes or sentinels that a frame cuts off one side of a block.
const OUTSIDE_FRAME: usize = 2;
/// How far from a block its frame is looked for.
const REACH: usize = 30;
/// The most candidates that a message names.
const NAMED: usize = 6;

pub(super) struct Found<'a> {
    pub sheet: &'a Sheet,
    pub area: Area,
    pub heading: Vec<String>,
    pub notes: Vec<String>,
}

pub(super) fn find<'a>(sheets: &'a [Sheet], choice: &Choice) -> Result<Found<'a>> {
    let mut searched: Vec<&Sheet> = match choice.sheet {
        Some(name) => vec![named(sheets, name)?],
        None => sheets.iter().filter(|sheet| !sheet.hidden).collect(),
    };
    if let Some(area) = choice.range {
        searched.retain(|sheet| sheet.values().any(|(cells, _)| overlap(cells, area).is_some()));
        let sheet = *searched.first().ok_or_else(|| no_table(sheets, &format!("the range {area} is empty")))?;
        let others = "other sheets have values in this range too; `--sheet` chooses one";
        let notes = searched.get(1).map(|_| others.to_owned()).into_iter().collect();
        return Ok(Found { sheet, area, heading: heading(sheet, area, choice.is_token), notes });
    }

    let values = searched.iter().flat_map(|sheet| sheet.values());
    limits::within(values.fold(0, |sum, (area, _)| cells(area).saturating_add(sum)), CELLS, "values in a workbook")?;
    let surveys: Vec<Survey> = searched.into_iter().map(|sheet| Survey::new(sheet, choice.is_token)).collect();
    let all: Vec<Candidate> = surveys.iter().flat_map(Survey::candidates).collect();
    let sizeable: Vec<Candidate> = all.iter().copied().filter(|(_, area)| is_sizeable(*area)).collect();
    let largest = all.iter().copied().rev().max_by_key(|(_, area)| cells(*area));
    let is_example = |area| largest.is_some_and(|(_, largest)| cells(area) < cells(largest) / DWARFED);
    let tables: Vec<Candidate> = sizeable.iter().copied().filter(|(_, area)| !is_example(*area)).collect();
    let Some((survey, block)) = first(&tables).or(largest) else {
        let formulas: Vec<Candidate> = surveys.iter().flat_map(Survey::formula_blocks).collect();
        return Err(if formulas.is_empty() { no_table(sheets, "no table was found") } else { overwritten(&formulas) });
    };

    let (area, mut notes) = survey.settle(block)?;
    let apart = |&(other, block): &Candidate| !std::ptr::eq(other, survey) || overlap(block, area).is_none();
    let rivals: Vec<Candidate> = sizeable.iter().copied().filter(apart).collect();
    let heading = heading(survey.sheet, area, choice.is_token);
    if !is_sizeable(area) {
        let formulas: Vec<Candidate> = surveys.iter().flat_map(Survey::formula_blocks).collect();
        if formulas.iter().any(|(_, block)| cells(*block) > 2 * cells(area)) {
            return Err(overwritten(&formulas));
        }
        let typed: usize = surveys.iter().map(|survey| survey.typed.len()).sum();
        let inside = survey.count(area);
        if 2 * (typed - inside).saturating_sub(heading.len()) >= inside {
            let whole = bounds(survey.typed.iter().copied()).filter(|&whole| whole != area).map(|it| (survey, it));
            return Err(doubt("the values form no one block", whole.into_iter().chain(all)));
        }
    }
    if rivals.iter().any(|(_, rival)| 2 * cells(*rival) > 3 * cells(area)) {
        return Err(doubt("a larger table follows the first", sizeable));
    }
    if let Some(rest) = survey.candidates().find(|&(_, other)| survey.is_torn_off(other, area)) {
        return Err(doubt("an empty row or column may have cut it in two", [(survey, area), rest]));
    }
    if !rivals.is_empty() {
        notes.push(format!("there are typed-in values also in {}", list(rivals)));
    }
    Ok(Found { sheet: survey.sheet, area, heading, notes })
}

/// A sheet by its name, or else by its number.
fn named<'a>(sheets: &'a [Sheet], name: &str) -> Result<&'a Sheet> {
    let exact = sheets.iter().find(|sheet| sheet.name == name);
    let alike = || sheets.iter().find(|sheet| sheet.name.trim().to_lowercase() == name.trim().to_lowercase());
    let numbered = || sheets.get(name.parse::<usize>().ok()?.checked_sub(1)?);
    exact.or_else(alike).or_else(numbered).ok_or_else(|| {
        Error::input(format!("there is no sheet {}; the workbook has {}", quoted(name), counted(sheets.len(), "sheet")))
            .suggest(name, sheets.iter().map(|sheet| &sheet.name))
    })
}

fn is_sizeable(area: Area) -> bool {
    cells(area) >= SIZEABLE && area.rows().min(area.cols()) > 1
}

/// The top block of the first sheet; of blocks that stand side by side, the left one.
fn first<'a, 's>(candidates: &[Candidate<'a, 's>]) -> Option<Candidate<'a, 's>> {
    let &(survey, top) = candidates.first()?;
    let middle = top.first.row + top.rows() / 2;
    let beside = candidates.iter().filter(|(other, area)| std::ptr::eq(*other, survey) && area.first.row <= middle);
    beside.min_by_key(|(_, area)| area.first.col).copied()
}

/// The row just above `area`, if it is a few numbers or tokens and nothing else.
fn heading(sheet: &Sheet, area: Area, is_token: &dyn Fn(&str) -> bool) -> Vec<String> {
    let Some(row) = area.first.row.checked_sub(1) else { return Vec::new() };
    let texts = (area.first.col..).map(|col| sheet.text(Address { row, col })).take(HEADING + 1);
    let texts: Vec<&str> = texts.take_while(|text| !text.is_empty()).collect();
    let fits = texts.len() <= HEADING && texts.iter().all(|text| is_token(text) || text.parse::<i64>().is_ok());
    texts.into_iter().filter(|_| fits).map(str::to_owned).collect()
}

type Candidate<'a, 's> = (&'a Survey<'s>, Area);

/// Where a sheet has tokens.
struct Survey<'s> {
    sheet: &'s Sheet,
    typed: BTreeSet<Address>,
}

impl<'s> Survey<'s> {
    fn new(sheet: &'s Sheet, is_token: &dyn Fn(&str) -> bool) -> Self {
        let tokens = sheet.values().filter(|(_, cell)| !cell.formula && is_token(&cell.text));
        Self { sheet, typed: tokens.flat_map(|(area, _)| area.addresses()).collect() }
    }

    fn candidates(&self) -> impl Iterator<Item = Candidate<'_, 's>> {
        blocks(self.typed.clone()).into_iter().map(move |area| (self, area))
    }

    fn formula_blocks(&self) -> impl Iterator<Item = Candidate<'_, 's>> {
        let formulas = self.sheet.values().filter(|(_, cell)| cell.formula).flat_map(|(area, _)| area.addresses());
        blocks(formulas.collect()).into_iter().filter(|&area| cells(area) >= 4).map(move |area| (self, area))
    }

    /// The number of typed tokens in `area`.
    fn count(&self, area: Area) -> usize {
        self.typed.range(area.first..=area.last).filter(|&&at| area.contains(at)).count()
    }

    fn blanks(&self, area: Area) -> usize {
        area.addresses().filter(|&at| self.sheet.text(at).is_empty()).count()
    }

    fn formulas(&self, area: Area) -> usize {
        area.addresses().filter(|&at| self.sheet.is_formula(at)).count()
    }

    /// The exact extent of the table that `block` is most of, and what to say about it.
    fn settle(&self, block: Area) -> Result<(Area, Vec<String>)> {
        limits::within(cells(block), CELLS, "cells in a spreadsheet's table")?;
        let frame = self.frame_around(block).or_else(|| self.frame_within(block));
        let area = self.without_margins(frame.unwrap_or(block), frame.is_some());
        let mut notes = Vec::new();
        match self.formulas(area) {
            0 => {}
            odd if odd <= (cells(area) / 50).max(1) => {
                notes.push(format!("read the saved result of {} in the table", counted(odd, "formula")));
            }
            _ => return Err(doubt("formulas have replaced part of the table", [(self, area)])),
        }
        if frame.is_none() && self.formulas(widened(area, 1)) > self.formulas(area) {
            notes.push(format!("left out the formulas touching {area}; `--range` reads more"));
        }
        let above = heading(self.sheet, area, &|_| false).len();
        // `25 kg` is no token, but may well be meant as one.
        let is_value = |&at: &Address| {
            self.typed.contains(&at) || !self.sheet.is_formula(at) && self.sheet.text(at).starts_with(char::is_numeric)
        };
        let rim = widened(area, 1).addresses().filter(|&at| !area.contains(at));
        let touching = rim.filter(is_value).count().saturating_sub(above);
        if touching == 0 {
            return Ok((area, notes));
        }
        // In a table with many blanks, a thinly filled outer line is as likely its own as a note.
        if frame.is_none() && 10 * self.blanks(area) > cells(area) {
            let whole = bounds(self.typed.iter().copied()).map(|whole| (self, whole));
            return Err(doubt("the table has blanks and no clear edge", whole.into_iter().chain([(self, area)])));
        }
        notes.push(format!("left out {} touching {area}; `--range` reads more", counted(touching, "value")));
        Ok((area, notes))
    }

    /// The frame round `block`, which may take in blank lines and further blocks.
    fn frame_around(&self, block: Area) -> Option<Area> {
        let (Area { first, last }, reach, sheet) = (block, widened(block, REACH), self.sheet);
        let above = |&row: &usize| row == 0 || sheet.ruled_above(row, block);
        let before = |&col: &usize| col == 0 || sheet.ruled_before(col, block);
        let mut frames = self.frames([
            (reach.first.row..=first.row).rev().filter(above).collect(),
            (reach.first.col..=first.col).rev().filter(before).collect(),
            (last.row..=reach.last.row).filter(|row| above(&(row + 1))).collect(),
            (last.col..=reach.last.col).filter(|col| before(&(col + 1))).collect(),
        ]);
        // The edge of the sheet closes a frame only where the values reach it.
        frames.retain(|&frame| {
            (frame.first.row == first.row || sheet.ruled_above(frame.first.row, frame))
                && (frame.first.col == first.col || sheet.ruled_before(frame.first.col, frame))
        });
        // A larger frame must add values: an empty box beside the table is none of it.
        frames.into_iter().max_by_key(|&frame| (self.count(frame), std::cmp::Reverse(cells(frame))))
    }

    /// A frame that leaves out a line or two of `block`, or a working table below or beside it. A wall across an
    /// unframed table is not one.
    fn frame_within(&self, block: Area) -> Option<Area> {
        let (Area { first, last }, sheet) = (block, self.sheet);
        let ends = |lines: RangeInclusive<usize>, is_ruled: &dyn Fn(&usize) -> bool| {
            lines.clone().rev().take(OUTSIDE_FRAME + 1).chain(lines.filter(is_ruled)).collect()
        };
        let frames = self.frames([
            (first.row..=last.row).take(OUTSIDE_FRAME + 1).collect(),
            (first.col..=last.col).take(OUTSIDE_FRAME + 1).collect(),
            ends(first.row..=last.row, &|row| sheet.ruled_above(row + 1, block)),
            ends(first.col..=last.col, &|col| sheet.ruled_before(col + 1, block)),
        ]);
        // Where a side of the frame runs on past its corner, the line that meets it there is a wall.
        let runs_on = |frame: Area| {
            let below = Address { row: frame.last.row + 1, ..frame.last };
            let beside = Address { col: frame.last.col + 1, ..frame.last };
            block.contains(below) && self.sheet.ruled_before(beside.col, Area::spanning(below, below))
                || block.contains(beside) && self.sheet.ruled_above(below.row, Area::spanning(beside, beside))
        };
        let fits = |&frame: &Area| is_sizeable(frame) && 4 * cells(frame) > cells(block) && !runs_on(frame);
        frames.into_iter().filter(fits).max_by_key(|&frame| cells(frame))
    }

    /// The framed areas whose outermost lines are among the first few given for each side.
    fn frames(&self, mut sides: [Vec<usize>; 4]) -> Vec<Area> {
        sides.iter_mut().for_each(|lines| lines.truncate(5));
        let [tops, lefts, bottoms, rights] = &sides;
        let corners = |rows: &[usize], cols: &[usize]| -> Vec<Address> {
            rows.iter().flat_map(|&row| cols.iter().map(move |&col| Address { row, col })).collect()
        };
        let (firsts, lasts) = (corners(tops, lefts), corners(bottoms, rights));
        let areas = firsts.iter().flat_map(|&first| lasts.iter().map(move |&last| Area::spanning(first, last)));
        areas.filter(|&area| self.sheet.is_framed(area)).collect()
    }

    /// An unframed `area` without its header, its row and column numbers, and its sentinels.
    fn without_margins(&self, mut area: Area, framed: bool) -> Area {
        if framed {
            return area;
        }
        if let Some((top, rest)) = Side::Top.split(area) {
            let header = heading(self.sheet, rest, &|_| false).len();
            let is_header = header > 0 && header < top.cols() && self.blanks(area) == top.cols() - header;
            if let Some((left, inner)) = Side::Left.split(rest)
                && !self.typed.contains(&area.first)
                && self.counts_up(left)
                && Side::Left.split(top).is_some_and(|(_, top)| self.counts_up(top))
            {
                area = inner;
            } else if is_header && rest.rows() > 1 {
                area = rest;
            }
        }
        for side in [Side::Top, Side::Left] {
            area = side
                .split(area)
                .filter(|&(line, rest)| self.numbers_a_square(side, line, rest))
                .map_or(area, |parts| parts.1);
        }
        let whole = area;
        for side in Side::ALL.into_iter().filter(|&side| self.is_sentinel(whole, side)) {
            area = side.split(area).map_or(area, |(_, rest)| rest);
        }
        area
    }

    /// Whether `other` is flush with an unframed `area`, across one empty line, and is no copy of it and no labels.
    fn is_torn_off(&self, other: Area, area: Area) -> bool {
        let Some(both) = bounds([area.first, area.last, other.first, other.last]) else { return false };
        let is_flush = |along: fn(Area) -> usize, across: fn(Area) -> usize| {
            [across(area), across(other)] == [across(both); 2] && along(area) + 1 + along(other) == along(both)
        };
        (is_flush(Area::rows, Area::cols) || is_flush(Area::cols, Area::rows))
            && cells(other) != cells(area)
            && self.blanks(both) == cells(both) - cells(area) - cells(other)
            && !self.counts_up(other)
            && !self.sheet.is_framed(area)
    }

    fn counts_up(&self, line: Area) -> bool {
        cells(line) > 2 && line.addresses().zip(1..).all(|(at, number)| self.sheet.text(at).parse() == Ok(number))
    }

    /// Whether `line` alone numbers the square `rest`. A table may itself count up, but then its next line does too.
    fn numbers_a_square(&self, side: Side, line: Area, rest: Area) -> bool {
        const LONG: usize = 6;
        let rises =
            |(next, _): (Area, Area)| next.addresses().map(|at| self.sheet.text(at).parse::<i64>().ok()).is_sorted();
        rest.rows() == rest.cols()
            && cells(line) >= LONG
            && self.counts_up(line)
            && !side.split(rest).is_some_and(rises)
    }

    /// Whether the line on one `side` repeats one number that the varied inside of `area` never comes near.
    fn is_sentinel(&self, area: Area, side: Side) -> bool {
        const VARIED: usize = 8;
        let number = |at| self.sheet.text(at).parse::<i64>().ok();
        let Some((line, _)) = side.split(area).filter(|(line, _)| cells(*line) > 4) else { return false };
        let along: HashSet<_> = line.addresses().skip(1).take(cells(line) - 2).map(number).collect();
        let [Some(value)] = Vec::from_iter(along)[..] else { return false };
        let inside = Side::ALL.into_iter().try_fold(area, |area, side| Some(side.split(area)?.1));
        let inside: BTreeSet<i64> = inside.into_iter().flat_map(Area::addresses).filter_map(number).collect();
        let (Some(&least), Some(&most)) = (inside.first(), inside.last()) else { return false };
        let far = value.abs_diff(value.clamp(least, most)) > most.abs_diff(least);
        inside.len() >= VARIED && (far || value <= 0 && least > 0)
    }
}

fn list<'a, 's: 'a>(candidates: impl IntoIterator<Item = Candidate<'a, 's>>) -> String {
    let name = |(survey, area): Candidate| format!("{area} on sheet {}", quoted(&survey.sheet.name));
    candidates.into_iter().take(NAMED).map(name).collect::<Vec<_>>().join(", ")
}

fn doubt<'a, 's: 'a>(why: &str, candidates: impl IntoIterator<Item = Candidate<'a, 's>>) -> Error {
    Error::input(format!("cannot tell which cells are the table: {why}; candidates: {}", list(candidates)))
        .help("choose with `--range`, and `--sheet` if need be")
}

fn overwritten(formulas: &[Candidate]) -> Error {
    doubt("there is no table of typed-in values, only formulas, which may have replaced it", formulas.iter().copied())
}

fn no_table(sheets: &[Sheet], what: &str) -> Error {
    let name = |sheet: &Sheet| format!("{}{}", quoted(&sheet.name), if sheet.hidden { " (hidden)" } else { "" });
    let names: Vec<String> = sheets.iter().take(NAMED).map(name).collect();
    Error::input(format!("{what}; the sheets are {}", names.join(", ")))
        .help("check that the file is for this puzzle, or point at the table with `--sheet` and `--range`")
}
