//! Reading files within a limit, and writing them whole or not at all, and never over one that was read.
//!
//! The path `-` is standard input or standard output.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gridproof_models::error::{Error, ErrorKind, Result};

/// The inputs of this process. They are kept where every read and write passes, so that no command can forget one.
fn inputs() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts `path` as an input, also where it is another program that reads it.
pub(crate) fn protect(path: &Path) {
    inputs().insert(path.to_owned());
}

/// Refuses an `output` that is an input under any name. [`write`] asks too; a command asks before it does long work.
#[cfg(feature = "experiments")]
pub(crate) fn check_output(output: &Path) -> Result<()> {
    use same_file::Handle;
    // Only plain files are opened: a pipe would block, and a device is not overwritten.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(target) = open(output).filter(|_| !is_standard(output)) else { return Ok(()) };
    let is_target = |input: &&PathBuf| {
        if is_standard(input) { Handle::stdin().ok() } else { open(input) }.as_ref() == Some(&target)
    };
    let Some(input) = inputs().iter().find(is_target).cloned() else { return Ok(()) };
    let role = if input == output { "an input".into() } else { format!("the same file as {}", name(&input)) };
    Err(Error::input(format!("{} is {role}, and would be overwritten", output.display())).help("write to another file"))
}

/// Whether `path` stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The error of failing to `act` on `what`.
pub(crate) fn failed(act: &str, what: impl std::fmt::Display, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot {act} {what}: {error}"))
}

/// The bytes of a file.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    protect(path);
    let failed = |error| failed("read", name(path), &error);
    let too_large = || Error::new(ErrorKind::TooLarge, format!("{} is past the limit of {limit} bytes", name(path)));
    let file = if is_standard(path) { standard_input() } else { File::open(path) }.map_err(failed)?;
    // A file's size is known beforehand, even on standard input; a pipe's is 0.
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    #[cfg(not(any(unix, windows)))]
    let handle = Err::<File, _>(io::Error::from(io::ErrorKind::Unsupported));
    handle.map(File::from)
}

/// What to call a file in a message.
pub(crate) fn name(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

/// Writes a file beside `path` and then renames it, so that a full disk or a kill leaves nothing half-written.
#[cfg(feature = "experiments")]
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard(path) {
        return print(|out| out.write_all(bytes));
    }
    check_output(path)?;
    let attempt = || -> io::Result<()> {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = target.metadata().ok();
        // A device or a pipe is written to, not replaced.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return File::options().write(true).open(path)?.write_all(bytes);
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        existing.map_or(Ok(()), |metadata| draft.as_file().set_permissions(metadata.permissions()))?;
        draft.as_file().write_all(bytes)?;
        draft.persist(target).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| failed("write", path.display(), &error))
}

/// Writes to standard output. A reader that has gone away is no error.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(failed("write to", "standard output", &error)),
        _ => Ok(()),
    }
}
