//! What an assignment is worth in Canvas. An import does not change that, so grades must fit it.

use super::canvas::Assignment;
use crate::class::sheets::{Row, Sheet, Table, fold};
use crate::support::points::Points;
use anyhow::{Context, Result, bail};

const OPTION: &str = "--canvas-points";

pub(crate) struct Scale {
    pub points: Points,
    /// Where that comes from, for the staff to check.
    pub basis: String,
}

/// The value of the option.
pub(crate) fn parse(text: &str) -> Result<Points> {
    let points = Points::parse(text).filter(|&it| it > Points::ZERO);
    points.context("write a number above 0 and below 100000, such as 10 or 7.5")
}

impl Scale {
    pub fn given(points: Points) -> Self {
        let basis = format!("Out of {points}, as {OPTION} says.");
        Self { points, basis }
    }

    /// From the roster if that is a gradebook export with this assignment, or else `full_marks`.
    pub fn find(
        roster: Option<&Sheet>,
        assignment: &Assignment,
        full_marks: Points,
    ) -> Result<Self> {
        let assumed = |why: String| Self {
            points: full_marks,
            basis: format!(
                "Assumed to be out of {full_marks} in Canvas, as {why}. Canvas does not scale \
                 grades: if the assignment is worth something else, give its gradebook export as \
                 --roster, or add {OPTION}."
            ),
        };
        let Some(sheet) = roster else {
            return Ok(assumed("there is no roster".into()));
        };
        let (path, title) = (sheet.path.display(), assignment.title());
        let table = sheet.table(|row| !columns_of(title, row).is_empty())?;
        let Some(Table { header, rows }) = table else {
            return Ok(assumed(format!("{path} has no column `{title}`")));
        };
        let [column] = columns_of(title, &header)[..] else {
            bail!(
                "{}: several columns fit `{title}`; give --canvas the whole title, with its number",
                sheet.place(&header)
            );
        };
        let is_maxima = |row: &&Row| row.cells.iter().any(|it| fold(it) == "points possible");
        let Some(row) = rows.iter().find(is_maxima) else {
            return Ok(assumed(format!("{path} has no row `Points Possible`")));
        };
        let (cell, place) = (row.cell(Some(column)), sheet.place(row));
        match exported_number(cell) {
            Some(points) if points > Points::ZERO => Ok(Self {
                points,
                basis: format!("Out of {points}, the `Points Possible` in {place}."),
            }),
            None if !cell.is_empty() => bail!(
                "{place}: the points of `{title}` are `{cell}`, which is not like `10.00`; export \
                 the gradebook again, or add {OPTION}"
            ),
            _ => Ok(assumed(format!("{place} gives it no points"))),
        }
    }
}

/// As Canvas finds an assignment: by its number, or else by its name.
fn columns_of(title: &str, header: &Row) -> Vec<usize> {
    let (name, number) = split_title(title);
    let fitting = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..header.cells.len()).filter(|&it| fits(&header.cells[it])))
    };
    match number {
        Some(_) => match fitting(&|cell| split_title(cell).1 == number) {
            // The brackets may be part of the name, as in `Lab (2027)`.
            none if none.is_empty() => fitting(&|cell| split_title(cell).0 == title),
            found => found,
        },
        None if header.column(&["id"]).is_none() => Vec::new(),
        None => fitting(&|cell| split_title(cell).0 == name),
    }
}

/// `Lab 7 (8812)`.
fn split_title(title: &str) -> (&str, Option<u64>) {
    let parts = (title.strip_suffix([')', '）'])).and_then(|it| it.rsplit_once(['(', '（']));
    let parts = parts.and_then(|(name, number)| Some((name.trim(), Some(number.parse().ok()?))));
    parts.unwrap_or((title, None))
}

/// An export has two decimals, so any mark before theirs groups thousands.
fn exported_number(cell: &str) -> Option<Points> {
    let Some((whole, decimals)) = cell.rsplit_once(['.', ',']) else {
        return Points::parse(cell);
    };
    let mark = &cell[whole.len()..=whole.len()];
    let groups = |c: char| (".,".contains(c) && !mark.contains(c)) || c.is_whitespace();
    Points::parse(&format!("{}.{decimals}", whole.replace(groups, "")))
}
