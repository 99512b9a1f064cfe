//! Office Open XML workbooks.
//!
//! Read with `quick_xml` because `calamine` ignores the styles of rows and columns, so a wall drawn along one would
//! vanish wherever its cells are blank.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use gridproof_models::error::{Error, Result};
use gridproof_models::grid::{Address, Area};

use super::package::Package;
use super::sheet::{Cell, Line, Sheet, Style};
use super::xml::{Document, Element};
use super::{colour, damaged, number};

pub(super) fn read(mut package: Package) -> Result<Vec<Sheet>> {
    let book = links(&mut package, "").unwrap_or_default().into_values().find(|link| link.kind == "officeDocument");
    let book = book.map_or("xl/workbook.xml".into(), |link| link.part);
    if !book.ends_with("workbook.xml") && !book.starts_with("xl/") || book.ends_with(".bin") {
        return Err(Error::input("the file is not a workbook that can be read").help("save it as .xlsx, .xls or .ods"));
    }
    let text = package.text(&book)?;
    let links = links(&mut package, &book)?;
    let mut part = |kind: &str| {
        let link = links.values().find(|link| link.kind == kind);
        link.map_or(Ok("<none/>".into()), |link| package.text(&link.part))
    };
    let theme = theme(&part("theme")?)?;
    let shared = Shared { styles: styles(&part("styles")?, theme)?, strings: strings(&part("sharedStrings")?)? };

    let mut sheets = Vec::new();
    let mut document = Document::new(&text);
    let mut root = document.root()?;
    while let Some(entry) = root.find(&["sheet"])? {
        let link = entry.get("id").and_then(|id| links.get(&id));
        let mut sheet = match link.filter(|link| link.kind == "worksheet") {
            Some(link) => shared.sheet(&package.text(&link.part)?)?,
            None if link.is_some() => Sheet::default(),
            None => return Err(damaged("a sheet is missing")),
        };
        sheet.name = entry.get("name").unwrap_or_default();
        sheet.hidden = entry.get("state").is_some_and(|state| state != "visible");
        sheets.push(sheet);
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
        let part = target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned);
        links.insert(id, Link { kind: kind.rsplit('/').next().unwrap_or_default().into(), part });
    }
    Ok(links)
}

/// Reads each child of `list`.
fn each<T>(list: &mut Element, mut read: impl FnMut(&mut Element) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while let Some(mut item) = list.child()? {
        items.push(read(&mut item)?);
    }
    Ok(items)
}

fn strings(text: &str) -> Result<Vec<Rc<str>>> {
    each(&mut Document::new(text).root()?, |item| Ok(rich_text(item)?.trim().into()))
}

/// The text of a string's runs, without its phonetic hints.
fn rich_text(item: &mut Element) -> Result<String> {
    let runs = each(item, |run| if matches!(run.name(), "t" | "r") { run_text(run) } else { Ok(String::new()) })?;
    Ok(runs.concat())
}

fn run_text(run: &mut Element) -> Result<String> {
    if run.name() == "t" {
        return run.text();
    }
    run.find(&["t"])?.map_or(Ok(String::new()), |mut text| text.text())
}

/// The theme's colours, in the order in which styles number them.
fn theme(text: &str) -> Result<Vec<Option<u32>>> {
    let mut document = Document::new(text);
    let mut root = document.root()?;
    let Some(mut scheme) = root.find(&["clrScheme"])? else { return Ok(Vec::new()) };
    let mut colours = each(&mut scheme, |slot| {
        Ok(slot.child()?.and_then(|it| colour::hex(&it.get("lastClr").or_else(|| it.get("val"))?)))
    })?;
    // The theme lists dark before light, and styles count light before dark.
    colours.chunks_exact_mut(2).take(2).for_each(<[_]>::reverse);
    Ok(colours)
}

/// A fill's colour as it is written. The palette comes later in the file.
struct Paint {
    rgb: Option<u32>,
    indexed: Option<usize>,
    tint: f64,
}

