//! What is said of a program's failure in place of a function's.

use super::{Block, Sides, difference, value};
use crate::course::Value;
use crate::judge::verdict::{Difference, FailingInput, Fault, Subject};
use crate::run::outcome::Stop;
use crate::support::words::join;

/// A longer line may be cut before the place where it differs.
const LONG_LINE_CHARS: usize = 50;

pub const STDERR_TITLE: &str = "It wrote to standard error, which is not compared:";

/// How to start it so by hand.
pub fn command(args: &[&str]) -> String {
    let quoted = |arg: &&str| {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./=+,:@".contains(c);
        match !arg.is_empty() && arg.chars().all(is_plain) {
            true => arg.to_string(),
            false => format!("'{}'", arg.replace('\'', r"'\''")),
        }
    };
    match args {
        [] => "cargo run".into(),
        _ => format!("cargo run -- {}", join(args.iter().map(quoted), " ")),
    }
}

pub fn input(args: &[String], stdin: &str, input: &FailingInput) -> Vec<Block> {
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let mut blocks = vec![Block::Gap, Block::Call(command(&args))];
    blocks.extend(input.generated.map(|inputs| {
        Block::Remark(format!(
            "The smallest that fails of {inputs} generated inputs."
        ))
    }));
    for (name, text) in &input.files {
        blocks.push(value::quote(&format!("the file {name}"), text));
    }
    if stdin.is_empty() {
        blocks.push(Block::Remark("Its standard input is empty.".into()));
        return blocks;
    }
    blocks.push(value::quote("standard input", stdin));
    if stdin.contains("\r\n") {
        blocks.push(Block::Remark(r"It has lines that end in \r\n.".into()));
    }
    if !stdin.ends_with('\n') {
        blocks.push(Block::Remark("Its last line has no line end.".into()));
    }
    blocks
}

/// `None` for a part that is compared as a function's is.
pub fn compare(difference: &Difference) -> Option<Vec<Block>> {
    match (
        &difference.subject,
        difference.expected(),
        difference.actual(),
    ) {
        (Subject::Result, Some(Value::Text(expected)), Some(Value::Text(actual))) => {
            Some(outputs(expected, actual))
        }
        (Subject::Result, None, Some(Value::Text(actual))) => {
            Some(vec![value::quote("your output", actual)])
        }
        (Subject::After(_), Some(expected), Some(actual)) => Some(vec![Block::Paragraph(format!(
            "It ends with the exit code {actual}, and {expected} is expected."
        ))]),
        (Subject::After(_), None, _) => Some(Vec::new()),
        _ => None,
    }
}

fn outputs(expected: &str, actual: &str) -> Vec<Block> {
    let mut blocks = vec![Block::Heading("standard output".into())];
    blocks.extend(difference::of_texts(expected, actual, Sides::ANSWERS));
    let is_by_lines = blocks.iter().any(|block| matches!(block, Block::Lines(_)));
    let lines = expected
        .split_inclusive('\n')
        .zip(actual.split_inclusive('\n'));
    let Some((index, (wanted, got))) = lines.enumerate().find(|(_, (a, b))| a != b) else {
        return blocks;
    };
    let visible = |line: &str| line.replace(|c: char| !is_visible(c), "");
    let is_long = wanted.chars().count().min(got.chars().count()) > LONG_LINE_CHARS;
    if is_by_lines && (is_long || visible(wanted) == visible(got)) {
        let title = format!("line {}, character by character", index + 1);
        blocks.extend([Block::Gap, Block::Heading(title)]);
        blocks.extend(difference::of_texts(wanted, got, Sides::ANSWERS));
    }
    if wanted.strip_suffix('\n') == Some(got) {
        let sentence = "Your last line has no line end. `println!` writes one; `print!` does not.";
        blocks.extend([Block::Gap, Block::Paragraph(sentence.into())]);
    }
    blocks
}

fn is_visible(c: char) -> bool {
    !c.is_whitespace() && (c.is_ascii_graphic() || c.escape_debug().len() == 1)
}

/// `None` where the advice for a function holds too.
pub fn advice(fault: &Fault) -> Option<&'static str> {
    let Fault::Stopped {
        stop,
        too_slow: None,
        ..
    } = fault
    else {
        return None;
    };
    match stop {
        Stop::Flooded | Stop::OutOfTime { .. } => Some(
            "Look for a loop that never ends. If it reads input: does it stop when there is no \
             more? Then `read_line` gives `Ok(0)`, again and again.",
        ),
        Stop::TooLarge => {
            Some("A program may print 256 KiB. Look for a loop that prints too much.")
        }
        Stop::Exited(_) => Some("The system could not start it."),
        _ => None,
    }
}
