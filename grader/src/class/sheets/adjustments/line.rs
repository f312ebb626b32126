//! The lines of a file of adjustments, as they are read and written.

use super::TOTAL;
use crate::class::output::effect::Effect;
use crate::class::output::marks::Place;
use crate::class::sheets::roster::{Directory, Member, NAME_TITLES};
use crate::class::sheets::safe_csv::{guarded, unguarded};
use crate::class::sheets::{Row, Sheet, Table, number};
use crate::course::Course;
use crate::course::rust::sources::LIB;
use crate::support::digest::Digest;
use crate::support::words;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const REQUIRED: [&[&str]; 4] = [
    &NAME_TITLES,
    &["exercise"],
    &["points", "points or excused", "mark", "score"],
    &["reason"],
];
/// All but the first four are unlike any that the staff would give a column of their own.
pub const TITLES: [&str; 12] = [
    "student",
    "exercise",
    "points",
    "reason",
    "staff group",
    "rubric remark",
    "code file",
    "first line",
    "last line",
    "code version",
    "line id",
    "replaces line",
];

/// About one exercise, or the total.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub id: String,
    /// The ids of all its earlier forms.
    pub replaces: Vec<String>,
    /// A line without one gives a remark its points and its text.
    pub student: Option<String>,
    pub exercise: String,
    pub group: Option<String>,
    pub remark: Option<String>,
    /// That of a student's remark is `Marked`.
    #[serde(rename = "points")]
    pub effect: Effect,
    pub reason: String,
    pub place: Option<Place>,
    /// The version of the code that it was made on.
    pub code: Option<String>,
}

/// A line, and where it stands.
pub struct Written<'s> {
    pub line: Line,
    pub sheet: &'s Sheet,
    pub number: usize,
}

pub struct Reader<'a> {
    course: Option<&'a Course>,
    members: &'a [Member],
    directory: Directory,
    /// Otherwise a student or an exercise that is not known, as one that has gone, stays as it is written.
    is_strict: bool,
}

impl<'a> Reader<'a> {
    pub fn new(course: Option<&'a Course>, members: &'a [Member], is_strict: bool) -> Self {
        Self {
            course,
            members,
            directory: Directory::of(members),
            is_strict,
        }
    }

