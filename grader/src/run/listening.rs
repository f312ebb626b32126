//! Makes one call, and hands all that it writes to a listener, in order, as it comes.

use super::call::Call;
use super::process::{self, QUEUED_READS};
use super::requests;
use super::stopwatch::{Audit, Stopwatch, TICK};
use super::stream::{OutputPiece, OutputStream};
use crate::build::libraries::recorder;
use crate::build::{Program, store::Store};
use crate::confine::Role;
use crate::course::rust::program;
use anyhow::Result;
use grader_kit::harness::message::{Message, Panic};
use std::fs::File;
use std::ops::ControlFlow;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

/// How a call ends, as far as listening to it tells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Heard {
    Returned,
    Panicked(Panic),
    /// The process is gone without an answer, which is how a student's own `main` always ends.
    Ended,
    /// The listener has heard enough.
    Stopped,
    PastItsLimits,
}

/// One piece of what a call gives off.
pub(crate) enum Sound<'b> {
    Bytes(&'b [u8]),
    /// The code has passed a grid to `show`.
    Picture,
}

/// Makes the call in a program that has probes, and switches those on.
pub(crate) fn listen(
    program: &Program,
    call: &Call,
    store: &Store,
    mut listener: impl FnMut(Sound) -> ControlFlow<()>,
) -> Result<Heard> {
    let mut scratch = store.scratch_for_program()?;
    let (mut command, mut test, input) = if call.function.is_program() {
        let mut command = process::command(program, &mut scratch)?;
        let (args, stdin) = program::inputs(call.args);
        let folder = requests::prepare_folder(call, 0, scratch.home())?;
        command.args(args).current_dir(folder);
        (command, None, stdin)
    } else {
        let (command, test) = process::harness_command(program, &[call], &mut scratch)?;
        (command, test, "\n")
    };
    let home = scratch.home();
    std::fs::write(home.join("input"), input)?;
    let (reader, writer) = std::io::pipe()?;
    command
        .env(recorder::SWITCH, "1")
        .stdin(File::open(home.join("input"))?)
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let bounds = process::bounds_of(&[call]);
    let mut process = scratch.start(command, bounds, Role::Program)?;
    let (sender, output) = sync_channel(QUEUED_READS);
    process::forward(reader, sender, |bytes| bytes)?;

    let mut stopwatch = Stopwatch::start(Duration::ZERO);
    let mut audit = Audit::start();
    let mut stream = OutputStream::default();
    let heard = loop {
        match stream.next_piece() {
            Some(OutputPiece::Printed(mut bytes)) => {
                if let Some(test) = &mut test {
                    bytes = test.own_part(&bytes);
                }
                match listener(Sound::Bytes(&bytes)) {
                    ControlFlow::Break(()) => break Heard::Stopped,
                    ControlFlow::Continue(()) => continue,
                }
            }
            Some(OutputPiece::Message(Message::Returned { .. } | Message::TooLarge)) => {
                break Heard::Returned;
            }
            Some(OutputPiece::Message(Message::Panicked(panic))) => break Heard::Panicked(panic),
            Some(OutputPiece::Message(Message::Showed(_))) => match listener(Sound::Picture) {
                ControlFlow::Break(()) => break Heard::Stopped,
                ControlFlow::Continue(()) => continue,
            },
            Some(OutputPiece::Message(_) | OutputPiece::Garbage) => break Heard::Ended,
            None => {}
        }
        let bytes = match output.recv_timeout(TICK) {
            Ok(bytes) => bytes,
            Err(RecvTimeoutError::Timeout) => Vec::new(),
            Err(RecvTimeoutError::Disconnected) => break Heard::Ended,
        };
        audit.bytes_heard += bytes.len() as u64;
        stream.feed(&bytes);
        if audit.excess(&process).is_some() || stopwatch.overrun(&process, call.limits).is_some() {
            break Heard::PastItsLimits;
        }
    };
    process.stop()?;
    if let Some(test) = test.as_mut().filter(|_| heard != Heard::Stopped)
        && listener(Sound::Bytes(&test.last_part())).is_break()
    {
        return Ok(Heard::Stopped);
    }
    Ok(heard)
}
