//! The rows about beginners' attempts at this course, in a handout.

use crate::edit::{self, bytes_of, is_public};
use crate::suspects::{self, Tally};
use crate::table::Row;
use crate::testbed::Testbed;
use crate::{files, stepping};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
struct Attempts {
    answer: Vec<Attempt>,
}

#[derive(Deserialize)]
struct Attempt {
    /// The number of the exercise.
    on: String,
    /// The faulty lines of `code`.
    lines: Vec<usize>,
    code: String,
}

/// A file of the solution, with the attempt at its end in place of the functions of its names.
struct AttemptedFile {
    path: &'static str,
    text: String,
    lines_before_attempt: usize,
}

/// An attempt that stands in a handout.
struct PlacedAttempt<'a> {
    attempt: &'a Attempt,
    file: AttemptedFile,
    name: String,
    handout: &'a Path,
}

pub fn measure(testbed: &Testbed) -> Result<Vec<Row>> {
    let settings = &testbed.settings;
    if !settings.attempts.is_file() {
        return Ok(Row::lacking(
            "attempts",
            &settings.attempts,
            "SPEED_ATTEMPTS",
        ));
    }
    let mut tally = Tally::default();
    for_each(testbed, |placed| {
        let PlacedAttempt {
            attempt,
            file,
            name,
            handout,
        } = placed;
        let searched = suspects::search(&settings.grader, handout, &attempt.on, &name)?;
        if searched.compiles && !searched.passes {
            tally.add(&name, &searched, |suspect| {
                let mut lines = attempt.lines.iter();
                suspect.file.ends_with(file.path)
                    && lines.any(|line| file.lines_before_attempt + line == suspect.line)
            });
        }
        Ok(())
    })?;
    Ok(tally.rows("attempts"))
}

pub fn step_through(testbed: &Testbed) -> Result<Vec<Row>> {
    let settings = &testbed.settings;
    if !settings.attempts.is_file() {
        return Ok(Row::lacking(
            "step-attempts",
            &settings.attempts,
            "SPEED_ATTEMPTS",
        ));
    }
    let mut tally = stepping::Tally::default();
    for_each(testbed, |placed| {
        tally.add(
            &settings.grader,
            placed.handout,
            &placed.attempt.on,
            &placed.name,
        )
    })?;
    Ok(tally.rows("step-attempts", "attempts"))
}

/// Puts each attempt in turn into a handout whose other exercises are solved.
fn for_each(testbed: &Testbed, mut visit: impl FnMut(PlacedAttempt) -> Result<()>) -> Result<()> {
    let course = &testbed.course;
    let path = &testbed.settings.attempts;
    let attempts: Attempts = toml::from_str(&files::read_text(path)?)?;
    let folder = testbed.handout()?;
    let handout = folder.path();
    course.solve_all(handout)?;

    for (number, attempt) in (1..).zip(&attempts.answer) {
        let exercise = course.exercise(&attempt.on)?;
        let name = format!("{}-{number:03}", files::name_of(&path.with_extension("")));
        let file = attempt
            .in_solution(&exercise.solution_folder(&course.root))
            .with_context(|| name.clone())?;
        files::write(&exercise.folder(handout).join(file.path), &file.text)?;
        visit(PlacedAttempt {
            attempt,
            file,
            name,
            handout,
        })?;
        course.solve(&exercise, handout)?;
    }
    Ok(())
}

impl Attempt {
    fn in_solution(&self, solution_folder: &Path) -> Result<AttemptedFile> {
        let is_main = edit::defines(&self.code, "main");
        let path = if is_main { "src/main.rs" } else { "src/lib.rs" };
        let solution = files::read_text(&solution_folder.join(path))?;
        let rest =
            self.without_unused_helpers(edit::without_functions_of(&solution, &self.code)?)?;
        Ok(AttemptedFile {
            path,
            lines_before_attempt: rest.lines().count(),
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
                let name = function.sig.ident.to_string();
                let own = bytes_of(item);
                let elsewhere = [&text[..own.start], &text[own.end..], &self.code];
                let is_used =
                    is_public(&function.vis) || elsewhere.iter().any(|code| code.contains(&name));
                (!is_used && name != "main").then_some(own)
            });
            match unused {
                Some(bytes) => text.replace_range(bytes, ""),
                None => return Ok(text),
            }
        }
    }
}
