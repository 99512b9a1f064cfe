//! `generate --unique`. Its boards are read back from their text, and their solutions are counted by others.

use std::collections::BTreeSet;

use gridproof::{Backend, Options, Puzzle};

use crate::support::{Run, gridproof, gridproof_in, seeds};

fn generate(name: &str, side: usize, seed: u64) -> String {
    let (rows, cols) = (format!("rows={side}"), format!("cols={side}"));
    let run =
        gridproof(&["generate", name, "--unique", "--set", &rows, "--set", &cols, "--seed", &seed.to_string()], "");
    assert!(run.exit == 0 && run.err.is_empty(), "{name}, seed {seed}: {run:?}");
    run.out
}

fn generate_from(rules: &str, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rules.toml"), rules).unwrap();
    gridproof_in(folder.path(), &[&["generate", "rules.toml", "--unique"], flags].concat(), "")
}

/// The tokens of each line after the header. A line with no space has one in each character.
fn tokens(board: &str) -> Vec<Vec<String>> {
    let line = |line: &str| match line.contains(' ') {
        true => line.split_whitespace().map(String::from).collect(),
        false => line.chars().map(String::from).collect(),
    };
    board.lines().skip(1).map(line).collect()
}

/// The board with `blank` for one of the clues in its first so many `lines`, in every way.
fn lessened(board: &str, lines: usize, blank: &str) -> Vec<String> {
    let (header, tokens) = (board.lines().next().unwrap(), tokens(board));
    let spots = (0..lines).flat_map(|line| (0..tokens[line].len()).map(move |at| (line, at)));
    let without = |(line, at): (usize, usize)| {
        let mut tokens = tokens.clone();
        tokens[line][at] = blank.into();
        tokens.iter().fold(format!("{header}\n"), |text, line| text + &line.join(" ") + "\n")
    };
    spots.filter(|&(line, at)| !["-", blank].contains(&&*tokens[line][at])).map(without).collect()
}

/// Holds that `board` has one solution, and that none of the `lesser` has.
fn assert_is_lean(rules: &str, backend: Backend, board: &str, lesser: &[String]) {
    let puzzle = Puzzle::from_toml(&format!("answer = '{{count(solutions) == 1}}'\n{rules}")).unwrap();
    let is_unique = |text: &str| {
        let outcome = puzzle.board(text).unwrap().solve(&Options::default().backend(backend)).unwrap();
        outcome.answer().unwrap() == "1"
    };
    assert!(is_unique(board) && !lesser.is_empty(), "{rules}\n{board}");
    lesser.iter().for_each(|less| assert!(!is_unique(less), "{rules}\n{board}\nneeds no more than\n{less}"));
}

/// How many ways there are to finish a 9×9 Sudoku, counted up to two.
fn completions(grid: &mut [u32]) -> usize {
    let sees = |a: usize, b: usize| a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3);
    let free = |cell| (0..81).filter(|&other| sees(cell, other)).fold(0x3fe_u32, |free, at| free & !(1 << grid[at]));
    let open = (0..81).filter(|&cell| grid[cell] == 0).map(|cell| (cell, free(cell)));
    let Some((cell, free)) = open.min_by_key(|own| own.1.count_ones()) else { return 1 };
    let mut count = 0;
    for digit in (1..=9).filter(|digit| free >> digit & 1 == 1) {
        grid[cell] = digit;
        count += if count < 2 { completions(grid) } else { 0 };
    }
    grid[cell] = 0;
    count.min(2)
}

#[test]
fn a_sudoku_needs_every_given_by_plain_backtracking() {
    for seed in seeds(1) {
        let board = generate("sudoku", 9, seed);
        let count = |text: &str| {
            completions(&mut Vec::from_iter(tokens(text).concat().iter().map(|own| own.parse().unwrap_or(0))))
        };
        let lesser = lessened(&board, 9, "-");
        assert!(count(&board) == 1 && lesser.len() >= 17, "{board}");
        lesser.iter().for_each(|less| assert_eq!(count(less), 2, "{less}"));
    }
}

#[test]
fn tiny_boards_need_every_clue_by_brute_force() {
    for (name, side, blank) in [("akari", 3, "-"), ("nurikabe", 3, "-"), ("slitherlink", 2, "-"), ("mosaic", 3, "-")] {
        for seed in seeds(3) {
            let board = generate(name, side, seed);
            assert_is_lean(&format!("extends = '{name}'"), Backend::Brute, &board, &lessened(&board, side, blank));
        }
    }
}

