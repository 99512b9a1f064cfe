//! puzz.link URLs: each piece both ways, the ways a link is passed on, and what is refused.

use gridproof::Puzzle;

use crate::fuzz::mutated;
use crate::support::{Dice, answer, assert_refuses, gridproof, gridproof_in, seeds};

fn rules(input: &str, pieces: &str) -> String {
    format!("answer = '{{rows}}'\n[input]\n{input}\nurl = ['g h / b', {pieces}]")
}

const ROOMS: [&str; 2] = ["parts = ['x', 'room: labels']", "'room: borders', 'x: room numbers'"];
const SUMS: [&str; 2] = [
    "parts = ['value']\ncells = { '-' = [], 0 = 0, '{v},{h}' = [], '{v},' = [], ',{h}' = [] }",
    "'value: sums -=0 ,=-'",
];
const OUTSIDE: [&str; 2] = [
    "header = ['rows', 'cols', 'k']\nparts = ['north: cols', 'west: rows', 'x']\ntokens.west = { '-' = [], 'a..c' = 1 }",
    "'k: side - 1', 'north west: number16', 'x?: number16'",
];
const LISTS: [&str; 2] = ["parts = ['north: col lists', 'west: row lists']", "'north west: number16'"];
const NUMBERS: [&str; 2] = ["parts = ['x', 'unused']", "'x: number16'"];

/// The keys of `[input]` and the pieces; a board; and its URL from the size on.
const CASES: [([&str; 2], &str, &str); 12] = [
    (NUMBERS, "2 2\n1 -\n- 300\n- -\n- -\n", "2/2/1h+12c"),
    (ROOMS, "2 3\n- 2 -\n- - -\n1 2 2\n1 1 2\n", "3/2/i8g2"),
    (SUMS, "3 3\n- 4, -\n,3 0 21,\n,20 0 0\n", "2/2/kB0l43A"),
    (OUTSIDE, "2 2 1\n1 -\n- c\n- -\n- -\n", "2/2/1h3"),
    (OUTSIDE, "2 2 1\n1 -\n- -\n- -\n- 2\n", "2/2/1ii2"),
    (LISTS, "2 4\n1\n0\n2\n1\n1 2\n1\n", "4/2/1g21211g"),
    (["parts = ['x: points']\npoints = true", "'x: 4cell'"], "1 1\n0 -\n4 1\n", "1/1/54b"),
    (["header = ['n', 'k']\ncells = 'numbers'", "'k: count', 'value: borders'"], "2 3\n1 1\n2 3\n", "2/2/3/8o"),
    (["cells = { '-' = [], w = 'white', b = 'black' }", "'value: circles 1=w 2=b'"], "w-\nbb\n", "2/2/bi"),
    (
        ["parts = ['x']\ntokens.x = { '-' = [], x = 'hole', '{x}[nesw]' = [] }", "'x: arrows ?=x'"],
        "1 3\n2e - x\n",
        "3/1/42a0.",
    ),
    (["parts = ['x']\ntokens.x = { '-' = [], t = 'tree' }", "'x: 1cell 1=t'"], "1 4\n- t - -\n", "4/1/i2"),
    (["parts = ['x']", "'x: gaps a'"], "1 4\n9 - - 0\n", "4/1/9b0"),
];

fn url(rest: &str) -> String {
    format!("https://puzz.link/p?g/{rest}{}", if rest.ends_with('.') { "/" } else { "" })
}

fn text(puzzle: &Puzzle, url: &str) -> Result<String, String> {
    puzzle.board(url).map(|board| board.to_text()).map_err(|error| error.to_string())
}

#[test]
fn each_piece_is_read_and_written() {
    for ([input, pieces], board, rest) in CASES {
        let puzzle = Puzzle::from_toml(&rules(input, pieces)).unwrap();
        assert_eq!(text(&puzzle, &url(rest)).as_deref(), Ok(board), "{pieces}");
        assert_eq!(puzzle.board(board).unwrap().to_url().unwrap(), url(rest));
    }
}

#[test]
fn a_link_is_the_same_however_it_was_passed_on() {
    let puzzle = Puzzle::from_toml(&rules(NUMBERS[0], NUMBERS[1])).unwrap();
    for link in [
        "http://pzv.jp/p.html?h/2/1/g7",
        "\u{feff} <https://pzplus.tck.mn/p?g_edit/b/2/1/g7/>\r\n\r\n",
        "puzz.link/p?type=editor&g/2/1/g7&source=mail#top",
        "```\nhttps://pzprxs.vercel.app/p?m+g//2/1/g7\n```",
        "https://puzz.link/p?g%2F2%2F1%2Fg7",
    ] {
        assert_eq!(text(&puzzle, link).as_deref(), Ok("1 2\n- 7\n- -\n"), "{link}");
    }
}

#[test]
fn a_url_that_is_not_a_board_of_the_rules_is_refused() {
    let cases: [(_, _, &[&str]); 14] = [
        (NUMBERS, url("2/2/1h"), &["column 29", "the URL ends"]),
        (NUMBERS, url("2/2/1h23"), &["column 30", "found `3` after a board of 2×2"]),
        (NUMBERS, url("2/2/1j"), &["column 28", "past the end"]),
        (NUMBERS, url("2/2/1H2"), &["column 28", "found `H`"]),
        (NUMBERS, url("2/2/1h."), &["`x` at B2", "no token for the site's `?`"]),
        (NUMBERS, url("f/2/2/1h2"), &["the flag `f`"]),
        (NUMBERS, url("v:/2/2/1h2"), &["the flag `v:`"]),
        (NUMBERS, url("99999/99999/z"), &["past the limit"]),
        (NUMBERS, url("2/2/1h2 2/2/1h2"), &["after a URL"]),
        (NUMBERS, "https://example.org/board.txt".into(), &["nothing is fetched"]),
        (NUMBERS, "https://puzz.link/p?lightup/1/1/g".into(), &["a URL of `lightup`", "the puzzle `akari` reads it"]),
        ([NUMBERS[0], "'x: number16 7='"], url("1/1/7"), &["the site's `7`"]),
        (ROOMS, url("2/2/g0g"), &["between A1 and B1"]),
        (["header = ['n', 'k']\nparts = ['x']", NUMBERS[1]], url("1/1/g"), &["does not hold `k`", "--set k="]),
    ];
    for ([input, pieces], url, parts) in cases {
        assert_refuses(&rules(input, pieces), &url, parts);
    }
    assert_refuses("extends = 'akari'", "https://puzz.link/p?akari/1/1/g", &["no `input.url`"]);
}

