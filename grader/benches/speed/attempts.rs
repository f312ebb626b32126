//! The rows about beginners' attempts at this course, in a handout.

use crate::course::rust::edits;
use crate::course::rust::modules::{is_public, range};
use crate::course::rust::sources::Sources;
use crate::process;
use crate::settings::Settings;
use crate::stepping;
use crate::support::files;
use crate::suspects::{self, Tally};
use crate::table::Row;
use crate::testbed::Testbed;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::ops::Range;
use std::path::Path;

const NAME: &str = "attempts";

#[derive(Deserialize)]
struct Attempts {
    answer: Vec<Attempt>,
}

#[derive(Deserialize)]
struct Attempt {
    on: String,
    /// The faulty ones of `code`.
    lines: Vec<usize>,
    code: String,
}

/// A file of the solution, with the attempt at its end in place of the functions of its names.
struct Made {
    file: String,
    text: String,
    lines_before: usize,
}

/// An attempt that stands in a handout.
struct Placed<'a> {
    attempt: &'a Attempt,
    made: Made,
    name: String,
    handout: &'a Path,
}

pub fn measure(testbed: &Testbed) -> Result<Vec<Row>> {
    let (
        Settings {
            grader, attempts, ..
        },
        mut tally,
    ) = (testbed.settings, Tally::default());
    if !attempts.is_file() {
        return Ok(Row::lacking(NAME, attempts, "SPEED_ATTEMPTS"));
    }
    for_each(
        testbed,
        |Placed {
             attempt,
             made,
             name,
             handout,
         }| {
            let searched = suspects::search(grader, handout, &attempt.on, &name)?;
            if searched.compiles && !searched.passes {
                tally.add(&name, &searched, |suspect| {
                    let mut lines = attempt.lines.iter().map(|line| line + made.lines_before);
                    suspect.file.ends_with(&made.file) && lines.any(|line| line == suspect.line)
                });
            }
            Ok(())
        },
    )?;
    Ok(tally.rows(NAME))
}

pub fn step_through(testbed: &Testbed) -> Result<Vec<Row>> {
    let (
        Settings {
            grader, attempts, ..
        },
        name,
    ) = (testbed.settings, "step-attempts");
    if !attempts.is_file() {
        return Ok(Row::lacking(name, attempts, "SPEED_ATTEMPTS"));
    }
    let mut tally = stepping::Tally::default();
    for_each(testbed, |it| {
        tally.add(grader, it.handout, &it.attempt.on, &it.name)
    })?;
    Ok(tally.rows(name, "attempts"))
}

fn for_each(testbed: &Testbed, mut visit: impl FnMut(Placed) -> Result<()>) -> Result<()> {
    let (path, course) = (&testbed.settings.attempts, testbed.checker.course);
    let attempts: Attempts = toml::from_str(&files::read_text(path)?)?;
    let (copy, folder) = (testbed.copy()?, tempfile::tempdir()?);
    let handout = folder.path().join("handout");
    process::run(copy.grader().arg("handout").arg(&handout))?.exited(0)?;
    for step in &course.exercise_ids {
        let solution = course.solution(step)?.rust_only();
        solution.write_to(&handout.join(step.exercise_folder()))?;
    }

    for (number, attempt) in (1..).zip(&attempts.answer) {
        let step = course.select(std::slice::from_ref(&attempt.on))?.remove(0);
        let (solution, folder) = (course.solution(&step)?, step.exercise_folder());
        let name = format!("{}-{number:03}", files::name_of(&path.with_extension("")));
        let made = attempt.make(&solution).with_context(|| name.clone())?;
        files::write(&handout.join(&folder).join(&made.file), &made.text)?;
        let handout = &handout;
        visit(Placed {
            attempt,
            made,
            name,
            handout,
        })?;
        solution.rust_only().write_to(&handout.join(&folder))?;
    }
    Ok(())
}

impl Attempt {
    fn make(&self, solution: &Sources) -> Result<Made> {
        let is_main = self.defines("main");
        let file = if is_main { "src/main.rs" } else { "src/lib.rs" };
        let text = solution.text(file).context("the solution lacks its file")?;
        let items = syn::parse_file(&text)?.items;
        let replaced = items.iter().flat_map(|item| self.replaced_in(item));
        let removals = Vec::from_iter(replaced.map(|bytes| (bytes, String::new())));
        ensure!(!removals.is_empty(), "the attempt replaces nothing");
        let rest = self.without_unused_helpers(edits::apply(&text, removals))?;
        Ok(Made {
            file: file.into(),
            lines_before: rest.lines().count(),
            text: rest + &self.code,
        })
    }

    /// A student would not have them, and an edit could call one.
    fn without_unused_helpers(&self, mut text: String) -> Result<String> {
        loop {
            let unused = syn::parse_file(&text)?.items.iter().find_map(|item| {
                let syn::Item::Fn(function) = item else {
                    return None;
                };
                let (name, own) = (function.sig.ident.to_string(), range(item));
                let elsewhere = [&text[..own.start], &text[own.end..], &self.code];
                let is_used =
                    is_public(&function.vis) || elsewhere.iter().any(|it| it.contains(&name));
                (!is_used && name != "main").then_some(own)
            });
            match unused {
                Some(bytes) => text.replace_range(bytes, ""),
                None => return Ok(text),
            }
        }
    }

    /// By its text, as the attempt need not be Rust.
    fn defines(&self, name: impl std::fmt::Display) -> bool {
        self.code.contains(&format!("fn {name}("))
    }

    fn replaced_in(&self, item: &syn::Item) -> Vec<Range<usize>> {
        match item {
            syn::Item::Fn(function) if self.defines(&function.sig.ident) => vec![range(item)],
            syn::Item::Impl(block) => {
                let methods = block.items.iter().filter(
                    |it| matches!(it, syn::ImplItem::Fn(method) if self.defines(&method.sig.ident)),
                );
                let whole_or_part = |method| match block.trait_ {
                    Some(_) => range(item),
                    None => range(method),
                };
                methods.map(whole_or_part).collect()
            }
            _ => Vec::new(),
        }
    }
}
