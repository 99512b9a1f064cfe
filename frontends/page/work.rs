//! The rules that the page holds, and how its board is to be read.

use gridproof_models::error::Result;
use gridproof_models::limits;
use gridproof_models::rules::query::Print;
use gridproof_models::rules::{Source, Verb};
use serde::Deserialize;

use crate::puzzle::{Board, Puzzle};
use crate::read::{self, Reading};

/// What the rules are called in a message.
pub(super) const RULES: &str = "rules";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Work {
    rules: String,
    /// What the board is called in a message.
    name: String,
    /// These are the command's flags.
    sheet: String,
    range: String,
    cases: bool,
    walls: Vec<String>,
}

impl Work {
    pub fn puzzle(&self) -> Result<Puzzle> {
        Puzzle::of(Source { name: RULES.into(), text: read::decode(RULES, self.rules.as_bytes())?.into_owned() }, &[])
    }

    /// The same puzzle, with an answer that tells its placements apart.
    pub fn showing(&self) -> Result<Puzzle> {
        let puzzle = self.puzzle()?;
        let Verb::Place(place) = &puzzle.rules.verb else { return Ok(puzzle) };
        if puzzle.rules.answer.iter().any(Print::draws_a_solution)
            || place.decided.len() > 1
            || !puzzle.rules.written.has_verb
        {
            return Ok(puzzle);
        }
        // The solutions are those of the first query, which is written as a call on them.
        let pool = match puzzle.rules.queries.first().map(|query| (query.plain().map(|plain| plain.0), query)) {
            Some((Some(sense), query)) if query.plain_gain().is_some() => {
                format!("arg{}(solutions, total)", if sense.sign() > 0 { "max" } else { "min" })
            }
            Some((None, query)) if query.stages.is_empty() => "argmax(solutions, 0)".into(),
            _ => return Ok(puzzle),
        };
        puzzle.with(&[&format!("answer={{grid({pool}, pick)}}")]).or(Ok(puzzle))
    }

    /// The boards of `input`, and what the reader has to say.
    pub fn boards(&self, puzzle: &Puzzle, input: &[u8]) -> Result<(Vec<Board>, Vec<String>)> {
        limits::within(input.len(), limits::INPUT_BYTES, "bytes of input")?;
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let (sheet, range) = (given(&self.sheet), given(&self.range).map(|range| range.parse()).transpose()?);
        puzzle.read(
            &self.name,
            input,
            &Reading { sheet, range, cases: self.cases, walls: self.walls.clone(), ..Reading::default() },
        )
    }

    pub fn board(&self, puzzle: &Puzzle, input: &[u8]) -> Result<Board> {
        Board::only(self.boards(puzzle, input)?.0, "the input")
    }
}
