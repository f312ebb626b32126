//! A student's code, with the failing functions and lines marked.

use super::TEMPLATES;
use super::renderer::PageRenderer;
use super::shown::ShownExercise;
use crate::build::rustc::diagnostic::Location;
use crate::class::output::feedback::ShownEntry;
use crate::class::results::ExerciseResult;
use crate::report::ci::json::CaseReport;
use crate::report::html::code::{ExcerptMarks, HighlightedSource, StaffComment};
use crate::report::html::templates::Html;
use crate::support::words::{join, shorten};
use minijinja::context;
use serde::Serialize;
use std::collections::BTreeSet;

/// So much of one exercise's code is shown, so that one huge submission cannot swell a page.
const MAX_SOURCE_CHARS: usize = 100_000;
const MAX_LINE_CHARS: usize = 200;

#[derive(Hash, Serialize)]
pub struct CodeLink {
    location: String,
    /// The id of its line in an excerpt, if it is in this exercise.
    anchor: Option<String>,
}

struct ShownFile {
    name: String,
    anchor: String,
    source: HighlightedSource,
    is_cut: bool,
    marks: ExcerptMarks,
}

pub fn link(exercise: &ExerciseResult, at: &Location) -> CodeLink {
    let file = (exercise.sources.keys()).position(|path| is_in(at, &file_name(exercise, path)));
    CodeLink {
        location: at.to_string(),
        anchor: file.map(|file| format!("{}-{}", anchor(exercise, file), at.line)),
    }
}

/// Gives the text of a line in another of the student's exercises, which no excerpt here shows.
pub fn line_elsewhere(exercise: &ShownExercise, at: &Location) -> Option<String> {
    // A solution that stands in for an earlier exercise has the same names, in another folder.
    let is_own = |other, path| at.file == format!("exercises/{}", file_name(other, path));
    let mut others = (exercise.all.iter()).filter(|other| other.id != exercise.stored.id);
    let (_, text) =
        others.find_map(|other| other.sources.iter().find(|(path, _)| is_own(other, path)))?;
    let line = text.lines().nth((at.line as usize).checked_sub(1)?)?;
    Some(shorten(line.trim(), MAX_LINE_CHARS))
}

/// Draws the code for a student's page: what fails or has a comment, and no more.
pub fn excerpts(exercise: &ShownExercise) -> Vec<Html> {
    let functions = failing_functions(exercise);
    let locations = blamed_lines(exercise);
    if functions.is_empty()
        && locations.is_empty()
        && exercise.feedback.all_entries().next().is_none()
    {
        return Vec::new();
    }
    let mut files = Vec::from_iter(files(exercise));
    // A test or a driver is no function of the student's, and may call any.
    let is_found = |name: &&str| {
        files
            .iter()
            .any(|file| file.source.function(name).is_some())
    };
    if !functions.iter().all(is_found) {
        for file in files.iter_mut().filter(|file| file.name.ends_with(".rs")) {
            file.marks.is_all_shown = true;
        }
    }
    let marked = files.into_iter().filter(|ShownFile { marks, .. }| {
        marks.is_all_shown
            || !marks.functions.is_empty()
            || !marks.lines.is_empty()
            || !marks.comments.is_empty()
    });
    let excerpt = |file: ShownFile| {
        file.source
            .excerpt(&TEMPLATES, &file.name, &file.anchor, &file.marks)
    };
    marked.map(excerpt).collect()
}

/// Gives the code for the class page, as text with run lengths for its colours. The page's script
/// colours and numbers the lines when they are opened.
pub fn whole(exercise: &ShownExercise, renderer: &mut PageRenderer) -> Vec<Html> {
    let figure = |file: ShownFile| {
        let lines_of = |all: Vec<&Location>| {
            let here = all.into_iter().filter(|at| is_in(at, &file.name));
            join(here.map(|at| at.line), " ")
        };

        let figure = context! {
            errors => lines_of(errors(exercise)),
            suspects => lines_of(suspects(exercise)),
            file => file.name,
            is_cut => file.is_cut,
            colours => file.source.colours(),
            failing => join(file.marks.functions.into_iter().flatten(), " "),
            text => file.source.text,
        };
        renderer.share(TEMPLATES.render("source.html", figure))
    };
    files(exercise).map(figure).collect()
}

fn files(exercise: &ShownExercise) -> impl Iterator<Item = ShownFile> {
    let stored = exercise.stored;
    let mut room = MAX_SOURCE_CHARS;
    let functions = failing_functions(exercise);
    let locations = blamed_lines(exercise);
    stored
        .sources
        .iter()
        .enumerate()
        .map(move |(number, (path, text))| {
            let name = file_name(stored, path);
            let shown = shorten(text, room);
            room = room.saturating_sub(shown.chars().count());
            let source = HighlightedSource::new(path, &shown);
            let here = locations.iter().filter(|at| is_in(at, &name));
            ShownFile {
                marks: ExcerptMarks {
                    functions: functions
                        .iter()
                        .filter_map(|name| source.function(name))
                        .collect(),
                    lines: here.map(|at| at.line as usize).collect(),
                    comments: comments(exercise, path),
                    is_all_shown: false,
                },
                name,
                anchor: anchor(stored, number),
                source,
                is_cut: shown != *text,
            }
        })
}

/// Leaves out the comments that were made on other code, whose lines may have moved.
fn comments(exercise: &ShownExercise, path: &str) -> Vec<StaffComment> {
    let comment = |said: &ShownEntry| {
        let place = said
            .place
            .as_ref()
            .filter(|place| place.file == path && !said.outdated)?;
        Some(StaffComment {
            lines: place.first_line as usize..=place.last_line as usize,
            effect: said.effect.clone().unwrap_or_default(),
            text: said.reason.clone(),
        })
    };
    exercise
        .feedback
        .all_entries()
        .filter_map(comment)
        .collect()
}

fn cases<'r>(exercise: &ShownExercise<'r>) -> impl Iterator<Item = &'r CaseReport> + use<'r> {
    exercise
        .feedback
        .report
        .into_iter()
        .flat_map(|report| &report.cases)
}

/// Names the functions that ran and failed.
fn failing_functions<'r>(exercise: &ShownExercise<'r>) -> BTreeSet<&'r str> {
    let failing = cases(exercise).filter(|case| case.status.misbehaved());
    failing.map(|case| &*case.call).collect()
}

/// Gives every line that a failure points at.
fn blamed_lines<'r>(exercise: &ShownExercise<'r>) -> Vec<&'r Location> {
    let of_failures = cases(exercise).filter_map(|case| case.location.as_ref());
    of_failures
        .chain(suspects(exercise))
        .chain(errors(exercise))
        .collect()
}

fn errors<'r>(exercise: &ShownExercise<'r>) -> Vec<&'r Location> {
    let failure = exercise
        .verdict
        .and_then(|verdict| verdict.compile_failure.as_ref());
    let errors = failure.into_iter().flat_map(|failure| &failure.errors);
    errors.filter_map(|error| error.locations.first()).collect()
}

fn suspects<'r>(exercise: &ShownExercise<'r>) -> Vec<&'r Location> {
    let suspects = cases(exercise).flat_map(|case| &case.suspects);
    suspects.map(|suspect| &suspect.location).collect()
}

fn file_name(exercise: &ExerciseResult, path: &str) -> String {
    format!("{}_{}/{path}", exercise.id, exercise.name)
}

fn is_in(location: &Location, file_name: &str) -> bool {
    location.file.ends_with(file_name)
}

fn anchor(exercise: &ExerciseResult, file: usize) -> String {
    format!("line-{}-{file}", exercise.id)
}
