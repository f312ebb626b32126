//! One exercise in full: how it stands, and what to work on.

use super::page::{BAD, LINK, NOTICE, Page, paint};
use super::{Layout, Options, compiler, failure, scoreboard};
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseStatus, ExerciseVerdict, Fault};
use crate::report::explanation::failure::Order;
use crate::report::rubrics::ShownRubric;
use crate::report::wording;
use crate::support::words::{count, printable};

pub fn draw(
    order: Order,
    page: &mut Page,
    verdict: &ExerciseVerdict,
    rubric: &ShownRubric,
    options: &Options,
) {
    page.append(&scoreboard::title(verdict, options.width));
    if verdict.compile_failure.is_none() {
        page.flow(scoreboard::entries(verdict));
    }
    if let Some(sentence) = rubric.sentence() {
        page.paragraph(&sentence);
    }
    if let Some(failure) = &verdict.compile_failure {
        compiler::errors(page, verdict, failure, options);
    } else {
        match verdict.status() {
            ExerciseStatus::NotStarted => first_steps(page, verdict),
            ExerciseStatus::Failed => failures(order, page, verdict, options),
            ExerciseStatus::Passed => {}
        }
    }
    for note in &verdict.notes {
        page.gap();
        page.labelled(&paint(NOTICE, "Note:"), &note.to_string());
    }
    if verdict.withheld_points > 0 {
        let points = count(verdict.withheld_points as usize, "more point");
        page.gap();
        page.paragraph(&format!(
            "Hidden cases carry {points}. They are run at grading."
        ));
    }
    page.gap();
    let more = later_failures(verdict).len();
    if more > 0 && !options.all && verdict.compile_failure.is_none() {
        let fail = if more == 1 { "fails" } else { "fail" };
        let lead = format!("{} {fail}:", count(more, "more case"));
        page.command(&lead, &options.command_for_all(&verdict.exercise));
    }
}

fn first_steps(page: &mut Page, verdict: &ExerciseVerdict) {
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

fn failures(order: Order, page: &mut Page, verdict: &ExerciseVerdict, options: &Options) {
    let layout = Layout {
        width: options.width,
        blocks: verdict.blocks,
    };
    page.gap();
    let Some(first) = verdict.first_failure() else {
        return page.paragraph(
            "Every visible case passes, but a hidden one does not. Hidden cases test only what \
             the lesson promises: read its contracts again, and think of inputs that the \
             examples leave out.",
        );
    };
    failure::draw_in(order, page, first, layout);
    let mut later = later_failures(verdict);
    if options.all {
        for case in later {
            page.gap();
            failure::draw_in(order, page, case, layout);
        }
        return;
    }
    later.retain(|case| case.function != first.function);
    later.dedup_by(|case, earlier| case.function == earlier.function);
    page.gap();
    for case in later {
        let line = format!("{} {}", case.function, wording::headline(case));
        page.heading(&format!("{} {}", paint(BAD, "✗"), printable(&line)));
    }
}

/// The failures worth showing besides the first.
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

/// A function that cannot be called, or breaks a constraint, is one failure, however many cases it has.
fn repeats(case: &CaseVerdict, earlier: &CaseVerdict) -> bool {
    let breach = |case: &CaseVerdict| {
        let failure = case.failure().filter(|_| case.breaks_constraint())?;
        failure.location.clone()
    };
    (case.status() == CaseStatus::NotBuilt && case.function == earlier.function)
        || (breach(case).is_some() && breach(case) == breach(earlier))
}
