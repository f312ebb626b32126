//! `--format cargo-json`: a verdict as Cargo's messages, which rust-analyzer shows in the code.
//!
//! An editor cannot take a message back. So they come in steps, and none says what a later step
//! may overturn: [`verdicts`] leaves out the guesses, which [`causes`] gives after the search.
//!
//! | level | for |
//! | --- | --- |
//! | error | what is known to be wrong |
//! | warning | a line that may be faulty, and work that is not checked |
//! | note | what is still to be written, and remarks |

mod message;

pub use message::finished;

use super::{CheckReport, plain_text};
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::course::rust::sources::{LIB, MAIN};
use crate::judge::note::ExerciseNote;
use crate::judge::suspect::{Blame, Slip, Suspect};
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict, Failure, Fault};
use crate::report::explanation::failure::{self as explanation, CauseOrder};
use crate::report::explanation::{Block, compiler};
use crate::report::terminal::page::Page;
use crate::report::terminal::{self, Layout, blocks};
use message::{Level, Message, Place, Topic};
use std::collections::BTreeSet;
use std::path::Path;

/// The columns that fit an editor's pop-up.
const WIDTH: usize = 72;

pub(super) fn render(check: &CheckReport) -> String {
    let (all, root) = (check.verdicts, check.course_root);
    let all_pass = all.iter().all(ExerciseVerdict::passed);
    verdicts(all, root)
        + &causes(all, all, root)
        + &compile_errors(all, &[], root)
        + &finished(all_pass)
}

pub(super) fn render_fault(fault: &str) -> String {
    fault_message(fault).line() + &finished(false)
}

/// Tells of a fault of the course or the machine, at the top of a file that the student has open.
pub fn fault_in(file: &Path, fault: &str) -> String {
    fault_message(fault).at(Place::top_of(file)).line()
}

/// Says why the compiler's own messages about this file are missing.
pub fn cargo_failure_in(file: &Path, why: &str) -> String {
    let text = format!(
        "`cargo check` did not work, so the compiler's warnings, and its errors in your tests, \
         are not shown.\n\n{why}"
    );
    let message = Message::new(Level::Warning, Topic::NotChecked, text);
    message.at(Place::top_of(file)).line()
}

fn fault_message(fault: &str) -> Message {
    let text =
        format!("The grader could not check this. That is no verdict on your code.\n\n{fault}");
    Message::new(Level::Error, Topic::NotChecked, text)
}

/// What is known before the search: each exercise's points, and its failures.
pub fn verdicts(verdicts: &[ExerciseVerdict], root: &Path) -> String {
    let mut messages = Vec::new();
    for verdict in verdicts {
        let code = CheckedCode { verdict, root };
        messages.push(code.score());
        messages.extend(
            code.shown_cases()
                .into_iter()
                .map(|case| code.failure(case)),
        );
        messages.extend(code.hidden_failure());
        messages.extend(verdict.notes.iter().filter_map(|note| code.note(note)));
    }
    messages.iter().map(Message::line).collect()
}

/// What may explain the failures, apart from what [`verdicts`] has said of them `before` the search.
pub fn causes(before: &[ExerciseVerdict], searched: &[ExerciseVerdict], root: &Path) -> String {
    let mut messages = Vec::new();
    for (before, verdict) in before.iter().zip(searched) {
        let code = CheckedCode { verdict, root };
        let shown = code.shown_cases();
        for (before, case) in before.cases.iter().zip(&verdict.cases) {
            let (Some(before), Some(failure)) = (before.failure(), case.failure()) else {
                continue;
            };
            messages.extend(code.suspects(case, failure));
            if shown.iter().any(|shown| std::ptr::eq(*shown, case)) {
                messages.extend(code.remarks(case, before, failure));
            }
        }
    }
    // Each failing case of a function has the same suspects.
    let mut seen = BTreeSet::new();
    let lines = messages.iter().map(Message::line);
    lines.filter(|line| seen.insert(line.clone())).collect()
}

