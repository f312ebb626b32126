//! One student's grade and failures in an exercise. Their page and the staff's view both use these.

use super::renderer::PageRenderer;
use super::sources::{self, Link};
use crate::class::output::feedback::{ExerciseFeedback, GroupFeedback, ShownEntry};
use crate::class::results::ExerciseResult;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict, Failure as CaseFailure};
use crate::report::ci::json::{CaseReport, ExerciseReport};
use crate::report::explanation::compiler;
use crate::report::html::templates::Html;
use crate::report::wording;
use crate::support::points::Points;
use serde::Serialize;
use std::collections::BTreeSet;

const MAX_COMPILE_ERRORS: usize = 5;
/// Of each function's visible failures, so many stand in view. Its hidden ones all do.
const LEADING_FAILURES: usize = 3;

/// `shown` and `verdict` hold no more than the reader may see.
pub struct ShownExercise<'r> {
    pub shown: &'r ExerciseFeedback<'r>,
    pub verdict: Option<&'r ExerciseVerdict>,
    /// Only its sources and their folder are read.
    pub stored: &'r ExerciseResult,
    /// The student's, for the lines of an earlier exercise on which a call panics.
    pub all: &'r [ExerciseResult],
    pub is_for_staff: bool,
}

#[derive(Clone, Copy)]
pub struct ShownCase<'r> {
    pub report: &'r CaseReport,
    /// With whether its grids have block lines. An earlier release stored none.
    verdict: Option<(&'r CaseVerdict, bool)>,
}

#[derive(Hash, Serialize)]
pub struct Heading<'r> {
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
struct Body<'r> {
    adjustments: &'r [ShownEntry],
    staff_groups: &'r [GroupFeedback],
    earned: Option<u32>,
    note: Option<&'r str>,
    groups: Vec<Group<'r>>,
    notes: Vec<String>,
    before_errors: Option<String>,
    errors: Vec<(Option<Link>, Html)>,
    more_errors: usize,
    functions: Vec<Function<'r>>,
}

#[derive(Hash, Serialize)]
struct Group<'r> {
    name: &'r str,
    hidden: bool,
    passed: bool,
    score: u32,
    max_score: u32,
}

#[derive(Hash, Serialize)]
struct Function<'r> {
    name: &'r str,
    /// Why it was never called. Then it has one failure.
    message: Option<&'r str>,
    failures: Vec<Failure<'r>>,
    more: Option<Html>,
    not_run: usize,
    /// The id of the exercise, if the page has excerpts of its code.
    code: Option<&'r str>,
}

#[derive(Hash, Serialize)]
struct Failure<'r> {
    name: &'r str,
    group: &'r str,
    hidden: bool,
    outcome: &'static str,
    /// Whether it stands for a group's hidden cases.
    is_withheld: bool,
    is_private: bool,
    link: Option<Link>,
    /// The text of that line, if it is in another exercise.
    line: Option<String>,
    suspects: Vec<Link>,
    /// Whether the index has no room for its drawing.
    is_left_out: bool,
    drawing: Option<Html>,
}

#[derive(Hash, Serialize)]
struct MoreCases<'r> {
    failures: Vec<Failure<'r>>,
}

impl<'r> Heading<'r> {
    pub fn of(exercise: &ExerciseFeedback<'r>) -> Self {
        Self {
            id: exercise.id,
            name: exercise.name,
            score: exercise.score,
            max_score: exercise.max_score,
            weight: exercise.weight,
            is_adjusted: exercise.adjustments.iter().any(|it| !it.effect.is_empty()),
            is_excused: exercise.is_excused,
            is_extra_credit: exercise.extra_credit,
        }
    }
}

impl<'r> ShownCase<'r> {
    pub fn failure(self) -> Option<&'r CaseFailure> {
        self.verdict?.0.failure()
    }

    pub fn drawing(self, renderer: &mut PageRenderer) -> Option<Html> {
        let details = self.report.details.as_ref()?;
        Some(match self.verdict {
            Some((case, block_lines)) => renderer.failure(case, block_lines),
            None => renderer.preformatted(details),
        })
    }
}

