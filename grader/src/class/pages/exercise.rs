//! Draws one student's grade and failures in an exercise, for their page and for the staff's.

use super::renderer::PageRenderer;
use super::shown::{Reader, ShownCase, ShownExercise, by_function};
use super::sources::{self, CodeLink};
use crate::class::output::feedback::{ExerciseFeedback, GroupFeedback, ShownEntry};

use crate::judge::verdict::CaseStatus;
use crate::report::ci::json::{CaseReport, ExerciseReport};
use crate::report::explanation::compiler;
use crate::report::html::templates::Html;
use crate::report::wording;
use crate::support::points::Points;
use serde::Serialize;

const MAX_COMPILE_ERRORS: usize = 5;
/// So many of each function's visible failures stand in view. Its hidden ones all do.
const LEADING_FAILURES: usize = 3;

#[derive(Hash, Serialize)]
pub struct ExerciseHeading<'r> {
    id: &'r str,
    name: &'r str,
    score: Option<Points>,
    max_score: u32,
    weight: Option<Points>,
    is_adjusted: bool,
    is_excused: bool,
    is_extra_credit: bool,
}

#[derive(Default, Hash, Serialize)]
struct ExerciseBody<'r> {
    adjustments: &'r [ShownEntry],
    staff_groups: &'r [GroupFeedback],
    earned: Option<u32>,
    note: Option<&'r str>,
    groups: Vec<GroupSection<'r>>,
    notes: Vec<String>,
    before_errors: Option<String>,
    errors: Vec<CompileErrorSection>,
    more_errors: usize,
    functions: Vec<FunctionSection<'r>>,
}

#[derive(Hash, Serialize)]
struct CompileErrorSection {
    link: Option<CodeLink>,
    drawing: Html,
}

#[derive(Hash, Serialize)]
struct GroupSection<'r> {
    name: &'r str,
    hidden: bool,
    passed: bool,
    score: u32,
    max_score: u32,
}

#[derive(Hash, Serialize)]
struct FunctionSection<'r> {
    name: &'r str,
    /// The reason why it was never called. Then it has one failure.
    message: Option<&'r str>,
    failures: Vec<FailureSection<'r>>,
    more: Option<Html>,
    not_run: usize,
    /// The id of the exercise, if the page has excerpts of its code.
    code: Option<&'r str>,
}

#[derive(Hash, Serialize)]
struct FailureSection<'r> {
    name: &'r str,
    group: &'r str,
    hidden: bool,
    outcome: &'static str,
    /// Whether it stands for a group's hidden cases.
    is_withheld: bool,
    is_private: bool,
    link: Option<CodeLink>,
    /// The text of that line, if it is in another exercise.
    line: Option<String>,
    suspects: Vec<CodeLink>,
    /// Whether the index has no room for its drawing.
    is_left_out: bool,
    drawing: Option<Html>,
}

#[derive(Hash, Serialize)]
struct MoreCases<'r> {
    failures: Vec<FailureSection<'r>>,
}

impl<'r> ExerciseHeading<'r> {
    pub fn of(exercise: &ExerciseFeedback<'r>) -> Self {
        Self {
            id: exercise.id,
            name: exercise.name,
            score: exercise.score,
            max_score: exercise.max_score,
            weight: exercise.weight,
            is_adjusted: exercise
                .adjustments
                .iter()
                .any(|entry| entry.effect.is_some()),
            is_excused: exercise.is_excused,
            is_extra_credit: exercise.extra_credit,
        }
    }
}

impl<'r> ShownExercise<'r> {
    /// Draws all that stands under its heading, but for the code.
    pub fn body(&self, renderer: &mut PageRenderer) -> Html {
        let mut body = ExerciseBody {
            adjustments: &self.feedback.adjustments,
            staff_groups: &self.feedback.staff_groups,
            note: self.feedback.note,
            ..ExerciseBody::default()
        };
        if let Some(report) = self.feedback.report {
            body.earned = Some(report.score);
            body.notes = self.notes(report);
            self.add_compile_errors(&mut body, report, renderer);
            let is_built = |case: &CaseReport| case.status != CaseStatus::NotBuilt;
            if report.cases.iter().any(is_built) {
                body.groups = groups(report);
            }
            let mut functions = by_function(report, self.verdict);
            functions
                .sort_by_key(|cases| !cases.iter().any(|case| costs_points(report, case.report)));
            for cases in functions {
                if body.errors.is_empty() || cases.iter().any(|case| is_built(case.report)) {
                    body.functions.extend(self.function(cases, renderer));
                }
            }
        }
        renderer.render("exercise.html", body)
    }

