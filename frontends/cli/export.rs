//! `gridproof export`.

use clap::Args;
use gridproof_models::error::{Error, Result};

use super::common::{BoardArgs, Exit, LimitArgs};
use crate::export::{self, Format};
use crate::files;

#[derive(Args)]
pub(super) struct Export {
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Export {
    pub fn run(&self) -> Result<Exit> {
        let options = self.limits.options(None);
        let text = match &self.boards.load(&options)?[..] {
            [board] => export::text(board, self.to, &options)?,
            boards => {
                return Err(Error::input(format!(
                    "the input holds {} boards, and only one can be exported",
                    boards.len()
                )));
            }
        };
        files::print(|out| out.write_all(text.as_bytes())).map(|()| Exit::Done)
    }
}
