//! The library that code with probes calls. It writes an event for each probe among what the code
//! prints, so that order is kept and a crash loses little. The grader compiles this file for the
//! student's program, and has it as a module for its constants.

use grader_kit::harness::steps;
use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug, Write as _};
use std::hash::{DefaultHasher, Hash, Hasher};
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
/// The value is [`Plain`] and holds no `&mut`, so it can change only by its variable's name.
pub const OWN_VALUE: u8 = b'w';
/// The text is the name of a type that has no `Debug`.
pub const OPAQUE: u8 = b'o';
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
    /// Each variable that was sent, with a digest of its value. It is sent again only if that differs.
    sent: RefCell<Vec<(usize, u64)>>,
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
    let sent = RefCell::default();
    Frame { is_live, sent }
}

/// Stands for a value in code that is only shown to the borrow checker.
pub fn any<T>() -> T {
    unreachable!("code with questions never compiles")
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

    fn is_news(&self, variable: usize, value: &dyn Plain) -> bool {
        let mut digest = ValueDigest {
            hasher: DefaultHasher::new(),
            room: MAX_GRID_BYTES,
        };
        value.add_to(&mut digest);
        let new = (variable, digest.hasher.finish());
        let mut sent = self.sent.borrow_mut();
        match sent.iter_mut().find(|(own, _)| *own == variable) {
            Some(old) => std::mem::replace(old, new) != new,
            None => {
                sent.push(new);
                true
            }
        }
    }

    fn plain(&self, variable: usize, plain: &dyn Plain, value: &dyn Debug, type_name: &str) {
        if self.is_live && self.is_news(variable, plain) {
            let is_own = !type_name.contains("&mut ");
            send(
                if is_own { OWN_VALUE } else { VALUE },
                variable,
                &text_of(value),
            );
        }
    }

    fn formatted(&self, variable: usize, value: &dyn Debug) {
        if self.is_live {
            self.text(VALUE, variable, &text_of(value));
        }
    }

    fn text(&self, kind: u8, variable: usize, text: &str) {
        if self.is_live && self.is_news(variable, &text) {
            send(kind, variable, text);
        }
    }

    fn result(&self, site: usize, value: Option<&dyn Debug>) {
        if self.is_live {
            send(RESULT, site, &value.map(text_of).unwrap_or_default());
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

/// `(&&&Of(&x)).grader_read(..)` finds the first of the three impls of [`Read`] that fits `x`. With
/// fewer `&`, it starts at a later one.
pub struct Of<'a, T>(pub &'a T);

pub trait Read {
    fn grader_read(&self, frame: &Frame, variable: usize);

    fn grader_return(&self, frame: &Frame, site: usize) {
        frame.result(site, None);
    }
}

impl<T: Plain + Debug> Read for &&Of<'_, T> {
    fn grader_read(&self, frame: &Frame, variable: usize) {
        frame.plain(variable, self.0, self.0, std::any::type_name::<T>());
    }
}

impl<T: Debug> Read for &Of<'_, T> {
    fn grader_read(&self, frame: &Frame, variable: usize) {
        frame.formatted(variable, self.0);
    }

    fn grader_return(&self, frame: &Frame, site: usize) {
        frame.result(site, Some(self.0));
    }
}

impl<T> Read for Of<'_, T> {
    fn grader_read(&self, frame: &Frame, variable: usize) {
        frame.text(OPAQUE, variable, std::any::type_name::<T>());
    }
}

/// A type whose changes show in a digest. Every variable is read at every step, and a grid's digest
/// is far quicker to make than its text.
pub trait Plain {
    fn add_to(&self, digest: &mut ValueDigest);

    fn add_all(items: &[Self], digest: &mut ValueDigest)
    where
        Self: Sized,
    {
        for item in items {
            if digest.room == 0 {
                break;
            }
            item.add_to(digest);
        }
    }
}

pub struct ValueDigest {
    hasher: DefaultHasher,
    /// How many more numbers and characters count. No text has room for more of them.
    room: usize,
}

macro_rules! plain {
    (hashed: $($own:ty)*) => {$(impl Plain for $own {
        fn add_to(&self, digest: &mut ValueDigest) {
            Self::add_all(&[*self], digest);
        }

        fn add_all(items: &[Self], digest: &mut ValueDigest) {
            let counted = &items[..items.len().min(digest.room)];
            digest.room -= counted.len();
            Hash::hash_slice(counted, &mut digest.hasher);
        }
    })*};
    ($([$($generics:tt)*] $own:ty: |$value:ident| $($part:expr),*;)*) => {$(
        impl<$($generics)*> Plain for $own {
            fn add_to(&self, digest: &mut ValueDigest) {
                let $value = self;
                $(Plain::add_to($part, digest);)*
            }
        }
    )*};
}

plain!(hashed: bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
plain! {
    [] f32: |value| &value.to_bits();
    [] f64: |value| &value.to_bits();
    [] str: |value| value.as_bytes();
    [] String: |value| value.as_bytes();
    [T: Plain + ?Sized] &T: |value| *value;
    [T: Plain + ?Sized] &mut T: |value| &**value;
    [T: Plain] Vec<T>: |value| value.as_slice();
    [T: Plain] Option<T>: |value| value.as_slice();
    [T: Plain, const N: usize] [T; N]: |value| value.as_slice();
    [A: Plain, B: Plain] (A, B): |value| &value.0, &value.1;
    [A: Plain, B: Plain, C: Plain] (A, B, C): |value| &value.0, &value.1, &value.2;
}

impl<T: Plain> Plain for [T] {
    fn add_to(&self, digest: &mut ValueDigest) {
        self.len().add_to(digest);
        T::add_all(self, digest);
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
