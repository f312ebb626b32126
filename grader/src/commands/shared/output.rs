//! What commands write for a person.

use crate::course::problem::Problems;
use crate::report::terminal::page::{BAD, paint};
use crate::report::{problems, terminal};
use crate::support::words::printable;
use anyhow::Result;
use std::io::{ErrorKind, Write};

/// An error as the user is to see it.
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
    match stdout
        .write_all(painted.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes one line that may hold anyone's text.
pub fn say(line: impl AsRef<str>) -> Result<()> {
    print(&(printable(line.as_ref()) + "\n"))
}
