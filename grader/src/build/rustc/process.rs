//! Runs the compiler under limits, and says what its ending shows of whose fault a failure is.
//!
//! Code can put any words into the compiler's messages, so no words of theirs clear it of blame.
//! A compiler or linker that is killed counts against the code only if it held over 512 MiB, as
//! only a small container ends it before its own limit does.

use super::diagnostic::Diagnostic;
use crate::confine::{self, Bounds, Role, Scratch};
use crate::support::{parallel, words};
use anyhow::{Result, bail, ensure};
use std::io::Read;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

const MIB: u64 = 1024 * 1024;
const CPU_TIME: Duration = Duration::from_secs(30);
const MAX_FILE_BYTES: u64 = 64 * MIB;
const MAX_OUTPUT_BYTES: u64 = 4 * MIB;
/// This is twice the memory that compiling an exercise takes.
const GREEDY_BYTES: u64 = 512 * MIB;

/// The compiler's code for a library that is not the one that another was built on.
const REBUILT_LIBRARY: &str = "E0460";
/// The signals by which the out-of-memory killer or a person ends a linker, with their names.
const KILLS: [(u8, &str); 4] = [
    (1, "Hangup"),
    (2, "Interrupt"),
    (9, "Killed"),
    (15, "Terminated"),
];
/// How GCC and Clang end when the linker itself has refused something.
const REFUSALS: [&str; 2] = ["ld returned ", "linker command failed with exit code"];

pub enum CompilerEnding {
    /// The compiler has made its file, with these warnings.
    Succeeded(Vec<Diagnostic>),
    /// What is wrong lies plainly in the code.
    Refused(Vec<Diagnostic>),
    /// The code or the machine may be at fault: a crash, a limit, the linker, an unreadable file.
    Doubtful(Vec<Diagnostic>),
    /// The compiler has failed without pointing at a line.
    Unfinished { last_words: String },
    /// Someone else has ended the compiler or the linker.
    Killed { how: String },
}

impl CompilerEnding {
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Succeeded(_))
    }

    /// Whether the machine has surely had no part in this ending.
    pub fn is_decided(&self) -> bool {
        match self {
            Self::Succeeded(_) | Self::Refused(_) => true,
            Self::Doubtful(_) | Self::Unfinished { .. } | Self::Killed { .. } => false,
        }
    }
}

/// What was seen of a compiler that has ended.
struct EndedCompiler {
    status: ExitStatus,
    output: String,
    was_greedy: bool,
    used_its_time: bool,
}