fn paint(fill: &mut Element, theme: &[Option<u32>]) -> Result<Option<Paint>> {
    let Some(mut pattern) = fill.child()? else { return Ok(None) };
    if pattern.name() == "patternFill" && pattern.get("patternType").is_none_or(|kind| kind == "none") {
        return Ok(None);
    }
    let automatic = Paint { rgb: Some(0), indexed: None, tint: 0.0 };
    let Some(colour) = pattern.find(&["fgColor", "color"])? else { return Ok(Some(automatic)) };
    let themed = colour.parse::<usize>("theme")?.and_then(|slot| *theme.get(slot)?);
    let rgb = themed.or_else(|| colour::hex(&colour.get("rgb")?));
    Ok(Some(Paint { rgb, indexed: colour.parse("indexed")?, tint: colour.parse("tint")?.unwrap_or(0.0) }))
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
fn styles(text: &str, theme: Vec<Option<u32>>) -> Result<Vec<Style>> {
    let (mut codes, mut fills, mut borders, mut palette) = (HashMap::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut parents, mut formats) = (Vec::new(), Vec::new());
    let ids = |xf: &mut Element| -> Result<[Option<usize>; 4]> {
        Ok([xf.parse("borderId")?, xf.parse("fillId")?, xf.parse("numFmtId")?, xf.parse("xfId")?])
    };
    let mut document = Document::new(text);
    let mut root = document.root()?;
    while let Some(mut list) = root.child()? {
        match list.name() {
            "numFmts" => codes.extend(each(&mut list, |it| Ok((it.parse("numFmtId")?, it.get("formatCode"))))?),
            "fills" => fills = each(&mut list, |fill| paint(fill, &theme))?,
            "borders" => borders = each(&mut list, border)?,
            "cellStyleXfs" => parents = each(&mut list, ids)?,
            "cellXfs" => formats = each(&mut list, ids)?,
            "colors" => {
                while let Some(entry) = list.find(&["rgbColor"])? {
                    palette.push(entry.get("rgb").and_then(|rgb| colour::hex(&rgb)).unwrap_or(0));
                }
            }
            _ => {}
        }
    }
    let style = |own: [Option<usize>; 4]| {
        let parent = own[3].and_then(|id| parents.get(id).copied()).unwrap_or_default();
        let [border, fill, format] = [0, 1, 2].map(|field| own[field].or(parent[field]).unwrap_or(0));
        let fill = fills.get(fill).and_then(Option::as_ref).and_then(|paint| {
            Some(colour::tinted(paint.rgb.or_else(|| colour::indexed(&palette, paint.indexed?))?, paint.tint))
        });
        let date = number::is_date_format(format, codes.get(&Some(format)).and_then(Option::as_ref));
        Ok(Style { fill, date, ..numbered(&borders, border)? })
    };
    formats.into_iter().map(style).collect()
}

/// The style at `index`. A workbook need not spell out the plain one.
fn numbered(styles: &[Style], index: usize) -> Result<Style> {
    styles.get(index).copied().or((index == 0).then(Style::default)).ok_or_else(|| damaged("a style is missing"))
}

/// What the sheets of a workbook refer to by number.
struct Shared {
    styles: Vec<Style>,
    strings: Vec<Rc<str>>,
}

impl Shared {
    fn sheet(&self, text: &str) -> Result<Sheet> {
        let (mut sheet, mut cells, mut next) = (Sheet::default(), BTreeMap::new(), Address::default());
        let from_one = |number: u32| (number as usize).saturating_sub(1);
        let mut document = Document::new(text);
        let mut root = document.root()?;
        while let Some(mut item) = root.find(&["col", "row", "mergeCell"])? {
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
                    while let Some(mut cell) = item.find(&["c"])? {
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
        numbered(&self.styles, element.parse(attribute)?.unwrap_or(0))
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
        let text = match (cell.get("t").as_deref().unwrap_or("n"), value.trim()) {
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
