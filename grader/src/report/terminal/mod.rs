//! Verdicts for a person at a terminal. The text carries colour codes; the stream that prints it
//! drops them where they are not wanted, and nothing is told by colour alone.

pub mod call;
pub mod failure;
pub mod footer;
pub mod grid;
pub mod page;
pub mod sequence;
pub mod side_by_side;
pub mod value;

use super::wording;
use crate::build::CompileFailure;
use crate::build::diagnostic::Diagnostic;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseStatus, ExerciseVerdict};
use crate::support::words::{count, printable};
use page::{BAD, FAINT, GOOD, LINK, NOTICE, Page, STRONG, pad, paint};

const MAX_COMPILE_ERRORS: usize = 3;
const MAX_MESSAGE_LINES: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub width: usize,
    /// Whether grids get block lines.
    pub blocks: bool,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub width: usize,
    /// Every failure in full, not only the first.
    pub all: bool,
    /// The flags that make `grader check` look at the same code again.
    pub flags: String,
}

/// `COLUMNS`, else the terminal's width, else 80.
pub fn width() -> usize {
    let given = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    given.or_else(measured).unwrap_or(80).clamp(40, 400)
}

/// The text without its colours.
pub fn plain(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

pub fn render(verdicts: &[ExerciseVerdict], options: &Options) -> String {
    let mut page = Page::new(options.width);
    if let [only] = verdicts {
        exercise(&mut page, only, options);
        return page.finish();
    }
    for verdict in verdicts {
        page.append(&title(verdict, options.width));
    }
    let (score, max): (u32, u32) = verdicts
        .iter()
        .fold((0, 0), |sum, v| (sum.0 + v.score(), sum.1 + v.max_score()));
    let passing = verdicts.iter().filter(|verdict| verdict.passed()).count();
    page.gap();
    page.heading(&format!(
        "{passing} of {} exercises pass: {score} of {max} points.",
        verdicts.len()
    ));
    let mut failing: Vec<_> = verdicts
        .iter()
        .filter(|verdict| !verdict.passed())
        .collect();
    failing.sort_by_key(|verdict| verdict.status() == ExerciseStatus::NotStarted);
    for verdict in failing
        .into_iter()
        .take(if options.all { usize::MAX } else { 1 })
    {
        page.gap();
        exercise(&mut page, verdict, options);
    }
    for verdict in verdicts.iter().filter(|verdict| verdict.passed()) {
        for note in &verdict.notes {
            page.gap();
            page.labelled(&format!("{}:", verdict.step.id), note);
        }
    }
    page.finish()
}

/// The sign for a state, which differs in shape as well as in colour.
pub fn mark(status: ExerciseStatus) -> String {
    match status {
        ExerciseStatus::Passed => paint(GOOD, "✓"),
        ExerciseStatus::Failed => paint(BAD, "✗"),
        ExerciseStatus::NotStarted => paint(FAINT, "·"),
    }
}

fn title(verdict: &ExerciseVerdict, width: usize) -> String {
    let standing = match verdict.groups.is_empty() {
        true => {
            let passing = verdict.cases.iter().filter(|case| case.passed()).count();
            format!("{passing} of {}", count(verdict.cases.len(), "case"))
        }
        false => format!(
            "{} of {}",
            verdict.score(),
            count(verdict.max_score() as usize, "point")
        ),
    };
    let name = format!(
        "{} {} ",
        mark(verdict.status()),
        paint(STRONG, &verdict.step)
    );
    format!("{}{standing}\n", pad(&name, width.min(60) - standing.len()))
}

fn exercise(page: &mut Page, verdict: &ExerciseVerdict, options: &Options) {
    page.append(&title(verdict, options.width));
    let id = &verdict.step.id;
    if let Some(failure) = &verdict.compile_failure {
        compile_errors(page, verdict, failure, options);
    } else {
        page.flow(scoreboard(verdict));
        if verdict.status() == ExerciseStatus::NotStarted {
            first_steps(page, verdict);
        } else {
            failures(page, verdict, options);
        }
    }
    for note in &verdict.notes {
        page.gap();
        page.labelled(&paint(NOTICE, "Note:"), note);
    }
    if verdict.withheld_points > 0 {
        let points = count(verdict.withheld_points as usize, "more point");
        page.gap();
        page.paragraph(&format!(
            "Hidden cases carry {points}. They are run at marking."
        ));
    }
    let failing = verdict
        .cases
        .iter()
        .filter(|case| case.failure.is_some() && case.status != CaseStatus::NotStarted);
    let mut failing: Vec<_> = failing.collect();
    // A function that cannot be called is one failure, however many cases it has.
    failing.dedup_by(|case, earlier| {
        case.status == CaseStatus::NotBuilt && case.function == earlier.function
    });
    let more = failing.len().saturating_sub(1);
    page.gap();
    if more > 0 && !options.all && verdict.compile_failure.is_none() {
        let fail = if more == 1 { "fails" } else { "fail" };
        page.command(
            &format!("{} {fail}:", count(more, "more case")),
            &format!("grader check {id}{} --all", options.flags),
        );
    }
}

/// Each function's state, and that of its other groups and hidden cases.
fn scoreboard(verdict: &ExerciseVerdict) -> Vec<String> {
    let mut names: Vec<&str> = Vec::new();
    for case in verdict.cases.iter().filter(|case| !case.hidden) {
        if !names.contains(&&*case.group) {
            names.push(&case.group);
        }
    }
    let entry = |name: &str, cases: Vec<&CaseVerdict>| {
        let all = |status| cases.iter().all(|case| case.status == status);
        let status = match (all(CaseStatus::Passed), all(CaseStatus::NotStarted)) {
            (true, _) => ExerciseStatus::Passed,
            (_, true) => ExerciseStatus::NotStarted,
            _ => ExerciseStatus::Failed,
        };
        format!("{} {}", mark(status), printable(name))
    };
    let visible = |name: &str| {
        verdict
            .cases
            .iter()
            .filter(|case| !case.hidden && case.group == name)
            .collect()
    };
    let mut entries: Vec<String> = names
        .into_iter()
        .map(|name| {
            let cases: Vec<&CaseVerdict> = visible(name);
            let function = &cases[0].function;
            let is_part_of_one =
                name != function && cases.iter().all(|case| case.function == *function);
            entry(
                &if is_part_of_one {
                    format!("{function} ({name})")
                } else {
                    name.into()
                },
                cases,
            )
        })
        .collect();
    let hidden = || verdict.groups.iter().filter(|group| group.hidden);
    if hidden().next().is_some() {
        let earned: u32 = hidden()
            .filter(|group| group.passed)
            .map(|group| group.points)
            .sum();
        let name = format!(
            "hidden cases ({earned} of {})",
            count(hidden().map(|group| group.points as usize).sum(), "point")
        );
        entries.push(entry(
            &name,
            verdict.cases.iter().filter(|case| case.hidden).collect(),
        ));
    }
    entries
}

fn first_steps(page: &mut Page, verdict: &ExerciseVerdict) {
    page.gap();
    page.paragraph(&format!(
        "Not started. Read the lesson, with `grader lesson {}` or in:",
        verdict.step.id
    ));
    page.line(&format!(
        "  {}",
        paint(
            LINK,
            format!("{}/README.md", verdict.step.exercise_folder())
        )
    ));
    let Some(case) = verdict.first_failure() else {
        return;
    };
    page.paragraph(&format!(
        "Then write {}, in place of its todo!():",
        case.function
    ));
    let Some(failure) = &case.failure else {
        return;
    };
    if let Some(location) = &failure.location {
        page.line(&format!("  {}", paint(LINK, location)));
    }
    page.gap();
    page.labelled(" ", &wording::signature(&failure.input.signature));
}

fn failures(page: &mut Page, verdict: &ExerciseVerdict, options: &Options) {
    let layout = Layout {
        width: options.width,
        blocks: verdict.blocks,
    };
    let Some(first) = verdict.first_failure() else {
        if !verdict.passed() {
            page.gap();
            page.paragraph(
                "Every visible case passes, but a hidden one does not. Hidden cases test only what the lesson \
                 promises: read its contracts again, and think of inputs that the examples leave out.",
            );
        }
        return;
    };
    let mut rest: Vec<&CaseVerdict> = verdict
        .cases
        .iter()
        .filter(|case| case.failure.is_some() && !std::ptr::eq(*case, first))
        .collect();
    rest.retain(|case| case.status != CaseStatus::NotStarted);
    // A function that cannot be called fails each case in the same way.
    rest.retain(|case| case.status != CaseStatus::NotBuilt || case.function != first.function);
    rest.dedup_by(|case, earlier| {
        case.status == CaseStatus::NotBuilt && case.function == earlier.function
    });
    for case in std::iter::once(first).chain(rest.iter().copied().filter(|_| options.all)) {
        page.gap();
        failure::draw(page, case, layout);
    }
    if !options.all {
        rest.retain(|case| case.function != first.function);
        rest.dedup_by(|case, earlier| case.function == earlier.function);
        page.gap();
        for case in rest {
            page.heading(&format!(
                "{} {}",
                paint(BAD, "✗"),
                printable(&format!("{} {}", case.function, wording::headline(case)))
            ));
        }
    }
}

fn compile_errors(
    page: &mut Page,
    verdict: &ExerciseVerdict,
    failure: &CompileFailure,
    options: &Options,
) {
    page.gap();
    page.paragraph(&match failure.folder == verdict.folder {
        true => {
            "It does not compile. Start with the first error: the others may follow from it.".into()
        }
        false => format!("It uses {}, which does not compile.", failure.folder),
    });
    let shown = if options.all {
        failure.errors.len()
    } else {
        MAX_COMPILE_ERRORS
    };
    failure
        .errors
        .iter()
        .take(shown)
        .for_each(|error| compiler_message(page, error));
    if let Some(more @ 1..) = failure.errors.len().checked_sub(shown) {
        page.gap();
        page.command(
            &format!("{}:", count(more, "more error")),
            &format!("grader check {}{} --all", verdict.step.id, options.flags),
        );
    }
}

/// The compiler's own words, as it lays them out.
fn compiler_message(page: &mut Page, message: &Diagnostic) {
    page.gap();
    for (number, line) in for_a_beginner(message).take(MAX_MESSAGE_LINES).enumerate() {
        let style = match number {
            0 if message.is_error => BAD,
            0 => NOTICE,
            _ => anstyle::Style::new(),
        };
        page.append(&(paint(style, crate::support::words::shorten(line, 400)) + "\n"));
    }
}

/// The lines of a message without those that mislead: notes on the standard library's own source,
/// and advice on how to silence a warning that points at a bug.
fn for_a_beginner(message: &Diagnostic) -> impl Iterator<Item = &str> {
    let mut parts: Vec<Vec<&str>> = Vec::new();
    for line in message.rendered.trim_end().lines() {
        let line = match message.is_error {
            true => line,
            false => line
                .split(" help: if this is intentional")
                .next()
                .unwrap_or(line),
        };
        match parts.last_mut() {
            Some(part) if !line.starts_with("help:") && !line.starts_with("note:") => {
                part.push(line)
            }
            _ => parts.push(vec![line]),
        }
    }
    let is_useful = |(number, part): &(usize, Vec<&str>)| {
        *number == 0 || (message.is_error && !part.iter().any(|line| line.contains("/rustc/")))
    };
    let lines = parts
        .into_iter()
        .enumerate()
        .filter(is_useful)
        .flat_map(|(_, part)| part);
    lines.filter(|line| !line.contains("= note: `#[warn("))
}
