//! The exact extent of the table that a block of tokens is most of.

use std::collections::BTreeSet;

use gridproof_models::error::{Error, Result, counted, quoted};
use gridproof_models::grid::{Address, Area};
use gridproof_models::limits;

use super::survey::{Survey, doubt, heading, is_sizeable};
use crate::workbook::block::{blocks, bounds, cells, overlap, widened};
use crate::workbook::choice::{Borders, Choice, Course};
use crate::workbook::sheet::CELLS;

/// A table's cells, and what to say about them.
type Extent = (Area, Vec<String>);

impl Survey<'_> {
    pub fn settle(&self, block: Area, choice: &Choice) -> Result<Extent> {
        limits::within(cells(block), CELLS, "cells in a spreadsheet's table")?;
        let frame = self.frame(block);
        if let Some(frame) = frame.filter(|&frame| !self.is_overwritten(frame) && !self.has_gap(frame)) {
            return self.framed(frame, choice);
        }
        let area = frame.unwrap_or_else(|| self.without_margins(block));
        let plainly = || if frame.is_some() { self.framed(area, choice) } else { self.unframed(area) };
        let outline = self.outline(block).unwrap_or_default();
        let Some(whole) = bounds(outline.iter().copied()) else { return plainly() };
        // Walls also close off pockets, but those are a lesser part of the table.
        let held = outline.iter().filter(|&&at| area.contains(at) && self.typed.contains(&at)).count();
        if outline.len() == cells(whole) {
            // Sentinels round a working table can join it to the field, and so hide the field's frame.
            if self.is_overwritten(area) && is_sizeable(whole) && 3 * held > self.count(area) {
                return self.framed(whole, choice);
            }
        } else if 4 * held > self.count(area) && overlap(whole, area).is_some_and(|it| 2 * cells(it) > cells(area)) {
            return self.outlined(&outline, whole, area, choice);
        }
        plainly()
    }

    fn framed(&self, frame: Area, choice: &Choice) -> Result<Extent> {
        let inner = self.without_padding(frame).filter(|_| !choice.plays_on_blanks);
        let area = inner.unwrap_or(frame);
        let padding = inner.map(|_| format!("left out the blanks inside the frame {frame}; `--range` reads them"));
        Ok((area, self.formula_note(area)?.into_iter().chain(padding).chain(self.touching_note(area)).collect()))
    }

    fn unframed(&self, area: Area) -> Result<Extent> {
        let mut notes = Vec::from_iter(self.formula_note(area)?);
        if self.formulas(widened(area, 1)) > self.formulas(area) {
            notes.push(format!("left out the formulas touching {area}; `--range` reads more"));
        }
        let Some(touching) = self.touching_note(area) else { return Ok((area, notes)) };
        // In a table with many blanks, a thinly filled outer line is as likely its own as a note.
        if 10 * self.blanks(area) > cells(area) {
            let whole = bounds(self.typed.iter().copied()).map(|whole| (self, whole));
            return Err(doubt("the table has blanks and no clear edge", whole.into_iter().chain([(self, area)])));
        }
        let rest = blocks(self.typed.iter().copied().filter(|&at| !area.contains(at)).collect());
        let is_arm = |&arm: &Area| is_sizeable(arm) && overlap(arm, widened(area, 1)).is_some();
        if let Some(arm) = rest.into_iter().find(is_arm) {
            let whole = bounds([area.first, area.last, arm.first, arm.last]).map(|whole| (self, whole));
            return Err(doubt("the values form no rectangle", whole.into_iter().chain([(self, area)])));
        }
        notes.push(touching);
        Ok((area, notes))
    }

    /// A field whose `outline` does not fill the rectangle `whole`, and whose values looked like the table `guess`.
    /// A board is a rectangle, so the cells outside the outline must be blanks that cannot change the answer.
    fn outlined(&self, outline: &BTreeSet<Address>, whole: Area, guess: Area, choice: &Choice) -> Result<Extent> {
        limits::within(cells(whole), CELLS, "cells in a spreadsheet's table")?;
        let is_fenced = choice.borders != Borders::None && outline.contains(&whole.first);
        let area = match choice.course {
            Course::ToDeadEnd if is_fenced => Some(whole),
            Course::ToCorner if is_fenced => {
                outline.iter().rfind(|at| at.col == whole.last.col).map(|&last| Area { last, ..whole })
            }
            // A route that strays onto a blank is refused when its value is read.
            _ => Some(whole).filter(|&whole| whole == guess && !choice.plays_on_blanks),
        };
        let is_clear = |area: &Area| area.addresses().all(|at| outline.contains(&at) || self.sheet.text(at).is_empty());
        let Some(area) = area.filter(is_clear) else {
            let sheet = quoted(&self.sheet.name);
            return Err(Error::input(format!("the outline of the field in {whole} on sheet {sheet} is no rectangle"))
                .help(format!("`--range {whole}` reads it with the outline as walls, and the cells outside it too")));
        };
        let shape = match area == whole {
            true => "the field's outline is no rectangle; the blanks outside it are cells, behind walls".to_owned(),
            false => format!(
                "the field in {whole} is no rectangle; took {}, the lowest cell of its last column, for the \
                 bottom-right one; `--range` chooses another",
                area.last
            ),
        };
        Ok((area, self.formula_note(area)?.into_iter().chain([shape]).collect()))
    }

    fn is_overwritten(&self, area: Area) -> bool {
        self.formulas(area) > (cells(area) / 50).max(1)
    }

    /// Tells of an odd formula in the table, and refuses more.
    fn formula_note(&self, area: Area) -> Result<Option<String>> {
        if self.is_overwritten(area) {
            return Err(doubt("formulas have replaced part of the table", [(self, area)]));
        }
        let odd = self.formulas(area);
        Ok((odd > 0).then(|| format!("read the saved result of {} in the table", counted(odd, "formula"))))
    }

    fn touching_note(&self, area: Area) -> Option<String> {
        let above = heading(self.sheet, area, &|_| false).len();
        // `25 kg` is no token, but may well be meant as one.
        let is_value = |&at: &Address| {
            self.typed.contains(&at) || !self.sheet.is_formula(at) && self.sheet.text(at).starts_with(char::is_numeric)
        };
        let rim = widened(area, 1).addresses().filter(|&at| !area.contains(at));
        let touching = rim.filter(is_value).count().saturating_sub(above);
        (touching > 0).then(|| format!("left out {} touching {area}; `--range` reads more", counted(touching, "value")))
    }
}
