//! Breaking wrong solvers. The three mistakes are those of `examples/programs`, here in Rust so that no Python is
//! needed.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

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
    let report = robot.stress(0, 300, |input| answer(&robot, input).unwrap()).unwrap();
    assert!(report.failure.is_none() && report.passed == 300);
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
    let passed = stress(&["--runs", "50", "--cases"], &solve, "").out;
    assert!(
        passed.starts_with("passed 50 boards\n  rows   1 to 29\n") && passed.contains("nothing outside"),
        "{passed}"
    );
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
    assert!(stress(&["--from", "-", "--time-limit", "60"], &script, &board).out.starts_with("passed 1 board\n"));
    // A process that is dead, even if not yet reaped, has no command line.
    let child = std::fs::read_to_string(&file).unwrap();
    assert_eq!(std::fs::read(format!("/proc/{}/cmdline", child.trim())).unwrap_or_default(), b"");
}

#[test]
fn a_route_that_must_curl_back_is_found() {
    let right = Puzzle::load("four-ways", &["value=[1,99]"]).unwrap();
    for moves in ["sides - up", "sides - left"] {
        let wrong = Puzzle::load("four-ways", &[&format!("walk.moves={moves}")]).unwrap();
        let failure = right.stress(0, 400, |input| answer(&wrong, input).unwrap()).unwrap().failure.unwrap();
        assert!(failure.board.rows() * failure.board.cols() <= 20, "{}", failure.board.to_text());
    }
}

#[test]
fn the_largest_boards_come_early_and_keep_to_the_area() {
    let puzzle = Puzzle::load("robot-exit", &["rows=[1,900]", "cols=[1,900]", "area=900"]).unwrap();
    let sizes = Mutex::new(BTreeSet::new());
    let note = |input: &str| {
        let board = puzzle.board(input).unwrap();
        sizes.lock().unwrap().insert((board.rows(), board.cols()));
        answer(&puzzle, input).unwrap()
    };
    assert_eq!(puzzle.stress(0, 100, note).unwrap().passed, 100);
    let sizes = sizes.into_inner().unwrap();
    assert!([(1, 1), (30, 30), (1, 900), (900, 1)].iter().all(|size| sizes.contains(size)), "{sizes:?}");
    assert!(sizes.iter().all(|(rows, cols)| rows * cols <= 900));
}

#[test]
fn a_long_maze_at_full_size_comes_early() {
    let puzzle = Puzzle::load("labyrinth", &["n=[2,60]"]).unwrap();
    for seed in 0..3 {
        let longest = AtomicUsize::new(0);
        let note = |input: &str| {
            let answer = answer(&puzzle, input).unwrap();
            longest.fetch_max(answer.parse().unwrap_or(0), Ordering::Relaxed);
            answer
        };
        puzzle.stress(seed, 80, note).unwrap();
        assert!(longest.into_inner() > 60 * 60 / 4, "seed {seed}");
    }
}

#[test]
fn another_right_answer_passes_and_an_illegal_one_does_not() {
    let puzzle = Puzzle::builtin("labyrinth-route").unwrap();
    let other = Puzzle::load(
        "labyrinth-route",
        &[
            "walk.gain=row * col",
            "answer=\"YES {min(solutions, steps)} {moves(argmax(argmin(solutions, steps), total), 'UDLR')}\"",
        ],
    )
    .unwrap();
    let report = puzzle.stress(0, 100, |input| answer(&other, input).unwrap()).unwrap();
    assert_eq!((report.passed, report.failure.is_none()), (100, true));
    let sorted = |input: &str| {
        let mut lines: Vec<Vec<char>> =
            answer(&puzzle, input).unwrap().lines().map(|line| line.chars().collect()).collect();
        lines.iter_mut().skip(2).for_each(|moves| moves.sort());
        lines.into_iter().map(|line| String::from_iter(line) + "\n").collect()
    };
    let failure = broken("labyrinth-route", sorted);
    assert!(
        failure.why.contains("not a legal move") && failure.board.rows() * failure.board.cols() == 4,
        "{failure:?}"
    );
}

#[test]
fn the_catalogue_keeps_its_promises_and_reaches_its_limits() {
    let keys = Puzzle::builtin("keys").unwrap();
    let promised = |input: &str| {
        let count = |letter: char| input.matches(letter).count();
        assert!(
            count('@') == 1
                && count('a') == 1
                && ('a'..='f').all(|key| count(key) <= 1 && count(key) == count(key.to_ascii_uppercase()))
        );
        answer(&keys, input).unwrap()
    };
    let report = keys.stress(0, 100, promised).unwrap();
    assert!(report.failure.is_none() && report.passed >= 90, "{report:?}");
    for name in Puzzle::catalogue().into_iter().filter(|name| gridproof(&["rules", name], "").out.contains("[stress")) {
        let run = gridproof(
            &["stress", &name, "--limits", "--runs", "3", "--time-limit", "1", "--", GRIDPROOF, "solve", &name],
            "",
        );
        assert!(run.exit != 2 || run.err.contains("states no limits"), "{name}: {run:?}");
    }
    assert!(gridproof(&["stress", "kings", "--limits"], "").err.contains("states no limits"));
}

