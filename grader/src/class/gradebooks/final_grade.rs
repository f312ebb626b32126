//! What a platform is to be told of one student, and whether it may replace what is there.

use super::gradebook::Concern;
use crate::class::results::grade::Grade;
use crate::class::results::question::IdentityDoubt;
use crate::class::results::{ExerciseResult, StudentResult};
use crate::class::sheets::{fold, number};
use crate::support::points::Points;

pub struct FinalGrade {
    pub student: String,
    pub platform_id: Option<String>,
    pub score: FinalScore,
    /// The score rests on our having no work of theirs, of which the platform may know better.
    pub is_presumed: bool,
}

#[derive(Clone, Copy)]
pub enum FinalScore {
    /// `max` is above 0, and with extra credit `total` may pass it.
    Share {
        total: Points,
        max: Points,
    },
    /// The assignment has no maximum to scale by.
    ExtraCreditOnly(Points),
    /// They are excused from all that counts towards the maximum.
    Excused {
        extra_credit: Points,
    },
    Pending,
    /// They may have handed in with a group.
    InGroup,
}

/// What a platform's cell holds for a student.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PlatformGrade {
    Nothing,
    Excused,
    Number(f64),
    /// It holds something else, such as a letter grade.
    Text,
}

/// What is sent to such a cell.
#[derive(Clone, Copy)]
pub(super) enum SentGrade {
    Points(Points),
    Excused,
}

impl FinalGrade {
    pub fn of(result: &StudentResult) -> Self {
        let is_set_by_hand = result.exercises.iter().all(ExerciseResult::is_settled)
            || (result.total_marks.subtotals.iter()).any(|subtotal| {
                subtotal.covers.len() == result.exercises.len()
                    && subtotal.entries.iter().any(|entry| entry.effect.replaces())
            });
        Self {
            student: result.student.clone(),
            platform_id: result.platform_id.clone(),
            score: FinalScore::of(result),
            is_presumed: result.missing && !is_set_by_hand,
        }
    }

    /// Gives the grade out of `scale`. The error is why the cell is to be left alone.
    pub(super) fn sent_over(
        &self,
        held: PlatformGrade,
        scale: Points,
    ) -> Result<SentGrade, Concern> {
        let points = match self.score {
            FinalScore::Share { total, max } => total.rescaled(max, scale),
            FinalScore::ExtraCreditOnly(total) => total.rounded(),
            FinalScore::Excused { .. } => return Ok(SentGrade::Excused),
            FinalScore::Pending => return Err(Concern::Pending),
            FinalScore::InGroup => return Err(Concern::InGroup),
        };
        match held {
            PlatformGrade::Excused => Err(Concern::ExcusedThere),
            _ if self.is_presumed && held.is_changed_by(points) => Err(Concern::GradedThere),
            _ => Ok(SentGrade::Points(points)),
        }
    }

    /// Says what the staff should know of a score that is sent.
    pub(super) fn concern(&self) -> Option<Concern> {
        match self.score {
            FinalScore::ExtraCreditOnly(total) if total > Points::ZERO => Some(Concern::Unscaled),
            FinalScore::Excused { extra_credit } if extra_credit > Points::ZERO => {
                Some(Concern::ExtraCreditLost)
            }
            FinalScore::ExtraCreditOnly(_)
            | FinalScore::Excused { .. }
            | FinalScore::Share { .. }
            | FinalScore::Pending
            | FinalScore::InGroup => None,
        }
    }
}

impl FinalScore {
    fn of(result: &StudentResult) -> Self {
        let is_excused = |exercise: &ExerciseResult| exercise.grade() == Grade::Excused;
        let in_group = matches!(result.doubt, Some(IdentityDoubt::Groups { .. }));
        match (result.total(), result.max()) {
            (None, _) if in_group => Self::InGroup,
            (None, _) => Self::Pending,
            (Some(total), max) if max > Points::ZERO => Self::Share { total, max },
            (Some(extra_credit), _)
                if result.full_marks() > Points::ZERO
                    || result.exercises.iter().all(is_excused) =>
            {
                Self::Excused { extra_credit }
            }
            (Some(total), _) => Self::ExtraCreditOnly(total),
        }
    }
}

