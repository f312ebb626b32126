//! A file for a platform to import, and what the staff should know before they do.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

#[derive(Default)]
pub struct Gradebook {
    pub csv: Vec<u8>,
    /// The number of students who get a grade.
    pub grades: usize,
    /// The advice is about the file as a whole.
    pub advice: Vec<String>,
    /// Each concern comes with the students whom it is about.
    pub concerns: BTreeMap<Concern, Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Pending,
    InGroup,
    Anonymous,
    NoRow,
    SharedRow,
    NoResult,
    ExcusedThere,
    GradedThere,
    SubmittedThere,
    Extension,
    UnknownStatus,
    CannotExcuse,
    ByName,
    Replaced,
    Capped,
    Unscaled,
    ExtraCreditLost,
}

impl Gradebook {
    pub(super) fn note(&mut self, concern: Concern, student: &str) {
        let students = self.concerns.entry(concern).or_default();
        students.push(student.into());
    }
}

impl Display for Concern {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Pending => "No grade, as an exercise has none yet",
            Self::InGroup => "Left out, as Canvas gives a group's grade to all its members",
            Self::Anonymous => {
                "Left out, as Canvas imports no anonymous id; enter them in SpeedGrader"
            }
            Self::NoRow => "No grade, as no one row has their id and name",
            Self::SharedRow => "No grade, as they lead to the same row as another; keep only one",
            Self::NoResult => "Left as they were, as nothing came from them",
            Self::ExcusedThere => "Left alone, as the gradebook has them excused",
            Self::GradedThere => "Left alone, as their work is missing here but has a grade there",
            Self::SubmittedThere => {
                "Left alone, as their work is missing here but is in Moodle; download it again"
            }
            Self::Extension => "Left alone, as their work is missing but they have an extension",
            Self::UnknownStatus => {
                "Left alone, as their work is missing but their status is not known to mean \
                 \"No submission\"; use the English worksheet, or give them a total of 0"
            }
            Self::CannotExcuse => "No grade, as all is excused; exclude it in Moodle's gradebook",
            Self::ByName => "No Canvas id, so Canvas will go by the name",
            Self::Replaced => "Had another grade there, which this replaces",
            Self::Capped => "Capped at the maximum, as Moodle takes no more",
            Self::Unscaled => "Not scaled, as all of the assignment is extra credit",
            Self::ExtraCreditLost => "Their extra credit is left out, as all else is excused",
        })
    }
}
