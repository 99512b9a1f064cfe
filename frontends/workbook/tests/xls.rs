use super::*;

pub(super) fn record(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let data = fields.concat();
    [&kind.to_le_bytes()[..], &(data.len() as u16).to_le_bytes(), &data].concat()
}

pub(super) fn bof() -> Vec<u8> {
    record(0x809, &[&[0, 6], &[0; 14]])
}

fn xf(left_right: u8, top_bottom: u8, fill: Option<u8>) -> Vec<u8> {
    let pattern = if fill.is_some() { 4 } else { 0 };
    record(0xE0, &[&[0; 10], &[left_right, top_bottom], &[0; 5], &[pattern, fill.unwrap_or(64), 0]])
}

fn cell(kind: u16, row: u8, col: u8, xf: u8, value: &[u8]) -> Vec<u8> {
    record(kind, &[&[row, 0, col, 0, xf, 0], value])
}

/// The workbook stream of three rows of three.
pub(super) fn sample() -> Vec<u8> {
    let globals = |offset: u32| {
        [
            bof(),
            xf(0, 0, None),
            xf(0x02, 0x70, Some(8)),
            xf(0, 0x05, Some(13)),
            record(0x92, &[&[1, 0, 0x12, 0x34, 0x56, 0]]),
            record(0x85, &[&offset.to_le_bytes(), &[0, 0, 1, 1, 0x2F, 0x04]]),
            // The second string runs on into the next record, and turns wide there.
            record(0xFC, &[&[2, 0, 0, 0, 2, 0, 0, 0], &[1, 0, 0, b'K'], &[2, 0, 0, b'4']]),
            record(0x3C, &[&[1, b'2', 0]]),
            record(0x0A, &[]),
        ]
        .concat()
    };
    let packed = |value: i32, flags: i32| (value << 2 | flags).to_le_bytes();
    [
        globals(globals(0).len() as u32),
        bof(),
        record(0x7D, &[&[1, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0]]),
        record(0xBD, &[&[0; 6], &packed(-7, 2), &[1, 0], &packed(150, 3), &[1, 0]]),
        cell(0x203, 0, 2, 0, &3f64.to_le_bytes()),
        cell(0xFD, 1, 0, 0, &[0; 4]),
        cell(0xFD, 1, 2, 0, &[1, 0, 0, 0]),
        cell(0x27E, 2, 0, 0, &packed(8, 2)),
        cell(0x204, 2, 1, 0, &[1, 0, 0, b'5']),
        cell(0x06, 2, 2, 0, &9f64.to_le_bytes()),
        record(0x0A, &[]),
    ]
    .concat()
}

#[test]
fn reads_values_borders_and_fills() {
    let table = read(&compound("Workbook", &sample()), &AUTO);
    assert_eq!(table.sheet, "Я");
    assert_eq!(texts(&table), ["-7", "1.5", "3", "K", "", "42", "8", "5", "9"]);
    assert_eq!(walls(&table), "A1| B1_");
    assert_eq!(fills(&table)[..5], [None, Some(0x123456), None, None, Some(0xFFFF00)]);
}

/// A workbook with these further `globals` and these `sheets`, each whole but for its end.
fn book(globals: &[u8], sheets: &[Vec<u8>]) -> Vec<u8> {
    let entry = |offset: usize| record(0x85, &[&(offset as u32).to_le_bytes(), &[0, 0, 1, 0, b'S']]);
    let (end, mut stream, mut rest) = (record(0x0A, &[]), [&bof(), globals].concat(), Vec::new());
    let start = stream.len() + sheets.len() * entry(0).len() + end.len();
    for sheet in sheets {
        stream.extend(entry(start + rest.len()));
        rest.extend(sheet.iter().chain(&end));
    }
    compound("Workbook", &[stream, end, rest].concat())
}

