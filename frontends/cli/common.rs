//! The arguments that several commands share, and the ways they all talk.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridproof_engine::{Backend, Options};
use gridproof_models::error::{Error, Result, printable, quoted};
use gridproof_models::grid::Area;
use gridproof_models::limits;
use gridproof_models::rules::Example;

use crate::files;
use crate::puzzle::{self, Board, Puzzle};
use crate::read::Reading;
use crate::url;
use crate::workbook::Borders;

/// How a command ended. The number is its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Done = 0,
    Found = 1,
    Refused = 2,
    Bounded = 3,
    Interrupted = 130,
}

/// Says something on standard error. If that is closed, there is nobody to tell.
pub(super) fn tell(topic: &str, what: impl Display) {
    let _ = writeln!(std::io::stderr(), "{topic}: {}", printable(&what.to_string()));
}

/// Prints a picture, in colour only where that is wanted.
pub(super) fn print_picture(picture: &str) -> Result<()> {
    files::print(|out| out.write_all(as_wanted(picture).as_bytes()))
}

/// A picture, without its colours unless standard output wants them.
pub(super) fn as_wanted(picture: &str) -> String {
    let is_plain = anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never;
    if is_plain { anstream::adapter::strip_str(picture).to_string() } else { picture.into() }
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 2 or 0.5".into())
}

pub(super) fn backends() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(Backend::ALL.iter().map(|backend| backend.name())).try_map(|name| name.parse::<Backend>())
}

fn borders() -> impl TypedValueParser<Value = Borders> {
    PossibleValuesParser::new(["thick", "thin", "none"]).map(|name| match name.as_str() {
        "thick" => Borders::Thick,
        "thin" => Borders::Thin,
        _ => Borders::None,
    })
}

/// Which rules.
#[derive(Args, Clone)]
pub(super) struct PuzzleArgs {
    /// A name from `gridproof list`, or the path of a rules file
    pub puzzle: String,
    /// Override a parameter (k=2) or any key of the rules (walk.end=bottom_right)
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl PuzzleArgs {
    pub fn load(&self) -> Result<Puzzle> {
        Puzzle::of(puzzle::source(&self.puzzle, Path::new(""))?, &self.set)
    }
}

/// How to read the board.
#[derive(Args, Clone)]
#[command(next_help_heading = "Reading the board")]
pub(super) struct ReadArgs {
    /// Read a count, and then that many boards
    #[arg(long)]
    cases: bool,
    /// Add a wall, such as 'right L2:L11' or 'below P4:S4'
    #[arg(long, value_name = "WALL")]
    wall: Vec<String>,
    /// The sheet of a workbook, by name or number
    #[arg(long)]
    sheet: Option<String>,
    /// The cells of the table, such as A1:T20
    #[arg(long)]
    range: Option<Area>,
    /// Which borders of a workbook are walls
    #[arg(long, value_parser = borders(), default_value = "thick")]
    borders: Borders,
}

impl ReadArgs {
    pub fn boards(&self, input: &Input, limits: &Options) -> Result<Vec<Board>> {
        let reading = Reading {
            cases: self.cases,
            walls: self.wall.clone(),
            sheet: self.sheet.clone(),
            range: self.range,
            borders: self.borders,
            limits: limits.clone(),
        };
        let (boards, notes) = input.puzzle.read(&input.name, &input.bytes, &reading)?;
        notes.iter().for_each(|note| tell("note", note));
        Ok(boards)
    }
}

/// The bytes of a puzzle's boards, not yet parsed.
pub(super) struct Input {
    puzzle: Puzzle,
    pub name: String,
    bytes: Vec<u8>,
}

impl Input {
    pub fn file(puzzle: &Puzzle, path: &Path) -> Result<Self> {
        if files::is_standard(path) && std::io::stdin().is_terminal() {
            tell("note", "reading the board from the keyboard; end it with Ctrl-D, or give a file or --example");
        }
        let typed = path.to_string_lossy();
        if url::is_url(&typed) && !path.exists() {
            return Ok(Self { puzzle: puzzle.clone(), name: "the URL".into(), bytes: typed.as_bytes().into() });
        }
        // A name with an ending or a folder was meant as a file.
        let is_name = typed.contains(['/', '\\'])
            || path.extension().is_some_and(|end| end.to_string_lossy().starts_with(char::is_alphabetic));
        if !files::is_standard(path) && !path.exists() && (!is_name || typed.contains([' ', '\n'])) {
            return Err(inline(&format!("there is no file {}", quoted(&typed)), puzzle, &typed));
        }
        Ok(Self { puzzle: puzzle.clone(), name: files::name(path), bytes: files::read(path, limits::INPUT_BYTES)? })
    }

    pub fn example(puzzle: &Puzzle, example: &Example, number: usize) -> Self {
        Self { puzzle: puzzle.clone(), name: format!("example {number}"), bytes: example.input.clone().into_bytes() }
    }
}

/// The error for a `board` that was typed where the name of its file belongs.
fn inline(cause: &str, puzzle: &Puzzle, board: &str) -> Error {
    let (board, rules) = (quote([board]), quote([puzzle.rules.sources[0].name.as_str()]));
    Error::input(cause)
        .help(format!("a board is given inline on standard input: echo {board} | gridproof solve {rules}"))
}

/// `words` as a POSIX shell takes them.
pub(super) fn quote<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}

/// Which rules, and which boards.
#[derive(Args, Clone)]
pub(super) struct BoardArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    /// The board: text, CSV, .xlsx, .xls, .ods or a puzz.link URL. Standard input if absent or -
    pub input: Option<PathBuf>,
    /// The rest of a board that was typed as arguments, taken only to say how to give it
    #[arg(hide = true)]
    surplus: Vec<String>,
    /// Take the first example of the rules file as the board
    #[arg(long, conflicts_with = "input")]
    example: bool,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl BoardArgs {
    pub fn load(&self, limits: &Options) -> Result<Vec<Board>> {
        self.read.boards(&self.fetch()?, limits)
    }

    pub fn fetch(&self) -> Result<Input> {
        let puzzle = self.puzzle.load()?;
        if let Some(first) = self.input.as_ref().filter(|_| !self.surplus.is_empty()) {
            let cause = format!("expected one file for the board, and found {} too", quoted(&self.surplus[0]));
            let board = format!("{} {}", first.display(), self.surplus.join(" "));
            return Err(if first.exists() { Error::input(cause) } else { inline(&cause, &puzzle, &board) });
        }
        if !self.example {
            return Input::file(&puzzle, self.input.as_deref().unwrap_or(Path::new("-")));
        }
        Ok(Input::example(&puzzle, &examples(&puzzle)?[0], 1))
    }
}

/// The examples of a puzzle, which must have some.
pub(super) fn examples(puzzle: &Puzzle) -> Result<&[Example]> {
    match &puzzle.rules.examples[..] {
        [] => Err(Error::input(format!("{} has no [[example]]", puzzle.rules.sources[0].name))),
        examples => Ok(examples),
    }
}

/// When to give up.
#[derive(Args, Clone)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// Stop searching a board after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Stop searching a board after this many states
    #[arg(long, value_name = "N", default_value_t = limits::STATES)]
    state_limit: usize,
}

impl LimitArgs {
    /// The options, with a time limit of `patience` unless one is given.
    pub fn options(&self, patience: Option<Duration>) -> Options {
        self.time_limit
            .or(patience)
            .into_iter()
            .fold(Options::default().state_limit(self.state_limit), Options::time_limit)
    }
}
