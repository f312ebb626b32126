//! Tries to earn points with one fixed answer. Emptied and cut answers are among those tried, so
//! this also shows rules that cannot cope with them.

use crate::course::api::Function;
use crate::course::case::Example;
use crate::course::exercise::Exercise;
use crate::course::problem::Problem;
use crate::course::types::{ListKind, Type};
use crate::course::value::Value;
use crate::judge::Trial;
use crate::marking::{Attempt, Marker};
use crate::run::outcome::{Answer, End, Outcome};
use crate::support::words::shorten;
use anyhow::Result;

/// Of the solution's own answers in a group. One is enough unless rules judge.
const ANSWERS_TRIED: usize = 4;

/// A function body that ignores its input.
struct Constant {
    answer: Answer,
    /// Whether `&mut` arguments are left as they came, not set to the answer's.
    changes_nothing: bool,
}

pub fn gaps(marker: &Marker, exercise: &Exercise, solution: &Attempt) -> Result<Vec<Problem>> {
    let mut gaps = Vec::new();
    for (number, group) in exercise.groups.iter().enumerate() {
        let trials: Vec<&Trial> = solution
            .trials
            .iter()
            .filter(|trial| exercise.group_of(trial.case) == number)
            .collect();
        let mut winners = Vec::new();
        for trials in trials.chunk_by(|a, b| a.case.function.name == b.case.function.name) {
            winners.push(passing_constant(marker, exercise, solution, trials)?);
        }
        let takes_input = trials
            .iter()
            .any(|trial| !trial.case.function.params.is_empty() || !trial.case.files.is_empty());
        if let Some(winners) = winners
            .into_iter()
            .collect::<Option<Vec<Value>>>()
            .filter(|_| takes_input && group.points > 0)
        {
            let which = if group.hidden { "hidden " } else { "" };
            let answer = shorten(&winners[0].to_string(), 40);
            let message = format!(
                "always answering `{answer}` earns the {which}points of `{}`",
                group.name
            );
            gaps.push(trials[0].case.place.problem(
                message,
                format!("add a {which}case with another answer to that group"),
            ));
        }
    }
    Ok(gaps)
}

/// A result that passes all these trials, which are of one function.
fn passing_constant(
    marker: &Marker,
    exercise: &Exercise,
    solution: &Attempt,
    trials: &[&Trial],
) -> Result<Option<Value>> {
    for constant in candidates(trials) {
        let outcome = |example: &Example| {
            let mut answer = constant.answer.clone();
            for (&position, value) in answer.after.iter_mut().filter(|_| constant.changes_nothing) {
                *value = example.args[position].clone();
            }
            Outcome {
                end: End::Returned(answer),
                ..Outcome::default()
            }
        };
        let faked = trials.iter().map(|trial| Trial {
            case: trial.case,
            outcomes: trial.case.examples.iter().map(outcome).collect(),
        });
        let verdict = marker.decide(
            exercise,
            &solution.recipe,
            &solution.built,
            &faked.collect::<Vec<_>>(),
        )?;
        if verdict.passed() {
            return Ok(Some(constant.answer.returned));
        }
    }
    Ok(None)
}

fn candidates(trials: &[&Trial]) -> Vec<Constant> {
    let by_rules = trials.iter().any(|trial| !trial.case.rules.is_empty());
    let mut answers: Vec<Answer> = Vec::new();
    for answer in trials
        .iter()
        .flat_map(|trial| &trial.outcomes)
        .filter_map(Outcome::answer)
    {
        if answers.len() < if by_rules { ANSWERS_TRIED } else { 1 } && !answers.contains(answer) {
            answers.push(answer.clone());
        }
    }
    if by_rules {
        let largest = answers
            .iter()
            .max_by_key(|answer| answer.returned.size())
            .cloned();
        let function = &trials[0].case.function;
        answers.extend(
            [Damage::Emptied, Damage::Cut]
                .iter()
                .filter_map(|&damage| Some(damage.done_to(largest.clone()?, function))),
        );
    }
    let both = |answer: Answer| {
        let untouched = (!answer.after.is_empty()).then(|| Constant {
            answer: answer.clone(),
            changes_nothing: true,
        });
        untouched.into_iter().chain([Constant {
            answer,
            changes_nothing: false,
        }])
    };
    answers.into_iter().flat_map(both).collect()
}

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
