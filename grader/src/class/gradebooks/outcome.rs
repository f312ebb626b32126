//! What a platform is to be told of one student, and whether it may replace what is there.

use super::gradebook::Concern;
use crate::class::results::marks::Grade;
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
    /// From all that counts towards the maximum.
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
    /// Such as a letter grade.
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

    /// Out of `scale`. The error is why the cell is to be left alone.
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

    /// What the staff should know of a score that is sent.
    pub(super) fn concern(&self) -> Option<Concern> {
        match self.score {
            FinalScore::ExtraCreditOnly(total) if total > Points::ZERO => Some(Concern::Unscaled),
            FinalScore::Excused { extra_credit } if extra_credit > Points::ZERO => {
                Some(Concern::ExtraCreditLost)
            }
            _ => None,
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

    /// Whether it is another grade, to two decimals.
    pub fn is_changed_by(self, points: Points) -> bool {
        match self {
            Self::Nothing => false,
            Self::Number(old) => (old - points.as_f64()).abs() >= 0.005,
            Self::Excused | Self::Text => true,
        }
    }
}
