//! Links, regions, floods, runs and texts: random rules against brute force, and what each construct means.

use gridproof::{Backend, ErrorKind, Options, Puzzle};
use serde_json::{Value, json};

use crate::grammar::{CELLS, TOKENS, expand};
use crate::support::{Dice, answer, answers, cross_check, gridproof, gridproof_in, limits, seeds};

/// Holds the back ends equal on rules of the form `where -> rule`, drawn at random, for a placement that `decides`.
/// A count notices any solution that is lost or gained.
fn hold_equal(decides: &str, rule: &str, usual: u64, sizes: &[(usize, usize)]) {
    let mut telling = 0;
    for seed in seeds(usual) {
        let dice = &mut Dice::new(seed);
        let template = format!(
            "{CELLS}\ninput.parts = ['value', 'room: labels', 'north: col lists']\n{decides}\n\
            place.require = [\"«where» -> {rule}\", \"«where» -> {rule} || «test»\"]"
        );
        let rules = expand(dice, &template, 4, &mut |_, part| part);
        let (rows, cols) = dice.pick(sizes);
        let lists: String = (0..cols).map(|_| dice.pick(&["0\n", "1\n", "1\n", "2\n", "1 1\n"])).collect();
        let text = format!(
            "{rows} {cols}\n{}{}{lists}",
            dice.grid(rows, cols, &TOKENS, " "),
            dice.grid(rows, cols, &["a", "b", "c"], " ")
        );
        let story = format!("seed {seed}\n{rules}\n{text}");
        let board = |answer: &str| {
            let puzzle = Puzzle::from_toml(&format!("answer = \"{answer}\"\n{rules}"));
            puzzle.and_then(|puzzle| puzzle.board(&text)).unwrap_or_else(|error| panic!("{story}\n{error}"))
        };
        let [sat, brute] = [Backend::Sat, Backend::Brute].map(|backend| {
            let outcome = board("{count(solutions)}").solve(&Options::default().backend(backend));
            outcome.map(|outcome| outcome.answer().unwrap().to_owned()).map_err(|error| error.to_string())
        });
        assert!(sat.is_ok() && sat == brute, "{story}\n{sat:?}\n{brute:?}");
        telling += u64::from(sat.as_deref() != Ok("0"));
        if seed % 4 == 0 {
            cross_check(&board("{max(solutions, sum(board, mark * value))}"), &story);
        }
    }
    assert!(2 * telling >= seeds(usual).end, "only {telling} boards have a solution");
}

const PIECES: &str = "let = { mark = 'placed', part = '«flood»' }\nplace.on = 'value != 5'";

#[test]
fn random_rules_about_groups() {
    hold_equal(PIECES, "«grouping»", 150, &[(1, 5), (2, 3), (2, 4), (3, 3)]);
    hold_equal(&format!("{PIECES}\nplace.picks = [1, 2]"), "«grouping»", 60, &[(1, 4), (2, 2), (2, 3)]);
}

#[test]
fn random_rules_about_lines_of_cells() {
    hold_equal(PIECES, "«shading»", 150, &[(1, 1), (4, 1), (3, 2), (4, 2), (3, 3)]);
    let numbers = "let.mark = 'pick == 2'\nplace.picks = [1, 4]\nplace.conflict = 'right'";
    let rule = "(pick < 3 -> «shading») && sum(room, pick) + max(sides | here, pick) * pick «is» 4 + «few»";
    hold_equal(numbers, rule, 60, &[(1, 3), (3, 1), (2, 2)]);
}

#[test]
fn random_rules_about_links() {
    let links = "let = { mark = 'degree == 1', part = 'reach(linked)' }\nplace.links";
    hold_equal(&format!("{links} = 1"), "«drawing»", 120, &[(1, 1), (1, 4), (2, 2), (2, 3), (3, 2), (2, 4)]);
    hold_equal(&format!("{links} = 2"), "«drawing»", 40, &[(1, 4), (2, 2)]);
}

#[test]
fn random_rules_about_regions() {
    for form in ["any", "rectangles"] {
        let regions =
            format!("let = {{ mark = 'any(right & region, true)', part = 'region' }}\nplace.regions = '{form}'");
        hold_equal(&regions, "«grouping»", 100, &[(1, 1), (1, 5), (2, 2), (2, 3), (3, 2), (2, 4)]);
    }
}

/// An empty board, with one part.
fn empty(rows: usize, cols: usize) -> String {
    format!("{rows} {cols}\n{}", ("- ".repeat(cols) + "\n").repeat(rows))
}

