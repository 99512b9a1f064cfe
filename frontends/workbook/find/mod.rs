//! Decides which rectangle of which sheet is the puzzle: the first sizeable block of typed-in tokens.
//!
//! What is left out beside it is reported, and where another reading is as likely the workbook is refused.

mod extent;
mod frame;
mod margins;
mod outline;
mod survey;

use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::Area;
use gridproof_models::limits;

use self::survey::{Candidate, NAMED, Survey, doubt, heading, is_sizeable, list};
use super::block::{bounds, cells, overlap};
use super::choice::Choice;
use super::sheet::{CELLS, Sheet};

/// A block so many times smaller than the largest is only a worked example.
const DWARFED: usize = 8;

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

    let (area, mut notes) = survey.settle(block, choice)?;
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

/// The top block of the first sheet; of blocks that stand side by side, the left one.
fn first<'a, 's>(candidates: &[Candidate<'a, 's>]) -> Option<Candidate<'a, 's>> {
    let &(survey, top) = candidates.first()?;
    let middle = top.first.row + top.rows() / 2;
    let beside = candidates.iter().filter(|(other, area)| std::ptr::eq(*other, survey) && area.first.row <= middle);
    beside.min_by_key(|(_, area)| area.first.col).copied()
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
