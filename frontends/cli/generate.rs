//! `gridproof generate`.

use std::path::{Path, PathBuf};

use clap::Args;
use gridproof_models::error::{Error, ErrorKind, Result, counted, printable};
use indicatif::ProgressBar;

use super::common::{Exit, LimitArgs, PuzzleArgs, tell};
use crate::files;
use crate::lab::generate::Generator;
use crate::puzzle::{Board, Puzzle};
use crate::write::{text, xlsx};

#[derive(Args)]
pub(super) struct Generate {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The same seed always gives the same board
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write this many boards, from consecutive seeds, as NAME.in and NAME.ans in the folder --out
    #[arg(long, value_name = "N", requires = "out", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Write to this file. One that ends in .xlsx is a workbook, with its answer beside it in a .ans file
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Generate {
    pub fn run(&self) -> Result<Exit> {
        let puzzle = self.puzzle.load()?;
        let has_extension = |path: &Path, wanted| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        match (self.out.as_deref(), self.count) {
            (Some(path), _) if has_extension(path, "xls") || has_extension(path, "ods") => {
                Err(Error::input(format!("cannot write {}: the only workbooks written are .xlsx", path.display())))
            }
            (Some(path), None) if has_extension(path, "xlsx") => self.workbook(&puzzle, path),
            (Some(path), Some(_)) if has_extension(path, "xlsx") => {
                Err(Error::input("--count writes a folder of text files, and a workbook holds one board"))
            }
            (Some(path), Some(_)) if files::is_standard(path) => {
                Err(Error::input("--count writes a folder of text files, which standard output cannot hold"))
            }
            (Some(folder), Some(count)) => self.pairs(&puzzle, folder, count),
            (out, _) => {
                let text = plain(&puzzle)?.within(self.limits.options(None)).seeded(self.seed)?.to_text();
                match out.filter(|&path| !files::is_standard(path)) {
                    Some(path) => files::write(path, text.as_bytes()),
                    None => files::print(|out| out.write_all(printable(&text).as_bytes())),
                }
            }
        }?;
        Ok(Exit::Done)
    }

    /// The text of a board's .ans file.
    fn key(&self, board: &Board, seed: u64) -> Result<String> {
        let subject = format!("the board of seed {seed}");
        let outcome = board.solve(&self.limits.options(None)).map_err(|error| error.about(&subject))?;
        let bounded = || Error::new(ErrorKind::Limit, outcome.shortfall().unwrap_or_default()).about(&subject);
        Ok(text::output(board, outcome.answer().ok_or_else(bounded)?))
    }

    fn pairs(&self, puzzle: &Puzzle, folder: &Path, count: u32) -> Result<()> {
        let (generator, width) = (plain(puzzle)?.within(self.limits.options(None)), count.to_string().len().max(2));
        std::fs::create_dir_all(folder).map_err(|error| files::failed("make the folder", folder.display(), &error))?;
        let bar = ProgressBar::new(count.into());
        for index in bar.wrap_iter(0..count) {
            let seed = self.seed.wrapping_add(index.into());
            let board = generator.seeded(seed)?;
            let (key, name) = (self.key(&board, seed)?, folder.join(format!("{:0width$}", index + 1)));
            files::write(&name.with_extension("in"), board.to_text().as_bytes())?;
            files::write(&name.with_extension("ans"), key.as_bytes())?;
        }
        bar.finish_and_clear();
        tell("note", format!("wrote {} with answers to {}", counted(count as usize, "board"), folder.display()));
        Ok(())
    }

    fn workbook(&self, puzzle: &Puzzle, path: &Path) -> Result<()> {
        let board = Generator::new(puzzle)?.with_fills().within(self.limits.options(None)).seeded(self.seed)?;
        let bytes = xlsx::workbook(&board)?;
        // The reader has to guess where a table is, and a key must never belong to another board than its exercise.
        let is_same = |read: Board| read.to_text() == board.to_text();
        if !puzzle.board(&bytes).is_ok_and(is_same) {
            let error = Error::input("this board would not read back from a workbook as it is");
            return Err(error.help("try another seed or a larger size, fix any footer with --set, or write it as text"));
        }
        let (key, key_path) = (self.key(&board, self.seed)?, path.with_extension("ans"));
        files::check_output(&key_path)?;
        files::write(path, &bytes)?;
        files::write(&key_path, key.as_bytes())?;
        tell("note", format!("wrote {}, and its answer to {}", path.display(), key_path.display()));
        Ok(())
    }
}

/// A generator of boards that are to be text.
pub(super) fn plain(puzzle: &Puzzle) -> Result<Generator<'_>> {
    if !puzzle.rules.layout.fills.is_empty() {
        tell("note", "text holds no fills, so no cell is filled; `generate --out FILE.xlsx` makes a board with some");
    }
    Generator::new(puzzle)
}
