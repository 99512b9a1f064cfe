//! The command line: what goes where, and the exit statuses.

use crate::support::{gridproof, gridproof_in};

const KNIGHTS: &str = "3\nK0K\nK00\n0KK\n";

#[test]
fn standard_output_holds_the_answer_alone() {
    let run = gridproof(&["solve", "robot"], "1;2\n3;4\n");
    assert_eq!((run.exit, &*run.out), (0, "8 7\n"));
    assert!(run.err.contains("holds no walls"));
    assert_eq!(gridproof(&["solve", "robot", "--wall", "right A1"], "1 2\n3 4").out, "8 8\n");
    assert_eq!(gridproof(&["solve", "mine", "--cases", "--set", "k=1"], "2\n1 3 9\n.gg\n1 1 1\n.").out, "2\n0\n");
    assert_eq!(gridproof(&["solve", "exam-seats"], "2\n1 3\n...\n1 1\nx").out, "Case #1: 2\nCase #2: 0\n");
    let late_error = gridproof(&["solve", "robot", "--cases"], "2\n1 2\n\n9223372036854775807 1\n");
    assert_eq!((late_error.exit, &*late_error.out), (2, ""));
    assert!(gridproof(&["solve", "knigths"], "").err.contains("did you mean `knights`?"));
}

#[test]
fn a_bound_is_never_printed_as_the_answer() {
    let run = gridproof(&["solve", "queens", "--example", "--state-limit", "2"], "");
    assert_eq!((run.exit, &*run.out), (3, ""));
    assert!(run.err.contains("state limit") && run.err.contains("solutions so far"), "{run:?}");
    let run = gridproof(&["solve", "queen-domination", "--time-limit", "0.3", "--json"], "40");
    let result: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!((run.exit, &result["status"], result["answer"].is_null()), (3, &"bounded".into(), true));
    assert_eq!(gridproof(&["solve", "crucible", "--example", "--state-limit", "3"], "").exit, 3);
}

#[test]
fn verify_passes_a_saved_result_for_its_own_board_only() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("result.json"), gridproof(&["solve", "knights", "--json"], KNIGHTS).out).unwrap();
    std::fs::write(folder.path().join("later.json"), "{\"format\": 2}").unwrap();
    let verify = |result, board| gridproof_in(folder.path(), &["verify", "knights", "-", result], board).exit;
    assert_eq!(
        [verify("result.json", KNIGHTS), verify("result.json", "3\nKKK\nK00\n0KK"), verify("later.json", KNIGHTS)],
        [0, 1, 2]
    );
}

#[test]
fn check_says_what_it_skipped_and_fails_on_a_wrong_example() {
    let run = gridproof(&["check", "robot"], "1 2\n3 4");
    assert!(
        run.exit == 0 && run.out.contains("skipped    `sat` is for placements") && run.out.contains("back ends agree"),
        "{run:?}"
    );
    assert_eq!(gridproof(&["check", "robot", "--examples", "--set", "walk.gain=1"], "").exit, 1);
}

#[test]
fn unique_finds_a_second_solution_of_any_verb_that_can_have_one() {
    for (puzzle, input, exit) in [
        ("robot", "1 2\n3 4", 0),
        ("robot", "1 2\n2 4", 1),
        ("labyrinth", "1 3\nA.B", 0),
        ("labyrinth", "2 2\nA.\n.B", 1),
        ("knights", KNIGHTS, 0),
        ("knights", "3\nK00\n00K\n000", 1),
        ("sudoku", "4 4\n1 2 3 4\n3 4 1 2\n2 1 4 3\n- - - -", 0),
        ("sudoku", "4 4\n1 2 3 4\n3 4 1 2\n- - - -\n- - - -", 1),
        ("mine", "1 2 1\n.g", 2),
    ] {
        let run = gridproof(&["solve", puzzle, "--unique"], input);
        assert_eq!((run.exit, run.err.contains("differs at")), (exit, exit == 1), "{puzzle}: {run:?}");
    }
}