impl PlatformGrade {
    pub fn read(cell: &str) -> Self {
        match &*fold(cell) {
            "" | "-" => Self::Nothing,
            "ex" | "excused" => Self::Excused,
            _ => number::decimal(cell).map_or(Self::Text, Self::Number),
        }
    }

    /// Says whether it is another grade, to two decimals.
    pub fn is_changed_by(self, points: Points) -> bool {
        match self {
            Self::Nothing => false,
            Self::Number(old) => (old - points.as_f64()).abs() >= 0.005,
            Self::Excused | Self::Text => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::results::ExerciseState;
    use crate::class::results::examples::{exercise, points, student};

    /// Says what a column of 10 points is sent over what it holds, or else why it is left alone.
    fn sent(result: &StudentResult, held: &str) -> String {
        match FinalGrade::of(result).sent_over(PlatformGrade::read(held), 10.into()) {
            Ok(SentGrade::Points(points)) => points.to_string(),
            Ok(SentGrade::Excused) => "EX".into(),
            Err(concern) => format!("{concern:?}"),
        }
    }

    fn excused() -> ExerciseResult {
        exercise(0, 4).adjusted(&["excused"])
    }

    #[test]
    fn a_total_is_scaled_by_the_students_own_maximum() {
        let extra = |score| exercise(score, 5).into_extra_credit();
        for (exercises, due, concern) in [
            (vec![exercise(1, 3)], "3.33", None),
            (vec![exercise(2, 3)], "6.67", None),
            // Floats would round 5.025 down.
            (vec![exercise(0, 4).adjusted(&["2.01"])], "5.03", None),
            (
                vec![exercise(1, 2).weighted("3"), exercise(0, 2)],
                "3.75",
                None,
            ),
            (vec![exercise(1, 2), excused()], "5", None),
            (vec![exercise(4, 4), extra(1)], "12.5", None),
            (vec![excused()], "EX", None),
            (vec![excused().into_extra_credit()], "EX", None),
            (vec![excused(), extra(0)], "EX", None),
            (
                vec![excused(), extra(2)],
                "EX",
                Some(Concern::ExtraCreditLost),
            ),
            (vec![extra(0)], "0", None),
            (
                vec![extra(3), excused().into_extra_credit()],
                "3",
                Some(Concern::Unscaled),
            ),
        ] {
            let result = student(exercises);
            assert_eq!(sent(&result, ""), due);
            assert_eq!(FinalGrade::of(&result).concern(), concern, "{due}");
        }
    }

    #[test]
    fn a_grade_that_is_not_known_is_not_sent() {
        let mut result = student([exercise(1, 2)]);
        result.exercises[0].state = ExerciseState::Undecided;
        assert_eq!(sent(&result, ""), "Pending");
        result.doubt = Some(IdentityDoubt::Groups { name: None });
        assert_eq!(sent(&result, ""), "InGroup");
    }

    #[test]
    fn missing_work_replaces_a_grade_only_if_the_staff_have_set_all_of_it() {
        let set = || exercise(0, 2).adjusted(&["1"]);
        let nothing = || student([exercise(0, 2), exercise(0, 2)]);
        assert_eq!(sent(&nothing(), "9"), "0");
        for (mut result, due) in [
            (nothing(), "GradedThere"),
            (student([set(), exercise(0, 2)]), "GradedThere"),
            (nothing().total_adjusted(1, &["1"]), "GradedThere"),
            (nothing().total_adjusted(2, &["bonus 1"]), "GradedThere"),
            (student([set(), set()]), "5"),
            (nothing().total_adjusted(2, &["1"]), "2.5"),
        ] {
            result.missing = true;
            assert_eq!(sent(&result, "9"), due);
            assert_eq!(sent(&result, "EX"), "ExcusedThere");
            assert!(Points::parse(&sent(&result, "-")).is_some());
        }
    }

    #[test]
    fn grades_are_compared_to_two_decimals() {
        let is_changed = |held| PlatformGrade::read(held).is_changed_by(points("7.5"));
        assert_eq!(["", "7,50", "7.504", "7.496"].map(is_changed), [false; 4]);
        assert_eq!(["7.51", "7.49", "B+", "excused"].map(is_changed), [true; 4]);
    }
}
