//! A line that may be the faulty one. A failure holds its suspects among its warnings, in the
//! compiler's form, under a code of their own.

use super::verdict::Failure;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::course::TextFile;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

const CODE: &str = "suspect";
/// Of the line on which a call panics. That is a fact, and need not be the faulty line.
const PANIC: &str = "panic";
const WIDTH: usize = 80;

/// Underlines what of `place` lies on its first line. `words` say what kind of thing is wrong.
pub(crate) fn at(file: &TextFile, place: Range<usize>, words: &str) -> Diagnostic {
    drawn(file, place, "look here", words)
}

/// The whole of that line.
pub(crate) fn panic_at(file: &TextFile, line: u32) -> Option<Diagnostic> {
    let mut lines = file.text.split_inclusive('\n');
    let before: usize = lines
        .by_ref()
        .take(line.checked_sub(1)? as usize)
        .map(str::len)
        .sum();
    let text = lines.next()?;
    let place = before + text.len() - text.trim_start().len()..before + text.len();
    Some(Diagnostic {
        code: PANIC.into(),
        ..drawn(file, place, "note", "the panic comes from this line")
    })
}

fn drawn(file: &TextFile, place: Range<usize>, label: &str, words: &str) -> Diagnostic {
    let first = file.text[place.clone()].lines().next().unwrap_or_default();
    let marked = AnnotationKind::Primary.span(place.start..place.start + first.trim_end().len());
    let snippet = Snippet::source(&file.text)
        .path(&file.path)
        .annotation(marked);
    let title = Level::NOTE.with_name(label).primary_title(words);
    Diagnostic {
        is_error: false,
        code: CODE.into(),
        message: words.into(),
        rendered: (Renderer::plain().term_width(WIDTH))
            .render(&[Group::with_title(title).element(snippet)]),
        locations: vec![Location {
            file: file.path.clone(),
            line: file.text[..place.start].matches('\n').count() as u32 + 1,
        }],
    }
}

impl Failure {
    /// The best first.
    pub(crate) fn suspects(&self) -> impl Iterator<Item = &Diagnostic> {
        self.warnings.iter().filter(|it| it.code == CODE)
    }

    pub(crate) fn best_location(&self) -> Option<&Location> {
        let suspected = self.suspects().flat_map(|it| &it.locations);
        suspected.chain(&self.location).next()
    }

    pub(crate) fn compiler_warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.warnings
            .iter()
            .filter(|it| ![CODE, PANIC].contains(&&*it.code))
    }

    pub(crate) fn panic_line(&self) -> Option<&Diagnostic> {
        self.warnings.iter().find(|it| it.code == PANIC)
    }
}
