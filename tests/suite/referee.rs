//! Results corrupted in every way, each of which the referee must reject.

use gridproof::{Backend, Board, ErrorKind, Options, Puzzle, Status};
use serde_json::{Value, json};

use crate::support::{gridproof, gridproof_in};

struct Case {
    board: Board,
    result: Value,
}

impl Case {
    fn new(name: &str, settings: &[&str], input: &str) -> Self {
        Self::by(Backend::Auto, name, settings, input)
    }

    fn by(backend: Backend, name: &str, settings: &[&str], input: &str) -> Self {
        let board = Puzzle::load(name, settings).unwrap().board(input).unwrap();
        let outcome = board.solve(&Options::default().backend(backend)).unwrap();
        assert_eq!(board.verify(&outcome.to_json()).unwrap(), outcome.status());
        Self { result: serde_json::from_str(&outcome.to_json()).unwrap(), board }
    }

    /// The verdict on the result with `changes`; a path without a leading `/` is inside the first query.
    fn with(&self, changes: &[(&str, Value)]) -> gridproof::Result<Status> {
        let mut result = self.result.clone();
        for (path, value) in changes {
            let path = if path.starts_with('/') { (*path).to_owned() } else { format!("/queries/0/{path}") };
            *result.pointer_mut(&path).unwrap_or_else(|| panic!("no {path} in {}", self.result)) = value.clone();
        }
        self.board.verify(&result.to_string())
    }

    #[track_caller]
    fn rejects(&self, changes: &[(&str, Value)], why: &str) {
        let error = self.with(changes).expect_err("the referee passed a corrupted result");
        assert!(error.kind() == ErrorKind::Rejected && error.message().contains(why), "{error}");
    }
}

#[test]
fn placements() {
    let case = Case::new("knights", &[], "3\nK0K\nK00\n0KK");
    let placing = |placed: Value, left_out: Value| {
        ("solution", json!({ "placement": { "placed": placed, "left_out": left_out } }))
    };
    case.rejects(&[("/answer", json!("1"))], "the findings give the answer `2`");
    case.rejects(&[("value", json!(4))], "scores 3, not 4");
    case.rejects(&[placing(json!(["A1", "B3", "C3"]), json!(["C1", "A2"]))], "are in conflict");
    case.rejects(&[placing(json!(["A1", "B2", "C1"]), json!(["A2", "B3", "C3"]))], "B2 cannot hold a piece");
    case.rejects(&[placing(json!(["A1", "C1", "C3"]), json!(["A2"]))], "left_out");
    case.rejects(&[placing(json!(["A1", "A1", "Z9"]), json!([]))], "not on the board");
    case.rejects(&[("solution", json!({ "route": ["A1"] }))], "wrong kind");
    case.rejects(&[("certificate", Value::Null)], "only solved");
    case.rejects(&[("certificate/cover/cliques/0/cells", json!(["A1", "C1"]))], "not a clique");
    case.rejects(&[("certificate/cover/cliques/0/cells", json!(["A1", "A1"]))], "not a clique");
    case.rejects(&[("certificate/cover/cliques/0/multiplier", json!(-1))], "negative");
    case.rejects(&[("certificate/cover/cliques", json!([]))], "bound of 5");
    case.rejects(&[("certificate/cover/barred", json!([{ "cell": "A1", "required_at": "A1" }]))], "bars A1");
    case.rejects(&[("/queries", json!([]))], "no finding");
    case.rejects(&[("query", json!("min"))], "it answers `min`, and the rules ask `max`");

    let worse = [placing(json!(["A1", "C1"]), json!(["A2", "B3", "C3"])), ("value", json!(2)), ("/answer", json!("3"))];
    case.rejects(&worse, "bound of 3, not 2");
    let unproved = [&worse[..], &[("certificate", Value::Null), ("/status", json!("solved"))]].concat();
    assert_eq!(case.with(&unproved).unwrap(), Status::Solved);

    let rooks = Case::new("rooks", &[], "1 5\n**#**");
    rooks.rejects(&[("certificate/cover/cliques/0/cells", json!(["A1", "B1", "D1", "E1"]))], "not a clique");
    let sudoku = Case::new("sudoku", &[], "4 4\n1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 -");
    sudoku.rejects(&[("solution/placement/picks/15", json!(2))], "in conflict");
    sudoku.rejects(&[("solution/placement/picks/15", json!(5))], "not one of the picks");
    sudoku.rejects(&[("certificate", Value::Null)], "only solved");
    let hitori = Case::new("hitori", &[], "2 2\n1 1\n2 3");
    hitori.rejects(&[placing(json!(["A1", "B2"]), json!(["B1", "A2"]))], "connected(!placed)");
}

