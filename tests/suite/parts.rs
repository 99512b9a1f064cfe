//! Boards in parts: what each cell gets, what is refused, and the same boards generated, shrunk and mutated.

use std::collections::BTreeSet;

use gridproof::{ErrorKind, Puzzle};

use crate::fuzz::mutated;
use crate::support::{Dice, answer, answers, assert_refuses, cross_check, limits, seeds};

fn rules(answer: &str, input: &str) -> String {
    format!("answer = \"{answer}\"\n[input]\n{input}")
}

/// Rules that print `shown` for each cell.
fn showing(shown: &str, input: &str) -> String {
    rules(&format!("{{grid({shown})}}"), input)
}

const X: &str = "if(has(x), x, '-')";

/// Rules with every form of a part and every kind of key, and a board for them.
const EVERYTHING: [&str; 2] = [
    r#"answer = "{max} {count(hole)} {count(has(top))} {sum(has(far), far)} {has(d)}"
[input]
header = ["rows", "cols", "k", "d?"]
parts = ["north: cols", "west: rows", "top: col lists", "value", "mark: inner", "extra?", "room: labels"]
cells = { "-" = "open", x = "rock", numbers = "clue", "{value}[ns]" = "arrow", "{far},{near}" = "rock" }
tokens = { room = { "@" = "hole" }, "k mark" = { "-" = [], "a..c" = 1 }, d = { D = 7 } }
[place]
on = "!rock && !hole"
conflict = "room"
gain = "if(has(north), north, k) + if(has(value), value, 0) + has(west) + has(mark) + has(extra)"
"#,
    "2 3 b D\n1 - 3\n- 5\n1\n-\n1 1\n- x 4\n2n 3,4 -\na -\n1 - -\n- - 2\n1 1 @\n2 02 b\n",
];

#[test]
fn each_form_gives_a_cell_its_token() {
    let cases = [
        ("parts = ['x']", "2 2\n1 -\n. -4", "1 -\n- -4"),
        ("parts = ['x: cols']", "2 3\n1 - 3", "1 - 3\n1 - 3"),
        ("parts = ['y: cols', 'x: rows']", "2 3\n1 - 3\n- 5", "- - -\n5 5 5"),
        ("parts = ['x: inner']", "2 3\n7 8", "7 8 -\n- - -"),
        ("parts = ['x: inner', 'y']", "1 2\n7 8", "- -"),
        ("parts = ['x: points']\npoints = true", "1 2\n1 2 3\n4 5 6", "1 2"),
        ("parts = ['x?', 'y']", "1 2\n1 2\n3 4", "1 2"),
        ("parts = ['x?', 'y']", "1 2\n3 4", "- -"),
        ("parts = ['y']\nheader = ['n', 'x?']\ntokens.x = { D = 9 }", "1 D\n0", "9"),
        ("parts = ['y']\nheader = ['n', 'x?']", "1\n0", "-"),
        ("parts = ['value']\ncells = { '{x}.{y}' = [], '{y},' = [] }", "1 3\n1.10 12.1 5,", "1 12 -"),
        ("parts = ['value']\ncells = { '{y}{x}' = [] }", "1 2\n01 20", "1 0"),
        ("parts = ['x']\ntokens.x = { 2n = 9, '{x}[ns]' = [], 'a..c' = 1, b = 7 }", "1 4\n2n 2s b c", "9 2 7 3"),
    ];
    for (input, board, expected) in cases {
        assert_eq!(answers(&showing(X, input), board).as_deref(), Ok(expected), "{input}");
    }
    let rooms = showing("count(room) + 10 * hole", "parts = ['room: labels']\ntokens.room = { '@' = 'hole' }");
    assert_eq!(answers(&rooms, "2 3\n7 a 07\nA @ a").as_deref(), Ok("2 2 2\n1 11 2"));
    let points = rules("{rows} {count(board)} {count(beyond)} {sum(has(x), x * row)}", "parts = ['x']\npoints = true");
    assert_eq!(answers(&points, "2 1\n1\n5").as_deref(), Ok("2 6 4 11"));
    assert_eq!(answers(EVERYTHING[0], EVERYTHING[1]).as_deref(), Ok("12 1 4 3 1"));
}

