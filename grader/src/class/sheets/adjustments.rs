//! Grades that the staff set by hand.

use super::roster::{Directory, Member, NAME_TITLES};
use super::{Row, Sheet, Table, fold};
use crate::class::grading::task::Task;
use crate::class::output::result::{Adjustment, Award};
use crate::course::{Course, ExerciseId};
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

/// A place in the table of grades.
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
        let Table { header, rows } = table(sheet)?;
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

    pub fn get(&self, student: &str, id: &ExerciseId) -> Option<Adjustment> {
        let written = self.0.get(&Cell::new(student, id))?;
        Some(written.adjustment.clone())
    }
}

fn table(sheet: &Sheet) -> Result<Table> {
    let table = sheet.table(|row| TITLES.iter().all(|titles| row.column(titles).is_some()))?;
    table.with_context(|| {
        let path = sheet.path.display();
        format!("{path} lacks its titles; start it with the line student,exercise,points,reason")
    })
}

/// What one line says of one grade.
struct Setting {
    line: usize,
    cell: Cell,
    award: Award,
    reason: String,
}

/// The grades that `old` sets, and `new` does not or sets otherwise, each with its line.
pub fn withdrawn(
    old: &Sheet,
    new: &Sheet,
    course: Option<&Course>,
    members: &[Member],
) -> Result<Vec<String>> {
    let new = settings(new, course, members)?.into_iter();
    let new: BTreeMap<Cell, Award> = new.map(|it| (it.cell, it.award)).collect();
    let describe = |Setting {
                        line,
                        cell,
                        award,
                        reason,
                    }| {
        let instead = match new.get(&cell) {
            Some(&now) if now == award => return None,
            Some(now) => format!(" (now {now})"),
            None => String::new(),
        };
        let (student, id, was) = (cell.student, cell.exercise_id, Adjustment { award, reason });
        Some(format!("line {line}: {student}, {id}: {was}{instead}"))
    };
    let old = settings(old, course, members)?.into_iter();
    Ok(old.filter_map(describe).collect())
}

/// A student or an exercise that is not known, as one that has gone, stays as it is written.
fn settings(sheet: &Sheet, course: Option<&Course>, members: &[Member]) -> Result<Vec<Setting>> {
    let Table { header, rows } = table(sheet)?;
    let (columns, directory) = (TITLES.map(|it| header.column(it)), Directory::of(members));
    let mut settings = Vec::new();
    for row in rows {
        let [name, exercises, points, reason] = columns.map(|column| row.cell(column));
        let student = match directory.find(name) {
            &[place] => &members[place].student,
            _ => name,
        };
        let exercises = without_fraction(exercises).to_owned();
        let ids = course.and_then(|course| course.select(std::slice::from_ref(&exercises)).ok());
        let ids = ids.map(|ids| ids.into_iter().map(|id| id.id).collect());
        for exercise_id in ids.unwrap_or(vec![exercises]) {
            let student = student.into();
            settings.push(Setting {
                line: row.line,
                cell: Cell {
                    student,
                    exercise_id,
                },
                award: award(points)?,
                reason: reason.into(),
            });
        }
    }
    Ok(settings)
}

impl Cell {
    fn new(student: &str, id: &ExerciseId) -> Self {
        Self {
            student: student.into(),
            exercise_id: id.digits().to_owned(),
        }
    }
}

impl<'a> Reader<'a> {
    fn student(&self, name: &str) -> Result<&'a str> {
        let members = self.members;
        match self.directory.find(name) {
            &[place] => Ok(&members[place].student),
            [] => {
                let help = words::suggest(name, members.iter().map(|member| &member.student));
                bail!("there is no student `{name}`; {help}")
            }
            several => {
                let names = several
                    .iter()
                    .map(|&it| format!("`{}`", members[it].student));
                bail!(
                    "`{name}` could be {}; write one of those",
                    words::join(names, " or ")
                )
            }
        }
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        let [name, exercises, points, reason] = self.columns.map(|column| row.cell(column));
        let student = self.student(name)?;
        let award = award(points)?;
        for id in self.course.select(&[without_fraction(exercises).into()])? {
            let task = self.tasks.iter().find(|task| *task.id() == id);
            if let (Award::Points(points), Some(max)) = (award, task.map(Task::max_score)) {
                ensure!(
                    points <= max,
                    "{id} is worth {max}, which is less than {points}"
                );
            }
            let written = Written {
                line: row.line,
                adjustment: Adjustment {
                    award,
                    reason: reason.into(),
                },
            };
            if let Some(Written { line, .. }) = self.read.0.insert(Cell::new(student, &id), written)
            {
                bail!("line {line} adjusts {id} for `{student}` too; keep one of them");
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
        "a spreadsheet would save `{cell}` without its `+`; write the grade that the student is to have"
    );
    let award = match number.strip_prefix(['-', '−']) {
        Some(less) => less.parse().map(Award::Deduction),
        None => number.parse().map(Award::Points),
    };
    award.ok().with_context(|| {
        format!(
            "`{cell}` is no grade; write a whole number, one such as -1 to take off, or `excused`"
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
