//! One pass over the results that writes all pages.

use super::feedback;
use super::index::Index;
use crate::class::output::Output;
use crate::class::output::feedback::Feedback;
use crate::support::files;
use anyhow::Result;
use std::path::PathBuf;

/// Reads each result once, and holds one at a time. Gives the path of the index.
pub fn write(output: &Output) -> Result<PathBuf> {
    let mut index = Index::new(output)?;
    for result in output.read_results() {
        let result = result?;
        let page = feedback::render(&output.run.title, &Feedback::of(&result, output.run.reveal));
        files::write_if_changed(&output.feedback_path(&result.student, "html"), page)?;
        index.add(&result);
    }
    index.finish()
}
