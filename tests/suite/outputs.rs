//! Judging somebody else's output: every right answer is accepted, and no other.

use std::collections::BTreeSet;

use gridproof::{Board, Judgement, Options, Puzzle};

use crate::support::{Dice, gridproof_in, seeds};

fn board(rules: &str, input: &str) -> Board {
    Puzzle::builtin(rules).or_else(|_| Puzzle::from_toml(rules)).unwrap().board(input).unwrap()
}

/// Holds that each output gets its verdict: right if that is empty, and else wrong with those words in the reason.
fn assert_verdicts(board: &Board, verdicts: &[(&str, &str)]) {
    for (output, reason) in verdicts {
        match board.judge(output, &Options::default()).unwrap() {
            Judgement::Right => assert!(reason.is_empty(), "{output:?} is accepted"),
            Judgement::Wrong(why) => assert!(!reason.is_empty() && why.contains(reason), "{output:?}: {why}"),
        }
    }
}

fn queens(answer: &str) -> String {
    let place = "conflict = 'rook(true) | bishop(true)', gain = 0, require = 'count(same(row), placed) == 1'";
    format!("answer = \"{answer}\"\ninput.header = ['n']\nplace = {{ {place} }}")
}

#[test]
fn numbers_and_words() {
    let verdicts =
        [("2", ""), (" 2\r\n\n", ""), ("23", "expected `2`, found `23`"), ("", "the end"), ("2 2", "the end")];
    assert_verdicts(&board("knights", "3 K0K K00 0KK"), &verdicts);
    assert_verdicts(&board("exam-seats", "1 1 1 ."), &[("Case #1: 1", ""), ("1", "`Case`"), ("Case #2: 1", "`#1:`")]);
    assert_verdicts(
        &board("labyrinth-route", "1 3 A#B"),
        &[("NO", ""), ("YES 2 RR", "expected `NO`"), ("NO 1", "the end")],
    );
}

#[test]
fn grids_spaced_or_not() {
    let verdicts = [
        (".Q..\n...Q\nQ...\n..Q.", ""),
        (". . Q .\nQ . . .\n. . . Q\n. Q . .\n", ""),
        ("Q...\n..Q.\n.Q..\n...Q", "`conflict` among"),
        (".Q..\n...Q\nQ...\n....", "`count(same(row), placed) == 1` at A4"),
        (".Q..\n...Q\nQ...\n..Z.", "no placement has `Z` at C4"),
        (". Q . .\n. . . Q", "the end of the output"),
        (".Q..\n...Q\nQ...\n..Q.\n....", "expected the end"),
        ("no solution", "expected"),
    ];
    assert_verdicts(&board(&queens("{grid(if(placed, 'Q', '.'))}"), "4"), &verdicts);
    let distances = "answer = '{grid(row + col)}'\ninput.header = ['n']";
    assert_verdicts(&board(distances, "2"), &[("23 34", ""), ("2 3 3 5", "expected `4` at B2, found `5`")]);
}

#[test]
fn a_worse_placement_is_wrong_whatever_it_claims() {
    let verdicts = [("7\nX.\n.X", "scores 5, and the best is 7"), ("7\n.X\nX.", ""), ("5\nX.\n.X", "expected `7`")];
    assert_verdicts(&board("grid-puzzle-2", "2\n1 1\n1 1\n1 3\n4 4"), &verdicts);
    let unstated = "answer = '{grid(pick)}'\ninput.header = ['n']\nplace.conflict = 'sides'";
    assert_verdicts(&board(unstated, "2"), &[("10 01", ""), ("01 10", ""), ("00 00", "scores 0, and the best is 2")]);
    // Only the first row is shown, and the second must make the best of it.
    let hidden = "answer = \"{list(placed && row == 1, '{col}')}\"\ninput.cells = 'numbers'\nplace = { conflict = 'sides', gain = 'value' }";
    assert_verdicts(
        &board(hidden, "1 1 0\n1 1 9"),
        &[("2", ""), ("1", "no placement that is printed so is a best one")],
    );
}

#[test]
fn lists_in_any_order_where_their_lines_tell_the_cells() {
    let verdicts = [
        ("1 2\n2 4\n3 1\n4 3", ""),
        ("4 2\n1 3\n3 4\n2 1", ""),
        ("1 2\n2 4\n3 1", "A4"),
        ("1 2\n1 2", "twice"),
        ("1 9", "found `1`"),
    ];
    assert_verdicts(&board(&queens("{list(placed, '{row} {col}')}"), "4"), &verdicts);
    let verdicts =
        [("2 4 1 3", ""), ("3 1 4 2", ""), ("1 2 3 4", "conflict"), ("2 4 1", "with"), ("2 4 1 3 1", "with")];
    assert_verdicts(&board(&queens("{list(placed, '{col}')}"), "4"), &verdicts);
}

