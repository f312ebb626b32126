//! What wrong answers show by themselves: one that a rule of the course can explain, one that is
//! printed and not returned, and one that never changes.

use super::evidence::{Blame, Evidence};
use super::remark::{Remark, Remarks};
use crate::build::Package;
use crate::build::rustc::diagnostic::Location;
use crate::course::Value;
use crate::course::rust::function::Function;
use crate::judge::Attempt;
use crate::judge::code::FunctionIndex;
use crate::judge::verdict::{Difference, Failure, Fault, Finding, Subject, TestFailure};
use crate::run::outcome::{Answer, Outcome};
use crate::run::rules::RuleReply;
use anyhow::Result;
use std::cell::LazyCell;

/// A shorter text could be printed by chance.
const LEAST_PRINTED_BYTES: usize = 4;
/// Fewer calls could have the same answer by chance.
const LEAST_CONSTANT_CALLS: usize = 3;

/// The one answer that a function gives to all its visible calls, as a placeholder does.
pub(super) struct ConstantAnswer<'a> {
    answer: &'a Answer,
    calls: usize,
}

/// Asks the exercise's `explain` rules about the failures that no other rule has explained. Each
/// case gets the first finding of its rules.
pub(super) fn ask_explaining_rules(evidence: &Evidence) -> Result<Remarks> {
    let mut questions = Vec::new();
    // The position of each question's case.
    let mut asked_about = Vec::new();
    for case in evidence.cases() {
        let Some(failure) = case.verdict.failure() else {
            continue;
        };
        // The rules are about answers, and an input that must panic has none.
        let example = case.trial.case.examples.get(failure.example());
        let must_panic = example.is_some_and(|example| example.expected_panic().is_some());
        if let Some(rules) = evidence.exercise.explain.get(&case.verdict.function)
            && failure.findings.is_empty()
            && !must_panic
        {
            questions.extend(case.trial.questions(failure.example(), rules));
            asked_about.resize(questions.len(), case.position);
        }
    }

    let replies = evidence.runner.ask(evidence.exercise, &questions)?;
    let mut remarks = Remarks::new();
    let mut explained = None;
    for (reply, case) in replies.into_iter().zip(asked_about) {
        if let RuleReply::Found(finding) = reply
            && explained != Some(case)
        {
            explained = Some(case);
            remarks.push(Remark::Finding(finding).on(case));
        }
    }
    Ok(remarks)
}

/// Says so when a function prints the right answer, and returns another. A `fmt` returns no text, so
/// its cure is another.
pub(super) fn find_printed(evidence: &Evidence) -> Result<Remarks> {
    let in_fmt = LazyCell::new(|| print_in_fmt(&evidence.attempt.recipe.package));
    let mut remarks = Remarks::new();
    for failed in evidence.failures() {
        let failure = failed.failure;
        let finding = if !failure.printed.is_empty()
            && let Some(line) = &*in_fmt
            && lacks_printed_line(failure)
        {
            let sentence = "This line prints to the screen, so its text never reaches the \
                            formatter. In `fmt`, use `write!(f, …)` or `writeln!(f, …)`.";
            Finding::saying(sentence).at(line.clone())
        } else if prints_the_answer(failure) {
            Finding::saying("It prints the right answer, but only what it returns is checked.")
        } else {
            continue;
        };
        remarks.push(Remark::Finding(finding).on(failed.position));
    }
    Ok(remarks)
}

/// The first `print!` or `println!` in a function that is called `fmt`.
fn print_in_fmt(package: &Package) -> Option<Location> {
    let functions = FunctionIndex::of(package);
    let mut formatters = functions.functions.iter().filter(|head| head.name == "fmt");
    formatters.find_map(|head| {
        let file = &head.location.file;
        let tokens = package.source_file(file)?.tokens();
        let prints =
            (0..tokens.list.len()).filter(|&at| tokens.list[at].is_one_of(&["print", "println"]));
        let mut places = prints.map(|at| Location {
            file: file.clone(),
            line: tokens.line(at) as u32,
        });
        places.find(|place| {
            functions
                .function_around(place)
                .is_some_and(|around| around.name == "fmt")
        })
    })
}

