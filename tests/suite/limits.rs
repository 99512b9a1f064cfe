//! The limits hold in every phase. An interrupt stands in for the time limit, so that no test depends on a clock.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gridproof::{Backend, Cancel, Options, Puzzle, Status};

use crate::support::{Dice, gridproof};

/// Each of these would run for hours if the phase that it names took no notice.
#[test]
fn every_phase_stops() {
    let digits = Dice::new(1).grid(400, 400, &["1", "2", "3", "4", "5", "6", "7"], "");
    let cubic = "count(board, count(board, value * row < here.value * here.here.row) > here.col)";
    let walk = "walk = { start = 'top_left', moves = 'sides', end = 'true'";
    for (phase, rules) in [
        ("binding", format!("answer = '{{max}}'\nplace.gain = 'sum(board, {cubic})'")),
        ("lowering a placement", format!("answer = '{{max}}'\nplace.require = 'placed -> {cubic} > 0'")),
        ("lowering a walk", format!("answer = '{{min}}'\n{walk}, gain = '{cubic}' }}")),
        (
            "lowering blasts",
            format!("answer = '{{max}}'\nblast = {{ from = 'true', clears = 'sides', gain = '{cubic}' }}"),
        ),
        ("the answer", format!("answer = '{{grid({cubic})}}'\nplace = {{}}")),
    ] {
        let board = Puzzle::from_toml(&format!("input.cells = 'digits'\n{rules}")).unwrap().board(&digits).unwrap();
        let limited = Options::default().time_limit(Duration::from_millis(50));
        for options in [limited, Options::default().interrupt(Arc::new(AtomicBool::new(true)))] {
            let outcome = board.solve(&options).unwrap();
            assert_eq!((outcome.status(), outcome.answer()), (Status::Bounded, None), "{phase}");
            assert!(outcome.to_json().contains("\"bounded\""), "{phase}");
        }
    }
}

#[test]
fn a_state_of_many_variables_counts_as_several() {
    let status = |variables: usize| {
        let state: String =
            (0..variables).map(|n| format!("walk.state.v{n} = {{ start = 0, next = '(v{n} + 1) % 50' }}\n")).collect();
        let sum = (0..variables).map(|n| format!("v{n}")).collect::<Vec<_>>().join(" + ");
        let rules =
            format!("extends = 'robot'\nanswer = '{{min}}'\nwalk.moves = 'sides'\nwalk.end = '{sum} < 0'\n{state}");
        let board = Puzzle::from_toml(&rules).unwrap().board("1 1").unwrap();
        board.solve(&Options::default().state_limit(100)).unwrap().status()
    };
    assert_eq!([status(4), status(40)], [Status::Certified, Status::Bounded]);
}

#[test]
fn what_a_brief_search_found_outlasts_the_frontier() {
    let cancel = Cancel::default();
    let options = Options::default().cancel(&cancel).progress(move |progress| {
        if progress.best.is_some() {
            cancel.cancel();
        }
    });
    let outcome = Puzzle::builtin("queen-domination").unwrap().board("12").unwrap().solve(&options).unwrap();
    let shortfall = outcome.shortfall().unwrap();
    assert!(shortfall.contains("interrupted") && shortfall.contains("the best so far is"), "{shortfall}");
}

/// The thread holds the options, and with them the flag.
#[test]
fn no_solver_thread_outlives_its_solve() {
    for backend in [Backend::Auto, Backend::Ilp].into_iter().filter(|_| cfg!(feature = "ilp")) {
        let flag = Arc::new(AtomicBool::new(false));
        let options =
            Options::default().backend(backend).time_limit(Duration::from_millis(200)).interrupt(flag.clone());
        let board = Puzzle::builtin("queen-domination").unwrap().board("14").unwrap();
        assert_eq!(board.solve(&options).unwrap().status(), Status::Bounded);
        drop(options);
        assert_eq!(Arc::strong_count(&flag), 1, "{backend}");
    }
}

/// A `valid` condition that takes hours on a board of 400×400.
const SLOW: &str =
    "input.valid=sum(board, count(board, count(board, value * row < here.value * here.here.row) > here.col)) >= 0";

#[test]
fn valid_conditions_keep_the_time_limit() {
    let board = Dice::new(1).grid(400, 400, &["1", "2", "3"], " ");
    let size = ["--set", "generate.rows=400", "--set", "generate.cols=400"];
    for command in [&["solve"][..], &["check"], &["explain"], &["export", "--to", "dot"], &["generate"]] {
        let run = gridproof(&[command, &["robot", "--set", SLOW, "--time-limit", "0.05"], &size].concat(), &board);
        assert!(run.exit == 3 && run.out.is_empty() && run.err.contains("time limit"), "{command:?}: {run:?}");
    }
}

/// The status of the command, if it is sent `signal` once it is `ready`: twice, as `timeout` sends it.
#[cfg(target_os = "linux")]
fn signalled(arguments: &[&str], signal: rustix::process::Signal, ready: impl Fn(u32) -> bool) -> Option<i32> {
    let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_gridproof")).args(arguments).spawn().unwrap();
    while !ready(child.id()) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    // A handler is installed a moment before it is told what to do.
    std::thread::sleep(Duration::from_millis(200));
    for _ in 0..2 {
        rustix::process::kill_process(rustix::process::Pid::from_child(&child), signal).unwrap();
        std::thread::sleep(Duration::from_micros(100));
    }
    child.wait().unwrap().code()
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_bounds_a_search_and_the_valid_conditions() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("board");
    let catches_sigint = |id: u32| {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0
    };
    let digits = Dice::new(1).grid(400, 400, &["1", "2", "3"], " ");
    for (rules, board) in [(&["queen-domination"][..], "20"), (&["robot", "--set", SLOW], &digits)] {
        std::fs::write(&file, board).unwrap();
        let arguments = [&["solve"], rules, &[file.to_str().unwrap()]].concat();
        assert_eq!(signalled(&arguments, rustix::process::Signal::INT, catches_sigint), Some(3), "{rules:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_later_ctrl_c_ends_a_command_that_is_stuck() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, Dice::new(1).grid(300, 300, &["1", "2", "3"], " ")).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_gridproof"));
    command.args(["solve", "robot", "--json"]).arg(file.path()).stdout(std::process::Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The result is more than a pipe holds, and only its first byte is read.
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let press = |_| {
        rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT).unwrap();
        std::thread::sleep(Duration::from_millis(100));
        child.try_wait().unwrap()
    };
    assert_eq!((0..600).find_map(press).and_then(|status| status.code()), Some(130));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_kills_the_descendants_of_a_program() {
    for signal in [rustix::process::Signal::INT, rustix::process::Signal::TERM] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("child");
        let script = ["sh", "-c", "sleep 600 & echo $! > \"$0\"; wait", file.to_str().unwrap()];
        let arguments = [&["stress", "knights", "--runs", "1", "--time-limit", "600", "--"][..], &script].concat();
        let has_started = |_| file.metadata().is_ok_and(|written| written.len() > 0);
        assert_eq!(signalled(&arguments, signal, has_started), Some(128 + signal.as_raw()));
        // A process that is dead has no command line, but dying takes it a moment.
        let command_line = format!("/proc/{}/cmdline", std::fs::read_to_string(&file).unwrap().trim());
        let is_dead = |_| {
            std::thread::sleep(Duration::from_millis(10));
            std::fs::read(&command_line).unwrap_or_default().is_empty()
        };
        assert!((0..1000).any(is_dead), "{signal:?}");
    }
}
