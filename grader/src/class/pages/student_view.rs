//! What the staff see of one student in `index.html`.

use super::drawing;
use super::exercise::{self, Showing, note};
use super::parts::Parts;
use crate::class::output::Output;
use crate::class::output::feedback::Feedback;
use crate::class::output::result::{ExerciseResult, State, StudentResult};
use crate::report::html::text;
use crate::support::files;
use crate::support::words::{join, shorten};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Of one exercise's code, so that one huge submission cannot swell the page.
const MAX_SOURCE_CHARS: usize = 100_000;

/// Each exercise's code beside its failures, the hidden ones too.
pub fn render(result: &StudentResult, output: &Output, parts: &mut Parts) -> String {
    let feedback = Feedback::of(result, true);
    let link = |path: PathBuf| text(&files::relative(&path, &output.root));
    let mut html = format!(
        "<h1 tabindex=\"-1\"><bdi>{}</bdi></h1>{}<p class=\"faint\"><a href=\"{}\">The student's page</a> · \
         <a href=\"{}\">Every failure in full, as JSON</a></p>",
        text(&result.student),
        exercise::total(&feedback),
        link(output.feedback_path(&result.student, "html")),
        link(output.result_path(&result.student)),
    );
    html.extend(result.notes.iter().map(|sentence| note(&text(sentence))));
    for (shown, stored) in feedback.exercises.iter().zip(&result.exercises) {
        let mut showing = Showing {
            draws_all: false,
            share: &mut |html| parts.placeholder(&html),
        };
        let body = staff_notes(stored) + &exercise::body(shown, &mut showing);
        let is_unremarkable =
            stored.earned() == Some(stored.max_score) && stored.adjustment.is_none();
        html += &format!(
            "<details class=\"exercise\"{}><summary><h2>{} {}</h2></summary>\
             <div class=\"pair\"><div>{}</div><div class=\"sources\">{}</div></div></details>",
            if is_unremarkable { "" } else { " open" },
            exercise::title(shown.id, shown.name),
            exercise::mark(shown),
            parts.placeholder(&body),
            sources(stored, parts),
        );
    }
    html
}

fn sources(exercise: &ExerciseResult, parts: &mut Parts) -> String {
    let (mut html, mut room) = (String::new(), MAX_SOURCE_CHARS);
    for (path, source) in &exercise.sources {
        let file = text(&format!("{}_{}/{path}", exercise.id, exercise.name));
        let shown = shorten(source, room);
        room = room.saturating_sub(shown.chars().count());
        let cut = if shown == *source {
            ""
        } else {
            " (cut short; the JSON has all of it)"
        };
        html += &parts.placeholder(&format!(
            "<figure data-file=\"{file}\"><figcaption>{file}{cut}</figcaption>\
             <pre tabindex=\"0\"><code>{}</code></pre></figure>",
            text(&shown)
        ));
    }
    html
}

fn staff_notes(exercise: &ExerciseResult) -> String {
    let mut html = String::new();
    if let State::Fault(said) = &exercise.state {
        html += &format!(
            "<p class=\"note\"><b>A fault of the machine or the course:</b></p>{}",
            drawing::fixed(said)
        );
    }
    let cases = exercise.report.iter().flat_map(|report| &report.cases);
    let mistakes: BTreeSet<_> = cases.filter_map(|case| case.mistake.as_deref()).collect();
    if !mistakes.is_empty() {
        html += &note(&format!(
            "<b>Recognised:</b> {}",
            text(&join(mistakes, ", "))
        ));
    }
    html
}