#[test]
fn routes() {
    let verdicts = [
        ("YES\n4\nRRDD", ""),
        ("YES\n4\nD D R R", ""),
        ("YES\n4\nRDRD", "B1 to B2 is not a legal move: `on = !rock` fails"),
        ("YES\n4\nRLRRDD", "scores 6, and the best is 4"),
        ("YES\n4\nRRD", "cannot end at C2: `end = goal` fails"),
        ("YES\n4\nU", "leaves the board from A1"),
    ];
    assert_verdicts(&board("labyrinth-route", "3 3 A.. .#. ..B"), &verdicts);
    let listed = Puzzle::load("robot-exit", &["answer={list(argmax(solutions, total), '{value}')}"]).unwrap();
    assert_verdicts(
        &listed.board("1 1 5\n1 5 1").unwrap(),
        &[("1 1 5 1", ""), ("1 1 1 1", "not a legal move"), ("1 5 5 1", "move")],
    );
    let two = Puzzle::load("k-paths", &["answer={moves(argmax(solutions, total), 'UDLR')}"]).unwrap();
    assert_verdicts(
        &two.board("2 2\n1 2\n3 4").unwrap(),
        &[("RD DR", ""), ("DR RD", ""), ("RD RD", "scores 7"), ("RD", "1 walker")],
    );
}

/// Of all the grids of two tokens, just those that `--all` lists are accepted.
#[test]
fn exactly_the_answers_that_are_listed() {
    let folder = tempfile::tempdir().unwrap();
    for seed in seeds(12) {
        let mut dice = Dice::new(seed);
        let rule = dice.pick(&[
            "conflict = 'sides'",
            "require = 'connected(placed)'",
            "picks = [1, 2], conflict = 'rook(true)'",
        ]);
        let rules = format!(
            "answer = '{{grid(0 + (pick == 1))}}'\ninput.cells = 'numbers'\nplace = {{ gain = 'value', {rule} }}"
        );
        let input = dice.grid(2, 3, &["0", "1", "1", "-1", "2"], " ");
        std::fs::write(folder.path().join("rules.toml"), &rules).unwrap();
        let listed = gridproof_in(folder.path(), &["solve", "rules.toml", "--all"], &input).out;
        let listed: BTreeSet<String> = listed.split("\n\n").map(|answer| answer.split_whitespace().collect()).collect();
        let (board, grids) = (board(&rules, &input), (0..64).map(|bits| format!("{bits:06b}")));
        let is_right = |grid: &String| {
            board.judge(&format!("{} {}", &grid[..3], &grid[3..]), &Options::default()).unwrap() == Judgement::Right
        };
        assert_eq!(BTreeSet::from_iter(grids.filter(is_right)), listed, "{rules}\n{input}");
    }
}

#[test]
fn the_command_takes_files_in_the_order_of_testlib() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("in", "2\n2 2\nA.\n.B\n1 2\nAB\n"),
        ("out", "\u{feff}YES\r\n2\r\nDR\r\nYES\r\n1\r\nR\r\n"),
        ("bad", "YES 2 RD YES 1 L"),
        ("nul", "\0"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let judge = |files: &[&str]| {
        gridproof_in(folder.path(), &[&["judge", "labyrinth-route", "--cases", "in"], files].concat(), "")
    };
    let (right, wrong) = (judge(&["out", "bad"]), judge(&["bad", "out"]));
    assert_eq!((right.exit, &*right.out, right.err.contains("the jury's answer is wrong")), (0, "right\n", true));
    assert!(wrong.exit == 1 && wrong.out.starts_with("wrong: board 2: ") && wrong.err.is_empty(), "{wrong:?}");
    assert_eq!((judge(&["nul"]).exit, judge(&["missing"]).exit), (1, 2));
}

#[test]
fn a_long_token_is_not_taken_for_an_unspaced_row() {
    let place = "picks = [1, 12], conflict = 'board', require = 'placed'";
    let rules = format!("answer = '{{grid(pick)}}'\ninput.header = ['rows', 'cols']\nplace = {{ {place} }}");
    assert_verdicts(&board(&rules, "1 2"), &[("11 2", ""), ("12 10", ""), ("21", ""), ("11 11", "the end")]);
    assert_verdicts(&board(&rules, "2 2"), &[("10 11\n1 2", "")]);
}

#[test]
fn among_cases_a_list_may_be_longer_or_shorter_than_ours() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), "3\n1 3\n1 2 1\n1 1\n0\n1 3\n1 2 1\n").unwrap();
    for (lead, scores) in [("{max}\\n", ["2\n", "0\n", "2\n"]), ("", [""; 3])] {
        let input = "input = { header = ['rows', 'cols'], cells = 'numbers' }";
        let rules = format!("answer = \"{lead}{{list(placed, '{{row}} {{col}}')}}\"\n{input}");
        std::fs::write(folder.path().join("r.toml"), rules + "\nplace = { conflict = 'sides', gain = 'value' }")
            .unwrap();
        let judged = |lists: [&str; 3]| {
            let output: String = scores.iter().zip(lists).map(|(score, list)| format!("{score}{list}\n")).collect();
            gridproof_in(folder.path(), &["judge", "r.toml", "--cases", "in", "-"], &output).out
        };
        let best = ["1 2", "1 1\n1 3"];
        for (first, last) in best.into_iter().flat_map(|first| best.map(|last| (first, last))) {
            assert_eq!(["", "1 1"].map(|middle| judged([first, middle, last])), ["right\n"; 2], "{first}; {last}");
        }
        assert!(judged([best[1], "", "1 3"]).starts_with("wrong: board 3"), "{lead}");
    }
}
