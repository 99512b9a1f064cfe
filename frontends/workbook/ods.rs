//! OpenDocument spreadsheets, zipped or flat.
//!
//! Read with `quick_xml` because `calamine` gives no styles for this format, and expands repeated cells.

use std::collections::HashMap;
use std::ops::Range;

use gridproof_models::error::Result;
use gridproof_models::grid::{Address, Area};

use super::colour::{self, Fill};
use super::fault::{damaged, protected};
use super::number;
use super::package::Package;
use super::sheet::{Cell, Line, Runs, Sheet, Style};
use super::xml::{Document, Element};

const MANIFEST: &str = "META-INF/manifest.xml";
/// What may hold the columns and the rows of a table.
const GROUPS: [&str; 6] = [
    "table-columns",
    "table-header-columns",
    "table-column-group",
    "table-rows",
    "table-header-rows",
    "table-row-group",
];
/// How many parents a style is followed through. They can form a loop.
const ANCESTORS: usize = 32;

pub(super) fn read(mut package: Package) -> Result<Vec<Sheet>> {
    if package.has(MANIFEST) && package.text(MANIFEST)?.contains("encryption-data") {
        return Err(protected());
    }
    let mut styles = Styles::default();
    if package.has("styles.xml") {
        styles.document(&package.text("styles.xml")?)?;
    }
    styles.document(&package.text("content.xml")?)
}

pub(super) fn read_flat(text: &str) -> Result<Vec<Sheet>> {
    Styles::default().document(text)
}

/// A style as it is declared. What it leaves unsaid is its parent's.
#[derive(Default)]
struct Declared {
    parent: Option<String>,
    /// Left, right, top and bottom.
    sides: [Option<Line>; 4],
    fill: Option<Option<Fill>>,
    hidden: bool,
}

impl Declared {
    fn read(style: &mut Element) -> Result<Self> {
        let mut declared = Self { parent: style.get("parent-style-name"), ..Self::default() };
        while let Some(properties) = style.child()? {
            if properties.name() == "table-cell-properties" {
                let side = |name| properties.get(name).or_else(|| properties.get("border")).map(|text| line(&text));
                declared.sides = ["border-left", "border-right", "border-top", "border-bottom"].map(side);
                declared.fill = properties.get("background-color").map(|text| colour::hex(&text).map(Fill::exactly));
            }
            declared.hidden |= properties.get("display").is_some_and(|display| display == "false");
        }
        Ok(declared)
    }
}

/// The weight of a border such as `0.06pt solid #000000`.
fn line(border: &str) -> Line {
    // 1.25 pt, less what is lost by rounding it in another unit.
    const THICK: f64 = 1.24;
    const THIN: f64 = 0.25;
    const POINTS: [(&str, f64); 7] = [
        ("pt", 1.0),
        ("cm", 72.0 / 2.54),
        ("mm", 7.2 / 2.54),
        ("in", 72.0),
        ("inch", 72.0),
        ("pc", 12.0),
        ("px", 0.75),
    ];
    let width = |word: &str| match word {
        "thin" => Some(THIN),
        "medium" | "thick" => Some(THICK),
        "0" => Some(0.0),
        _ => POINTS.iter().find_map(|(unit, points)| Some(word.strip_suffix(unit)?.parse::<f64>().ok()? * points)),
    };
    let words = || border.split_whitespace();
    if words().any(|word| matches!(word, "none" | "hidden")) {
        return Line::None;
    }
    match words().find_map(width).unwrap_or(THIN) {
        THICK.. => Line::Thick,
        THIN.. => Line::Thin,
        0.0 => Line::None,
        _ => Line::Hair,
    }
}

/// The styles of cells and of sheets, by name.
#[derive(Default)]
struct Styles {
    cells: HashMap<String, Declared>,
    sheets: HashMap<String, Declared>,
}

impl Styles {
    /// Takes in the styles of a document, and gives its sheets.
    fn document(&mut self, text: &str) -> Result<Vec<Sheet>> {
        let mut sheets = Vec::new();
        let mut document = Document::new(text);
        let mut root = document.root()?;
        while let Some(mut item) = root.find(&["styles", "automatic-styles", "body"], &["style", "spreadsheet"])? {
            if item.name() == "style" {
                let family = match item.get("family").as_deref() {
                    Some("table-cell") => &mut self.cells,
                    Some("table") => &mut self.sheets,
                    _ => continue,
                };
                family.insert(item.get("name").unwrap_or_default(), Declared::read(&mut item)?);
                continue;
            }
            while let Some(mut table) = item.find(&[], &["table"])? {
                sheets.push(self.sheet(&mut table)?);
            }
        }
        Ok(sheets)
    }

