//! Running somebody's program on one input, and leaving nothing of it behind.

use std::fs;
use std::io::{Read, Write};
use std::path::{self, Path};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use gridproof_engine::Options;
use gridproof_models::clock::Clock;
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

/// What a program may take.
#[derive(Clone, Debug)]
pub(crate) struct Allowance {
    pub time: Duration,
    /// Bytes.
    pub memory: Option<u64>,
    /// It runs out if gridproof is told to stop.
    pub interrupt: Clock,
}

impl Allowance {
    /// So much time, unless `options` are interrupted.
    pub fn of(time: Duration, options: &Options) -> Self {
        Self { time, memory: None, interrupt: options.clone().time_limit(Duration::MAX).clock() }
    }
}

/// Runs `command` in a fresh folder, where `input` is in the first of the `files`, and its output in the second.
pub(crate) fn run_on_files(command: &[String], files: [&str; 2], input: &str, allowance: &Allowance) -> Result<Ran> {
    let folder = tempfile::tempdir().map_err(|error| files::failed("make", "a folder for the program", &error))?;
    let [given, made] = files.map(|name| folder.path().join(name));
    fs::write(&given, input).map_err(|error| files::failed("write", given.display(), &error))?;
    // What the command names from here must be found from there. A bare program is looked for on the path, as ever.
    let found = |(place, word): (usize, &String)| {
        let is_local = Path::new(word).is_file()
            && !files.contains(&word.as_str())
            && (place > 0 || word.contains(path::is_separator));
        path::absolute(word).ok().filter(|_| is_local).map_or_else(|| word.clone(), |path| path.display().to_string())
    };
    let ran = run(&Vec::from_iter(command.iter().enumerate().map(found)), Some(folder.path()), "", allowance)?;
    let ending = match ran.ending {
        Ending::Printed(_) if made.metadata().is_ok_and(|file| file.len() > MOST_OUTPUT as u64) => Ending::Flooded,
        Ending::Printed(_) => match fs::read(made) {
            Ok(bytes) => Ending::Printed(String::from_utf8_lossy(&bytes).into_owned()),
            Err(error) => Ending::Crashed(format!("it left no {}: {error}", files[1])),
        },
        ending => ending,
    };
    Ok(Ran { ending, ..ran })
}

/// Runs `command`, without a shell, with `input` on its standard input. When this returns, or on Ctrl-C, the program
/// and every process in its group have been killed. The only error is that it cannot start.
pub(crate) fn run(command: &[String], folder: Option<&Path>, input: &str, allowance: &Allowance) -> Result<Ran> {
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
    let (status, is_swollen) = loop {
        let is_swollen = allowance.memory.is_some_and(|most| peak_memory(child.id()) > most);
        let (status, is_late) = (
            child.try_wait().ok().flatten(),
            start.elapsed() >= allowance.time || allowance.interrupt.check().is_err(),
        );
        if attended.is_err() || status.is_some() || is_swollen || is_late || receiver.try_iter().any(&mut keep) {
            break (status, is_swollen);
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
        _ if allowance.interrupt.check().is_err() => Ending::Interrupted,
        _ if is_swollen => Ending::Swollen,
        _ if output.len() > MOST_OUTPUT => Ending::Flooded,
        None => Ending::TimedOut,
        Some(status) if status.success() => Ending::Printed(String::from_utf8_lossy(&output).into_owned()),
        Some(status) => Ending::Crashed(crash(status, &errors)),
    };
    Ok(Ran { ending, time })
}

/// The most bytes that a process has held at once, added to those of its living descendants. Only Linux tells.
///
/// The figure that comes with a process's exit status will not do: it starts at that of the process that spawned it.
fn peak_memory(process: u32) -> u64 {
    let read = |file: &str| fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let (status, children) = (read("status"), read(&format!("task/{process}/children")));
    let own =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
    own.unwrap_or(0) * 1024 + children.split_whitespace().flat_map(str::parse).map(peak_memory).sum::<u64>()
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
