//! Appends a case to a fixture file, with the solution's answer as its expectation.
//!
//! The case is first read back without an expectation, so that the solution can be run on it. Then it
//! is read back whole. Only a case that passes both readings is saved.

mod case_text;
mod request;
mod siblings;

pub use request::NewCase;

use super::case_edit::{self, AnswerPart, AnsweredPart, CaseFileEdit};
use crate::checking::Checker;
use crate::checking::generated;
use crate::course::Tolerance;
use crate::course::document::{self, TomlTable};
use crate::course::fixtures::arguments::{self, GivenArgument};
use crate::course::values::from_toml;
use crate::course::{
    Api, Case, Course, Exercise, ExerciseId, Function, Problem, Problems, Span, TextFile, Value,
};
use crate::run::outcome::Answer;
use crate::run::rules::{RuleQuestion, RuleReply};
use anyhow::{Context, Result, bail, ensure};
use case_text::CaseText;
use std::io::Read;
use std::sync::Arc;

const MAX_QUOTED_CHARS: usize = 200;

pub struct AddedCase {
    pub case: Case,
    /// The solution's answer.
    pub answer: Vec<AnsweredPart>,
    /// Whether the exercise draws the blocks of its grids.
    pub blocks: bool,
    pub warnings: Vec<String>,
}

pub fn add(course: &Course, id: &ExerciseId, new: &NewCase, stdin: impl Read) -> Result<AddedCase> {
    course.solution(id)?;
    // A draft would not do here, as it refuses an exercise with a group that awaits its first case.
    let api = course.read_outline(id)?.api;
    let function = new.function_in(&api, id)?;
    let path = new.path(id)?;
    // Arguments come before the lock, as someone may be slow to type them.
    let arguments = read_arguments(course, &open(course, &path)?, &function, new, stdin)?;

    let _lock = case_edit::lock(course)?;
    let old = open(course, &path)?;
    let opening = new.opening(&old)?;
    let others = cases_of(course, id, &api, &function);
    let free_name = || siblings::free_name(&function, &arguments, &others);
    let addition = Addition {
        course,
        id,
        old: &old,
        opening: opening.text,
        case_text: CaseText {
            name: new.name.clone().unwrap_or_else(free_name),
            new,
            function: &function,
            arguments: &arguments,
            hides_itself: opening.case_hides_itself,
        },
    };
    (addition.save(&others)).map_err(|error| without_unsaved_places(error.into(), &old).into())
}

/// Reads the arguments. They may name the grids of the course, and those of the file that the case
/// goes into.
fn read_arguments(
    course: &Course,
    file: &Arc<TextFile>,
    function: &Function,
    new: &NewCase,
    stdin: impl Read,
) -> Result<Vec<GivenArgument>, Problems> {
    let mut problems = Problems::default();
    let grids = from_toml::take_grids(&mut TomlTable::parse(file)?, &course.grids, &mut problems);
    let grids = problems.or(grids)?;
    let seed = new.seed.unwrap_or(course.seed());
    arguments::read(function, &new.arguments, &grids, seed, stdin)
}

/// A case on its way into a file.
struct Addition<'a> {
    course: &'a Course,
    id: &'a ExerciseId,
    old: &'a TextFile,
    /// The file's text before the case.
    opening: String,
    case_text: CaseText<'a>,
}

/// The file with the case at its end, as the grader would read it.
struct UnsavedCase {
    edit: CaseFileEdit,
    exercise: Exercise,
    case: Case,
}

