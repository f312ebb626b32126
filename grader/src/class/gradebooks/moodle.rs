//! Moodle's offline grading worksheet, filled in.

use super::final_grade::{FinalGrade, PlatformGrade, SentGrade};
use super::gradebook::{Concern, Gradebook};
use crate::class::sheets::safe_csv::guarded;
use crate::class::sheets::worksheet::{self, GradingTable, MoodleStatus, WorkInMoodle};
use crate::class::sheets::{Sheet, SheetRow, SheetTable, fold, letters, number};
use crate::support::points::Points;
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

pub const FILE: &str = "moodle.csv";

/// The English title of the column for grades.
pub(crate) const GRADE_TITLE: &str = "Grade";
const SECOND_IMPORT: &str = "Moodle skips, without a word, each row whose grade changed after the \
    worksheet was downloaded, as by an earlier import. To import again, download a new worksheet \
    for --moodle, or tick \"Allow updating records that have been modified more recently in \
    Moodle than in the spreadsheet\".";
/// Some versions of Moodle pass over a 0, however it is written. All store five decimals, so this
/// arrives as 0.
const ZERO: &str = "0.000001";
/// Parts of the comments' title, for a worksheet whose columns were moved.
const COMMENT_WORDS: [&str; 4] = ["feedback", "comment", "coment", "kommentar"];

pub struct Worksheet {
    path: PathBuf,
    titles: Vec<String>,
    columns: WorksheetColumns,
    /// Each participant's place in the worksheet, by their id.
    places: HashMap<String, usize>,
    /// Their places by each of [`Participant::names`].
    bearers: HashMap<String, BTreeSet<usize>>,
    participants: Vec<Participant>,
}

struct Participant {
    id: String,
    row: SheetRow,
    /// The cells that could name them, as [`letters`].
    names: Vec<String>,
    shown: String,
    maximum: Points,
    status: MoodleStatus,
    held: PlatformGrade,
}

impl Worksheet {
    pub fn read(sheet: &Sheet, grade_title: &str) -> Result<Self> {
        let path = &sheet.path;
        let titled = sheet.table(|row| row.cells.len() > 2 && row.column(&[grade_title]).is_some());
        let table = match titled? {
            Some(table) => (table.header.column(&[grade_title])).map(|grade_column| GradingTable {
                table,
                grade_column,
            }),
            None if grade_title == GRADE_TITLE => worksheet::recognize(sheet)?,
            None => None,
        };
        let GradingTable {
            table: SheetTable { header, rows },
            grade_column,
        } = table.with_context(|| {
            format!(
                "{} has no column `{grade_title}`; give the file from Moodle's \"Download grading \
                 worksheet\", and if it is not in English, name that column with --moodle-column",
                path.display()
            )
        })?;
        let columns = WorksheetColumns::of(&header, grade_column);
        let mut places = HashMap::new();
        let mut participants = Vec::new();
        let mut bearers = HashMap::<_, BTreeSet<_>>::new();
        for row in &rows {
            sheet.check_width(&header, row)?;
            let participant = columns.read(row).with_context(|| sheet.place(row))?;
            let id = &participant.id;
            if let Some(twin) = places.insert(id.clone(), participants.len()) {
                let place = sheet.place(row);
                let line = rows[twin].line;
                bail!("{place}: participant {id} is on line {line} too; remove one");
            }
            for name in &participant.names {
                bearers
                    .entry(name.clone())
                    .or_default()
                    .insert(participants.len());
            }
            participants.push(participant);
        }
        ensure!(!rows.is_empty(), "{} lists no one", path.display());
        Ok(Self {
            path: path.to_owned(),
            titles: header.cells,
            columns,
            places,
            bearers,
            participants,
        })
    }

    /// Moodle's download does not say who was late.
    pub fn is_late(&self, student: &str, platform_id: Option<&str>) -> bool {
        let place = self.place_of(student, platform_id);
        place.is_some_and(|place| self.participants[place].status.is_late)
    }

    pub fn fill(&self, final_grades: &[FinalGrade]) -> Result<Gradebook> {
        let mut book = Gradebook::default();
        let mut claims = vec![Vec::new(); self.participants.len()];
        for final_grade in final_grades {
            match self.place_of(&final_grade.student, final_grade.platform_id.as_deref()) {
                Some(place) => claims[place].push(final_grade),
                None => book.note(Concern::NoRow, &final_grade.student),
            }
        }
        ensure!(
            final_grades.is_empty() || !claims.iter().all(Vec::is_empty),
            "{} has a row for none of these students; download this assignment's worksheet",
            self.path.display()
        );
        // Moodle's upload reads commas by default.
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(&self.titles)?;
        for (participant, claims) in self.participants.iter().zip(claims) {
            let mut cells = self.cells_of(&participant.row);
            if claims.is_empty() {
                book.note(Concern::NoResult, &participant.shown);
            }
            for final_grade in &claims {
                let mut note = |concern| book.note(concern, &final_grade.student);
                let points = match claims.len() {
                    1 => participant.points_for(final_grade),
                    _ => Err(Concern::SharedRow),
                };
                let Ok(points) = points.map_err(&mut note) else {
                    continue;
                };
                // Moodle would skip a grade above the maximum.
                let capped = points.min(participant.maximum);
                let concerns = [
                    (participant.held.is_changed_by(capped)).then_some(Concern::Replaced),
                    (capped < points).then_some(Concern::Capped),
                    final_grade.concern(),
                ];
                concerns.into_iter().flatten().for_each(note);
                cells[self.columns.grade] = match capped {
                    Points::ZERO => ZERO.into(),
                    _ => capped.to_string(),
                };
                book.grades += 1;
            }
            table.write_record(cells)?;
        }
        let title = &self.titles[self.columns.grade];
        let maximum = self.participants[0].maximum;
        let basis = format!("In the column `{title}`, out of {maximum}.");
        book.advice = vec![basis, SECOND_IMPORT.into()];
        book.csv = table.into_inner()?;
        Ok(book)
    }

