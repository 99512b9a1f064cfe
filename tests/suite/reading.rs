//! Boards as people save and type them.

use gridproof::Puzzle;

use crate::support::answer;

#[track_caller]
fn reads(name: &str, expected: &str, texts: &[&str]) {
    let puzzle = Puzzle::builtin(name).unwrap();
    texts.iter().for_each(|text| assert_eq!(answer(&puzzle, text).as_deref(), Ok(expected), "{text:?}"));
}

#[test]
fn tables_of_numbers() {
    reads(
        "robot",
        "30 -2",
        &[
            "1 -20 3\n12 2 15\n",
            "\u{feff}1 -20 3  \r\n\r\n12   2\t15",
            "1 -20 3\r12 2 15\r",
            "1\t-20\t3\t\n12\t2\t15\t\n",
            "1;-20;3;;\n12;2;15;;\n;;;;\n",
            ";1;-20;3\n;12;2;15\n",
            "\"1\",\"-20\",\"3\"\n\"12\",\"2\",\"15\"\n",
            "1, -20, 3,\n12, 2, 15,\n",
            "1.0 −20.0 3.00\n12.0 2.0 +15\n",
            "1.000e+00 -2E+01 3e0\n1.2E+01 2 1.5000000000e+01",
            "1,0;–2O,0;3,0\n12,0;2,0;15,0\n",
            "1,0 -20,0 3,0\n12,0 2,0 15,0\n",
            "\"1,0\",\"-20,0\",\"3,0\"\n\"12,0\",\"2,0\",\"15,0\"\n",
            "Задание 18\n\n1\u{a0}-20 3\n12 2 15",
            "sep=;\nA;B;C\n1;-20;3\n12;2;15",
            ",A,B,C\n1,1,-20,3\n2,12,2,15",
            ",0,1,2\n0,1,-20,3\n1,12,2,15",
            "Task\n  A   B  C\n1 1 -20  3\n2 12  2 15",
            "2 3\n1 -20 3\n12 2 15",
            "[[1, -20, 3],\n [12.0, \"2\", 15]]",
        ],
    );
    reads("robot", "18 15", &["Task 18\n1 5 6\n2 7 5", "A B C\n1 5 6\n2 7 5"]);
    reads("robot", "-1 -1", &["1 -20 3\n12 2 15\nwall below A1:B1", "1;-20;3\n12;2;15\nWALL;above;a2;\nwall below В1"]);
}

#[test]
fn grids_of_letters() {
    reads(
        "knights",
        "2",
        &[
            "3\nK0K\nK00\n0KK\n",
            "3 K0K K00 0KK",
            "3\nK0KK000KK",
            "3\nK 0 K\nK 0 0\n0 K K",
            "3;;\nK;0;K\nK;0;0\n0;K;K",
            "3.0\nK,0.0,K\nK,0.0,0.0\n0.0,K,K",
            "K0K\nK00\n0KK",
            "Knight game\n3\nk0k\nКOO\nоКк\n",
        ],
    );
    reads("knights", "0", &["000\n0K0\n000", "1\n0", "K"]);
    reads("mine", "2", &["2 3 1 #.# g.g", "2\n3\n1\n# . #\nG . G"]);
    reads("wall-breaker", "3", &["[[0,1,0],[1,1,0]]\n1", "grid = [[0,1,0],[1,1,0]], k = 1", "010\n110\n1\n"]);
    reads("heavy-cells", "9", &["2 3\n1 2 3\n4 5 1", "1 2 3\n4 5 1", "2 3 1 2 3 4 5 1"]);
}

