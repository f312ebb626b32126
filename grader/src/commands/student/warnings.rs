//! What `check` and `handin` say about code that may earn less than its student expects.

use crate::course::misplaced::Misplaced;
use crate::report::terminal::page::{NOTICE, Page, paint};
use crate::report::terminal::{self, Layout, failure};
use crate::student::cautions::{Act, Caution};
use crate::student::misplaced;
use crate::student::sandbox_trial::{Loss, SandboxRisks};
use crate::support::words::{count, shorten};

const MAX_MISPLACED: usize = 5;
const MAX_PATH_CHARS: usize = 100;

pub fn warn(page: &mut Page, warning: &str) {
    page.gap();
    page.labelled(&paint(NOTICE, "Warning:"), warning);
}

/// Work that would earn nothing comes first.
pub fn misplaced(page: &mut Page, misplaced: &[Misplaced]) {
    let mut misplaced = Vec::from_iter(misplaced);
    misplaced.sort_by_key(|one| one.is_beside_work);
    for one in misplaced.iter().take(MAX_MISPLACED) {
        warn(page, &misplaced::warning(one).to_string());
    }
    if misplaced.len() > MAX_MISPLACED {
        let more = count(misplaced.len() - MAX_MISPLACED, "more warning");
        page.gap();
        page.paragraph(&format!("Mend these to see {more} of this kind."));
    }
}

pub fn sandbox(page: &mut Page, risks: &SandboxRisks) {
    for loss in &risks.losses {
        lost(page, loss);
    }
    for (id, Caution { file, line, act }) in &risks.cautions {
        let (seems, there) = match act {
            Act::UsesPath(path) => (
                format!("use the path \"{}\"", shorten(path, MAX_PATH_CHARS)),
                "files outside the folder that your code starts in",
            ),
            Act::StartsProcess => ("start another program".into(), "that"),
            Act::OpensSocket => ("use a socket".into(), "that"),
        };
        let caution = format!(
            "{}/{file}:{line} seems to {seems}. The sandbox at grading may refuse {there}, which \
             could not be tried here. Remove it, unless your code works without it.",
            id.exercise_folder()
        );
        page.gap();
        page.labelled(&paint(NOTICE, "Caution:"), &caution);
    }
}

fn lost(page: &mut Page, loss: &Loss) {
    let (id, confined) = (&loss.id, loss.confined);
    if let Some(earlier) = &loss.builds_on {
        let warning = format!(
            "{id} earns less in the sandbox too. It builds on {earlier}: mend that first, and \
             hand in again."
        );
        return warn(page, &warning);
    }
    let warning = format!(
        "{id} earns {} here, but {confined} in a sandbox like the one at grading. There, code \
         cannot count on files outside the folder that it starts in, on other programs or on the \
         network. This case fails there:",
        count(loss.at_home as usize, "point")
    );
    warn(page, &warning);
    page.gap();
    let (width, blocks) = (terminal::width(), loss.blocks);
    failure::draw(page, &loss.case, Layout { width, blocks });
    page.gap();
    page.command(
        "Mend it, and try with:",
        &format!("grader check {} --sandbox", id.digits()),
    );
}
