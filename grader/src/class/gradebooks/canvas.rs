//! Canvas's gradebook import.

use super::canvas_scale::Scale;
use super::gradebook::{Grade, Gradebook, PENDING};
use crate::class::intake::anonymous_id;
use crate::class::output::Output;
use crate::class::sheets::roster::Doubt;
use crate::class::sheets::safe_csv::{Writer, inert};
use crate::class::sheets::stored::StaffSheets;
use crate::support::points::Points;
use anyhow::{Result, bail, ensure};
use std::str::FromStr;

pub const FILE: &str = "canvas.csv";

const BY_NAME: &str = "No Canvas id, so Canvas will go by the name";
const ANONYMOUS: &str = "Left out, as Canvas imports no anonymous id; enter them in SpeedGrader";
const IN_GROUP: &str = "Left out, as Canvas gives a group's grade to all its members";

/// The title of an assignment's column.
#[derive(Clone)]
pub struct Assignment(String);

impl FromStr for Assignment {
    type Err = anyhow::Error;

    fn from_str(title: &str) -> Result<Self> {
        let title = title.trim();
        ensure!(
            !title.is_empty() && inert(title) == title,
            "give the title of the assignment's column in Canvas's gradebook export, \
             such as \"Lab 7 (8812)\""
        );
        let kinds = ["Score", "Points", "Grade"];
        let sums = ["Current", "Final"].map(|when| kinds.map(|kind| format!("{when} {kind}")));
        if let Some(words) = sums.as_flattened().iter().find(|sum| title.contains(*sum)) {
            bail!("Canvas passes over a column with `{words}` in its title; rename it");
        }
        Ok(Self(title.into()))
    }
}

impl Assignment {
    pub(super) fn title(&self) -> &str {
        &self.0
    }
}

/// By the roster that the output folder remembers.
pub(crate) fn scale(output: &Output, assignment: &Assignment) -> Result<Scale> {
    let first = output.read_results().next().transpose()?;
    let full_marks = first.map_or(Points::ZERO, |result| result.full_marks());
    let roster = StaffSheets::read_but(&output.root, None, true)?.roster;
    Scale::find(roster.as_ref(), assignment, full_marks)
}

pub(crate) fn gradebook(
    output: &Output,
    assignment: &Assignment,
    maximum: Points,
) -> Result<Gradebook> {
    let titles = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
    let mut table = Writer::new(titles.into_iter().chain([&*assignment.0]))?;
    table.row(["Points Possible", "", "", "", "", &maximum.to_string()])?;
    let mut book = Gradebook::default();
    for result in output.read_results() {
        let result = result?;
        if result.platform_id.is_none() && anonymous_id(&result.student).is_some() {
            book.remark(ANONYMOUS, &result.student);
            continue;
        }
        let grade = match Grade::of(&result, maximum) {
            Grade::Points(points) => points.to_string(),
            Grade::Excused => "EX".into(),
            // An empty cell could clear a grade that was given by hand.
            Grade::Pending => {
                let in_group = result.notes.iter().any(|it| it == Doubt::Groups.note());
                book.remark(if in_group { IN_GROUP } else { PENDING }, &result.student);
                continue;
            }
        };
        let id = result.platform_id.unwrap_or_default();
        if id.is_empty() {
            book.remark(BY_NAME, &result.student);
        }
        table.row([&*result.student, &id, "", "", "", &grade])?;
        book.grades += 1;
    }
    book.csv = table.finish()?;
    Ok(book)
}