#[test]
fn conflicts_that_come_from_requirements() {
    let case = Case::new(
        "knights",
        &["place.conflict=false", "place.require=placed -> count(leap(1, 2), placed) == 0"],
        "3\nK0K\nK00\n0KK",
    );
    assert_eq!(case.result["status"], "certified");
    case.rejects(&[("certificate/cover/cliques/0/required_at", json!("B2"))], "not a clique");
}

#[test]
fn cliques_that_crowd_a_sum() {
    let rules =
        ["place.conflict=false", "place.require=sum(same(row), placed * if(col == 4, 1, 2)) <= 3", "place.on=col < 4"];
    let case = Case::new("knights", &rules, "4\nKKKK\nKKKK\nKKKK\nKKKK");
    assert_eq!(case.result["status"], "certified");
    // A piece in D1 and one other do fit, and one in the next row is no part of the sum.
    case.rejects(&[("certificate/cover/cliques/0/cells", json!(["A1", "B1", "C1", "D1"]))], "not a clique");
    case.rejects(&[("certificate/cover/cliques/0/cells", json!(["A1", "B1", "C1", "A2"]))], "not a clique");
}

#[test]
fn verify_says_what_it_did_not_check() {
    let folder = tempfile::tempdir().unwrap();
    let said = |answer: &str, require: &str, flags: &[&str]| {
        let rules = format!(
            "answer = '{answer}'\ninput.header = ['n']\nplace = {{ conflict = 'sides', require = '{require}' }}"
        );
        std::fs::write(folder.path().join("rules.toml"), rules).unwrap();
        std::fs::write(folder.path().join("board"), "2").unwrap();
        let solved = gridproof_in(folder.path(), &[&["solve", "rules.toml", "board", "--json"], flags].concat(), "");
        gridproof_in(folder.path(), &["verify", "rules.toml", "board", "-"], &solved.out).out
    };
    let sat = ["--backend", "sat", "--no-proof"];
    assert_eq!(said("{count(solutions)}", "true", &[]), "certified: the placements were counted anew\n");
    assert_eq!(said("{count(solutions)}", "true", &sat), "solved: one solution stands, but the count is not checked\n");
    assert_eq!(said("{max}", "placed", &sat), "solved: no solution is given, and that there is none is not checked\n");
    assert_eq!(
        said("{max} {count(solutions) == 3}", "true", &["--unique", "--no-proof"]),
        "solved: for `max`, the solution stands, and so does the proof that none is better; \
         for `count(solutions)`, one solution stands, but the count is not checked; a second solution stands\n"
    );
}

#[test]
fn without_a_gain_every_placement_is_a_rival() {
    let exit = |settings: &[&str]| {
        let rules = [
            "solve",
            "kings",
            "--unique",
            "--set",
            "place.require=top_left -> placed",
            "--set",
            "place.conflict=false",
        ];
        let settings = settings.iter().flat_map(|&setting| ["--set", setting]);
        gridproof(&rules.into_iter().chain(settings).collect::<Vec<_>>(), "2").exit
    };
    assert_eq!(exit(&["answer={grid(placed)}"]), 1);
    assert_eq!(exit(&["answer={grid(argmax(solutions, count(placed && row == 1)), placed)}"]), 1);
    assert_eq!(exit(&["answer={grid(placed)}", "place.on=top_left"]), 0);
    assert_eq!(exit(&["answer={grid(placed)}", "place.gain=1"]), 0);
    assert_eq!(exit(&["answer={grid(placed)} {max}"]), 0);
}

