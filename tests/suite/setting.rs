//! What setters use: every answer, the forced cells, boards with one solution, and the search of the catalogue.

use std::collections::BTreeSet;

use gridproof::{Backend, Puzzle};
use serde_json::{Value, json};

use crate::grammar::draw;
use crate::support::{Run, gridproof, gridproof_in, limits, seeds};

/// Two solutions, which differ in four cells.
const SUDOKU: &str = "4 4\n- - 3 4\n3 4 1 2\n- - 4 3\n4 3 2 1\n";
const BLANK: &str = "4 4\n- - - -\n- - - -\n- - - -\n- - - -\n";

fn solve(rules: &str, flags: &[&str], board: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rules.toml"), rules).unwrap();
    gridproof_in(folder.path(), &[&["solve", "rules.toml"], flags].concat(), board)
}

fn answers(run: &Run) -> Vec<&str> {
    run.out.trim_end().split("\n\n").collect()
}

/// The grids, with `?` where they differ.
fn merged(grids: &BTreeSet<String>) -> Vec<String> {
    let cells: Vec<Vec<&str>> = grids.iter().map(|grid| grid.split_whitespace().collect()).collect();
    let common = |at: usize| if cells.iter().all(|own| own[at] == cells[0][at]) { cells[0][at] } else { "?" };
    (0..cells[0].len()).map(|at| common(at).to_owned()).collect()
}

/// Answers that differ, that the referee has passed, and that are as many as brute force counts, are its listing.
#[test]
fn all_and_forced_agree_with_brute_force() {
    let rules =
        "on = 'value != 5', conflict = 'if(here.(«test»), «shape», false)', require = ['«require»', '«require»']";
    let mut compared = 0;
    for seed in seeds(60) {
        let (gain, best) =
            if seed % 3 == 0 { (", gain = '«number»'", "argmax(solutions, total)") } else { ("", "solutions") };
        let template = format!("answer = '{{count({best})}}'\nplace = {{ {rules}, picks = [1, 3]{gain} }}");
        let (rules, board) = draw(seed, &template, usize::MAX, &[(1, 3), (2, 2), (1, 4)]);
        let outcome =
            Puzzle::from_toml(&rules).unwrap().board(&board).unwrap().solve(&limits().backend(Backend::Brute));
        let Some(count) = outcome.ok().and_then(|outcome| outcome.answer()?.parse::<usize>().ok()) else { continue };
        let run = |answer: &str, flag| solve(&rules, &["--set", &format!("answer={{grid({answer})}}"), flag], &board);
        let (all, story) = (run("pick", "--all"), format!("seed {seed}\n{rules}\n{board}"));
        if count == 0 {
            assert_eq!((all.out.as_str(), run("pick", "--forced").out.as_str()), ("no solution\n", "no solution\n"));
            continue;
        }
        let listed: BTreeSet<String> = answers(&all).into_iter().map(String::from).collect();
        assert_eq!((answers(&all).len(), listed.len()), (count, count), "{story}\n{all:?}");

        // The second way to print tells few solutions apart, and spells a 1 in two ways.
        let hidden = listed.iter().map(|grid| grid.replace(['2', '3'], "1").replace('0', "-")).collect();
        let hiding = "if(pick > 1, '1', if(placed, pick, '-'))";
        let some = run(hiding, "--all");
        assert_eq!(BTreeSet::from_iter(answers(&some).into_iter().map(String::from)), hidden, "{story}");
        assert_eq!(answers(&some).len(), hidden.len(), "{story}");
        for (answer, grids) in [("pick", listed), (hiding, hidden)] {
            assert_eq!(Vec::from_iter(run(answer, "--forced").out.split_whitespace()), merged(&grids), "{story}");
        }
        compared += u64::from(count > 1);
    }
    assert!(compared * 3 >= seeds(60).end, "only {compared} boards had several solutions");
}

/// A layer that the answer does not read makes no further answers, and the points beyond the squares are not printed.
#[test]
fn links_regions_and_points_are_listed_as_they_print() {
    let hidden = "answer = '{grid(placed)}'\ninput.header = ['n']\nplace = { links = 1, on = 'A1', gain = 0 }";
    for (rules, board, count) in [
        ("extends = 'slitherlink'", "2 2\n- -\n- -", 13),
        ("extends = 'slitherlink'", "2 2\n4 -\n- -", 1),
        ("extends = 'gokigen-naname'", "1 2\n0 - -\n- - -", 2),
        ("extends = 'masyu'", "3 3\n- w -\n- - -\n- - -", 4),
        ("extends = 'shikaku'", "2 2\n2 -\n- 2", 2),
        (hidden, "3", 2),
    ] {
        let (all, forced) = (solve(rules, &["--all"], board), solve(rules, &["--forced"], board));
        let listed: BTreeSet<String> = answers(&all).into_iter().map(String::from).collect();
        assert_eq!((answers(&all).len(), listed.len()), (count, count), "{rules}\n{all:?}");
        assert_eq!(Vec::from_iter(forced.out.split_whitespace()), merged(&listed), "{rules}\n{forced:?}");
    }
}

