//! What `check` and `handin` say about code that may earn less than its student expects.

use crate::course::ExerciseId;
use crate::course::misplaced::Misplaced;
use crate::report::terminal::page::Page;
use crate::report::terminal::{Layout, failure};
use crate::student::handin::cautions::{Caution, RiskyAct};
use crate::student::handin::sandbox_trial::{SandboxLoss, SandboxRisks};
use crate::student::handin::scores::{ExpectedScore, PackingRisk};
use crate::student::misplaced;
use crate::support::words::{count, shorten};

const MAX_MISPLACED: usize = 5;
const MAX_PATH_CHARS: usize = 100;

/// Warns of work in files that are not built. Work that would earn nothing comes first.
pub fn misplaced(page: &mut Page, misplaced: &[Misplaced]) {
    let mut misplaced = Vec::from_iter(misplaced);
    misplaced.sort_by_key(|file| file.is_beside_work);
    for file in misplaced.iter().take(MAX_MISPLACED) {
        warn(page, &misplaced::warning(file).to_string());
    }
    if misplaced.len() > MAX_MISPLACED {
        let more = count(misplaced.len() - MAX_MISPLACED, "more warning");
        page.gap();
        page.paragraph(&format!("Mend these to see {more} of this kind."));
    }
}

/// Warns if the zip lacks something that an exercise needs.
pub fn packing(page: &mut Page, expected: &ExpectedScore) {
    let id = &expected.exercise;
    let warning = match expected.risk {
        None => return,
        Some(PackingRisk::NoCode) => {
            let folder = id.exercise_folder();
            format!("{folder}/src holds no code, so none was packed.")
        }
        Some(PackingRisk::FolderEarnsMore { score }) => format!(
            "{id} earns {} in your folder, but {} from the zip. The zip has the .rs files \
             under src/, and the files that they name plainly, as in include_str!(\"data.txt\"). \
             Name what your code needs in that way, and hand in again.",
            count(score as usize, "point"),
            expected.packed.score
        ),
        Some(PackingRisk::ReadsOutside) => format!(
            "{id} takes in a file or an environment variable from outside its folder, which \
             will not be there at grading."
        ),
    };
    warn(page, &warning);
}

/// Warns of what the sandbox at grading refuses, or may refuse.
pub fn sandbox(page: &mut Page, risks: &SandboxRisks) {
    for loss in &risks.losses {
        match risks.earlier_cause(loss) {
            Some(earlier) => warn(
                page,
                &format!(
                    "{} earns less in the sandbox too. It builds on {earlier}: mend that first, \
                     and hand in again.",
                    loss.exercise
                ),
            ),
            None => draw_loss(page, loss),
        }
    }
    for (id, cautions) in &risks.cautions {
        for caution in cautions {
            page.notice("Caution:", &describe_caution(id, caution));
        }
    }
}

fn draw_loss(page: &mut Page, loss: &SandboxLoss) {
    let warning = format!(
        "{} earns {} here, but {} in a sandbox like the one at grading. There, code cannot count \
         on files outside the folder that it starts in, on other programs or on the network. This \
         case fails there:",
        loss.exercise,
        count(loss.score_at_home as usize, "point"),
        loss.score_in_sandbox
    );
    warn(page, &warning);
    page.gap();
    failure::draw(page, &loss.case, Layout::of_terminal(loss.blocks));
    page.gap();
    page.command(
        "Mend it, and try with:",
        &format!("grader check {} --sandbox", loss.exercise.digits()),
    );
}

fn describe_caution(id: &ExerciseId, Caution { file, line, act }: &Caution) -> String {
    let (seems_to, refused) = match act {
        RiskyAct::UsesPath(path) => (
            format!("use the path \"{}\"", shorten(path, MAX_PATH_CHARS)),
            "files outside the folder that your code starts in",
        ),
        RiskyAct::StartsProcess => ("start another program".into(), "that"),
        RiskyAct::OpensSocket => ("use a socket".into(), "that"),
    };
    format!(
        "{}/{file}:{line} seems to {seems_to}. The sandbox at grading may refuse {refused}, which \
         could not be tried here. Remove it, unless your code works without it.",
        id.exercise_folder()
    )
}

fn warn(page: &mut Page, warning: &str) {
    page.notice("Warning:", warning);
}
