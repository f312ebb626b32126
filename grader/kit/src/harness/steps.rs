//! Serves the search for a faulty line. It says which edit is on trial, counts the steps of a call,
//! and notes which statements it runs. Only code that the search has rewritten calls this.

use super::message::Message;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::Relaxed};

/// A request that has this in place of a function's number holds the group of the calls that
/// follow.
pub const NEXT_GROUP: usize = u32::MAX as usize;
/// The message of the panic that ends a call.
pub const OUT_OF_STEPS: &str = "the grader has stopped this call: out of steps";
/// The environment variable that tells a whole program its group.
pub const GROUP_VARIABLE: &str = "GRADER_GROUP";
pub const MAX_STATEMENTS: usize = 4_096;

const FEWEST_STEPS: i64 = 50_000;
const MAX_DEPTH: usize = 2_000;
const MAX_EDITS: usize = 1 << 16;
/// With this allowance, only the limit on time ends a call.
pub const UNCOUNTED: usize = 20;

static GROUP: AtomicUsize = AtomicUsize::new(0);
static LEFT: AtomicI64 = AtomicI64::new(0);
static REACHED: [AtomicBool; MAX_STATEMENTS] = [const { AtomicBool::new(false) }; MAX_STATEMENTS];
static ANY_REACHED: AtomicBool = AtomicBool::new(false);
thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });

/// The group of calls that try this edit.
pub fn group(edit: usize, allowance: usize) -> usize {
    allowance * MAX_EDITS + edit
}

/// Each allowance has four times the steps of the one before.
pub fn allowed(allowance: usize) -> i64 {
    FEWEST_STEPS << (2 * allowance.min(UNCOUNTED))
}

fn allowance() -> usize {
    GROUP.load(Relaxed) / MAX_EDITS
}

pub(super) fn set_group(group: usize) {
    GROUP.store(group, Relaxed);
}

pub(super) fn start() {
    LEFT.store(allowed(allowance()), Relaxed);
}

/// A whole program has no harness, so its `main` starts with this. One that a test starts is told
/// no group, and runs as it is.
pub fn start_program() {
    let told = std::env::var(GROUP_VARIABLE).ok();
    let told = told.and_then(|group| group.parse().ok());
    set_group(told.unwrap_or(group(0, UNCOUNTED)));
    start();
}

/// Sends a picture of two rows: the steps taken, and the statements reached.
pub(super) fn finish() {
    if ANY_REACHED.swap(false, Relaxed) {
        let reached = (0..)
            .zip(&REACHED)
            .filter(|(_, flag)| flag.load(Relaxed) && flag.swap(false, Relaxed));
        let steps = allowed(allowance()) - LEFT.load(Relaxed);
        Message::Showed(vec![
            vec![steps],
            reached.map(|(number, _)| number).collect(),
        ])
        .send();
    }
}

pub fn edit() -> usize {
    GROUP.load(Relaxed) % MAX_EDITS
}

pub fn reach(statement: usize) {
    REACHED[statement].store(true, Relaxed);
    ANY_REACHED.store(true, Relaxed);
}

pub fn step(cost: i64) {
    if LEFT.fetch_sub(cost, Relaxed) < 0 {
        stop(OUT_OF_STEPS);
    }
}

fn stop(message: &str) {
    // A second panic would end the process.
    if !std::thread::panicking() {
        panic!("{message}");
    }
}

/// A call that is under way.
pub struct Frame(());

pub fn enter(cost: i64) -> Frame {
    step(cost);
    let frame = Frame(());
    if DEPTH.replace(DEPTH.get() + 1) > MAX_DEPTH && allowance() < UNCOUNTED {
        stop(OUT_OF_STEPS);
    }
    frame
}

impl Drop for Frame {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}
