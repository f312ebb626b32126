//! Runs the compiler under limits, and says what its ending shows of whose fault a failure is.
//! Code can put any words into the compiler's messages, so no words of theirs clear it of blame.

use super::diagnostic::Diagnostic;
use crate::confine::{self, Bounds, Role, Scratch};
use crate::support::{parallel, words};
use anyhow::{Result, bail, ensure};
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Duration;

const MIB: u64 = 1024 * 1024;
const CPU_TIME: Duration = Duration::from_secs(30);
const MAX_FILE_BYTES: u64 = 64 * MIB;
const MAX_OUTPUT_BYTES: u64 = 4 * MIB;
const MAX_DIAGNOSTICS: usize = 200;
/// Twice what compiling an exercise takes. A small container ends a compiler that goes on
/// growing before its own limit does.
const GREEDY_BYTES: u64 = 512 * MIB;

/// The compiler's code for a library that is not the one that another was built on.
const REBUILT_LIBRARY: &str = "E0460";
/// How the system names the signals by which the out-of-memory killer or a person ends a linker.
const KILLS: [&str; 4] = ["Killed", "Terminated", "Hangup", "Interrupt"];
/// How GCC and Clang end when the linker itself has refused something.
const REFUSALS: [&str; 2] = ["ld returned ", "linker command failed with exit code"];

pub enum Ending {
    /// It succeeded, or what is wrong lies plainly in the code.
    Decided {
        succeeded: bool,
        diagnostics: Vec<Diagnostic>,
    },
    /// The code or the machine may be at fault: a crash, a limit, the linker, an unreadable file.
    Doubtful(Vec<Diagnostic>),
    /// The compiler has failed without pointing at a line, and these were its last words.
    Unfinished(String),
    /// Someone else ended the compiler or the linker, as this says.
    Killed(String),
}

pub fn finish(mut command: Command, scratch: &Scratch) -> Result<Ending> {
    let (reader, writer) = std::io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let mut process = scratch.start(command, bounds(), Role::Compiler)?;
    let mut output = Vec::new();
    (&reader).take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    std::io::copy(&mut &reader, &mut std::io::sink())?;
    let was_greedy = process.peak_memory_at_end() > Some(GREEDY_BYTES);
    let used_its_time = process.cpu_time().is_some_and(|used| used >= CPU_TIME);
    let status = process.wait()?;

    let output = String::from_utf8_lossy(&output);
    let mut diagnostics: Vec<Diagnostic> = output.lines().filter_map(Diagnostic::parse).collect();
    diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error);
    diagnostics.truncate(MAX_DIAGNOSTICS);
    let errors: Vec<&Diagnostic> = diagnostics.iter().filter(|said| said.is_error).collect();
    let is_plain = |error: &&Diagnostic| error.blames_the_code() && !error.is_doubtful;
    let refused = status.code() == Some(1) && !errors.is_empty() && errors.iter().all(is_plain);
    if status.success() || refused {
        return Ok(Ending::Decided {
            succeeded: status.success(),
            diagnostics,
        });
    }
    ensure!(
        errors.iter().all(|error| !error.has_code(REBUILT_LIBRARY)),
        "a library in the cache was built again while it was in use; run the command again"
    );
    if used_its_time {
        let message = format!("compiling took more than {} seconds", CPU_TIME.as_secs());
        return Ok(Ending::Decided {
            succeeded: false,
            diagnostics: vec![Diagnostic::error(message)],
        });
    }
    if confine::was_killed_from_outside(status) {
        return Ok(match was_greedy {
            true => Ending::Unfinished("it needs too much memory".into()),
            false => Ending::Killed(format!("the compiler was ended from outside ({status})")),
        });
    }
    if let Some(how) = errors.iter().find_map(|error| killed_linker(error))
        && !was_greedy
    {
        let said = format!("the linker was ended from outside ({how})");
        return Ok(Ending::Killed(said));
    }
    if errors.iter().any(|error| error.blames_the_code()) {
        return Ok(Ending::Doubtful(diagnostics));
    }
    Ok(Ending::Unfinished(last_words(&output, &errors)))
}

/// A doubtful failure is not the code's if the compiler had less than every student is promised.
pub fn require_room(scratch: &Scratch) -> Result<()> {
    if let Some(limit) = confine::lower_limit(bounds()) {
        bail!("the compiler failed, and this machine gives it too little: {limit}");
    }
    ensure!(
        confine::free_bytes(scratch.home()).is_none_or(|free| free > MAX_FILE_BYTES),
        "the compiler failed, and the disk that holds {} is nearly full; make room there",
        scratch.home().display()
    );
    Ok(())
}

fn bounds() -> Bounds {
    Bounds {
        stack_bytes: None,
        cpu_time: Some(CPU_TIME),
        // The linker starts a thread for each core, and their stacks count.
        memory_bytes: Some((1024 + 16 * parallel::cores() as u64) * MIB),
        file_bytes: Some(MAX_FILE_BYTES),
    }
}

/// Only the compiler's first line and the linker's last are read: what code can have them print,
/// such as a library's name, stands between the two.
fn killed_linker(error: &Diagnostic) -> Option<String> {
    if !error.locations.is_empty() || !error.message.starts_with("linking with ") {
        return None;
    }
    let (_, status) = error.message.rsplit_once("failed: ")?;
    // A shell adds 128 to the signal that ended its command.
    let kills = [1, 2, 9, 15].map(|n| [format!("signal: {n} "), format!("status: {}", 128 + n)]);
    if kills.as_flattened().iter().any(|it| status.contains(it)) {
        return Some(status.into());
    }
    let lines = error.rendered.trim_end().lines().map(str::trim);
    if (lines.clone()).any(|line| REFUSALS.iter().any(|words| line.contains(words))) {
        return None;
    }
    // Both add a closing line.
    let mut last = lines.rev().filter(|line| !line.is_empty()).take(2);
    let how = last.find(|line| KILLS.iter().any(|word| line.contains(word)))?;
    Some(how.trim_start_matches("= note: ").into())
}

fn last_words(output: &str, errors: &[&Diagnostic]) -> String {
    match errors.first() {
        // A linker's complaint follows its command line, which is long and of no use.
        Some(error) => {
            let lines = error.rendered.lines();
            let telling = lines.filter(|line| line.len() < 300 && !line.contains("grader_harness"));
            words::join(telling.take(8), "\n")
        }
        None => {
            let own = output.lines().filter(|line| !line.starts_with('{'));
            words::shorten(&words::join(own.take(3), "\n"), 2_000)
        }
    }
}
