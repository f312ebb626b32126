//! What the staff are told when a run ends.

use super::history::Changes;
use super::result::{ExerciseResult, State, StudentResult};

/// The numbers are of students.
#[derive(Default)]
pub(crate) struct Summary {
    pub missing: usize,
    pub undecided: usize,
    pub faulty: usize,
    /// With a group that people have yet to mark.
    pub unmarked: usize,
    /// With marks that were made on other code.
    pub outdated: usize,
    pub first_fault: Option<Fault>,
    pub changes: Option<Changes>,
}

pub struct Fault {
    pub student: String,
    pub why: String,
}

impl Summary {
    /// A grade that was set by hand needs no look, whatever became of the code.
    pub(crate) fn add(&mut self, result: &StudentResult) {
        let exercises = result.exercises.iter();
        let pending = exercises.clone().filter(|exercise| !exercise.is_settled());
        let states: Vec<&State> = pending.map(|exercise| &exercise.state).collect();
        self.missing += usize::from(result.missing);
        self.undecided += usize::from(states.contains(&&State::Undecided));
        let any = |holds: fn(&ExerciseResult) -> bool| usize::from(exercises.clone().any(holds));
        self.unmarked += any(|it| !it.unmarked_groups().is_empty());
        self.outdated += any(|it| !it.outdated(&it.marks()).is_empty());
        let fault = states.iter().find_map(|state| match state {
            State::Fault(why) => Some(why),
            _ => None,
        });
        if let Some(why) = fault {
            self.faulty += 1;
            self.first_fault.get_or_insert_with(|| Fault {
                student: result.student.clone(),
                why: why.clone(),
            });
        }
    }
}
