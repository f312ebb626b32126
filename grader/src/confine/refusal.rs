//! What a sandbox refuses although right code may do it elsewhere.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// It holds nothing of the code's choosing, which could be a hidden input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Process,
    Socket,
    /// Some systems do not tell which.
    ProcessOrSocket,
    SharedFolder,
}

impl Refusal {
    pub fn cure(self) -> &'static str {
        match self {
            Self::Process => "do that work in Rust, on a thread if need be",
            Self::Socket => "use a channel, or `UnixStream::pair()`",
            Self::ProcessOrSocket => "use threads and channels",
            Self::SharedFolder => "write under `std::env::temp_dir()`",
        }
    }
}

/// It follows "the code".
impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let act = match self {
            Self::Process => "starts a process",
            Self::Socket => "opens a socket",
            Self::ProcessOrSocket => "starts a process or opens a socket",
            Self::SharedFolder => "writes in a shared folder such as /tmp",
        };
        write!(f, "{act}, which the sandbox refuses")
    }
}
