//! `grader handin`.

use super::warnings;
use crate::checking::Checker;
use crate::commands::{Context, Ending, print, say};
use crate::course::misplaced::Misplaced;
use crate::report::terminal::page::Page;
use crate::report::terminal::{self, mark};
use crate::student::handin::sandbox_trial::{self, SandboxRisks};
use crate::student::handin::scores::{self, ExpectedScore};
use crate::student::handin::{self, PackedZip};
use crate::student::misplaced;
use crate::support::files;
use crate::support::words::{count, listing};
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader handin\n  grader handin --output week3.zip")]
pub struct HandinArgs {
    /// The zip to write [default: handin.zip, in the course's folder]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(context: &Context, args: &HandinArgs) -> Result<Ending> {
    let course = context.course()?;
    let default_path = course.root.join("handin.zip");
    let path = args.output.as_ref().unwrap_or(&default_path);
    let here = std::env::current_dir()?;
    let misplaced = misplaced::find(&course);
    let zip = handin::pack(&course, path, &misplaced)?;
    // This is said at once, as the zip is good even if this computer cannot check it.
    tell_what_was_packed(&zip, path, &here)?;

    say("\nRead back and checked, it earns:")?;
    let checker = Checker::new(&course, None)?;
    let scores = scores::expected(&checker, &zip.code)?;
    let risks = sandbox_trial::run(&checker, &zip.code, &scores);
    print(&render(&scores, &misplaced, &risks))?;
    Ok(Ending::Success)
}

fn tell_what_was_packed(zip: &PackedZip, path: &Path, here: &Path) -> Result<()> {
    let packed = count(zip.file_count, "source file");
    say(format!(
        "Packed {packed} into {}",
        files::relative(path, here)
    ))?;
    if let Some(copy) = &zip.earlier_zip {
        let copy = files::relative(copy, here);
        say(format!("The earlier zip is now {copy}"))?;
    }
    let listings = [
        listing(
            "\nAlso packed, though your copy has no cases for it:",
            &zip.other_work.former_exercises,
        ),
        listing(
            "\nNot packed, as grading does not use it. If it must count, tell your instructor:",
            &zip.other_work.left_out,
        ),
    ];
    listings.into_iter().flatten().try_for_each(say)
}

fn render(scores: &[ExpectedScore], misplaced: &[Misplaced], risks: &SandboxRisks) -> String {
    let mut page = Page::new(terminal::width());
    draw_scores(&mut page, scores);
    page.heading("Hidden cases, where the course has them, are run at grading.");
    for score in scores {
        warnings::packing(&mut page, score);
    }
    warnings::misplaced(&mut page, misplaced);
    warnings::sandbox(&mut page, risks);
    page.gap();
    page.heading("Nothing has been sent: hand the zip in as your instructor asks.");
    page.finish()
}

fn draw_scores(page: &mut Page, scores: &[ExpectedScore]) {
    let widths = scores.iter().map(|score| score.exercise.to_string().len());
    let widest = widths.max().unwrap_or(0);
    for ExpectedScore {
        exercise, packed, ..
    } in scores
    {
        page.line(&format!(
            "{} {exercise:widest$}  {} of {}",
            mark(packed.status),
            packed.score,
            packed.max_score
        ));
    }
    let earned: u32 = scores.iter().map(|score| score.packed.score).sum();
    let possible: u32 = scores.iter().map(|score| score.packed.max_score).sum();
    let points = count(possible as usize, "point");
    page.gap();
    page.heading(&format!("Visible score: {earned} of {points}."));
}