#[test]
fn routes() {
    let case = Case::new("robot-exit", &["answer='{max}'"], "1 5 1\n2 9 3\nwall below C1");
    let route = |cells: Value| ("solution/route", cells);
    case.rejects(&[route(json!(["A1", "B1", "C1", "C2"]))], "C1 to C2 is not a legal move");
    case.rejects(&[route(json!(["A1", "B2", "C2"]))], "not a legal move");
    case.rejects(&[route(json!(["B1", "B2", "C2"]))], "cannot start");
    case.rejects(&[route(json!(["A1", "B1", "B2"]))], "cannot end");
    case.rejects(&[route(json!([]))], "no cell");
    case.rejects(&[("certificate/cell_labels/4", json!(14))], "improves a label");
    case.rejects(&[("certificate/cell_labels/0", Value::Null)], "starting at A1");
    case.rejects(&[("certificate/cell_labels/1", json!(i64::MAX))], "out of range");
    case.rejects(&[("certificate/cell_labels", json!([1]))], "1 labels for 6 cells");
    let worse = [route(json!(["A1", "A2", "B2", "C2"])), ("value", json!(15)), ("/answer", json!("15"))];
    case.rejects(&worse, "give 18, not 15");
    case.rejects(
        &[&worse[..], &[("certificate/cell_labels", json!([1, null, null, 3, 12, 15]))]].concat(),
        "improves a label",
    );
    let none = [("solution", Value::Null), ("value", Value::Null), ("/answer", json!("no solution"))];
    case.rejects(&none, "give 18");
    case.rejects(&[&none[..], &[("certificate/cell_labels/5", Value::Null)]].concat(), "improves a label");
}

#[test]
fn labels_on_states_and_counts() {
    let labels = "certificate/state_labels";
    let at = |rest: &str| format!("{labels}/{rest}");
    let case = Case::new("labyrinth", &[], "2 3\nA.B\n...");
    let worse =
        [("solution/route", json!(["A1", "A2", "B2", "C2", "C1"])), ("value", json!(4)), ("/answer", json!("4"))];
    case.rejects(&worse, "the labels give 2");
    case.rejects(&[(&at("labels/0/1"), json!(7))], "improves the label");
    case.rejects(&[(&at("labels/0/5"), json!(2))], "no path attains");
    case.rejects(&[(&at("labels/0/1"), json!("infinite"))], "improves the label");
    case.rejects(&[(&at("cells/5"), json!("A1"))], "listed twice");
    case.rejects(&[(&at("cells"), json!(["A1", "B1", "C1"]))], "not listed");
    case.rejects(&[(&at("labels"), json!([]))], "labels for 1 stages");

    let count = Case::new("path-count", &[], "3\n...\n...\n...");
    count.rejects(&[("value", json!(5)), ("/answer", json!("5"))], "gives 6");
    count.rejects(&[(&at("order"), json!([8, 7, 6, 5, 4, 3, 2, 1, 0]))], "against the order");
    count.rejects(&[(&at("order"), json!([0, 0]))], "repeats");
    count.rejects(&[(&at("order"), json!([]))], "no loop leads to");
    let unreachable = Case::new("exam/parity-moves", &["answer='{count(board, count(ending) == 0)}'"], "1 2\n3 4");
    unreachable.rejects(&[("value/1", json!(1)), ("/answer", json!("1"))], "differs from the reply");
}

