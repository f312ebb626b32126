//! The picture of the class, at the top of `index.html`.

use super::common_mistakes;
use super::renderer::TEMPLATES;
use super::tally::{CaseKey, CaseTally, ExerciseTally, Tally};
use crate::class::output::{Column, Run};
use crate::report::html::templates::Html;
use minijinja::value::Serde;
use minijinja::{Value, context};

pub fn render(run: &Run, tally: &Tally) -> Html {
    let band = |tenth: u32| -> Vec<u32> {
        let totals = tally.by_percent.range(tenth * 10..tenth * 10 + 10);
        totals.flat_map(|(_, students)| students).copied().collect()
    };
    let bands: Vec<_> = (0..=10).rev().map(band).collect();
    let overview = context! {
        title => &run.title,
        reveal => run.reveal,
        students => tally.students,
        pending => &tally.pending,
        noted => &tally.noted,
        missing => &tally.missing,
        late => &tally.late,
        quartiles => Option::<Vec<u32>>::from_iter((1..=3).map(|at| tally.quartile(at))),
        largest_band => bands.iter().map(Vec::len).max(),
        bands,
        exercises => Value::from_iter(run.exercises.iter().zip(&tally.exercises).map(exercise)),
        mistakes => common_mistakes::known(run, tally),
        unexplained => common_mistakes::unexplained(run, tally),
    };
    TEMPLATES.render("overview.html", overview)
}

fn exercise((column, tally): (&Column, &ExerciseTally)) -> Value {
    let percent = |case: &CaseTally| (case.passed * 100).checked_div(case.ran);
    let mut cases: Vec<_> = tally.cases.iter().collect();
    cases.sort_by_key(|(_, case)| percent(case).unwrap_or(u32::MAX));
    let rate = |(key, case): (&CaseKey, &CaseTally)| {
        context! { key => Serde(key), passed => case.passed, ran => case.ran, percent => percent(case) }
    };
    let mean = tally.points.as_f64() / f64::from(tally.marks);
    context! {
        title => format!("{} {}", column.id, column.name),
        max_score => column.max_score,
        mean => (tally.marks > 0).then(|| format!("{mean:.1}")),
        full => &tally.full,
        not_started => &tally.not_started,
        not_compiling => &tally.not_compiling,
        cases => Value::from_iter(cases.into_iter().map(rate)),
    }
}
