//! The web pages of an output folder: [`feedback`] for each student, and the class page, [`index`],
//! for the staff.
//!
//! Both draw each [`shown`] [`exercise`] and its [`sources`] through one [`renderer`]. The class page
//! holds each distinct one of its [`pieces`] once, which keeps a large class small. Its [`overview`]
//! is drawn from a [`tally`], which gives the class's [`losses`] to their [`causes`]. Its script lets
//! tutors mark by hand, from the data in [`marking`]. Students' pages have no script.

mod causes;
mod exercise;
mod feedback;
mod figures;
mod index;
mod knock_on;
mod losses;
mod marking;
mod overview;
mod pieces;
mod renderer;
mod shown;
mod sources;

mod student_view;
mod tally;

use crate::class::output::OutputFolder;
use crate::class::sheets::safe_csv::SafeCsv;
use crate::migration::output_folder::EARLIER_MARKS_SCRIPT;
use crate::report::html::templates::{Templates, embedded};
use crate::support::files;
use anyhow::Result;
use index::ClassPage;
use renderer::PageRenderer;
use std::path::PathBuf;
use std::sync::LazyLock;

static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
    let own: &[(&str, &str)] = embedded![
        "cases.html",
        "counts.html",
        "example.html",
        "exercise.html",
        "feedback.html",
        "heading.html",
        "index.css",
        "index.html",
        "index.js",
        "list.js",
        "losses.html",
        "mark.html",
        "marking/code.js",
        "marking/conflicts.js",
        "marking/controls.js",
        "marking/data.js",
        "marking/desk.js",
        "marking/file.js",
        "marking/form.js",
        "marking/grades.js",
        "marking/lines.js",
        "marking/marking.css",
        "marking/marking.html",
        "marking/navigation.js",
        "marking/notices.js",
        "marking/panel.js",
        "marking/queue.js",
        "marking/storage.js",
        "marking/tutor.js",
        "marking/words.js",
        "more_cases.html",
        "names.js",
        "overview.html",
        "page.html",
        "pages.css",
        "part.html",
        "placeholder.html",
        "rates.html",
        "row.html",
        "said.html",
        "source.html",
        "student_view.html",
        "text.html",
        "total.html",
    ];
    Templates::with(&[own, &[("marking/earlier.js", EARLIER_MARKS_SCRIPT)]].concat())
});

/// This file says which page goes to whom.
const LIST_FILE: &str = "feedback-files.csv";

/// Writes all pages, and gives the path of the class page. Only one result is in memory at a time.
pub fn write(output: &OutputFolder) -> Result<PathBuf> {
    let mut index = ClassPage::new(output)?;
    let mut renderer = PageRenderer::default();
    let mut list = SafeCsv::new(["student", "page"])?;
    for result in output.read_results() {
        let result = result?;
        let page = feedback::render(&output.run, &result, &mut renderer);
        let path = output.feedback_path(&result.student, "html");
        files::write_unsynced_if_changed(&path, page.as_str())?;
        list.row([&result.student, &files::relative(&path, &output.root)])?;
        index.add(&result);
    }
    files::write_unsynced_if_changed(&output.root.join(LIST_FILE), list.finish()?)?;
    index.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::output::feedback::{Feedback, HiddenFailures};
    use crate::class::results::examples::{exercise, student};

    /// Drawing anything parses every template, the scripts too.
    #[test]
    fn a_total_is_drawn_with_its_adjustments() {
        let result = student([exercise(3, 4)]).total_adjusted(1, &["-50%"]);
        let total = feedback::total(&Feedback::of(&result, HiddenFailures::Withheld));
        assert!(total.as_str().contains("1.5") && total.as_str().contains("50% taken off"));
    }
}
