//! What `grade` and `merge` write for other programs.

use crate::class::gradebooks::canvas::{self, Assignment};
use crate::class::gradebooks::gradebook::Gradebook;
use crate::class::gradebooks::moodle::{self, Worksheet};
use crate::class::gradebooks::outcome::Outcome;
use crate::class::intake::Entry;
use crate::class::output::{Output, history};
use crate::class::sheets::Sheet;
use crate::class::sheets::stored::{ROSTER_FILE, StaffSheets};
use crate::class::similarity;
use crate::commands::{Context, say};
use crate::course::Course;
use crate::support::points::Points;
use crate::support::words::{count, shorten};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Of the students that one concern names.
const MAX_NAMES_CHARS: usize = 600;

#[derive(clap::Args)]
pub struct Flags {
    /// Write canvas.csv, to import into this column of Canvas's gradebook, such as "Lab 7 (8812)"
    #[arg(long, value_name = "TITLE")]
    canvas: Option<Assignment>,
    /// What that assignment is worth in Canvas [default: what the gradebook export given as --roster says]
    #[arg(long, value_name = "POINTS", requires = "canvas", value_parser = canvas::parse_points)]
    canvas_points: Option<Points>,
    /// Write moodle.csv: a copy of this grading worksheet, filled in
    #[arg(long, value_name = "FILE")]
    moodle: Option<PathBuf>,
    /// The title of the worksheet's column for grades, if it is not found without
    #[arg(
        long,
        value_name = "TITLE",
        default_value = moodle::GRADE_TITLE,
        requires = "moodle"
    )]
    moodle_column: String,
    /// Lay the code out for a similarity tool, with the stubs as base code
    #[arg(long)]
    similarity: bool,
}

pub struct Exports {
    canvas: Option<Assignment>,
    canvas_points: Option<Points>,
    moodle: Option<Worksheet>,
    /// The course whose stubs are the base code.
    similarity: Option<Course>,
}

impl Flags {
    /// Before the grading, so that a wrong file is refused at once.
    pub fn read(&self, context: &Context) -> Result<Exports> {
        let worksheet = |path| Worksheet::read(&Sheet::read(path)?, &self.moodle_column);
        Ok(Exports {
            canvas: self.canvas.clone(),
            canvas_points: self.canvas_points,
            moodle: self.moodle.as_deref().map(worksheet).transpose()?,
            similarity: self.similarity.then(|| context.course()).transpose()?,
        })
    }
}

impl Exports {
    /// By the newest Moodle worksheet at hand, so that a run without one forgets nothing.
    pub fn mark_late(&self, entries: &mut [Entry], roster: Option<&Path>, out: &Path) {
        let mut mark = |worksheet: &Worksheet| {
            for entry in &mut *entries {
                entry.late |= worksheet.is_late(&entry.student, entry.platform_id.as_deref());
            }
        };
        if let Some(worksheet) = &self.moodle {
            return mark(worksheet);
        }
        let kept = [moodle::FILE, ROSTER_FILE].map(|name| out.join(name));
        let mut paths = roster.into_iter().chain(kept.iter().map(PathBuf::as_path));
        // These need not be worksheets.
        let read =
            |path: &Path| Worksheet::read(&Sheet::read(path).ok()?, moodle::GRADE_TITLE).ok();
        if let Some(worksheet) = paths.find_map(read) {
            mark(&worksheet);
        }
    }

    pub fn write(&self, output: &Output) -> Result<()> {
        if let Some(course) = &self.similarity {
            let files = count(similarity::lay_out(output, course)?, "file");
            let folder = output.root.join(similarity::FOLDER);
            say(format!(
                "For a similarity tool, {files}: {}",
                folder.display()
            ))?;
        }
        let for_canvas = |assignment| {
            let roster = StaffSheets::read_but(&output.root, None, true)?.roster;
            let column = canvas::Column::find(roster.as_ref(), assignment, self.canvas_points)?;
            column.fill(&Outcome::all(output)?)
        };
        let canvas = self.canvas.as_ref().map(for_canvas);
        save(output, "Canvas", canvas::FILE, canvas.transpose()?)?;
        let for_moodle = |worksheet: &Worksheet| worksheet.fill(&Outcome::all(output)?);
        let moodle = self.moodle.as_ref().map(for_moodle);
        save(output, "Moodle", moodle::FILE, moodle.transpose()?)
    }
}

fn save(output: &Output, platform: &str, name: &str, book: Option<Gradebook>) -> Result<()> {
    let path = output.root.join(name);
    let Some(book) = book else {
        if path.exists() {
            let (path, flag) = (path.display(), platform.to_lowercase());
            say(format!(
                "{path} is from an earlier run; --{flag} writes it anew."
            ))?;
        }
        return Ok(());
    };
    history::replace(&output.root, &path, &book.csv)?;
    let grades = count(book.grades, "grade");
    say(format!("For {platform}, {grades}: {}", path.display()))?;
    for line in book.advice {
        say(format!("  {line}").replace('\n', " "))?;
    }
    for (concern, students) in book.concerns {
        let students = shorten(&students.join(", "), MAX_NAMES_CHARS);
        say(format!("  {concern}: {students}").replace('\n', " "))?;
    }
    Ok(())
}
