//! What a gradebook export says of one assignment: its points, and the grades that it has.

use super::final_grade::{FinalGrade, PlatformGrade};
use crate::class::sheets::roster::list;
use crate::class::sheets::{Sheet, SheetRow, SheetTable, fold, letters, number};
use crate::support::points::Points;
use anyhow::{Context, Result, bail};
use std::collections::{BTreeSet, HashMap};

pub struct CanvasExport {
    possible: Option<PossibleCell>,
    students: Vec<ExportedStudent>,
    by_id: HashMap<String, usize>,
    by_spelling: HashMap<String, BTreeSet<usize>>,
}

/// The assignment's cell in the row `Points Possible`.
struct PossibleCell {
    text: String,
    place: String,
}

pub struct PointsPossible<'e> {
    pub points: Points,
    /// The file and the line that say so.
    pub place: &'e str,
}

pub struct ExportedStudent {
    pub id: Option<String>,
    pub(super) held: PlatformGrade,
}

pub enum StudentLookup<'e> {
    One(&'e ExportedStudent),
    Several,
    None,
}

impl CanvasExport {
    /// There is none if the roster has no column for this assignment.
    pub fn read(roster: &Sheet, title: &str) -> Result<Option<Self>> {
        let table = roster.table(|row| !columns_of(title, row).is_empty())?;
        let Some(SheetTable { header, rows }) = table else {
            return Ok(None);
        };
        let [column] = columns_of(title, &header)[..] else {
            bail!(
                "{}: several columns fit `{title}`; give --canvas the whole title, with its number",
                roster.place(&header)
            );
        };
        let is_maxima = |row: &&SheetRow| row.cells.iter().any(|cell| fold(cell) == list::MAXIMA);
        let possible = |row: &SheetRow| PossibleCell {
            text: row.cell(Some(column)).into(),
            place: roster.place(row),
        };
        let mut export = Self {
            possible: rows.iter().find(is_maxima).map(possible),
            students: Vec::new(),
            by_id: HashMap::new(),
            by_spelling: HashMap::new(),
        };
        for (place, listed) in list::read(roster)?.into_iter().enumerate() {
            for spelling in listed.spellings() {
                let bearers = export.by_spelling.entry(spelling).or_default();
                bearers.insert(place);
            }
            let id = listed.id.as_deref().map(fold);
            export.by_id.extend(id.map(|id| (id, place)));
            export.students.push(ExportedStudent {
                held: PlatformGrade::read(listed.row.cell(Some(column))),
                id: listed.id,
            });
        }
        Ok(Some(export))
    }

    /// Says what the assignment is worth, if that is above 0.
    pub fn points(&self, title: &str) -> Result<Option<PointsPossible<'_>>> {
        let Some(PossibleCell { text: cell, place }) =
            self.possible.as_ref().filter(|cell| !cell.text.is_empty())
        else {
            return Ok(None);
        };
        let number = number::decimal(cell).filter(|_| !number::may_be_thousands(cell));
        let points = number.and_then(|number| Points::parse(&number.to_string()));
        let points = points.with_context(|| {
            format!(
                "{place}: the points of `{title}` are `{cell}`, which is not like `10.00`; export \
                 the gradebook again, or add --canvas-points"
            )
        })?;
        Ok((points > Points::ZERO).then_some(PointsPossible { points, place }))
    }

    /// Finds a student as Canvas does: by their id, or else by their name.
    pub fn find(&self, final_grade: &FinalGrade) -> StudentLookup<'_> {
        let id = final_grade.platform_id.as_deref().map(fold);
        if let Some(&place) = id.and_then(|id| self.by_id.get(&id)) {
            return StudentLookup::One(&self.students[place]);
        }
        let bearers = self.by_spelling.get(&letters(&final_grade.student));
        let mut bearers = bearers.into_iter().flatten();
        match (bearers.next(), bearers.next()) {
            (Some(&place), None) => StudentLookup::One(&self.students[place]),
            (Some(_), Some(_)) => StudentLookup::Several,
            (None, _) => StudentLookup::None,
        }
    }
}

/// Finds an assignment as Canvas does: by its number, or else by its name.
fn columns_of(title: &str, header: &SheetRow) -> Vec<usize> {
    let TitleParts { name, number } = split_title(title);
    let fitting = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..header.cells.len()).filter(|&column| fits(&header.cells[column])))
    };
    match number {
        Some(_) => match fitting(&|cell| split_title(cell).number == number) {
            // The brackets may be part of the name, as in `Lab (2027)`.
            none if none.is_empty() => fitting(&|cell| split_title(cell).name == title),
            found => found,
        },
        None if header.column(&["id"]).is_none() => Vec::new(),
        None => fitting(&|cell| split_title(cell).name == name),
    }
}

/// The parts of a title such as `Lab 7 (8812)`.
struct TitleParts<'t> {
    name: &'t str,
    number: Option<u64>,
}

fn split_title(title: &str) -> TitleParts<'_> {
    if let Some(rest) = title.strip_suffix([')', '）'])
        && let Some((name, number)) = rest.rsplit_once(['(', '（'])
        && let Ok(number) = number.parse()
    {
        return TitleParts {
            name: name.trim(),
            number: Some(number),
        };
    }
    TitleParts {
        name: title,
        number: None,
    }
}