#[test]
fn a_board_is_the_same_however_it_was_saved() {
    let puzzle = Puzzle::from_toml(&showing(X, "parts = ['north: cols', 'x', 'room: labels']")).unwrap();
    let clean = "2 3\n1 - 12\n1 - 2\n- 3 -\na a b\na b b\n";
    let typed = [
        format!("\u{feff}{}\r\n\r\n", clean.replace('\n', " \r\n")),
        format!("```\n{}```", clean.replace(' ', "\t")),
        clean.replace(' ', ",").replace('-', ""),
        clean.replace(' ', "; ").replace('\n', "\n\n"),
        clean.replace('-', "–").replace(' ', "\u{a0}"),
        "2 3\n1 - 12\n1-2\n-3-\naab\nabb".into(),
        clean[4..].into(),
        clean.replace('\n', " "),
        format!("Puzzle 12, by Ann\n{clean}"),
        format!("\"{}\"\n,,,", clean.trim().replace(' ', "\",\"").replace('\n', "\"\n\"")),
    ];
    for text in typed {
        let read = puzzle.board(&text).map(|board| board.to_text()).map_err(|error| error.to_string());
        assert_eq!(read.as_deref(), Ok(clean), "{text:?}");
    }
    assert_eq!(puzzle.board(&clean[4..]).unwrap().notes(), ["found no header, and read a board of 2×3"]);
    let commas = showing(X, "parts = ['value']\ncells = { 0 = [], '{x},{y}' = [] }");
    assert_eq!(answers(&commas, "2,3,\n\"1,2\",0,\"3,4\"\n0,0,0").as_deref(), Ok("1 - 3\n- - -"));
    assert_refuses(&showing(X, "parts = ['x']"), "2 2 1 - -", &["expected the header"]);
    let cases = showing(X, "parts = ['x']\ncases = ''");
    assert_eq!(answers(&cases, "2\n1 2\n1 -\nwall right A1\n1 1\n5").as_deref(), Ok("1 - | 5"));
}

#[test]
fn a_mistake_in_a_board_is_named_with_its_place_and_part() {
    let rules =
        showing(X, "parts = ['north: cols', 'top: col lists', 'x']\ntokens.x = { '{x}n' = [], '[12]n' = [], 0 = 0 }");
    let cases: [(&str, &[&str]); 9] = [
        ("1 2\n1\n1\n1\n0 0", &["line 2, column 1", "`north`", "1 token; expected 2, one for each column"]),
        ("1 2\n1 q\n1\n1\n0 0", &["line 2, column 3", "`north`", "found `q`"]),
        ("1 2\n1 2\n1\n1 z\n0 0", &["line 4, column 3", "`top`", "found `z`; expected an integer"]),
        ("1 2\n1 2\n1\n1\n0 1n", &["line 5, column 3", "`x`", "fits both"]),
        ("1 2\n1 2\n1\n1\n0 99999999999999999999n", &["line 5, column 3", "64 bits"]),
        ("2 2\n1 2\n1\n1\n0 0", &["`x`", "ends after 1 line; expected 2"]),
        ("1 2\n1 2\n1\n1\n0 0\n0 0", &["line 6", "expected the end"]),
        ("0 2\n1 2", &["line 1", "0×2"]),
        ("5000 5000\n1", &["too many cells"]),
    ];
    cases.into_iter().for_each(|(board, parts)| assert_refuses(&rules, board, parts));
    assert_refuses(&showing("x", "parts = ['x']"), "1 2\n1 -", &["B1", "`has`"]);
}

#[test]
fn a_mistake_in_the_parts_is_named() {
    let cases = [
        ("parts = []", "at least one part"),
        ("parts = ['x: colums']", "not a form"),
        ("parts = ['x', 'x']", "is taken"),
        ("parts = ['x?', 'y?']", "only one part"),
        ("parts = ['x: points']", "points = true"),
        ("parts = ['x']\nheader = ['rows', 'k?', 'cols']", "last name"),
        ("parts = ['x']\ntokens.y = { a = 1 }", "no part"),
        ("parts = ['x']\ntokens.x = { '{x}a' = 1 }", "two values"),
        ("parts = ['x']\nfooter = ['k']", "does not go with"),
        ("parts = ['x: row lists']", "only `runs` and `has`"),
        ("cells = 'numbers'\ntokens.x = { a = 1 }", "needs `input.parts`"),
    ];
    cases.into_iter().for_each(|(input, cause)| assert_refuses(&showing(X, input), "1 1\n1", &[cause]));
}

