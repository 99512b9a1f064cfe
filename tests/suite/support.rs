//! What the tests share.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use gridproof::{Board, Options, Puzzle};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// A seeded source of choices.
pub struct Dice(rand_chacha::ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(rand_chacha::ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn roll(&mut self, range: std::ops::RangeInclusive<usize>) -> usize {
        self.0.random_range(range)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.0).unwrap()
    }

    /// A grid of `tokens`, of which a board uses a random few, so that some boards lack a token altogether.
    pub fn grid(&mut self, rows: usize, cols: usize, tokens: &[&str], between: &str) -> String {
        let few: Vec<&str> = (0..self.roll(1..=3 * tokens.len())).map(|_| self.pick(tokens)).collect();
        (0..rows).map(|_| (0..cols).map(|_| self.pick(&few)).collect::<Vec<_>>().join(between) + "\n").collect()
    }

    pub fn walls(&mut self, rows: usize, cols: usize) -> String {
        let count = self.roll(0..=rows * cols / 2);
        let wall = |_| {
            format!(
                "wall {} {}{}\n",
                self.pick(&["right", "below"]),
                char::from(b'A' + self.roll(0..=cols - 1) as u8),
                self.roll(1..=rows)
            )
        };
        (0..count).map(wall).collect()
    }
}

/// The seeds of a property test: `usual` of them, times `GRIDPROOF_EFFORT` if that is set.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("GRIDPROOF_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

/// The answer of `puzzle` for `input`, or its error.
pub fn answer(puzzle: &Puzzle, input: impl AsRef<[u8]>) -> Result<String, String> {
    let outcome = puzzle.board(input).and_then(|board| board.solve(&Options::default()));
    outcome.map(|outcome| outcome.answer().unwrap().to_owned()).map_err(|error| error.to_string())
}

/// The answers of `rules` for the boards of `input`, with ` | ` between them, or the error. All back ends must agree,
/// and each board must read back from its text.
pub fn answers(rules: &str, input: &str) -> Result<String, String> {
    let puzzle = Puzzle::from_toml(rules).map_err(|error| error.to_string())?;
    let each = |board: &Board| {
        let story = format!("{rules}\n{}", board.to_text());
        assert!(cross_check(board, &story) >= 2, "{story}");
        let outcome = board.solve(&Options::default()).map_err(|error| error.to_string())?;
        assert_eq!(answer(&puzzle, board.to_text()).ok().as_deref(), outcome.answer(), "{story}");
        Ok(outcome.answer().unwrap().to_owned())
    };
    let boards = puzzle.boards(input).map_err(|error| error.to_string())?;
    Ok(boards.iter().map(each).collect::<Result<Vec<_>, String>>()?.join(" | "))
}

/// Holds that `rules` refuse `input` with a message that has each of the `parts`.
pub fn assert_refuses(rules: &str, input: &str, parts: &[&str]) {
    let error = answers(rules, input).expect_err(&format!("{rules}\n{input}"));
    assert!(parts.iter().all(|part| error.contains(part)), "{rules}\n{input}\n{error}");
}

/// Limits at which a back end gives up on a random board.
pub fn limits() -> Options {
    Options::default().time_limit(Duration::from_secs(3)).state_limit(20_000)
}

/// Holds all back ends equal on `board`, and has the referee pass the saved result. Returns how many took part.
pub fn cross_check(board: &Board, story: &str) -> usize {
    cross_check_within(board, story, &limits())
}

pub fn cross_check_within(board: &Board, story: &str, options: &Options) -> usize {
    let comparison = board.cross_check(options);
    let verdicts: Vec<_> =
        comparison.verdicts().map(|(backend, verdict)| (backend, verdict.map_err(|error| error.message()))).collect();
    assert!(comparison.agree(), "{story}\n{verdicts:#?}");
    if let Ok(outcome) = board.solve(options) {
        assert_eq!(
            board.verify(&outcome.to_json()).map_err(|error| error.to_string()),
            Ok(outcome.status()),
            "{story}"
        );
    }
    verdicts.len()
}

/// What a run of the command gave.
#[derive(Debug)]
pub struct Run {
    pub exit: i32,
    pub out: String,
    pub err: String,
}

pub fn gridproof_in(folder: &Path, arguments: &[&str], input: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridproof"));
    command
        .current_dir(folder)
        .args(arguments)
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A command that reads no input may be gone before it is written.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    Run {
        exit: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn gridproof(arguments: &[&str], input: &str) -> Run {
    gridproof_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments, input)
}
