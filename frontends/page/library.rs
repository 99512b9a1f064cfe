//! What the page knows before it is asked anything: the catalogue, and the built-ins.

use gridproof_engine::Options;
use gridproof_models::error::Result;
use gridproof_models::rules::builtins;
use serde_json::{Value, json};

use crate::catalogue;
use crate::puzzle::Puzzle;

/// Each puzzle with its example and a picture of that solved, and each built-in with its line of the manual.
pub(super) fn contents() -> Result<Value> {
    let mut puzzles = Vec::new();
    for (group, prefix, _) in catalogue::GROUPS {
        for (name, rules) in catalogue::group(group, prefix) {
            let puzzle = Puzzle::builtin(&name)?;
            let Some(example) = puzzle.rules.examples.first() else { continue };
            let picture = puzzle.boards(&example.input)?[0].solve(&Options::default().proving(false))?.to_svg();
            let examples = Vec::from_iter(puzzle.rules.examples.iter().map(|example| &example.input));
            // The examples would bury the rules in the editor.
            let rules = rules.split("\n[[example]]").next().unwrap_or(rules).trim_end().to_owned() + "\n";
            puzzles.push(json!({
                "name": name,
                "group": group,
                "about": puzzle.about(),
                "rules": rules,
                "board": example.input,
                "picture": picture,
                "examples": examples,
            }));
        }
    }
    let builtins =
        builtins::all().map(|builtin| json!({ "name": builtin.name(), "usage": builtin.usage, "doc": builtin.doc }));
    Ok(json!({ "puzzles": puzzles, "builtins": Vec::from_iter(builtins) }))
}
