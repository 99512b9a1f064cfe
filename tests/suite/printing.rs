//! `list`, `grid` with a gap, `any` and `all`, and rules with no verb.

use crate::support::{answers, assert_refuses, gridproof_in};

fn asking(answer: &str, verb: &str) -> String {
    format!("answer = \"{answer}\"\ninput.cells = 'digits'\n{verb}")
}

const WALK: &str = "walk = { start = 'top_left', moves = ['right', 'down'], gain = 'value', end = 'bottom_right' }";
const PLACE: &str = "place = { gain = 'value', conflict = 'sides' }";

#[test]
fn lists_and_grids_print_their_text() {
    for (answer, verb, printed) in [
        ("{list(value > 1, '{row},{col}={value}')}", "", "1,2=5\n2,1=3"),
        ("{list(value == 5, '{{{if(row == 1, '}', 'x')} {count(sides)}')}.", "", "{} 2."),
        ("<{list(value == 9, 'x')}>", "", "<>"),
        ("{if(rows == 2, '{row}', '')}", "", "{row}"),
        ("{grid(value, '')} {grid(value, ', ')}", "", "15\n30 1, 5\n3, 0"),
        ("{list(row == 2, '{count(ending)}')}", WALK, "0\n2"),
        ("{list(placed, '{row} {col}')}", PLACE, "1 2\n2 1"),
        ("{grid(if(placed, 'X', '.'), '')}", PLACE, ".X\nX."),
        ("{grid(where(solutions, count(placed) == 1), pick, '')}", PLACE, "01\n00"),
    ] {
        assert_eq!(answers(&asking(answer, verb), "15\n30").as_deref(), Ok(printed), "{answer}");
    }
}

#[test]
fn any_and_all_range_over_cells_and_solutions() {
    for (answer, verb, printed) in [
        ("{any(board, value > 4)} {all(board, value > 0)} {any(false, true)} {all(false, false)}", "", "1 0 0 1"),
        ("{count(all(sides, value < here.value))}", "", "2"),
        ("{any(solutions, total == 4)} {all(solutions, total > 4)} {all(solutions, steps == 2)}", WALK, "1 0 1"),
        ("{any(solutions, total == 8)} {all(solutions, count(placed) <= 1)}", PLACE, "1 0"),
    ] {
        assert_eq!(answers(&asking(answer, verb), "15\n30").as_deref(), Ok(printed), "{answer}");
    }
}

#[test]
fn mistakes_in_a_text_are_pointed_at() {
    for (answer, parts) in [
        ("{list(board, '{row} {clo}')}", ["column 32:", "unknown name `clo`"]),
        (r"1\n{list(board, '\t{clo}')}", ["column 31:", "unknown name `clo`"]),
        ("{list(board, '{row +}')}", ["column 31:", "found `}`"]),
        ("{list(board, '{row})", ["column 24:", "never closed"]),
        ("{list(board, row)}", ["column 24:", "in quotes"]),
        ("{list(board, '{grid(value)}')}", ["column 26:", "cannot stand inside"]),
        ("{grid(value, 0)}", ["column 24:", "in quotes"]),
    ] {
        assert_refuses(&asking(answer, ""), "1", &parts);
    }
}

#[test]
fn without_a_verb_there_are_no_solutions_to_ask_about() {
    for answer in
        ["{max}", "{count(solutions)}", "{any(solutions, true)}", "{grid(placed)}", "{count(count(ending) > 0)}"]
    {
        assert_refuses(&asking(answer, ""), "1", &["they need a verb"]);
    }
}

#[test]
fn every_command_takes_rules_without_a_verb() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let run = |arguments: &[&str]| gridproof_in(folder.path(), arguments, "");
    write("sum.toml", &asking("{sum(board, value)}", ""));
    write("board", "15\n30");
    write("result", &run(&["solve", "sum.toml", "board", "--json"]).out);
    for (command, extra, printed) in [
        ("solve", Some("--show"), "│ 1   5 │"),
        ("explain", None, "the answer reads the board alone"),
        ("check", None, "back ends agree"),
        ("verify", Some("result"), "certified: the answer asks about no solution"),
    ] {
        let run = run(&Vec::from_iter([command, "sum.toml", "board"].into_iter().chain(extra)));
        assert!(run.exit == 0 && run.out.contains(printed), "{run:?}");
    }
    write("board", "15\n31");
    assert_eq!(run(&["verify", "sum.toml", "board", "result"]).exit, 1);
}
