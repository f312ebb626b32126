//! A student's code, with the failing functions and lines marked.

use super::exercise::ShownExercise;
use super::renderer::{PageRenderer, TEMPLATES};
use crate::build::rustc::diagnostic::Location;
use crate::class::output::feedback::ShownEntry;
use crate::class::results::ExerciseResult;
use crate::report::html::code::{Comment, Marks, Source};
use crate::report::html::templates::Html;
use crate::support::words::{join, shorten};
use minijinja::context;
use serde::Serialize;
use std::collections::BTreeSet;

/// Of one exercise's code, so that one huge submission cannot swell a page.
const MAX_SOURCE_CHARS: usize = 100_000;
const MAX_LINE_CHARS: usize = 200;

#[derive(Hash, Serialize)]
pub struct Link {
    location: String,
    /// The id of its line in an excerpt, if it is in this exercise.
    anchor: Option<String>,
}

struct File {
    name: String,
    anchor: String,
    source: Source,
    is_cut: bool,
    marks: Marks,
}

pub fn link(exercise: &ExerciseResult, at: &Location) -> Link {
    let file = (exercise.sources.keys()).position(|path| is_in(at, &file_name(exercise, path)));
    Link {
        location: at.to_string(),
        anchor: file.map(|file| format!("{}-{}", anchor(exercise, file), at.line)),
    }
}

/// The text of a line in another of the student's exercises, which no excerpt here shows.
pub fn line_elsewhere(exercise: &ShownExercise, at: &Location) -> Option<String> {
    // A solution that stands in for an earlier exercise has the same names, in another folder.
    let is_own = |it, path| at.file == format!("exercises/{}", file_name(it, path));
    let mut others = (exercise.all.iter()).filter(|it| it.id != exercise.stored.id);
    let (_, text) = others.find_map(|it| it.sources.iter().find(|(path, _)| is_own(it, path)))?;
    let line = text.lines().nth((at.line as usize).checked_sub(1)?)?;
    Some(shorten(line.trim(), MAX_LINE_CHARS))
}

/// For a student's page: what fails or has a comment, and no more.
pub fn excerpts(exercise: &ShownExercise) -> Vec<Html> {
    let (functions, locations) = failing(exercise);
    if functions.is_empty() && locations.is_empty() && exercise.shown.all_said().next().is_none() {
        return Vec::new();
    }
    let mut files = Vec::from_iter(files(exercise));
    // A test or a driver is no function of the student's, and may call any.
    let is_found = |name: &&str| files.iter().any(|it| it.source.function(name).is_some());
    if !functions.iter().all(is_found) {
        for file in files.iter_mut().filter(|it| it.name.ends_with(".rs")) {
            file.marks.is_all_shown = true;
        }
    }
    let marked = files.into_iter().filter(|File { marks, .. }| {
        marks.is_all_shown
            || !marks.functions.is_empty()
            || !marks.lines.is_empty()
            || !marks.comments.is_empty()
    });
    let excerpt = |it: File| {
        it.source
            .excerpt(&TEMPLATES, &it.name, &it.anchor, &it.marks)
    };
    marked.map(excerpt).collect()
}

/// For the index, whose script colours and numbers the lines when they are opened.
pub fn whole(exercise: &ShownExercise, renderer: &mut PageRenderer) -> Vec<Html> {
    let figure = |file: File| {
        let lines_of = |all: Vec<&Location>| {
            let here = all.into_iter().filter(|at| is_in(at, &file.name));
            join(here.map(|at| at.line), " ")
        };
        let (errors, suspects) = (lines_of(errors(exercise)), lines_of(suspects(exercise)));
        let figure = context! {
            errors,
            suspects,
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

fn files(exercise: &ShownExercise) -> impl Iterator<Item = File> {
    let (stored, mut room) = (exercise.stored, MAX_SOURCE_CHARS);
    let (functions, locations) = failing(exercise);
    stored
        .sources
        .iter()
        .enumerate()
        .map(move |(number, (path, text))| {
            let (name, shown) = (file_name(stored, path), shorten(text, room));
            room = room.saturating_sub(shown.chars().count());
            let source = Source::new(path, &shown);
            let here = locations.iter().filter(|at| is_in(at, &name));
            File {
                marks: Marks {
                    functions: functions
                        .iter()
                        .filter_map(|it| source.function(it))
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

/// Not those that were made on other code, whose lines may have moved.
fn comments(exercise: &ShownExercise, path: &str) -> Vec<Comment> {
    let comment = |said: &ShownEntry| {
        let place = said
            .place
            .as_ref()
            .filter(|it| it.file == path && !said.outdated)?;
        Some(Comment {
            lines: place.first_line as usize..=place.last_line as usize,
            effect: said.effect.clone(),
            text: said.reason.clone(),
        })
    };
    exercise.shown.all_said().filter_map(comment).collect()
}

/// The functions that ran and failed, and every line that a failure points at.
fn failing<'r>(exercise: &ShownExercise<'r>) -> (BTreeSet<&'r str>, Vec<&'r Location>) {
    let cases = exercise
        .shown
        .report
        .iter()
        .flat_map(|report| &report.cases);
    let functions = cases.clone().filter(|case| case.status.misbehaved());
    let locations = (cases.filter_map(|case| case.location.as_ref()))
        .chain(suspects(exercise))
        .chain(errors(exercise));
    (
        functions.map(|case| &*case.call).collect(),
        locations.collect(),
    )
}

fn errors<'r>(exercise: &ShownExercise<'r>) -> Vec<&'r Location> {
    let failure = exercise.verdict.and_then(|it| it.compile_failure.as_ref());
    let errors = failure.into_iter().flat_map(|it| &it.errors);
    errors.filter_map(|it| it.locations.first()).collect()
}

fn suspects<'r>(exercise: &ShownExercise<'r>) -> Vec<&'r Location> {
    let cases = exercise.shown.report.into_iter().flat_map(|it| &it.cases);
    let suspects = cases.flat_map(|case| &case.suspects);
    suspects.map(|it| &it.location).collect()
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
