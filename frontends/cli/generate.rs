//! `gridproof generate`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use gridproof_models::error::{Error, ErrorKind, Result, counted, printable};
use indicatif::{ProgressBar, ProgressStyle};

use super::common::{Exit, LimitArgs, PuzzleArgs, tell};
use crate::files;
use crate::lab::generate::Generator;
use crate::lab::setter::{Made, Setter};
use crate::puzzle::{Board, Puzzle};
use crate::write::{text, xlsx};

#[derive(Args)]
pub(super) struct Generate {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Make a board of [place] rules with exactly one solution, and no clue to spare
    #[arg(long)]
    unique: bool,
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
                let text = self.maker(&puzzle, false)?.board(self.seed, &bar(None))?.to_text();
                match out.filter(|&path| !files::is_standard(path)) {
                    Some(path) => files::write(path, text.as_bytes()),
                    None => files::print(|out| out.write_all(printable(&text).as_bytes())),
                }
            }
        }?;
        Ok(Exit::Done)
    }

    fn maker<'a>(&self, puzzle: &'a Puzzle, has_fills: bool) -> Result<Maker<'a>> {
        let limits = self.limits.options(None);
        Ok(match (self.unique, has_fills) {
            (true, _) => Maker::Unique(Setter::new(puzzle, limits)?),
            (false, true) => Maker::Any(Generator::new(puzzle)?.with_fills().within(limits)),
            (false, false) => Maker::Any(plain(puzzle)?.within(limits)),
        })
    }

    /// The text of a board's .ans file.
    fn key(&self, board: &Board, seed: u64) -> Result<String> {
        let subject = format!("the board of seed {seed}");
        let outcome = board.solve(&self.limits.options(None)).map_err(|error| error.about(&subject))?;
        let bounded = || Error::new(ErrorKind::Limit, outcome.shortfall().unwrap_or_default()).about(&subject);
        Ok(text::output(board, 0, outcome.answer().ok_or_else(bounded)?))
    }

    fn pairs(&self, puzzle: &Puzzle, folder: &Path, count: u32) -> Result<()> {
        let (maker, width) = (self.maker(puzzle, false)?, count.to_string().len().max(2));
        std::fs::create_dir_all(folder).map_err(|error| files::failed("make the folder", folder.display(), &error))?;
        let bar = bar(Some(count));
        for index in bar.wrap_iter(0..count) {
            let seed = self.seed.wrapping_add(index.into());
            let board = maker.board(seed, &bar)?;
            let (key, name) = (self.key(&board, seed)?, folder.join(format!("{:0width$}", index + 1)));
            files::write(&name.with_extension("in"), board.to_text().as_bytes())?;
            files::write(&name.with_extension("ans"), key.as_bytes())?;
        }
        bar.finish_and_clear();
        tell("note", format!("wrote {} with answers to {}", counted(count as usize, "board"), folder.display()));
        Ok(())
    }

    fn workbook(&self, puzzle: &Puzzle, path: &Path) -> Result<()> {
        let board = self.maker(puzzle, true)?.board(self.seed, &bar(None))?;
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

/// Who makes the boards.
enum Maker<'a> {
    Any(Generator<'a>),
    Unique(Setter<'a>),
}

impl Maker<'_> {
    fn board(&self, seed: u64, bar: &ProgressBar) -> Result<Board> {
        match self {
            Self::Any(generator) => generator.seeded(seed),
            Self::Unique(setter) => {
                bar.enable_steady_tick(Duration::from_millis(200));
                let subject = format!("the board of seed {seed}");
                let made = setter.seeded(seed, &|stage| bar.set_message(stage.to_owned()));
                let Made { board, doubts } = made.map_err(|error| error.about(&subject))?;
                if doubts > 0 {
                    let doubt =
                        format!("{subject} has {} too hard to test, and perhaps spare", counted(doubts, "clue"));
                    bar.suspend(|| tell("note", &doubt));
                }
                Ok(board)
            }
        }
    }
}

/// A line on a terminal for the progress of `count` boards, or of a single one. It goes when it is dropped.
fn bar(count: Option<u32>) -> ProgressBar {
    let template = if count.is_some() { "{bar:20} {pos}/{len} {wide_msg}" } else { "{spinner} {elapsed} {wide_msg}" };
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    ProgressBar::new(count.unwrap_or(1).into()).with_style(style)
}

/// A generator of boards that are to be text.
pub(super) fn plain(puzzle: &Puzzle) -> Result<Generator<'_>> {
    if !puzzle.rules.layout.fills.is_empty() {
        tell("note", "text holds no fills, so no cell is filled; `generate --out FILE.xlsx` makes a board with some");
    }
    Generator::new(puzzle)
}