    /// A row about several exercises gives a line for each, and a bad row one error.
    pub fn read<'s>(&self, sheet: &'s Sheet) -> Result<Vec<Result<Written<'s>>>> {
        let table =
            sheet.table(|row| REQUIRED.iter().all(|titles| row.column(titles).is_some()))?;
        let Table { header, rows } = table.with_context(|| {
            let path = sheet.path.display();
            format!(
                "{path} lacks its titles; start it with the line student,exercise,points,reason"
            )
        })?;
        let column =
            |at: usize| header.column(REQUIRED.get(at).copied().unwrap_or(&TITLES[at..=at]));
        let (columns, mut all) = (std::array::from_fn(column), Vec::new());
        let mut repeats = HashMap::<Digest, usize>::new();
        for row in rows {
            let lines = (sheet.check_width(&header, &row))
                .and_then(|()| self.lines(&row, columns).with_context(|| sheet.place(&row)));
            let mut written = |mut line: Line| {
                // The same in every file that has the line, so that it counts once.
                if line.id.is_empty() {
                    let content = Digest::of_bytes(serde_json::to_vec(&line)?);
                    let count = repeats.entry(content).or_default();
                    *count += 1;
                    line.id = format!("h{}n{count}", &content.to_string()[..12]);
                }
                let number = row.line;
                Ok(Written {
                    line,
                    sheet,
                    number,
                })
            };
            match lines {
                Ok(lines) => all.extend(lines.into_iter().map(&mut written)),
                Err(error) => all.push(Err(error)),
            }
        }
        Ok(all)
    }

    fn lines(&self, row: &Row, columns: [Option<usize>; TITLES.len()]) -> Result<Vec<Line>> {
        let [
            student,
            exercises,
            points,
            reason,
            group,
            remark,
            file,
            first,
            last,
            code,
            id,
            replaces,
        ] = columns.map(|column| row.cell(column));
        let text = |cell: &str| Some(unguarded(cell)).filter(|it| !it.is_empty());
        let (group, remark, place) = (text(group), text(remark), place(text(file), first, last)?);
        let defines = student.is_empty() && remark.is_some();
        let effect = match points {
            "" if remark.is_some() && !defines => Effect::Marked,
            "" if place.is_some() => Effect::Comment,
            _ => Effect::parse(points)?,
        };
        let student = match defines {
            true => None,
            // A line that is withdrawn may be about someone who has left.
            false => Some(self.student(student, effect != Effect::Withdrawn)?),
        };
        let exercises = self.exercises(exercises)?;
        let line = |exercise: &String| Line {
            id: match exercises.len() {
                2.. if !id.is_empty() => format!("{id}e{exercise}"),
                _ => id.into(),
            },
            replaces: replaces.split_whitespace().map(Into::into).collect(),
            student: student.clone(),
            exercise: exercise.clone(),
            group: group.clone(),
            remark: remark.clone(),
            effect,
            reason: unguarded(reason),
            place: place.clone(),
            code: text(code),
        };
        Ok(exercises.iter().map(line).collect())
    }

    fn student(&self, cell: &str, must_be_known: bool) -> Result<String> {
        let (members, name) = (self.members, unguarded(cell));
        match self.directory.find(&name) {
            &[place] => Ok(members[place].student.clone()),
            _ if !self.is_strict || !must_be_known => Ok(name),
            [] => {
                number::id(&name)?;
                let help = words::suggest(&name, members.iter().map(|member| &member.student));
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

    fn exercises(&self, cell: &str) -> Result<Vec<String>> {
        let word = without_fraction(cell).to_owned();
        match (self.course).map(|course| course.select(std::slice::from_ref(&word))) {
            Some(Ok(ids)) => Ok(ids.iter().map(|id| id.digits().into()).collect()),
            _ if word.eq_ignore_ascii_case(TOTAL) => Ok(vec![TOTAL.into()]),
            Some(Err(error)) if self.is_strict => Err(error),
            _ => Ok(vec![word]),
        }
    }
}

fn place(file: Option<String>, first: &str, last: &str) -> Result<Option<Place>> {
    if first.is_empty() && last.is_empty() && file.is_none() {
        return Ok(None);
    }
    let number = |cell: &str| {
        let number = without_fraction(cell)
            .parse()
            .ok()
            .filter(|&it: &u32| it > 0);
        number.with_context(|| format!("`{cell}` is no line of the code; write one number, from 1"))
    };
    let first_line = number(first)?;
    let last_line = if last.is_empty() {
        first_line
    } else {
        number(last)?
    };
    ensure!(
        first_line <= last_line,
        "the last line, {last_line}, lies before the first"
    );
    Ok(Some(Place {
        file: file.map_or(LIB.into(), |it| it.replace('\\', "/")),
        first_line,
        last_line,
    }))
}

/// A spreadsheet may show 3 as `3.0` or `3,00`. Three zeros could be thousands.
fn without_fraction(cell: &str) -> &str {
    let cell = cell.trim_start_matches('\'');
    match cell.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    }
}

/// A file that reads back as these lines.
pub fn to_csv(lines: &[Line]) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(TITLES)?;
    for line in lines {
        let text = |it: &Option<String>| guarded(it.as_deref().unwrap_or_default());
        let of_place = |part: fn(&Place) -> String| text(&line.place.as_ref().map(part));
        table.write_record([
            text(&line.student),
            line.exercise.clone(),
            line.effect.to_string(),
            guarded(&line.reason),
            text(&line.group),
            text(&line.remark),
            of_place(|it| it.file.clone()),
            of_place(|it| it.first_line.to_string()),
            of_place(|it| it.last_line.to_string()),
            text(&line.code),
            line.id.clone(),
            line.replaces.join(" "),
        ])?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

impl Written<'_> {
    pub fn place(&self) -> String {
        format!("{}, line {}", self.sheet.path.display(), self.number)
    }

    /// Without its file, if that is the other's too.
    pub fn place_beside(&self, other: &Self) -> String {
        match std::ptr::eq(self.sheet, other.sheet) {
            true => format!("line {}", self.number),
            false => self.place(),
        }
    }
}
