//! Tells the grader about draws, pictures and panics, when it has asked for them.

use super::message::{Draw, DrawKind, Message, Panic, Recording, Site};
use std::backtrace::Backtrace;
use std::fmt::Debug;
use std::panic::{Location, PanicHookInfo};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

/// The most draws recorded in one call.
pub const MAX_DRAWS: usize = 400;
/// The most pictures recorded in one call.
pub const MAX_PICTURES: usize = 20_000;
/// The most rows, and cells of a row, in a picture.
pub const MAX_PICTURE_SIDE: usize = 64;
const MAX_TEXT_CHARS: usize = 2_000;
/// A failed `assert_eq!` has both its values in the message.
const MAX_MESSAGE_CHARS: usize = 20_000;
const MAX_BACKTRACE_CHARS: usize = 30_000;

static DRAWS_LEFT: AtomicUsize = AtomicUsize::new(0);
static PICTURES_LEFT: AtomicUsize = AtomicUsize::new(0);
static WANTS_BACKTRACE: AtomicBool = AtomicBool::new(false);
static FIRST_PANIC: Mutex<Option<(ThreadId, Panic)>> = Mutex::new(None);

pub(super) fn start(recording: Recording) {
    let allow = |kind, most| if recording == kind { most } else { 0 };
    DRAWS_LEFT.store(allow(Recording::Draws, MAX_DRAWS), Relaxed);
    PICTURES_LEFT.store(allow(Recording::Pictures, MAX_PICTURES), Relaxed);
    WANTS_BACKTRACE.store(recording == Recording::Backtrace, Relaxed);
    take_panic();
}

fn take_one(left: &AtomicUsize) -> bool {
    let less = |left: usize| left.checked_sub(1);
    left.fetch_update(Relaxed, Relaxed, less).is_ok()
}

pub fn wants_picture() -> bool {
    take_one(&PICTURES_LEFT)
}

pub fn picture(mut rows: Vec<Vec<i64>>) {
    rows.truncate(MAX_PICTURE_SIDE);
    for row in &mut rows {
        row.truncate(MAX_PICTURE_SIDE);
    }
    Message::Showed(rows).send();
}

#[track_caller]
pub fn new_generator(seed: u32) {
    draw(DrawKind::NewGenerator, seed.into(), None, 0);
}

#[track_caller]
pub fn below(bound: usize, position: u64) {
    if bound > 1 {
        draw(DrawKind::Below, bound as u64, None, position);
    }
}

#[track_caller]
pub fn shuffle(count: usize, items: &dyn Debug, position: u64) {
    if count > 1 {
        draw(DrawKind::Shuffle, count as u64, Some(items), position);
    }
}

#[track_caller]
fn draw(kind: DrawKind, number: u64, items: Option<&dyn Debug>, position: u64) {
    if take_one(&DRAWS_LEFT) {
        let items = items.map(|items| format!("{items:?}")).unwrap_or_default();
        let draw = Draw {
            kind,
            number,
            items: shortened(&items, MAX_TEXT_CHARS),
            position,
            site: Site::of(Location::caller()),
        };
        Message::Drew(draw).send();
    }
}

/// Keeps the first panic of a call: when a thread panics, what follows is only its echo.
/// But a thread that panics again has caught the first.
pub(super) fn note_panic(info: &PanicHookInfo) {
    let mut first = FIRST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    let own = thread::current().id();
    first.take_if(|(thread, _)| *thread == own);
    first.get_or_insert_with(|| {
        let backtrace = match WANTS_BACKTRACE.load(Relaxed) {
            true => format!("{:#}", Backtrace::force_capture()),
            false => String::new(),
        };
        let panic = Panic {
            message: shortened(message_of(info), MAX_MESSAGE_CHARS),
            site: info.location().map(Site::of).unwrap_or_default(),
            backtrace: shortened(&backtrace, MAX_BACKTRACE_CHARS),
        };
        (own, panic)
    });
}

pub(super) fn take_panic() -> Option<Panic> {
    let mut first = FIRST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    first.take().map(|(_, panic)| panic)
}

fn shortened(text: &str, chars: usize) -> String {
    text.chars().take(chars).collect()
}

/// Rust 1.85 has no `payload_as_str`.
fn message_of<'i>(info: &'i PanicHookInfo) -> &'i str {
    let payload = info.payload();
    let formatted = || payload.downcast_ref::<String>().map(String::as_str);
    let literal = payload.downcast_ref::<&str>().copied();
    literal.or_else(formatted).unwrap_or("")
}
