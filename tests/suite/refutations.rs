//! Refutations written by hand from the manual, and each way to corrupt each kind of step.

use gridproof::{Backend, Board, ErrorKind, Options, Puzzle, Status};
use serde_json::{Value, json};

use crate::grammar::{CELLS, TOKENS, expand};
use crate::support::{Dice, seeds};

fn board(place: &str, text: &str) -> Board {
    let rules =
        format!("answer = '{{count(solutions)}}'\ninput.parts = ['clue', 'north: col lists']\nplace = {{ {place} }}");
    Puzzle::from_toml(&rules).unwrap().board(text).unwrap()
}

/// The verdict on the claim that a board has no solution.
fn verdict(board: &Board, refutation: &Value) -> gridproof::Result<Status> {
    let certificate = json!({ "search": { "solutions": [], "refutations": [refutation] } });
    let query = json!({ "index": 0, "value": 0, "solution": null, "certificate": certificate });
    board.verify(&json!({ "format": 1, "answer": "0", "status": "certified", "queries": [query] }).to_string())
}

/// Holds that a proof passes, and that it is rejected with each one of the `corruptions`.
#[track_caller]
fn assert_fragile(board: &Board, proof: &Value, corruptions: &[(&str, Value)]) {
    assert_eq!(verdict(board, proof).unwrap(), Status::Certified);
    for (path, value) in corruptions {
        let mut corrupt = proof.clone();
        *corrupt.pointer_mut(path).unwrap_or_else(|| panic!("no {path}")) = value.clone();
        let verdict = verdict(board, &corrupt).map_err(|error| error.kind());
        assert_eq!(verdict, Err(ErrorKind::Rejected), "{path} = {value}");
    }
}

const ROW: &str = "1 5\n- - - - -\n0\n0\n0\n0\n0";

/// The example of docs/results.md.
fn three_in_a_row() -> Value {
    let manual = include_str!("../../docs/results.md");
    serde_json::from_str(manual.split("```json").nth(1).unwrap().split("```").next().unwrap()).unwrap()
}

#[test]
fn givens_gates_sums_and_propagation() {
    let rules = |least| format!("conflict = 'sides', require = ['A1 -> !placed', 'count(placed) >= {least}']");
    let corruptions = [
        ("/givens", json!([])),
        ("/givens/0/0", json!([0, 1, 0])),
        ("/givens/0/0", json!([0, 5, 0])),
        ("/givens/0/0", json!([1, 0, 0])),
        ("/givens/0/1", json!(false)),
        ("/givens/0/2", json!({ "requirement": [0, 1] })),
        ("/cliques/0", json!([1, 2, 3])),
        ("/cliques/0", json!([1, 1])),
        ("/cliques/0", json!([1, 9])),
        ("/cliques/0", json!([2, 3])),
        ("/gates/0", json!({ "mark": [0, 1, 0] })),
        ("/gates/0", json!({ "all": [1] })),
        ("/gates/0", json!({ "all": [2] })),
        ("/gates/0", json!({ "all": [0] })),
        ("/gates/4", json!({ "at_least": [0, 1] })),
        ("/gates/4", json!({ "at_least": [0, 3] })),
        ("/gates/4", json!({ "at_least": [7, 2] })),
        ("/gates/6", json!({ "at_least": [2, 4] })),
        ("/gates/6", json!({ "at_least": [2, 2] })),
        ("/sums/2/0", json!([-1, 1])),
        ("/sums/2/0", json!([2, 1])),
        ("/sums/2/0", json!([1, 7])),
        ("/sums/2/0", json!([i64::MIN, 1])),
        ("/steps/0/clause", json!([5])),
        ("/steps/0/clause", json!([])),
        ("/steps/0/clause", json!([-8])),
        ("/steps/0/clause", json!([i32::MIN])),
        ("/steps/0/breaks", Value::Null),
        ("/steps/0/breaks", json!({ "conflict": [1, 1] })),
        ("/steps/0/breaks", json!({ "conflict": [0, 0] })),
        ("/steps/0/breaks", json!({ "conflict": [0, 2] })),
        ("/steps/0/breaks", json!({ "conflict": [2, 1] })),
        ("/steps/2/breaks", json!({ "requirement": [0, 0] })),
        ("/steps/2/breaks", json!({ "requirement": [2, 0] })),
        ("/steps/2/breaks", json!({ "requirement": [1, 5] })),
        ("/steps/2/breaks", json!({ "stage": 0 })),
        ("/steps/2/breaks", json!({ "other": 0 })),
        ("/steps/2/breaks", json!({ "answer": 0 })),
        ("/steps/2/breaks", json!({ "region": 0 })),
        ("/steps/2/breaks", json!("changes")),
        ("/steps/2", json!({ "clause": [7], "by": [2] })),
        ("/steps/2", json!({ "clause": [7], "with": [[0, 7]] })),
        ("/steps/3/with/0", json!([-1, -5])),
        ("/steps/3/with/0", json!([1, 5])),
        ("/steps/3/with/0", json!([1, 1])),
        ("/steps/3", json!({ "clause": [-7], "with": [[1, -5], [1, 7]] })),
        ("/steps/3", json!({ "clause": [-1], "with": [[1, 1]] })),
        ("/steps/4/by", json!([])),
        ("/steps/4/by", json!([0, 1, 2])),
        ("/steps/4/by", json!([4])),
        ("/steps/4/clause", json!([1, 2])),
        ("/steps", json!([])),
    ];
    assert_fragile(&board(&rules(3), ROW), &three_in_a_row(), &corruptions);
    assert!(verdict(&board(&rules(2), ROW), &three_in_a_row()).is_err());
    assert!(verdict(&board(&rules(3).replace("sides", "corners"), ROW), &three_in_a_row()).is_err());
}

