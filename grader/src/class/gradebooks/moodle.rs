//! Moodle's offline grading worksheet, filled in.

use super::gradebook::{Grade, Gradebook, PENDING};
use crate::class::intake::Entry;
use crate::class::output::Output;
use crate::class::sheets::safe_csv::inert;
use crate::class::sheets::worksheet::{self, number};
use crate::class::sheets::{Row, Sheet, Table, letters};
use crate::support::points::Points;
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const FILE: &str = "moodle.csv";

/// The English title of the column for grades.
pub(crate) const GRADE_TITLE: &str = "Grade";
const SECOND_IMPORT: &str = "Moodle skips, without a word, each row whose grade changed after the \
    worksheet was downloaded, as by an earlier import. To import again, download a new worksheet \
    for --moodle, or tick \"Allow updating records that have been modified more recently in \
    Moodle than in the spreadsheet\".";

const NO_ROW: &str = "No grade, as no one row has their id and name";
const NO_RESULT: &str = "Left as they were, as nothing came from them";
const EXCUSED: &str = "No grade, as all is excused; exclude it in Moodle's gradebook";
const REPLACED: &str = "Had another grade in the worksheet";

pub struct Worksheet {
    path: PathBuf,
    titles: Vec<String>,
    columns: Columns,
    /// By participant id, with their places in the worksheet.
    places: BTreeMap<String, usize>,
    participants: Vec<Participant>,
}

struct Participant {
    cells: Vec<String>,
    /// The cells that could name them, as [`letters`].
    names: Vec<String>,
    shown: String,
    maximum: Points,
    late: bool,
    has_decimal_comma: bool,
}

impl Worksheet {
    pub fn read(path: &Path, grade_title: &str) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let titled = sheet.table(|row| row.cells.len() > 2 && row.column(&[grade_title]).is_some());
        let table = match titled? {
            Some(table) => table.header.column(&[grade_title]).map(|it| (table, it)),
            None if grade_title == GRADE_TITLE => worksheet::recognize(&sheet)?,
            None => None,
        };
        let (Table { header, rows }, grade) = table.with_context(|| {
            format!(
                "{} has no column `{grade_title}`; give the file from Moodle's \"Download grading \
                 worksheet\", and if it is not in English, name that column with --moodle-column",
                path.display()
            )
        })?;
        let columns = Columns::of(&header, grade);
        let (mut places, mut participants) = (BTreeMap::new(), Vec::new());
        for row in &rows {
            sheet.check_width(&header, row)?;
            let (id, mut participant) = columns.read(row).with_context(|| sheet.place(row))?;
            if let Some(twin) = places.insert(id.clone(), participants.len()) {
                let (place, line) = (sheet.place(row), rows[twin].line);
                bail!("{place}: participant {id} is on line {line} too; remove one");
            }
            participant.cells.resize(header.cells.len(), String::new());
            participants.push(participant);
        }
        ensure!(!rows.is_empty(), "{} lists no one", path.display());
        Ok(Self {
            path: path.to_owned(),
            titles: header.cells,
            columns,
            places,
            participants,
        })
    }

    /// Moodle's download does not say who was late.
    pub(crate) fn mark_late(&self, entries: &mut [Entry]) {
        for entry in entries {
            let place = self.place_of(&entry.student, entry.platform_id.as_ref());
            entry.late |= place.is_some_and(|place| self.participants[place].late);
        }
    }

    /// What the staff should know before they import.
    pub(crate) fn advice(&self) -> Vec<String> {
        let (title, most) = (
            &self.titles[self.columns.grade],
            self.participants[0].maximum,
        );
        let basis = format!("In the column `{title}`, out of {most}.");
        vec![basis, SECOND_IMPORT.into()]
    }

    pub fn fill(&self, output: &Output) -> Result<Gradebook> {
        let mut rows: Vec<_> = self
            .participants
            .iter()
            .map(|one| one.cells.clone())
            .collect();
        let (mut book, mut taken) = (Gradebook::default(), BTreeSet::new());
        for result in output.read_results() {
            let result = result?;
            let student = &result.student;
            let Some(place) = self.place_of(student, result.platform_id.as_ref()) else {
                book.remark(NO_ROW, student);
                continue;
            };
            let participant = &self.participants[place];
            ensure!(
                taken.insert(place),
                "{} has one row for {}, and two submissions fit it; remove one",
                self.path.display(),
                participant.shown
            );
            match Grade::of(&result, participant.maximum) {
                Grade::Pending => book.remark(PENDING, student),
                Grade::Excused => book.remark(EXCUSED, student),
                Grade::Points(points) => {
                    let grade = points.to_string();
                    let cell = &mut rows[place][self.columns.grade];
                    if number(cell).is_some_and(|old| Some(old) != number(&grade)) {
                        book.remark(REPLACED, student);
                    }
                    *cell = match participant.has_decimal_comma {
                        true => grade.replace('.', ","),
                        false => grade,
                    };
                    book.grades += 1;
                }
            }
        }
        ensure!(
            !taken.is_empty() || output.run.students.is_empty(),
            "{} has a row for none of these students; download this assignment's worksheet",
            self.path.display()
        );
        for (place, participant) in self.participants.iter().enumerate() {
            if !taken.contains(&place) {
                book.remark(NO_RESULT, &participant.shown);
            }
        }
        book.csv = self.as_csv(rows)?;
        Ok(book)
    }

    /// An id alone is not enough: a team's or Canvas's could be some participant's too.
    fn place_of(&self, student: &str, id: Option<&String>) -> Option<usize> {
        let name = letters(student);
        let names = |place: &usize| self.participants[*place].names.iter();
        let Some(id) = id else {
            let all = 0..self.participants.len();
            let mut fits = all.filter(|place| names(place).any(|known| *known == name));
            return fits.next().filter(|_| fits.next().is_none());
        };
        // Some sites put a username in front of the name.
        let place = self.places.get(id).copied();
        // The roster gives the id to a folder that is named by it, or by an address's first half.
        let has_mailbox = |place: &usize| {
            let mut addresses = self.participants[*place].cells.iter();
            addresses.any(|it| {
                it.split_once('@')
                    .is_some_and(|(user, _)| letters(user) == name)
            })
        };
        place.filter(|place| {
            names(place).any(|known| name.contains(known)) || name == *id || has_mailbox(place)
        })
    }

    /// With commas, which Moodle's upload reads by default.
    fn as_csv(&self, rows: Vec<Vec<String>>) -> Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(&self.titles)?;
        for mut cells in rows {
            for (column, cell) in cells.iter_mut().enumerate() {
                // Moodle reads back the staff's comments, and `-` for "never".
                if Some(column) != self.columns.comments && cell != "-" {
                    *cell = inert(cell);
                }
            }
            table.write_record(cells)?;
        }
        Ok(table.into_inner()?)
    }
}