#[test]
fn generated_boards_read_back_and_all_back_ends_agree_on_them() {
    let puzzle =
        Puzzle::from_toml(&format!("{}[generate]\nn = [1, 3]\nhole = 0.1\nwalls = 0.1", EVERYTHING[0])).unwrap();
    let mut tokens = BTreeSet::new();
    for seed in seeds(60) {
        let board = puzzle.generate(seed).unwrap();
        let text = board.to_text();
        assert_eq!(puzzle.board(&text).map(|read| read.to_text()).ok().as_ref(), Some(&text));
        assert!(cross_check(&board, &text) >= 2, "{text}");
        tokens.extend(text.split_whitespace().map(String::from));
    }
    assert!(["D", "c", "@", "x", "2n", "1,2", "wall"].iter().all(|&token| tokens.contains(token)), "{tokens:?}");
}

#[test]
fn generated_boards_keep_to_their_hints() {
    let puzzle = Puzzle::from_toml(&rules(
        "{count(count(group(min(room, row * 100 + col))) != count(room))} {min(board, count(room))} {count(end)} \
         {min(has(x), x)} {max(has(x), x)}",
        "parts = ['x', 'value', 'room: labels']\ncells = { '-' = [], e = 'end' }\nvalid = ['count(end) == 2', 'count(has(x)) > 20']
         [generate]\nn = 9\nx = [6, 7]\nroom = [4, 8]\npattern = 'noise'",
    ));
    let puzzle = puzzle.unwrap();
    for seed in seeds(20) {
        let answer = answer(&puzzle, puzzle.generate(seed).unwrap().to_text()).unwrap();
        let numbers: Vec<i64> = answer.split(' ').map(|number| number.parse().unwrap()).collect();
        assert!(matches!(numbers[..], [0, 4..99, 2, 6, 7]), "{answer}");
    }
    let lists = Puzzle::from_toml(&rules("{rows}", "parts = ['a: col lists', 'b: row lists']\n[generate]\nn = 7"));
    let text = lists.unwrap().generate(1).unwrap().to_text();
    let sums = text.lines().map(|line| line.split(' ').map(|number| number.parse::<i64>().unwrap()).sum());
    let sums: Vec<i64> = sums.collect();
    assert_eq!(sums[1..8].iter().sum::<i64>(), sums[8..].iter().sum::<i64>(), "{text}");
}

#[test]
fn a_failing_board_is_shrunk_in_every_part() {
    let asked = "answer = '{count(has(far) && far > 2 && count(room) > 1) > 0}'";
    let puzzle = Puzzle::from_toml(&format!("{asked}\n{}", EVERYTHING[0].split_once('\n').unwrap().1));
    let failure = puzzle.unwrap().stress(0, 200, |_| "0".into()).unwrap().failure.unwrap();
    let text = failure.board.to_text();
    assert_eq!(failure.board.rows() * failure.board.cols(), 2, "{text}");
    let clues: Vec<&str> =
        text.split_once('\n').unwrap().1.split_whitespace().filter(|&t| t != "-" && t != "0").collect();
    assert!(matches!(clues[..], ["3,1", a, b] if a == b), "{text}");
}

#[test]
fn mutations() {
    let ([rules, board], mut solved) = (EVERYTHING, 0);
    let puzzle = Puzzle::from_toml(rules).unwrap();
    for seed in seeds(3000) {
        let mut dice = Dice::new(seed);
        let (rules, other_board) = (mutated(&mut dice, rules), mutated(&mut dice, board));
        let other = Puzzle::from_toml(&rules).ok();
        let mut boards = vec![(&puzzle, puzzle.board(&other_board))];
        boards.extend(other.iter().map(|other| (other, other.board(board))));
        for (puzzle, board) in boards.into_iter().filter_map(|(puzzle, board)| Some((puzzle, board.ok()?))) {
            let (text, story) = (board.to_text(), format!("{rules}\n{other_board}"));
            assert_eq!(puzzle.board(&text).map(|read| read.to_text()).ok(), Some(text), "{story}");
            let outcome = board.solve(&limits());
            assert!(outcome.as_ref().err().is_none_or(|error| error.kind() != ErrorKind::Rejected), "{story}");
            solved += usize::from(outcome.is_ok());
        }
    }
    assert!(solved > 200, "only {solved} mutants got as far as an answer");
}