/// The marks of the row's five cells are the gates 2 to 6, and the first gate is true.
fn on_the_row(gates: &[Value]) -> Vec<Value> {
    let marks = (0..5).map(|cell| json!({ "mark": [0, cell, 1] }));
    [json!({ "all": [] })].into_iter().chain(marks).chain(gates.iter().cloned()).collect()
}

fn required(clause: i32, rule: usize, cell: usize) -> Value {
    json!({ "clause": [clause], "breaks": { "requirement": [rule, cell] } })
}

#[test]
fn connections() {
    let rules = |gap| format!("require = ['A1 || E1 -> placed', '{gap} -> !placed', 'connected(placed)']");
    let proof = json!({
        "networks": [{ "arcs": [[0, 1, 1], [1, 2, 1], [2, 3, 1], [3, 4, 1]], "weights": [[0, 1, 2], [1, 1, 3], [2, 1, 4], [3, 1, 5], [4, 1, 6]] }],
        "gates": on_the_row(&[json!({ "connected": 0 })]),
        "steps": [required(2, 0, 0), required(6, 0, 4), required(-4, 1, 2), required(7, 2, 0), { "clause": [-2, 4, -6, -7] }, { "clause": [], "by": [4] }],
    });
    let corruptions = [
        ("/steps/4/clause", json!([-2, -6, -7])),
        ("/steps/4/clause", json!([-2, 4, -7])),
        ("/steps/4/clause", json!([-2, 4, -6])),
        ("/steps/4/clause", json!([-2, 4, -6, 7])),
        ("/networks/0/arcs/0", json!([0, 1, -1])),
        ("/networks/0/arcs/0", json!([0, 5, 1])),
        ("/networks/0/arcs/0", json!([0, 1, 7])),
        ("/networks/0/weights/1", json!([1, 1, -3])),
        ("/networks/0/weights/1", json!([1, 0, 3])),
        ("/gates/6", json!({ "connected": 1 })),
    ];
    assert_fragile(&board(&rules("C1"), ROW), &proof, &corruptions);
    assert!(verdict(&board(&rules("false"), ROW), &proof).is_err());
}

#[test]
fn totals_and_reaching() {
    let arcs = json!([[0, 1, 3], [1, 2, 4], [2, 3, 5], [3, 4, 6]]);
    let networks = json!([{ "arcs": arcs, "weights": [[0, 1, 1], [1, 1, 1], [2, 1, 1], [3, 1, 1], [4, 1, 1]] }, { "arcs": arcs, "weights": [] }]);
    let gates = [json!({ "weighs": [0, 0, 3] }), json!({ "reaches": [1, 0, 3] }), json!({ "lighter": [0, 0, 1] })];
    let truths = [json!([-3, -4, 7]), json!([-3, -9]), json!([-3, -4, -5, 8]), json!([4, -8])];
    let steps = truths.map(|clause| json!({ "clause": clause })).into_iter();
    let end = [required(-4, 0, 2), required(7, 1, 0), json!({ "clause": [4, -7] }), json!({ "clause": [], "by": [6] })];
    let proof = json!({ "networks": networks, "gates": on_the_row(&gates), "steps": Vec::from_iter(steps.chain(end)) });
    let corruptions = [
        ("/steps/0/clause", json!([-3, 7])),
        ("/steps/0/clause", json!([-4, -5, -6, 7])),
        ("/steps/1/clause", json!([-9])),
        ("/steps/1/clause", json!([-3, 9])),
        ("/steps/2/clause", json!([-3, -5, 8])),
        ("/steps/3/clause", json!([6, -8])),
        ("/steps/6/clause", json!([5, -7])),
        ("/gates/6", json!({ "weighs": [0, 0, 2] })),
        ("/gates/6", json!({ "weighs": [0, 0, 4] })),
        ("/gates/6", json!({ "weighs": [0, 5, 3] })),
        ("/gates/7", json!({ "reaches": [1, 3, 0] })),
        ("/gates/8", json!({ "lighter": [0, 1, 0] })),
        ("/networks/0/weights/0", json!([0, u32::MAX, 1])),
    ];
    let rules = |least| format!("require = ['C1 -> !placed', 'A1 -> count(reach(right & placed)) >= {least}']");
    assert_fragile(&board(&rules(3), ROW), &proof, &corruptions);
    assert!(verdict(&board(&rules(2), ROW), &proof).is_err());
}

