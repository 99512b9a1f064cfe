//! Running somebody's program on one input, and leaving nothing of it behind.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use gridproof_models::error::{Error, Result, quoted};

use super::ending::Ending;
use crate::{files, signals};

/// Bytes of standard output past which a program is stopped.
pub(crate) const MOST_OUTPUT: usize = 64 << 20;
/// Bytes of standard error that are kept, from its end.
const TAIL: usize = 2000;
/// How often a running program is looked at, and so how exactly it is timed.
const POLL: Duration = Duration::from_micros(500);
/// How long a pipe may stay open after the kill. Only a process that has left the group can hold it.
const GRACE: Duration = Duration::from_secs(2);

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
    signals::kill(&mut child);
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
    let (program, arguments) = command.split_first().ok_or_else(|| Error::input("the command is empty"))?;
    let mut builder = Command::new(program);
    builder.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(folder) = folder.filter(|folder| !folder.as_os_str().is_empty()) {
        builder.current_dir(folder);
    }
    signals::spawn(&mut builder).map_err(|error| {
        files::failed("start", quoted(program), &error)
            .help("no shell reads the command: give the program and each argument as a word, as in `python3 main.py`")
    })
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
