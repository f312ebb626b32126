//! What commands give back: text for a person, and an exit status.

use crate::course::Problems;
use crate::report::terminal::page::{BAD, paint};
use crate::report::{problems, terminal};
use crate::support::words::printable;
use anyhow::Result;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

/// Draws an error as the user is to see it.
pub fn describe(error: &anyhow::Error) -> String {
    match error.downcast_ref::<Problems>() {
        Some(problems) => problems::render(problems, terminal::width()),
        None => {
            let label = paint(BAD, "error");
            format!("{label}: {}\n", printable(&format!("{error:#}")))
        }
    }
}

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub fn print(painted: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    let written = stdout.write_all(painted.as_bytes());
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes one line that may hold anyone's text.
pub fn say(line: impl AsRef<str>) -> Result<()> {
    print(&(printable(line.as_ref()) + "\n"))
}

/// Shows the error, and gives the status for a fault of the call, the course or the machine.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    // There is nowhere left to report a failure to write this.
    let _ = anstream::stderr().write_all(describe(error).as_bytes());
    ExitCode::from(2)
}

/// How a command ended, if it could do its job.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Success,
    NotPassed,
}

impl Ending {
    pub fn passed(all_passed: bool) -> Self {
        if all_passed {
            Self::Success
        } else {
            Self::NotPassed
        }
    }
}

impl From<Ending> for ExitCode {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Success => Self::SUCCESS,
            Ending::NotPassed => Self::FAILURE,
        }
    }
}
