//! Breaking wrong solvers. The three mistakes are those of `examples/programs`, here in Rust so that no Python is needed.

use std::cmp::Reverse;

use gridproof::{Failure, FailureKind, Puzzle};

use crate::support::{Run, answer, gridproof};

fn broken(name: &str, solver: impl Fn(&str) -> String + Sync) -> Failure {
    Puzzle::builtin(name).unwrap().stress(0, 1000, solver).unwrap().failure.expect("the solver is wrong")
}

/// The places of `token` in the rows under a header.
fn places(input: &str, token: char) -> Vec<(usize, usize)> {
    let rows = input.lines().skip(1).enumerate();
    rows.flat_map(|(row, line)| line.match_indices(token).map(move |(col, _)| (row, col))).collect()
}

fn greedy(input: &str) -> String {
    let mut knights = places(input, 'K');
    let all = knights.len();
    loop {
        let attacks =
            |a: &(usize, usize)| knights.iter().filter(|b| a.0.abs_diff(b.0) * a.1.abs_diff(b.1) == 2).count();
        match knights.iter().map(attacks).zip((0..).map(Reverse)).max() {
            Some((1.., Reverse(busiest))) => knights.remove(busiest),
            _ => return (all - knights.len()).to_string(),
        };
    }
}

#[test]
fn the_greedy_for_knights_breaks_on_three_by_three() {
    let failure = broken("knights", greedy);
    assert_eq!((failure.kind, failure.board.rows()), (FailureKind::WrongAnswer, 3));
    assert_eq!((&*failure.expected, &*failure.found), ("2", "3"));
}

#[test]
fn a_window_that_is_off_by_one_breaks_on_two_cells() {
    let failure = broken("mine", |input| {
        let (k, gold) = (input.split_whitespace().nth(2).unwrap().parse().unwrap(), places(input, 'g'));
        let lost = |(row, col): (usize, usize)| {
            gold.iter().filter(|at| at.0.abs_diff(row) < k && at.1 + k > col && at.1 <= col + k).count()
        };
        (gold.len() - places(input, '.').into_iter().map(lost).min().unwrap()).to_string()
    });
    assert_eq!(failure.board.to_text(), "1 2 1\n.g\n");
}

#[test]
fn a_robot_that_counts_dead_ends_it_cannot_reach_breaks_on_one_wall() {
    let anywhere = Puzzle::load("robot", &["walk.start=top_left | wall(up) & wall(left)"]).unwrap();
    let failure = broken("robot", |input| answer(&anywhere, input).unwrap());
    assert_eq!((failure.board.rows() * failure.board.cols(), failure.board.to_text().matches("wall").count()), (2, 1));
}

#[test]
fn a_right_solver_passes_and_a_late_failure_is_shrunk() {
    let robot = Puzzle::builtin("robot").unwrap();
    let report = robot.stress(0, 1000, |input| answer(&robot, input).unwrap()).unwrap();
    assert!(report.failure.is_none() && report.passed == 1000);
    let failure = broken("robot", |input| {
        assert!(robot.board(input).unwrap().rows() < 17, "too tall");
        answer(&robot, input).unwrap()
    });
    assert_eq!((failure.kind, &*failure.found), (FailureKind::Crash, "too tall"));
    assert_eq!(failure.board.to_text(), "1\n".repeat(17));
}

#[test]
fn the_report_does_not_depend_on_the_cores() {
    let knights = Puzzle::builtin("knights").unwrap();
    let [one, many] = [1, 5].map(|cores| {
        let large_only = |input: &str| if input.len() > 60 { greedy(input) } else { answer(&knights, input).unwrap() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
        let report = pool.install(|| knights.stress(3, 1000, large_only)).unwrap();
        (report.passed, report.failure.unwrap().board.to_text())
    });
    assert_eq!(one, many);
}

fn stress(flags: &[&str], command: &[&str], input: &str) -> Run {
    gridproof(&[&["stress", "knights"], flags, &["--"], command].concat(), input)
}

#[test]
fn a_program_is_run_on_each_board_or_from_a_given_one() {
    let solve = [env!("CARGO_BIN_EXE_gridproof"), "solve", "knights", "--cases"];
    assert_eq!(stress(&["--runs", "30", "--cases"], &solve, "").out, "passed 30 boards\n");
    let wrong = [&solve[..3], &["--set", "answer={0}"]].concat();
    let run = stress(&["--from", "-"], &wrong, "4\nKKKK\nKKKK\nKKKK\nKKKK\n");
    assert!(run.exit == 1 && run.out.starts_with("wrong answer on a board of 3×3"), "{run:?}");
    assert!(run.out.contains("expected:\n  1\n") && run.out.contains("| gridproof stress knights --from - --"));
    assert_eq!(stress(&[], &["./no-such-program"], "").exit, 2);
    assert!(stress(&["--runs", "40", "--time-limit", "2", "--set", "n=3"], &[], "").out.contains("agree on 40 boards"));
}

#[cfg(unix)]
#[test]
fn crashes_hangs_and_floods_are_told_apart() {
    for (script, seconds, verdict) in
        [("echo why >&2; exit 7", "60", "crash"), ("sleep 600", "0.1", "time-out"), ("yes", "60", "too much output")]
    {
        let run = stress(&["--from", "-", "--time-limit", seconds], &["sh", "-c", script], "1\n0\n");
        assert!(run.exit == 1 && run.out.starts_with(verdict), "{run:?}");
        assert_eq!(run.out.contains("exit status 7\n  why"), verdict == "crash");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_need_not_read_and_leaves_no_child() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("child");
    let script = ["sh", "-c", "sleep 600 & echo $! > \"$0\"; echo 0", file.to_str().unwrap()];
    let board = format!("400\n{}", ("0".repeat(400) + "\n").repeat(400));
    assert_eq!(stress(&["--from", "-", "--time-limit", "60"], &script, &board).out, "passed 1 board\n");
    // A process that is dead, even if not yet reaped, has no command line.
    let child = std::fs::read_to_string(&file).unwrap();
    assert_eq!(std::fs::read(format!("/proc/{}/cmdline", child.trim())).unwrap_or_default(), b"");
}
