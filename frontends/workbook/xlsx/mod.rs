//! Office Open XML workbooks.
//!
//! Read with `quick_xml` because `calamine` ignores the styles of rows and columns, so a wall drawn along one would
//! vanish wherever its cells are blank.

mod styles;

use std::collections::BTreeMap;
use std::rc::Rc;

use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::{Address, Area};

use super::fault::damaged;
use super::number;
use super::package::Package;
use super::sheet::{Cell, Sheet, Style};
use super::theme::Theme;
use super::xml::{Document, Element};

pub(super) fn read(mut package: Package) -> Result<Vec<Sheet>> {
    let book = links(&mut package, "").unwrap_or_default().into_values().find(|link| link.kind == "officeDocument");
    let book = book.map_or("xl/workbook.xml".into(), |link| link.part);
    let unknown = || Error::input("the file is not a workbook that can be read").help("save it as .xlsx, .xls or .ods");
    if book.to_ascii_lowercase().ends_with(".bin") {
        return Err(unknown());
    }
    let text = package.text(&book)?;
    let mut document = Document::new(&text);
    let mut root = document.root()?;
    if root.name() != "workbook" {
        return Err(unknown());
    }
    let links = links(&mut package, &book)?;
    let shared = Shared::read(&mut package, &links)?;

    let mut sheets = Vec::new();
    while let Some(entry) = root.find(&["sheets"], &["sheet"])? {
        let name = entry.get("name").unwrap_or_default();
        let hidden = entry.get("state").is_some_and(|state| !matches!(&*state, "visible" | ""));
        let sheet = match entry.get("id").and_then(|id| links.get(&id)) {
            Some(link) if link.kind == "worksheet" => shared.sheet(&package.text(&link.part)?)?,
            None if !hidden => return Err(damaged(format_args!("the sheet {} is missing", quoted(&name)))),
            // A chart, or a macro module, which is listed as a hidden sheet with no part.
            _ => Sheet::default(),
        };
        sheets.push(Sheet { name, hidden, ..sheet });
    }
    Ok(sheets)
}

/// A relationship of one part of the package to another.
struct Link {
    kind: String,
    part: String,
}

/// The links from `part`, by their ids.
fn links(package: &mut Package, part: &str) -> Result<BTreeMap<String, Link>> {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    let text = package.text(&format!("{folder}_rels/{file}.rels"))?;
    let mut document = Document::new(&text);
    let mut root = document.root()?;
    let mut links = BTreeMap::new();
    while let Some(link) = root.child()? {
        let [id, kind, target] = ["Id", "Type", "Target"].map(|name| link.get(name).unwrap_or_default());
        let target = target.trim().replace('\\', "/");
        let part = target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned);
        links.insert(id, Link { kind: kind.rsplit('/').next().unwrap_or_default().into(), part });
    }
    Ok(links)
}

fn strings(text: &str) -> Result<Vec<Rc<str>>> {
    Document::new(text).root()?.each(|item| Ok(rich_text(item)?.trim().into()))
}

/// The text of a string's runs, without its phonetic hints.
fn rich_text(item: &mut Element) -> Result<String> {
    let runs = item.each(|run| if matches!(run.name(), "t" | "r") { run_text(run) } else { Ok(String::new()) })?;
    Ok(runs.concat())
}

fn run_text(run: &mut Element) -> Result<String> {
    if run.name() == "t" {
        return run.text();
    }
    run.find(&[], &["t"])?.map_or(Ok(String::new()), |mut text| text.text())
}

/// What the sheets of a workbook refer to by number.
struct Shared {
    styles: Vec<Style>,
    strings: Vec<Rc<str>>,
}

impl Shared {
    /// A part that is named but lost is no fault until something in it is needed.
    fn read(package: &mut Package, links: &BTreeMap<String, Link>) -> Result<Self> {
        let link = |kind: &str| links.values().find(|link| link.kind == kind);
        let mut part = |kind| match link(kind) {
            Some(link) if package.has(&link.part) => package.text(&link.part),
            _ => Ok("<none/>".into()),
        };
        let theme = if link("theme").is_some() { Theme::read(&part("theme")?)? } else { Theme::office() };
        Ok(Self { styles: styles::read(&part("styles")?, &theme)?, strings: strings(&part("sharedStrings")?)? })
    }

    fn sheet(&self, text: &str) -> Result<Sheet> {
        let (mut sheet, mut cells, mut next) = (Sheet::default(), BTreeMap::new(), Address::default());
        let from_one = |number: u32| (number as usize).saturating_sub(1);
        let mut document = Document::new(text);
        let mut root = document.root()?;
        while let Some(mut item) = root.find(&["cols", "sheetData", "mergeCells"], &["col", "row", "mergeCell"])? {
            match item.name() {
                "col" => {
                    if let (Some(min), Some(max)) = (item.parse("min")?, item.parse("max")?) {
                        sheet.col_styles.push(from_one(min)..from_one(max) + 1, self.style(&item, "style")?);
                    }
                }
                "row" => {
                    next = Address { row: item.parse("r")?.map_or(next.row, from_one), col: 0 };
                    if item.is_set("customFormat") {
                        sheet.row_styles.push(next.row..next.row + 1, self.style(&item, "s")?);
                    }
                    while let Some(mut cell) = item.find(&[], &["c"])? {
                        let at = cell.parse("r")?.unwrap_or(next);
                        cells.insert(at, self.cell(&mut cell)?);
                        next.col = at.col + 1;
                    }
                    next.row += 1;
                }
                _ => sheet.merged.extend(item.parse::<Area>("ref")?),
            }
        }
        sheet.finish(cells);
        Ok(sheet)
    }

    fn style(&self, element: &Element, attribute: &str) -> Result<Style> {
        styles::numbered(&self.styles, element.parse(attribute)?.unwrap_or(0))
    }

    fn cell(&self, cell: &mut Element) -> Result<Cell> {
        let style = self.style(cell, "s")?;
        let (mut value, mut formula) = (String::new(), false);
        while let Some(mut part) = cell.child()? {
            match part.name() {
                "f" => formula = true,
                "v" => value = part.text()?,
                "is" => value = rich_text(&mut part)?,
                _ => {}
            }
        }
        let text = match (cell.parse::<String>("t")?.as_deref().unwrap_or("n"), value.trim()) {
            ("n", "") if formula => number::UNCALCULATED.into(),
            (_, "") => "".into(),
            ("n", value) => number::text(value.parse().map_err(damaged)?, style.date).into(),
            ("s", index) => {
                let string = index.parse().ok().and_then(|index: usize| self.strings.get(index));
                string.ok_or_else(|| damaged("a string is missing"))?.clone()
            }
            ("b", "0") => "FALSE".into(),
            ("b", _) => "TRUE".into(),
            (_, text) => text.into(),
        };
        Ok(Cell { text, formula, style: Some(style) })
    }
}