/// The compiler's errors that are not among those that Cargo has `reported`, and the grader's advice.
pub fn compile_errors(
    verdicts: &[ExerciseVerdict],
    reported: &[Diagnostic],
    root: &Path,
) -> String {
    let mut messages = Vec::new();
    for verdict in verdicts {
        let code = CheckedCode { verdict, root };
        let Some(failure) = &verdict.compile_failure else {
            continue;
        };
        if failure.folder != verdict.folder {
            let text = compiler::introduction(verdict, failure);
            messages.push(Message::new(Level::Error, Topic::Failure, text).at(code.top()));
        }
        for error in &failure.errors {
            let place = Place::of_error(root, error).unwrap_or_else(|| code.top());
            // The words may differ, as Cargo names some paths otherwise.
            let is_same = |known: &Diagnostic| {
                known.is_error
                    && known.code == error.code
                    && known.locations.first() == error.locations.first()
            };
            if !reported.iter().any(is_same) {
                messages.push(Message::of_compiler(error).at(place.clone()));
            }
            if let Some(advice) = &error.advice {
                let text = format!("advice: {advice}");
                messages.push(Message::new(Level::Note, Topic::Advice, text).at(place));
            }
        }
    }
    messages.iter().map(Message::line).collect()
}

/// One verdict, and the course whose files it speaks of.
struct CheckedCode<'a> {
    verdict: &'a ExerciseVerdict,
    root: &'a Path,
}

impl<'a> CheckedCode<'a> {
    /// No editor shows a message without a place. But at it, rust-analyzer drops those of the last
    /// check, and takes exit status 1 for a verdict rather than for a command that is broken.
    fn score(&self) -> Message {
        let verdict = self.verdict;
        let (score, most) = (verdict.score(), verdict.max_score());
        let text = format!("{}: {score} of {most} points", verdict.exercise);
        Message::new(Level::Note, Topic::Score, text)
    }