pub fn run(mut command: Command, scratch: &Scratch) -> Result<CompilerEnding> {
    let (reader, writer) = std::io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let mut process = scratch.start(command, bounds(), Role::Compiler)?;
    let mut output = Vec::new();
    (&reader).take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    std::io::copy(&mut &reader, &mut std::io::sink())?;
    // The system tells these only until the process is waited for.
    let was_greedy = process.peak_memory_at_end() > Some(GREEDY_BYTES);
    let used_its_time = process.cpu_time().is_some_and(|used| used >= CPU_TIME);
    let ended = EndedCompiler {
        status: process.wait()?,
        output: String::from_utf8_lossy(&output).into_owned(),
        was_greedy,
        used_its_time,
    };
    ended.ending()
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

pub fn bounds() -> Bounds {
    Bounds {
        stack_bytes: None,
        cpu_time: Some(CPU_TIME),
        // The linker starts a thread for each core, and their stacks count.
        memory_bytes: Some((1024 + 16 * parallel::cores() as u64) * MIB),
        file_bytes: Some(MAX_FILE_BYTES),
        grants: Default::default(),
    }
}

impl EndedCompiler {
    fn ending(&self) -> Result<CompilerEnding> {
        let diagnostics = self.diagnostics();
        if self.status.success() {
            return Ok(CompilerEnding::Succeeded(diagnostics));
        }
        let errors = Vec::from_iter(diagnostics.iter().filter(|message| message.is_error));
        let is_plain = |error: &&Diagnostic| error.blames_the_code() && !error.is_doubtful;
        if self.status.code() == Some(1) && !errors.is_empty() && errors.iter().all(is_plain) {
            return Ok(CompilerEnding::Refused(diagnostics));
        }
        ensure!(
            errors.iter().all(|error| !error.has_code(REBUILT_LIBRARY)),
            "a library in the cache was built again while it was in use; run the command again"
        );
        if self.used_its_time {
            let message = format!("compiling took more than {} seconds", CPU_TIME.as_secs());
            return Ok(CompilerEnding::Refused(vec![Diagnostic::error(message)]));
        }
        if confine::was_killed_from_outside(self.status) {
            return Ok(if self.was_greedy {
                let last_words = "it needs too much memory".into();
                CompilerEnding::Unfinished { last_words }
            } else {
                let how = format!("the compiler was ended from outside ({})", self.status);
                CompilerEnding::Killed { how }
            });
        }
        if let Some(signal) = errors.iter().find_map(|error| linker_kill(error))
            && !self.was_greedy
        {
            let how = format!("the linker was ended from outside ({signal})");
            return Ok(CompilerEnding::Killed { how });
        }
        if errors.iter().any(|error| error.blames_the_code()) {
            return Ok(CompilerEnding::Doubtful(diagnostics));
        }
        let last_words = self.last_words(errors.first().copied());
        Ok(CompilerEnding::Unfinished { last_words })
    }

    /// The compiler's messages, errors first.
    fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::from_iter(self.output.lines().filter_map(Diagnostic::parse));
        diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error);
        diagnostics
    }

    fn last_words(&self, first_error: Option<&Diagnostic>) -> String {
        match first_error {
            // A linker's complaint follows its command line, which is long and of no use.
            Some(error) => {
                let is_telling = |line: &&str| line.len() < 300 && !line.contains("grader_harness");
                words::join(error.rendered.lines().filter(is_telling).take(8), "\n")
            }
            None => {
                let plain = self.output.lines().filter(|line| !line.starts_with('{'));
                words::shorten(&words::join(plain.take(3), "\n"), 2_000)
            }
        }
    }
}

/// The words in which this error says that the linker was killed, if it does.
///
/// Only the compiler's first line and the linker's last are read. What code can have them print,
/// such as a library's name, stands between the two.
fn linker_kill(error: &Diagnostic) -> Option<&str> {
    if !error.locations.is_empty() || !error.message.starts_with("linking with ") {
        return None;
    }
    let (_, status) = error.message.rsplit_once("failed: ")?;
    // A shell adds 128 to the signal that ended its command.
    let is_in_status = |(signal, _): &(u8, &str)| {
        status.contains(&format!("signal: {signal} "))
            || status.contains(&format!("status: {}", 128 + signal))
    };
    if KILLS.iter().any(is_in_status) {
        return Some(status);
    }
    if REFUSALS.iter().any(|words| error.rendered.contains(words)) {
        return None;
    }
    // GCC and Clang add a closing line after the linker's.
    let lines = error.rendered.lines().map(str::trim);
    let mut last_lines = lines.rev().filter(|line| !line.is_empty()).take(2);
    let line = last_lines.find(|line| KILLS.iter().any(|(_, name)| line.contains(name)))?;
    Some(line.trim_start_matches("= note: "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link_error(status: &str, notes: &str) -> Diagnostic {
        let mut error = Diagnostic::error(format!("linking with `cc` failed: {status}"));
        error.rendered += notes;
        error
    }

    #[test]
    fn a_linker_counts_as_killed_only_by_words_that_code_cannot_write() {
        for status in ["signal: 9 (SIGKILL)", "exit status: 143"] {
            assert_eq!(linker_kill(&link_error(status, "")), Some(status));
        }
        let killed = "collect2: fatal error: ld terminated with signal 9 [Killed]";
        let notes = format!("  = note: {killed}\n  compilation terminated.\n\n");
        let error = link_error("exit status: 1", &notes);
        assert_eq!(linker_kill(&error), Some(killed));

        let forged = "  = note: cannot find -lKilled\n  collect2: ld returned 1 exit status\n";
        assert_eq!(linker_kill(&link_error("exit status: 1", forged)), None);
        assert_eq!(linker_kill(&link_error("signal: 11 (SIGSEGV)", "")), None);
    }
}
