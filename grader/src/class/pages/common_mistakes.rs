//! The ways in which a class gets functions wrong, the commonest first.

use super::tally::{CommonMistake, CommonMistakes, ExerciseTally, Tally};
use super::widgets::{bar, link_to};
use crate::class::output::Run;
use crate::report::html::text;
use crate::support::words::count;
use std::cmp::Reverse;

/// How many mistakes, or shared answers, stand in view.
const MOST_COMMON: usize = 10;
const MAX_UNEXPLAINED: usize = 100;

struct Ranked<'t> {
    exercise_id: &'t str,
    function: &'t str,
    name: &'t str,
    mistake: &'t CommonMistake,
}

pub fn mistakes(run: &Run, tally: &Tally) -> String {
    match &commonest_first(run, tally, |tally| &tally.mistakes)[..] {
        [] => "<p>None was recognised.</p>".into(),
        mistakes => ranking(mistakes, |ranked| text(ranked.name)),
    }
}

pub fn unexplained(run: &Run, tally: &Tally) -> String {
    let mut mistakes = commonest_first(run, tally, |tally| &tally.unexplained);
    mistakes.retain(|ranked| ranked.students() > 1);
    if mistakes.is_empty() {
        return "<p>No two students share one.</p>".into();
    }
    let left_out = match mistakes.len().saturating_sub(MAX_UNEXPLAINED) {
        0 => String::new(),
        rarer => format!("<p class=\"faint\">Left out: {rarer} that fewer share.</p>"),
    };
    mistakes.truncate(MAX_UNEXPLAINED);
    let ranking = ranking(&mistakes, |ranked| match ranked.mistake.only_hidden {
        true => "the same wrong answers, to hidden cases only".into(),
        false => "the same wrong answers".into(),
    });
    format!(
        "<p class=\"faint\">Each may deserve a hint in the exercise's <code>mistakes.toml</code>, or show that \
         the lesson or a case is unclear. Equal answers are no sign of copying.</p>{ranking}{left_out}"
    )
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
    mistakes.sort_by_key(|ranked| Reverse(ranked.students()));
    mistakes
}

fn ranking(mistakes: &[Ranked], describe: impl Fn(&Ranked) -> String) -> String {
    let largest = mistakes.first().map_or(0, Ranked::students);
    let entry = |ranked: &Ranked| ranked.entry(&describe(ranked), largest);
    let (common, rare) = mistakes.split_at(mistakes.len().min(MOST_COMMON));
    let mut html: String = common.iter().map(entry).collect();
    if !rare.is_empty() {
        let (more, entries) = (rare.len(), rare.iter().map(entry).collect::<String>());
        html += &format!("<details><summary>{more} more</summary>{entries}</details>");
    }
    html
}

impl Ranked<'_> {
    fn students(&self) -> usize {
        self.mistake.students.len()
    }

    /// `what` is HTML without tags. A full bar stands for `largest` students.
    fn entry(&self, what: &str, largest: usize) -> String {
        let (id, function) = (text(self.exercise_id), text(self.function));
        let students = count(self.students(), "student");
        let (label, why) = (
            format!("List the {students}"),
            format!("{id} {function}, {what}"),
        );
        format!(
            "<details class=\"way\"><summary>{} <b>{students}</b> · {id} <code>{function}</code>: {what}</summary>\
             <p>{}</p><i data-part=\"{}\"></i></details>\n",
            bar(self.students(), largest),
            link_to(&self.mistake.students, &label, &why),
            self.mistake.example
        )
    }
}
