//! Canvas's gradebook import.

use super::gradebook::{Grade, Gradebook, PENDING, points};
use crate::class::output::Output;
use crate::class::sheets::safe_csv::{Writer, inert};
use crate::support::points::Points;
use anyhow::{Result, bail, ensure};
use std::str::FromStr;

pub const FILE: &str = "canvas.csv";

const BY_NAME: &str = "No Canvas id, so Canvas will go by the name";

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

pub fn gradebook(output: &Output, assignment: &Assignment) -> Result<Gradebook> {
    let titles = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
    let mut table = Writer::new(titles.into_iter().chain([&*assignment.0]))?;
    let first = output.read_results().next().transpose()?;
    let maximum = first.map_or(Points::ZERO, |result| result.full_marks());
    table.row(["Points Possible", "", "", "", "", &maximum.to_string()])?;
    let mut book = Gradebook::default();
    for result in output.read_results() {
        let result = result?;
        let grade = match Grade::of(&result) {
            Grade::Share(share) => points(share, maximum.as_f64()),
            Grade::Excused => "EX".into(),
            // An empty cell could clear a grade that was given by hand.
            Grade::Pending => {
                book.remark(PENDING, &result.student);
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
