//! Input as judges lay it out: ragged rows, and boards up to a terminator.

use gridproof::Puzzle;

use crate::support::{answers, assert_refuses};

const RAGGED: &str = "answer = \"{grid(if(gap, '-', value), ',')}\"\ninput.cells = 'numbers'\ninput.ragged = 'gap'";

#[test]
fn short_rows_are_padded_on_the_right() {
    for input in [
        "2\n7 4\n1 04 6",
        "  2\r\n 7 4\r\n\r\n1 4 6\r\n",
        "2,,\n7,4,\n1,4,6",
        ";2;;\n;7;4;\n;1;4;6",
        "triangle = [[2],[7,4],[1,4,6]]",
    ] {
        assert_eq!(answers(RAGGED, input).as_deref(), Ok("2,-,-\n7,4,-\n1,4,6"), "{input}");
    }
    assert_eq!(answers(RAGGED, "1 2 3\n45").as_deref(), Ok("1,2,3\n45,-,-"));
    assert_eq!(answers(RAGGED, "10\n023\n4567").as_deref(), Ok("10\n23\n4567"));
}

#[test]
fn a_first_row_with_a_slip_is_no_title() {
    assert_eq!(answers(RAGGED, "My triangle\n5\n9 6").as_deref(), Ok("5,-\n9,6"));
    assert_refuses(RAGGED, "x\n9 6", &["line 1,", "found `x`"]);
    assert_refuses(RAGGED, "1 x\n9 6 3", &["line 1,", "found `x`"]);
    assert_eq!(answers("answer = '{rows}'\ninput.cells = { 'a..z' = 0 }", "ab\ncd").as_deref(), Ok("2"));
}

#[test]
fn a_header_bounds_ragged_rows() {
    let sized = format!("{RAGGED}\ninput.header = ['n']\ninput.footer = ['k']");
    assert_eq!(answers(&sized, "2\n5\n6\n9").as_deref(), Ok("5,-\n6,-"));
    assert_refuses(&sized, "2\n5\n6 7 8\n9", &["line 3,", "row 2 has 3 cells; expected 2"]);
    assert_refuses(&sized, "3\n5\n6 7", &["the grid has 2 rows; expected 3"]);
}

#[test]
fn padding_may_be_a_token_and_a_space_is_never_closed_up() {
    let rules = "answer = '{cols} {count(rock)}'\ninput = { cells = { '.' = 'floor', '#' = 'rock' }, ragged = 'rock' }";
    assert_eq!(answers(rules, ".\n..#\n#").as_deref(), Ok("3 6"));
    assert_refuses(rules, "...\n  .", &["line 2,", "spaces where others have cells"]);
    assert_refuses(rules, "...\n. .", &["line 2,", "spaces where others have cells"]);
}

#[test]
fn one_long_row_above_many_is_refused_at_once() {
    assert_refuses(RAGGED, &format!("{}\n{}", "1 ".repeat(9000), "1\n".repeat(9000)), &["past the limit"]);
}

#[test]
fn boards_follow_one_another_up_to_the_terminator() {
    let rules = "answer = '{count(board)}'\ninput = { header = ['rows', 'cols'], until = '0 0' }";
    for input in ["2 3\n1 4\n0 0\n", "2 3 1 4 0 0", "2,3\r\n\r\n1,4\r\n 0   0 \r\n\r\n"] {
        assert_eq!(answers(rules, input).as_deref(), Ok("6 | 4"), "{input}");
    }
    assert_eq!(answers(rules, "0 0").as_deref(), Ok(""));
    assert_refuses(rules, "2 3\n1 4\n", &["line 2,", "ends after 2 boards; expected the line `0 0`"]);
    assert_refuses(rules, "2 3\n0 0\n1 4\n", &["line 3,", "found `1` after the line `0 0`"]);
    assert_eq!(Puzzle::from_toml(rules).unwrap().board("2 3\n0 0").unwrap().to_text(), "2 3\n0 0\n");
}

#[test]
fn the_terminator_may_be_a_word_or_the_end() {
    let rules = |until| format!("answer = '{{sum(board, value)}}'\ninput = {{ cells = 'digits', until = '{until}' }}");
    assert_eq!(answers(&rules("END"), "12\n34\n\n5\nEND").as_deref(), Ok("10 | 5"));
    assert_eq!(answers(&rules(""), "12\n34\n\n5\n").as_deref(), Ok("10 | 5"));
    assert_refuses("answer = '{rows}'\nparams.n = 1\ninput.until = 0", "7\n0", &["found `7`"]);
}

#[test]
fn generated_boards_keep_the_layout() {
    let triangle = Puzzle::load("triangle", &["n=3", "value=7"]).unwrap();
    assert_eq!(triangle.generate(1).unwrap().to_text(), "7\n7 7\n7 7 7\n");
    let bloxorz = Puzzle::builtin("bloxorz").unwrap().generate(1).unwrap().to_text();
    assert!(bloxorz.ends_with("\n0 0\n"), "{bloxorz}");
}

#[test]
fn a_ragged_board_shrinks_to_a_ragged_board() {
    let puzzle =
        Puzzle::from_toml("answer = '{count(gap) > 1}'\ninput = { cells = 'digits', ragged = 'gap' }").unwrap();
    let failure = puzzle.stress(0, 200, |_| "0".into()).unwrap().failure.unwrap();
    let mut rows: Vec<String> = failure.board.to_text().lines().map(String::from).collect();
    rows.sort();
    assert!(rows == ["0", "000"] || rows == ["0", "0", "00"], "{rows:?}");
}
