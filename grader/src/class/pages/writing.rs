//! One pass over the results that writes all pages.

use super::feedback;
use super::index::Index;
use super::renderer::Renderer;
use crate::class::output::Output;
use crate::class::sheets::safe_csv::Writer;
use crate::support::files;
use anyhow::Result;
use std::path::PathBuf;

/// Says which page goes to whom.
const LIST_FILE: &str = "feedback-files.csv";

/// Reads each result once, and holds one at a time. Gives the path of the index.
pub fn write(output: &Output) -> Result<PathBuf> {
    let mut index = Index::new(output)?;
    let mut renderer = Renderer::default();
    let mut list = Writer::new(["student", "page"])?;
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
