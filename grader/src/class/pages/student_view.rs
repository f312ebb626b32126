//! What the staff see of one student in `index.html`.

use super::TEMPLATES;
use super::exercise::ExerciseHeading;
use super::renderer::PageRenderer;
use super::shown::{Reader, ShownExercise};
use super::{feedback, sources};
use crate::class::output::OutputFolder;
use crate::class::output::feedback::{Feedback, HiddenFailures};
use crate::class::results::question::MarkQuestion;
use crate::class::results::{ExerciseState, StudentResult};
use crate::report::html::templates::Html;
use crate::support::files;
use crate::support::words::join;
use minijinja::context;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Draws each exercise's code beside its failures, the hidden ones too.
pub fn render(result: &StudentResult, output: &OutputFolder, renderer: &mut PageRenderer) -> Html {
    let feedback = Feedback::of(result, HiddenFailures::Revealed);
    let mut exercises = Vec::new();
    for (shown, stored) in feedback.exercises.iter().zip(&result.exercises) {
        let exercise = ShownExercise {
            feedback: shown,
            verdict: stored.verdict.as_ref(),
            stored,
            all: &result.exercises,
            reader: Reader::Staff,
        };
        let cases = stored.report.iter().flat_map(|report| &report.cases);
        let mistakes: BTreeSet<_> = cases.filter_map(|case| case.mistake.as_deref()).collect();
        exercises.push(context! {
            heading => renderer.render("heading.html", ExerciseHeading::of(shown)),
            is_open => shown.score != Some(stored.max_score.into()) || shown.all_entries().next().is_some(),
            fault => match &stored.state {
                ExerciseState::Fault(said) => Some(renderer.preformatted(said)),
                _ => None,
            },
            question => stored.marks.question.as_ref().map(MarkQuestion::to_string),
            mistakes => join(mistakes, ", "),
            body => exercise.body(renderer),
            sources => sources::whole(&exercise, renderer),
        });
    }
    let link = |path: PathBuf| files::relative(&path, &output.root);
    let view = context! {
        student => &result.student,
        total => feedback::total(&feedback),
        page => link(output.feedback_path(&result.student, "html")),
        json => link(output.result_path(&result.student)),
        question => result.total_marks.question.as_ref().map(MarkQuestion::to_string),
        notes => result.staff_notes(),
        exercises,
    };
    renderer.share(TEMPLATES.render("student_view.html", view))
}
