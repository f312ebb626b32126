//! Reads standard input for an argument that is written `NAME=-`.

use std::io::{self, IsTerminal, Read, Write};

/// Gives standard input. If it comes to be read, someone at a terminal is first told why the
/// command waits.
pub fn input(arguments: &[String]) -> impl Read {
    Prompt { arguments }.chain(io::stdin())
}

/// An empty source, which shows the prompt when it is read.
struct Prompt<'a> {
    arguments: &'a [String],
}

impl Prompt<'_> {
    fn text(&self) -> String {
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
        format!("Paste the value{whose}, then press Ctrl-{end} on an empty line.")
    }
}

impl Read for Prompt<'_> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        if io::stdin().is_terminal() {
            // A notice that cannot be shown is no reason to stop.
            let _ = writeln!(io::stderr(), "{}", self.text());
        }
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prompt_names_the_argument_if_only_one_can_be_meant() {
        let prompt = |words: [&str; 2]| {
            let arguments = &words.map(String::from);
            Prompt { arguments }.text()
        };
        assert!(prompt(["row=1", "grid=-"]).starts_with("Paste the value of `grid`, then"));
        assert!(prompt(["mark=-", "grid=-"]).starts_with("Paste the value, then"));
    }
}
