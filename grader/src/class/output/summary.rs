//! What the staff are told when a run ends.

use super::history::GradeChanges;
use crate::class::assignment::lines::TOTAL;

use crate::class::results::{ExerciseResult, ExerciseState, StudentResult};
use std::collections::BTreeSet;

/// The numbers count students.
#[derive(Default)]
pub struct RunSummary {
    pub missing: usize,
    pub undecided: usize,
    pub faulty: usize,
    /// Those with a group that people have yet to mark.
    pub unmarked: usize,
    /// Those with marks that were made on other code, and wait to be confirmed.
    pub outdated: usize,
    /// Each question has its student's name, and what to type in answer.
    pub questions: Vec<String>,
    /// The doubts about everyone who is not in the download.
    pub download_doubts: BTreeSet<String>,
    pub first_fault: Option<FirstFault>,
    pub changes: Option<GradeChanges>,
}

pub struct FirstFault {
    pub student: String,
    pub why: String,
}

impl RunSummary {
    /// A grade that was set by hand needs no look, whatever became of the code.
    pub fn add(&mut self, result: &StudentResult) {
        let exercises = result.exercises.iter();
        let pending = exercises.clone().filter(|exercise| !exercise.is_settled());
        let states: Vec<&ExerciseState> = pending.map(|exercise| &exercise.state).collect();
        self.missing += usize::from(result.missing);
        let is_open = |state: &&ExerciseState| {
            matches!(
                state,
                ExerciseState::Undecided | ExerciseState::Unchecked | ExerciseState::Refused { .. }
            )
        };
        self.undecided += usize::from(result.doubt.is_none() && states.iter().any(is_open));
        self.add_questions(result);
        let any = |holds: fn(&ExerciseResult) -> bool| usize::from(exercises.clone().any(holds));
        self.unmarked += any(|exercise| !exercise.unmarked_groups().is_empty());
        self.outdated += any(ExerciseResult::has_unconfirmed_marks);
        let fault = states.iter().find_map(|state| match state {
            ExerciseState::Fault(why) => Some(why),
            _ => None,
        });
        if let Some(why) = fault {
            self.faulty += 1;
            self.first_fault.get_or_insert_with(|| FirstFault {
                student: result.student.clone(),
                why: why.clone(),
            });
        }
    }

    fn add_questions(&mut self, result: &StudentResult) {
        let student = &result.student;
        let doubt = result.doubt.as_ref().filter(|_| result.total().is_none());
        if let Some(doubt) = doubt {
            if let Some(about_all) = doubt.about_the_download() {
                self.download_doubts.insert(about_all);
            } else {
                self.questions
                    .push(format!("{student}: {}", doubt.note(student)));
            }
        }
        for exercise in &result.exercises {
            if let Some(question) = &exercise.marks.question {
                self.questions
                    .push(format!("{student}, {}: {question}", exercise.id));
            }
        }
        if let Some(question) = &result.total_marks.question {
            self.questions
                .push(format!("{student}, {TOTAL}: {question}"));
        }
    }
}
