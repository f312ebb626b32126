//! The points that a class lost, each given to one cause.
//!
//! A group's points go to its first failure, or to the failing function that this calls. Missing work,
//! and points that adjustments give back, are stated apart.

use super::TEMPLATES;
use super::causes::{self, LossCause};
use super::figures::StudentSet;
use super::knock_on::{FailedCase, StudentFailures};
use super::renderer::PageRenderer;
use super::shown::ShownCase;
use crate::class::results::grade::Grade;
use crate::class::results::reckoning::Reckoning;
use crate::class::results::{ExerciseResult, StudentResult};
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
    /// Each cause comes with the place of the exercise in which it lies.
    causes: BTreeMap<(usize, LossCause), CauseLoss>,
    /// The keys are the places of the exercises whose points they were.
    pub by_exercise: BTreeMap<usize, PointsLost>,
    /// The points that adjustments have given back. The causes keep them, as the mistakes were made.
    pub given_back: PointsLost,
}

#[derive(Clone, Default, Serialize)]
pub struct PointsLost {
    pub points: Points,
    pub students: StudentSet,
}

#[derive(Clone, Default, Serialize)]
pub struct CauseLoss {
    pub sum: PointsLost,
    functions: BTreeSet<String>,
    /// The part of the sum that was lost in code that uses these functions.
    knock_on: Points,
    /// That code's functions in the same exercise, and its later exercises.
    callers: BTreeSet<String>,
    later_exercises: BTreeSet<String>,
    /// The known mistakes that were recognised in these failures.
    mistakes: BTreeSet<String>,
    /// A panic's own words, while all have the same.
    headline: Option<String>,
    /// The placeholder for a failure of one of the students.
    example: Option<Html>,
}

impl PointsLost {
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
    pub fn add(&mut self, student: u32, result: &StudentResult, renderer: &mut PageRenderer) {
        let failures = StudentFailures::of(&result.exercises);
        for (place, exercise) in result.exercises.iter().enumerate() {
            if exercise.grade() != Grade::Excused {
                self.add_groups(student, &result.exercises, place, &failures, renderer);
                if !exercise.waits_for_staff() {
                    self.add_marks(student, place, exercise);
                }
            }
        }
    }

    /// What is not marked yet has lost nothing so far.
    fn add_marks(&mut self, student: u32, place: usize, result: &ExerciseResult) {
        let weight = result.weight();
        let max = Points::from(result.max_score);
        let mut left = max;
        if let Some(report) = &result.report {
            left = left - Points::from(report.max_score - report.score);
        }
        let groups = result.marks.groups.iter();
        if result.state.is_without_work() {
            let given = groups
                .filter_map(|(name, _)| result.group(name).points)
                .sum();
            left = left - (max - given);
            if !is_optional(result) {
                self.add_loss(student, place, LossCause::NotStarted, max - given, weight);
            }
        } else {
            for (name, &worth) in groups {
                let Some(points) = result.group(name).points else {
                    continue;
                };
                let lost = Points::from(worth) - points;
                left = left - lost;
                self.given_back.add_if_any(student, -lost * weight);
                let cause = LossCause::StaffGroup { name: name.clone() };
                self.add_loss(student, place, cause, lost, weight);
            }
        }
        let adjusted = Reckoning::of(Some(left), max, result.marks.outside_groups()).points;
        let taken = left - adjusted.unwrap_or(left);
        self.given_back.add_if_any(student, -taken * weight);
        self.add_loss(student, place, LossCause::Adjusted, taken, weight);
    }

    fn add_loss(
        &mut self,
        student: u32,
        place: usize,
        cause: LossCause,
        unweighted: Points,
        weight: Points,
    ) {
        if unweighted > Points::ZERO {
            let points = unweighted * weight;
            let loss = self.causes.entry((place, cause)).or_default();
            loss.sum.add(student, points);
            self.by_exercise
                .entry(place)
                .or_default()
                .add(student, points);
        }
    }