    /// The style that `attribute` names, with all that it inherits.
    fn named(&self, element: &Element, attribute: &str) -> Option<Style> {
        let own = self.cells.get(&element.get(attribute)?);
        let line = std::iter::successors(own, |style| self.cells.get(style.parent.as_ref()?)).take(ANCESTORS);
        let side = |side: usize| line.clone().find_map(|style| style.sides[side]).unwrap_or_default();
        let [left, right, top, bottom] = [0, 1, 2, 3].map(side);
        Some(Style { left, right, top, bottom, fill: line.clone().find_map(|style| style.fill).flatten(), date: false })
    }

    fn sheet(&self, table: &mut Element) -> Result<Sheet> {
        let hidden = table.get("style-name").and_then(|name| self.sheets.get(&name)).is_some_and(|style| style.hidden);
        let mut sheet = Sheet { name: table.get("name").unwrap_or_default(), hidden, ..Sheet::default() };
        let mut next = Address::default();
        while let Some(mut item) = table.find(&GROUPS, &["table-column", "table-row"])? {
            let style = self.named(&item, "default-cell-style-name");
            if item.name() == "table-column" {
                let cols = advance(&mut next.col, &item, "number-columns-repeated")?;
                sheet.col_styles.push(cols, style.unwrap_or_default());
                continue;
            }
            let rows = advance(&mut next.row, &item, "number-rows-repeated")?;
            if let Some(style) = style {
                sheet.row_styles.push(rows.clone(), style);
            }
            let cells = self.row(&mut item, rows.start, &mut sheet.merged)?;
            sheet.rows.push(rows, cells);
        }
        Ok(sheet)
    }

    fn row(&self, element: &mut Element, row: usize, merged: &mut Vec<Area>) -> Result<Runs<Cell>> {
        let (mut cells, mut next) = (Runs::default(), 0);
        while let Some(mut cell) = element.find(&[], &["table-cell", "covered-table-cell"])? {
            let cols = advance(&mut next, &cell, "number-columns-repeated")?;
            let first = Address { row, col: cols.start };
            let (height, width) = (count(&cell, "number-rows-spanned")?, count(&cell, "number-columns-spanned")?);
            if height > 1 || width > 1 {
                merged.push(Area { first, last: Address { row: row + height - 1, col: first.col + width - 1 } });
            }
            let (formula, style) = (cell.get("formula").is_some(), self.named(&cell, "style-name"));
            cells.push(cols, Cell { text: text(&mut cell)?.trim().into(), formula, style });
        }
        Ok(cells)
    }
}

fn count(element: &Element, attribute: &str) -> Result<usize> {
    Ok(element.parse::<u32>(attribute)?.unwrap_or(1).max(1) as usize)
}

/// The rows or columns that `element` stands for, beginning at `next`, which moves past them.
fn advance(next: &mut usize, element: &Element, attribute: &str) -> Result<Range<usize>> {
    let start = *next;
    *next = start.saturating_add(count(element, attribute)?);
    if *next > i32::MAX as usize {
        return Err(damaged("it repeats cells past the end of any sheet"));
    }
    Ok(start..*next)
}

fn text(cell: &mut Element) -> Result<String> {
    if cell.get("calcext:value-type").is_some_and(|kind| kind == "error") {
        return Ok("#error".into());
    }
    match cell.get("value-type").as_deref() {
        Some("date") => return Ok(format!("date {}", cell.get("date-value").unwrap_or_default())),
        Some("time") => return Ok(format!("time {}", cell.get("time-value").unwrap_or_default())),
        Some("boolean") => return Ok(if cell.is_set("boolean-value") { "TRUE" } else { "FALSE" }.into()),
        Some("float" | "percentage" | "currency") => {
            if let Some(value) = cell.parse("value")? {
                return Ok(number::text(value, false));
            }
        }
        _ => {}
    }
    // Only the cell's own paragraphs: a comment or a drawing has some too.
    let mut paragraphs = Vec::new();
    while let Some(mut part) = cell.find(&[], &["p", "h"])? {
        paragraphs.push(part.text()?);
    }
    if paragraphs.is_empty() && cell.get("formula").is_some() && cell.get("value-type").is_none() {
        return Ok(number::UNCALCULATED.into());
    }
    Ok(cell.get("string-value").unwrap_or_else(|| paragraphs.join(" ")))
}
