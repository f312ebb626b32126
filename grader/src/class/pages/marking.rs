//! What the script of `index.html` needs in order to mark by hand.

use crate::class::output::Output;
use crate::class::output::result::{ExerciseResult, State, StudentResult};
use crate::class::sheets::adjustments::TITLES;
use crate::class::sheets::stored::marking_in;
use crate::report::html::templates::Html;
use crate::support::digest::Digest;
use serde::Serialize;
use serde_json::json;

#[derive(Default)]
pub struct MarkingData {
    students: Vec<Student>,
}

#[derive(Serialize)]
struct Student {
    name: String,
    /// Puts hidden names in an order that does not give them away.
    order: u32,
    /// The placeholder of all that is known of them.
    view: String,
    /// For each exercise.
    work: Vec<Work>,
    /// The ids of the lines that were made on other code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outdated: Vec<String>,
}

/// What the cases earn, and the version of the code, if there is any to mark.
#[derive(Serialize)]
struct Work(Option<u32>, Option<String>);

impl MarkingData {
    pub fn add(&mut self, result: &StudentResult, view: &Html) {
        let work = |it: &ExerciseResult| {
            let has_work = !matches!(it.state, State::NoFiles | State::Untouched);
            Work(it.earned(), has_work.then(|| it.code_version()))
        };
        let outdated = |it: &ExerciseResult| {
            Vec::from_iter(
                it.outdated(&it.marks())
                    .iter()
                    .map(|entry| entry.id.clone()),
            )
        };
        self.students.push(Student {
            name: result.student.clone(),
            order: Digest::of_bytes(&result.student).as_u64() as u32,
            view: view.to_string(),
            work: result.exercises.iter().map(work).collect(),
            outdated: result.exercises.iter().flat_map(outdated).collect(),
        });
    }

    /// There is none for a folder of an earlier release, whose adjustments a saved file would lack.
    pub fn json(&self, output: &Output) -> Option<String> {
        let marking = marking_in(&output.root)?;
        let data = json!({
            "titles": TITLES,
            "exercises": output.run.exercises,
            "rubrics": marking.rubrics,
            "lines": marking.lines,
            "students": self.students,
        });
        // Without a `<`, no text can end the script that holds it.
        Some(data.to_string().replace('<', "\\u003c"))
    }
}
