//! The results in a file, of whichever sort.

use gridproof_models::error::{Error, ErrorKind, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::survey::Survey;
use super::verdict::Verdict;
use super::{FORMAT, Saved};
use crate::outcome::Outcome;
use crate::puzzle::Board;

/// What `solve --json` prints for one board.
pub(crate) enum Record {
    One(Box<Saved>),
    Survey(Box<Survey>),
}

impl Record {
    /// The outcome that was saved, once the referee has passed it.
    pub fn restore(self, board: &Board) -> Result<Outcome> {
        let Self::One(saved) = self else {
            return Err(Error::input("the result of --all or --forced is no one outcome"));
        };
        let (claim, verdict) = saved.verify(&board.game())?;
        Ok(Outcome { board: board.clone(), report: gridproof_engine::Report::of(claim, verdict.status) })
    }

    /// What the referee makes of it, where each answer begins with `prefix`.
    pub fn verify(self, board: &Board, prefix: &str) -> Result<Verdict> {
        match self {
            Self::One(saved) => saved.unprefixed(prefix).verify(&board.game()).map(|judged| judged.1),
            Self::Survey(survey) => survey.verify(board, prefix),
        }
        // To the reader of a result, a proof that cannot be followed is none.
        .map_err(|error| {
            if error.kind() == ErrorKind::Unsupported {
                Error::new(ErrorKind::Rejected, error.message())
            } else {
                error
            }
        })
    }
}

/// The results in `text`, the contents of `file`.
pub(crate) fn parse(file: &str, text: &str) -> Result<Vec<Record>> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
        solutions: Option<IgnoredAny>,
    }
    let malformed = |error: serde_json::Error| {
        Error::input(format!("{file} is not a saved result: {error}")).help("`gridproof solve --json` writes one")
    };
    let result = |object: serde_json::Result<&RawValue>| {
        let object = object.map_err(malformed)?.get();
        match serde_json::from_str(object).map_err(malformed)? {
            Versioned { format: FORMAT, solutions: None } => {
                serde_json::from_str(object).map(Record::One).map_err(malformed)
            }
            Versioned { format: FORMAT, .. } => serde_json::from_str(object).map(Record::Survey).map_err(malformed),
            Versioned { format: other, .. } => {
                Err(Error::input(format!("{file} is in format {other}, and this gridproof reads format {FORMAT}")))
            }
        }
    };
    serde_json::Deserializer::from_str(text).into_iter().map(result).collect()
}