    /// An id alone is not enough: a team's or Canvas's could be some participant's too.
    fn place_of(&self, student: &str, id: Option<&str>) -> Option<usize> {
        let name = letters(student);
        let names = |place: &usize| self.participants[*place].names.iter();
        let Some(id) = id else {
            let bearers = self.bearers.get(&name)?;
            return bearers.first().copied().filter(|_| bearers.len() == 1);
        };
        // Some sites put a username in front of the name.
        let place = self.places.get(id).copied();
        // The roster gives the id to a folder that is named by it, or by an address's first half.
        let has_mailbox = |place: &usize| {
            let mut addresses = self.participants[*place].row.cells.iter();
            addresses.any(|cell| {
                cell.split_once('@')
                    .is_some_and(|(user, _)| letters(user) == name)
            })
        };
        place.filter(|place| {
            names(place).any(|known| name.contains(known)) || name == id || has_mailbox(place)
        })
    }

    /// Gives a row as it goes back to Moodle, if it gets no grade from us.
    fn cells_of(&self, row: &SheetRow) -> Vec<String> {
        let cell = |column: usize| match row.cell(Some(column)) {
            // Moodle stores a comment that differs in any way, and tells the student.
            _ if self.columns.comments.contains(&column) => row.as_written(column).into(),
            // It stands for "never".
            "-" => "-".into(),
            // Moodle reads a decimal point in every language, and in English stops at a comma.
            cell if column == self.columns.grade && cell.contains(',') => {
                number::decimal(cell).map_or_else(|| guarded(cell), |grade| grade.to_string())
            }
            cell => guarded(cell),
        };
        (0..self.titles.len()).map(cell).collect()
    }
}

impl Participant {
    /// The error is why their row is to be left alone.
    fn points_for(&self, final_grade: &FinalGrade) -> Result<Points, Concern> {
        let SentGrade::Points(points) = final_grade.sent_over(self.held, self.maximum)? else {
            return Err(Concern::CannotExcuse);
        };
        match self.status.work {
            _ if !final_grade.is_presumed => Ok(points),
            _ if self.status.has_extension => Err(Concern::Extension),
            WorkInMoodle::None => Ok(points),
            WorkInMoodle::Some => Err(Concern::SubmittedThere),
            WorkInMoodle::Unknown => Err(Concern::UnknownStatus),
        }
    }
}

struct WorksheetColumns {
    identifier: usize,
    name: Option<usize>,
    status: Option<usize>,
    grade: usize,
    maximum: usize,
    comments: Vec<usize>,
}

impl WorksheetColumns {
    /// Moodle translates the titles. In every language the identifier comes first, the maximum
    /// follows the grade, and the staff's comments come last.
    fn of(header: &SheetRow, grade: usize) -> Self {
        let maximum = header.column(&["maximum grade"]).unwrap_or(grade + 1);
        let name = header.column(&["full name"]);
        let last = header.cells.len() - 1;
        let holds_comments = |&column: &usize| {
            let title = fold(&header.cells[column]);
            (column == last && last > maximum && name != Some(last))
                || COMMENT_WORDS.iter().any(|word| title.contains(word))
        };
        Self {
            identifier: header.column(&["identifier"]).unwrap_or(0),
            name,
            status: worksheet::status_column(header, grade),
            grade,
            maximum,
            comments: (0..=last).filter(holds_comments).collect(),
        }
    }

    fn read(&self, row: &SheetRow) -> Result<Participant> {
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
        // Moodle may write three decimals, and allows no maximum above 10000.
        ensure!(
            !number::may_be_thousands(written) || maximum >= 10.into(),
            "the maximum grade `{written}` could be {maximum} or {}; write it as one of those",
            maximum * 1000.into()
        );
        // Whatever its title, the name comes before the grade, unless grading is blind.
        let before = (0..self.grade).filter(|&column| column != self.identifier);
        let cells = self
            .name
            .into_iter()
            .chain(before)
            .map(|column| row.cell(Some(column)));
        let names = cells.chain([word]).map(letters);
        Ok(Participant {
            id: id.into(),
            row: row.clone(),
            names: names.filter(|name| !name.is_empty()).collect(),
            shown: match row.cell(self.name) {
                "" => identifier.into(),
                name => format!("{name} ({id})"),
            },
            maximum,
            status: MoodleStatus::read(row.cell(self.status)),
            held: PlatformGrade::read(row.cell(Some(self.grade))),
        })
    }
}
