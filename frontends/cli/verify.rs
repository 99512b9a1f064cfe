//! `gridproof verify`.

use std::path::PathBuf;

use clap::Args;
use gridproof_engine::Options;
use gridproof_models::error::{Error, ErrorKind, Result, counted, printable};
use gridproof_models::limits;

use super::common::{Exit, Input, PuzzleArgs, ReadArgs};
use crate::write::text;
use crate::{files, read, saved};

#[derive(Args)]
pub(super) struct Verify {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The board, or - for standard input
    input: PathBuf,
    /// What `solve --json` printed for it, or - for standard input
    result: PathBuf,
    #[command(flatten)]
    read: ReadArgs,
}

impl Verify {
    pub fn run(&self) -> Result<Exit> {
        let boards = self.read.boards(&Input::file(&self.puzzle.load()?, &self.input)?, &Options::default())?;
        let name = files::name(&self.result);
        let results = saved::parse(&name, &read::decode(&name, &files::read(&self.result, limits::INPUT_BYTES)?)?)?;
        if results.len() != boards.len() {
            let kind = if results.is_empty() { ErrorKind::Input } else { ErrorKind::Rejected };
            return Err(Error::new(
                kind,
                format!("{name} holds {}, for {}", counted(results.len(), "result"), counted(boards.len(), "board")),
            ));
        }
        let mut text = String::new();
        for (index, (board, result)) in boards.iter().zip(results).enumerate() {
            let verdict = result.verify(board, &text::prefix(&board.rules, index));
            let about =
                |error: Error| if boards.len() > 1 { error.about(&format!("board {}", index + 1)) } else { error };
            text += &printable(&format!("{}\n", verdict.map_err(about)?));
        }
        files::print(|out| out.write_all(text.as_bytes())).map(|()| Exit::Done)
    }
}
