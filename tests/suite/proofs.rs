//! What a search finds is proved; and no proof, whole or damaged, passes for a claim that is false.

use gridproof::{Backend, Board, ErrorKind, Options, Puzzle, Status};
use serde_json::{Value, json};

use crate::grammar::draw;
use crate::support::{Dice, gridproof, gridproof_in, limits, seeds};

fn saved(board: &Board, backend: Backend) -> Option<Value> {
    match board.solve(&limits().backend(backend)) {
        Err(error) if error.kind() == ErrorKind::Rejected => panic!("{error}\n{}", board.to_text()),
        outcome => serde_json::from_str(&outcome.ok()?.to_json()).ok(),
    }
}

/// The paths of all numbers in `value`.
fn numbers(value: &Value, path: String) -> Vec<String> {
    match value {
        Value::Number(_) => vec![path],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, item)| numbers(item, format!("{path}/{at}"))).collect()
        }
        Value::Object(fields) => fields.iter().flat_map(|(key, item)| numbers(item, format!("{path}/{key}"))).collect(),
        _ => Vec::new(),
    }
}

/// Holds that a false result is rejected, however a few numbers of its proof are changed.
fn assert_irreparable(board: &Board, result: &Value, dice: &mut Dice, story: &str) {
    let paths = numbers(&result["queries"][0]["certificate"], "/queries/0/certificate".into());
    for changes in (0..12).map(|round| round.min(3).min(paths.len())) {
        let mut result = result.clone();
        for _ in 0..changes {
            let number = result.pointer_mut(&paths[dice.roll(0..=paths.len() - 1)]).unwrap();
            let old = number.as_i64().unwrap();
            *number = json!(dice.pick(&[old + 1, old - 1, -old, 0, 1]));
        }
        assert!(board.verify(&result.to_string()).is_err(), "{story}\n{result}");
    }
}

const SIZES: &[(usize, usize)] = &[(1, 4), (2, 2), (2, 3), (3, 3)];

#[test]
fn searches_on_random_rules_are_certified() {
    let template = "answer = '{«place»}'\nplace = { on = 'value != 5', picks = [1, «one or two»], gain = '«number»', \
        conflict = 'if(here.(«test»), «shape», false)', require = ['«require»', '«require»'] }";
    let (mut solved, mut certified) = (0, 0);
    for seed in seeds(300) {
        let (rules, text) = draw(seed, template, usize::MAX, &SIZES[..3]);
        let board = Puzzle::from_toml(&rules).unwrap().board(&text).unwrap();
        let Some(result) = saved(&board, Backend::Sat) else { continue };
        assert_eq!(board.verify(&result.to_string()).unwrap().to_string(), result["status"], "{rules}\n{text}");
        solved += 1;
        certified += u64::from(result["status"] == "certified");
    }
    assert!(solved >= 250 && certified * 100 >= solved * 98, "{certified} of {solved}");
}

/// A board with one more requirement has a true proof, for a reply that is false without it.
#[test]
fn a_true_proof_fails_where_its_claim_is_false() {
    let mut replayed = 0;
    for seed in seeds(300) {
        let answer = ["max", "min", "count(solutions)"][seed as usize % 3];
        let template = format!(
            "answer = '{{{answer}}}'\nplace = {{ gain = '«number»', require = ['«require»', 'LOOSE || («require»)'] }}"
        );
        let (rules, text) = draw(seed, &template, usize::MAX, SIZES);
        let [strict, loose] = ["false", "row == 1"]
            .map(|it| Puzzle::from_toml(&rules.replace("LOOSE", it)).unwrap().board(&text).unwrap());
        let (Some(result), Some(truth)) = (saved(&strict, Backend::Sat), saved(&loose, Backend::Sat)) else { continue };
        if result["answer"] != truth["answer"] && result["status"] == "certified" {
            assert_irreparable(&loose, &result, &mut Dice::new(seed), &format!("seed {seed}\n{rules}\n{text}"));
            replayed += 1;
        }
    }
    assert!(replayed >= 20, "only {replayed}");
}

