//! The page that is sent to a student. It has no script.

use super::exercise::{Exercise, Heading};
use super::renderer::{Renderer, TEMPLATES};
use super::sources;
use crate::class::output::Run;
use crate::class::output::feedback::Feedback;
use crate::class::output::result::StudentResult;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::html::templates::Html;
use minijinja::context;
use minijinja::value::Serde;

pub fn render(run: &Run, result: &StudentResult, renderer: &mut Renderer) -> Html {
    let feedback = Feedback::of(result, run.reveal);
    let mut exercises = Vec::new();
    for (shown, stored) in feedback.exercises.iter().zip(&result.exercises) {
        let verdict = match run.reveal {
            true => stored.verdict.clone(),
            false => stored.verdict.clone().map(ExerciseVerdict::without_hidden),
        };
        let exercise = Exercise {
            shown,
            verdict: verdict.as_ref(),
            stored,
        };
        exercises.push(context! {
            id => shown.id,
            name => shown.name,
            mark => renderer.render("mark.html", Heading::of(shown)),
            body => exercise.body(renderer),
            excerpts => sources::excerpts(&exercise),
        });
    }
    let page = context! {
        course => &run.title,
        student => feedback.student,
        total => total(&feedback),
        exercises,
        sources_hash => feedback.sources_hash,
        course_version => feedback.course_version,
        toolchain => feedback.toolchain,
    };
    TEMPLATES.render("feedback.html", page)
}

pub fn total(feedback: &Feedback) -> Html {
    let total = context! {
        score => Serde(feedback.score),
        max_score => Serde(feedback.max_score),
        is_weighted => feedback.exercises.iter().any(|it| it.weight.is_some()),
        adjustments => Serde(&feedback.adjustments),
        missing => feedback.missing,
        late => feedback.late,
    };
    TEMPLATES.render("total.html", total)
}
