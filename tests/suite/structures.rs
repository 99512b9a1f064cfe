//! Frontiers, cuts and flows: each is found from the rules, gives known values, and has a proof that cannot be forged.

use gridproof::{Backend, Board, ErrorKind, Options, Puzzle, Status};
use serde_json::{Value, json};

use crate::support::{Dice, gridproof};

const SIDES: &str = "input.header = ['rows', 'cols']";
const NUMBERS: &str = "input.cells = 'numbers'";
const CORNERS: &str = "start = 'top_left', end = 'bottom_right'";

fn solved(rules: &str, input: &str) -> (Board, Value) {
    let board =
        Puzzle::from_toml(rules).and_then(|puzzle| puzzle.board(input)).unwrap_or_else(|error| panic!("{error}"));
    let outcome = board.solve(&Options::default()).unwrap_or_else(|error| panic!("{rules}\n{error}"));
    assert_eq!(outcome.status(), Status::Certified, "{rules}");
    let saved = serde_json::from_str(&outcome.to_json()).unwrap();
    (board, saved)
}

/// The terms are those of the OEIS.
#[test]
fn the_frontier_counts_known_sequences() {
    let count = |rest: &str| format!("answer = '{{count(solutions)}}'\n{SIDES}\n{rest}");
    let routes = |moves| format!("walk = {{ {CORNERS}, moves = '{moves}', on = '!visited' }}");
    for (name, rules, size, term) in [
        ("A006506", count("place.conflict = 'sides'"), "10 10", "2030049051145980050"),
        ("A006506", count("place.require = 'placed -> !any(sides, placed)'"), "11 11", "12083401651433651945979"),
        ("A004003", count("place = { piece = 'here | right', turns = true, require = 'covered' }"), "8 8", "12988816"),
        ("A004003", count("place = { links = 1, require = 'degree == 1' }"), "8 8", "12988816"),
        ("A007764", count(&routes("sides")), "7 7", "575780564"),
        ("A007764", count(&routes("sides")).replace("(solutions)", "(solutions, steps % 2 == 0)"), "5 5", "8512"),
        ("A000984", count(&routes("right | down")), "9 9", "12870"),
        ("A140517", count("place = { links = 1, require = 'loop' }"), "6 6", "1222363"),
        ("A003763", count("place = { links = 1, require = ['loop', 'degree == 2'] }"), "6 6", "1072"),
        ("A059525", count("place.require = ['connected(placed)', 'any(placed)']"), "5 5", "2301877"),
        (
            "A078099",
            count("place = { picks = [1, 3], conflict = 'sides', require = ['placed', 'top_left -> pick == 1'] }"),
            "5 5",
            "193662",
        ),
        ("A000170", count("place = { conflict = 'rook(true) | bishop(true)', require = 'total == rows' }"), "6 6", "4"),
        (
            "A000045",
            count("place = { piece = 'block(2, 1)', turns = true, require = 'covered' }"),
            "2 89",
            "2880067194370816120",
        ),
        (
            "A000045",
            count("place = { piece = 'block(2, 1)', turns = true, require = 'covered' }"),
            "89 2",
            "2880067194370816120",
        ),
    ] {
        let saved = solved(&rules, size).1;
        assert_eq!((&saved["answer"], &saved["algorithm"]), (&json!(term), &json!("kernel::frontier")), "{name}");
    }
}

#[test]
fn past_its_cap_the_frontier_says_so_and_an_optimum_goes_on() {
    let run = gridproof(&["explain", "kings", "--state-limit", "40"], "8");
    assert!(run.out.contains("frontier: the frontier has over 10 states, which is its cap"), "{run:?}");
    assert!(run.out.contains("answer        16") && run.out.contains("general solver"), "{run:?}");
    let run = gridproof(&["solve", "kings-count", "--state-limit", "40"], "8 9");
    assert!(run.exit == 3 && run.out.is_empty(), "{run:?}");
}

#[test]
fn a_search_comes_first_where_any_solution_will_do() {
    for puzzle in ["hitori", "sudoku", "slitherlink"] {
        let run = gridproof(&["explain", puzzle, "--example"], "");
        assert!(run.out.contains("frontier: a solution or a few will do") && run.out.contains("batsat"), "{run:?}");
    }
}

