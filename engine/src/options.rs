//! What a caller can choose: the back end, and the limits.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use gridproof_models::clock::{Clock, Expired};
use gridproof_models::error::{Error, quoted};
use gridproof_models::limits;

/// A way to solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The best algorithm that the puzzle's structure admits: petgraph's on a small graph, and a tuned kernel on a
    /// large one.
    #[default]
    Auto,
    /// The generic model and petgraph's own algorithms.
    Petgraph,
    /// Integer linear programming.
    Ilp,
    /// A SAT solver, for placements.
    Sat,
    /// The rules played literally, on tiny boards.
    Brute,
    /// The tuned kernels, however small the graph.
    Kernel,
}

impl Backend {
    /// Every back end.
    pub const ALL: &[Self] = &[Self::Auto, Self::Petgraph, Self::Ilp, Self::Sat, Self::Brute, Self::Kernel];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Petgraph => "petgraph",
            Self::Ilp => "ilp",
            Self::Sat => "sat",
            Self::Brute => "brute",
            Self::Kernel => "kernel",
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
#[non_exhaustive]
pub struct Progress {
    /// The best value so far, or for a count the number found.
    pub best: Option<i64>,
    /// A value that no solution beats.
    pub bound: Option<i64>,
}

/// A way to stop a search from another thread. Its clones stop the same searches.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops, within moments, all work whose [options](Options::cancel) have this handle.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// How to solve. Start from [`Options::default`].
#[derive(Clone)]
pub struct Options {
    pub(crate) backend: Backend,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) state_limit: usize,
    expects_rival: bool,
    expects_more: bool,
    proves: bool,
    interrupt: Option<Arc<AtomicBool>>,
    progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            backend: Backend::Auto,
            time_limit: None,
            state_limit: limits::STATES,
            expects_rival: false,
            expects_more: false,
            proves: true,
            interrupt: None,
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

    /// Stops after `limit`, whether lowering, searching or refereeing.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Stops searching after this many states.
    pub fn state_limit(self, state_limit: usize) -> Self {
        Self { state_limit, ..self }
    }

    /// Stops searching once `flag` is set.
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    /// Stops searching once `handle` is cancelled, as at a time limit.
    pub fn cancel(self, handle: &Cancel) -> Self {
        self.interrupt(handle.0.clone())
    }

    /// Whether to prove what a general search finds, as is the default. Without that, it is only
    /// [solved](gridproof_models::outcome::Status::Solved).
    pub fn proving(self, proves: bool) -> Self {
        Self { proves, ..self }
    }

    /// Says that a second solution will be asked for, so that a solver may look for it while it is warm.
    #[doc(hidden)]
    pub fn expecting_rival(self, expects_rival: bool) -> Self {
        Self { expects_rival, ..self }
    }

    /// Says that more will be asked of the solutions, so that a proof must leave time for that.
    pub(crate) fn expecting_more(self) -> Self {
        Self { expects_more: true, ..self }
    }

    /// Starts the clock that these options set.
    #[doc(hidden)]
    pub fn clock(&self) -> Clock {
        Clock::start(self.time_limit, self.interrupt.clone())
    }

    /// Tells `report` now and then where a long search stands.
    pub fn progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }
}

/// The limits of a search that has begun.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    options: Options,
    pub clock: Clock,
    meter: Option<Arc<Meter>>,
}

/// A count of work, and a limit on it. Unlike time, it runs out at the same point of a search on every machine.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    used: AtomicU64,
    limit: AtomicU64,
}

impl Meter {
    /// What a search does between two [checks](Budget::check) of its budget. A unit is very roughly a microsecond.
    const STRETCH: u64 = 200;

    /// Books `work`, and returns all that has been booked.
    pub fn spend(&self, work: u64) -> u64 {
        self.used.fetch_add(work, Ordering::Relaxed) + work
    }

    /// Lets searches do so much more `work`.
    pub fn allow(&self, work: u64) {
        self.limit.store(self.spend(0) + work, Ordering::Relaxed);
    }

    fn check(&self) -> Result<(), Spent> {
        let is_within = self.spend(Self::STRETCH) <= self.limit.load(Ordering::Relaxed);
        if is_within { Ok(()) } else { Err(Spent("the search was too hard".into())) }
    }
}