/// Whether a printed line is in the expected text and not in the answer, and so is no aid to debugging.
fn lacks_printed_line(failure: &Failure) -> bool {
    let sides = match &failure.fault {
        Fault::WrongAnswer(differences) => differences.iter().find_map(Difference::unequal_sides),
        Fault::FailedTest(TestFailure::UnequalSides { left, right }) => Some((left, right)),
        _ => None,
    };
    let mut lines = failure.printed.lines().map(str::trim);
    sides.is_some_and(|(left, right)| {
        let [left, right] = [left, right].map(Value::to_string);
        lines.any(|line| left.contains(line) != right.contains(line))
    })
}

fn prints_the_answer(failure: &Failure) -> bool {
    let Fault::WrongAnswer(differences) = &failure.fault else {
        return false;
    };
    let printed = failure.printed.trim_end();
    let is_printed = |expected: &Value| match expected {
        Value::Text(text) => text.trim_end() == printed,
        other => other.to_string() == printed,
    };
    printed.len() >= LEAST_PRINTED_BYTES
        && differences
            .iter()
            .filter(|difference| difference.subject == Subject::Result)
            .filter_map(|difference| difference.expected())
            .any(is_printed)
}

/// Says so when a function answers all its visible calls alike.
pub(super) fn find_constant(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    for failing in &evidence.functions {
        if let Blame::Own(_) = failing.blame
            && let Some(ConstantAnswer { calls, .. }) =
                ConstantAnswer::of(evidence.attempt, &failing.function)
        {
            let sentence = format!("It gives this same answer to all {calls} visible inputs.");
            remarks.extend(evidence.on_all_failures(&failing.function, &Remark::saying(sentence)));
        }
    }
    Ok(remarks)
}

/// Whether the function always gives one `true`, 0, `None` or empty list. So many mistakes do that,
/// that it identifies none.
pub(crate) fn is_bare_constant(attempt: &Attempt, function: &Function) -> bool {
    ConstantAnswer::of(attempt, function).is_some_and(|ConstantAnswer { answer, .. }| {
        answer.after.is_empty() && answer.returned.parts().is_empty()
    })
}

impl<'a> ConstantAnswer<'a> {
    /// A function without parameters has only one answer anyway, so it does not count.
    pub fn of(attempt: &'a Attempt, function: &Function) -> Option<Self> {
        let answers: Vec<&Answer> = attempt
            .trials
            .iter()
            .filter(|trial| trial.case.function.name == function.name && trial.case.is_visible())
            .flat_map(|trial| &trial.outcomes)
            .map(Outcome::answer)
            .collect::<Option<_>>()?;
        let &answer = answers.first()?;
        let calls = answers.len();
        let is_constant = !function.params.is_empty()
            && calls >= LEAST_CONSTANT_CALLS
            && answers.iter().all(|&other| other == answer);
        is_constant.then_some(Self { answer, calls })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::verdict::Difference;

    fn counts_as_printed(subject: Subject, expected: &str, printed: &str) -> bool {
        let [expected, actual] = [expected, ""].map(|text| Value::Text(text.into()));
        let difference = Difference::unequal(subject, expected, actual);
        prints_the_answer(&Failure {
            printed: printed.into(),
            ..Failure::new(Fault::WrongAnswer(vec![difference]))
        })
    }

    #[test]
    fn only_a_whole_result_of_some_length_counts_as_printed() {
        assert!(counts_as_printed(Subject::Result, "done!", "done!\n"));
        assert!(!counts_as_printed(Subject::Result, "done!", "!done\n"));
        assert!(!counts_as_printed(Subject::Result, "ok", "ok\n"));
        let argument = Subject::After("text".into());
        assert!(!counts_as_printed(argument, "done!", "done!\n"));
    }
}