#[test]
fn rules_that_are_deep_or_long_to_read_are_passed_over() {
    for (answer, place, size) in [
        ("min(solutions, max(board, abs(pick - sum(top_left, pick))))", "picks = [1, 2]", "1 30000"),
        ("count(solutions)", "require = 'pick < count(placed)'", "4 200"),
        ("max", "picks = [1, 3000], gain = 'pick', require = 'pick != sum(right, pick)'", "1 3"),
    ] {
        let rules = format!("answer = '{{{answer}}}'\n{SIDES}\nplace = {{ {place} }}");
        let board = Puzzle::from_toml(&rules).unwrap().board(size).unwrap();
        let outcome = board.solve(&Options::default().backend(Backend::Kernel));
        assert_eq!(
            outcome.map(|outcome| outcome.status()).map_err(|error| error.kind()),
            Err(ErrorKind::Unsupported),
            "{rules}"
        );
    }
}

/// One of each structure: its rules, a board, and the kind of its certificate.
fn specimens() -> Vec<(String, String, &'static str)> {
    let board = |rows, cols| Dice::new(7).grid(rows, cols, &["1", "2", "3", "5", "8", "9", "4"], " ");
    let place = |answer: &str, place: &str| format!("answer = '{{{answer}}}'\n{NUMBERS}\nplace = {{ {place} }}");
    let walk = |walk: &str| format!("answer = '{{max}}'\n{NUMBERS}\nwalk = {{ moves = 'right | down', {walk} }}");
    let quotas = |each| {
        format!("gain = 'value', require = ['count(same(row), placed) == 2', 'count(same(col), placed) == {each}']")
    };
    vec![
        (place("max", "piece = 'here | right', turns = true, on = 'value != 5'"), board(4, 4), "prices"),
        (place("max", "piece = 'here | right', turns = true, gain = 'product(region, value)'"), board(4, 4), "prices"),
        (
            place(
                "max(solutions, sum(covered, value))",
                "piece = 'here | up', turns = true, require = 'value == 5 -> !covered'",
            ),
            board(4, 4),
            "prices",
        ),
        (place("max", "gain = 'value - 3 - 2 * count(sides, !placed)'"), board(4, 4), "prices"),
        (place("max", "gain = 'value - 2 * count(sides, placed)'"), board(4, 4), "prices"),
        (place("min", "gain = '4 - value', require = 'placed -> all(up | up_left, placed)'"), board(4, 4), "prices"),
        (place("max", &quotas(2)), board(4, 4), "prices"),
        (place("max", &quotas(3)), board(4, 4), "prices"),
        (place("max", "gain = 'value', conflict = 'square(1)'"), board(3, 4), "table"),
        (place("count(argmin(solutions, total))", "require = 'any(cross(1), placed)'"), board(3, 4), "table"),
        (place("count(solutions) % 7", "require = 'connected(placed)'"), board(3, 3), "table"),
        (walk(&format!("{CORNERS}, walkers = 2, gain = 'value * !visited'")), board(4, 4), "potentials"),
        (
            walk("walkers = 2, start = 'row == 1', end = 'row == rows', on = '!visited', gain = 'value'"),
            board(4, 3),
            "potentials",
        ),
        (walk("walkers = 4, start = 'row == 1', end = 'row == rows', on = '!visited'"), board(3, 3), "potentials"),
    ]
}

/// The JSON pointer of each integer in `value`.
fn integers(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Number(_) => vec![path.to_owned()],
        Value::Array(items) => {
            items.iter().zip(0..).flat_map(|(item, place)| integers(item, &format!("{path}/{place}"))).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, item)| integers(item, &format!("{path}/{key}"))).collect()
        }
        _ => Vec::new(),
    }
}

#[track_caller]
fn assert_rejected(board: &Board, result: &Value) {
    assert_eq!(board.verify(&result.to_string()).map_err(|error| error.kind()), Err(ErrorKind::Rejected), "{result}");
}

#[test]
fn each_structure_is_found_and_agrees_with_a_general_method() {
    for (rules, input, kind) in specimens() {
        let (board, saved) = solved(&rules, &input);
        assert!(!saved["queries"][0]["certificate"][kind].is_null(), "{rules}\n{saved}");
        let general = if kind == "potentials" { Backend::Petgraph } else { Backend::Sat };
        assert_eq!(
            saved["answer"].as_str(),
            board.solve(&Options::default().backend(general)).unwrap().answer(),
            "{rules}"
        );
    }
}

