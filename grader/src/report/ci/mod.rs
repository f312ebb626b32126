//! The formats that `grader check --format` writes. A new one is a file, and a line in [`FORMATS`].

pub(crate) mod classroom50;
pub(crate) mod github;
pub(crate) mod gradescope;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod scoresheet;
pub(crate) mod shared;

use super::rubrics::Rubrics;
use super::terminal;
use crate::course::Course;
use crate::judge::verdict::ExerciseVerdict;

pub(crate) const FORMATS: &[Format] = &[
    TEXT,
    JSON,
    Format::new("junit", |check| {
        junit::render(check.verdicts, &check.rubrics())
    }),
    GITHUB,
    Format::grade("gradescope", gradescope::render),
    Format::grade("classroom50", classroom50::render),
];

pub(crate) const TEXT: Format =
    Format::new("text", |check| github::defuse(&terminal::plain(check.text)));
pub(crate) const JSON: Format = Format::new("json", json::render);
pub(crate) const GITHUB: Format = Format::new("github", github::render);

/// The verdicts, or the fault of the course or the machine that left none.
pub type Verdicts<'a> = Result<&'a [ExerciseVerdict], &'a str>;

/// What a format is drawn from.
pub(crate) struct Check<'a> {
    pub verdicts: Verdicts<'a>,
    /// The same, as the terminal shows it.
    pub text: &'a str,
    /// There is none after a fault.
    pub course: Option<&'a Course>,
}

#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub name: &'static str,
    pub render: fn(&Check) -> String,
    /// Whether its reader takes its score for the whole assignment's.
    pub is_grade: bool,
}

impl Format {
    const fn new(name: &'static str, render: fn(&Check) -> String) -> Self {
        Self {
            name,
            render,
            is_grade: false,
        }
    }

    const fn grade(name: &'static str, render: fn(&Check) -> String) -> Self {
        Self {
            name,
            render,
            is_grade: true,
        }
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<'a> Check<'a> {
    pub fn rubrics(&self) -> Rubrics {
        let ids = self
            .verdicts
            .unwrap_or_default()
            .iter()
            .map(|verdict| &verdict.exercise);
        (self.course.map(|course| Rubrics::read(course, ids))).unwrap_or_default()
    }

    pub fn fault(fault: &'a str) -> Self {
        Self {
            verdicts: Err(fault),
            text: fault,
            course: None,
        }
    }
}
