//! One .xlsx, with its parts named and marked up in the ways that other writers have.

use super::*;

const NAMESPACES: &str = r#"xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    xmlns:std="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:v="urn:vendor"
    xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" mc:Ignorable="v" mc:ProcessContent="v:box""#;
const SHEET: &str = r#"<sheet name="One" r:id="worksheet"/>"#;
const BORDER: &str = r#"<border><right style="thick"/></border>"#;
const XF: &str = r#"<xf borderId="1" fillId="1"/>"#;
const COLOUR: &str = r#"<fgColor rgb="FF123456"/>"#;
const STRING: &str = "<si><t>K</t></si>";
const VALUE: &str = "<v>7</v>";
const CELL: &str = r#"<c t="s"><v>0</v></c>"#;

/// The names and the texts of the parts, after `edit` has had each.
fn parts(edit: impl Fn(&str) -> String) -> [(String, String); 5] {
    let link = |kind, target| format!(r#"<Relationship Id="{kind}" Type="t/{kind}" Target="{target}.xml"/>"#);
    let links = [("worksheet", "sheets/one"), ("styles", "styles"), ("sharedStrings", "strings"), ("theme", "lost")];
    let fills =
        format!(r#"<fills><fill/><fill><patternFill patternType="solid">{COLOUR}</patternFill></fill></fills>"#);
    [
        ("xl/workbook.xml", "workbook", format!("<sheets>{SHEET}</sheets>")),
        ("xl/_rels/workbook.xml.rels", "Relationships", links.map(|(kind, target)| link(kind, target)).concat()),
        (
            "xl/styles.xml",
            "styleSheet",
            format!("{fills}<borders><border/>{BORDER}</borders><cellXfs><xf/>{XF}</cellXfs>"),
        ),
        ("xl/strings.xml", "sst", STRING.into()),
        ("xl/sheets/one.xml", "worksheet", format!(r#"<sheetData><row><c s="1">{VALUE}</c>{CELL}</row></sheetData>"#)),
    ]
    .map(|(name, root, inside)| (edit(name), edit(&format!("<{root} {NAMESPACES}>{inside}</{root}>"))))
}

fn edited(from: &str, to: &str) -> Vec<u8> {
    zipped(&parts(|text| text.replace(from, to)).each_ref().map(|(name, text)| (name.as_str(), text)))
}

#[track_caller]
fn reads_alike(bytes: &[u8]) {
    let table = read(bytes, &AUTO);
    assert_eq!((texts(&table), &*walls(&table), fills(&table)), (vec!["7", "K"], "A1|", vec![Some(0x123456), None]));
}

#[test]
fn one_branch_of_alternate_content_is_read_wherever_it_stands() {
    let choice = |needs: &str, inside: &str| format!(r#"<mc:Choice Requires="{needs}">{inside}</mc:Choice>"#);
    let either = |choices: &str, fallback: &str| {
        format!("<mc:AlternateContent> {choices} <mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>")
    };
    let decoy = "<xf/><border/><si/><c><v>9</v></c><v>9</v><fgColor/>";
    for element in [SHEET, BORDER, XF, COLOUR, STRING, VALUE, CELL] {
        let fallen_back = either(&choice("std v", decoy), element);
        let chosen = either(&[choice("v", decoy), choice("std", element), choice("std", decoy)].concat(), decoy);
        let extended = format!("<v:xf>{decoy}</v:xf><v:box>{element}</v:box>");
        for wrapped in [either("", &fallen_back), fallen_back, chosen, extended] {
            reads_alike(&edited(element, &wrapped));
        }
    }
    reads_alike(&edited("<c s=", r#"<c v:s="0" s="#));
}

#[test]
fn a_part_is_found_however_its_name_is_spelt() {
    for target in ["./sheets/one", "../xl/./sheets/one", "/XL/Sheets/One", "sheets/%6Fne", r"sheets\one"] {
        reads_alike(&edited(r#""sheets/one"#, &format!("\"{target}")));
    }
    for folder in ["XL/", r"xl\", "/xl/", "./xl/"] {
        reads_alike(&edited("xl/", folder));
    }
    assert!(refusal(&edited("xl/strings.xml", "xl/Styles.xml"), &AUTO).contains("several parts"));
}

#[test]
fn a_part_may_be_utf_16() {
    let parts = parts(|text| text.replace("<worksheet ", r#"<?xml version="1.0" encoding="UTF-16"?><worksheet "#));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        reads_alike(&zipped(&parts.each_ref().map(|(name, text)| (name.as_str(), utf16(text, order)))));
    }
}

#[test]
fn what_is_missing_is_a_fault_only_if_it_is_needed() {
    reads_alike(&edited("<c t=", r#"<c r="" s="" t="#));
    reads_alike(&edited(SHEET, &format!(r#"<sheet name="Macros" state="veryHidden" r:id=""/>{SHEET}"#)));
    assert!(refusal(&edited(r#"r:id="worksheet""#, ""), &AUTO).contains("`One` is missing"));
    assert!(refusal(&edited("xl/styles.xml", "other.xml"), &AUTO).contains("a style is missing"));
    let themed = edited(COLOUR, r#"<fgColor theme="4"/>"#);
    assert!(board(ROBOT, &themed).is_ok());
    let error = board(&format!("{ROBOT}input.fills.any = 'shut'"), &themed).unwrap_err().to_string();
    assert!(error.contains("cell A1") && error.contains("theme"), "{error}");
}
