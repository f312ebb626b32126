//! Standard input, for an argument that is written `NAME=-`.

use std::io::{self, IsTerminal, Read, Write};

/// Tells someone at a terminal why the command waits, if it comes to be read.
pub fn input(arguments: &[String]) -> impl Read {
    Prompt { arguments }.chain(io::stdin())
}

/// Empty input.
struct Prompt<'a> {
    arguments: &'a [String],
}

impl Read for Prompt<'_> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        if io::stdin().is_terminal() {
            let pairs = self
                .arguments
                .iter()
                .filter_map(|word| word.split_once('='));
            let dashed: Vec<_> = pairs.filter(|(_, value)| *value == "-").collect();
            // For a `char`, `-` is the character itself, so there can be several.
            let whose = match dashed[..] {
                [(name, _)] => format!(" of `{}`", name.trim()),
                _ => String::new(),
            };
            let end = if cfg!(windows) { "Z and Enter" } else { "D" };
            // A notice that cannot be shown is no reason to stop.
            let _ = writeln!(
                io::stderr(),
                "Paste the value{whose}, then press Ctrl-{end} on an empty line."
            );
        }
        Ok(0)
    }
}
