//! The library's way to and from saved results.

use std::time::Duration;

use gridproof_models::error::{Error, Result};
use gridproof_models::outcome::Status;

use crate::outcome::Outcome;
use crate::puzzle::Board;
use crate::saved::{self, Record, Saved};

impl Outcome {
    /// The whole result, with its solutions and certificates, as `--json` prints it.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&Saved::of(self, Duration::ZERO)).expect("a result has only text for keys")
    }
}

impl Board {
    /// Puts a saved result before the referee, and returns its status. The answer must have no prefix of a case.
    ///
    /// # Errors
    /// [`Rejected`](crate::ErrorKind::Rejected) if the result does not stand, and [`Input`](crate::ErrorKind::Input)
    /// if it is no result at all.
    pub fn verify(&self, json: &str) -> Result<Status> {
        only(json)?.verify(self, "").map(|verdict| verdict.status)
    }

    /// The outcome that was saved as `json`, once the referee has passed it. It does not know which algorithms ran.
    ///
    /// # Errors
    /// As for [`verify`](Self::verify).
    pub fn restore(&self, json: &str) -> Result<Outcome> {
        only(json)?.restore(self)
    }
}

fn only(json: &str) -> Result<Record> {
    let several = |results: Vec<_>| Error::input(format!("the text holds {} results; expected one", results.len()));
    <[_; 1]>::try_from(saved::parse("result", json)?).map(|[record]| record).map_err(several)
}
