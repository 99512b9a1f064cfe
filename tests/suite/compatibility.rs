//! Files of format 1, as a release wrote them. They are never edited: every later release must open them.

use std::fs;

use crate::support::{gridproof, gridproof_in};

#[test]
fn rules_and_results_of_format_1_still_stand() {
    for (name, answer, status) in [
        ("walk", "18 1 0", "certified"),
        ("sweep", "18", "certified"),
        ("place", "19", "certified"),
        ("picks", "1 2 1\n2 1 2", "solved"),
        ("blast", "20", "certified"),
    ] {
        let [rules, result] = ["toml", "json"].map(|ending| format!("tests/format-1/{name}.{ending}"));
        assert_eq!(gridproof(&["solve", &rules, "tests/format-1/board.txt"], "").out, format!("{answer}\n"), "{name}");
        let run = gridproof(&["verify", &rules, "tests/format-1/board.txt", &result], "");
        assert!(run.exit == 0 && run.out.starts_with(status), "{name}: {run:?}");
    }
}

#[test]
fn certificates_that_speak_of_a_form_of_the_rules_still_fit_it() {
    for name in ["pieces", "cut", "frontier", "loops", "routes", "walkers"] {
        let [rules, result] = ["toml", "json"].map(|ending| format!("tests/format-1/{name}.{ending}"));
        let run = gridproof(&["verify", &rules, "tests/format-1/board.txt", &result], "");
        assert!(run.exit == 0 && run.out.starts_with("certified"), "{name}: {run:?}");
    }
}

#[test]
fn an_experiment_of_format_1_keeps_its_rows() {
    let (stored, copy) = (std::path::Path::new("tests/format-1/experiment"), tempfile::tempdir().unwrap());
    fs::create_dir(copy.path().join("runs")).unwrap();
    for name in ["experiment.json", "plan.toml", "runs/1-1.json", "runs/2-1.json"] {
        fs::copy(stored.join(name), copy.path().join(name)).unwrap();
    }
    let run = gridproof_in(copy.path(), &["experiment", "plan.toml", "--out", "."], "");
    assert!(run.exit == 0 && run.err.contains("0 runs now"), "{run:?}");
    let [old, new] = [stored, copy.path()].map(|folder| fs::read_to_string(folder.join("results.csv")).unwrap());
    // Later columns come after those that there were.
    assert!(
        new.lines().count() == old.lines().count()
            && new.lines().zip(old.lines()).all(|(new, old)| new.starts_with(old)),
        "{new}"
    );
    let plan = fs::read_to_string(stored.join("plan.toml")).unwrap();
    fs::write(copy.path().join("plan.toml"), plan.replace("seeds  = 2", "seeds = 3")).unwrap();
    let run = gridproof_in(copy.path(), &["experiment", "plan.toml", "--out", "."], "");
    assert!(run.exit == 0 && run.err.contains("1 run now"), "{run:?}");
}

#[test]
fn a_result_may_name_its_query_by_a_whole_answer_with_escapes() {
    let rules = "extends = 'robot'\nanswer = \"{max}\\n{min}\"";
    let board = gridproof::Puzzle::from_toml(rules).unwrap().board("1 2\n3 4").unwrap();
    let saved = board.solve(&Default::default()).unwrap().to_json();
    let named = |name| saved.replace(r#""query":"max""#, &format!(r#""query":"{name}""#));
    assert!(board.verify(&named(r#"\"{max}\\n{min}\""#)).is_ok());
    assert!(board.verify(&named(r#"\"{min}\\n\""#)).is_err());
}
