//! Draws one exercise in full: how it stands, and what to work on.
//!
//! One failure is shown in full, the simplest. The rest are a line for each function, and a count.

use super::page::{BAD, LINK, Page, paint};
use super::{Layout, ReportOptions, blocks, failure, scoreboard};
use crate::build::CompileFailure;
use crate::build::rustc::diagnostic::Location;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseStatus, ExerciseVerdict, Fault};
use crate::report::explanation::compiler;
use crate::report::rubrics::ShownRubric;
use crate::report::wording;
use crate::support::words::{count, printable};

const MAX_ERRORS: usize = 3;

pub fn draw(
    page: &mut Page,
    verdict: &ExerciseVerdict,
    rubric: &ShownRubric,
    options: &ReportOptions,
) {
    page.append(&scoreboard::title(verdict, options.width));
    if verdict.compile_failure.is_none() {
        page.flow(scoreboard::entries(verdict));
    }
    if let Some(sentence) = rubric.sentence() {
        page.paragraph(&sentence);
    }
    if let Some(compile_failure) = &verdict.compile_failure {
        compile_errors(page, verdict, compile_failure, options);
    } else {
        match verdict.status() {
            ExerciseStatus::NotStarted => how_to_start(page, verdict),
            ExerciseStatus::Failed => failures(page, verdict, options),
            ExerciseStatus::Passed => {}
        }
    }
    notes(page, verdict);
    page.gap();
    if !options.all_failures && verdict.compile_failure.is_none() {
        count_of_later_failures(page, verdict, options);
    }
}

pub fn compile_errors(
    page: &mut Page,
    verdict: &ExerciseVerdict,
    failure: &CompileFailure,
    options: &ReportOptions,
) {
    page.gap();
    page.paragraph(&compiler::introduction(verdict, failure));
    let errors = &failure.errors;
    let shown = if options.all_failures {
        errors.len()
    } else {
        MAX_ERRORS
    };
    for error in errors.iter().take(shown) {
        blocks::compiler_message(page, &compiler::lines(error), BAD);
    }
    if errors.len() > shown {
        let lead = format!("{}:", count(errors.len() - shown, "more error"));
        page.gap();
        page.command(&lead, &options.command_for_all(&verdict.exercise));
    }
}

fn how_to_start(page: &mut Page, verdict: &ExerciseVerdict) {
    let link = |page: &mut Page, to: String| page.line(&format!("  {}", paint(LINK, to)));
    let id = &verdict.exercise;
    page.gap();
    page.paragraph(&format!(
        "Not started. Read the lesson, with `grader lesson {}` or in:",
        id.digits()
    ));
    link(page, format!("{}/README.md", id.exercise_folder()));
    if let Some(case) = verdict.first_failure()
        && let Some(failure) = case.failure()
        && let Fault::NotStarted { inside, signature } = &failure.fault
    {
        let function = inside.as_ref().unwrap_or(&case.function);
        page.paragraph(&format!("Then write {function}, in place of its todo!():"));
        if let Some(location) = &failure.location {
            link(page, location.to_string());
        }
        page.gap();
        page.labelled(" ", &wording::signature(signature));
    }
}

fn failures(page: &mut Page, verdict: &ExerciseVerdict, options: &ReportOptions) {
    let layout = Layout {
        width: options.width,
        blocks: verdict.blocks,
    };
    page.gap();
    let Some(first) = verdict.first_failure() else {
        page.paragraph(
            "Every visible case passes, but a hidden one does not. Hidden cases test only what \
             the lesson promises: read its contracts again, and think of inputs that the \
             examples leave out.",
        );
        return;
    };
    failure::draw_in_order(page, first, layout, options.order);
    let mut later = later_failures(verdict);
    if options.all_failures {
        for case in later {
            page.gap();
            failure::draw_in_order(page, case, layout, options.order);
        }
        return;
    }
    later.retain(|case| case.function != first.function);
    later.dedup_by(|case, earlier| case.function == earlier.function);
    // The search has gone on to a later function only if the first gave no line.
    let is_located = |case: &CaseVerdict| {
        case.failure()
            .is_some_and(|failure| !failure.suspects.is_empty())
    };
    later.sort_by_key(|case| is_located(case));
    page.gap();
    for case in later {
        let line = format!("{} {}", case.function, wording::headline(case));
        page.heading(&format!("{} {}", paint(BAD, "✗"), printable(&line)));
        if let Some(failure) = case.failure().filter(|_| is_located(case)) {
            failure::suspects(page, failure);
        }
    }
}

fn notes(page: &mut Page, verdict: &ExerciseVerdict) {
    for note in &verdict.notes {
        page.notice("Note:", &note.to_string());
    }
    if verdict.withheld_points > 0 {
        let points = count(verdict.withheld_points as usize, "more point");
        page.gap();
        page.paragraph(&format!(
            "Hidden cases carry {points}. They are run at grading."
        ));
    }
}

fn count_of_later_failures(page: &mut Page, verdict: &ExerciseVerdict, options: &ReportOptions) {
    let lead = match later_failures(verdict).len() {
        0 => return,
        1 => "1 more case fails:".into(),
        more => format!("{} fail:", count(more, "more case")),
    };
    page.command(&lead, &options.command_for_all(&verdict.exercise));
}

/// The failures that are worth showing besides the first.
fn later_failures(verdict: &ExerciseVerdict) -> Vec<&CaseVerdict> {
    let Some(first) = verdict.first_failure() else {
        return Vec::new();
    };
    let is_worth_showing = |case: &&CaseVerdict| {
        case.failure().is_some()
            && case.status() != CaseStatus::NotStarted
            && !std::ptr::eq(*case, first)
            && !repeats(case, first)
    };
    let mut later: Vec<_> = verdict.cases.iter().filter(is_worth_showing).collect();
    later.dedup_by(|case, earlier| repeats(case, earlier));
    later
}

/// A function that cannot be called, or breaks a constraint, is one failure, however many cases
/// it has.
fn repeats(case: &CaseVerdict, earlier: &CaseVerdict) -> bool {
    let is_same_misfit = case.status() == CaseStatus::NotBuilt && case.function == earlier.function;
    let breach = breach_of_constraint(case);
    is_same_misfit || (breach.is_some() && breach == breach_of_constraint(earlier))
}

fn breach_of_constraint(case: &CaseVerdict) -> Option<&Location> {
    let failure = case.failure().filter(|_| case.breaks_constraint())?;
    failure.location.as_ref()
}
