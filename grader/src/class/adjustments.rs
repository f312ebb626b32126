//! Marks that the staff set by hand.

use super::result::{Adjustment, Award};
use super::roster::{Directory, Member, NAME_TITLES};
use super::sheet::{Row, Sheet, Table, fold};
use super::task::Task;
use crate::course::Course;
use crate::course::step::Step;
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

#[derive(Default)]
pub struct Adjustments(BTreeMap<Cell, Written>);

/// A place in the table of marks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    student: String,
    exercise_id: String,
}

struct Written {
    line: usize,
    adjustment: Adjustment,
}

struct Reader<'a> {
    course: &'a Course,
    tasks: &'a [Task],
    members: &'a [Member],
    directory: Directory,
    /// Of [`TITLES`].
    columns: [Option<usize>; 4],
    read: Adjustments,
}

impl Adjustments {
    /// Lines about exercises outside `tasks` are checked, and otherwise wait for their turn.
    pub fn read(
        sheet: &Sheet,
        course: &Course,
        tasks: &[Task],
        members: &[Member],
    ) -> Result<Self> {
        let table = sheet.table(|row| TITLES.iter().all(|titles| row.column(titles).is_some()))?;
        let Table { header, rows } = table.with_context(|| {
            let path = sheet.path.display();
            format!(
                "{path} lacks its titles; start it with the line student,exercise,points,reason"
            )
        })?;
        let mut reader = Reader {
            course,
            tasks,
            members,
            directory: Directory::of(members),
            columns: TITLES.map(|titles| header.column(titles)),
            read: Self::default(),
        };
        let checked = rows.iter().map(|row| {
            sheet.check_width(&header, row)?;
            reader.add(row).with_context(|| sheet.place(row))
        });
        let errors = checked.filter_map(Result::err).take(MAX_ERRORS_SHOWN);
        let errors = words::join(errors.map(|error| format!("{error:#}")), "\n");
        ensure!(errors.is_empty(), errors);
        Ok(reader.read)
    }

    pub fn get(&self, student: &str, step: &Step) -> Option<Adjustment> {
        let written = self.0.get(&Cell::new(student, step))?;
        Some(written.adjustment.clone())
    }
}

impl Cell {
    fn new(student: &str, step: &Step) -> Self {
        Self {
            student: student.into(),
            exercise_id: step.id.clone(),
        }
    }
}

impl Reader<'_> {
    fn add(&mut self, row: &Row) -> Result<()> {
        let [name, exercises, points, reason] = self.columns.map(|column| row.cell(column));
        let place = self.directory.find(name).with_context(|| {
            let help = words::suggest(name, self.members.iter().map(|member| &member.student));
            format!("there is no student `{name}`; {help}")
        })?;
        let student = &self.members[place].student;
        let award = award(points)?;
        for step in self.course.select(&[without_fraction(exercises).into()])? {
            let task = self.tasks.iter().find(|task| *task.step() == step);
            if let (Award::Points(points), Some(max)) = (award, task.map(Task::max_score)) {
                ensure!(
                    points <= max,
                    "{step} is worth {max}, which is less than {points}"
                );
            }
            let written = Written {
                line: row.line,
                adjustment: Adjustment {
                    award,
                    reason: reason.into(),
                },
            };
            if let Some(Written { line, .. }) =
                self.read.0.insert(Cell::new(student, &step), written)
            {
                bail!("line {line} adjusts {step} for `{student}` too; keep one of them");
            }
        }
        Ok(())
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
