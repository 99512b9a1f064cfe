//! Long work that leaves Python free to run, and to be interrupted.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use gridproof::{Cancel, Error, Options};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How often Python's signals are looked at, and how long cancelled work is waited for.
const GLANCE: Duration = Duration::from_millis(20);
const GRACE: Duration = Duration::from_secs(2);

/// The exception of `gridproof.errors` for this error.
pub fn raised(error: Error) -> PyErr {
    Python::attach(|py| {
        let made = py
            .import("gridproof.errors")
            .and_then(|errors| errors.call_method1("of", (format!("{:?}", error.kind()), error.to_string())));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// Something to be done in Python. An exception ends the work that asked for it.
type Errand = Box<dyn FnOnce(Python, &Cancel) -> PyResult<()> + Send>;

/// The Python thread that waits for some work.
#[derive(Clone)]
pub struct Caller(Sender<Errand>);

impl Caller {
    /// What `errand` gives on that thread; `None` if the work has been cancelled.
    pub fn ask<T: Send + 'static>(&self, errand: impl FnOnce(Python) -> PyResult<T> + Send + 'static) -> Option<T> {
        let (reply, replies) = mpsc::channel();
        // The work must know that it is cancelled by the time it misses the reply.
        let errand = move |py: Python, cancel: &Cancel| {
            errand(py).inspect_err(|_| cancel.cancel()).map(|value| _ = reply.send(value))
        };
        self.0.send(Box::new(errand)).ok()?;
        replies.recv().ok()
    }
}

/// Does `work` on a thread of its own, with options that Ctrl-C cancels. Python handles signals only on its main
/// thread, and only while that holds the GIL.
pub fn patiently<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    attentively(py, |options, _| work(options))
}

/// The same, while this thread does what the work asks of its [`Caller`].
pub fn attentively<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(Options, &Caller) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (cancel, (sender, mut errands)) = (Cancel::default(), mpsc::channel::<Errand>());
    let options = Options::default().cancel(&cancel);
    let worker = std::thread::Builder::new().stack_size(8 << 20).spawn(move || work(options, &Caller(sender)))?;
    loop {
        let news;
        (news, errands) = py.detach(move || (errands.recv_timeout(GLANCE), errands));
        let done = match news {
            Ok(errand) => errand(py, &cancel),
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        if let Err(interruption) = done.and_then(|()| py.check_signals()) {
            cancel.cancel();
            py.detach(move || while errands.recv_timeout(GRACE).is_ok() {});
            return Err(interruption);
        }
    }
    py.detach(|| worker.join()).map_err(|_| PyRuntimeError::new_err("gridproof has panicked"))?.map_err(raised)
}

/// The options, as Python gives them and has checked them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Limits {
    backend: String,
    time_limit: Option<f64>,
    state_limit: Option<usize>,
    proof: bool,
}

impl Limits {
    pub fn on(self, options: Options) -> Result<Options, Error> {
        let options = self
            .time_limit
            .into_iter()
            .flat_map(Duration::try_from_secs_f64)
            .fold(options.backend(self.backend.parse()?).proving(self.proof), Options::time_limit);
        Ok(self.state_limit.into_iter().fold(options, Options::state_limit))
    }
}
