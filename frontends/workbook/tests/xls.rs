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
