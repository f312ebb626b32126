//! `grader handin`.

use super::{Context, Ending, print};
use crate::marking::Marker;
use crate::report::terminal::page::{NOTICE, Page, pad, paint};
use crate::report::terminal::{self, mark};
use crate::student::handin::{self, Packed};
use crate::support::words::count;
use crate::support::{files, parallel};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader handin\n  grader handin --output week3.zip")]
pub struct Args {
    /// The zip to write [default: handin.zip, in the course's folder]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let path = (args.output.clone()).unwrap_or_else(|| course.root.join("handin.zip"));
    let here = std::env::current_dir()?;
    let Packed { code, earlier } = handin::pack(&course, &path)?;
    // Said at once: the zip is good even if this computer cannot grade it.
    let packed = count(code.values().map(|code| code.0.len()).sum(), "source file");
    super::say(format!(
        "Packed {packed} into {}",
        files::relative(&path, &here)
    ))?;
    if let Some(copy) = earlier {
        super::say(format!(
            "The earlier zip is now {}",
            files::relative(&copy, &here)
        ))?;
    }
    super::say("\nRead back and checked, it earns:")?;

    let marker = Marker::new(&course, None)?;
    let exercises = marker.load(&course.steps)?;
    let standings = parallel::map(&exercises, |one| handin::standing(&marker, one, &code));
    let widest = course.steps.iter().map(|step| step.to_string().len()).max();
    let (mut page, mut warnings) = (Page::new(terminal::width()), Vec::new());
    let (mut score, mut max_score) = (0, 0);
    for (step, standing) in course.steps.iter().zip(standings) {
        let (standing, name) = (standing?, pad(&step.to_string(), widest.unwrap_or(0)));
        let (earned, most) = (standing.packed.score, standing.packed.max_score);
        let mark = mark(standing.packed.status);
        page.line(&format!("{mark} {name}  {earned} of {most}"));
        (score, max_score) = (score + earned, max_score + most);
        if code[step].0.is_empty() {
            let folder = step.exercise_folder();
            warnings.push(format!("{folder}/src holds no code, so none was packed."));
        } else if earned < standing.in_folder {
            warnings.push(format!(
                "{step} earns {} in your folder, but {earned} from the zip. Only .rs files under \
                 src/ are handed in: move what your code needs into them, and hand in again.",
                count(standing.in_folder as usize, "point")
            ));
        } else if standing.reads_outside {
            warnings.push(format!(
                "{step} takes in a file or an environment variable from outside its folder, which \
                 will not be there at marking."
            ));
        }
    }
    page.gap();
    let points = count(max_score as usize, "point");
    page.heading(&format!("Visible score: {score} of {points}."));
    page.heading("Hidden cases, where the course has them, are run at marking.");
    for warning in warnings {
        page.gap();
        page.labelled(&paint(NOTICE, "Warning:"), &warning);
    }
    page.gap();
    page.heading("Nothing has been sent: hand the zip in as your instructor asks.");
    print(&page.finish())?;
    Ok(Ending::Success)
}
