//! The rules files that come with gridproof: `puzzles/GROUP/NAME.toml`.

use gridproof_models::rules::Source;
use include_dir::{Dir, include_dir};

static PUZZLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/frontends/puzzles");

/// Each group's folder, the prefix of its puzzles' names, and its title.
pub(crate) const GROUPS: [(&str, &str, &str); 11] = [
    ("founding", "", "Founding puzzles"),
    ("relatives", "", "Relatives"),
    ("constraints", "", "Constraint puzzles"),
    ("pencil/shading", "", "Pencil puzzles: shading"),
    ("pencil/loops", "", "Pencil puzzles: loops"),
    ("pencil/paths", "", "Pencil puzzles: paths"),
    ("pencil/regions", "", "Pencil puzzles: regions"),
    ("pencil/numbers", "", "Pencil puzzles: numbers"),
    ("pencil/objects", "", "Pencil puzzles: objects"),
    ("contest", "", "Contest problems"),
    ("exam", "exam/", "Exam variants of the robot"),
];

/// The puzzles of one group, each with its text, in order of name.
pub(crate) fn group(folder: &str, prefix: &str) -> Vec<(String, &'static str)> {
    let files = PUZZLES.get_dir(folder).into_iter().flat_map(Dir::files);
    let mut puzzles: Vec<_> = files
        .filter_map(|file| Some((format!("{prefix}{}", file.path().file_stem()?.to_str()?), file.contents_utf8()?)))
        .collect();
    puzzles.sort();
    puzzles
}

pub(crate) fn all() -> impl Iterator<Item = (String, &'static str)> {
    GROUPS.into_iter().flat_map(|(folder, prefix, _)| group(folder, prefix))
}

pub(crate) fn find(name: &str) -> Option<Source> {
    all().find(|puzzle| puzzle.0 == name).map(|(name, text)| Source { name, text: text.into() })
}
