//! What `grade` and `merge` write for other programs.

use crate::class::assignment::{CanvasRequest, RememberedOptions};
use crate::class::gradebooks::canvas::{self, ColumnTitle};
use crate::class::gradebooks::final_grade::FinalGrade;
use crate::class::gradebooks::gradebook::Gradebook;
use crate::class::gradebooks::moodle::{self, Worksheet};
use crate::class::output::{OutputFolder, history};
use crate::class::sheets::Sheet;
use crate::class::similarity;
use crate::commands::{Context, say};
use crate::course::Course;
use crate::support::points::Points;
use crate::support::words::{count, shorten};
use anyhow::Result;
use std::path::PathBuf;

/// The names under one concern are cut to this length.
const MAX_NAMES_CHARS: usize = 600;

#[derive(clap::Args)]
pub struct ExportFlags {
    /// Write canvas.csv, to import into this column of Canvas's gradebook, such as "Lab 7 (8812)"
    #[arg(long, value_name = "TITLE")]
    canvas: Option<ColumnTitle>,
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
    /// These two are for the assignment to remember.
    pub options: RememberedOptions,
    pub worksheet: Option<Sheet>,
    /// The course whose stubs are the base code.
    similarity: Option<Course>,
}

impl ExportFlags {
    /// This comes before the grading, so that a wrong file is refused at once.
    pub fn read(&self, context: &Context) -> Result<Exports> {
        let worksheet = self.moodle.as_deref().map(Sheet::read).transpose()?;
        if let Some(sheet) = &worksheet {
            Worksheet::read(sheet, &self.moodle_column)?;
        }
        let column = |title: &ColumnTitle| CanvasRequest {
            title: title.as_str().into(),
            points: self.canvas_points,
        };
        Ok(Exports {
            options: RememberedOptions {
                canvas: self.canvas.as_ref().map(column),
                moodle_column: worksheet.is_some().then(|| self.moodle_column.clone()),
                ..RememberedOptions::default()
            },
            worksheet,
            similarity: self.similarity.then(|| context.course()).transpose()?,
        })
    }
}

impl Exports {
    pub fn write(&self, output: &OutputFolder) -> Result<()> {
        if let Some(course) = &self.similarity {
            let files = count(similarity::lay_out(output, course)?, "file");
            let folder = output.root.join(similarity::FOLDER);
            say(format!(
                "For a similarity tool, {files}: {}",
                folder.display()
            ))?;
        }
        let canvas = output.assignment.canvas_column()?;
        let canvas = canvas.map(|column| column.fill(&final_grades(output)?));
        save(output, "Canvas", canvas::FILE, canvas.transpose()?)?;
        let moodle = output.assignment.moodle_worksheet()?;
        let moodle = moodle.map(|worksheet| worksheet.fill(&final_grades(output)?));
        save(output, "Moodle", moodle::FILE, moodle.transpose()?)
    }
}

fn final_grades(output: &OutputFolder) -> Result<Vec<FinalGrade>> {
    let results = output.read_results();
    results.map(|result| Ok(FinalGrade::of(&result?))).collect()
}

fn save(output: &OutputFolder, platform: &str, name: &str, book: Option<Gradebook>) -> Result<()> {
    let path = output.root.join(name);
    let Some(book) = book else {
        if path.exists() {
            let path = path.display();
            let flag = platform.to_lowercase();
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
