//! Why rules cannot be brought into some special form.

use crate::clock::Expired;
use crate::error::{Error, ErrorKind};
use crate::expr::{Cause, Fault};

/// Why rules cannot be brought into a form.
#[derive(Debug)]
pub enum Obstacle {
    /// They do not have it, for this reason. A more general method may do, and is the one to report their errors.
    Form(&'static str),
    /// Another query comes first, or the time is up.
    Fault(Fault),
    /// The time is up.
    Error(Error),
}

impl Obstacle {
    /// A rule may have no value at some solution.
    pub const NO_VALUE: Self = Self::Form("a rule may have no value");
    /// The arithmetic would not fit in a machine word.
    pub const TOO_GREAT: Self = Self::Form("the numbers are too great");
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        let is_pressing = matches!(fault.cause(), Cause::Unanswered(_) | Cause::Endless(_) | Cause::Expired(_));
        if is_pressing { Self::Fault(fault) } else { Self::NO_VALUE }
    }
}

impl From<Expired> for Obstacle {
    fn from(expired: Expired) -> Self {
        Self::Fault(expired.into())
    }
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Limit => Self::Error(error),
            ErrorKind::TooLarge => Self::Form("the model would be too large"),
            _ => Self::NO_VALUE,
        }
    }
}