/// A search ran out of its budget, for this reason.
#[derive(Clone, Debug)]
pub(crate) struct Spent(pub String);

impl From<Spent> for Error {
    fn from(spent: Spent) -> Self {
        Self::new(gridproof_models::error::ErrorKind::Limit, spent.0)
    }
}

impl From<Expired> for Spent {
    fn from(expired: Expired) -> Self {
        Self(expired.to_string())
    }
}

impl Budget {
    pub fn start(options: &Options) -> Self {
        Self::on(options.clock(), options)
    }

    /// The limits of `options`, but with a clock that is already running.
    pub fn on(clock: Clock, options: &Options) -> Self {
        Self { options: options.clone(), clock, meter: None }
    }

    /// The same limits, and that of `meter`.
    pub fn metered(&self, meter: Arc<Meter>) -> Self {
        Self { meter: Some(meter), ..self.clone() }
    }

    /// Whether petgraph's algorithm is to solve a graph of `size`, which takes it a few milliseconds up to `small`.
    pub fn wants_petgraph(&self, size: usize, small: usize) -> bool {
        self.backend() == Backend::Petgraph || self.backend() == Backend::Auto && size <= small
    }

    pub fn expects_rival(&self) -> bool {
        self.options.expects_rival
    }

    pub fn expects_more(&self) -> bool {
        self.options.expects_more || self.expects_rival()
    }

    /// Whether searches are to be proved. The ILP on its own is a cross-check, and shares nothing with the prover.
    pub fn proves(&self) -> bool {
        self.options.proves && self.backend() != Backend::Ilp
    }

    pub fn state_limit(&self) -> usize {
        self.options.state_limit
    }

    pub fn backend(&self) -> Backend {
        self.options.backend
    }

    /// The same limits, for another back end.
    pub fn with(&self, backend: Backend) -> Self {
        Self { options: self.options.clone().backend(backend), ..self.clone() }
    }

    /// The options for another search, which must end when this one does.
    pub fn what_is_left(&self) -> Options {
        Options { time_limit: self.clock.remaining(), ..self.options.clone() }
    }

    /// The same limits, but for at most so many states.
    pub fn within(&self, states: usize) -> Self {
        Self { options: self.options.clone().state_limit(states.min(self.state_limit())), ..self.clone() }
    }

    /// The same limits, but for at most so much more `time`.
    pub fn for_at_most(self, time: Duration) -> Self {
        let time = self.clock.remaining().map_or(time, |left| left.min(time));
        Self { clock: Clock::start(Some(time), self.options.interrupt.clone()), ..self }
    }

    /// Whether two thirds of the time limit are gone.
    pub fn is_late(&self) -> bool {
        self.options.time_limit.zip(self.clock.remaining()).is_some_and(|(limit, left)| left < limit / 3)
    }

    /// The most edges to write out. An edge takes several times the memory in petgraph, and is a variable in the ILP.
    pub fn most_edges(&self) -> usize {
        match self.backend() {
            Backend::Petgraph => limits::EDGES / 4,
            Backend::Ilp => limits::VARIABLES,
            _ => limits::EDGES,
        }
    }

    pub fn check(&self) -> Result<(), Spent> {
        self.clock.check()?;
        self.meter.as_deref().map_or(Ok(()), Meter::check)
    }

    /// Books `work`, in cells read, and now and then looks at the clock.
    #[inline]
    pub fn tick(&self, work: usize) -> Result<(), Spent> {
        Ok(self.clock.tick(work)?)
    }

    #[inline]
    pub fn hold(&self, states: usize) -> Result<(), Spent> {
        let limit = self.options.state_limit;
        if states <= limit { Ok(()) } else { Err(Spent(format!("the state limit of {limit} was reached"))) }
    }

    /// Holds the evidence of earlier findings to the state limit, or to the default one if that is more.
    pub fn hold_evidence(&self, labels: usize) -> Result<(), Spent> {
        const LABELS_A_STATE: usize = 16;
        let states = labels / LABELS_A_STATE;
        let explain = |Spent(reason)| Spent(format!("{reason} by the proofs of all the queries together"));
        if states <= limits::STATES { Ok(()) } else { self.hold(states).map_err(explain) }
    }

    pub fn report(&self, best: Option<i64>, bound: Option<i64>) {
        if let Some(report) = &self.options.progress {
            report(Progress { best, bound });
        }
    }
}
