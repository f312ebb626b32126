//! The compiler's errors and warnings.

use super::Options;
use super::page::{BAD, Page, paint};
use crate::build::CompileFailure;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::explanation::compiler;
use crate::support::words::count;
use anstyle::Style;

const MAX_ERRORS: usize = 3;

pub fn errors(
    page: &mut Page,
    verdict: &ExerciseVerdict,
    failure: &CompileFailure,
    options: &Options,
) {
    page.gap();
    page.paragraph(&compiler::introduction(verdict, failure));
    let shown = if options.all { usize::MAX } else { MAX_ERRORS };
    for error in failure.errors.iter().take(shown) {
        message(page, &compiler::lines(error), BAD);
    }
    if let Some(more @ 1..) = failure.errors.len().checked_sub(shown) {
        let lead = format!("{}:", count(more, "more error"));
        page.gap();
        page.command(&lead, &options.command_for_all(&verdict.exercise));
    }
}

/// `style` is that of the first line.
pub fn message(page: &mut Page, lines: &[String], style: Style) {
    page.gap();
    for (number, line) in lines.iter().enumerate() {
        let style = if number == 0 { style } else { Style::new() };
        page.append(&(paint(style, line) + "\n"));
    }
}
