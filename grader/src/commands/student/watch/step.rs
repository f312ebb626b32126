//! Lends the terminal to `grader replay`.

use super::job::Launcher;
use crate::commands::say;
use anyhow::Result;

/// Call this while the full screen is closed.
pub fn through(launcher: &Launcher, exercise: &str) -> Result<()> {
    let status = launcher.run_on_terminal(&["replay", exercise])?;
    // The full screen would cover what it has said.
    if !status.success() {
        say("\nPress Enter to go back.")?;
        std::io::stdin().read_line(&mut String::new())?;
    }
    Ok(())
}
