//! The picture of the class in `index.html`.

use super::losses::Sum;
use super::renderer::TEMPLATES;
use super::students::Students;
use super::tally::{CaseKey, CaseTally, ExerciseTally, Tally};
use crate::class::output::{Column, Run};
use crate::report::html::templates::Html;
use crate::support::points::Points;
use minijinja::value::Serde;
use minijinja::{Value, context};
use std::cmp::Reverse;

/// So many causes stand in view, and so many more can be opened.
const LEADING_CAUSES: usize = 8;
const FURTHER_CAUSES: usize = 200;

pub fn render(run: &Run, tally: &Tally) -> Html {
    let band = |tenth: u32| {
        let mut band = Students::default();
        let totals = tally.by_percent.range(tenth * 10..tenth * 10 + 10);
        totals.for_each(|(_, students)| band.add_all(students));
        band
    };
    let bands: Vec<_> = (0..=10).map(band).collect();
    let overview = context! {
        title => &run.title,
        reveal => run.reveal,
        students => tally.students,
        pending => Serde(&tally.pending),
        excused => Serde(&tally.excused),
        noted => Serde(&tally.noted),
        missing => Serde(&tally.missing),
        late => Serde(&tally.late),
        totals => tally.totals(),
        mean => mean(tally.sum_of_totals, tally.totals()),
        quartiles => Option::<Vec<u32>>::from_iter((1..=3).map(|at| tally.quartile(at))),
        largest_band => bands.iter().map(Students::count).max(),
        bands => Serde(bands),
        exercises => exercises(run, tally),
        losses => losses(run, tally),
    };
    TEMPLATES.render("overview.html", overview)
}

pub fn rates(run: &Run, tally: &Tally) -> Html {
    let rate = |(key, case): (&CaseKey, &CaseTally)| {
        context! { key => Serde(key), students => Serde(case), percent => case.percent() }
    };
    let exercise = |(column, tally): (&Column, &ExerciseTally)| {
        let mut cases: Vec<_> = tally.cases.iter().collect();
        cases.sort_by_key(|(_, case)| case.percent());
        context! { title => title(column), cases => Value::from_iter(cases.into_iter().map(rate)) }
    };
    let exercises = Value::from_iter(run.exercises.iter().zip(&tally.exercises).map(exercise));
    TEMPLATES.render("rates.html", context! { exercises })
}

/// The costliest first.
fn exercises(run: &Run, tally: &Tally) -> Value {
    let all = run.exercises.iter().zip(&tally.exercises);
    let mut all = Vec::from_iter(all.map(|(column, it)| (it.losses.sum(), column, it)));
    all.sort_by_key(|(lost, ..)| Reverse(lost.points));
    let most = all.first().map_or(Points::ZERO, |(lost, ..)| lost.points);
    let row = |(lost, column, tally): &(Sum, &Column, &ExerciseTally)| {
        context! {
            title => title(column),
            lost => Serde(lost),
            width => width(lost.points, most),
            max_score => column.max_score,
            mean => mean(tally.points, tally.graded as usize),
            full => Serde(&tally.full),
            pending => Serde(&tally.pending),
            excused => Serde(&tally.excused),
        }
    };
    all.iter().map(row).collect()
}

fn losses(run: &Run, tally: &Tally) -> Html {
    let (mut causes, mut given_back) = (Vec::new(), tally.added_to_totals.clone());
    for (column, tally) in run.exercises.iter().zip(&tally.exercises) {
        let own = tally.losses.by_cause().into_iter();
        causes.extend(own.map(|(cause, loss)| (column, cause, loss)));
        given_back.add_all(&tally.losses.given_back);
    }
    causes.sort_by_key(|(.., loss)| Reverse((loss.sum.points, loss.sum.students.count())));
    let most = causes.first().map_or(Points::ZERO, |it| it.2.sum.points);
    let mut rows = causes.iter().map(|(column, cause, loss)| {
        let width = width(loss.sum.points, most);
        context! { exercise => title(column), cause => Serde(cause), loss => Serde(loss), width }
    });
    let mut left_out = Sum::default();
    for (.., loss) in causes.iter().skip(LEADING_CAUSES + FURTHER_CAUSES) {
        left_out.add_all(&loss.sum);
    }
    let losses = context! {
        leading => Value::from_iter(rows.by_ref().take(LEADING_CAUSES)),
        further => Value::from_iter(rows.take(FURTHER_CAUSES)),
        left_out => Serde(left_out),
        given_back => Serde(given_back),
        by_missing => Serde(&tally.lost_by_missing),
        off_totals => Serde(&tally.taken_off_totals),
        is_weighted => tally.is_weighted,
    };
    TEMPLATES.render("losses.html", losses)
}

fn title(column: &Column) -> String {
    format!("{} {}", column.id, column.name)
}

fn mean(sum: Points, count: usize) -> Option<String> {
    (count > 0).then(|| format!("{:.1}", sum.as_f64() / count as f64))
}

/// Of a bar, in percent.
fn width(points: Points, most: Points) -> u32 {
    (points.as_f64() / most.as_f64() * 100.0).ceil() as u32
}
