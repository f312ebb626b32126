//! Brings the expectations of literal cases in line with the solution.

use super::case_edit::{self, AnswerPart, AnsweredPart, CaseFileEdit};
use crate::checking::Checker;
use crate::checking::generated;
use crate::course::FunctionKind;
use crate::course::writing::saved;
use crate::course::{Case, Course, Exercise, ExerciseId, Problem, Problems, Value};
use crate::run::outcome::Answer;
use crate::support::parallel;
use anyhow::Result;
use std::path::PathBuf;
use toml_edit::DocumentMut;

/// An expectation that is missing, or that the solution does not meet.
pub struct ChangedExpectation {
    pub case: Case,
    pub part: AnswerPart,
    pub old: Option<Value>,
    pub new: Value,
}

impl ChangedExpectation {
    pub fn overwrites(&self) -> bool {
        self.old.is_some()
    }
}

/// What blessing would do to one file.
pub struct Blessing {
    pub changes: Vec<ChangedExpectation>,
    pub edit: CaseFileEdit,
    /// Whether the exercise draws the blocks of its grids.
    pub blocks: bool,
}

impl Blessing {
    pub fn overwrites(&self) -> bool {
        self.changes.iter().any(ChangedExpectation::overwrites)
    }

    /// Writes the file. If that replaces an expectation, this gives the path of a copy of the old file.
    pub fn apply(&self, course: &Course) -> Result<Option<PathBuf>> {
        let name = &self.edit.file.path;
        let copies = saved::keep_all(course, self.overwrites().then_some(name))?;
        self.edit.save()?;
        Ok(copies.map(|folder| folder.join(name)))
    }
}

/// Gives a blessing for each file that needs one. Nothing is written.
pub fn plan(checker: &Checker, ids: &[ExerciseId]) -> Result<Vec<Blessing>> {
    let mut blessings = Vec::new();
    let mut problems = Problems::default();
    for id in ids {
        blessings.extend(problems.keep(plan_for(checker, id)).unwrap_or_default());
    }
    Ok(problems.or(blessings)?)
}

fn plan_for(checker: &Checker, id: &ExerciseId) -> Result<Vec<Blessing>> {
    let course = checker.course;
    let exercise = course.draft(id, None)?;
    let mut changes = changes(checker, &exercise)?;
    changes.sort_by_key(|change| (change.case.place.file.path.clone(), change.case.number));
    let blocks = exercise.settings.blocks;
    let mut blessings = Vec::new();
    while let Some(file) = changes.first().map(|first| first.case.place.file.clone()) {
        let in_file = |change: &mut ChangedExpectation| change.case.place.file.path == file.path;
        let changes: Vec<ChangedExpectation> = changes.extract_if(.., in_file).collect();
        let mut document: DocumentMut = file.text.parse()?;
        for change in &changes {
            let ChangedExpectation { case, part, .. } = change;
            if case.examples[0].expected_panic().is_some() {
                case_edit::set_panic(&mut document, case.number, change.new.as_panic())?;
            }
            if change.new.as_panic().is_none() {
                let spelled = part.spell(&case.function, &change.new, blocks);
                part.set(&mut document, case.number, &case.function, &spelled)?;
            }
        }
        let edit = CaseFileEdit::new(course, &file, document.to_string())?;
        // What is about to be written must read back.
        course.draft(id, Some(&edit.file))?;
        blessings.push(Blessing {
            changes,
            edit,
            blocks,
        });
    }
    Ok(blessings)
}

fn changes(checker: &Checker, exercise: &Exercise) -> Result<Vec<ChangedExpectation>> {
    let literal = exercise.cases.iter().filter(|case| {
        case.generate.is_none()
            && ![FunctionKind::Test, FunctionKind::Review].contains(&case.function.kind)
    });
    let found = parallel::map(&literal.collect::<Vec<_>>(), |case| -> Result<_> {
        let mut answers =
            generated::solutions_answers(&checker.runner, exercise, case, &case.examples)?;
        Ok(changes_to(case, answers.remove(0))?)
    });
    let mut problems = Problems::default();
    let found = found.into_iter().filter_map(|found| problems.keep(found));
    let changes = found.flatten().collect();
    Ok(problems.or(changes)?)
}

/// Compares a case with the solution's answer. A case that expects anything gains no further
/// expectation: what it leaves open, it leaves open on purpose.
fn changes_to(case: &Case, answer: Answer) -> Result<Vec<ChangedExpectation>, Problem> {
    let example = &case.examples[0];
    let mut changes = Vec::new();
    let mut compare = |part: AnswerPart, old: Option<Value>, new: Value| {
        let case = case.clone();
        let is_met = |old: &Value| match (&part, old, &new) {
            (AnswerPart::Returns, Value::Text(old), Value::Text(new)) => {
                case.leniency.first_mismatch(old, new).is_none()
            }
            _ => new.matches(old, example.tolerance()),
        };
        if !old.as_ref().is_some_and(is_met) {
            changes.push(ChangedExpectation {
                case,
                part,
                old,
                new,
            });
        }
    };
    for (name, old) in case.files_after() {
        let new = answer.files.get(name).ok_or_else(|| {
            let message = format!("the solution leaves no file {name:?}");
            let help = "mend the solution, or remove it from `files_after`";
            case.place.problem(message, help)
        })?;
        let [old, new] = [old, new].map(|text| Value::Text(text.clone()));
        compare(AnswerPart::File(name.clone()), Some(old), new);
    }
    let parts = AnswerPart::all_of(&case.function, answer);
    if parts.is_empty() && example.expected_panic().is_some() {
        let help = "mend the solution, or remove the case";
        return Err(case.place.problem("the solution does not panic here", help));
    }
    for AnsweredPart { part, value: new } in parts {
        let old = match part {
            AnswerPart::After(position) if example.expected_panic().is_none() => {
                example.expected_arguments().remove(&position)
            }
            _ => match example.expected_panic() {
                Some(panic) => Some(Value::panic(panic.text())),
                None => example.expected_result(),
            },
        };
        if old.is_some() || !case.expects_something() {
            compare(part, old, new);
        }
    }
    if changes.is_empty() && !case.expects_something() {
        let message = "the function returns nothing and changes no argument";
        return Err(case.place.problem(message, "add `files_after` or `rules`"));
    }
    Ok(changes)
}