#[test]
fn encodings_of_boards_and_rules() {
    let knights = Puzzle::builtin("knights").unwrap();
    let text = "Кони на доске\r\n3\r\nК0К\r\nК00\r\n0КК\r\n";
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{text}");
    for bytes in [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        encoding_rs::WINDOWS_1251.encode(text).0.into_owned(),
    ] {
        assert_eq!(answer(&knights, bytes).as_deref(), Ok("2"));
    }
    assert!(answer(&knights, utf16(text, u16::to_le_bytes)).unwrap_err().contains("holds NUL characters"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.toml");
    std::fs::write(&path, b"extends = 'robot'\nanswer = 'la r\xe9ponse est {max}'").unwrap();
    assert_eq!(answer(&Puzzle::load(path.to_str().unwrap(), &[]).unwrap(), "1 2").as_deref(), Ok("la réponse est 3"));
    std::fs::write(&path, utf16("\u{feff}# Робот\rextends\u{a0}= 'robot'\ranswer = '{max}'", u16::to_le_bytes))
        .unwrap();
    assert_eq!(answer(&Puzzle::load(path.to_str().unwrap(), &[]).unwrap(), "1 2").as_deref(), Ok("3"));
}

#[test]
fn mistakes_are_named_and_never_guessed_at() {
    for (name, text, why) in [
        ("knights", "3\nK0K\nK0\n0KK", "line 3, column 1: row 2 has 2 cells; expected 3"),
        ("knights", "3\nK0K0\nK0\n0KK", "row 1 has 4 cells"),
        ("knights", "3\nK0K\nK00\n", "expected 3 rows"),
        ("knights", "2\nK0\nK0\nKK", "line 4, column 1: found `KK` after a board of 2×2"),
        ("knights", "2\nKQ\n00", "line 2, column 2: cell B1: found `Q`; expected `K` or `0`"),
        ("knights", "KQ\n00", "found `Q`"),
        ("labyrinth", "XXX\nA.#\n..B", "found `X`"),
        ("knights", "K00\n00K", "expected a square"),
        ("knights", "4000000000\nK", "past the limit"),
        ("robot", &("1 ".repeat(6000) + &"\n1".repeat(6000)), "past the limit"),
        ("knights", "", "found no cell"),
        ("mine", "#.#\ng.g", "expected `rows`, an integer"),
        ("mine", "1 2 -1\n.g", "`k >= 1`"),
        ("heavy-cells", "3 2\n1 2\n3 4", "expected 3 rows"),
        ("heavy-cells", "2 2\n1 2 3\n4", "row 1 has 3 cells"),
        ("heavy-cells", "1 4 7\n1 2 3", "or a grid of 2×3 with no header"),
        ("robot", "1 2\n3 4.5", "cell B2: `4.5` is a fraction"),
        ("robot", "1;2\n3;4,5", "is a fraction"),
        ("robot", "1 1.25E+01", "is a fraction"),
        ("robot", "1 1.23457E+11", "has lost digits"),
        ("robot", "1,000 2\n3 4", "thousands separator"),
        ("robot", "x 2\n3 4", "cell A1: found `x`"),
        ("robot", "2;;3\n4;5;6\n7;8;9", "not there at B1"),
        ("robot", "1;;3\n4;5;6", "not there at B1"),
        ("robot", "1 2 3\n4 5", "row 2 has 2 cells; expected 3"),
        ("robot", "1 99999999999999999999", "does not fit in 64 bits"),
        ("robot", "9223372036854775807 1", "does not fit in 64 bits at B1"),
        ("robot", "1 2\n3 4\nwall right F9", "off the board"),
        ("robot", "1 2\n3 4\nwall rigth A1", "did you mean `right`?"),
        ("robot", "1 2\nwall right A1\n3 4", "found `3` after"),
        ("keys", "[\"@a\",\"b\"]", "row 2 has 1 cell"),
        ("peaceful-knights", "3 1\n4 1", "row 4 is off the board"),
        ("exam-seats", "2\n1 1\n.", "promises 2 cases"),
    ] {
        let error = answer(&Puzzle::builtin(name).unwrap(), text).expect_err(text);
        assert!(error.contains(why), "{text:?} gave\n{error}");
    }
    reads("robot", "7 7", &["1;2\n;4\nwall below A1\nwall right A2"]);
}

/// A line with nothing odd in it takes the quick reader, and one with a doubled space the careful one.
#[test]
fn the_quick_reader_equals_the_careful_one() {
    let puzzle = Puzzle::load("robot", &["answer='{grid(value)}'"]).unwrap();
    let mut dice = crate::support::Dice::new(11);
    for _ in 0..400 {
        let (rows, cols) = (dice.roll(1..=4), dice.roll(2..=40));
        let text =
            dice.grid(rows, cols, &["0", "7", "42", "100", "255", "256", "999", "1000", "-1", "123456789012"], " ");
        assert_eq!(answer(&puzzle, &text).as_deref(), Ok(text.trim_end()));
        assert_eq!(answer(&puzzle, text.replace(' ', "  ")).as_deref(), Ok(text.trim_end()));
    }
}

#[test]
fn a_line_that_can_be_a_row_is_no_margin() {
    let puzzle = Puzzle::load("robot", &["input.cells={ numbers = 'coin', '' = 'hole' }"]).unwrap();
    for text in [",1,2\n1,2,0\n2,0,1", "2,3,\n1,2,3\n3,1,2"] {
        assert_eq!(puzzle.board(text).map(|board| (board.rows(), board.cols())).unwrap(), (3, 3));
    }
    assert!(Puzzle::builtin("robot").unwrap().board(",A,B\n1,5,6\n2,7,8").unwrap().notes()[0].contains("labels"));
}

#[test]
fn the_header_sizes_the_board_over_params() {
    let rules = "answer = '{rows} {count(board)}'\nparams = { rows = 5, cols = 6 }\ninput.header = ['n']";
    assert_eq!(answer(&Puzzle::from_toml(rules).unwrap(), "2").as_deref(), Ok("2 4"));
    let with_cells = Puzzle::from_toml(&format!("{rules}\ninput.cells = 'digits'")).unwrap();
    assert_eq!(answer(&with_cells, "2\n12\n34").as_deref(), Ok("2 4"));
}

#[test]
fn a_mistyped_range_is_no_token() {
    let load = |key| Puzzle::load("robot", &[&format!("input.cells={{ '{key}' = 'low', numbers = 'high' }}")]);
    for key in ["2...7", "2..=7", "2…7", "2-7", "2..", "..7", "b..12", "aa..zz", "0..F", "A..z", "1..3..5", "7..2"] {
        assert!(load(key).is_err_and(|error| error.message().contains("range")), "{key}");
    }
    for key in ["..", "...", "#..", "1-0", "-7..-2", "а..я", "!..~"] {
        assert!(load(key).is_ok(), "{key}");
    }
}
