//! Draws errors and warnings about the course, as the compiler draws its own.

use crate::course::problem::{Problem, Problems};
use crate::support::words::{count, printable, shorten};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

const MAX_SHOWN: usize = 100;
const MAX_MESSAGE_CHARS: usize = 4_000;
/// In fewer columns, the renderer cuts away most of a quoted line.
const MIN_WIDTH: usize = 80;

/// Draws errors that have stopped a command, and says so.
pub fn render(problems: &Problems, width: usize) -> String {
    let errors = count(problems.0.len(), "error");
    render_each(problems, width)
        + &format!("Stopped because of {errors}; nothing was graded or changed.\n")
}

/// Draws errors that the command has gone on after.
pub fn render_each(problems: &Problems, width: usize) -> String {
    render_as(Level::ERROR, &problems.0, width)
}

pub(crate) fn render_warnings(problems: &[Problem], width: usize) -> String {
    render_as(Level::WARNING, problems, width)
}

fn render_as(level: Level, problems: &[Problem], width: usize) -> String {
    let renderer = Renderer::styled().term_width(width.max(MIN_WIDTH));
    let shown = problems.iter().take(MAX_SHOWN);
    shown
        .map(|problem| renderer.render(&[group(level.clone(), problem)]) + "\n\n")
        .collect()
}

fn group<'a>(level: Level<'a>, problem: &'a Problem) -> Group<'a> {
    let message = printable(&shorten(&problem.message, MAX_MESSAGE_CHARS));
    let mut group = Group::with_title(level.primary_title(message));
    if let Some(place) = &problem.place {
        let text = &place.file.text;
        let start = text.floor_char_boundary(place.span.start);
        // The first line of a long value is enough to find it.
        let line_end = text[start..]
            .find('\n')
            .map_or(text.len(), |length| start + length);
        let end = text
            .floor_char_boundary(place.span.end)
            .clamp(start, line_end);
        let marked = AnnotationKind::Primary.span(start..end);
        group = group.element(
            Snippet::source(text)
                .path(&place.file.path)
                .annotation(marked),
        );
    }
    if !problem.help.is_empty() {
        group = group.element(Level::HELP.message(printable(&problem.help)));
    }
    group
}
