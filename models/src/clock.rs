//! When to stop: a time limit, and a flag that another thread may raise.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The standard library's, except in a browser, where that has no time to tell.
pub use web_time::Instant;

use crate::error::{Error, ErrorKind};

/// The limits on a piece of work that has begun. Every loop that may run long looks at one.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// When the time is up, and how much there was.
    deadline: Option<(Instant, Duration)>,
    interrupt: Option<Arc<AtomicBool>>,
}

/// Why work must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expired {
    /// The flag was raised.
    Interrupted,
    /// This much time has passed.
    After(Duration),
}

/// How much work passes between two looks at the time. A unit is about one cell read.
const GLANCE: usize = 1 << 12;

thread_local! {
    static WORK: Cell<usize> = const { Cell::new(0) };
}

impl Clock {
    /// A clock that never runs out.
    pub const NEVER: &Self = &Self { deadline: None, interrupt: None };

    /// Starts a clock that runs out after `limit`, or once `interrupt` is set.
    pub fn start(limit: Option<Duration>, interrupt: Option<Arc<AtomicBool>>) -> Self {
        Self { deadline: limit.and_then(|limit| Some((Instant::now().checked_add(limit)?, limit))), interrupt }
    }

    /// A moment more, in which to check and show what was found before another clock ran out.
    pub fn grace() -> Self {
        Self::start(Some(Duration::from_millis(400)), None)
    }

    /// The time that is left, if there is a limit.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|(deadline, _)| deadline.saturating_duration_since(Instant::now()))
    }

    /// Looks at the time and the flag.
    pub fn check(&self) -> Result<(), Expired> {
        if self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Expired::Interrupted);
        }
        match self.deadline {
            Some((deadline, limit)) if deadline <= Instant::now() => Err(Expired::After(limit)),
            _ => Ok(()),
        }
    }

    /// Books `work`, and now and then [checks](Self::check). Cheap enough for an inner loop.
    #[inline]
    pub fn tick(&self, work: usize) -> Result<(), Expired> {
        let done = WORK.get().saturating_add(work);
        if done < GLANCE {
            WORK.set(done);
            return Ok(());
        }
        // A clock that has run out says so at every tick, since a caller may pass over one failure.
        self.check().inspect(|()| WORK.set(0))
    }
}

impl fmt::Display for Expired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => f.write_str("the search was interrupted"),
            Self::After(limit) => write!(f, "the time limit of {} s was reached", limit.as_secs_f64()),
        }
    }
}

impl From<Expired> for Error {
    fn from(expired: Expired) -> Self {
        Self::new(ErrorKind::Limit, expired.to_string())
    }
}
