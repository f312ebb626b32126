//! `--format github`: annotations at the student's lines, and a summary for the job's page.

use super::{CheckReport, plain_text};
use crate::build::rustc::diagnostic::Location;
use crate::judge::verdict::{CaseStatus, ExerciseStatus, ExerciseVerdict, Failure};
use crate::report::rubrics::Rubrics;
use crate::report::terminal::{self, ReportOptions};
use crate::support::words::{printable, shorten};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Actions shows this many annotations of each level for one step of a job.
const MAX_ANNOTATIONS: usize = 10;
/// Actions cuts a message at 4,096 characters.
const MAX_MESSAGE_CHARS: usize = 4_000;
/// Actions drops the whole summary once it passes 1 MiB.
const MAX_SUMMARY_BYTES: usize = 512 * 1024;

struct Annotation {
    level: AnnotationLevel,
    /// The line that it stands at, with its file named from the repository's root.
    location: Option<Location>,
    title: String,
    message: String,
}

#[derive(Clone, Copy, PartialEq)]
enum AnnotationLevel {
    Error,
    Notice,
}

/// Breaks up what Actions would obey in a log: `::` at the start of a line, and `##[` anywhere.
pub fn defuse(painted: &str) -> String {
    let lines = painted.split_inclusive(['\n', '\r']);
    lines.map(defuse_line).collect()
}

/// A line that is harmless keeps its colours.
fn defuse_line(painted: &str) -> String {
    let plain = terminal::plain(painted);
    let mut safe = String::new();
    // The runner's comparisons may pass over characters that have no width, so these do too.
    let mut compared = String::new();
    for c in plain.chars() {
        if (c == '[' && compared.ends_with("##")) || (c == ':' && compared == ":") {
            safe.push(' ');
        }
        safe.push(c);
        if c.is_ascii_graphic() || (c == ' ' && !compared.is_empty()) {
            compared.push(c);
        }
    }
    if safe == plain { painted.into() } else { safe }
}

pub(super) fn render(check: &CheckReport) -> String {
    let course = within_repository(check.course_root).unwrap_or_default();
    // One notice tells of all the staff's groups. It comes first, as Actions drops those past its limit.
    let mut annotations = Vec::from_iter(staff_note(check.rubrics).map(|message| Annotation {
        level: AnnotationLevel::Notice,
        location: None,
        title: "Marked by staff".into(),
        message,
    }));
    let mut ranked: Vec<(usize, Annotation)> = Vec::new();
    for verdict in check.verdicts {
        ranked.extend(annotations_of(verdict, &course).into_iter().enumerate());
    }
    // Every exercise gets one before any gets two.
    ranked.sort_by_key(|(rank, _)| *rank);
    let (errors, notices): (Vec<_>, Vec<_>) = ranked
        .into_iter()
        .map(|(_, annotation)| annotation)
        .partition(|annotation| annotation.level == AnnotationLevel::Error);
    annotations.extend(errors.into_iter().take(MAX_ANNOTATIONS));
    annotations.extend(notices.into_iter().take(MAX_ANNOTATIONS));
    annotations.iter().map(Annotation::command).collect()
}

pub(super) fn render_fault(fault: &str) -> String {
    let annotation = Annotation {
        level: AnnotationLevel::Error,
        location: None,
        title: "Not marked".into(),
        message: plain_text::not_graded(fault),
    };
    annotation.command()
}

/// Annotations name files from the repository's root, and the course may lie deeper.
fn within_repository(course_root: &Path) -> Option<PathBuf> {
    let repository = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize();
    let course = course_root.canonicalize().ok()?;
    Some(course.strip_prefix(repository.ok()?).ok()?.to_owned())
}

/// Makes one annotation for each compiler error, or else for each function that fails. `course` is
/// the course's folder within the repository.
fn annotations_of(verdict: &ExerciseVerdict, course: &Path) -> Vec<Annotation> {
    let level = match verdict.status() {
        ExerciseStatus::Passed => return Vec::new(),
        ExerciseStatus::Failed => AnnotationLevel::Error,
        ExerciseStatus::NotStarted => AnnotationLevel::Notice,
    };
    let id = &verdict.exercise;
    if let Some(failure) = &verdict.compile_failure {
        let errors = failure.errors.iter().map(|error| Annotation {
            level,
            location: in_repository(error.locations.first(), course),
            title: format!("{id}: does not compile"),
            message: error.with_advice(),
        });
        return errors.collect();
    }
    let mut failing: Vec<_> = verdict.cases.iter().filter(|case| !case.passed()).collect();
    failing.sort_by_key(|case| (case.status() == CaseStatus::NotStarted, !case.is_visible()));
    let mut seen_functions = BTreeSet::new();
    failing.retain(|case| seen_functions.insert(&case.function));
    if verdict.status() == ExerciseStatus::NotStarted {
        failing.truncate(1);
    }
    let annotations = failing.into_iter().map(|case| Annotation {
        level,
        location: in_repository(case.failure().and_then(Failure::best_location), course),
        title: format!("{id}: {}, {}", case.function, case.name),
        message: plain_text::explanation(verdict, case),
    });
    annotations.collect()
}

