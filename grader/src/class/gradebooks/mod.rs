//! Marks as files that a learning platform imports. Each has one grade for the whole run.

pub mod canvas;
pub mod moodle;

use super::output::Output;
use super::result::StudentResult;

pub struct Gradebook {
    pub csv: Vec<u8>,
    pub grades: usize,
    pub remarks: Vec<Remark>,
}

/// What the staff should check before they import, and for whom.
pub struct Remark {
    pub what: &'static str,
    pub students: Vec<String>,
}

const PENDING: &str = "No grade, as a mark is still empty";

enum Grade {
    /// Of what counts for this student: excused work is left out, and the rest scaled up.
    Share(f64),
    Excused,
    Pending,
}

impl Grade {
    fn of(result: &StudentResult, output: &Output) -> Self {
        match (result.total(), result.max()) {
            (None, _) => Self::Pending,
            (Some(_), 0) if full_marks(output) > 0 => Self::Excused,
            (Some(total), max) => Self::Share(f64::from(total) / f64::from(max.max(1))),
        }
    }
}

fn full_marks(output: &Output) -> u32 {
    output.run.exercises.iter().map(|one| one.max_score).sum()
}

/// With at most two decimals, as both platforms show.
fn points(share: f64, maximum: f64) -> String {
    ((share * maximum * 100.0).round() / 100.0).to_string()
}

fn remark(remarks: &mut Vec<Remark>, what: &'static str, student: &str) {
    match remarks.iter_mut().find(|remark| remark.what == what) {
        Some(remark) => remark.students.push(student.into()),
        None => remarks.push(Remark {
            what,
            students: vec![student.into()],
        }),
    }
}
