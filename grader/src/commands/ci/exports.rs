//! What `grade` and `merge` write for other programs.

use crate::class::gradebooks::canvas::{self, Assignment};
use crate::class::gradebooks::gradebook::Gradebook;
use crate::class::gradebooks::moodle::{self, Worksheet};
use crate::class::output::{Output, history};
use crate::class::similarity;
use crate::commands::{Context, say};
use crate::course::Course;
use crate::support::words::{count, shorten};
use anyhow::Result;
use std::path::PathBuf;

/// Of the students that one remark names.
const MAX_NAMES_CHARS: usize = 600;

#[derive(clap::Args)]
pub struct Flags {
    /// Write canvas.csv, to import into this column of Canvas's gradebook, such as "Lab 7 (8812)"
    #[arg(long, value_name = "TITLE")]
    canvas: Option<Assignment>,
    /// Write moodle.csv: a copy of this grading worksheet, filled in
    #[arg(long, value_name = "FILE")]
    moodle: Option<PathBuf>,
    /// The title of the worksheet's column for grades, in the site's language
    #[arg(
        long,
        value_name = "TITLE",
        default_value = "Grade",
        requires = "moodle"
    )]
    moodle_column: String,
    /// Lay the code out for a similarity tool, with the stubs as base code
    #[arg(long)]
    similarity: bool,
}

pub struct Exports {
    canvas: Option<Assignment>,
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
            moodle: self.moodle.as_deref().map(worksheet).transpose()?,
            similarity: self.similarity.then(|| context.course()).transpose()?,
        })
    }
}

impl Exports {
    pub fn write(&self, output: &Output) -> Result<()> {
        if let Some(course) = &self.similarity {
            let files = count(similarity::lay_out(output, course)?, "file");
            let folder = output.root.join(similarity::FOLDER);
            say(format!(
                "For a similarity tool, {files}: {}",
                folder.display()
            ))?;
        }
        let canvas = self
            .canvas
            .as_ref()
            .map(|assignment| canvas::gradebook(output, assignment));
        save(output, "Canvas", canvas::FILE, canvas.transpose()?)?;
        let moodle = self.moodle.as_ref().map(|worksheet| worksheet.fill(output));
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
    for remark in book.remarks {
        let students = shorten(&remark.students.join(", "), MAX_NAMES_CHARS);
        say(format!("  {}: {students}", remark.what).replace('\n', " "))?;
    }
    Ok(())
}