    /// The first failure of each function at each place. Of those that only wait for code, just the
    /// next is shown, so that a stub is not covered in marks.
    fn shown_cases(&self) -> Vec<&'a CaseVerdict> {
        let mut shown: Vec<&CaseVerdict> = Vec::new();
        let location = |case: &'a CaseVerdict| case.failure()?.location.as_ref();
        for case in &self.verdict.cases {
            let repeats = |earlier: &&'a CaseVerdict| {
                let is_same_place = location(earlier) == location(case)
                    && (earlier.function == case.function || case.unfinished_at().is_some());
                is_same_place || (waits_for_code(earlier) && waits_for_code(case))
            };
            let has_own_fault =
                (case.fault()).is_some_and(|fault| !matches!(fault, Fault::DoesNotCompile));
            if has_own_fault && !shown.iter().any(repeats) {
                shown.push(case);
            }
        }
        shown
    }

    fn failure(&self, case: &CaseVerdict) -> Message {
        let mut certain = CaseVerdict {
            hint: None,
            mistake: None,
            ..case.clone()
        };
        if let Some(failure) = certain.failure_mut() {
            failure.suspects.clear();
        }
        let mut text = plain_text::headline(case);
        if case.fault().is_some_and(Fault::is_misbehaviour) && !case.is_test() {
            text += &format!(" (case \"{}\")", case.name);
        }
        text += "\n\n";
        text += &self.drawn(&explanation::explain(&certain, CauseOrder::Last));
        let level = if waits_for_code(case) || case.unfinished_at().is_some() {
            Level::Note
        } else {
            Level::Error
        };
        let location = case.failure().and_then(|failure| failure.location.as_ref());
        Message::new(level, Topic::Failure, text).at(self.place(location))
    }

    fn hidden_failure(&self) -> Option<Message> {
        let is_unexplained = !self.verdict.passed() && self.verdict.first_failure().is_none();
        let text = "Every visible case passes, but a hidden one does not.";
        is_unexplained
            .then(|| Message::new(Level::Error, Topic::Failure, text.into()).at(self.top()))
    }

    fn note(&self, note: &ExerciseNote) -> Option<Message> {
        let (level, place) = match note {
            ExerciseNote::MisplacedWork { path, .. } | ExerciseNote::SecondVersion { path, .. } => {
                let is_code = path.ends_with(".rs");
                let own = is_code
                    .then(|| Place::line(self.root, &first_line(path)))
                    .flatten();
                (Level::Warning, own.unwrap_or_else(|| self.top()))
            }
            ExerciseNote::BuildsOnFailing(_)
            | ExerciseNote::CheckedOnSolutions(_)
            | ExerciseNote::ConstraintOfUnstarted { .. } => (Level::Note, self.top()),
            // A mark in the code would ask the student to mend what is not theirs.
            ExerciseNote::DiagnosisFailed { .. } | ExerciseNote::SearchLimited(_) => return None,
        };
        Some(Message::new(level, Topic::Remark, note.to_string()).at(place))
    }

    fn suspects(&self, case: &CaseVerdict, failure: &Failure) -> Vec<Message> {
        let function = &case.function;
        let message = |suspect: &Suspect| {
            let weight = match suspect.blame {
                Blame::Whole if failure.suspects.len() == 1 => {
                    format!("The fault of {function} is most likely in this line.")
                }
                Blame::Whole => {
                    format!("This is one of the lines in which {function} may go wrong.")
                }
                Blame::OneOfSeveral => {
                    format!(
                        "This line is one of the causes why {function} fails; others may remain."
                    )
                }
                Blame::EarlierExercise => {
                    format!(
                        "{} builds on this exercise, which fails.",
                        self.verdict.exercise
                    )
                }
            };
            let text = format!("look here: {}\n{weight}", suspect.words());
            Message::new(Level::Warning, Topic::Suspect, text)
                .at(Place::marked(self.root, &suspect.line))
        };
        // The failure's own message stands at a `todo!()` already.
        let suspects = failure.suspects.iter();
        let suspects = suspects.filter(|suspect| suspect.slip != Slip::Unfinished);
        suspects.map(message).collect()
    }

    /// What the recording has shown, and the hint that the search has left standing.
    fn remarks(&self, case: &CaseVerdict, before: &Failure, failure: &Failure) -> Vec<Message> {
        let remark = |text, location| {
            Message::new(Level::Note, Topic::Remark, text).at(self.place(location))
        };
        let mut remarks = Vec::new();
        for finding in &failure.findings {
            if !before.findings.contains(finding) {
                let location = finding.location().or(failure.location.as_ref());
                remarks.push(remark(finding.sentence.clone(), location));
            }
        }
        if failure.fault.is_misbehaviour()
            && let Some(hint) = explanation::hint(case, failure)
        {
            remarks.push(remark(self.drawn(&[hint]), failure.location.as_ref()));
        }
        remarks
    }

    fn drawn(&self, explanation: &[Block]) -> String {
        let layout = Layout {
            width: WIDTH,
            blocks: self.verdict.blocks,
        };
        let mut page = Page::new(WIDTH);
        blocks::draw(&mut page, explanation, layout);
        terminal::plain(&page.finish())
    }

    /// A message about the course's files, or about no line, would not be seen where it belongs.
    fn place(&self, location: Option<&Location>) -> Place {
        let own = location.filter(|location| self.verdict.is_about_own_code(location));
        own.and_then(|location| Place::line(self.root, location))
            .unwrap_or_else(|| self.top())
    }

    /// The first line of the exercise's code.
    fn top(&self) -> Place {
        let [library, program] =
            [LIB, MAIN].map(|name| first_line(&format!("{}/{name}", self.verdict.folder)));
        Place::line(self.root, &library)
            .or_else(|| Place::line(self.root, &program))
            .unwrap_or_else(|| Place::top_of(library.file.as_ref()))
    }
}

fn waits_for_code(case: &CaseVerdict) -> bool {
    case.status() == CaseStatus::NotStarted
        || matches!(case.fault(), Some(Fault::PrerequisiteNotStarted { .. }))
}

fn first_line(file: &str) -> Location {
    Location {
        file: file.into(),
        line: 1,
    }
}
