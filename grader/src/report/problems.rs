//! Errors in the course, drawn as the compiler draws its own.

use crate::course::problem::{Problem, Problems};
use crate::support::words::{count, printable, shorten};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

const MAX_SHOWN: usize = 100;
const MAX_MESSAGE_CHARS: usize = 4_000;
/// In less, the renderer cuts away most of a quoted line.
const MIN_WIDTH: usize = 80;

pub fn render(problems: &Problems, width: usize) -> String {
    let errors = count(problems.0.len(), "error");
    render_each(problems, width)
        + &format!("Stopped because of {errors}; nothing was graded or changed.\n")
}

pub fn render_each(problems: &Problems, width: usize) -> String {
    let renderer = Renderer::styled().term_width(width.max(MIN_WIDTH));
    let shown = problems.0.iter().take(MAX_SHOWN);
    shown
        .map(|problem| renderer.render(&[group(problem)]) + "\n\n")
        .collect()
}

fn group(problem: &Problem) -> Group<'_> {
    let message = printable(&shorten(&problem.message, MAX_MESSAGE_CHARS));
    let mut group = Group::with_title(Level::ERROR.primary_title(message));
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
