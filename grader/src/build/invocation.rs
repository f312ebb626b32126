//! Runs the compiler under limits, and tells the code's faults from the machine's.

use super::diagnostic::Diagnostic;
use crate::confine::{self, Bounds, Cell, Role};
use crate::support::{parallel, words};
use anyhow::{Result, bail};
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Duration;

const MIB: u64 = 1024 * 1024;
const CPU_TIME: Duration = Duration::from_secs(30);
const MAX_FILE_BYTES: u64 = 64 * MIB;
const MAX_OUTPUT_BYTES: u64 = 4 * MIB;
const MAX_DIAGNOSTICS: usize = 200;

const MACHINE_TROUBLE: [&str; 9] = [
    "No space left",
    "not enough space on the disk",
    // On Windows a virus scanner may hold a new file, and the linker then says the second.
    "being used by another process",
    "LNK1104",
    "Disk quota exceeded",
    "Input/output error",
    "Read-only file system",
    "Resource temporarily unavailable",
    "Too many open files",
];

pub enum Ending {
    Decided {
        succeeded: bool,
        diagnostics: Vec<Diagnostic>,
    },
    /// It failed, saying this, and pointed at no line: a crash, a limit or the linker.
    Unclear(String),
}

/// A fault of the machine is an error, and so is never stored as the code's.
pub fn finish(mut command: Command, cell: &Cell) -> Result<Ending> {
    let (reader, writer) = std::io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let bounds = Bounds {
        cpu_time: Some(CPU_TIME),
        // The linker starts a thread for each core, and their stacks count.
        memory_bytes: Some((1024 + 16 * parallel::cores() as u64) * MIB),
        file_bytes: Some(MAX_FILE_BYTES),
    };
    let mut process = cell.start(command, bounds, Role::Compiler)?;
    let mut output = Vec::new();
    (&reader).take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    std::io::copy(&mut &reader, &mut std::io::sink())?;
    let used_its_time = process.cpu_time().is_some_and(|used| used >= CPU_TIME);
    let status = process.wait()?;

    let output = String::from_utf8_lossy(&output);
    let mut diagnostics: Vec<Diagnostic> = output.lines().filter_map(Diagnostic::parse).collect();
    diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error);
    diagnostics.truncate(MAX_DIAGNOSTICS);
    let said = diagnostics.iter().find(|diagnostic| diagnostic.is_error);
    // Its own words come last, after any warnings.
    let said = said.map_or_else(
        || {
            words::join(
                output.lines().filter(|line| !line.starts_with('{')).take(3),
                "\n",
            )
        },
        |error| error.rendered.clone(),
    );
    let troubled = |text: &str| MACHINE_TROUBLE.iter().any(|words| text.contains(words));
    let blamed = diagnostics.iter().any(|error| {
        error.blames_the_code()
            && !(error.message.contains("(os error") && troubled(&error.message))
    });
    if status.success() || blamed {
        return Ok(Ending::Decided {
            succeeded: status.success(),
            diagnostics,
        });
    }
    if used_its_time {
        let message = format!("compiling took more than {} seconds", CPU_TIME.as_secs());
        return Ok(Ending::Decided {
            succeeded: false,
            diagnostics: vec![Diagnostic::error(message)],
        });
    }
    if troubled(&said) || confine::was_killed_from_outside(status) {
        bail!(
            "the compiler failed for a reason outside the code ({status}):\n{}",
            words::shorten(said.trim(), 2_000)
        );
    }
    // A linker's complaint follows its command line, which is long and of no use.
    let telling = said
        .lines()
        .filter(|line| line.len() < 300 && !line.contains("grader_harness"));
    Ok(Ending::Unclear(words::join(telling.take(8), "\n")))
}