#[test]
fn sums_of_any_weights_are_proved() {
    for weight in ["value", "3 * value", "value * value * value", "1000003 * value + row", "value * pick"] {
        let rules = format!(
            "answer = '{{max}}'\ninput.parts = ['value']\nplace = {{ picks = [1, 2], conflict = 'right', gain = 'pick * (value + col)', \
            require = '3 * sum(placed, {weight}) <= sum(board, {})' }}",
            weight.replace("pick", "2")
        );
        let board = Puzzle::from_toml(&rules).unwrap().board("3 3\n4 9 7\n2 12 5\n8 3 10").unwrap();
        let (sat, brute) =
            (saved(&board, Backend::Sat).unwrap(), board.solve(&Options::default().backend(Backend::Brute)).unwrap());
        assert_eq!((sat["status"].as_str(), sat["answer"].as_str()), (Some("certified"), brute.answer()), "{weight}");
    }
}

#[test]
#[cfg(feature = "ilp")]
fn the_optimum_of_the_ilp_is_proved_by_branching() {
    let board = Puzzle::builtin("knight-domination").unwrap().board("10").unwrap();
    let outcome = board.solve(&Options::default()).unwrap();
    assert_eq!((outcome.answer(), outcome.status()), (Some("16"), Status::Certified));
    let mut result: Value = serde_json::from_str(&outcome.to_json()).unwrap();
    assert_eq!(board.verify(&result.to_string()).unwrap(), Status::Certified);

    // One more knight is a solution too, but the proof is not one of that.
    let placement = &mut result["queries"][0]["solution"]["placement"];
    let spare = placement["left_out"].as_array_mut().unwrap().remove(0);
    placement["placed"].as_array_mut().unwrap().push(spare);
    (result["answer"], result["queries"][0]["value"]) = (json!("17"), json!(17));
    assert_irreparable(&board, &result, &mut Dice::new(0), "17 knights");

    let alone = Puzzle::builtin("kings").unwrap().board("4").unwrap().solve(&Options::default().backend(Backend::Ilp));
    assert_eq!(alone.unwrap().status(), Status::Solved);
}

#[test]
fn a_count_needs_each_solution_once() {
    let board = Puzzle::from_toml("answer = '{count(solutions)}'\ninput.parts = ['clue']\nplace.regions = 'any'")
        .unwrap()
        .board("2 2\n- -\n- -")
        .unwrap();
    let result = saved(&board, Backend::Auto).unwrap();
    assert_eq!((&result["answer"], &result["status"]), (&json!("12"), &json!("certified")));
    let changed = |count: u32, change: &dyn Fn(&mut Vec<Value>)| {
        let mut result = result.clone();
        change(result["queries"][0]["certificate"]["search"]["solutions"].as_array_mut().unwrap());
        (result["answer"], result["queries"][0]["value"]) = (json!(count.to_string()), json!(count));
        board.verify(&result.to_string()).unwrap_err().to_string()
    };
    assert!(changed(13, &|listed| listed.push(listed[0].clone())).contains("listed twice"));
    assert!(changed(13, &|_| {}).contains("make 12, not 13"));
    assert!(changed(11, &|listed| drop(listed.pop())).contains("premise"));
}

#[test]
fn the_tree_of_the_blasts() {
    let (puzzle, mut trees) = (Puzzle::load("mine-cross", &["n=5", "generate.k=[1,2]"]).unwrap(), 0);
    for seed in seeds(100) {
        let board = puzzle.generate(seed).unwrap();
        let (mut result, text) = (saved(&board, Backend::Auto).unwrap(), board.to_text());
        assert_eq!(board.verify(&result.to_string()).unwrap(), Status::Certified, "{text}");
        if result["queries"][0]["certificate"]["tree"].is_array() && result["answer"] != "0" {
            trees += 1;
            (result["answer"], result["queries"][0]["value"]) = (json!("0"), json!(0));
            result["queries"][0]["solution"] = json!({ "blasts": [] });
            assert_irreparable(&board, &result, &mut Dice::new(seed), &text);
            result["queries"][0]["certificate"]["tree"] = json!([]);
            assert!(board.verify(&result.to_string()).is_err(), "{text}");
        }
    }
    assert!(trees >= 5, "only {trees}");
}

/// What `verify` says of a result for an input, as its exit status and its words.
fn verify(puzzle: &[&str], input: &str, result: &Value) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("board"), input).unwrap();
    let run = gridproof_in(folder.path(), &[&["verify"], puzzle, &["board", "-"]].concat(), &result.to_string());
    (run.exit, run.out + &run.err)
}