const GRIDPROOF: &str = env!("CARGO_BIN_EXE_gridproof");

/// Stresses a shell script, which has gridproof as `$0`.
#[cfg(unix)]
fn scripted(flags: &[&str], script: &str) -> Run {
    gridproof(
        &[&["stress", "--runs", "30", "--time-limit", "60"], flags, &["--", "sh", "-c", script, GRIDPROOF]].concat(),
        "",
    )
}

#[cfg(unix)]
#[test]
fn a_program_is_fed_as_its_judge_would() {
    let json = r#"grep '^\[\[.*\]\]$' | "$0" solve least-effort"#;
    assert_eq!(scripted(&["least-effort", "--layout", "json"], json).exit, 0);
    let misread = scripted(&["least-effort"], json);
    assert!(misread.exit == 1 && misread.out.contains("with --layout json the program passes"), "{misread:?}");
    assert!(scripted(&["knights"], "exit 1").out.contains("very first board"));
    assert_eq!(scripted(&["knights", "--layout", "spaced"], r#"sed 's/[K0][K0]/!/' | "$0" solve knights"#).exit, 0);
    assert_eq!(
        scripted(&["least-effort", "--layout", "unspaced"], r#"sed 's/./& /g' | "$0" solve least-effort"#).exit,
        2
    );
    let files = ["knights", "--files", "in.txt", "out.txt"];
    assert_eq!(scripted(&files, r#"echo 77; "$0" solve knights in.txt > out.txt"#).exit, 0);
    assert!(scripted(&files, r#""$0" solve knights in.txt"#).out.contains("it left no out.txt"));
    let relies = r#""$0" solve labyrinth | grep -v no"#;
    assert_eq!(
        (
            scripted(&["labyrinth", "--promise", "count(solutions) > 0"], relies).exit,
            scripted(&["labyrinth"], relies).exit
        ),
        (0, 1)
    );
    assert!(
        scripted(&["labyrinth", "--promise", "count(nothing) > 0"], relies)
            .err
            .contains("the promise `count(nothing) > 0`")
    );
}

#[cfg(unix)]
#[test]
fn state_that_leaks_between_cases_shows_on_two() {
    let run = scripted(&["exam-seats"], r#""$0" solve exam-seats | awk '{ sum += $3; print $1, $2, sum }'"#);
    assert!(run.out.starts_with("wrong answer on a board of 1×1, case 2 of 2"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn the_user_s_generator_gets_a_seed_and_its_input_is_shrunk() {
    let generator = r#"sh -c 'printf "3\nK K K\nK K K\nK K K\n"; test $0 -ge 1'"#;
    let run = scripted(&["knights", "--generator", generator], "echo 0");
    assert!(run.exit == 1 && run.out.contains("\n  0 0 0\n"), "{run:?}");
    assert!(scripted(&["knights", "--generator", "false"], "echo 0").err.contains("the generator failed for seed 1"));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_limited() {
    let hog = r#"hoard=$(head -c 60000000 /dev/zero | tr '\0' x); echo 0"#;
    let run =
        |limit| stress(&["--from", "-", "--time-limit", "60", "--memory-limit", limit], &["sh", "-c", hog], "1\n0\n");
    assert!(run("20").out.starts_with("too much memory") && run("2000").exit == 0);
}

#[cfg(unix)]
#[test]
fn ctrl_c_hands_back_the_failure_so_far() {
    // The program is wrong on the first board, and presses Ctrl-C at a smaller one: once, though several run at a time.
    let folder = tempfile::tempdir().unwrap();
    let pressed = folder.path().join("pressed");
    let script = r#"read n; test $n = 4 || { mkdir "$0" && kill -INT $PPID; sleep 600; }; echo 0"#;
    let command = ["sh", "-c", script, pressed.to_str().unwrap()];
    let run = stress(&["--from", "-", "--time-limit", "600"], &command, "4\nKKKK\nKKKK\nKKKK\nKKKK\n");
    assert!(
        run.exit == 1 && run.out.starts_with("wrong answer on a board of 4×4") && run.out.contains("cut short"),
        "{run:?}"
    );
}

#[test]
fn boards_with_one_solution_keep_to_the_values() {
    let rules = "answer = '{grid(placed)}'\ninput.cells = 'numbers'\nplace = { conflict = 'sides', gain = 'value' }";
    let puzzle = Puzzle::from_toml(&format!("{rules}\ngenerate = {{ n = 4, value = [1, 2] }}")).unwrap();
    let within = |input: &str| {
        assert!(input.split_whitespace().all(|value| ["1", "2"].contains(&value)), "{input}");
        answer(&puzzle, input).unwrap()
    };
    assert_eq!(puzzle.stress(0, 100, within).unwrap().passed, 100);
}

#[test]
fn boards_with_no_solution_are_counted() {
    let flags = ["stress", "hoof-it", "--runs", "30", "--time-limit", "60", "--promise", "count(solutions) == 0"];
    let run = gridproof(&[&flags[..], &["--", env!("CARGO_BIN_EXE_gridproof"), "solve", "hoof-it"]].concat(), "");
    assert!(run.out.contains("30 of them had no solution"), "{run:?}");
}
