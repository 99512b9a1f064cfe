use super::*;

fn style(name: &str, parent: &str, properties: &str) -> String {
    format!(
        r#"<style:style style:name="{name}" style:family="table-cell" style:parent-style-name="{parent}">
        <style:table-cell-properties {properties}/></style:style>"#
    )
}

fn cell(value: i32, attributes: &str) -> String {
    format!(r#"<table:table-cell office:value-type="float" office:value="{value}" {attributes}/>"#)
}

fn document(styles: &str, table: &str) -> String {
    format!(
        r#"<office:document><office:styles>{styles}</office:styles><office:body><office:spreadsheet>
        <table:table table:name="One">{table}</table:table></office:spreadsheet></office:body></office:document>"#
    )
}

/// Two rows of three, in a sheet that is styled to its far corner.
pub(super) fn sample() -> String {
    let styles = style("wall", "loop", r##"fo:border-right="2pt solid #000000" fo:background-color="#ffff00""##)
        + &style("loop", "wall", "")
        + &style("open", "wall", r#"fo:border="none" fo:background-color="transparent""#);
    let (a, b) = (cell(1, ""), cell(2, r#"table:style-name="open" table:number-columns-repeated="2""#));
    let table = format!(
        r#"<table:table-column table:default-cell-style-name="loop" table:number-columns-repeated="16384"/>
        <table:table-row table:number-rows-repeated="2">{a}{b}
          <table:table-cell><office:annotation><text:p>7</text:p></office:annotation></table:table-cell>
        </table:table-row>
        <table:table-row table:number-rows-repeated="1048574">
          <table:table-cell table:style-name="wall" table:number-columns-repeated="16384"/></table:table-row>"#
    );
    document(&styles, &table)
}

#[test]
fn styles_are_inherited_and_repeats_are_not_expanded() {
    for bytes in [zipped(&[("content.xml", &sample())]), sample().into_bytes()] {
        let table = read(&bytes, &AUTO);
        assert_eq!(texts(&table), ["1", "2", "2", "1", "2", "2"]);
        assert_eq!(walls(&table), "A1| A2|");
        assert_eq!(fills(&table)[..2], [Some(0xFFFF00), None]);
    }
}

#[test]
fn a_wall_is_wide_enough_in_any_unit() {
    let heavy = ["1.25pt", "0.044cm", "0.5mm", "0.0346in", "2px", "medium", "thick"].map(|width| (width, "A1|"));
    let light = ["1.2pt", "0.026cm", "0.06pt", "0.0102in", "thin"].map(|width| (width, ""));
    for (width, expected) in heavy.into_iter().chain(light) {
        let named = document(&style("named", "", &format!(r#"fo:border-left="{width} solid #000000""#)), "");
        let row = format!("<table:table-row>{}{}</table:table-row>", cell(1, ""), cell(2, r#"table:style-name="own""#));
        let bytes = zipped(&[("styles.xml", &named), ("content.xml", &document(&style("own", "named", ""), &row))]);
        assert_eq!(walls(&read(&bytes, &AUTO)), expected, "{width}");
    }
}

#[test]
fn billions_of_repeated_values_are_refused_unless_a_range_is_given() {
    let cells = cell(1, r#"table:number-columns-repeated="16384""#);
    let rows = format!(r#"<table:table-row table:number-rows-repeated="1000000">{cells}</table:table-row>"#);
    let bytes = document("", &rows).into_bytes();
    assert!(refusal(&bytes, &AUTO).contains("too many values"));
    assert_eq!(texts(&read(&bytes, &range("Z999:AA999"))), ["1", "1"]);
}

#[test]
fn what_is_anchored_in_a_sheet_is_none_of_its_cells() {
    let row = |cells: &str| format!("<table:table-row>{cells}</table:table-row>");
    let chart = document("", &format!("<table:table-column/>{}", row(&cell(9, ""))));
    let frame = format!("<draw:frame><draw:object>{chart}</draw:object><text:p>9</text:p></draw:frame>");
    let comment = "<office:annotation><text:p>9</text:p></office:annotation>";
    let text = format!("{frame}<text:p>{comment}<text:span>2{frame}</text:span>3</text:p>");
    let cells = row(&format!("{}<table:table-cell>{text}</table:table-cell>", cell(1, "")));
    let rows = format!("<table:table-row-group><table:table-rows>{cells}</table:table-rows></table:table-row-group>");
    let bytes = document(&frame, &format!("<table:shapes>{frame}</table:shapes>{rows}")).into_bytes();
    let table = read(&bytes, &AUTO);
    assert_eq!((&*table.area.to_string(), texts(&table)), ("A1:B1", vec!["1", "23"]));
}

#[test]
fn a_flat_file_may_have_a_byte_order_mark() {
    let text = sample();
    for bytes in [format!("\u{FEFF}{text}").into(), utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)] {
        assert_eq!(walls(&read(&bytes, &AUTO)), "A1| A2|");
    }
}