fn solved(puzzle: &[&str], flags: &[&str], input: &str) -> Value {
    let run = gridproof(&[&["solve", "--json"], puzzle, flags].concat(), input);
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"))
}

#[test]
fn every_example_of_a_placement_is_proved_to_be_unique_or_not() {
    // Bosanowa's tables of differences take too many cases.
    for name in Puzzle::catalogue()
        .iter()
        .filter(|name| *name != "bosanowa" && gridproof(&["rules", name], "").out.contains("grid("))
    {
        let run = gridproof(&["solve", name, "--example", "--unique", "--json"], "");
        for result in run.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            let is_placed = !result["queries"][0]["solution"]["placement"].is_null();
            assert!(!is_placed || result["unique_status"] == "certified", "{name}: {}", run.err);
        }
        assert!(!run.err.contains("reject"), "{name}: {}", run.err);
    }
}

const PROPER: &str = "4 4\n1 - 3 4\n3 4 1 2\n- - 4 3\n4 3 2 1";
const DRAFT: &str = "4 4\n- - 3 4\n3 4 1 2\n- - 4 3\n4 3 2 1";

#[test]
fn uniqueness_is_verified() {
    let (proper, draft) = (solved(&["sudoku"], &["--unique"], PROPER), solved(&["sudoku"], &["--unique"], DRAFT));
    assert!(verify(&["sudoku"], PROPER, &proper).1.ends_with("the proof that it is the only one stands\n"));
    assert!(verify(&["sudoku"], DRAFT, &draft).1.ends_with("a second solution stands\n"));
    assert_eq!(verify(&["sudoku"], DRAFT, &proper).0, 1);
    for (input, mut result) in [(PROPER, proper.clone()), (DRAFT, draft)] {
        result["unique"] = json!(result["unique"] == false);
        assert!(verify(&["sudoku"], input, &result).1.contains("`unique` is"));
    }
    let mut bare = proper;
    bare["queries"][0]["no_rival"] = Value::Null;
    assert!(verify(&["sudoku"], PROPER, &bare).1.contains("a proof is missing"));

    let unproved = solved(&["sudoku"], &["--unique", "--no-proof"], PROPER);
    assert_eq!((&unproved["status"], &unproved["unique_status"]), (&json!("solved"), &json!("solved")));
    assert!(verify(&["sudoku"], PROPER, &unproved).1.ends_with("`unique` is not checked\n"));
}

#[test]
fn rules_that_choose_no_solution_prove_nothing_about_uniqueness() {
    for (puzzle, input) in [("maze-master", "1 2\n..\n"), ("garden-groups", "AB\n")] {
        let run = gridproof(&["solve", puzzle, "--unique"], input);
        assert!(run.exit == 0 && run.err.contains("uniqueness is not decided"), "{run:?}");
        let mut result = solved(&[puzzle], &["--unique"], input);
        assert_eq!((&result["unique"], result.get("unique_status")), (&json!(false), None));
        assert!(verify(&[puzzle], input, &result).1.ends_with("`unique` is not checked\n"));
        result["unique_status"] = json!("certified");
        assert!(verify(&[puzzle], input, &result).1.contains("a proof is missing"));
    }
}

#[test]
fn all_answers_and_forced_cells_are_verified() {
    const EMPTY: &str = "4 4\n1 2 3 4\n- - - -\n- - - -\n- - - -";
    // The second answer hides so much that the answers are ruled out, and not the placements.
    for puzzle in [
        &["sudoku"][..],
        &["sudoku", "--set", "answer={grid(pick == 1 && row == 2)}", "--set", "place.require=given -> pick == value"],
    ] {
        for flag in ["--all", "--forced"] {
            let result = solved(puzzle, &[flag], EMPTY);
            let (exit, said) = verify(puzzle, EMPTY, &result);
            assert!(exit == 0 && said.starts_with("certified") && said.contains("no other adds"), "{flag}: {said}");

            let mut short = result.clone();
            short["solutions"] = json!([]);
            assert_eq!(verify(puzzle, EMPTY, &short).0, 1);
            short["answer"] = short["first"]["answer"].clone();
            (short["open"], short["answers"]) = (json!(0), json!([short["first"]["answer"]]));
            assert_eq!(verify(puzzle, EMPTY, &short).0, 1);
            let mut bare = result;
            bare["rest"] = Value::Null;
            assert!(verify(puzzle, EMPTY, &bare).1.contains("only solved"));
        }
    }
    let mut few = solved(&["sudoku"], &["--all=3"], EMPTY);
    assert!(verify(&["sudoku"], EMPTY, &few).1.ends_with("there may be more\n"));
    few["complete"] = json!(true);
    assert_eq!(verify(&["sudoku"], EMPTY, &few).0, 1);
}

