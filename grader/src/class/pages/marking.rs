//! What the script of the class page needs in order to mark by hand.
//!
//! The page keeps only its own lines, on top of those that the grader has read, and the browser stores
//! them under the assignment's id. `grades.js` and `conflicts.js` repeat the grader's rules to show a
//! grade at once, and `tests/cli/marking_page.rs` holds the two together.

use crate::class::assignment::lines::file::TITLES;
use crate::class::assignment::lines::ledger::LedgerRecord;
use crate::class::assignment::lines::{MarkLine, TOTAL};
use crate::class::assignment::people::People;
use crate::class::output::OutputFolder;
use crate::class::results::question::MarkQuestion;
use crate::class::results::{CodeVersion, ExerciseResult, StudentResult};
use crate::report::html::templates::Html;
use crate::support::digest::Digest;
use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct MarkingData {
    students: Vec<MarkedStudent>,
}

#[derive(Serialize)]
struct MarkedStudent {
    name: String,
    /// It puts hidden names in an order that does not give them away.
    order: u32,
    /// The placeholder of all that is known of them.
    view: String,
    /// There is one for each exercise.
    work: Vec<WorkToMark>,
    /// The ids of the lines that were made on other code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outdated: Vec<String>,
    questions: Vec<OpenQuestion>,
}

#[derive(Serialize)]
struct StandingLine {
    #[serde(flatten)]
    line: MarkLine,
    /// The exercises that a line about the total is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    covers: Option<BTreeSet<String>>,
}

#[derive(Serialize)]
struct OpenQuestion {
    /// An exercise's digits, or the word for the total.
    exercise: String,
    text: String,
    /// The ids of the lines that it is about.
    lines: Vec<String>,
}

#[derive(Serialize)]
struct WorkToMark {
    /// What the cases earn, if that is known.
    earned: Option<u32>,
    /// The version of the code, if there is any to mark.
    code: Option<CodeVersion>,
}

impl MarkingData {
    pub fn add(&mut self, result: &StudentResult, view: &Html) {
        let work = |exercise: &ExerciseResult| {
            let has_work = !exercise.state.is_without_work();
            WorkToMark {
                earned: exercise.earned(),
                code: has_work.then(|| exercise.code_version()),
            }
        };
        let entries = (result.exercises.iter()).flat_map(|exercise| &exercise.marks.entries);
        let outdated = entries.filter(|entry| entry.is_outdated);
        self.students.push(MarkedStudent {
            name: result.student.clone(),
            order: Digest::of_bytes(&result.student).as_u64() as u32,
            view: view.to_string(),
            work: result.exercises.iter().map(work).collect(),
            outdated: outdated.map(|entry| entry.id.clone()).collect(),
            questions: questions(result),
        });
    }

    pub fn json(&self, output: &OutputFolder) -> Result<String> {
        let assignment = &output.assignment;
        let directory = People::of(assignment)?.directory;
        let under_present_name = |record: &LedgerRecord| {
            let mut line = record.line.clone();
            let student = line.content.student.as_deref();
            line.content.student = student.map(|name| directory.present_name(name).into());
            let covers = record.covers.clone();
            StandingLine { line, covers }
        };
        let standing = assignment.ledger.standing().into_iter();
        let exercises = assignment.exercises.iter();
        let data = json!({
            "assignment": assignment.id,
            "titles": TITLES,
            "exercises": output.run.exercises,
            "rubrics": BTreeMap::from_iter(exercises.map(|exercise| (&exercise.column.id, &exercise.rubric))),
            "lines": Vec::from_iter(standing.map(under_present_name)),
            "students": self.students,
        });
        // Without a `<`, no text can end the script that holds it.
        Ok(data.to_string().replace('<', "\\u003c"))
    }
}

fn questions(result: &StudentResult) -> Vec<OpenQuestion> {
    let about_lines = |exercise: &str, question: &MarkQuestion| OpenQuestion {
        exercise: exercise.into(),
        text: question.to_string(),
        lines: question
            .lines()
            .iter()
            .map(|line| line.id.clone())
            .collect(),
    };
    let of_total = result.total_marks.question.iter();
    let mut questions = Vec::from_iter(of_total.map(|question| about_lines(TOTAL, question)));
    for exercise in &result.exercises {
        let question = exercise.marks.question.iter();
        questions.extend(question.map(|question| about_lines(&exercise.id, question)));
        let doubt = result.doubt.iter().filter(|_| !exercise.is_settled());
        questions.extend(doubt.map(|doubt| OpenQuestion {
            exercise: exercise.id.clone(),
            text: doubt.note(&result.student),
            lines: Vec::new(),
        }));
    }
    questions
}