#[test]
fn the_word_after_all_is_a_count_only_if_it_is_a_number() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("board.txt"), BLANK).unwrap();
    for (line, count, remark) in [
        ("sudoku --all board.txt", 288, "288 answers, and that is all"),
        ("--all sudoku board.txt", 288, "that is all"),
        ("sudoku --all 3 board.txt", 3, "3 answers, and there are more"),
        ("sudoku board.txt --all=1", 1, "1 answer, and there are more"),
        ("sudoku board.txt --all 288", 288, "that is all"),
    ] {
        let run = gridproof_in(folder.path(), &Vec::from_iter(["solve"].into_iter().chain(line.split(' '))), "");
        assert!(run.exit == 0 && answers(&run).len() == count && run.err.contains(remark), "{line}: {run:?}");
    }
    assert_eq!(gridproof(&["solve", "sudoku", "--all", "0"], BLANK).exit, 2);
}

/// There are 10^36 solutions, of which 9^36 print alike.
#[test]
fn neither_goes_through_solutions_that_print_alike() {
    let rules = "answer = '{grid(placed)}'\ninput.header = ['n']\nplace = { picks = [1, 9], require = 'A1 || placed' }";
    assert_eq!(answers(&solve(rules, &["--all"], "6")).len(), 2);
    let forced = solve(rules, &["--forced"], "6").out;
    assert!(forced.starts_with("? 1 1") && forced.matches('?').count() == 1, "{forced}");
}

#[test]
fn several_boards_as_text_and_as_json() {
    let boards = format!("2\n{SUDOKU}{}", SUDOKU.replacen('-', "3", 1));
    let run = |flags: &[&str]| gridproof(&[&["solve", "sudoku", "--cases"], flags].concat(), &boards);
    let forced = "? ? 3 4\n3 4 1 2\n? ? 4 3\n4 3 2 1";
    assert_eq!(run(&["--forced"]).out, format!("{forced}\nno solution\n"));
    let all = run(&["--all"]);
    assert!(all.out.ends_with("\n\n\nno solution\n") && all.err.contains("board 2: there is no solution"), "{all:?}");
    assert_eq!(run(&["--all", "--show"]).out.matches("the solution").count(), 2);

    let objects = |flag| Vec::from_iter(run(&[flag, "--json"]).out.lines().map(|line| line.parse::<Value>().unwrap()));
    let fields = |object: &Value, keys: &[&str]| Value::from_iter(keys.iter().map(|&key| object[key].clone()));
    assert_eq!(
        fields(&objects("--forced")[0], &["format", "status", "answer", "open"]),
        json!([1, "certified", forced, 4])
    );
    assert_eq!(objects("--all")[0]["answers"].as_array().unwrap().len(), 2);
    assert_eq!(fields(&objects("--all")[1], &["status", "answers", "complete"]), json!(["certified", [], true]));
}

#[test]
fn a_limit_makes_no_claim() {
    let all = gridproof(&["solve", "sudoku", "--all", "--state-limit", "100"], BLANK);
    assert!(all.exit == 3 && all.err.contains("so far, and perhaps more") && answers(&all).len() < 288, "{all:?}");
    let forced = gridproof(&["solve", "sudoku", "--forced", "--time-limit", "0"], BLANK);
    assert!(forced.exit == 3 && forced.out.is_empty(), "{forced:?}");
}

#[test]
fn answers_that_are_no_grid() {
    for flag in ["--all", "--forced"] {
        let walk = gridproof(&["solve", "robot", "--example", flag], "");
        assert!(walk.exit == 2 && walk.out.is_empty() && walk.err.contains("[place]"), "{walk:?}");
        let number = gridproof(&["solve", "knights", "--example", flag], "");
        assert!(number.exit == 0 && answers(&number).len() == 1 && number.err.contains("no placement"), "{number:?}");
    }
    let list = "answer = \"{list(placed, '{col}')}\"\ninput.header = ['n']\nplace.require = 'count(placed) == 1'";
    assert_eq!(BTreeSet::from_iter(answers(&solve(list, &["--all"], "2"))), BTreeSet::from(["1", "2"]));
    assert!(solve(list, &["--forced"], "2").err.contains("prints a list"));
}

#[test]
fn the_catalogue_is_searched_by_name_and_by_what_it_is_about() {
    let found = |words: &[&str]| gridproof(&[&["list"], words].concat(), "");
    assert!(found(&["LAMP"]).out.contains("  akari ") && !found(&["LAMP"]).out.contains("Founding"));
    assert!(found(&["star", "battle"]).out.contains("  star-battle "));
    let none = found(&["xyzzy"]);
    assert!(none.out.is_empty() && none.err.contains("xyzzy"), "{none:?}");
}
