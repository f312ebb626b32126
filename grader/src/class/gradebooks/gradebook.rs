//! What the platforms' files have in common.

use crate::class::output::result::StudentResult;
use crate::support::points::Points;

pub(super) const PENDING: &str = "No grade, as an exercise has none yet";

#[derive(Default)]
pub struct Gradebook {
    pub csv: Vec<u8>,
    /// How many students got one.
    pub grades: usize,
    pub remarks: Vec<Remark>,
}

/// What the staff should check before they import, and for whom.
pub struct Remark {
    pub what: &'static str,
    pub students: Vec<String>,
}

pub(super) enum Grade {
    /// Of what counts for this student: excused work is left out, and the rest scaled up.
    Points(Points),
    Excused,
    Pending,
}

impl Gradebook {
    pub(super) fn remark(&mut self, what: &'static str, student: &str) {
        match self.remarks.iter_mut().find(|remark| remark.what == what) {
            Some(remark) => remark.students.push(student.into()),
            None => self.remarks.push(Remark {
                what,
                students: vec![student.into()],
            }),
        }
    }
}

impl Grade {
    /// Out of `scale`.
    pub fn of(result: &StudentResult, scale: Points) -> Self {
        match (result.total(), result.max()) {
            (None, _) => Self::Pending,
            (Some(_), Points::ZERO) if result.full_marks() > Points::ZERO => Self::Excused,
            (Some(_), Points::ZERO) => Self::Points(Points::ZERO),
            (Some(total), max) => Self::Points(total.rescaled(max, scale)),
        }
    }
}
