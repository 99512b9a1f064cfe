//! The library's way to and from saved results.

use std::time::Duration;

use gridproof_models::error::{Error, Result};
use gridproof_models::outcome::Status;

use crate::outcome::Outcome;
use crate::puzzle::Board;
use crate::saved::{self, Saved};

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
        match <[_; 1]>::try_from(saved::parse("result", json)?) {
            Ok([saved]) => saved.verify(self, "").map(|verdict| verdict.status),
            Err(results) => Err(Error::input(format!("the text holds {} results; expected one", results.len()))),
        }
    }
}
