//! The web pages of an output folder: feedback for each student, and `index.html` for the staff.

mod drawing;
mod exercise;
mod feedback;
mod index;
mod overview;
mod parts;
mod tally;

use super::feedback::Feedback;
use super::output::Output;
use crate::report::html::{THEME, text};
use crate::support::files;
use anyhow::Result;
use std::path::PathBuf;

const STYLE: &str = include_str!("pages.css");

/// Reads each result once, and holds one at a time. Gives the path of the index.
pub fn write(output: &Output) -> Result<PathBuf> {
    let mut index = index::Index::new(output)?;
    for result in output.results() {
        let result = result?;
        let page = feedback::render(&output.run.title, &Feedback::of(&result, output.run.reveal));
        files::write_if_changed(&output.feedback_path(&result.student, "html"), page)?;
        index.add(&result);
    }
    index.finish()
}

/// A page up to its body. It can load nothing, and run only a script that bears `nonce`.
fn head(title: &str, more_style: &str, nonce: Option<&str>) -> String {
    let scripts = nonce.map_or(String::new(), |nonce| {
        format!("; script-src 'nonce-{nonce}'")
    });
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'{scripts}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{THEME}{STYLE}{more_style}</style>\n</head>\n<body>\n",
        text(title)
    )
}
