//! Grades as whole numbers, and what was said about their changes.

use super::reports::{StudentResult, convert};
use crate::class::output::effect::Effect;
use crate::class::output::lock::LockedOutput;
use crate::class::output::marks::Grade;
use crate::class::output::result::{Adjustment, Award};
use crate::class::output::summary::Fault;
use crate::class::output::{Output, change, history};
use crate::support::points::Points;
use anyhow::Result;
use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Points(u32),
    Excused,
    Pending,
}

pub struct Change {
    pub student: String,
    pub exercise_id: String,
    pub old: Mark,
    pub new: Mark,
    pub cause: String,
}

pub struct Changes {
    pub count: usize,
    pub first: Vec<Change>,
    pub file: PathBuf,
}

#[derive(Default)]
pub struct Summary {
    pub missing: usize,
    pub undecided: usize,
    pub faulty: usize,
    pub first_fault: Option<Fault>,
    pub changes: Option<Changes>,
}

pub(super) fn whole(points: Points) -> u32 {
    points.as_f64().round() as u32
}

impl Mark {
    pub(super) fn of(grade: Grade) -> Self {
        match grade {
            Grade::Points(points) => Self::Points(whole(points)),
            Grade::Excused => Self::Excused,
            Grade::Pending => Self::Pending,
        }
    }

    fn grade(self) -> Grade {
        match self {
            Self::Points(points) => Grade::Points(points.into()),
            Self::Excused => Grade::Excused,
            Self::Pending => Grade::Pending,
        }
    }

    pub fn points(self) -> Option<u32> {
        self.grade().points().map(whole)
    }
}

impl Change {
    fn of(change: change::Change) -> Self {
        Self {
            student: change.student,
            exercise_id: change.exercise_id,
            old: Mark::of(change.old),
            new: Mark::of(change.new),
            cause: change.cause,
        }
    }

    pub fn all_between(old: &StudentResult, new: Option<&StudentResult>) -> Vec<Self> {
        let changes = change::Change::between(&convert(old), new.map(convert).as_ref());
        changes.into_iter().map(Self::of).collect()
    }
}

impl Changes {
    fn of(changes: history::Changes) -> Self {
        Self {
            count: changes.count,
            first: changes.first.into_iter().map(Change::of).collect(),
            file: changes.file,
        }
    }
}

pub fn close(output: &Output) -> Result<Option<Changes>> {
    Ok(history::close(output)?.map(Changes::of))
}

#[doc(hidden)]
impl LockedOutput {
    pub fn finish(&self, output: &mut Output) -> Result<Summary> {
        let summary = self.complete(output)?;
        Ok(Summary {
            missing: summary.missing,
            undecided: summary.undecided,
            faulty: summary.faulty,
            first_fault: summary.first_fault,
            changes: summary.changes.map(Changes::of),
        })
    }
}

impl Display for Mark {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.grade().fmt(f)
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let change = change::Change {
            student: self.student.clone(),
            exercise_id: self.exercise_id.clone(),
            old: self.old.grade(),
            new: self.new.grade(),
            cause: self.cause.clone(),
        };
        change.fmt(f)
    }
}

impl Display for Award {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&Effect::from(*self).in_words())
    }
}

impl Display for Adjustment {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &*self.reason {
            "" => write!(f, "{}", self.award),
            reason => write!(f, "{}, {reason}", self.award),
        }
    }
}
