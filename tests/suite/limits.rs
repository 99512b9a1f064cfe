//! The limits hold in every phase. An interrupt stands in for the time limit, so that no test depends on a clock.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gridproof::{Backend, Options, Puzzle, Status};

use crate::support::Dice;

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
