//! Marks that the staff set by hand.

use super::output::Column;
use super::result::{Adjustment, Award};
use super::roster::{Directory, Member, NAME_TITLES};
use super::sheet::{Row, Sheet, fold};
use crate::course::Course;
use crate::support::words;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;

const MAX_ERRORS_SHOWN: usize = 20;
const TITLES: [&[&str]; 4] = [
    &NAME_TITLES,
    &["exercise"],
    &["points", "points or excused", "mark", "score"],
    &["reason"],
];

/// By student and exercise id, each with the line that it came from.
#[derive(Default)]
pub struct Adjustments(BTreeMap<(String, String), (usize, Adjustment)>);

impl Adjustments {
    /// Lines about exercises outside `columns` are checked, and otherwise wait for their turn.
    pub fn read(
        sheet: &Sheet,
        course: &Course,
        columns: &[Column],
        members: &[Member],
    ) -> Result<Self> {
        let table = sheet.table(|row| TITLES.iter().all(|titles| row.column(titles).is_some()))?;
        let (header, rows) = table.with_context(|| {
            let path = sheet.path.display();
            format!(
                "{path} lacks its titles; start it with the line student,exercise,points,reason"
            )
        })?;
        let (places, directory) = (TITLES.map(|t| header.column(t)), Directory::of(members));
        let mut all = Self::default();
        let mut add = |row: &Row| -> Result<()> {
            let [name, exercise, points, reason] = places.map(|place| row.cell(place));
            let student = directory.find(name).with_context(|| {
                let help = words::suggest(name, members.iter().map(|member| &member.student));
                format!("there is no student `{name}`; {help}")
            })?;
            let student = &members[student].student;
            let adjustment = Adjustment {
                award: award(points)?,
                reason: reason.into(),
            };
            for step in course.select(&[without_fraction(exercise).into()])? {
                let column = columns.iter().find(|column| column.id == step.id);
                if let (Award::Points(points), Some(column)) = (adjustment.award, column) {
                    let max = column.max_score;
                    ensure!(
                        points <= max,
                        "{step} is worth {max}, which is less than {points}"
                    );
                }
                let key = (student.clone(), step.id.clone());
                if let Some((line, _)) = all.0.insert(key, (row.line, adjustment.clone())) {
                    bail!("line {line} adjusts {step} for `{student}` too; keep one of them");
                }
            }
            Ok(())
        };
        let checked = rows.iter().map(|row| {
            sheet.check_width(&header, row)?;
            add(row).with_context(|| sheet.place(row))
        });
        let errors = checked.filter_map(Result::err).take(MAX_ERRORS_SHOWN);
        let errors = words::join(errors.map(|error| format!("{error:#}")), "\n");
        ensure!(errors.is_empty(), errors);
        Ok(all)
    }

    pub fn get(&self, student: &str, exercise_id: &str) -> Option<Adjustment> {
        let (_, adjustment) = self.0.get(&(student.into(), exercise_id.into()))?;
        Some(adjustment.clone())
    }
}

fn award(cell: &str) -> Result<Award> {
    if ["excused", "ex"].contains(&&*fold(cell)) {
        return Ok(Award::Excused);
    }
    let number = without_fraction(cell);
    ensure!(
        !number.starts_with('+'),
        "a spreadsheet would save `{cell}` without its `+`; write the mark that the student is to have"
    );
    let award = match number.strip_prefix(['-', '−']) {
        Some(less) => less.parse().map(Award::Deduction),
        None => number.parse().map(Award::Points),
    };
    award.ok().with_context(|| {
        format!(
            "`{cell}` is no mark; write a whole number, one such as -1 to take off, or `excused`"
        )
    })
}

/// A spreadsheet may show 3 as `3.0` or `3,00`. Three zeros could be thousands.
fn without_fraction(cell: &str) -> &str {
    let cell = cell.trim_start_matches('\'');
    match cell.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    }
}