#[test]
fn loops_and_partitions_are_as_many_as_is_known() {
    for (place, side, count) in [
        ("links = 1, require = 'loop'", 3, "13"),
        ("links = 1, require = 'loop'", 4, "213"),
        ("links = 1, require = ['loop', 'degree == 2']", 6, "1072"),
        ("links = 1, require = ['connected(true, linked)', 'sum(board, degree) == 16']", 3, "192"),
        ("regions = 'any'", 3, "1434"),
        ("regions = 'any', require = 'count(region) == 4'", 4, "117"),
        ("regions = 'rectangles'", 3, "322"),
        ("regions = 'rectangles', require = 'count(region) == 2'", 6, "6728"),
    ] {
        let rules = format!("answer = '{{count(solutions)}}'\ninput.parts = ['clue']\nplace = {{ {place} }}");
        assert_eq!(answer(&Puzzle::from_toml(&rules).unwrap(), empty(side, side)).as_deref(), Ok(count), "{place}");
    }
}

#[test]
fn a_second_solution_differs_in_what_the_answer_shows() {
    let exits = |shown: &str| {
        let rules = format!(
            "answer = '{{grid({shown})}}'\ninput.parts = ['clue']\n\
            place = {{ links = 1, on = 'true', require = ['placed', 'degree == 1'] }}"
        );
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("rules.toml"), rules).unwrap();
        let run = |backend| {
            gridproof_in(folder.path(), &["solve", "rules.toml", "--unique", "--backend", backend], &empty(2, 2)).exit
        };
        ["auto", "brute"].map(run)
    };
    assert_eq!([exits("placed"), exits("ways")], [[0; 2], [1; 2]]);
}

#[test]
fn explain_names_what_is_decided_and_what_is_to_blame() {
    let out = gridproof(&["explain", "masyu"], "3 3\n- - -\n- b -\n- - -").out;
    assert!(out.contains("a variable for each line between two cells\n") && out.contains("held by cuts"), "{out}");
    assert!(out.contains("`black -> turn && all(linked, straight)` at B2"), "{out}");
    // The second rule bounds the flood that the first is about, so it must be among the reasons.
    let apart = "place.require = ['top_left -> any(region & bottom_right)', 'count(region) < 3']";
    let out = gridproof(&["explain", "fillomino", "--set", apart], &empty(2, 2)).out;
    assert!(out.contains("`top_left -> any(") && out.contains("`count(region) < 3` at"), "{out}");
}

#[test]
fn a_saved_solution_is_rejected_unless_its_links_and_regions_keep_the_rules() {
    let rules = "answer = '{max}'\ninput.parts = ['clue']\n\
        place = { links = 1, regions = 'rectangles', require = 'degree == 1 && count(region) < 4' }";
    let board = Puzzle::from_toml(rules).unwrap().board(empty(2, 2)).unwrap();
    let saved: Value = serde_json::from_str(&board.solve(&limits()).unwrap().to_json()).unwrap();
    let with = |key: &str, value: Value| {
        let mut saved = saved.clone();
        saved["queries"][0]["solution"]["placement"][key] = value;
        board.verify(&saved.to_string()).map(drop).map_err(|error| (error.kind(), error.message().to_owned()))
    };
    assert_eq!(with("links", json!(["B1:A1", "A2:B2"])), Ok(()));
    assert_eq!(with("regions", json!([7, 7, 0, 3])), Ok(()));
    for (key, value, why) in [
        ("links", json!(["A1:B1"]), "fails at A2"),
        ("links", json!(["A1:B1", "A1:B1", "A2:B2"]), "too many"),
        ("links", json!(["A1:B2", "B1:A2"]), "no link between neighbours"),
        ("links", Value::Null, "just the `links`"),
        ("regions", json!([1, 1, 1, 2]), "no rectangle"),
        ("regions", json!([1, 2, 2, 1]), "not joined"),
        ("regions", json!([1, 1, 1, 1]), "fails at A1"),
        ("regions", json!([1, 2, 3]), "one region for each cell"),
    ] {
        let (kind, message) = with(key, value).unwrap_err();
        assert!(kind == ErrorKind::Rejected && message.contains(why), "{message}");
    }
}

