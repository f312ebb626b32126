//! `grader handin`.

use super::{Context, Ending, print, say};
use crate::marking::Marker;
use crate::report::terminal::page::{NOTICE, Page, paint};
use crate::report::terminal::{self, mark};
use crate::student::handin::{self, Packed, Risk, Standing};
use crate::support::files;
use crate::support::words::count;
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
    let zip = files::relative(&path, &here);
    say(format!("Packed {packed} into {zip}"))?;
    if let Some(copy) = earlier {
        let copy = files::relative(&copy, &here);
        say(format!("The earlier zip is now {copy}"))?;
    }
    say("\nRead back and checked, it earns:")?;
    let standings = handin::standings(&Marker::new(&course, None)?, &code)?;
    print(&render(&standings))?;
    Ok(Ending::Success)
}

fn render(standings: &[Standing]) -> String {
    let mut page = Page::new(terminal::width());
    let widths = standings.iter().map(|one| one.step.to_string().len());
    let widest = widths.max().unwrap_or(0);
    for Standing { step, packed, .. } in standings {
        let (mark, score, most) = (mark(packed.status), packed.score, packed.max_score);
        page.line(&format!("{mark} {step:widest$}  {score} of {most}"));
    }
    page.gap();
    let score: u32 = standings.iter().map(|one| one.packed.score).sum();
    let most: u32 = standings.iter().map(|one| one.packed.max_score).sum();
    let points = count(most as usize, "point");
    page.heading(&format!("Visible score: {score} of {points}."));
    page.heading("Hidden cases, where the course has them, are run at marking.");
    for warning in standings.iter().filter_map(warning) {
        page.gap();
        page.labelled(&paint(NOTICE, "Warning:"), &warning);
    }
    page.gap();
    page.heading("Nothing has been sent: hand the zip in as your instructor asks.");
    page.finish()
}

fn warning(Standing { step, packed, risk }: &Standing) -> Option<String> {
    Some(match (*risk)? {
        Risk::NoCode => {
            let folder = step.exercise_folder();
            format!("{folder}/src holds no code, so none was packed.")
        }
        Risk::FolderEarnsMore { score } => format!(
            "{step} earns {} in your folder, but {} from the zip. Only .rs files under \
             src/ are handed in: move what your code needs into them, and hand in again.",
            count(score as usize, "point"),
            packed.score
        ),
        Risk::ReadsOutside => format!(
            "{step} takes in a file or an environment variable from outside its folder, which \
             will not be there at marking."
        ),
    })
}
