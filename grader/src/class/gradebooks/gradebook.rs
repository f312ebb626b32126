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
    Share(f64),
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
    pub fn of(result: &StudentResult) -> Self {
        match (result.total(), result.max()) {
            (None, _) => Self::Pending,
            (Some(_), Points::ZERO) if result.full_marks() > Points::ZERO => Self::Excused,
            (Some(_), Points::ZERO) => Self::Share(0.0),
            (Some(total), max) => Self::Share(total.as_f64() / max.as_f64()),
        }
    }
}

/// With at most two decimals, as both platforms show.
pub(super) fn points(share: f64, maximum: f64) -> String {
    ((share * maximum * 100.0).round() / 100.0).to_string()
}
