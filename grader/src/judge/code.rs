//! Finds things in a student's source by looking at its lines. This only chooses what a message
//! points at, so it need not parse, and it works on code that does not compile.

use crate::build::Package;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::support::words::join;
use grader_kit::harness::message::Panic;

/// Warnings that can be the reason for a wrong answer.
const TELLING_WARNINGS: [&str; 7] = [
    "unused_must_use",
    "unconditional_recursion",
    "unused_assignments",
    "unused_comparisons",
    "unused_variables",
    "unreachable_code",
    "path_statements",
];

const MAX_WARNINGS: usize = 2;
const MAX_SIGNATURE_LINES: usize = 12;

pub struct FunctionHead {
    pub name: String,
    pub location: Location,
    /// Up to its body, on one line.
    pub signature: String,
    /// Whether it stands in a block, as a method does.
    indented: bool,
    has_todo: bool,
    /// The names that stand before a `(` in its body.
    calls: Vec<String>,
}

pub struct Code {
    pub functions: Vec<FunctionHead>,
}

impl Code {
    pub fn of(package: &Package) -> Self {
        let mut functions = Vec::new();
        for name in package.sources.0.keys() {
            if name.ends_with(".rs") {
                let text = package.sources.text(name).unwrap_or_default();
                functions.extend(functions_in(&format!("{}/{name}", package.folder), &text));
            }
        }
        Self { functions }
    }

    pub fn function(&self, name: &str) -> Option<&FunctionHead> {
        let named = self
            .functions
            .iter()
            .filter(|function| function.name == name);
        named.min_by_key(|function| function.indented)
    }

    /// Whether `caller` calls `callee`, itself or through other functions.
    pub fn reaches(&self, caller: &str, callee: &str) -> bool {
        let (mut reached, mut next) = (vec![caller], 0);
        while let Some(&name) = reached.get(next) {
            let calls = self.function(name).map(|function| &function.calls);
            for called in calls.into_iter().flatten() {
                if !reached.contains(&&**called) {
                    reached.push(called);
                }
            }
            next += 1;
        }
        reached[1..].contains(&callee)
    }

    pub fn function_around(&self, at: &Location) -> Option<&FunctionHead> {
        let before = |function: &&FunctionHead| {
            function.location.file == at.file && function.location.line <= at.line
        };
        self.functions.iter().rfind(before)
    }

    /// The warnings that may explain why `failing` fails: its own, and those in functions that
    /// no case calls.
    pub fn warnings_for(
        &self,
        failing: &str,
        tested: &[&str],
        warnings: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let is_telling = |warning: &&Diagnostic| {
            let around = warning
                .locations
                .first()
                .and_then(|at| self.function_around(at));
            TELLING_WARNINGS.contains(&&*warning.code)
                && around.is_some_and(|function| {
                    !function.has_todo
                        && (function.name == failing || !tested.contains(&&*function.name))
                })
        };
        warnings
            .iter()
            .filter(is_telling)
            .take(MAX_WARNINGS)
            .cloned()
            .collect()
    }
}

/// A function is taken to run until the next one starts.
fn functions_in(file: &str, text: &str) -> Vec<FunctionHead> {
    let without_comment = |line| str::split_once(line, "//").map_or(line, |(code, _)| code);
    let lines: Vec<&str> = text.lines().map(without_comment).collect();
    let mut functions = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        if let Some(name) = function_name(line) {
            let head = lines[number..].iter().take(MAX_SIGNATURE_LINES);
            let head = join(head.map(|line| line.trim()), " ");
            functions.push(FunctionHead {
                name: name.into(),
                location: Location {
                    file: file.into(),
                    line: number as u32 + 1,
                },
                signature: head.split('{').next().unwrap_or_default().trim().into(),
                indented: line.starts_with([' ', '\t']),
                has_todo: false,
                calls: Vec::new(),
            });
        }
        if let Some(function) = functions.last_mut() {
            function.has_todo |= line.contains("todo!(");
            function.calls.extend(called_names(line).map(String::from));
        }
    }
    functions
}

fn called_names(line: &str) -> impl Iterator<Item = &str> {
    let before_brackets = line.rsplit('(').skip(1);
    before_brackets.filter_map(|part| part.rsplit(|c| !is_in_name(c)).next())
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn function_name(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("fn ")?;
    let is_keyword =
        |word: &str| word.starts_with("pub") || ["const", "async", "unsafe"].contains(&word);
    let name = after.trim_start().split(|c| !is_in_name(c)).next()?;
    (before.split_whitespace().all(is_keyword) && !name.is_empty()).then_some(name)
}

/// The line as reports name it, if the file is one of these packages'.
pub fn location_within(file: &str, line: u32, packages: &[&Package]) -> Option<Location> {
    let file = file.replace('\\', "/");
    packages.iter().find_map(|package| {
        let (_, name) = file.rsplit_once(&format!("{}/", package.folder))?;
        let is_theirs = package.sources.0.contains_key(name);
        is_theirs.then(|| Location {
            file: format!("{}/{name}", package.folder),
            line,
        })
    })
}

/// The innermost line of a panic that lies in one of these packages.
pub fn panic_location(panic: &Panic, packages: &[&Package]) -> Option<Location> {
    let within = |file: &str, line: u32| location_within(file, line, packages);
    let frame = |line: &str| {
        let (before, last) = line.trim().strip_prefix("at ")?.rsplit_once(':')?;
        // Windows gives no column.
        let with_column = before
            .rsplit_once(':')
            .filter(|(_, line)| line.parse::<u32>().is_ok());
        let (file, line) = with_column.unwrap_or((before, last));
        within(file, line.parse().ok()?)
    };
    within(&panic.site.file, panic.site.line).or_else(|| panic.backtrace.lines().find_map(frame))
}
