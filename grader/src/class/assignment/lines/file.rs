//! A file of marks and adjustments, as it is found, read and written.

use super::{LineContent, LineId, LineSubject, MarkLine, TOTAL};
use crate::class::assignment::AssignmentId;
use crate::class::assignment::people::directory::Directory;
use crate::class::results::CodeVersion;
use crate::class::results::effect::Effect;
use crate::class::results::marks::CodeRange;
use crate::class::sheets::roster::NAME_TITLES;
use crate::class::sheets::safe_csv::{guarded, unguarded};
use crate::class::sheets::{Sheet, SheetRow, SheetTable};
use crate::course::Course;
use crate::course::rust::sources::LIB;
use crate::support::{files, words};
use anyhow::{Context, Error, Result, bail, ensure};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// There is room for a thousand students, with a hundred comments each.
pub const MAX_FILE_BYTES: u64 = 16 * 1024 * 1024;
const MAX_FILES: usize = 10_000;
const MAX_ERRORS_SHOWN: usize = 20;

const REQUIRED: [&[&str]; 4] = [
    &NAME_TITLES,
    &["exercise"],
    &["points", "points or excused", "mark", "score"],
    &["reason"],
];
/// The columns of a file of lines. The last three count only beside a `line id`, as staff may have such columns of their own.
pub const TITLES: [&str; 15] = [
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
    "tutor",
    "seen lines",
    "assignment",
];

/// A file that the staff give.
#[derive(Clone)]
pub struct LineFile {
    pub sheet: Sheet,
    /// Its path without links, by which it is known when it is given again.
    pub real_path: String,
    pub modified: SystemTime,
    /// Whether it is the folder's own list of all lines, which someone has edited.
    pub is_own_list: bool,
}

/// A line, and where it stands in its file.
#[derive(Clone)]
pub struct WrittenLine {
    pub line: MarkLine,
    pub number: usize,
    /// Whether it came without an id, and so is known by what it says.
    pub is_typed: bool,
    /// The assignment for which the page or the grader wrote it.
    pub assignment: Option<AssignmentId>,
}

pub struct LineReader<'a> {
    course: &'a Course,
    directory: &'a Directory,
    /// Looking a word up asks the disk whether it is a path.
    subjects: HashMap<String, Vec<LineSubject>>,
    pub errors: LineErrors,
}

/// The first few things that are wrong with some files, to be shown together.
#[derive(Default)]
pub struct LineErrors(Vec<Error>);

impl LineFile {
    pub fn read(path: &Path) -> Result<Self> {
        let sheet = Sheet::read_up_to(path, MAX_FILE_BYTES)?;
        Ok(Self {
            sheet,
            real_path: files::resolved(path)?.display().to_string(),
            modified: path.metadata()?.modified()?,
            is_own_list: false,
        })
    }

    /// A folder stands for the CSV files in it, at any depth. Its other files get a notice.
    pub fn read_all(paths: &[PathBuf], notices: &mut Vec<String>) -> Result<Vec<Self>> {
        let is_csv = |path: &PathBuf| {
            (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
        };
        let mut found = Vec::new();
        for path in paths {
            if !path.is_dir() {
                found.push(path.clone());
                continue;
            }
            let (tables, others): (Vec<_>, Vec<_>) =
                files::walk(path, MAX_FILES)?.into_iter().partition(is_csv);
            ensure!(
                !tables.is_empty(),
                "{} holds no .csv file; put the adjustments there",
                path.display()
            );
            found.extend(tables);
            notices.extend(words::listing(
                "Not read, as marks are .csv files; save any that holds some as \"CSV UTF-8\":",
                others.iter().map(|path| path.display()),
            ));
        }
        found.iter().map(|path| Self::read(path)).collect()
    }

    pub fn place(&self, written: &WrittenLine) -> String {
        format!("{}, line {}", self.sheet.path.display(), written.number)
    }
}

impl LineErrors {
    pub fn add(&mut self, error: Error) {
        if !self.is_full() {
            self.0.push(error);
        }
    }

    /// Each error's cure takes a search, so there is no looking for more than are shown.
    pub fn is_full(&self) -> bool {
        self.0.len() >= MAX_ERRORS_SHOWN
    }

    pub fn check(self) -> Result<()> {
        let texts = self.0.iter().map(|error| format!("{error:#}"));
        ensure!(self.0.is_empty(), words::join(texts, "\n"));
        Ok(())
    }
}

impl<'a> LineReader<'a> {
    pub fn new(course: &'a Course, directory: &'a Directory) -> Self {
        Self {
            course,
            directory,
            subjects: HashMap::new(),
            errors: LineErrors::default(),
        }
    }

    /// A row about several exercises gives a line for each, and a bad row gives an error.
    pub fn read(&mut self, sheet: &Sheet) -> Result<Vec<WrittenLine>> {
        let is_header = |row: &SheetRow| REQUIRED.iter().all(|titles| row.column(titles).is_some());
        let SheetTable { header, rows } = sheet.table(is_header)?.with_context(|| {
            let path = sheet.path.display();
            format!(
                "{path} lacks its titles; start it with the line student,exercise,points,reason"
            )
        })?;
        let columns = std::array::from_fn(|at| {
            header.column(REQUIRED.get(at).copied().unwrap_or(&TITLES[at..=at]))
        });
        let mut all = Vec::new();
        let mut repeats = HashMap::new();
        for row in &rows {
            if self.errors.is_full() {
                break;
            }
            let lines = sheet.check_width(&header, row).and_then(|()| {
                (self.lines(row, columns, &mut repeats)).with_context(|| sheet.place(row))
            });
            match lines {
                Ok(lines) => all.extend(lines),
                Err(error) => self.errors.add(error),
            }
        }
        Ok(all)
    }