#[test]
fn no_change_to_a_certificate_proves_a_false_claim() {
    for (rules, input, kind) in specimens() {
        let (board, saved) = solved(&rules, &input);
        let proof = format!("/queries/0/certificate/{kind}");
        let places = integers(saved.pointer(&proof).unwrap(), &proof);
        assert!(!places.is_empty(), "{rules}");

        // The false claims: one more, and that there is no solution.
        let (mut more, mut none) = (saved.clone(), saved.clone());
        let value = saved["queries"][0]["value"].as_i64();
        (more["queries"][0]["value"], more["answer"]) =
            (json!(value.unwrap_or(0) + 1), json!((value.unwrap_or(0) + 1).to_string()));
        let is_count = rules.contains("{count");
        none["queries"][0]["value"] = if is_count { json!(0) } else { Value::Null };
        (none["queries"][0]["solution"], none["answer"]) =
            (Value::Null, json!(if is_count { "0" } else { "no solution" }));
        for claim in [more].into_iter().chain(value.map(|_| none)) {
            assert_rejected(&board, &claim);
            for (place, wrong) in
                places.iter().step_by(1 + places.len() / 40).flat_map(|place| [0, 1, 1000].map(|it| (place, it)))
            {
                let mut forged = claim.clone();
                *forged.pointer_mut(place).unwrap() = json!(wrong);
                assert_rejected(&board, &forged);
            }
        }

        // A table must be right about every choice that fails. The others bound less well once they are far enough off.
        let mut rejected = 0;
        for place in places.iter().step_by(1 + places.len() / 100) {
            let mut forged = saved.clone();
            let entry = forged.pointer_mut(place).unwrap();
            *entry = json!(if kind == "table" { i64::from(*entry == 0) } else { entry.as_i64().unwrap() + 1000 });
            rejected += usize::from(board.verify(&forged.to_string()).is_err());
            assert!(kind != "table" || board.verify(&forged.to_string()).is_err(), "{rules}\n{place}");
        }
        assert!(rejected > 0, "{rules}");
    }
}

#[test]
fn a_table_cannot_take_two_states_for_one() {
    let (board, mut saved) =
        solved(&format!("answer = '{{count(solutions)}}'\n{SIDES}\nplace.conflict = 'sides'"), "1 2");
    assert_eq!(saved["queries"][0]["certificate"]["table"]["steps"], json!([[[1], [2]], [[1, 1], [1, 0]]]));
    // If a piece in the first cell were forgotten, there would be four solutions.
    saved["queries"][0]["certificate"]["table"]["steps"] = json!([[[1], [1]], [[1], [1]]]);
    (saved["queries"][0]["value"], saved["answer"]) = (json!(4), json!("4"));
    assert_rejected(&board, &saved);
}

#[test]
fn a_true_certificate_does_not_prove_a_worse_solution_best() {
    for (rules, input, kind) in
        specimens().into_iter().filter(|specimen| specimen.0.contains("{max}") || specimen.0.contains("{min}"))
    {
        let (board, saved) = solved(&rules, &input);
        let opposite =
            if rules.contains("{max}") { rules.replace("{max}", "{min}") } else { rules.replace("{min}", "{max}") };
        let worst = Puzzle::from_toml(&opposite).unwrap().board(&input).unwrap().solve(&Options::default()).unwrap();
        let mut forged: Value = serde_json::from_str(&worst.to_json()).unwrap();
        if forged["answer"] != saved["answer"] {
            ["query", "certificate"]
                .into_iter()
                .for_each(|key| forged["queries"][0][key] = saved["queries"][0][key].clone());
            let error = board.verify(&forged.to_string()).expect_err(&rules).to_string();
            assert!(error.contains(if kind == "table" { "by the table" } else { "give a bound of" }), "{error}");
        }
    }
}

#[test]
fn a_circle_that_gains_is_left_to_the_general_search() {
    let rules = format!(
        "answer = '{{max}}'\n{NUMBERS}\nwalk = {{ walkers = 1, start = 'top_left', end = 'top_left', moves = 'sides', on = 'value > 0 && !visited', gain = 'value' }}"
    );
    assert_eq!(solved(&rules, "1 0 5 5").1["answer"], "1");
}
