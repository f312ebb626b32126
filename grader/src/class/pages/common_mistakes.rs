//! The ways in which a class gets functions wrong, the commonest first.

use super::tally::{CommonMistake, CommonMistakes, ExerciseTally, Tally};
use crate::class::output::Run;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;
use std::cmp::Reverse;

/// How many mistakes, or shared answers, stand in view.
const MOST_COMMON: usize = 10;
const MAX_UNEXPLAINED: usize = 100;

#[derive(Serialize)]
struct Ranked<'t> {
    exercise_id: &'t str,
    function: &'t str,
    name: &'t str,
    mistake: &'t CommonMistake,
}

pub fn known(run: &Run, tally: &Tally) -> Value {
    ranking(
        &commonest_first(run, tally, |tally| &tally.mistakes),
        usize::MAX,
    )
}

pub fn unexplained(run: &Run, tally: &Tally) -> Value {
    let mut mistakes = commonest_first(run, tally, |tally| &tally.unexplained);
    mistakes.retain(|ranked| ranked.mistake.students.len() > 1);
    ranking(&mistakes, MAX_UNEXPLAINED)
}

fn commonest_first<'t>(
    run: &'t Run,
    tally: &'t Tally,
    kind: fn(&ExerciseTally) -> &CommonMistakes,
) -> Vec<Ranked<'t>> {
    let mut mistakes = Vec::new();
    for (column, tally) in run.exercises.iter().zip(&tally.exercises) {
        mistakes.extend(kind(tally).iter().map(|(key, mistake)| Ranked {
            exercise_id: &column.id,
            function: &key.function,
            name: &key.name,
            mistake,
        }));
    }
    mistakes.sort_by_key(|ranked| Reverse(ranked.mistake.students.len()));
    mistakes
}

fn ranking(mistakes: &[Ranked], most: usize) -> Value {
    let shown = &mistakes[..mistakes.len().min(most)];
    let (common, rare) = shown.split_at(shown.len().min(MOST_COMMON));
    context! { common => Serde(common), rare => Serde(rare), left_out => mistakes.len() - shown.len() }
}