/// The rules of `kings`, with this answer and these other keys.
fn kings(answer: &str, keys: &[&str]) -> Vec<String> {
    let keys = keys.iter().map(|&key| key.to_owned()).chain([format!("answer={answer}")]);
    ["kings".to_owned()].into_iter().chain(keys.flat_map(|key| ["--set".into(), key])).collect()
}

fn words(owned: &[String]) -> Vec<&str> {
    owned.iter().map(String::as_str).collect()
}

#[test]
fn a_finding_that_the_answer_does_not_need_decides_nothing() {
    // The first branch is never taken. Its query is the same in rules that do take it.
    let [dead, live] = ["n > 9", "n > 0"].map(|test| kings(&format!("{{if({test}, max, n)}}"), &[]));
    let (dead, live) = (words(&dead), words(&live));
    let mut result = solved(&live, &["--unique"], "1");
    assert_eq!((&result["unique"], &result["answer"]), (&json!(true), &json!("1")));
    assert_eq!(verify(&live, "1", &result).0, 0);
    assert!(verify(&dead, "1", &result).1.contains("the answer does not need it"));
    result = solved(&live, &["--all"], "1");
    assert!(verify(&dead, "1", &result).1.contains("the answer does not need it"));

    let nested = kings("{max(where(solutions, total < max), total)}", &[]);
    assert_eq!(verify(&words(&nested), "2", &solved(&words(&nested), &["--unique"], "2")).0, 0);
}

#[test]
fn a_grid_with_no_value_is_not_taken_to_print_alike() {
    for cell in ["min(board & !placed, 1)", "1 / (1 - placed)"] {
        let rules = kings(&format!("{{grid({cell})}}"), &["place.gain=0"]);
        let (first, steps) = (solved(&words(&rules), &[], "1"), json!([{ "clause": [], "breaks": { "answer": 0 } }]));
        assert_eq!(first["answer"], "1", "{cell}");
        let result = json!({
            "format": 1, "status": "certified", "answers": ["1"], "complete": true, "first": first, "solutions": [],
            "rest": ["repeats", {
                "cliques": [], "givens": [], "sums": [], "networks": [], "lines": [], "gates": [], "steps": steps,
            }],
        });
        let (exit, said) = verify(&words(&rules), "1", &result);
        assert!(exit != 0 && said.contains("may have no value"), "{cell}: {said}");
    }
}

#[test]
fn no_solution_is_told_only_of_a_board_or_an_answer_that_has_none() {
    for (answer, remark, answers) in [
        ("{all(solutions, total < 3)}", "uniqueness is not decided", json!(["1"])),
        ("{count(solutions, total == 3)}", "there is no solution to be unique", json!([])),
        ("{max} {max(where(solutions, total > 9), total)}", "there is no solution to be unique", json!([])),
    ] {
        let rules = kings(answer, &[]);
        let (rules, run) = (words(&rules), gridproof(&[&["solve", "--unique"], &words(&rules)[..]].concat(), "1"));
        assert!(run.err.contains(remark), "{answer}: {run:?}");
        let (unique, all) = (solved(&rules, &["--unique"], "1"), solved(&rules, &["--all"], "1"));
        assert_eq!((&unique["unique"], &all["answers"]), (&json!(false), &answers), "{answer}");
        assert_eq!((verify(&rules, "1", &unique).0, verify(&rules, "1", &all).0), (0, 0), "{answer}");
    }
}

#[test]
fn solutions_that_are_counted_apart_are_not_one() {
    let exit = |answer| {
        let rules = kings(answer, &["place.conflict=[]", "place.on=true", "place.require=placed", "place.regions=any"]);
        gridproof(&[&["solve", "--unique"], &words(&rules)[..]].concat(), "2").exit
    };
    assert_eq!([exit("{grid(placed)}"), exit("{count(solutions)} {grid(placed)}")], [0, 1]);
}