#[test]
fn calls_texts_and_choices_mean_what_the_manual_says() {
    let input = "input = { parts = ['value'], cells = { numbers = [], '{value}[nesw]' = 'arrow' } }";
    let lets = "[let]\n'twice(a)' = 'a + a'\n'twice(a, S)' = 'sum(S, twice(a))'\n'abs(value)' = 'value + 100'\na = '7'\n'plus(b)' = 'a + b'\n'eight(a)' = 'plus(1) + 0 * a'";
    for (each, printed) in [
        ("twice(value) * a", "28 42 0"),
        ("twice(value, sides)", "6 4 6"),
        ("eight(col)", "8 8 8"),
        ("abs(col)", "101 102 103"),
        ("token", "2e 3 0w"),
        ("token == '3'", "0 1 0"),
        ("any(sides, token != here.token && token == '0w')", "0 1 0"),
        ("sum(toward(token), value)", "3 0 3"),
        ("sum(sides(token), value)", "3 0 3"),
        ("sum(sides(if(arrow, '-', 'we')), value + 1)", "0 4 0"),
        ("nth(col, 'a long first word', value, token)", "a long first word 3 0w"),
        ("product(here | left, value)", "2 6 0"),
        ("label(hit(left | right, arrow))", "3 1 1"),
    ] {
        let rules = format!("answer = \"{{grid({each})}}\"\n{input}\n{lets}");
        let puzzle = Puzzle::from_toml(&rules).unwrap();
        assert_eq!(answer(&puzzle, "1 3\n2e 3 0w").as_deref(), Ok(printed), "{each}");
        let placed = format!("place = {{ on = 'false' }}\n{rules}");
        assert_eq!(answers(&placed, "1 3\n2e 3 0w").as_deref(), Ok(printed), "{each}");
    }
}

#[test]
fn long_chains_and_far_cells_are_grounded_as_they_are_evaluated() {
    let count = |require: &str, board: &str| {
        let rules = format!("answer = '{{count(solutions)}}'\ninput.parts = ['value']\nplace.require = [{require}]");
        answer(&Puzzle::from_toml(&rules).unwrap(), board)
    };
    assert_eq!(
        count("'product(board, if(placed, -1, 1)) == -1', 'count(placed) < 3'", &empty(8, 8)).as_deref(),
        Ok("64")
    );
    let parity = (1..=30).fold("false".to_owned(), |so_far, col| format!("({so_far} != any(col == {col}, placed))"));
    assert_eq!(count(&format!("'{parity}', 'count(placed) < 3'"), &empty(1, 30)).as_deref(), Ok("30"));
    assert_eq!(count("'count(group(placed)) <= 9223372036854775807'", &empty(1, 3)).as_deref(), Ok("8"));
    let error = count("'col == 1 -> any(ray(right, placed), value > 0)'", "1 4\n1 1 1 -").unwrap_err();
    assert!(error.contains("not there at D1"), "{error}");
}

#[test]
fn misuse_is_refused_with_its_cause() {
    let doubling: String = (0..40).map(|level| format!("let.'f{level}(a)' = 'f{}(a + a)'\n", level + 1)).collect();
    for (rules, cause) in [
        ("place.require = 'loop'", "give [place] `links = 1`"),
        ("place = { links = 1, require = 'count(region) == 1' }", "give [place] `regions"),
        ("place.regions = 'squares'", "expected \"any\" or \"rectangles\""),
        ("place.links = -1", "`links` is -1"),
        ("place = { links = 1, on = 'degree > 0' }", "cannot be read here, in `on`"),
        ("place = { links = 1, require = '!loop' }", "not forbidden or counted"),
        ("place.require = 'connected(connected(placed))'", "not forbidden or counted"),
        ("place = { links = 1, require = 'ways == 2' }", "expected text, found a number"),
        ("place = { links = 1, require = \"ways < 'n'\" }", "compared with another by `==`"),
        ("place = { links = 1, require = \"ways == 'north and south'\" }", "at most 8 bytes"),
        ("place = { links = 1, require = \"ways != 'es'\" }", "`ways` is never `es`"),
        ("place.require = 'nth(pick, true, false)'", "no choice of that number"),
        ("place.require = 'runs(board, placed, clue)'", "`col lists`"),
        ("let.'f(a)' = 'g(a)'\nlet.'g(b)' = 'f(b)'\nplace = {}", "is defined by itself"),
        ("let.'f(a, a)' = 'a'\nplace = {}", "a different name for each argument"),
        ("let.'f(a)' = 'a'\nlet.'f(b)' = 'b'\nplace = {}", "defined twice"),
        ("let.'f(a)' = 'a'\nplace.gain = 'f(1, 2)'", "`f` takes 1 argument"),
        (&format!("{doubling}let.'f40(a)' = 'a'\nplace = {{}}"), "with every call written out"),
    ] {
        let puzzle = Puzzle::from_toml(&format!("answer = '{{max}}'\ninput.parts = ['clue']\n{rules}"));
        let error =
            puzzle.map_err(|error| error.to_string()).and_then(|puzzle| answer(&puzzle, empty(2, 2))).unwrap_err();
        assert!(error.contains(cause), "{rules}\n{error}");
    }
}