#[test]
fn explain_shows_the_obstacle_and_the_contradiction() {
    assert!(gridproof(&["explain", "knights", "--backend=kernel"], KNIGHTS).out.contains("like a chessboard"));
    assert!(gridproof(&["explain", "kings"], "3").out.contains("is an odd cycle"));
    let out = gridproof(&["explain", "sudoku"], "4 4\n1 - - 1\n- - - -\n- 3 - -\n- - - 2").out;
    assert!(
        out.contains("`given -> pick == value` at A1 D1\n") && out.contains("`conflict` among A1 B1 C1 D1"),
        "{out}"
    );
}

/// A slower algorithm would give the same answers, so no other test would notice it.
#[test]
fn a_walk_gets_the_algorithm_that_its_structure_admits() {
    for (moves, gain, algorithm) in [
        ("right | down", "value", "sweep"),
        ("sides & value > here.value", "value", "topological order"),
        ("sides", "1", "breadth-first search"),
        ("sides", "value", "Dijkstra"),
        ("sides", "if(value == 2, -1, 9)", "spfa"),
    ] {
        let (moves, gain) = (format!("--set=walk.moves={moves}"), format!("--set=walk.gain={gain}"));
        let out = gridproof(&["explain", "four-ways", "--backend=kernel", &moves, &gain], "1 2\n3 4").out;
        assert!(out.lines().any(|line| line.starts_with("algorithm") && line.contains(algorithm)), "{out}");
    }
}

#[test]
fn pictures_show_walls_and_routes_and_keep_text_as_text() {
    let out = gridproof(&["solve", "robot", "--show", "--set", "answer={max}"], "1 2\n3 4\nwall right A1").out;
    assert_eq!(
        out,
        "8\n\nmax = 8\n    A   B\n  ┌───┬───┐\n1 │[1]│ 2 │\n2 │[3] [4]│\n  └───────┘\n[ ] A1 to B2 in 2 steps\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let cells = r#"input.cells={ "<b>&" = 1, "\u001b[2J" = 2 }"#;
    let run =
        gridproof_in(folder.path(), &["solve", "robot", "--set", cells, "--show", "--svg", "out.svg"], "<b>& \x1b[2J");
    let svg = std::fs::read_to_string(folder.path().join("out.svg")).unwrap();
    assert!(run.out.contains("<b>&") && svg.contains("&lt;b&gt;&amp;") && !(run.out + &svg).contains('\x1b'), "{svg}");
    assert!(
        gridproof(&["solve", "robot", "--show"], &("1 ".repeat(300) + "\n").repeat(300))
            .out
            .contains("the top-left 16×16 of a board of 300×300")
    );
}

#[test]
fn a_workbook_gives_its_walls_and_fills() {
    use rust_xlsxwriter::{Format, FormatBorder, Workbook};
    let (folder, mut workbook) = (tempfile::tempdir().unwrap(), Workbook::new());
    let sheet = workbook.add_worksheet();
    sheet.write_row_matrix(2, 1, [[1, 2, 3], [4, 5, 6], [7, 8, 9]]).unwrap();
    sheet.write_with_format(3, 1, 4, &Format::new().set_border_top(FormatBorder::Thick)).unwrap();
    sheet.write_with_format(2, 3, 3, &Format::new().set_background_color(0x96_9696)).unwrap();
    workbook.save(folder.path().join("task.dat")).unwrap();
    let solve = |more: &[&str]| gridproof_in(folder.path(), &[&["solve"], more, &["task.dat"]].concat(), "");
    assert!(solve(&["robot", "--svg", "./task.dat"]).err.contains("would be overwritten"));
    assert!(solve(&["robot"]).err.contains("range B3:D5 (3×3), with 1 wall"));
    assert_eq!(
        [solve(&["robot"]).out, solve(&["robot", "--borders", "none"]).out, solve(&["exam/via-cell"]).out],
        ["25 21\n", "29 21\n", "21 21\n"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_no_panic() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_gridproof"));
    let output = command.arg("list").stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(gridproof(&["solve", "knights", "--svg", "/dev/full"], KNIGHTS).exit, 2);
}