    /// A student reads of earlier exercises only what bears on the points lost here.
    fn notes(&self, report: &ExerciseReport) -> Vec<String> {
        let has_lost = report.score < report.max_score;
        match self.verdict {
            Some(verdict) if self.reader == Reader::Student => {
                let notes = verdict.notes.iter();
                notes
                    .filter_map(|note| note.as_feedback(has_lost))
                    .collect()
            }
            _ if self.reader == Reader::Staff || has_lost => report.notes.clone(),
            _ => Vec::new(),
        }
    }

    fn add_compile_errors(
        &self,
        body: &mut ExerciseBody,
        report: &ExerciseReport,
        renderer: &mut PageRenderer,
    ) {
        body.more_errors = report
            .compile_errors
            .len()
            .saturating_sub(MAX_COMPILE_ERRORS);
        if let Some(verdict) = self.verdict
            && let Some(failure) = &verdict.compile_failure
        {
            body.before_errors = Some(compiler::introduction(verdict, failure));
            for error in failure.errors.iter().take(MAX_COMPILE_ERRORS) {
                let link = (error.locations.first()).map(|at| sources::link(self.stored, at));
                let text = compiler::lines(error).join("\n");
                let drawing = renderer.preformatted(&text);
                body.errors.push(CompileErrorSection { link, drawing });
            }
        } else {
            let errors = report.compile_errors.iter().take(MAX_COMPILE_ERRORS);
            body.errors = errors
                .map(|text| CompileErrorSection {
                    link: None,
                    drawing: renderer.preformatted(text),
                })
                .collect();
        }
    }

    fn function(
        &self,
        mut cases: Vec<ShownCase<'r>>,
        renderer: &mut PageRenderer,
    ) -> Option<FunctionSection<'r>> {
        use CaseStatus::{NotBuilt, NotStarted};
        let was_never_called =
            (cases.iter()).all(|case| matches!(case.report.status, NotStarted | NotBuilt));
        cases.retain(|case| !case.report.passed());
        let first = *cases.first()?;
        let mut function = FunctionSection {
            name: &first.report.call,
            message: None,
            failures: Vec::new(),
            more: None,
            not_run: 0,
            code: None,
        };
        if was_never_called {
            function.message = first.report.message.as_deref().or(Some(function.name));
            let drawing = (first.report.status == NotBuilt).then(|| first.drawing(renderer));
            function
                .failures
                .push(self.failure(first, drawing.flatten()));
            return Some(function);
        }
        let not_run = cases.extract_if(.., |case| case.report.status == CaseStatus::NotRun);
        function.not_run = not_run.count();
        let has_code = self.reader == Reader::Student
            && cases.iter().any(|case| case.report.status.misbehaved());
        function.code = has_code.then_some(self.feedback.id);
        let draws_all = renderer.has_room();
        let mut rest = Vec::new();
        for (at, case) in cases.into_iter().enumerate() {
            if at < LEADING_FAILURES || case.report.hidden {
                function
                    .failures
                    .push(self.failure(case, case.drawing(renderer)));
            } else {
                rest.push(self.failure(case, draws_all.then(|| case.drawing(renderer)).flatten()));
            }
        }
        if !rest.is_empty() {
            function.more = Some(renderer.render("more_cases.html", MoreCases { failures: rest }));
        }
        Some(function)
    }

    fn failure(
        &self,
        ShownCase { report, .. }: ShownCase<'r>,
        drawing: Option<Html>,
    ) -> FailureSection<'r> {
        let is_located = drawing.is_some() || !report.status.ran();
        let location = report.location.as_ref().filter(|_| is_located);
        FailureSection {
            name: &report.name,
            group: &report.group,
            hidden: report.hidden,
            outcome: wording::outcome(report.status),
            is_withheld: report.hidden,
            is_private: report.private,
            link: location.map(|at| sources::link(self.stored, at)),
            line: location.and_then(|at| sources::line_elsewhere(self, at)),
            suspects: (report.suspects.iter())
                .map(|suspect| sources::link(self.stored, &suspect.location))
                .collect(),
            is_left_out: drawing.is_none() && report.details.is_some(),
            drawing,
        }
    }
}

fn groups(report: &ExerciseReport) -> Vec<GroupSection<'_>> {
    let mut groups = Vec::from_iter(report.groups.iter().map(|group| {
        // A group worth nothing has its full score even when it fails.
        let mut cases = (report.cases.iter()).filter(|case| case.is_in(group));
        GroupSection {
            name: &group.name,
            hidden: group.hidden,
            passed: cases.all(CaseReport::passed),
            score: group.score,
            max_score: group.max_score,
        }
    }));
    groups.sort_by_key(|group| (group.passed, group.hidden));
    groups
}

fn costs_points(report: &ExerciseReport, case: &CaseReport) -> bool {
    let mut lost = report
        .groups
        .iter()
        .filter(|group| group.score < group.max_score);
    !case.passed() && lost.any(|group| case.is_in(group))
}
