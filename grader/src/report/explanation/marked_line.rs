//! Draws a line of the student's code as the compiler would, with a part of it underlined.

use crate::judge::suspect::{MarkedLine, Suspect};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

const WIDTH: usize = 80;

pub fn suspect(suspect: &Suspect) -> Vec<String> {
    draw(&suspect.line, "look here", suspect.slip.words())
}

pub fn panic(line: &MarkedLine) -> Vec<String> {
    draw(line, "note", "the panic comes from this line")
}

fn draw(line: &MarkedLine, label: &str, words: &str) -> Vec<String> {
    let snippet = Snippet::source(&line.text)
        .path(&line.location.file)
        .line_start(line.location.line as usize)
        .annotation(AnnotationKind::Primary.span(line.marked.clone()));
    let title = Level::NOTE.with_name(label).primary_title(words);
    let drawing = Renderer::plain()
        .term_width(WIDTH)
        .render(&[Group::with_title(title).element(snippet)]);
    drawing.lines().map(String::from).collect()
}
