//! Puzzles and their boards.

use std::path::Path;
use std::sync::Arc;

use gridproof_models::clock::Clock;
use gridproof_models::error::{Error, ErrorKind, Result, quoted};
use gridproof_models::play::Game;
use gridproof_models::rules::{Rules, Source};
use gridproof_models::{board, limits};

use crate::read::{self, Reading};
use crate::{catalogue, files};

/// A puzzle's rules, checked and compiled. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) rules: Arc<Rules>,
}

impl Puzzle {
    /// The names of the puzzles in the catalogue.
    pub fn catalogue() -> Vec<String> {
        catalogue::all().map(|(name, _)| name).collect()
    }

    /// The puzzle of this name in the catalogue.
    ///
    /// # Errors
    /// If there is none.
    pub fn builtin(name: &str) -> Result<Self> {
        Self::of(catalogue::find(name).ok_or_else(|| unknown(name))?, &[])
    }

    /// The puzzle that a rules file with this text states.
    ///
    /// # Errors
    /// If the rules are malformed.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::of(Source { name: "rules".into(), text: read::decode("rules", text.as_bytes())?.into_owned() }, &[])
    }

    /// A puzzle as the command line names it: by catalogue name or path, with `KEY=VALUE` overrides as for `--set`.
    ///
    /// # Errors
    /// If there is no such puzzle, or its rules or an override are malformed.
    pub fn load(name_or_path: &str, overrides: &[&str]) -> Result<Self> {
        Self::of(
            source(name_or_path, Path::new(""))?,
            &overrides.iter().map(|&setting| setting.to_owned()).collect::<Vec<_>>(),
        )
    }

    pub(crate) fn of(rules: Source, overrides: &[String]) -> Result<Self> {
        let resolve =
            |name: &str, child: &Source| source(name, Path::new(&child.name).parent().unwrap_or(Path::new("")));
        Ok(Self { rules: Arc::new(Rules::load(rules, overrides, &resolve)?) })
    }

    /// The same puzzle under more overrides.
    ///
    /// # Errors
    /// If one is malformed.
    pub fn with(&self, overrides: &[&str]) -> Result<Self> {
        Ok(Self { rules: Arc::new(self.rules.amended(&Vec::from_iter(overrides.iter().map(|&own| own.to_owned())))?) })
    }

    /// All that the puzzle is made of, for [`from_parts`](Self::from_parts): each file's name and text, and the
    /// overrides.
    #[doc(hidden)]
    pub fn to_parts(&self) -> (Vec<(String, String)>, Vec<String>) {
        let files = self.rules.sources[..self.rules.files].iter().map(|file| (file.name.clone(), file.text.clone()));
        (files.collect(), self.rules.overrides.clone())
    }

    #[doc(hidden)]
    pub fn from_parts(files: Vec<(String, String)>, overrides: &[String]) -> Result<Self> {
        let files = Vec::from_iter(files.into_iter().map(|(name, text)| Source { name, text }));
        Ok(Self { rules: Arc::new(Rules::of_files(&files, overrides)?) })
    }

    /// What the puzzle is, in a sentence.
    pub fn about(&self) -> &str {
        &self.rules.about
    }

    /// The one board in a text or a puzz.link URL, or in the bytes of a text or a workbook.
    ///
    /// # Errors
    /// If the input is malformed, fails `valid`, or holds several boards.
    pub fn board(&self, input: impl AsRef<[u8]>) -> Result<Board> {
        Board::only(self.boards(input)?, "the input")
    }

    /// Every board in the input: several, if the rules have `input.cases` or `input.until`.
    ///
    /// # Errors
    /// If the input is malformed, or a board fails `valid`.
    pub fn boards(&self, input: impl AsRef<[u8]>) -> Result<Vec<Board>> {
        let (boards, notes) = self.read("input", input.as_ref(), &Reading::default())?;
        let notes: Arc<[String]> = notes.into();
        Ok(boards.into_iter().map(|board| Board { notes: notes.clone(), ..board }).collect())
    }

    /// The boards in the file called `name`, and what its reader should be told.
    pub(crate) fn read(&self, name: &str, bytes: &[u8], reading: &Reading) -> Result<(Vec<Board>, Vec<String>)> {
        let (boards, notes) = read::boards(&self.rules, name, bytes, reading)?;
        Ok((boards.into_iter().map(|board| self.holding(board)).collect(), notes))
    }

    /// A board that was made for these rules.
    pub(crate) fn holding(&self, board: board::Board) -> Board {
        Board { rules: self.rules.clone(), board: Arc::new(board), notes: Arc::default() }
    }
}

fn unknown(name: &str) -> Error {
    let error =
        Error::new(ErrorKind::Rules, format!("{} is neither a puzzle of the catalogue nor a file", quoted(name)));
    error.help("`gridproof list` shows the catalogue").suggest(name, catalogue::all().map(|(name, _)| name))
}

/// The rules called `name`: the catalogue's, or else a file's, looked for from `folder`.
pub(crate) fn source(name: &str, folder: &Path) -> Result<Source> {
    if let Some(source) = catalogue::find(name) {
        return Ok(source);
    }
    let path = folder.join(name);
    // The ending is not guessed, or a puzzle added to the catalogue would take the place of somebody's file.
    if !path.exists() {
        let has_twin = path.with_added_extension("toml").exists();
        return Err(if has_twin { unknown(name).help(format!("did you mean `{name}.toml`?")) } else { unknown(name) });
    }
    let name = path.display().to_string();
    Ok(Source { text: read::decode(&name, &files::read(&path, limits::RULES_BYTES)?)?.into_owned(), name })
}

/// A board of a puzzle. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) rules: Arc<Rules>,
    pub(crate) board: Arc<board::Board>,
    notes: Arc<[String]>,
}

impl Board {
    /// The puzzle that it is a board of.
    pub fn puzzle(&self) -> Puzzle {
        Puzzle { rules: self.rules.clone() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.board.squares().rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.board.squares().cols
    }

    /// What the reader chose, skipped or mended in the input, in sentences for a person: a range, a title, a
    /// look-alike.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The one board that the input called `name` is to hold.
    pub(crate) fn only(boards: Vec<Self>, name: &str) -> Result<Self> {
        let several = |boards: Vec<_>| Error::input(format!("{name} holds {} boards; expected one", boards.len()));
        <[Self; 1]>::try_from(boards).map(|[board]| board).map_err(several)
    }

    /// The rules bound to this board, with no limit on the time.
    pub(crate) fn game(&self) -> Game<'_> {
        Game::new(&self.rules, &self.board, Clock::default())
    }
}
