//! The half of the grader that runs beside a student's code. Not for use in exercises: it changes
//! together with the grader.

pub mod error_text;
pub mod libtest;
pub mod message;
pub mod record;
pub mod steps;
pub mod wire;

use message::{Message, Recording};
use std::fs::File;
use std::io::Seek;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::time::Instant;
pub use wire::{Reader, Writer};

/// The stack that calls run on: twice what a Linux program's main thread has.
pub const STACK_BYTES: usize = 16 * 1024 * 1024;
/// The file of calls, in the folder in which a harness is started.
pub const REQUESTS_FILE: &str = "requests";

static STANDARD_INPUT: LazyLock<File> =
    LazyLock::new(|| standard_input().expect("a standard input"));

/// Reads the arguments of the function with this number, calls it, and writes what it gave.
pub type Dispatch = fn(usize, &mut Reader, &mut Writer);

/// One call, as the grader writes it into [`REQUESTS_FILE`].
pub struct Request<'a> {
    pub function: usize,
    pub recording: Recording,
    /// The working folder for this call.
    pub folder: String,
    pub arguments: &'a [u8],
}

impl<'a> Request<'a> {
    pub fn write(&self, out: &mut Writer) {
        out.count(self.function);
        out.number(self.recording as u128);
        out.text(&self.folder);
        out.blob(self.arguments);
    }

    fn read(input: &mut Reader<'a>) -> Self {
        Self {
            function: input.number() as usize,
            recording: Recording::ALL[input.number() as usize],
            folder: input.text(),
            arguments: input.blob(),
        }
    }
}

/// Answers every request in [`REQUESTS_FILE`].
pub fn serve(dispatch: Dispatch) {
    let requests = std::fs::read(REQUESTS_FILE).expect("a readable file of requests");
    std::panic::set_hook(Box::new(record::note_panic));
    // Only on a spawned thread does a stack overflow always say what it is.
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
    let worker = worker.spawn(move || answer_all(dispatch, &requests));
    let finished = worker.is_ok_and(|worker| worker.join().is_ok());
    std::process::exit(i32::from(!finished));
}

/// Reads on to the next call, and notes the group that is announced before it.
fn next_call<'a>(requests: &mut Reader<'a>) -> Option<Request<'a>> {
    while !requests.is_done() {
        let request = Request::read(requests);
        if request.function != steps::NEXT_GROUP {
            return Some(request);
        }
        steps::set_group(Reader::new(request.arguments).number() as usize);
    }
    None
}

fn answer_all(dispatch: Dispatch, requests: &[u8]) {
    let home = std::env::current_dir().expect("a working folder");
    // The code may use up the files that a process can open.
    LazyLock::force(&STANDARD_INPUT);
    let requests = &mut Reader::new(requests);
    let mut folder = String::new();
    while let Some(request) = next_call(requests) {
        if request.folder != folder {
            folder.clone_from(&request.folder);
            std::env::set_current_dir(home.join(&folder)).expect("the call's folder");
        }
        steps::start();
        let message = answer(dispatch, &request);
        steps::finish();
        if has_read_input() {
            return Message::ReadInput.send();
        }
        message.send();
    }
}

fn answer(dispatch: Dispatch, request: &Request) -> Message {
    let mut out = Writer::default();
    let arguments = &mut Reader::new(request.arguments);
    record::start(request.recording);
    let started = Instant::now();
    let call = AssertUnwindSafe(|| dispatch(request.function, arguments, &mut out));
    match catch_unwind(call) {
        Ok(()) if out.is_full() => Message::TooLarge,
        Ok(()) => Message::Returned {
            answer: out.bytes,
            micros: started.elapsed().as_micros() as u64,
        },
        Err(_) => Message::Panicked(record::take_panic().unwrap_or_default()),
    }
}

/// Standard input is a short file, so any read moves its position.
fn has_read_input() -> bool {
    let position = (&*STANDARD_INPUT).stream_position();
    position.is_ok_and(|position| position > 0)
}

fn standard_input() -> std::io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&std::io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&std::io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}
