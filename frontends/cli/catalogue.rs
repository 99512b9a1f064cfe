//! `gridproof list` and `gridproof rules`.

use std::fmt::Write;
use std::path::Path;

use gridproof_models::error::{Result, printable};

use super::common::Exit;
use crate::puzzle::{self, Puzzle};
use crate::{catalogue, files};

pub(super) fn list() -> Result<Exit> {
    let mut text = String::new();
    for (folder, prefix, title) in catalogue::GROUPS {
        let puzzles = catalogue::group(folder, prefix);
        let width = puzzles.iter().map(|puzzle| puzzle.0.len()).max().unwrap_or(0);
        text += &format!("\n{title}\n");
        for (name, _) in puzzles {
            writeln!(text, "  {name:width$}  {}", Puzzle::builtin(&name)?.about()).expect("a string takes any text");
        }
    }
    files::print(|out| write!(out, "{}", text.trim_start())).map(|()| Exit::Done)
}

pub(super) fn rules(name: &str) -> Result<Exit> {
    let source = puzzle::source(name, Path::new(""))?;
    files::print(|out| write!(out, "{}", printable(&source.text))).map(|()| Exit::Done)
}
