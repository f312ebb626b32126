//! Why a submitted file could not be read: by the submission's doing, or by the machine's. Only the
//! first may cost a grade.

use anyhow::anyhow;
use std::io::{self, ErrorKind};
use std::path::Path;

#[derive(Debug)]
pub enum ReadError {
    /// It is the submission's doing. The reason is in words that follow a file's name.
    Refused(String),
    Machine(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // Unpacking keeps the modes and the long names that a student's zip had.
            ErrorKind::PermissionDenied | ErrorKind::InvalidFilename => {
                Self::Refused(format!("cannot be read ({error})"))
            }
            kind if kind == ErrorKind::InvalidInput || error.raw_os_error().is_none() => {
                Self::Refused(format!("is damaged ({error})"))
            }
            _ => Self::Machine(error),
        }
    }
}

impl ReadError {
    /// Makes an error of it, for where no note can be made of it.
    pub fn about(self, path: &Path) -> anyhow::Error {
        match self {
            Self::Refused(why) => anyhow!("{} {why}", path.display()),
            Self::Machine(error) => anyhow!("cannot read {}: {error}", path.display()),
        }
    }
}

/// Passes `size` on, or refuses it.
pub fn within(size: u64, limit: u64) -> Result<u64, ReadError> {
    let mib = limit.div_ceil(1 << 20);
    match size <= limit {
        true => Ok(size),
        false => Err(ReadError::Refused(format!(
            "is larger than the limit of {mib} MiB"
        ))),
    }
}