/// In the order of the course, each function's visible cases first. The report must have been
/// made from the verdict.
pub fn by_function<'r>(
    report: &'r ExerciseReport,
    verdict: Option<&'r ExerciseVerdict>,
) -> Vec<Vec<ShownCase<'r>>> {
    let all = report
        .cases
        .iter()
        .enumerate()
        .map(|(at, report)| ShownCase {
            report,
            verdict: verdict.and_then(|verdict| Some((verdict.cases.get(at)?, verdict.blocks))),
        });
    let mut seen = BTreeSet::new();
    let firsts = report.cases.iter().filter(|case| seen.insert(&case.call));
    let cases_of = |first: &CaseReport| {
        let mut cases = Vec::from_iter(all.clone().filter(|case| case.report.call == first.call));
        cases.sort_by_key(|case| case.report.hidden);
        cases
    };
    firsts.map(cases_of).collect()
}

impl<'r> ShownExercise<'r> {
    /// All that stands under its heading, but for the code.
    pub fn body(&self, renderer: &mut PageRenderer) -> Html {
        let mut body = Body {
            adjustments: &self.shown.adjustments,
            staff_groups: &self.shown.staff_groups,
            note: self.shown.note,
            ..Body::default()
        };
        if let Some(report) = self.shown.report {
            body.earned = Some(report.score);
            body.notes = self.notes(report);
            self.add_compile_errors(&mut body, report, renderer);
            let is_built = |case: &CaseReport| case.status != CaseStatus::NotBuilt;
            if report.cases.iter().any(is_built) {
                body.groups = groups(report);
            }
            let mut functions = by_function(report, self.verdict);
            functions.sort_by_key(|cases| !cases.iter().any(|it| costs_points(report, it.report)));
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
            Some(verdict) if !self.is_for_staff => {
                let notes = verdict.notes.iter();
                notes
                    .filter_map(|note| note.as_feedback(has_lost))
                    .collect()
            }
            _ if self.is_for_staff || has_lost => report.notes.clone(),
            _ => Vec::new(),
        }
    }

    fn add_compile_errors(
        &self,
        body: &mut Body,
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
                body.errors.push((link, renderer.preformatted(&text)));
            }
        } else {
            let errors = report.compile_errors.iter().take(MAX_COMPILE_ERRORS);
            body.errors = errors
                .map(|text| (None, renderer.preformatted(text)))
                .collect();
        }
    }

    fn function(
        &self,
        mut cases: Vec<ShownCase<'r>>,
        renderer: &mut PageRenderer,
    ) -> Option<Function<'r>> {
        use CaseStatus::{NotBuilt, NotStarted};
        let was_never_called =
            (cases.iter()).all(|case| matches!(case.report.status, NotStarted | NotBuilt));
        cases.retain(|case| !case.report.passed());
        let first = *cases.first()?;
        let mut function = Function {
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
        let has_code = !self.is_for_staff && cases.iter().any(|it| it.report.status.misbehaved());
        function.code = has_code.then_some(self.shown.id);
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
    ) -> Failure<'r> {
        let is_located = drawing.is_some() || !report.status.ran();
        let location = report.location.as_ref().filter(|_| is_located);
        Failure {
            name: &report.name,
            group: &report.group,
            hidden: report.hidden,
            outcome: wording::outcome(report.status),
            is_withheld: report.hidden,
            is_private: report.private,
            link: location.map(|at| sources::link(self.stored, at)),
            line: location.and_then(|at| sources::line_elsewhere(self, at)),
            suspects: (report.suspects.iter())
                .map(|it| sources::link(self.stored, &it.location))
                .collect(),
            is_left_out: drawing.is_none() && report.details.is_some(),
            drawing,
        }
    }
}

fn groups(report: &ExerciseReport) -> Vec<Group<'_>> {
    let mut groups = Vec::from_iter(report.groups.iter().map(|group| {
        // A group worth nothing has its full score even when it fails.
        let mut cases = (report.cases.iter()).filter(|case| case.is_in(group));
        Group {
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
    let mut lost = report.groups.iter().filter(|it| it.score < it.max_score);
    !case.passed() && lost.any(|group| case.is_in(group))
}
