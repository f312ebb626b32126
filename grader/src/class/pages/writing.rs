//! One pass over the results that writes all pages.

use super::feedback;
use super::index::Index;
use super::renderer::Renderer;
use crate::class::output::Output;
use crate::support::files;
use anyhow::Result;
use std::path::PathBuf;

/// Reads each result once, and holds one at a time. Gives the path of the index.
pub fn write(output: &Output) -> Result<PathBuf> {
    let mut index = Index::new(output)?;
    let mut renderer = Renderer::default();
    for result in output.read_results() {
        let result = result?;
        let page = feedback::render(&output.run, &result, &mut renderer);
        files::write_if_changed(
            &output.feedback_path(&result.student, "html"),
            page.as_str(),
        )?;
        index.add(&result);
    }
    index.finish()
}
