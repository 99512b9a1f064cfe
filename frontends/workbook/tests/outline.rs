//! Fields that are no rectangles, and frames that do not hug their tables.

use rust_xlsxwriter::{Format, FormatBorder, Formula};

use super::*;

/// A sheet in which each row stands as many times as it says. `N` and `n` are numbers, `F` formulas, `s` sentinels,
/// and the rest blank. A thick outline goes round the capitals.
fn bands(bands: &[(usize, &str)]) -> Vec<u8> {
    let rows: Vec<&str> = bands.iter().flat_map(|&(count, row)| [row].repeat(count)).collect();
    let mark = |Address { row, col }| rows.get(row).and_then(|it| it.chars().nth(col)).unwrap_or('.');
    xlsx::book(|sheet| {
        for at in Area::spanning(Address::default(), Address { row: rows.len(), col: 12 }).addresses() {
            let is_rim = |next| mark(at).is_uppercase() && !mark(next).is_uppercase();
            let [top, bottom, left, right] =
                block::beside(at).map(|next| if is_rim(next) { FormatBorder::Thick } else { FormatBorder::None });
            let format = Format::new()
                .set_border_top(top)
                .set_border_bottom(bottom)
                .set_border_left(left)
                .set_border_right(right);
            let (row, col) = (at.row as u32, at.col as u16);
            match mark(at) {
                'N' | 'n' => sheet.write_with_format(row, col, (row * 37 + u32::from(col) * 11) % 90 + 1, &format),
                'F' => sheet.write_with_format(row, col, Formula::new("=1+1").set_result("2"), &format),
                's' => sheet.write(row, col, 10_000),
                _ => sheet.write_blank(row, col, &format),
            }?;
        }
        Ok(sheet)
    })
}

fn area(rules: &str, bytes: &[u8]) -> String {
    board(rules, bytes).map_or_else(|error| error.to_string(), |(board, _)| board.area().to_string())
}

#[test]
fn a_walk_right_and_down_takes_the_whole_field() {
    let ell = bands(&[(1, ""), (4, ".NNNNNNNNNN"), (5, ".NNNN")]);
    let tee = bands(&[(3, "NNNNNNNNN"), (6, "...NNN")]);
    let stairs = bands(&[(3, "NNNN"), (3, "NNNNNN"), (3, "..NNNNNNN")]);
    let long = bands(&[(70, "NN"), (1, "NNNNNN"), (90, "..NNNN")]);
    for (bytes, expected) in [(&ell, "B2:K10"), (&tee, "A1:I9"), (&stairs, "A1:I9"), (&long, "A1:F161")] {
        assert_eq!(area(ROBOT, bytes), expected);
    }
    let (board, notes) = board(&ROBOT.replace("stuck", "bottom_right"), &ell).unwrap();
    assert_eq!(board.area().to_string(), "B2:K5");
    assert!(notes.contains("took K5"), "{notes}");
}

#[test]
fn an_outline_is_refused_where_the_cells_outside_it_could_count() {
    let ell = bands(&[(4, "NNNNNNNNNN"), (5, "NNNN")]);
    for rules in [ROBOT.replace("top_left", "true"), ROBOT.replace("down", "up"), format!("{ROBOT}walk.cross = true")] {
        assert!(area(&rules, &ell).contains("A1:J9 on sheet `Sheet1` is no rectangle"), "{rules}");
    }
    let notch = bands(&[(1, ""), (5, ".NNNNNNNN"), (3, ".NNNNNnnn")]);
    let cup = bands(&[(4, "NNNnnNNN"), (4, "NNNNNNNN")]);
    let cross = bands(&[(3, "...NNN"), (3, "NNNNNNNNN"), (3, "...NNN")]);
    let bare = bands(&[(4, "nnnnnnnnnn"), (5, "nnnn")]);
    for bytes in [notch, cross, bare, cup] {
        assert!(area(ROBOT, &bytes).contains("no rectangle"), "{}", area(ROBOT, &bytes));
    }
}

#[test]
fn a_pocket_is_no_outline() {
    assert_eq!(area(ROBOT, &bands(&[(4, "nnnnnnnn"), (1, "nnnNNNnn"), (2, "nnnNnnnn"), (1, "nnnnnnnn")])), "A1:H8");
}

#[test]
fn sentinels_round_a_working_table_do_not_join_it_to_the_field() {
    let (field, ring, work) = ((6, ".NNNNNN"), (1, "ssssssss"), (6, "sFFFFFFs"));
    assert_eq!(area(ROBOT, &bands(&[(1, ""), field, ring, work, ring])), "B2:G7");
    assert_eq!(area(ROBOT, &bands(&[ring, work, ring, field])), "B9:G14");
}

#[test]
fn blanks_between_a_frame_and_its_table_are_left_out_unless_they_are_cells() {
    let bytes = bands(&[(1, ""), (2, ".BBBBBBBB"), (5, ".BNNNNNBB"), (1, ".BBBBBBBB")]);
    assert_eq!(area(ROBOT, &bytes), "C4:G8");
    assert_eq!(read(&bytes, &Choice { plays_on_blanks: true, ..AUTO }).area.to_string(), "B2:I9");
}