    /// A group is all or nothing, so its first failure has cost all of it, or that failure's origin has.
    fn add_groups(
        &mut self,
        student: u32,
        results: &[ExerciseResult],
        place: usize,
        failures: &StudentFailures,
        renderer: &mut PageRenderer,
    ) {
        let result = &results[place];
        for group in result.report.iter().flat_map(|report| &report.groups) {
            let failing = failures
                .within(place)
                .filter(|FailedCase { case, .. }| case.report.is_in(group));
            let first =
                failing.min_by_key(|failed| failed.case.report.status == CaseStatus::NotRun);
            let Some(first) = first else {
                continue;
            };
            if first.case.report.status == CaseStatus::NotStarted && is_optional(result) {
                continue;
            }
            let origin = failures.origin(first);
            let blamed = origin.unwrap_or(first);
            let Some(report) = &results[blamed.exercise].report else {
                continue;
            };
            let points = result.weight() * group.max_score.into();
            (self.by_exercise.entry(place).or_default()).add_if_any(student, points);
            let loss = self.loss_by(blamed, report, renderer);
            loss.sum.add(student, points);
            if let Some(origin) = origin {
                loss.knock_on = loss.knock_on + points;
                match origin.exercise == place {
                    true => loss.callers.insert(first.case.report.call.clone()),
                    false => {
                        (loss.later_exercises).insert(format!("{} {}", result.id, result.name))
                    }
                };
            }
        }
    }

    /// Gives the loss of the failure's cause, after making it name the failure too.
    fn loss_by(
        &mut self,
        failed: FailedCase,
        report: &ExerciseReport,
        renderer: &mut PageRenderer,
    ) -> &mut CauseLoss {
        let case = failed.case;
        let cause = LossCause::of(case, failed.siblings, report, renderer);
        let is_of_a_function = cause != LossCause::DoesNotCompile;
        let loss = self
            .causes
            .entry((failed.exercise, cause))
            .or_insert_with(|| CauseLoss {
                headline: Some(causes::headline(case).into()),
                example: example(case, report, renderer),
                ..CauseLoss::default()
            });
        loss.headline
            .take_if(|words| words != causes::headline(case));
        loss.mistakes.extend(case.report.mistake.clone());
        (loss.functions).extend(is_of_a_function.then(|| case.report.call.clone()));
        loss
    }

    /// Answers that only one student gives are put together.
    pub fn by_cause(&self) -> BTreeMap<(usize, LossCause), CauseLoss> {
        let mut causes = self.causes.clone();
        let is_lone = |(_, cause): &(usize, LossCause), loss: &mut CauseLoss| {
            matches!(cause, LossCause::SameAnswers { .. }) && loss.sum.students.count() == 1
        };
        for ((place, _), lone) in Vec::from_iter(causes.extract_if(.., is_lone)) {
            let other = causes.entry((place, LossCause::OtherAnswers)).or_default();
            other.sum.add_all(&lone.sum);
            other.functions.extend(lone.functions);
            other.knock_on = other.knock_on + lone.knock_on;
            other.callers.extend(lone.callers);
            other.later_exercises.extend(lone.later_exercises);
            other.example = other.example.take().or(lone.example);
        }
        causes
    }
}

/// To leave extra credit alone is no loss.
fn is_optional(result: &ExerciseResult) -> bool {
    result.marks.weighting.extra_credit
}

fn example(case: ShownCase, report: &ExerciseReport, renderer: &mut PageRenderer) -> Option<Html> {
    let example = match (case.report.status, report.compile_errors.first()) {
        (CaseStatus::NotStarted, _) => return None,
        (CaseStatus::NotBuilt, Some(error)) => {
            context! { name => "", drawing => renderer.preformatted(error) }
        }
        _ => context! { name => &case.report.name, drawing => case.drawing(renderer)? },
    };
    Some(renderer.share(TEMPLATES.render("example.html", example)))
}
