//! The styles part: the borders, fills and number formats that cells refer to by number.

use std::collections::HashMap;

use gridproof_models::error::Result;

use crate::workbook::colour::{self, Fill};
use crate::workbook::fault::damaged;
use crate::workbook::number;
use crate::workbook::sheet::{Line, Style};
use crate::workbook::theme::Theme;
use crate::workbook::xml::{Document, Element};

/// A fill's colour as it is written. The palette comes later in the file.
struct Paint {
    rgb: Option<u32>,
    indexed: Option<usize>,
    themed: Option<usize>,
    tint: f64,
}

impl Paint {
    fn fill(&self, palette: &[u32], theme: &Theme) -> Option<Fill> {
        let themed = self.themed.and_then(|slot| theme.colour(slot));
        match themed.or(self.rgb).or_else(|| colour::indexed(palette, self.indexed?)) {
            Some(colour) => Some(Fill::exactly(colour::tinted(colour, self.tint))),
            None => self.themed.map(|_| Fill::Unknown),
        }
    }
}

fn paint(fill: &mut Element) -> Result<Option<Paint>> {
    let Some(mut pattern) = fill.child()? else { return Ok(None) };
    if pattern.name() == "patternFill" && pattern.get("patternType").is_none_or(|kind| kind == "none") {
        return Ok(None);
    }
    let automatic = Paint { rgb: Some(0), indexed: None, themed: None, tint: 0.0 };
    let Some(colour) = pattern.find(&["stop"], &["fgColor", "color"])? else { return Ok(Some(automatic)) };
    let (rgb, themed) = (colour.get("rgb").and_then(|rgb| colour::hex(&rgb)), colour.parse("theme")?);
    Ok(Some(Paint { rgb, themed, indexed: colour.parse("indexed")?, tint: colour.parse("tint")?.unwrap_or(0.0) }))
}

fn border(border: &mut Element) -> Result<Style> {
    let mut style = Style::default();
    while let Some(side) = border.child()? {
        let line = match side.get("style").as_deref() {
            None | Some("none") => Line::None,
            Some("hair") => Line::Hair,
            Some("thin" | "dotted" | "dashed" | "dashDot" | "dashDotDot") => Line::Thin,
            Some(_) => Line::Thick,
        };
        match side.name() {
            "left" | "start" => style.left = line,
            "right" | "end" => style.right = line,
            "top" => style.top = line,
            "bottom" => style.bottom = line,
            _ => {}
        }
    }
    Ok(style)
}

/// The cell formats, by number.
pub(super) fn read(text: &str, theme: &Theme) -> Result<Vec<Style>> {
    let (mut codes, mut fills, mut borders, mut palette) = (HashMap::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut parents, mut formats) = (Vec::new(), Vec::new());
    let ids = |xf: &mut Element| -> Result<[Option<usize>; 4]> {
        Ok([xf.parse("borderId")?, xf.parse("fillId")?, xf.parse("numFmtId")?, xf.parse("xfId")?])
    };
    let mut document = Document::new(text);
    let mut root = document.root()?;
    while let Some(mut list) = root.child()? {
        match list.name() {
            "numFmts" => codes.extend(list.each(|it| Ok((it.parse("numFmtId")?, it.get("formatCode"))))?),
            "fills" => fills = list.each(paint)?,
            "borders" => borders = list.each(border)?,
            "cellStyleXfs" => parents = list.each(ids)?,
            "cellXfs" => formats = list.each(ids)?,
            "colors" => {
                while let Some(entry) = list.find(&["indexedColors"], &["rgbColor"])? {
                    palette.push(entry.get("rgb").and_then(|rgb| colour::hex(&rgb)).unwrap_or(0));
                }
            }
            _ => {}
        }
    }
    let style = |own: [Option<usize>; 4]| {
        let parent = own[3].and_then(|id| parents.get(id).copied()).unwrap_or_default();
        let [border, fill, format] = [0, 1, 2].map(|field| own[field].or(parent[field]).unwrap_or(0));
        let fill = fills.get(fill).and_then(Option::as_ref).and_then(|paint| paint.fill(&palette, theme));
        let date = number::is_date_format(format, codes.get(&Some(format)).and_then(Option::as_ref));
        Ok(Style { fill, date, ..numbered(&borders, border)? })
    };
    formats.into_iter().map(style).collect()
}

/// The style at `index`. A workbook need not spell out the plain one.
pub(super) fn numbered(styles: &[Style], index: usize) -> Result<Style> {
    styles.get(index).copied().or((index == 0).then(Style::default)).ok_or_else(|| damaged("a style is missing"))
}
