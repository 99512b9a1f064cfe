//! All that the command does about signals: Ctrl-C ends a search, and no process outlives the run that started it.

use std::io;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use signal_hook::consts::SIGINT;
use signal_hook::flag;

static RAISED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Signals this close together are one Ctrl-C: `timeout` and other wrappers send it to the process and to its group.
const ECHO: Duration = Duration::from_millis(250);

/// A flag that the first Ctrl-C raises, which also kills the programs that are running. A second one ends the process.
pub(crate) fn interrupt() -> Arc<AtomicBool> {
    let register = || {
        let [raised, is_impatient] = <[Arc<AtomicBool>; 2]>::default();
        // Without a handler the first one ends it, which is no reason to refuse.
        let _ = flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, is_impatient.clone())
            .and_then(|_| flag::register(SIGINT, raised.clone()));
        // It polls, since signal-hook cannot wait for a signal on Windows.
        let _ = thread::Builder::new().spawn(move || {
            while !is_interrupted() {
                thread::sleep(ECHO);
            }
            thread::sleep(ECHO);
            is_impatient.store(true, Ordering::Relaxed);
        });
        raised
    };
    RAISED.get_or_init(register).clone()
}

/// Whether that flag is raised.
pub(crate) fn is_interrupted() -> bool {
    RAISED.get().is_some_and(|raised| raised.load(Ordering::Relaxed))
}

/// Whether the process is the command's own. A library leaves signals to its host.
static IS_OURS: AtomicBool = AtomicBool::new(false);

pub(crate) fn take_charge() {
    IS_OURS.store(true, Ordering::Relaxed);
}

/// The leaders of the groups that are running now.
fn running() -> MutexGuard<'static, Vec<u32>> {
    static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a program in a process group of its own, which lasts until [`kill`] or a signal that ends gridproof.
/// Where there are no groups, a program hears Ctrl-C itself, and its descendants are not killed.
pub(crate) fn spawn(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    {
        static WATCH: std::sync::Once = std::sync::Once::new();
        if IS_OURS.load(Ordering::Relaxed) {
            WATCH.call_once(pass_on_signals);
        }
        std::os::unix::process::CommandExt::process_group(command, 0);
    }
    let mut running = running();
    command.spawn().inspect(|child| running.push(child.id()))
}

/// Kills a program and its group, and waits for it.
pub(crate) fn kill(child: &mut Child) {
    #[cfg(unix)]
    kill_group(child.id());
    let _ = child.kill();
    running().retain(|&id| id != child.id());
    let _ = child.wait();
}

/// A program in a group of its own does not hear the signals that end gridproof, and would outlive it.
#[cfg(unix)]
fn pass_on_signals() {
    use signal_hook::consts::{SIGHUP, SIGTERM};
    // Under `nohup` there is no terminal, and a hang-up must stay ignored.
    let hang_up = io::IsTerminal::is_terminal(&io::stderr()).then_some(SIGHUP);
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up)) else {
        return;
    };
    // If no thread can start, nor can those of the program's pipes, and that is reported.
    let _ = thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // The lock is held to the end, so that nothing else starts.
            let running = running();
            running.iter().copied().for_each(kill_group);
            if signal != SIGINT || RAISED.get().is_none() {
                std::process::exit(128 + signal);
            }
        }
    });
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // This fails only if the group is already empty.
    let _ = Pid::from_raw(leader as i32).map(|group| kill_process_group(group, Signal::KILL));
}
