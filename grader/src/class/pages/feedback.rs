//! The page that is sent to a student. It has no script.

use super::TEMPLATES;
use super::exercise::ExerciseHeading;
use super::renderer::PageRenderer;
use super::shown::{Reader, ShownExercise};
use super::sources;
use crate::class::output::RunRecord;
use crate::class::output::feedback::{ExerciseFeedback, Feedback, HiddenFailures};
use crate::class::results::StudentResult;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::html::templates::Html;
use minijinja::context;
use minijinja::value::Serde;

/// The order of a page's exercises. Those of one kind keep that of the course, as later ones build
/// on earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    LostOnWork,
    LostWithoutWork,
    Commented,
    Other,
}

impl Urgency {
    fn of(exercise: &ExerciseFeedback) -> Self {
        let is_commented = exercise.all_entries().next().is_some();
        let has_lost = match exercise.score {
            Some(score) => score < exercise.max_score.into(),
            None if exercise.is_excused => false,
            None => exercise
                .report
                .is_some_and(|report| report.score < report.max_score),
        };
        match has_lost {
            true if exercise.report.is_some() || is_commented => Self::LostOnWork,
            true if exercise.extra_credit => Self::Other,
            true => Self::LostWithoutWork,
            false if is_commented => Self::Commented,
            false => Self::Other,
        }
    }
}

pub fn render(run: &RunRecord, result: &StudentResult, renderer: &mut PageRenderer) -> Html {
    let feedback = Feedback::of(result, run.hidden_failures());
    let mut exercises = Vec::new();
    for (shown, stored) in feedback.exercises.iter().zip(&result.exercises) {
        let verdict = match run.hidden_failures() {
            HiddenFailures::Revealed => stored.verdict.clone(),
            HiddenFailures::Withheld => stored.verdict.clone().map(ExerciseVerdict::without_hidden),
        };
        let exercise = ShownExercise {
            feedback: shown,
            verdict: verdict.as_ref(),
            stored,
            all: &result.exercises,
            reader: Reader::Student,
        };
        let section = context! {
            number => exercises.len(),
            id => shown.id,
            name => shown.name,
            mark => renderer.render("mark.html", ExerciseHeading::of(shown)),
            body => exercise.body(renderer),
            excerpts => sources::excerpts(&exercise),
        };
        exercises.push((Urgency::of(shown), section));
    }
    let in_course_order = Vec::from_iter(exercises.iter().map(|(_, section)| section.clone()));
    exercises.sort_by_key(|(urgency, _)| *urgency);
    let page = context! {
        course => &run.title,
        student => feedback.student,
        total => total(&feedback),
        exercises => in_course_order,
        sections => Vec::from_iter(exercises.into_iter().map(|(_, section)| section)),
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
        is_weighted => feedback.exercises.iter().any(|exercise| exercise.weight.is_some()),
        adjustments => Serde(&feedback.adjustments),
        missing => feedback.missing,
        late => feedback.late,
    };
    TEMPLATES.render("total.html", total)
}