/// A file outside the course, such as one of the standard library's, cannot be annotated.
fn in_repository(location: Option<&Location>, course: &Path) -> Option<Location> {
    let location = location.filter(|location| !Path::new(&location.file).has_root())?;
    let path = course.join(&location.file);
    Some(Location {
        file: path.to_string_lossy().replace('\\', "/"),
        line: location.line,
    })
}

impl Annotation {
    fn command(&self) -> String {
        let level = match self.level {
            AnnotationLevel::Error => "error",
            AnnotationLevel::Notice => "notice",
        };
        let mut properties = Vec::new();
        if let Some(location) = &self.location {
            properties.push(format!("file={}", escape_property(&location.file)));
            properties.push(format!("line={}", location.line));
        }
        properties.push(format!("title={}", escape_property(&self.title)));
        let message = escape_message(&self.message);
        format!("::{level} {}::{message}\n", properties.join(","))
    }
}

fn escape_message(text: &str) -> String {
    shorten(&defuse(&printable(text.trim_end())), MAX_MESSAGE_CHARS)
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

fn staff_note(rubrics: &Rubrics) -> Option<String> {
    let lines = rubrics.lines();
    (!lines.is_empty())
        .then(|| format!("Marked by staff, outside this score:\n{}", lines.join("\n")))
}

/// Writes Markdown in which everything that a student or a fixture wrote is inside a code block.
pub(crate) fn summary(verdicts: &[ExerciseVerdict], rubrics: &Rubrics) -> String {
    let mut text = summary_of_points(verdicts, rubrics);
    let options = ReportOptions::at_width(plain_text::WIDTH);
    for verdict in verdicts {
        if verdict.status() == ExerciseStatus::Failed {
            let alone = std::slice::from_ref(verdict);
            let report = terminal::plain(&terminal::render(alone, &Rubrics::default(), &options));
            let report = plain_text::fenced(&plain_text::bounded(&report));
            if text.len() + report.len() > MAX_SUMMARY_BYTES {
                return text + "\nThere is no room for the other failures.\n";
            }
            text += &format!("\n{report}");
        }
    }
    text
}

pub(crate) fn summary_of_fault(fault: &str) -> String {
    let why = plain_text::fenced(&plain_text::not_graded(fault));
    format!("## Not marked\n\n{why}")
}

fn summary_of_points(verdicts: &[ExerciseVerdict], rubrics: &Rubrics) -> String {
    let totals = rubrics.totals(verdicts);
    let mut text = format!(
        "## {} of {} points\n\n| exercise | state | points |\n| --- | --- | ---: |\n",
        totals.score, totals.max_score
    );
    for verdict in verdicts {
        let state = match verdict.status() {
            ExerciseStatus::Passed => "✓ passes",
            ExerciseStatus::Failed => "✗ fails",
            ExerciseStatus::NotStarted => "not started",
        };
        text += &format!(
            "| `{}` | {state} | {} of {} |\n",
            verdict.exercise,
            verdict.score(),
            verdict.max_score()
        );
    }
    let withheld: u32 = verdicts.iter().map(|verdict| verdict.withheld_points).sum();
    if withheld > 0 {
        text += &format!("\nHidden cases carry {withheld} more. They are run at grading.\n");
    }
    for sentence in totals.sentences() {
        text += &format!("\n{sentence}\n");
    }
    if let Some(note) = staff_note(rubrics) {
        text += &format!("\n{}", plain_text::fenced(&plain_text::bounded(&note)));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_broken_up_and_paths_are_not() {
        let cases = [
            ("::error::x", ": :error::x"),
            (
                "a\n \u{a0}::stop-commands::x",
                "a\n \u{a0}: :stop-commands::x",
            ),
            ("a\r::error::x", "a\r: :error::x"),
            (":\u{200d}:error::x", ":\u{200d} :error::x"),
            ("\x1b[1m:\x1b[0m:error::x", ": :error::x"),
            (":::error::x", ": ::error::x"),
            ("say ###[error]x ##[group]", "say ### [error]x ## [group]"),
            (
                "\x1b[1mVec::new()\x1b[0m #[test]\n",
                "\x1b[1mVec::new()\x1b[0m #[test]\n",
            ),
        ];
        for (text, safe) in cases {
            assert_eq!(defuse(text), safe);
            assert_eq!(defuse(safe), safe);
        }
    }
}