#[test]
fn what_a_url_cannot_hold_is_not_left_out() {
    let holes = ["parts = ['room: labels']\ntokens.room = { '@' = 'hole' }", "'room: borders'"];
    let cases = [
        (NUMBERS, "1 2\n1 -2\n- -", "`x` at B1: a URL cannot hold `-2`"),
        (NUMBERS, "1 2\n1 2\n- 3", "`unused` at B1"),
        (NUMBERS, "1 2\n1 2\n- -\nwall right A1", "walls"),
        (ROOMS, "1 3\n- - -\na b a", "`room` at C1: a URL cannot hold `a`, a room in pieces"),
        (ROOMS, "1 2\n1 1\na a", "a second clue"),
        (holes, "1 2\na @", "cannot hold `@`"),
        (SUMS, "2 2\n- 0\n,1 0", "B1"),
        (SUMS, "2 2\n- 1,\n- -", "B1"),
        (OUTSIDE, "1 1 5\n-\n-\n-", "`k` is 5"),
        (LISTS, "1 1\n1 1\n-", "`north` at column A"),
    ];
    for ([input, pieces], board, cause) in cases {
        let error = Puzzle::from_toml(&rules(input, pieces)).unwrap().board(board).unwrap().to_url().expect_err(board);
        assert!(error.message().contains(cause), "{board}\n{error}");
    }
}

#[test]
fn a_mistake_in_the_pieces_is_named() {
    for (pieces, cause) in [
        ("", "then its pieces"),
        ("'x: number17'", "no piece of a URL"),
        ("'y: bits'", "`y` is no part"),
        ("'x: bits', 'x: bits'", "twice"),
        ("'x: room numbers'", "must follow"),
        ("'room: bits'", "written as `borders`"),
        ("'x?: bits', 'room: borders'", "only the last"),
        ("'rows: count'", "other than the size"),
    ] {
        assert_refuses(&rules(ROOMS[0], pieces), "1 1\n1\n1", &[cause]);
    }
}

#[test]
fn the_catalogue_reads_the_urls_that_it_writes() {
    let mut genres = 0;
    for name in Puzzle::catalogue() {
        let puzzle = Puzzle::builtin(&name).unwrap();
        let run = gridproof(&["export", &name, "--example", "--to", "url"], "");
        if ["no `input.url`", "only one can", "a URL cannot"].iter().any(|refusal| run.err.contains(refusal)) {
            continue;
        }
        assert_eq!(run.exit, 0, "{name}: {run:?}");
        assert_eq!(
            answer(&puzzle, &run.out).unwrap() + "\n",
            gridproof(&["solve", &name, "--example"], "").out,
            "{name}"
        );
        for url in seeds(4).filter_map(|seed| puzzle.generate(seed).unwrap().to_url().ok()) {
            assert_eq!(puzzle.board(&url).and_then(|board| board.to_url()).ok(), Some(url), "{name}");
        }
        genres += 1;
    }
    assert!(genres >= 40, "{genres}");
}

#[test]
fn a_url_serves_wherever_a_board_does() {
    let (folder, url) = (tempfile::tempdir().unwrap(), "https://puzz.link/p?akari/3/2/gbg.");
    let run = |arguments: &[&str], input: &str| gridproof_in(folder.path(), arguments, input);
    std::fs::write(folder.path().join("link.txt"), url).unwrap();
    let result = run(&["solve", "akari", "link.txt", "--json"], "").out;
    assert_eq!(run(&["verify", "akari", url, "-"], &result).exit, 0);
    assert_eq!(run(&["solve", "akari", "--set", "answer='{count(white)}'"], url).out, "4\n");
}

#[test]
fn mutations() {
    let mut read = 0;
    let puzzles = CASES.map(|([input, pieces], ..)| Puzzle::from_toml(&rules(input, pieces)).unwrap());
    for seed in seeds(6000) {
        let mut dice = Dice::new(seed);
        let case = dice.roll(0..=CASES.len() - 1);
        let ([input, pieces], board, rest) = CASES[case];
        let mut bytes = url(rest).into_bytes();
        let at = bytes.len() - dice.roll(1..=rest.len());
        bytes[at] = dice.pick(b"0123456789abghijkqzAZ.-+@%/");
        for url in [mutated(&mut dice, &url(rest)), String::from_utf8(bytes).unwrap()] {
            // What is read once is the same when it has been written and read again.
            let Ok(board) = puzzles[case].board(&url) else { continue };
            assert_eq!(text(&puzzles[case], &board.to_url().expect(&url)), Ok(board.to_text()), "{url}");
            read += 1;
        }
        if let Ok(other) = Puzzle::from_toml(&rules(input, &mutated(&mut dice, pieces))) {
            let _ = (other.board(url(rest)), other.board(board).and_then(|board| board.to_url()));
        }
    }
    assert!(read > 500, "only {read} mutants were read");
}
