//! What a caller can choose: the back end, and the limits.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gridproof_models::error::{Error, quoted};
use gridproof_models::limits;

/// A way to solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The fastest algorithm that the puzzle's structure admits.
    #[default]
    Auto,
    /// The generic model and petgraph's stock algorithms.
    Petgraph,
    /// Integer linear programming.
    Ilp,
    /// A SAT solver, for placements.
    Sat,
    /// The rules played literally, on tiny boards.
    Brute,
}

impl Backend {
    /// Every back end.
    pub const ALL: &[Self] = &[Self::Auto, Self::Petgraph, Self::Ilp, Self::Sat, Self::Brute];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Petgraph => "petgraph",
            Self::Ilp => "ilp",
            Self::Sat => "sat",
            Self::Brute => "brute",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let names = Self::ALL.iter().map(|backend| backend.name());
        let unknown = || Error::input(format!("{} is not a back end", quoted(name))).suggest(name, names);
        Self::ALL.iter().copied().find(|backend| backend.name() == name).ok_or_else(unknown)
    }
}

/// Where a long search stands.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The best value so far, or for a count the number found.
    pub best: Option<i64>,
    /// A value that no solution beats.
    pub bound: Option<i64>,
}

/// How to solve. Start from [`Options::default`].
#[derive(Clone)]
pub struct Options {
    pub(crate) backend: Backend,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) state_limit: usize,
    interrupt: Arc<AtomicBool>,
    progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            backend: Backend::Auto,
            time_limit: None,
            state_limit: limits::STATES,
            interrupt: Arc::default(),
            progress: None,
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = f.debug_struct("Options");
        options
            .field("backend", &self.backend)
            .field("time_limit", &self.time_limit)
            .field("state_limit", &self.state_limit);
        options.finish_non_exhaustive()
    }
}

impl Options {
    /// Solves with `backend`.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Stops searching after `limit`.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Stops searching after this many states.
    pub fn state_limit(self, state_limit: usize) -> Self {
        Self { state_limit, ..self }
    }

    /// Stops searching once `flag` is set.
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: flag, ..self }
    }

    #[doc(hidden)]
    pub fn progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }
}

/// The limits of a search that has begun.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    options: Options,
    deadline: Option<Instant>,
}

/// A search ran out of its budget, for this reason.
#[derive(Clone, Debug)]
pub(crate) struct Spent(pub String);

impl From<Spent> for Error {
    fn from(spent: Spent) -> Self {
        Self::new(gridproof_models::error::ErrorKind::Limit, spent.0)
    }
}

impl Budget {
    pub fn start(options: &Options) -> Self {
        Self {
            options: options.clone(),
            deadline: options.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
        }
    }

    pub fn backend(&self) -> Backend {
        self.options.backend
    }

    /// The same limits, for another back end.
    pub fn with(&self, backend: Backend) -> Self {
        Self { options: self.options.clone().backend(backend), deadline: self.deadline }
    }

    /// The most edges to write out. An edge takes several times the memory in petgraph, and is a variable in the ILP.
    pub fn most_edges(&self) -> usize {
        match self.backend() {
            Backend::Petgraph => limits::EDGES / 4,
            Backend::Ilp => limits::VARIABLES,
            _ => limits::EDGES,
        }
    }

    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn check(&self) -> Result<(), Spent> {
        if self.options.interrupt.load(Ordering::Relaxed) {
            return Err(Spent("the search was interrupted".into()));
        }
        match (self.remaining(), self.options.time_limit) {
            (Some(Duration::ZERO), Some(limit)) => {
                Err(Spent(format!("the time limit of {} s was reached", limit.as_secs_f64())))
            }
            _ => Ok(()),
        }
    }

    /// Looks at the clock once in so many turns of a loop: few, as one turn may read the whole board.
    #[inline]
    pub fn tick(&self, turn: usize) -> Result<(), Spent> {
        if turn.is_multiple_of(32) { self.check() } else { Ok(()) }
    }

    #[inline]
    pub fn hold(&self, states: usize) -> Result<(), Spent> {
        let limit = self.options.state_limit;
        if states <= limit { Ok(()) } else { Err(Spent(format!("the state limit of {limit} was reached"))) }
    }

    pub fn report(&self, best: Option<i64>, bound: Option<i64>) {
        if let Some(report) = &self.options.progress {
            report(Progress { best, bound });
        }
    }
}
