//! What a full-screen command must undo when a signal ends it. The handler itself does the
//! undoing, so it works wherever the command is held up.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

const SIGNALS: [libc::c_int; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];

/// The terminal's first settings, and the text that leaves the full screen.
static TERMINAL: OnceLock<(libc::termios, &'static str)> = OnceLock::new();
static TERMINAL_IS_TAKEN: AtomicBool = AtomicBool::new(false);
static EARLIER_HANDLERS: OnceLock<[libc::sighandler_t; 4]> = OnceLock::new();
/// The process group of the grader that this one has started, or 0.
static DELEGATE: AtomicI32 = AtomicI32::new(0);

/// From now on, a signal that ends the grader first restores the terminal and writes `farewell`.
pub fn guard_terminal(farewell: &'static str) {
    // SAFETY: a `termios` is plain numbers, and outlives the call that fills it.
    let mut settings: libc::termios = unsafe { std::mem::zeroed() };
    if unsafe { libc::tcgetattr(libc::STDOUT_FILENO, &mut settings) } == 0 {
        TERMINAL.get_or_init(|| (settings, farewell));
    }
    TERMINAL_IS_TAKEN.store(true, SeqCst);
    // SAFETY: `undo` does only what a signal handler may.
    let catch = |signal| unsafe {
        let earlier = libc::signal(signal, undo as *const () as libc::sighandler_t);
        if earlier == libc::SIG_IGN {
            libc::signal(signal, earlier);
        }
        earlier
    };
    EARLIER_HANDLERS.get_or_init(|| SIGNALS.map(catch));
}

pub fn release_terminal() {
    TERMINAL_IS_TAKEN.store(false, SeqCst);
}

extern "C" fn undo(signal: libc::c_int) {
    end_delegate();
    let place = SIGNALS.iter().position(|&known| known == signal);
    let earlier = EARLIER_HANDLERS.get().zip(place).map(|(all, at)| all[at]);
    // SAFETY: each may be called from a signal handler, and the pointers are to statics.
    unsafe {
        if let Some((settings, text)) = TERMINAL.get().filter(|_| TERMINAL_IS_TAKEN.load(SeqCst)) {
            libc::tcsetattr(libc::STDOUT_FILENO, libc::TCSANOW, settings);
            libc::write(libc::STDOUT_FILENO, text.as_ptr().cast(), text.len());
        }
        libc::signal(signal, earlier.unwrap_or(libc::SIG_DFL));
        libc::raise(signal);
    }
}

/// Starts another grader, one at a time, in a process group of its own.
pub fn start_delegate(command: &mut Command) -> io::Result<Child> {
    let child = command.process_group(0).spawn()?;
    DELEGATE.store(child.id() as i32, SeqCst);
    Ok(child)
}

/// Asks it to end, so that it can end the processes that it has started, and waits for it.
pub fn stop_delegate(child: &mut Child) {
    if matches!(child.try_wait(), Ok(None)) {
        end_delegate();
    }
    DELEGATE.store(0, SeqCst);
    // An error means that it is gone already.
    let _ = child.wait();
}

fn end_delegate() {
    if let group @ 1.. = DELEGATE.swap(0, SeqCst) {
        // SAFETY: takes no pointers, and may be called from a signal handler.
        unsafe { libc::killpg(group, libc::SIGTERM) };
    }
}
