//! The picture of the class in `index.html`.

use super::TEMPLATES;
use super::losses::PointsLost;
use super::tally::{CaseKey, CaseTally, ExerciseTally, Tally};
use crate::class::assignment::GradeColumn;
use crate::class::output::RunRecord;
use crate::report::html::templates::Html;
use crate::support::points::Points;
use minijinja::value::Serde;
use minijinja::{Value, context};
use std::cmp::Reverse;

/// So many causes stand in view, and so many more can be opened.
const LEADING_CAUSES: usize = 8;
const FURTHER_CAUSES: usize = 200;

pub fn render(run: &RunRecord, tally: &Tally) -> Html {
    let overview = context! {
        title => &run.title,
        reveal => run.reveal,
        students => tally.students,
        pending => Serde(&tally.pending),
        excused => Serde(&tally.excused),
        asked => Serde(&tally.asked),
        noted => Serde(&tally.noted),
        missing => Serde(&tally.missing),
        late => Serde(&tally.late),
        totals => tally.totals.figures(),
        case_scores => tally.case_scores.figures(),
        exercises => exercises(run, tally),
        losses => losses(run, tally),
    };
    TEMPLATES.render("overview.html", overview)
}

pub fn rates(run: &RunRecord, tally: &Tally) -> Html {
    let rate = |(key, case): (&CaseKey, &CaseTally)| {
        context! { key => Serde(key), students => Serde(case), percent => case.percent() }
    };
    let exercise = |(column, tally): (&GradeColumn, &ExerciseTally)| {
        let mut cases: Vec<_> = tally.cases.iter().collect();
        cases.sort_by_key(|(_, case)| case.percent());
        context! { title => column.title(), cases => Value::from_iter(cases.into_iter().map(rate)) }
    };
    let exercises = Value::from_iter(run.exercises.iter().zip(&tally.exercises).map(exercise));
    TEMPLATES.render("rates.html", context! { exercises })
}

/// Lists the exercises, the costliest first.
fn exercises(run: &RunRecord, tally: &Tally) -> Value {
    let lost = |place| {
        tally
            .losses
            .by_exercise
            .get(&place)
            .cloned()
            .unwrap_or_default()
    };
    let all = run.exercises.iter().zip(&tally.exercises).enumerate();
    let mut all = Vec::from_iter(all.map(|(place, (column, tally))| (lost(place), column, tally)));
    all.sort_by_key(|(lost, ..)| Reverse(lost.points));
    let most = all.first().map_or(Points::ZERO, |(lost, ..)| lost.points);
    let row = |(lost, column, tally): &(PointsLost, &GradeColumn, &ExerciseTally)| {
        context! {
            title => column.title(),
            lost => Serde(lost),
            width => width(lost.points, most),
            max_score => column.max_score,
            is_extra_credit => tally.is_extra_credit,
            mean => tally.grades.shown(),
            graded => tally.grades.count(),
            case_mean => tally.case_scores.shown(),
            max_case_score => tally.max_case_score,
            full => Serde(&tally.full),
            pending => Serde(&tally.pending),
            excused => Serde(&tally.excused),
        }
    };
    all.iter().map(row).collect()
}

fn losses(run: &RunRecord, tally: &Tally) -> Html {
    let causes = tally.losses.by_cause().into_iter();
    let mut causes =
        Vec::from_iter(causes.map(|((place, cause), loss)| (&run.exercises[place], cause, loss)));
    let mut given_back = tally.added_to_totals.clone();
    given_back.add_all(&tally.losses.given_back);
    causes.sort_by_key(|(.., loss)| Reverse((loss.sum.points, loss.sum.students.count())));
    let most = causes
        .first()
        .map_or(Points::ZERO, |(.., loss)| loss.sum.points);
    let mut rows = causes.iter().map(|(column, cause, loss)| {
        let width = width(loss.sum.points, most);
        context! { exercise => column.title(), cause => Serde(cause), loss => Serde(loss), width }
    });
    let mut left_out = PointsLost::default();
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

/// Gives the width of a bar, in percent.
fn width(points: Points, most: Points) -> u32 {
    (points.as_f64() / most.as_f64() * 100.0).ceil() as u32
}