#[test]
fn boards_of_every_form_need_every_clue() {
    // The side, and how many lines hold clues. Rooms come after those.
    for (name, side, lines) in [
        ("akari", 7, 7),
        ("slitherlink", 7, 7),
        ("masyu", 7, 7),
        ("nurikabe", 7, 7),
        ("yajilin", 5, 5),
        ("fillomino", 4, 4),
        ("heyawake", 6, 6),
        ("creek", 4, 5),
        ("kakurasu", 5, 2),
        ("tent", 6, 2),
    ] {
        for seed in seeds(1) {
            let board = generate(name, side, seed);
            let mut lesser = lessened(&board, lines, "-");
            if name == "akari" {
                lesser.extend(lessened(&board, lines, "x"));
            }
            assert_is_lean(&format!("extends = '{name}'"), Backend::Sat, &board, &lesser);
        }
    }
}

/// The runs are those of the rule, which need not be of the pieces.
#[test]
fn lists_describe_the_solution() {
    let rules = "input.parts = ['north: col lists', 'west: row lists']\nplace.gain = 0\nplace.require = [\
                 'has(north) -> runs(same(col), !placed, north)', 'has(west) -> runs(same(row), placed, west)']";
    let board = generate_from(&format!("answer = '{{grid(placed)}}'\n{rules}"), &["--set", "n=5"]).out;
    let lines: Vec<&str> = board.lines().collect();
    let without = |at: usize| [&lines[..at], &["-"], &lines[at + 1..]].concat().join("\n");
    assert_is_lean(rules, Backend::Sat, &board, &Vec::from_iter((1..=10).filter(|&at| lines[at] != "-").map(without)));
}

#[test]
fn rooms_alone_can_be_the_clues_and_hints_shape_them() {
    let board = generate("star-battle", 6, 0);
    assert_eq!(gridproof(&["solve", "star-battle", "--unique"], &board).exit, 0, "{board}");

    let run = gridproof(
        &["generate", "aqre", "--unique", "--set", "n=5", "--set", "pattern=rooms", "--set", "room=[1, 4]"],
        "",
    );
    let labels = tokens(&run.out)[5..].concat();
    for label in &labels {
        let cells = Vec::from_iter((0..25).filter(|&at| labels[at] == *label));
        let span = |of: fn(&usize) -> usize| BTreeSet::from_iter(cells.iter().map(of)).len();
        assert!(cells.len() <= 4 && span(|at| at / 5) * span(|at| at % 5) == cells.len(), "{run:?}");
    }
}

/// Only the best placements are solutions. Were the cells that pieces may take clues, the empty board would be leanest.
#[test]
fn an_optimum_is_unique_on_a_board_that_keeps_its_scenery() {
    let run = gridproof(&["generate", "knights", "--unique", "--set", "n=4"], "");
    let ties = "answer={count(argmax(solutions, total))}";
    assert_eq!(gridproof(&["solve", "knights", "--backend", "brute", "--set", ties], &run.out).out, "1\n", "{run:?}");
    assert!(run.out.contains('K'), "{run:?}");
}

#[test]
fn solutions_fill_their_boards() {
    for seed in seeds(2) {
        let ways =
            gridproof(&["solve", "slitherlink", "--set", "answer={grid(degree)}"], &generate("slitherlink", 7, seed));
        assert!(2 * ways.out.matches('2').count() > 7 * 7, "{ways:?}");
        let board = generate("nurikabe", 7, seed);
        let islands = Vec::from_iter(tokens(&board).concat().iter().filter_map(|own| own.parse::<usize>().ok()));
        assert!(islands.iter().filter(|&&size| size > 1).count() >= 3, "{board}");
    }
}

#[test]
fn a_seed_gives_one_board_and_the_next_another() {
    let folder = tempfile::tempdir().unwrap();
    let run = gridproof_in(
        folder.path(),
        &["generate", "masyu", "--unique", "--set", "n=6", "--count", "2", "--out", "."],
        "",
    );
    let boards = ["01.in", "02.in"].map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(run.exit == 0 && boards[0] != boards[1], "{run:?}");
    assert_eq!(boards, [0, 1].map(|seed| generate("masyu", 6, seed)));
}

#[test]
fn what_cannot_be_set_is_refused_with_the_reason() {
    let free = "answer = '{grid(placed)}'\ninput.parts = ['clue']\nplace.gain = 0\ngenerate = { n = 2, clue = 1 }\n";
    let flags = |line: &str| gridproof(&[&["generate", "--unique"], &Vec::from_iter(line.split(' '))[..]].concat(), "");
    for (run, exit, reason) in [
        (flags("robot"), 2, "only [place] rules"),
        (flags("kings"), 2, "no clues"),
        (flags("sudoku --set n=7"), 2, "`valid`"),
        (flags("masyu --set n=60"), 2, "2500"),
        (flags("masyu --time-limit 0"), 3, "time limit"),
        (generate_from(&format!("{free}place.require = 'placed && !placed'"), &[]), 2, "no draft had a solution"),
        (generate_from(&format!("{free}place.require = 'count(placed) == 2'"), &[]), 2, "kept a second solution"),
    ] {
        assert!(run.exit == exit && run.out.is_empty() && run.err.contains(reason), "{reason}: {run:?}");
    }
}