#[test]
fn fronts() {
    let (input, at) = ("-1 -4 9\n-2 -6 -8", |rest: &str| format!("certificate/fronts/{rest}"));
    let (case, cells, values) = (Case::by(Backend::Kernel, "dungeon", &[], input), at("cells"), at("values"));
    let states = |own: Value, needs: Value| [(&*cells, own), (&*values, needs)];
    let whole = states(json!(["C2", "B2", "A2", "C1", "B1", "A1"]), json!([9, 15, 17, 1, 5, 6]));
    assert_eq!(case.with(&whole).unwrap(), Status::Certified);

    case.rejects(&states(json!(["C2", "B2", "C1", "B1", "A1"]), json!([9, 15, 1, 5, 6])), "no listed one dominates");
    case.rejects(&states(json!([]), json!([])), "no listed one dominates");
    case.rejects(&states(json!(["B2", "C2"]), json!([15, 9])), "leads to state 0");
    case.rejects(&[(&at("values/2"), json!(16))], "leads to state 2");
    case.rejects(&[(&values, json!([9]))], "should have 1 values");
    case.rejects(&[(&at("variables/0"), json!("total"))], "should hold the variables");
    case.rejects(&[(&at("never_worse/0"), json!("max"))], "keep this order");
    case.rejects(&[(&at("never_worse"), json!([]))], "keep this order");
    case.rejects(&[(&at("never_worse/0"), Value::Null)], "no listed one dominates");

    let worse = [("solution/route", json!(["C2", "B2", "A2", "A1"])), ("value", json!(18)), ("/answer", json!("18"))];
    case.rejects(&worse, "gives 6");
    let hidden = states(json!(["C2", "B2", "A2", "B1", "A1"]), json!([9, 15, 17, 19, 18]));
    case.rejects(&[&worse[..], &hidden].concat(), "no listed one dominates");

    // Under this rule the same states are reached, but a smaller need can be the worse.
    let board = Puzzle::load("dungeon", &["walk.allow=need != 2"]).unwrap().board(input).unwrap();
    Case { board, ..case }.rejects(&[], "keep this order");
}

#[test]
fn routes_through_each_cell() {
    let at = |rest: &str| format!("certificate/state_labels/{rest}");
    let best = Case::new("robot", &["answer='{grid(max(passing, total))}'"], "1 2\n3 4");
    for direction in 0..2 {
        best.rejects(&[(&at(&format!("labels/{direction}/1")), json!(0))], "improves the label");
        best.rejects(&[(&at(&format!("labels/{direction}/1")), Value::Null)], "improves the label");
    }
    best.rejects(&[(&at("labels/0/3"), json!(9))], "no path attains");
    best.rejects(&[(&at("labels/1/0"), json!(9))], "no path attains");
    best.rejects(&[(&at("labels/1"), json!([0]))], "labels for");
    best.rejects(&[(&at("labels"), json!([[1, 3, 4, 8]]))], "labels for 2 stages");
    best.rejects(&[("value/1", json!(8)), ("/answer", json!("8 8\n8 8"))], "differs from the reply");
    best.rejects(&[("certificate", Value::Null), ("/status", json!("solved"))], "need a certificate");

    let count = Case::new("robot", &["answer='{grid(count(passing))}'"], "1 2\n3 4");
    count.rejects(&[(&at("back_order"), json!([0, 1, 2, 3]))], "against the order");
    count.rejects(&[(&at("back_order"), json!([3, 3]))], "repeats");
    count.rejects(&[(&at("back_order"), json!([3, 9]))], "not listed");
    count.rejects(&[(&at("back_order"), json!([]))], "no loop leads to");
    count.rejects(&[("value/1", json!(2)), ("/answer", json!("2 2\n1 2"))], "differs from the reply");
}

#[test]
fn an_order_may_hold_states_that_the_count_does_not_reach() {
    let none = Case::new("robot", &["answer='{grid(count(starting))}'", "walk.end=false"], "1 2\n3 4");
    assert_eq!(none.with(&[("certificate/state_labels/order", json!([3, 2, 1, 0]))]).unwrap(), Status::Certified);
    let any = Case::by(Backend::Kernel, "robot", &["answer='{grid(count(starting) > 0)}'"], "1 2\n3 4");
    assert_eq!(any.result["status"], "certified");
}