struct Columns {
    identifier: usize,
    name: Option<usize>,
    status: Option<usize>,
    grade: usize,
    maximum: usize,
    comments: Option<usize>,
}

impl Columns {
    /// Moodle translates the titles. In every language the identifier comes first, the maximum
    /// follows the grade, and the staff's comments come last.
    fn of(header: &Row, grade: usize) -> Self {
        let maximum = header.column(&["maximum grade"]).unwrap_or(grade + 1);
        let (name, last) = (header.column(&["full name"]), header.cells.len() - 1);
        Self {
            identifier: header.column(&["identifier"]).unwrap_or(0),
            name,
            status: worksheet::status_column(header, grade),
            grade,
            maximum,
            comments: (last > maximum && name != Some(last)).then_some(last),
        }
    }

    /// Gives the participant's id too.
    fn read(&self, row: &Row) -> Result<(String, Participant)> {
        let identifier = row.cell(Some(self.identifier));
        let (word, id) = worksheet::split_identifier(identifier).with_context(|| {
            format!(
                "`{identifier}` is not like `Participant 5012`; remove the row, or download the \
                 worksheet again"
            )
        })?;
        let written = row.cell(Some(self.maximum));
        let maximum = worksheet::maximum(written).with_context(|| {
            format!(
                "the maximum grade `{written}` is not like `100.00`; in Moodle, grade this \
                 assignment in points, and download the worksheet again"
            )
        })?;
        // Whatever its title, the name comes before the grade, unless grading is blind.
        let before = (0..self.grade).filter(|&column| column != self.identifier);
        let cells = self
            .name
            .into_iter()
            .chain(before)
            .map(|column| row.cell(Some(column)));
        let names = cells.chain([word]).map(letters);
        let participant = Participant {
            cells: row.cells.clone(),
            names: names.filter(|name| !name.is_empty()).collect(),
            shown: match row.cell(self.name) {
                "" => identifier.into(),
                name => format!("{name} ({id})"),
            },
            maximum,
            late: worksheet::says_late(row.cell(self.status)),
            has_decimal_comma: written.contains(','),
        };
        Ok((id.into(), participant))
    }
}