impl Addition<'_> {
    fn save(&self, others: &[Case]) -> Result<AddedCase> {
        let function = self.case_text.function;
        let new = self.case_text.new;
        let failure = new.panics.as_deref().map(Value::panic);
        let failure = failure.or(new.any_error.then(Value::any_err));
        // The solution may panic only on a case that expects a panic.
        let panic = new.panics.iter().map(|_| AnsweredPart {
            part: AnswerPart::Returns,
            value: Value::panic(""),
        });
        let UnsavedCase { exercise, case, .. } = self.draft(&Vec::from_iter(panic), false)?;
        let mut answer = solve(self.course, &exercise, &case)?;
        if let Some(failure) = failure {
            ensure!(
                answer.returned.matches(&failure, Tolerance::EXACT),
                "the case is not added: it expects {failure}, and the solution gives {}",
                answer.returned.abridged(MAX_QUOTED_CHARS)
            );
            answer.returned = failure;
        }
        let answer = AnswerPart::all_of(function, answer);
        let blocks = exercise.settings.blocks;
        let expected = if new.rules.is_empty() {
            &answer[..]
        } else {
            &[]
        };
        let UnsavedCase { edit, case, .. } = self.draft(expected, blocks)?;
        ensure!(
            case.expects_something(),
            "`{}` returns nothing and changes no argument; write its case by hand, with `files_after`",
            function.name
        );
        edit.save()?;
        Ok(AddedCase {
            warnings: siblings::warnings(&case, others),
            case,
            answer,
            blocks,
        })
    }

    fn draft(&self, expected: &[AnsweredPart], blocks: bool) -> Result<UnsavedCase> {
        let text = self.opening.clone() + &self.case_text.spell(expected, blocks);
        let edit = CaseFileEdit::new(self.course, self.old, text)?;
        let exercise = self.course.draft(self.id, Some(&edit.file))?;
        let in_file = (exercise.cases.iter()).filter(|case| case.place.file.path == self.old.path);
        let last = in_file.max_by_key(|case| case.number);
        let case = last.context("the new case cannot be read back")?.clone();
        Ok(UnsavedCase {
            edit,
            exercise,
            case,
        })
    }
}

/// Drops the places in the new case, as a line that was never saved is no place to send anyone to.
fn without_unsaved_places(mut problems: Problems, saved: &TextFile) -> Problems {
    let is_unsaved =
        |at: &mut Span| at.file.path == saved.path && at.span.start >= saved.text.len();
    for problem in &mut problems.0 {
        if problem.place.take_if(is_unsaved).is_some() {
            problem.message.insert_str(0, "the case is not added: ");
        }
    }
    problems
}

fn open(course: &Course, path: &str) -> Result<Arc<TextFile>, Problem> {
    match course.root.join(path) {
        file if file.exists() => document::open(&course.root, &file),
        _ => Ok(Arc::new(TextFile {
            path: path.into(),
            text: String::new(),
        })),
    }
}

/// Gives those of the function's cases that can be read. The draft reports the others.
fn cases_of(course: &Course, id: &ExerciseId, api: &Api, function: &Function) -> Vec<Case> {
    let reader = course.case_reader(id, api);
    let ignored = &mut Problems::default();
    let files = course.case_files(id, ignored);
    let cases = reader.read_all(&files, ignored).into_iter();
    cases
        .filter(|case| case.function.name == function.name)
        .collect()
}

/// Gives the solution's answer, which must obey the case's rules.
fn solve(course: &Course, exercise: &Exercise, case: &Case) -> Result<Answer> {
    let checker = Checker::new(course, None)?;
    let mut answers =
        generated::solutions_answers(&checker.runner, exercise, case, &case.examples)?;
    let answer = answers.remove(0);
    let questions = case.rules().map(|rule| RuleQuestion {
        rule,
        function: &case.function,
        args: &case.examples[0].args,
        answer: &answer,
    });
    let replies = checker
        .runner
        .ask(exercise, &questions.collect::<Vec<_>>())?;
    for (reply, rule) in replies.into_iter().zip(case.rules()) {
        let why = match reply {
            RuleReply::Nothing => continue,
            RuleReply::Found(finding) => finding.sentence,
            RuleReply::NoContent(value) => format!("it answers {value}"),
            RuleReply::Failed(how) => format!("the rule is at fault: {how}"),
        };
        let message = format!("the solution does not pass `{}`", rule.rule.name);
        bail!(Problems::from(case.place.problem(message, why)));
    }
    Ok(answer)
}