/// One cell that is 99CC00 in the palette, and has this `property` in an extension.
fn extended(property: &[u8], theme: &[u8], is_current: bool) -> Vec<u8> {
    let mut xf = xf(0, 0, Some(50));
    xf[4 + 17] |= 2;
    let checksum = crc::Crc::<u32>::new(&crc::CRC_32_XFER).checksum(&xf[4..]) ^ u32::from(!is_current);
    let seal = record(0x87C, &[&[0; 14], &[1, 0], &checksum.to_le_bytes()]);
    let extension = record(0x87D, &[&[0; 18], &[2, 0], &[15, 0, 6, 0, 1, 0], property]);
    book(&[&xf, &seal, &extension, theme].concat(), &[[bof(), cell(0x203, 0, 0, 0, &1f64.to_le_bytes())].concat()])
}

fn foreground(kind: u8, tint: i16, value: [u8; 4]) -> Vec<u8> {
    [&[4, 0, 20, 0, kind, 0][..], &tint.to_le_bytes(), &value, &[0; 8]].concat()
}

#[test]
fn a_fill_has_its_true_colour_unless_that_is_out_of_date() {
    let scheme = r#"<theme><themeElements><clrScheme><dk1><srgbClr val="102030"/></dk1>
        <lt1><sysClr val="window" lastClr="FEFEFE"/></lt1></clrScheme></themeElements></theme>"#;
    let archive = zipped(&[("[Content_Types].xml", "<Types/>"), ("theme/theme/theme1.xml", scheme)]);
    let own = [record(0x896, &[&[0; 16], &archive[..50]]), record(0x87F, &[&[0; 12], &archive[50..]])].concat();
    let office = record(0x896, &[&[0; 12], &124_226u32.to_le_bytes()]);
    let green = foreground(2, 0, [0x92, 0xD0, 0x50, 0xFF]);
    let gradient = [&[6, 0, 74, 0][..], &[0; 44], &[1, 0, 0, 0, 2, 0, 1, 2, 3, 0], &[0; 16]].concat();
    for (bytes, colour) in [
        (extended(&green, &[], true), Some(0x92D050)),
        (extended(&green, &[], false), Some(0x99CC00)),
        (extended(&foreground(3, -1638, [0; 4]), &office, true), Some(0xF2F2F2)),
        (extended(&foreground(3, 0, [0; 4]), &office, true), None),
        (extended(&foreground(3, 0, [4, 0, 0, 0]), &office, true), Some(0x4F81BD)),
        (extended(&foreground(3, 0, [1, 0, 0, 0]), &own, true), Some(0x102030)),
        (extended(&foreground(1, 0, [10, 0, 0, 0]), &[], true), Some(0xFF0000)),
        (extended(&gradient, &[], true), Some(0x010203)),
    ] {
        assert_eq!(fills(&read(&bytes, &AUTO)), [colour]);
    }
}

#[test]
fn rules_name_a_fill_by_its_true_colour_or_else_by_the_palette() {
    let bytes = extended(&foreground(2, 0, [0x92, 0xD0, 0x50, 0xFF]), &[], true);
    let kinds = |fills: &str| {
        let (board, _) = board(&format!("{ROBOT}input.fills = {{ {fills} }}"), &bytes).unwrap();
        [0, 1].map(|kind| board.faces().palette[0].is(gridproof_models::board::Kind(kind)))
    };
    assert_eq!(kinds("92D050 = 'a'"), [true, false]);
    assert_eq!(kinds("99CC00 = 'a'"), [true, false]);
    assert_eq!(kinds("99CC00 = 'a', 92D050 = 'b'"), [false, true]);
}

#[test]
fn a_chart_sheet_has_no_cells_and_old_spellings_of_records_are_read() {
    let chart = [record(0x809, &[&[0, 6, 0x20, 0]]), cell(0x203, 0, 0, 0, &9f64.to_le_bytes())].concat();
    let cells =
        [0x203, 0x206, 0x406].into_iter().zip(0..).map(|(kind, col)| cell(kind, 0, col, 0, &5f64.to_le_bytes()));
    let sheet = [bof(), cells.flatten().collect()].concat();
    let bytes = book(&[record(0x41E, &[&[200, 0, 0, 0]]), xf(0, 0, None)].concat(), &[chart, sheet]);
    assert_eq!(texts(&read(&bytes, &range("A1:C1"))), ["5", "5", "5"]);
}
