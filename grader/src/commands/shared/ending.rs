//! Exit statuses.

use crate::commands::describe;
use std::io::Write;
use std::process::ExitCode;

/// Shows the error, and gives the status for when the call, the course or the toolchain is at fault.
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
