//! Reads what a page has its reader do: its `console` blocks, and the comments that prepare them.

use super::parse;
use pulldown_cmark::{CodeBlockKind, Event, Tag};
use std::ops::Range;

pub enum Step<'p> {
    /// Starts afresh in the scene of this name.
    Enter(&'p str),
    /// A script that the reader does not see.
    Prepare(&'p str),
    /// Puts the text of a code block into a file.
    Write { file: &'p str, text: &'p str },
    /// Puts the text of a code block in place of the function that starts as it does.
    Edit { file: &'p str, text: &'p str },
    /// A command, and the place on the page of what it prints.
    Type {
        command: &'p str,
        shown: Range<usize>,
    },
}

pub fn of(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    let mut for_next_block = None;
    for (event, place) in parse(page).into_offset_iter() {
        let source = page[place.clone()].trim_end();
        match event {
            Event::Start(Tag::HtmlBlock) => match instruction(source) {
                Some(("in", scene)) => steps.push(Step::Enter(scene)),
                Some(("run", script)) => steps.push(Step::Prepare(script)),
                other => for_next_block = other,
            },
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) => {
                let start = place.start + source.find('\n').unwrap() + 1;
                let end = place.start + source.rfind('\n').unwrap() + 1;
                let text = &page[start..end];
                match for_next_block.take() {
                    Some(("write", file)) => steps.push(Step::Write { file, text }),
                    Some(("edit", file)) => steps.push(Step::Edit { file, text }),
                    Some((word, _)) => panic!("`{word}:` is not in, run, write or edit"),
                    None if &*kind == "console" => steps.extend(commands(page, start..end)),
                    None => {}
                }
            }
            _ => {}
        }
    }
    steps
}

/// The two halves of a comment such as `<!-- in: course -->`.
fn instruction(html: &str) -> Option<(&str, &str)> {
    let comment = html.strip_prefix("<!--")?.strip_suffix("-->")?;
    let (word, rest) = comment.trim().split_once(':')?;
    (!word.contains(' ')).then_some((word, rest.trim()))
}

/// A command is a line that starts with `$ `, with its here-document if it has one.
fn commands(page: &str, mut block: Range<usize>) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    while !block.is_empty() {
        let rest = &page[block.clone()];
        assert!(rest.starts_with("$ "), "no `$ ` at the start of:\n{rest}");
        let mut length = rest.find('\n').unwrap();
        if let Some((_, word)) = rest[..length].split_once("<<") {
            let last_line = format!("\n{}\n", word.trim_matches('\''));
            length = rest.find(&last_line).expect(word) + last_line.len() - 1;
        }
        let next = rest[length..].find("\n$ ");
        let end = next.map_or(block.end, |at| block.start + length + at + 1);
        steps.push(Step::Type {
            command: &rest[2..length],
            shown: block.start + length + 1..end,
        });
        block.start = end;
    }
    steps
}
