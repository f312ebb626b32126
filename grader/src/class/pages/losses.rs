//! The points that a class lost in one exercise, each given to one cause.

use super::causes::{self, Cause};
use super::exercise::{self, Case};
use super::renderer::{Renderer, TEMPLATES};
use super::students::Students;
use crate::class::output::marks::Reckoning;
use crate::class::output::result::{ExerciseResult, State};
use crate::judge::verdict::CaseStatus;
use crate::report::ci::json::ExerciseReport;
use crate::report::html::templates::Html;
use crate::support::points::Points;
use minijinja::context;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// All points are weighted.
#[derive(Default)]
pub struct Losses {
    causes: BTreeMap<Cause, Loss>,
    /// By adjustments that raise a grade. The causes keep them, as the mistakes were made.
    pub given_back: Sum,
}

#[derive(Clone, Default, Serialize)]
pub struct Sum {
    pub points: Points,
    pub students: Students,
}

#[derive(Clone, Default, Serialize)]
pub struct Loss {
    pub sum: Sum,
    functions: BTreeSet<String>,
    /// The known mistakes that were recognised in these failures.
    mistakes: BTreeSet<String>,
    /// A panic's own words, while all have the same.
    headline: Option<String>,
    /// The placeholder for a failure of one of the students.
    example: Option<Html>,
}

impl Sum {
    pub fn add(&mut self, student: u32, points: Points) {
        self.points = self.points + points;
        self.students.add(student);
    }

    pub fn add_if_any(&mut self, student: u32, points: Points) {
        if points > Points::ZERO {
            self.add(student, points);
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.points = self.points + other.points;
        self.students.add_all(&other.students);
    }
}

impl Losses {
    /// What is not marked yet has lost nothing so far.
    pub fn add(&mut self, student: u32, result: &ExerciseResult, renderer: &mut Renderer) {
        let (marks, weight) = (&result.marks, result.weight());
        let max = Points::from(result.max_score);
        let mut lost = Vec::new();
        let mut left = max;
        if matches!(result.state, State::NoFiles | State::Untouched) {
            let groups = marks.groups.keys();
            let earned = groups.filter_map(|it| result.group(it).points).sum();
            lost.push((Cause::NotStarted, max - earned));
        } else {
            for (name, &worth) in &marks.groups {
                let (name, points) = (name.clone(), result.group(name).points);
                lost.extend(
                    points.map(|it| (Cause::StaffGroup { name }, Points::from(worth) - it)),
                );
            }
        }
        if let Some(report) = &result.report {
            self.add_groups(student, result, report, renderer);
            left = left - Points::from(report.max_score - report.score);
        }
        left = left - lost.iter().map(|(_, points)| *points).sum();
        let adjustments = marks.entries.iter().filter(|it| it.group.is_none());
        let adjusted = Reckoning::of(Some(left), max, adjustments).points;
        let taken = left - adjusted.unwrap_or(left);
        self.given_back.add_if_any(student, -taken * weight);
        lost.push((Cause::Adjusted, taken));
        for (cause, points) in lost.into_iter().filter(|(_, it)| *it > Points::ZERO) {
            let loss = self.causes.entry(cause).or_default();
            loss.sum.add(student, points * weight);
        }
    }

    /// A group is all or nothing, so its first failure has cost all of it.
    fn add_groups(
        &mut self,
        student: u32,
        result: &ExerciseResult,
        report: &ExerciseReport,
        renderer: &mut Renderer,
    ) {
        let functions = exercise::by_function(report, result.verdict.as_ref());
        for group in &report.groups {
            let cases = (functions.iter()).flat_map(|all| all.iter().map(move |it| (*it, all)));
            let failing = cases.filter(|(Case { report: it, .. }, _)| {
                !it.passed() && it.group == group.name && it.hidden == group.hidden
            });
            let first = failing.min_by_key(|(it, _)| it.report.status == CaseStatus::NotRun);
            let Some((case, siblings)) = first else {
                continue;
            };
            let cause = Cause::of(case, siblings, report.compile_errors.is_empty(), renderer);
            let is_of_a_function = cause != Cause::DoesNotCompile;
            let loss = self.causes.entry(cause).or_insert_with(|| Loss {
                headline: Some(causes::headline(case).into()),
                example: example(case, report, renderer),
                ..Loss::default()
            });
            loss.sum
                .add(student, result.weight() * group.max_score.into());
            loss.headline.take_if(|it| it != causes::headline(case));
            loss.mistakes.extend(case.report.mistake.clone());
            (loss.functions).extend(is_of_a_function.then(|| case.report.call.clone()));
        }
    }

    /// Answers that only one student gives are put together.
    pub fn by_cause(&self) -> BTreeMap<Cause, Loss> {
        let mut causes = self.causes.clone();
        let is_lone = |cause: &Cause, loss: &mut Loss| {
            matches!(cause, Cause::SameAnswers { .. }) && loss.sum.students.count() == 1
        };
        for (_, lone) in Vec::from_iter(causes.extract_if(.., is_lone)) {
            let other = causes.entry(Cause::OtherAnswers).or_default();
            other.sum.add_all(&lone.sum);
            other.functions.extend(lone.functions);
            other.example = other.example.take().or(lone.example);
        }
        causes
    }

    pub fn sum(&self) -> Sum {
        let mut sum = Sum::default();
        let costly = self
            .causes
            .values()
            .filter(|it| it.sum.points > Points::ZERO);
        costly.for_each(|it| sum.add_all(&it.sum));
        sum
    }
}

fn example(case: Case, report: &ExerciseReport, renderer: &mut Renderer) -> Option<Html> {
    let example = match (case.report.status, report.compile_errors.first()) {
        (CaseStatus::NotStarted, _) => return None,
        (CaseStatus::NotBuilt, Some(error)) => {
            context! { name => "", drawing => renderer.preformatted(error) }
        }
        _ => context! { name => &case.report.name, drawing => case.drawing(renderer)? },
    };
    Some(renderer.share(TEMPLATES.render("example.html", example)))
}
