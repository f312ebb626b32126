//! `grader handin`.

use super::warnings;
use crate::checking::Checker;
use crate::commands::{Context, Ending, print, say};
use crate::course::misplaced::Misplaced;
use crate::report::terminal::page::Page;
use crate::report::terminal::{self, mark};
use crate::student::handin::{self, ExpectedScore, Packed, Risk};
use crate::student::misplaced;
use crate::student::other_work::OtherWork;
use crate::student::sandbox_trial::{self, SandboxRisks};
use crate::support::files;
use crate::support::words::{count, listing};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader handin\n  grader handin --output week3.zip")]
pub struct HandinArgs {
    /// The zip to write [default: handin.zip, in the course's folder]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(context: &Context, args: &HandinArgs) -> Result<Ending> {
    let course = context.course()?;
    let path = (args.output.clone()).unwrap_or_else(|| course.root.join("handin.zip"));
    let here = std::env::current_dir()?;
    let misplaced = misplaced::find(&course);
    let (
        Packed {
            code,
            earlier,
            other_work,
        },
        packed,
    ) = handin::pack(&course, &path, &misplaced)?;
    // Said at once: the zip is good even if this computer cannot grade it.
    let packed = count(packed, "source file");
    let zip = files::relative(&path, &here);
    say(format!("Packed {packed} into {zip}"))?;
    if let Some(copy) = earlier {
        let copy = files::relative(&copy, &here);
        say(format!("The earlier zip is now {copy}"))?;
    }
    let OtherWork {
        former_exercises,
        left_out,
    } = other_work;
    let notes = [
        listing(
            "\nAlso packed, though your copy has no cases for it:",
            former_exercises,
        ),
        listing(
            "\nNot packed, as grading does not use it. If it must count, tell your instructor:",
            left_out,
        ),
    ];
    notes.into_iter().flatten().try_for_each(say)?;
    say("\nRead back and checked, it earns:")?;
    let checker = Checker::new(&course, None)?;
    let expected_scores = handin::expected_scores(&checker, &code)?;
    let risks = sandbox_trial::run(&checker, &code, &expected_scores);
    print(&render(&expected_scores, &misplaced, &risks))?;
    Ok(Ending::Success)
}

fn render(
    expected_scores: &[ExpectedScore],
    misplaced: &[Misplaced],
    risks: &SandboxRisks,
) -> String {
    let mut page = Page::new(terminal::width());
    let widths = expected_scores.iter().map(|one| one.step.to_string().len());
    let widest = widths.max().unwrap_or(0);
    for ExpectedScore {
        step: id, packed, ..
    } in expected_scores
    {
        let (mark, score, most) = (mark(packed.status), packed.score, packed.max_score);
        page.line(&format!("{mark} {id:widest$}  {score} of {most}"));
    }
    page.gap();
    let score: u32 = expected_scores.iter().map(|one| one.packed.score).sum();
    let most: u32 = expected_scores.iter().map(|one| one.packed.max_score).sum();
    let points = count(most as usize, "point");
    page.heading(&format!("Visible score: {score} of {points}."));
    page.heading("Hidden cases, where the course has them, are run at grading.");
    for warning in expected_scores.iter().filter_map(warning) {
        warnings::warn(&mut page, &warning);
    }
    warnings::misplaced(&mut page, misplaced);
    warnings::sandbox(&mut page, risks);
    page.gap();
    page.heading("Nothing has been sent: hand the zip in as your instructor asks.");
    page.finish()
}

fn warning(
    ExpectedScore {
        step: id,
        packed,
        risk,
    }: &ExpectedScore,
) -> Option<String> {
    Some(match (*risk)? {
        Risk::NoCode => {
            let folder = id.exercise_folder();
            format!("{folder}/src holds no code, so none was packed.")
        }
        Risk::FolderEarnsMore { score } => format!(
            "{id} earns {} in your folder, but {} from the zip. The zip has the .rs files \
             under src/, and the files that they name plainly, as in include_str!(\"data.txt\"). \
             Name what your code needs in that way, and hand in again.",
            count(score as usize, "point"),
            packed.score
        ),
        Risk::ReadsOutside => format!(
            "{id} takes in a file or an environment variable from outside its folder, which \
             will not be there at grading."
        ),
    })
}
