//! `gridproof judge`.

use std::path::{Path, PathBuf};

use clap::Args;
use gridproof_models::error::{Error, Result, printable};
use gridproof_models::limits;

use super::common::{Exit, Input, LimitArgs, PuzzleArgs, ReadArgs, tell};
use crate::judge::first_flaw;
use crate::outcome::Outcome;
use crate::{files, read};

#[derive(Args)]
pub(super) struct Judge {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The board, or - for standard input
    input: PathBuf,
    /// What a program printed for it, or - for standard input
    output: PathBuf,
    /// The jury's answer. It decides nothing, but a wrong one is reported
    answer: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Judge {
    pub fn run(&self) -> Result<Exit> {
        if [&self.input, &self.output].into_iter().chain(&self.answer).filter(|path| files::is_standard(path)).count()
            > 1
        {
            return Err(Error::input("only one of the files can be standard input"));
        }
        let options = self.limits.options(None).proving(false);
        let boards = self.read.boards(&Input::file(&self.puzzle.load()?, &self.input)?, &options)?;
        let (output, answer) = (text(&self.output)?, self.answer.as_deref().map(text).transpose()?);
        let outcomes = boards.iter().map(|board| board.solve(&options)).collect::<Result<Vec<_>>>()?;
        let outcomes: Vec<&Outcome> = outcomes.iter().collect();
        let flaw = |text: &Result<String>| -> Result<Option<String>> {
            let flaw = match text {
                Ok(text) => first_flaw(&outcomes, text, &options)?,
                Err(error) => return Ok(Some(error.message().to_owned())),
            };
            Ok(flaw.map(|(place, flaw)| if boards.len() > 1 { format!("board {}: {flaw}", place + 1) } else { flaw }))
        };
        let answer = answer.filter(|text| !text.as_ref().is_ok_and(|text| text.trim().is_empty()));
        if let Some(Ok(Some(flaw))) = answer.as_ref().map(flaw) {
            tell("warning", format!("the jury's answer is wrong: {flaw}"));
        }
        let (verdict, exit) =
            flaw(&output)?.map_or(("right".into(), Exit::Done), |flaw| (format!("wrong: {flaw}"), Exit::Found));
        files::print(|out| writeln!(out, "{}", printable(&verdict))).map(|()| exit)
    }
}

/// The text of a file. One that cannot be read is the caller's mistake, but one that is no text is its author's.
fn text(path: &Path) -> Result<Result<String>> {
    Ok(read::decode(&files::name(path), &files::read(path, limits::INPUT_BYTES)?).map(String::from))
}
