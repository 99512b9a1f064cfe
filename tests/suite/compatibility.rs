//! Files of format 1, as a release wrote them. They are never edited: every later release must open them.

use crate::support::gridproof;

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
