//! Every `grader …` in the manual names a real command and real flags, whether or not it is run.

use super::{assert_none, manual, parse, read, repository};
use crate::support::{Run, grader_in};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use regex_lite::Regex;
use std::collections::BTreeMap;

/// The code within sentences, and the lines of `sh` blocks.
fn pieces_of_code(text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut is_shell = false;
    for event in parse(text) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) => is_shell = &*kind == "sh",
            Event::End(TagEnd::CodeBlock) => is_shell = false,
            Event::Text(code) if is_shell => pieces.extend(code.lines().map(String::from)),
            Event::Code(code) => pieces.push(code.to_string()),
            _ => {}
        }
    }
    pieces
}

/// The flags that a command's help lists, or `None` if there is no such command.
fn flags_of(command: &str) -> Option<Vec<String>> {
    let args: Vec<&str> = command.split_whitespace().chain(["-h"]).collect();
    let help = Run::of(&mut grader_in(repository(), &args));
    let flag = Regex::new(r"(?m)^  (?:-\w,|   ) (--[\w-]+)").unwrap();
    let flags = flag.captures_iter(&help.stdout);
    (help.code == Some(0)).then(|| flags.map(|found| found[1].to_owned()).collect())
}

#[test]
fn every_command_and_flag_exists() {
    // Only `ci` has commands of its own. A comment or a pipe ends the arguments.
    let call = Regex::new(r"^grader((?: ci)?(?: [a-z][\w-]*)?)( [^#|]*|$)").unwrap();
    let mut known = BTreeMap::new();
    let mut faults = Vec::new();
    for page in manual() {
        for code in pieces_of_code(&read(&page)) {
            let Some(call) = call.captures(code.trim()) else {
                continue;
            };
            let flags = known
                .entry(call[1].to_owned())
                .or_insert_with(|| flags_of(&call[1]));
            let mut used = call[2]
                .split([' ', '='])
                .filter(|word| word.starts_with("--"));
            let is_real = |flags: &Vec<String>| used.all(|flag| flags.contains(&flag.into()));
            if !flags.as_ref().is_some_and(is_real) {
                faults.push(format!("{}: {code}", page.display()));
            }
        }
    }
    assert!(known.contains_key(" watch"), "{:?}", known.keys());
    assert_none(&faults);
}
