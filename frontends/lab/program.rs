//! Running somebody's program on one input, and leaving nothing of it behind.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use gridproof_models::error::{Error, Result, quoted};

use crate::files;

/// Bytes of standard output past which a program is stopped.
pub(crate) const MOST_OUTPUT: usize = 64 << 20;
/// Bytes of standard error that are kept, from its end.
const TAIL: usize = 2000;
/// How often a running program is looked at, and so how exactly it is timed.
const POLL: Duration = Duration::from_micros(500);
/// How long a pipe may stay open after the kill. Only a process that has left the group can hold it.
const GRACE: Duration = Duration::from_secs(2);

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It exited with 0, and this is its standard output.
    Printed(String),
    /// It ended in another way: how, and on further lines the tail of its standard error.
    Crashed(String),
    TimedOut,
    /// It printed more than [`MOST_OUTPUT`].
    Flooded,
}

/// One run of a program.
#[derive(Clone, Debug)]
pub(crate) struct Ran {
    pub ending: Ending,
    /// From its start to its end, by the wall clock.
    pub time: Duration,
}

enum Pipe {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

/// Runs `command`, without a shell, with `input` on its standard input. When this returns, or on Ctrl-C, the program
/// and every process in its group have been killed. The only error is that it cannot start.
pub(crate) fn run(command: &[String], folder: Option<&Path>, input: &str, limit: Duration) -> Result<Ran> {
    let mut child = spawn(command, folder)?;
    let start = Instant::now();
    let (sender, receiver) = mpsc::channel();
    let attended = attend(&mut child, input.to_owned(), sender);
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    // Keeps what a pipe held, and says whether that is a flood.
    let mut keep = |pipe| {
        match pipe {
            Pipe::Output(bytes) => output.extend(bytes),
            Pipe::Errors(bytes) => errors = bytes,
        }
        output.len() > MOST_OUTPUT
    };
    let status = loop {
        let status = child.try_wait().ok().flatten();
        if attended.is_err() || status.is_some() || start.elapsed() >= limit || receiver.try_iter().any(&mut keep) {
            break status;
        }
        thread::sleep(POLL);
    };
    let time = start.elapsed();
    kill_group(child.id());
    let _ = child.kill();
    running().retain(|&id| id != child.id());
    let _ = child.wait();
    attended.map_err(|error| files::failed("start", "a thread for the program's pipes", &error))?;
    while let Ok(pipe) = receiver.recv_timeout(GRACE) {
        keep(pipe);
    }
    let ending = match status {
        _ if output.len() > MOST_OUTPUT => Ending::Flooded,
        None => Ending::TimedOut,
        Some(status) if status.success() => Ending::Printed(String::from_utf8_lossy(&output).into_owned()),
        Some(status) => Ending::Crashed(crash(status, &errors)),
    };
    Ok(Ran { ending, time })
}

/// The programs that are running now.
fn running() -> MutexGuard<'static, Vec<u32>> {
    static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps the files that `command` names from being overwritten, when it runs in `folder`.
pub(crate) fn protect(command: &[String], folder: &Path) {
    // A file may also stand in an option, `--rules=a.txt`, or in a command for a shell, `python3 a.py`.
    let inner: Vec<String> = command.iter().filter_map(|word| shlex::split(word)).flatten().collect();
    for word in command.iter().chain(&inner) {
        files::protect(&folder.join(word));
        word.split_once('=').into_iter().for_each(|(_, value)| files::protect(&folder.join(value)));
    }
    command.iter().take(1).flat_map(which::which).for_each(|program| files::protect(&program));
}

fn spawn(command: &[String], folder: Option<&Path>) -> Result<Child> {
    static WATCH: Once = Once::new();
    WATCH.call_once(pass_on_signals);
    let (program, arguments) = command.split_first().ok_or_else(|| Error::input("the command is empty"))?;
    let mut builder = Command::new(program);
    builder.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(folder) = folder.filter(|folder| !folder.as_os_str().is_empty()) {
        builder.current_dir(folder);
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut builder, 0);
    let mut running = running();
    let child = builder.spawn().map_err(|error| {
        files::failed("start", quoted(program), &error)
            .help("no shell reads the command: give the program and each argument as a word, as in `python3 main.py`")
    })?;
    running.push(child.id());
    Ok(child)
}

/// Gives each pipe a thread, so that no order of reading and writing can block the program or its caller.
fn attend(child: &mut Child, input: String, sender: Sender<Pipe>) -> std::io::Result<()> {
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (Some(mut stdin), Some(mut stdout), Some(mut stderr)) = pipes else { return Ok(()) };
    // A program is free not to read its input.
    thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    let output = sender.clone();
    thread::Builder::new().spawn(move || {
        let (mut chunk, mut total) = ([0; 1 << 16], 0);
        while let Ok(count @ 1..) = stdout.read(&mut chunk) {
            total += count;
            if output.send(Pipe::Output(chunk[..count].to_vec())).is_err() || total > MOST_OUTPUT {
                break;
            }
        }
    })?;
    thread::Builder::new().spawn(move || {
        let (mut chunk, mut tail) = ([0; 1 << 13], Vec::new());
        while let Ok(count @ 1..) = stderr.read(&mut chunk) {
            tail.extend(&chunk[..count]);
            tail.drain(..tail.len().saturating_sub(TAIL));
        }
        let _ = sender.send(Pipe::Errors(tail));
    })?;
    Ok(())
}

fn crash(status: ExitStatus, errors: &[u8]) -> String {
    const LINES: usize = 8;
    let errors = String::from_utf8_lossy(errors);
    let lines: Vec<&str> = errors.trim_end().lines().collect();
    let how = status.code().map_or_else(|| status.to_string(), |code| format!("exit status {code}"));
    lines[lines.len().saturating_sub(LINES)..].iter().fold(how, |text, line| text + "\n" + line)
}

/// A program in a group of its own does not hear the signals that end gridproof, and would outlive it.
#[cfg(unix)]
fn pass_on_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    // Under `nohup` there is no terminal, and a hang-up must stay ignored.
    let hang_up = std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(SIGHUP);
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up)) else {
        return;
    };
    // If no thread can start, nor can those of the program's pipes, and that is reported.
    let _ = thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        // The lock is held to the end, so that nothing else starts.
        let running = running();
        running.iter().copied().for_each(kill_group);
        std::process::exit(128 + signal);
    });
}

/// Without process groups, a program hears Ctrl-C itself.
#[cfg(not(unix))]
fn pass_on_signals() {}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // This fails only if the group is already empty.
    let _ = Pid::from_raw(leader as i32).map(|group| kill_process_group(group, Signal::KILL));
}

/// Without process groups, only the program itself is killed.
#[cfg(not(unix))]
fn kill_group(_: u32) {}
