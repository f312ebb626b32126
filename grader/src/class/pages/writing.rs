//! One pass over the results that writes all pages.

use super::feedback;
use super::index::ClassPage;
use super::renderer::PageRenderer;
use crate::class::output::OutputFolder;
use crate::class::sheets::safe_csv::SafeCsv;
use crate::support::files;
use anyhow::Result;
use std::path::PathBuf;

/// Says which page goes to whom.
const LIST_FILE: &str = "feedback-files.csv";

/// Reads each result once, and holds one at a time. Gives the path of the index.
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
