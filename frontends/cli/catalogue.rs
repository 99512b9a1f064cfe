//! `gridproof list` and `gridproof rules`.

use std::fmt::Write;
use std::path::Path;

use gridproof_models::error::{Result, printable, quoted};

use super::common::{Exit, tell};
use crate::puzzle::{self, Puzzle};
use crate::{catalogue, files};

pub(super) fn list(words: &[String]) -> Result<Exit> {
    let mut text = String::new();
    for (folder, prefix, title) in catalogue::GROUPS {
        let mut found = Vec::new();
        for (name, _) in catalogue::group(folder, prefix) {
            let puzzle = Puzzle::builtin(&name)?;
            let known = plain(&format!("{name} {title} {}", puzzle.about()));
            found.extend(words.iter().all(|word| known.contains(&plain(word))).then_some((name, puzzle)));
        }
        let Some(width) = found.iter().map(|puzzle| puzzle.0.len()).max() else { continue };
        text += &format!("\n{title}\n");
        for (name, puzzle) in found {
            writeln!(text, "  {name:width$}  {}", puzzle.about()).expect("a string takes any text");
        }
    }
    if text.is_empty() {
        tell("note", format!("no puzzle of the catalogue mentions {}", quoted(&words.join(" "))));
    }
    files::print(|out| write!(out, "{}", text.trim_start())).map(|()| Exit::Done)
}

/// A text as it is searched, so that `Star Battle` finds `star-battle`.
fn plain(text: &str) -> String {
    text.to_lowercase().replace('-', " ")
}

pub(super) fn rules(name: &str) -> Result<Exit> {
    let source = puzzle::source(name, Path::new(""))?;
    files::print(|out| write!(out, "{}", printable(&source.text))).map(|()| Exit::Done)
}
