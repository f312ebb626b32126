//! Two tests that stand around one of the course's, in a program that libtest runs. They let the
//! grader hear of its panic and its steps. Whether it has passed is for libtest to say.

use super::message::Message;
use super::{REQUESTS_FILE, Reader, Writer, has_read_input, next_call, record, steps};
use std::sync::OnceLock;
use std::time::Instant;

/// libtest runs tests in the order of their names, so these two come first and last.
pub const FIRST_TEST: &str = "A0_grader_start";
pub const LAST_TEST: &str = "\u{ff5a}_grader_end";

static STARTED: OnceLock<Instant> = OnceLock::new();

pub fn start() {
    let requests = std::fs::read(REQUESTS_FILE).expect("a readable file of requests");
    let request = next_call(&mut Reader::new(&requests)).expect("a request");
    std::env::set_current_dir(&request.folder).expect("the test's folder");
    std::panic::set_hook(Box::new(record::note_panic));
    steps::start();
    record::start(request.recording);
    STARTED.get_or_init(Instant::now);
}

pub fn end() {
    let time = STARTED.get().map(Instant::elapsed).unwrap_or_default();
    steps::finish();
    if has_read_input() {
        return Message::ReadInput.send();
    }
    if let Some(panic) = record::take_panic() {
        Message::Panicked(panic).send();
    }
    let mut unit = Writer::default();
    unit.number(0);
    let returned = Message::Returned {
        answer: unit.bytes,
        micros: time.as_micros() as u64,
    };
    returned.send();
}
