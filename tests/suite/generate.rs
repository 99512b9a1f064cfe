//! Generated boards: valid, varied, the same for a seed, and readable again.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use gridproof::{ErrorKind, Puzzle};

use crate::support::{answer, cross_check_within, gridproof, gridproof_in, limits, seeds};

fn text(name: &str, overrides: &[&str], seed: u64) -> String {
    Puzzle::load(name, overrides).unwrap().generate(seed).unwrap().to_text()
}

/// Users keep seeds in place of boards. If this fails, the generator is wrong, and the test is not to be edited.
#[test]
fn a_seed_gives_the_same_board_in_every_release() {
    let mut boards = String::new();
    for name in ["mine", "knights", "robot", "labyrinth", "peaceful-knights", "heavy-cells"] {
        for seed in 0..12 {
            boards += &format!("# {name} {seed}\n{}", text(name, &["generate.n=[2, 6]"], seed));
        }
    }
    assert_eq!(boards, include_str!("../format-1/seeds.txt"));
}

#[test]
fn boards_of_the_whole_catalogue_read_back_and_all_back_ends_agree_on_them() {
    // Even nine cells can have more links and numbers than brute force gets through, and it then drops out.
    let brief = limits().time_limit(Duration::from_millis(60));
    for name in Puzzle::catalogue() {
        // One puzzle has its size in no header, and so cannot vary it.
        let small: &[&str] = if name == "falling-bytes" { &["n=3", "fallen=2"] } else { &["generate.n=[1, 3]"] };
        let puzzle = Puzzle::load(&name, small).unwrap();
        // Some have no small boards, and brute force would take all its time on the others.
        let has_small = puzzle.generate(0).is_ok();
        let puzzle = if has_small { puzzle } else { Puzzle::builtin(&name).unwrap() };
        for seed in seeds(if has_small { 8 } else { 1 }) {
            let board = puzzle.generate(seed).unwrap_or_else(|error| panic!("{name}: {error}"));
            let (text, story) = (board.to_text(), format!("{name}, seed {seed}"));
            assert_eq!(puzzle.board(&text).map(|read| read.to_text()).ok(), Some(text), "{story}");
            let fault = board.solve(&brief).err().filter(|error| error.kind() == ErrorKind::Evaluation);
            assert!(fault.is_none(), "{story}: {fault:?}");
            if has_small {
                cross_check_within(&board, &story, &brief);
            }
        }
    }
}

#[test]
fn sizes_shares_and_values_can_be_set() {
    let knights = text("knights", &["n=100", "knight=0.3"], 1);
    assert!(knights.starts_with("100\n") && (2800..3200).contains(&knights.matches('K').count()));
    assert!(text("mine", &["rows=3", "cols=7", "k=2"], 1).starts_with("3 7 2\n"));
    assert_eq!(text("robot", &["rows=2", "cols=3", "value=-4", "walls=0"], 1), "-4 -4 -4\n-4 -4 -4\n");
    let impossible = gridproof(&["generate", "mine", "--set", "k=0"], "");
    assert!(impossible.exit == 2 && impossible.err.contains("k >= 1"), "{impossible:?}");
}

#[test]
fn boards_are_not_only_noise() {
    let counts: BTreeSet<usize> = (0..200).map(|seed| text("knights", &["n=10"], seed).matches('K').count()).collect();
    assert!([0, 10, 50, 100].iter().all(|count| counts.contains(count)), "{counts:?}");
    let extremes = text("robot", &["n=6", "pattern=extremes", "walls=0"], 1);
    assert_eq!(BTreeSet::from_iter(extremes.split_whitespace()), BTreeSet::from(["1", "100"]));
}

#[test]
fn a_folder_holds_each_input_beside_its_answer() {
    let folder = tempfile::tempdir().unwrap();
    let run = gridproof_in(folder.path(), &["generate", "mine", "--seed", "5", "--count", "3", "--out", "tests"], "");
    assert_eq!(run.exit, 0, "{run:?}");
    let read = |name: String| fs::read_to_string(folder.path().join("tests").join(name)).unwrap();
    for number in 1..=3 {
        let input = read(format!("0{number}.in"));
        assert_eq!(input, text("mine", &[], 4 + number));
        assert_eq!(read(format!("0{number}.ans")), answer(&Puzzle::builtin("mine").unwrap(), input).unwrap() + "\n");
    }
}

#[test]
fn a_workbook_reads_back_as_the_same_board() {
    let (folder, robot) = (tempfile::tempdir().unwrap(), Puzzle::builtin("robot").unwrap());
    for seed in 0..20 {
        let run =
            gridproof_in(folder.path(), &["generate", "robot", "--seed", &seed.to_string(), "--out", "a.xlsx"], "");
        assert_eq!(run.exit, 0, "{run:?}");
        let workbook = fs::read(folder.path().join("a.xlsx")).unwrap();
        assert_eq!(robot.board(&workbook).unwrap().to_text(), text("robot", &[], seed));
        assert_eq!(fs::read_to_string(folder.path().join("a.ans")).unwrap(), answer(&robot, workbook).unwrap() + "\n");
    }
}
