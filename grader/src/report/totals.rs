//! The sum of several exercises' points, plain and with weights. The JSON fields are an interface.

use super::rubrics::ShownRubric;
use super::wording;
use crate::course::rubric::Weighting;
use crate::support::points::Points;
use serde::{Deserialize, Serialize};

/// The points of one exercise's cases.
pub(crate) struct Earned<'a> {
    pub rubric: &'a ShownRubric,
    pub score: u32,
    pub max_score: u32,
}

/// Without weights, except in `weighted`. The fields mean what they do in [`Sum`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub score: Points,
    pub max_score: Points,
    #[serde(default, skip_serializing_if = "is_zero")]
    staff_points: Points,
    #[serde(default, skip_serializing_if = "is_zero")]
    extra_credit_points: Points,
    /// There is none if every weight is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    weighted: Option<Sum>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sum {
    pub score: Points,
    pub max_score: Points,
    /// What the groups that staff mark add to the maximum of a grade.
    pub staff_points: Points,
    /// What can be earned beyond that maximum.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub extra_credit_points: Points,
}

fn is_zero(points: &Points) -> bool {
    *points == Points::ZERO
}

impl Sum {
    pub fn add(&mut self, earned: &Earned, weighting: Weighting) {
        let cases = Points::from(earned.max_score);
        let staff = Points::from(earned.rubric.staff_points());
        let beyond = weighting.in_total(cases + staff) - weighting.in_max(cases + staff);
        *self = Self {
            score: self.score + weighting.in_total(earned.score.into()),
            max_score: self.max_score + weighting.in_max(cases),
            staff_points: self.staff_points + weighting.in_max(staff),
            extra_credit_points: self.extra_credit_points + beyond,
        };
    }
}

impl Totals {
    pub fn of<'a>(exercises: impl Iterator<Item = Earned<'a>>) -> Self {
        let (mut plain, mut weighted, mut has_weights) = (Sum::default(), Sum::default(), false);
        for earned in exercises {
            let weighting = earned.rubric.weighting();
            let unweighted = Weighting {
                weight: Points::ONE,
                ..weighting
            };
            has_weights |= weighting != unweighted;
            plain.add(&earned, unweighted);
            weighted.add(&earned, weighting);
        }
        Self {
            score: plain.score,
            max_score: plain.max_score,
            staff_points: plain.staff_points,
            extra_credit_points: plain.extra_credit_points,
            weighted: has_weights.then_some(weighted),
        }
    }

    pub fn progress(&self, passing: usize, exercises: usize) -> String {
        let (score, max_score) = (self.score, self.max_score);
        format!("{passing} of {exercises} exercises pass: {score} of {max_score} points")
    }

    /// To follow the plain sum.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !is_zero(&self.extra_credit_points) {
            let points = wording::points(self.extra_credit_points, "point");
            sentences.push(format!("The maximum leaves out {points} of extra credit."));
        }
        if !is_zero(&self.staff_points) {
            let points = wording::points(self.staff_points, "more point");
            sentences.push(format!("Staff mark {points}."));
        }
        if let Some(sum) = &self.weighted {
            let more = match sum.staff_points {
                Points::ZERO => String::new(),
                points => format!(", and staff mark {points} more"),
            };
            let (score, max) = (sum.score, sum.max_score);
            sentences.push(format!("With weights: {score} of {max} points{more}."));
        }
        sentences
    }
}