#[test]
fn routes_of_several_walkers() {
    let case = Case::new("two-walkers", &[], "[[1,1],[1,1]]");
    let (routes, upper) = ("solution/routes", ["A1", "B1", "B2"]);
    case.rejects(&[(routes, json!([upper]))], "cannot be 1 walker");
    case.rejects(&[(routes, json!([upper, upper, upper]))], "cannot be 3 walkers");
    case.rejects(&[(routes, json!([upper, []]))], "no cell");
    case.rejects(&[(routes, json!([upper, ["A2", "B2"]]))], "cannot start at A2");
    case.rejects(&[(routes, json!([["A1", "A2"], upper]))], "cannot end at A2");
    case.rejects(&[(routes, json!([upper, ["A1", "B2"]]))], "A1 to B2 is not a legal move");
    case.rejects(&[(routes, json!([upper, upper]))], "scores 3, not 4");
    case.rejects(&[(routes, json!([upper, upper])), ("value", json!(3)), ("/answer", json!("3"))], "bound of 4, not 3");
    case.rejects(&[("solution", json!({ "route": upper }))], "wrong kind");
}

#[test]
fn routes_on_no_cell_twice() {
    let case = Case::new("most-gold", &[], &"1 1 1 1 1\n".repeat(4));
    case.rejects(&[("solution/route", json!(["A1", "B1", "A1"]))], "B1 to A1 is not a legal move");
    case.rejects(&[("solution", json!({ "routes": [["A1"]] }))], "wrong kind");
    case.rejects(&[("certificate/table/order", json!("rows"))], "the table");
}

#[test]
fn blasts() {
    let case = Case::new("mine", &[], "1 7 2\n.#g.ggg");
    assert_eq!(case.result["answer"], "4");
    let plan = |runs: Value| ("solution/blasts", runs);
    case.rejects(&[plan(json!(["C1"]))], "no blast can be set off in C1");
    case.rejects(&[plan(json!(["A1", "G1:A1"]))], "no blast can be set off in G1");
    case.rejects(&[plan(json!(["A1"]))], "scores 1, not 4");
    let worse = [plan(json!(["D1:G1"])), ("value", json!(2)), ("/answer", json!("2"))];
    case.rejects(&worse, "does not meet the bound of 4");
    case.rejects(&[&worse[..], &[("certificate/first_loss/bound", json!(2))]].concat(), "the bound is 4, not 2");
    case.rejects(
        &[&worse[..], &[("certificate/first_loss", json!({ "rim_only": true, "bound": 2 }))]].concat(),
        "the bound is 4",
    );
}

/// The replay visits only the leading edge of a run. Played one by one, in full, its blasts must score the same.
#[test]
fn runs_score_as_their_single_blasts() {
    let mut dice = crate::support::Dice::new(5);
    for name in ["mine", "mine-diamond", "mine-cross", "mine-bedrock"].repeat(60) {
        let tokens: &[&str] = if name == "mine-bedrock" { &["g", "g", ".", "X"] } else { &["g", "g", "."] };
        let case = Case::new(name, &[], &format!("4 5 {}\n.{}", dice.roll(1..=3), &dice.grid(4, 5, tokens, "")[1..]));
        let (row, col) = (dice.roll(1..=4), dice.roll(0..=4));
        let name = |row: usize, col: usize| format!("{}{row}", char::from(b'A' + col as u8));
        let singles = (1..=row)
            .map(|row| name(row, 0))
            .chain((0..=4).map(|col| name(row, col)))
            .chain((col..=4).rev().map(|col| name(4, col)));
        let runs = [
            format!("A1:{}", name(row, 0)),
            format!("{}:{}", name(row, 0), name(row, 4)),
            format!("E4:{}", name(4, col)),
        ];
        let verdict = |plan: Value| {
            case.with(&[("solution/blasts", plan), ("value", json!(-1))]).unwrap_err().message().to_owned()
        };
        assert_eq!(verdict(json!(runs)), verdict(json!(singles.collect::<Vec<_>>())));
    }
}
