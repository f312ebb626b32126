//! `--format github`: annotations at the student's lines, and a summary for the job's page.

use super::{Check, Verdicts, shared};
use crate::build::rustc::diagnostic::Location;
use crate::judge::verdict::{CaseStatus, ExerciseStatus, ExerciseVerdict};
use crate::report::rubrics::Rubrics;
use crate::report::terminal::{self, Options};
use crate::support::words::{printable, shorten};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Actions shows this many of each kind for a step, and cuts messages at 4,096 characters.
const MAX_ANNOTATIONS: usize = 10;
const MAX_MESSAGE_CHARS: usize = 4_000;
/// Actions drops the whole summary once it passes 1 MiB.
const MAX_SUMMARY_BYTES: usize = 512 * 1024;

struct Annotation<'a> {
    location: Option<&'a Location>,
    title: String,
    message: String,
}

/// Breaks up what Actions would obey in a log: `::` at the start of a line, and `##[` anywhere.
pub fn defuse(painted: &str) -> String {
    let defused = |line: &str| {
        let plain = terminal::plain(line);
        // The runner's comparisons may pass over characters that have no width.
        let (mut safe, mut seen) = (String::new(), String::new());
        for c in plain.chars() {
            if (c == '[' && seen.ends_with("##")) || (c == ':' && seen == ":") {
                safe.push(' ');
            }
            safe.push(c);
            if c.is_ascii_graphic() || (c == ' ' && !seen.is_empty()) {
                seen.push(c);
            }
        }
        if safe == plain { line.into() } else { safe }
    };
    painted.split_inclusive(['\n', '\r']).map(defused).collect()
}

pub(super) fn render(check: &Check) -> String {
    let within = check
        .course
        .and_then(|course| within_repository(&course.root));
    let within = within.unwrap_or_default();
    // One for all, and first, as Actions drops the notices past its limit.
    let staff = shared::staff_note(&check.rubrics()).map(|message| {
        let annotation = Annotation {
            location: None,
            title: "Marked by staff".into(),
            message,
        };
        annotation.command("notice", &within)
    });
    staff.unwrap_or_default() + &annotations(check.verdicts, &within)
}

/// Annotations name files from the repository's root, and the course may lie deeper.
fn within_repository(course_root: &Path) -> Option<PathBuf> {
    let repository = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize();
    let course = course_root.canonicalize().ok()?;
    Some(course.strip_prefix(repository.ok()?).ok()?.to_owned())
}

/// `course` is the course's folder within the repository.
pub fn annotations(verdicts: Verdicts, course: &Path) -> String {
    let verdicts = match verdicts {
        Ok(verdicts) => verdicts,
        Err(fault) => {
            let annotation = Annotation {
                location: None,
                title: "Not marked".into(),
                message: shared::fault_text(fault),
            };
            return annotation.command("error", course);
        }
    };
    let mut text = String::new();
    let kinds = [
        ("error", ExerciseStatus::Failed),
        ("notice", ExerciseStatus::NotStarted),
    ];
    for (kind, status) in kinds {
        let verdicts = verdicts.iter().filter(|verdict| verdict.status() == status);
        let mut ranked: Vec<_> = verdicts
            .flat_map(|verdict| annotations_of(verdict).into_iter().enumerate())
            .collect();
        // Every exercise gets one before any gets two.
        ranked.sort_by_key(|(rank, _)| *rank);
        for (_, annotation) in ranked.iter().take(MAX_ANNOTATIONS) {
            text += &annotation.command(kind, course);
        }
    }
    text
}

/// One for each compiler error, or else for each function that fails.
fn annotations_of(verdict: &ExerciseVerdict) -> Vec<Annotation<'_>> {
    let id = &verdict.exercise;
    if let Some(failure) = &verdict.compile_failure {
        let errors = failure.errors.iter().map(|error| Annotation {
            location: error.locations.first(),
            title: format!("{id}: does not compile"),
            message: error.with_advice(),
        });
        return errors.collect();
    }
    let mut failing: Vec<_> = verdict.cases.iter().filter(|case| !case.passed()).collect();
    failing.sort_by_key(|case| (case.status() == CaseStatus::NotStarted, !case.is_visible()));
    let mut functions = BTreeSet::new();
    // Only the first of each function.
    failing.retain(|case| functions.insert(&case.function));
    if verdict.status() == ExerciseStatus::NotStarted {
        failing.truncate(1);
    }
    let annotations = failing.into_iter().map(|case| Annotation {
        location: (case.failure()).and_then(|failure| failure.best_location()),
        title: format!("{id}: {}, {}", case.function, case.name),
        message: shared::explanation(verdict, case),
    });
    annotations.collect()
}

impl Annotation<'_> {
    fn command(&self, kind: &str, course: &Path) -> String {
        let in_course = |location: &&Location| !Path::new(&location.file).has_root();
        let place = self.location.filter(in_course).map(|location| {
            let file = course.join(&location.file);
            let file = property(&file.to_string_lossy().replace('\\', "/"));
            format!("file={file},line={},", location.line)
        });
        let (place, title) = (place.unwrap_or_default(), property(&self.title));
        format!("::{kind} {place}title={title}::{}\n", data(&self.message))
    }
}

/// Escaped as Actions reads what follows a command's `::`.
fn data(text: &str) -> String {
    shorten(&defuse(&printable(text.trim_end())), MAX_MESSAGE_CHARS)
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Markdown in which everything that a student or a fixture wrote is inside a code block.
pub(crate) fn summary(verdicts: Verdicts, rubrics: &Rubrics) -> String {
    let verdicts = match verdicts {
        Ok(verdicts) => verdicts,
        Err(fault) => {
            return format!(
                "## Not marked\n\n{}",
                shared::fenced(&shared::fault_text(fault))
            );
        }
    };
    let totals = rubrics.totals(verdicts);
    let (score, max_score) = (totals.score, totals.max_score);
    let mut text = format!(
        "## {score} of {max_score} points\n\n| exercise | state | points |\n| --- | --- | ---: |\n"
    );
    for verdict in verdicts {
        let state = match verdict.status() {
            ExerciseStatus::Passed => "✓ passes",
            ExerciseStatus::Failed => "✗ fails",
            ExerciseStatus::NotStarted => "not started",
        };
        let (id, score, max_score) = (&verdict.exercise, verdict.score(), verdict.max_score());
        text += &format!("| `{id}` | {state} | {score} of {max_score} |\n");
    }
    let withheld: u32 = verdicts.iter().map(|verdict| verdict.withheld_points).sum();
    if withheld > 0 {
        text += &format!("\nHidden cases carry {withheld} more. They are run at grading.\n");
    }
    for sentence in totals.sentences() {
        text += &format!("\n{sentence}\n");
    }
    if let Some(note) = shared::staff_note(rubrics) {
        text += &format!("\n{}", shared::fenced(&shared::bounded(&note)));
    }
    let options = Options {
        width: shared::WIDTH,
        all: false,
        flags: String::new(),
    };
    for verdict in verdicts {
        if verdict.status() == ExerciseStatus::Failed {
            let report = terminal::render(
                terminal::Order::CauseLast,
                std::slice::from_ref(verdict),
                &Rubrics::default(),
                &options,
            );
            let report = shared::fenced(&shared::bounded(&terminal::plain(&report)));
            if text.len() + report.len() > MAX_SUMMARY_BYTES {
                return text + "\nThere is no room for the other failures.\n";
            }
            text += &format!("\n{report}");
        }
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
