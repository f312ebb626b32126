//! Tries to earn points with one fixed answer. Emptied and cut answers are among those tried, so
//! this also shows rules that cannot cope with them.

use crate::checking::Checker;
use crate::checking::attempt;
use crate::course::FunctionKind;
use crate::course::exercise::Group;
use crate::course::values::types::ListKind;
use crate::course::{Case, Example, Exercise, Function, Problem, Type, Value};
use crate::judge::Attempt;
use crate::run::Trial;
use crate::run::outcome::{Answer, End, Outcome};
use crate::support::words::shorten;
use anyhow::Result;

/// How many of the solution's own answers are tried where rules judge. Elsewhere one is enough.
const ANSWERS_TRIED: usize = 4;
const MAX_QUOTED_CHARS: usize = 40;

/// A function body that ignores its input.
struct FixedAnswer {
    answer: Answer,
    /// Whether `&mut` arguments are left as they came, not set to the answer's.
    changes_nothing: bool,
}

impl FixedAnswer {
    fn outcome(&self, example: &Example) -> Outcome {
        let mut answer = self.answer.clone();
        if self.changes_nothing {
            for (&position, value) in &mut answer.after {
                *value = example.args[position].clone();
            }
        }
        Outcome {
            end: End::Returned(answer),
            ..Outcome::default()
        }
    }
}

pub fn gaps(checker: &Checker, exercise: &Exercise, solution: &Attempt) -> Result<Vec<Problem>> {
    let mut gaps = Vec::new();
    for (number, group) in exercise.groups.iter().enumerate() {
        let trials: Vec<&Trial> = solution
            .trials
            .iter()
            .filter(|trial| exercise.group_of(trial.case) == number)
            .collect();
        // A test or a review has no answer to fake, and in a group with one, no constant is enough.
        if trials.iter().any(|trial| {
            [FunctionKind::Test, FunctionKind::Review].contains(&trial.case.function.kind)
        }) {
            continue;
        }
        // Cases are in the order of their functions, and each function may have its own constant.
        let mut winners = Vec::new();
        for trials in trials.chunk_by(|one, next| one.case.function.name == next.case.function.name)
        {
            winners.push(passing_constant(checker, exercise, solution, trials)?);
        }
        let takes_input = |case: &Case| case.takes_input() || !case.files.is_empty();
        if group.points > 0
            && trials.iter().any(|trial| takes_input(trial.case))
            && let Some(winners) = winners.into_iter().collect::<Option<Vec<Value>>>()
        {
            gaps.push(gap(group, trials[0].case, &winners[0]));
        }
    }
    Ok(gaps)
}

fn gap(group: &Group, case: &Case, constant: &Value) -> Problem {
    let name = &group.name;
    let which = if group.hidden { "hidden " } else { "" };
    let answer = shorten(&constant.to_string(), MAX_QUOTED_CHARS);
    case.place.problem(
        format!("always answering `{answer}` earns the {which}points of `{name}`"),
        format!("add a {which}case with another answer to that group"),
    )
}

/// Finds a fixed result that passes all these trials, which are of one function.
fn passing_constant(
    checker: &Checker,
    exercise: &Exercise,
    solution: &Attempt,
    trials: &[&Trial],
) -> Result<Option<Value>> {
    let mut examples = trials.iter().flat_map(|trial| &trial.case.examples);
    if examples.all(|example| example.expected_panic().is_some()) {
        return Ok(Some(Value::panic("")));
    }
    for constant in candidates(trials) {
        let faked = trials.iter().map(|trial| Trial {
            case: trial.case,
            outcomes: (trial.case.examples.iter())
                .map(|example| constant.outcome(example))
                .collect(),
        });
        let faked: Vec<Trial> = faked.collect();
        let verdict = attempt::judge(&checker.runner, exercise, &solution.parts, &faked)?;
        if verdict.passed() {
            return Ok(Some(constant.answer.returned));
        }
    }
    Ok(None)
}

fn candidates(trials: &[&Trial]) -> Vec<FixedAnswer> {
    let by_rules = trials.iter().any(|trial| trial.case.has_rules());
    let most = if by_rules { ANSWERS_TRIED } else { 1 };
    let mut answers: Vec<Answer> = Vec::new();
    let outcomes = trials.iter().flat_map(|trial| &trial.outcomes);
    for answer in outcomes.filter_map(Outcome::answer) {
        if answers.len() < most && !answers.contains(answer) {
            answers.push(answer.clone());
        }
    }
    let largest = answers.iter().max_by_key(|answer| answer.returned.size());
    if by_rules && let Some(largest) = largest.cloned() {
        for damage in [Damage::Emptied, Damage::Cut] {
            answers.push(damage.done_to(largest.clone(), &trials[0].case.function));
        }
    }
    let mut constants = Vec::new();
    for answer in answers {
        if !answer.after.is_empty() {
            constants.push(FixedAnswer {
                answer: answer.clone(),
                changes_nothing: true,
            });
        }
        constants.push(FixedAnswer {
            answer,
            changes_nothing: false,
        });
    }
    constants
}

/// A way to spoil a right answer.
#[derive(Clone, Copy)]
enum Damage {
    /// Lists lose all their items.
    Emptied,
    /// The innermost list at the end loses its last item, which makes a grid ragged.
    Cut,
}

impl Damage {
    fn done_to(self, mut answer: Answer, function: &Function) -> Answer {
        self.apply(&mut answer.returned, &function.returns);
        for (&position, value) in &mut answer.after {
            self.apply(value, &function.params[position].ty);
        }
        answer
    }

    fn apply(self, value: &mut Value, ty: &Type) {
        match (value, ty.bare()) {
            (Value::List(items), Type::List(kind, item)) if !matches!(kind, ListKind::Array(_)) => {
                match (self, items.last_mut()) {
                    (Self::Emptied, _) => items.clear(),
                    (Self::Cut, Some(last @ Value::List(_))) => self.apply(last, item),
                    (Self::Cut, _) => drop(items.pop()),
                }
            }
            (Value::Tuple(items), Type::Tuple(types)) => items
                .iter_mut()
                .zip(types)
                .for_each(|(item, ty)| self.apply(item, ty)),
            (Value::Data(tag, fields), Type::Data(data)) => {
                let types = data
                    .variant(&tag.name)
                    .into_iter()
                    .flat_map(|(_, variant)| &variant.fields);
                fields
                    .iter_mut()
                    .zip(types)
                    .for_each(|(field, ty)| self.apply(field, ty));
            }
            _ => {}
        }
    }
}
