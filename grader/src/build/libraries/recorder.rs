//! The library that code with probes calls. It writes an event for each probe among what the code
//! prints, so that order is kept and a crash loses little. The grader compiles this file for the
//! student's program, and has it as a module for its constants.

use grader_kit::harness::steps;
use std::cell::Cell;
use std::fmt::{self, Debug, Write as _};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// Without this variable, steps are only counted.
pub const SWITCH: &str = "GRADER_RECORD";

/// An event is `START`, its kind, a number, a space, a text and `END`. Neither end is UTF-8.
pub const START: u8 = 0xf8;
pub const END: u8 = 0xf9;
pub const ENTER: u8 = b'e';
pub const LEAVE: u8 = b'l';
pub const UNWIND: u8 = b'u';
pub const STEP: u8 = b's';
pub const VALUE: u8 = b'v';
/// The text is the name of a type that has no `Debug`.
pub const OPAQUE: u8 = b'o';
pub const STALE: u8 = b'?';
pub const UNSET: u8 = b'-';
pub const RESULT: u8 = b'=';
pub const ROW: u8 = b'r';
pub const COLUMN: u8 = b'c';

/// Ends a value that is not whole.
pub const CUT: char = '…';
const MAX_VALUE_BYTES: usize = 400;
/// A 25×25 grid fits.
const MAX_GRID_BYTES: usize = 3_000;
/// Until then each step is sent at once, which keeps it in order with standard error.
const UNBUFFERED_STEPS: usize = 5_000;

static IS_ON: LazyLock<bool> = LazyLock::new(|| std::env::var_os(SWITCH).is_some());
/// One thread is recorded at a time.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static STEPS: Cell<usize> = const { Cell::new(0) };
    /// A `Debug` of the student's has probes too.
    static IS_FORMATTING: Cell<bool> = const { Cell::new(false) };
}

/// A call that is under way. It records nothing unless it is live.
pub struct Frame {
    is_live: bool,
}

pub fn enter(function: usize) -> Frame {
    let is_live = *IS_ON
        && !IS_FORMATTING.get()
        && !std::thread::panicking()
        && (DEPTH.get() > 0 || !IS_TAKEN.swap(true, SeqCst));
    if is_live {
        DEPTH.set(DEPTH.get() + 1);
        send(ENTER, function, "");
    }
    Frame { is_live }
}

impl Frame {
    pub fn step(&self, site: usize) {
        if self.is_live {
            send(STEP, site, "");
            if STEPS.replace(STEPS.get() + 1) < UNBUFFERED_STEPS {
                let _ = std::io::stdout().flush();
            }
        } else if !*IS_ON {
            steps::reach(site % steps::MAX_STATEMENTS);
            steps::step(1);
        }
    }

    pub fn value(&self, variable: usize, value: Shown) {
        if self.is_live {
            match value {
                Ok(value) => send(VALUE, variable, &text_of(value)),
                Err(type_name) => send(OPAQUE, variable, type_name),
            }
        }
    }

    /// It may change where no probe can look.
    pub fn stale(&self, variable: usize) {
        self.note(STALE, variable);
    }

    pub fn unset(&self, variable: usize) {
        self.note(UNSET, variable);
    }

    pub fn result(&self, value: Shown) {
        if self.is_live {
            send(RESULT, 0, &value.map(text_of).unwrap_or_default());
        }
    }

    pub fn row(&self, access: usize, index: usize) -> usize {
        self.index(ROW, access, index)
    }

    pub fn column(&self, access: usize, index: usize) -> usize {
        self.index(COLUMN, access, index)
    }

    fn index(&self, kind: u8, access: usize, index: usize) -> usize {
        if self.is_live {
            send(kind, access, &index.to_string());
        }
        index
    }

    fn note(&self, kind: u8, number: usize) {
        if self.is_live {
            send(kind, number, "");
        }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        if self.is_live {
            let is_panic = std::thread::panicking();
            send(if is_panic { UNWIND } else { LEAVE }, 0, "");
            if DEPTH.replace(DEPTH.get() - 1) == 1 {
                let _ = std::io::stdout().flush();
                IS_TAKEN.store(false, SeqCst);
            }
        }
    }
}

fn send(kind: u8, number: usize, text: &str) {
    let mut event = Vec::with_capacity(text.len() + 16);
    event.extend([START, kind]);
    let _ = write!(event, "{number} {text}");
    event.push(END);
    // The grader has heard enough.
    if std::io::stdout().write_all(&event).is_err() {
        std::process::abort();
    }
}

/// A value, or else the name of its type.
pub type Shown<'a> = Result<&'a dyn Debug, &'static str>;

/// `(&Of(&x)).grader_shown()` finds the first of these traits if `x` has `Debug`, as that needs no
/// further `&`.
pub struct Of<'a, T>(pub &'a T);

pub trait WithDebug<'a> {
    fn grader_shown(&self) -> Shown<'a>;
}

pub trait WithoutDebug<'a> {
    fn grader_shown(&self) -> Shown<'a>;
}

impl<'a, T: Debug> WithDebug<'a> for Of<'a, T> {
    fn grader_shown(&self) -> Shown<'a> {
        Ok(self.0)
    }
}

impl<'a, T> WithoutDebug<'a> for &Of<'a, T> {
    fn grader_shown(&self) -> Shown<'a> {
        Err(std::any::type_name::<T>())
    }
}

fn text_of(value: &dyn Debug) -> String {
    let mut text = Bounded(String::new());
    IS_FORMATTING.set(true);
    let written = catch_unwind(AssertUnwindSafe(|| write!(text, "{value:?}")));
    IS_FORMATTING.set(false);
    if !matches!(written, Ok(Ok(()))) {
        text.0.push(CUT);
    }
    text.0
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let text = &mut self.0;
        let length = text.len() + piece.len();
        if length <= MAX_VALUE_BYTES || (length <= MAX_GRID_BYTES && text.contains("[[")) {
            text.push_str(piece);
            return Ok(());
        }
        text.extend(
            piece
                .chars()
                .take(MAX_VALUE_BYTES.saturating_sub(text.len())),
        );
        // An error does not keep a list from walking all its items, but unwinding would poison a lock.
        match text.contains("Mutex {") {
            true => Err(fmt::Error),
            false => resume_unwind(Box::new(())),
        }
    }
}
