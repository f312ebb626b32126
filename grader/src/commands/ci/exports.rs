//! What `grade` and `merge` write for other programs.

use crate::class::gradebooks::canvas::{self, Assignment};
use crate::class::gradebooks::canvas_scale::{self, Scale};
use crate::class::gradebooks::gradebook::Gradebook;
use crate::class::gradebooks::moodle::{self, Worksheet};
use crate::class::intake::Entry;
use crate::class::output::{Output, history};
use crate::class::sheets::stored::ROSTER_FILE;
use crate::class::similarity;
use crate::commands::{Context, say};
use crate::course::Course;
use crate::support::points::Points;
use crate::support::words::{count, shorten};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Of the students that one remark names.
const MAX_NAMES_CHARS: usize = 600;

#[derive(clap::Args)]
pub struct Flags {
    /// Write canvas.csv, to import into this column of Canvas's gradebook, such as "Lab 7 (8812)"
    #[arg(long, value_name = "TITLE")]
    canvas: Option<Assignment>,
    /// What that assignment is worth in Canvas [default: what the gradebook export given as --roster says]
    #[arg(long, value_name = "POINTS", requires = "canvas", value_parser = canvas_scale::parse)]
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
        let worksheet = |path| Worksheet::read(path, &self.moodle_column);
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
        if let Some(worksheet) = &self.moodle {
            return worksheet.mark_late(entries);
        }
        let kept = [moodle::FILE, ROSTER_FILE].map(|name| out.join(name));
        let mut paths = roster.into_iter().chain(kept.iter().map(PathBuf::as_path));
        // These need not be worksheets.
        let read = |path: &Path| Worksheet::read(path, moodle::GRADE_TITLE).ok();
        if let Some(worksheet) = paths.find_map(read) {
            worksheet.mark_late(entries);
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
        let canvas = self.canvas.as_ref().map(|it| self.for_canvas(output, it));
        save(output, "Canvas", canvas::FILE, canvas.transpose()?)?;
        let filled =
            |worksheet: &Worksheet| anyhow::Ok((worksheet.fill(output)?, worksheet.advice()));
        let moodle = self.moodle.as_ref().map(filled);
        save(output, "Moodle", moodle::FILE, moodle.transpose()?)
    }

    fn for_canvas(&self, output: &Output, assignment: &Assignment) -> Result<Advised> {
        let scale = match self.canvas_points {
            Some(points) => Scale::given(points),
            None => canvas::scale(output, assignment)?,
        };
        let book = canvas::gradebook(output, assignment, scale.points)?;
        Ok((book, vec![scale.basis]))
    }
}

/// With what the staff should know before they import it.
type Advised = (Gradebook, Vec<String>);

fn save(output: &Output, platform: &str, name: &str, book: Option<Advised>) -> Result<()> {
    let path = output.root.join(name);
    let Some((book, advice)) = book else {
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
    for line in advice {
        say(format!("  {line}").replace('\n', " "))?;
    }
    for remark in book.remarks {
        let students = shorten(&remark.students.join(", "), MAX_NAMES_CHARS);
        say(format!("  {}: {students}", remark.what).replace('\n', " "))?;
    }
    Ok(())
}
