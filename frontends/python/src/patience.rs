//! Long work that leaves Python free to run, and to be interrupted.

use std::sync::mpsc::{self, RecvTimeoutError};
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

/// Does `work` on a thread of its own, with options that Ctrl-C cancels. Python handles signals only on its main
/// thread, and only while that holds the GIL.
pub fn patiently<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (cancel, (sender, mut receiver)) = (Cancel::default(), mpsc::channel());
    let options = Options::default().cancel(&cancel);
    std::thread::Builder::new().stack_size(8 << 20).spawn(move || _ = sender.send(work(options)))?;
    loop {
        let news;
        (news, receiver) = py.detach(move || (receiver.recv_timeout(GLANCE), receiver));
        match (news, py.check_signals()) {
            (news, Err(signal)) => {
                cancel.cancel();
                py.detach(move || _ = news.or_else(|_| receiver.recv_timeout(GRACE)));
                return Err(signal);
            }
            (Ok(result), _) => return result.map_err(raised),
            (Err(RecvTimeoutError::Disconnected), _) => return Err(PyRuntimeError::new_err("gridproof has panicked")),
            (Err(RecvTimeoutError::Timeout), _) => {}
        }
    }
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