    fn lines(
        &mut self,
        row: &SheetRow,
        columns: [Option<usize>; TITLES.len()],
        repeats: &mut HashMap<LineContent, usize>,
    ) -> Result<Vec<WrittenLine>> {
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
            tutor,
            seen,
            assignment,
        ] = columns.map(|column| row.cell(column));
        let remark = text(remark);
        let place = place(text(file), first, last)?;
        let defines_remark = student.is_empty() && remark.is_some();
        let effect = match points {
            "" if remark.is_some() && !defines_remark => Effect::Marked,
            "" if place.is_some() => Effect::Comment,
            _ => Effect::parse(points)?,
        };
        let student = match defines_remark {
            true => None,
            // The page knew this student, who may have left since.
            false if !id.is_empty() && !assignment.is_empty() => Some(unguarded(student)),
            false if effect == Effect::Withdrawn => Some(unguarded(student)),
            false => Some(self.directory.only(&unguarded(student))?.to_owned()),
        };
        let code = text(code).map(CodeVersion);
        let from_page = |cell| if id.is_empty() { "" } else { cell };
        let subjects = self.subjects(exercises)?;
        let written = |subject: &LineSubject| {
            let content = LineContent {
                student: student.clone(),
                subject: subject.clone(),
                group: text(group),
                remark: remark.clone(),
                effect,
                reason: unguarded(reason),
                place: place.clone(),
            };
            let line_id = match (id, subjects.len()) {
                ("", _) => {
                    let repeat = repeats.entry(content.clone()).or_default();
                    *repeat += 1;
                    LineId::of_typed(&content, code.as_ref(), *repeat)
                }
                (_, 1) => LineId(id.into()),
                _ => LineId(format!("{id}e{subject}")),
            };
            WrittenLine {
                line: MarkLine {
                    id: line_id,
                    replaces: ids(replaces),
                    content,
                    code: code.clone(),
                    tutor: text(from_page(tutor)),
                    seen: ids(from_page(seen)),
                },
                number: row.line,
                is_typed: id.is_empty() && replaces.is_empty(),
                assignment: text(from_page(assignment)).map(AssignmentId),
            }
        };
        Ok(subjects.iter().map(written).collect())
    }

    fn subjects(&mut self, cell: &str) -> Result<Vec<LineSubject>> {
        if let Some(known) = self.subjects.get(cell) {
            return Ok(known.clone());
        }
        let word = without_fraction(cell).to_owned();
        let subjects = match self.course.select(std::slice::from_ref(&word)) {
            Ok(ids) => Vec::from_iter(
                ids.iter()
                    .map(|id| LineSubject::Exercise(id.digits().into())),
            ),
            Err(_) if word.eq_ignore_ascii_case(TOTAL) => vec![LineSubject::Total],
            Err(_) if could_be_date(&word) => bail!(
                "`{word}` names no exercises, and may be a range that a spreadsheet took for a \
                 date; write the range with two dots, as in 01..03"
            ),
            Err(error) => return Err(error),
        };
        self.subjects.insert(cell.into(), subjects.clone());
        Ok(subjects)
    }
}

fn text(cell: &str) -> Option<String> {
    Some(unguarded(cell)).filter(|text| !text.is_empty())
}

fn ids(cell: &str) -> Vec<LineId> {
    let ids = cell.split_whitespace();
    ids.map(|id| LineId(id.into())).collect()
}

/// Says whether it is like `03-Jan`, `01. Mrz` or `1/3/2027`.
fn could_be_date(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
        && (word.matches(['-', '/', '.']).count() >= 2 && !word.contains("..")
            || word.contains(['-', '.']) && word.contains(char::is_alphabetic))
}

fn place(file: Option<String>, first: &str, last: &str) -> Result<Option<CodeRange>> {
    if first.is_empty() && last.is_empty() && file.is_none() {
        return Ok(None);
    }
    let number = |cell: &str| {
        let number = without_fraction(cell).parse().ok();
        (number.filter(|&number: &u32| number > 0))
            .with_context(|| format!("`{cell}` is no line of the code; write one number, from 1"))
    };
    let first_line = number(first)?;
    let last_line = match last {
        "" => first_line,
        last => number(last)?,
    };
    ensure!(
        first_line <= last_line,
        "the last line, {last_line}, lies before the first"
    );
    Ok(Some(CodeRange {
        file: file.map_or(LIB.into(), |file| file.replace('\\', "/")),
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

/// Writes a file that reads back as these lines.
pub fn to_csv<'l>(
    lines: impl IntoIterator<Item = &'l MarkLine>,
    assignment: &AssignmentId,
) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(TITLES)?;
    let text = |text: Option<&String>| text.map(|text| guarded(text)).unwrap_or_default();
    let number = |number: Option<u32>| words::join(number, "");
    for line in lines {
        let content = &line.content;
        let place = content.place.as_ref();
        table.write_record([
            text(content.student.as_ref()),
            content.subject.to_string(),
            content.effect.to_string(),
            guarded(&content.reason),
            text(content.group.as_ref()),
            text(content.remark.as_ref()),
            text(place.map(|place| &place.file)),
            number(place.map(|place| place.first_line)),
            number(place.map(|place| place.last_line)),
            text(line.code.as_ref().map(|code| &code.0)),
            line.id.to_string(),
            words::join(&line.replaces, " "),
            text(line.tutor.as_ref()),
            words::join(&line.seen, " "),
            assignment.to_string(),
        ])?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}
