//! `gridproof export`: what it writes is read back and solved here, by other means than the engine's.

use std::collections::BTreeSet;
use std::process::{Command, Output};

use petgraph::graph::DiGraph;

const KNIGHTS: &str = "3\nKKK\nK0K\nKK0\n";
const ROBOT: &str = "1 2 3\n4 -5 6\n";

fn export(puzzle: &str, board: &str, arguments: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("board"), board).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridproof"));
    command.current_dir(folder.path()).args(["export", puzzle, "board"]).args(arguments).output().unwrap()
}

fn text(puzzle: &str, board: &str, arguments: &[&str]) -> String {
    let output = export(puzzle, board, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The optimum of an LP file whose variables are all binary, by trying every assignment.
fn optimum(lp: &str) -> Option<i64> {
    let words: Vec<&str> = lp.lines().filter(|line| !line.starts_with('\\')).flat_map(str::split_whitespace).collect();
    let place = |word| words.iter().position(|&other| other == word).unwrap();
    let (rows, binaries) = (&words[place("To") + 2..place("Binaries")], &words[place("Binaries") + 1..place("End")]);
    let total = |set: u32| {
        let value = |name: &str| i64::from(set >> binaries.iter().position(|&other| other == name).unwrap() & 1);
        let sum = |terms: &[&str]| -> i64 {
            terms.chunks_exact(3).map(|term| term[..2].concat().parse::<i64>().unwrap() * value(term[2])).sum()
        };
        let holds = |row: &[&str]| match row {
            [terms @ .., "<=", limit] => sum(terms) <= limit.parse().unwrap(),
            [terms @ .., "=", limit] => sum(terms) == limit.parse::<i64>().unwrap(),
            _ => panic!("{row:?} is no row"),
        };
        rows.split(|word| word.ends_with(':')).all(holds).then(|| sum(&words[2..place("Subject")]))
    };
    let totals = (0..1 << binaries.len()).filter_map(total);
    if words[0] == "Maximize" { totals.max() } else { totals.min() }
}

#[test]
fn the_optimum_of_the_lp_is_the_answer() {
    let lp = |puzzle, board, answer: &str| optimum(&text(puzzle, board, &["--to", "lp", "--set", answer]));
    assert_eq!(lp("knights", KNIGHTS, "answer={max}"), Some(4));
    assert_eq!(lp("robot", ROBOT, "answer={max}"), Some(12));
    assert_eq!(lp("robot", ROBOT, "answer={min}"), Some(4));
    assert_eq!(lp("mine", "1 3 1\n.gg\n", "answer={max}"), Some(2));
}

#[test]
fn the_lp_keeps_constants_and_negations() {
    let query = "answer={min(solutions, 10 + 2 * count(knight, !placed))}";
    assert_eq!(optimum(&text("knights", KNIGHTS, &["--to", "lp", "--set", query])), Some(16));
}

#[test]
fn a_puzzle_with_no_solution_is_an_infeasible_lp() {
    let lp = text("knights", KNIGHTS, &["--to", "lp", "--set", "place.require=knight -> placed"]);
    assert_eq!(optimum(&lp), None);
}

#[test]
fn a_connection_is_written_as_a_flow() {
    let lp = text("hitori", "1 2\n1 2\n", &["--to", "lp", "--set", "answer={max}"]);
    assert!(lp.contains(": + 1 root0_0 + 1 root0_1 <= 1\n"), "{lp}");
    assert!(lp.contains(": - 1 x1 + 1 x3 - 2 root0_0 - 1 flow0_0 + 1 flow0_1 <= 0\n"), "{lp}");
    assert!(lp.contains(": + 2 x1 + 2 root0_0 + 1 flow0_0 <= 2\n"), "{lp}");
}

#[test]
fn the_maximum_flow_is_the_knights_to_remove() {
    let dimacs = text("knights", KNIGHTS, &["--to", "dimacs"]);
    let arc = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<u32>>();
    let arcs: Vec<_> = dimacs.lines().filter_map(|line| line.strip_prefix("a ")).map(arc).collect();
    assert!(dimacs.contains(&format!("p max 9 {}\nn 8 s\nn 9 t\n", arcs.len())), "{dimacs}");
    assert!(dimacs.contains("is 7 less the maximum flow\nc node 1: A1\n"), "{dimacs}");
    let network = DiGraph::<(), u32>::from_edges(arcs.iter().map(|arc| (arc[0], arc[1], arc[2])));
    assert_eq!(petgraph::algo::ford_fulkerson(&network, 8.into(), 9.into()).0, 3);
}

#[test]
fn dot_names_the_cells_and_joins_those_in_conflict() {
    let dot = text("knights", "3\nK00\n00K\n0K0\n", &["--to", "dot"]);
    assert!(dot.starts_with("graph ") && dot.contains("n1 [label=\"C2 (1)\"];"), "{dot}");
    let ends = |line: &str| line.trim_matches([' ', ';']).split(" -- ").map(String::from).collect::<BTreeSet<_>>();
    let edges: BTreeSet<_> = dot.lines().filter(|line| line.contains(" -- ")).map(ends).collect();
    assert_eq!(edges, [ends("n0 -- n1"), ends("n0 -- n2")].into());
    assert!(text("robot", ROBOT, &["--to", "dot"]).contains("[label=\"-5\"]"));
}

#[test]
fn a_model_that_a_format_cannot_hold_is_refused() {
    let refusals = [
        (export("knights", KNIGHTS, &["--to", "dimacs", "--set", "place.conflict=square(1)"]), "odd cycle"),
        (export("robot", ROBOT, &["--to", "dimacs"]), "--to lp"),
        (export("robot", "1 9007199254740993\n", &["--to", "lp"]), "would round"),
        (export("robot", ROBOT, &["--to", "mps"]), "dimacs, lp, cnf, wcnf, opb, dot"),
    ];
    for (output, why) in refusals {
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && output.stdout.is_empty() && said.contains(why), "{said}");
    }
}