#[test]
fn lines() {
    let proof = json!({
        "lines": [{ "runs": [3], "cells": [[1, 2], [1, 3], [1, 4], [1, 5], [1, 6]] }],
        "gates": on_the_row(&[json!({ "runs": 0 }), json!({ "state": [0, 2, 2] })]),
        "steps": [{ "clause": [-2, -3, 8] }, { "clause": [-8, -7, 4] }, required(-4, 0, 2), required(7, 1, 0), { "clause": [4, -7] }, { "clause": [], "by": [4] }],
    });
    let corruptions = [
        ("/steps/0/clause", json!([-2, 8])),
        ("/steps/1/clause", json!([-8, 4])),
        ("/steps/4/clause", json!([3, -7])),
        ("/steps/4/clause", json!([4, 7])),
        ("/gates/7", json!({ "state": [0, 2, 1] })),
        ("/gates/7", json!({ "state": [0, 9, 2] })),
        ("/lines/0/runs", json!([4])),
        ("/lines/0/runs", json!([6])),
        ("/lines/0/cells/4", json!([-1, 6])),
    ];
    let column = |runs| {
        board("require = ['A3 -> !placed', 'runs(same(col), placed, north)']", &format!("5 1\n-\n-\n-\n-\n-\n{runs}"))
    };
    assert_fragile(&column(3), &proof, &corruptions);
    assert!(verdict(&column(2), &proof).is_err());
}

#[test]
fn regions() {
    let links = [0, 2, 4, 5].map(|link| json!({ "mark": [1, link, 1] }));
    let steps = json!([
        required(1, 0, 0), required(3, 0, 0), required(2, 0, 2), required(-4, 1, 1),
        { "clause": [-1, -2, -3, 4], "breaks": { "region": 5 } }, { "clause": [], "by": [4] }
    ]);
    let corruptions = [
        ("/steps/4/breaks", Value::Null),
        ("/steps/4/breaks", json!({ "region": 0 })),
        ("/steps/4/breaks", json!({ "region": 1 })),
        ("/steps/4/breaks", json!({ "region": 8 })),
        ("/steps/4/clause", json!([-1, -2, 4])),
    ];
    for form in ["any", "rectangles"] {
        let require = "['col == 1 -> count((right | down) - region) == 0', 'B1 -> count(down & region) == 0']";
        let square = board(&format!("regions = '{form}', require = {require}"), "2 2\n- -\n- -\n0\n0");
        assert_fragile(&square, &json!({ "gates": links, "steps": steps }), &corruptions);
    }
}

/// A rule that also fixes the placement has one solution or none, and the referee's own reading must tell which.
#[test]
fn the_referee_reads_any_rule_as_brute_force_does() {
    let (mut refuted, mut unsolvable) = (0, 0);
    for seed in seeds(1500) {
        let dice = &mut Dice::new(seed);
        let template = format!(
            "{CELLS}\nanswer = '{{count(solutions)}}'\nlet = {{ own = 'pick', mine = 'placed', been = 'placed' }}\n\
            place = {{ picks = [1, 2], require = 'all(board, pick == (row * value + col * {seed}) % 3) && any(A1 | B1, «T»)' }}"
        );
        let rules = expand(dice, &template, 4, &mut |_, part| part);
        let text = dice.grid(2, 2, &TOKENS, " ");
        let Ok(board) = Puzzle::from_toml(&rules).and_then(|puzzle| puzzle.board(&text)) else { continue };
        let Ok(outcome) = board.solve(&Options::default().backend(Backend::Brute)) else { continue };
        let is_refuted =
            verdict(&board, &json!({ "steps": [{ "clause": [], "breaks": { "requirement": [0, 0] } }] })).is_ok();
        assert!(!is_refuted || outcome.answer() == Some("0"), "seed {seed}\n{rules}\n{text}");
        unsolvable += u64::from(outcome.answer() == Some("0"));
        refuted += u64::from(is_refuted);
    }
    assert!(refuted >= 50 && refuted * 10 >= unsolvable * 9, "{refuted} of {unsolvable}");
}
